//! A whole program: its symbols, and the operations of its functions in preorder.

use super::{AffineStep, Attr, AttrData, NamedAttr, OpKind, Symbol, Type, TypeData};
use crate::base::{
    Arena, Error, Index, Interner, List, ListInterner, Pool, Reporter, Result, Span, handle, pools, utf8,
};
use crate::target::Target;

/// Interned bytes.
pub(crate) type Name = List<u8>;

handle!(OpId);
handle!(Value);
handle!(BlockId);
handle!(FunctionId);
handle!(GlobalId);
handle!(ScopeId);

/// Consecutive values: an operation's results or a block's arguments.
#[derive(Clone, Copy, Default)]
pub(crate) struct Values {
    pub first: Value,
    pub count: u32,
}

impl Values {
    pub fn nth(self, n: u32) -> Value {
        if n < self.count { Value(self.first.0.wrapping_add(n)) } else { Value::NONE }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + Clone {
        (0..self.count).map(move |n| Value(self.first.0.wrapping_add(n)))
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ValueData {
    pub ty: Type,
    /// The operation that gives it; `NONE` for a block's argument.
    pub definition: OpId,
}

/// An operation. Its operands, results and regions are in the order of MLIR's generic form.
#[derive(Clone, Copy)]
pub(crate) struct Op {
    pub kind: OpKind,
    pub attr_count: u8,
    pub result_count: u16,
    pub operands: List<Value>,
    pub first_attr: u32,
    pub first_result: Value,
    /// The first block of its first region that has one.
    pub blocks: BlockId,
    /// The operation that follows all those nested in this one.
    pub end: OpId,
}

impl Default for Op {
    fn default() -> Self {
        Self::NONE
    }
}

impl Op {
    pub const NONE: Self = Self {
        kind: OpKind::Poison,
        attr_count: 0,
        result_count: 0,
        operands: List::new(0, 0),
        first_attr: 0,
        first_result: Value::NONE,
        blocks: BlockId::NONE,
        end: OpId::NONE,
    };
    pub fn results(&self) -> Values {
        Values { first: self.first_result, count: self.result_count.into() }
    }
}

/// A block always ends in a terminator, even one that the custom form leaves out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    pub arguments: Values,
    pub first_op: OpId,
    pub terminator: OpId,
    /// Which region of its operation holds it.
    pub region: u32,
    /// The next block of the same operation or function, in source order.
    pub next: BlockId,
}

/// A `module` or `gpu.module`. The file itself is scope 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    pub name: Name,
    pub parent: ScopeId,
    /// From its `spirv.target_env` or target list, else its parent's: an index into [`Ir::targets`].
    pub target: Option<u32>,
    /// A `gpu.module`.
    pub is_gpu: bool,
    /// The whole operation, with its location.
    pub span: Span,
    /// Its region, with the braces.
    pub body: Span,
}

/// Why a function or global cannot be used. It becomes an error only if a kernel reaches it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Defect {
    pub error: Error,
    pub span: Span,
    /// The cause, and after a newline the way out.
    pub message: Name,
    pub note: Name,
    pub note_span: Span,
}

/// A `spirv.interface_var_abi`.
#[derive(Clone, Copy, Default)]
pub(crate) struct ArgumentAbi {
    pub argument: u32,
    pub set: u32,
    pub binding: u32,
    pub class: Option<spirv::StorageClass>,
}

/// Where a function is in its source.
#[derive(Clone, Copy, Default)]
pub(crate) struct FunctionText {
    /// The whole operation, with its location.
    pub whole: Span,
    /// From the operation's name to the last token before the body. In the generic form, its properties.
    pub signature: Span,
    /// With the braces. `NONE` for a declaration.
    pub body: Span,
    pub is_generic: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Visibility {
    #[default]
    Public,
    Private,
    Nested,
}

/// A `func.func` or `gpu.func`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Function {
    pub name: Name,
    pub scope: ScopeId,
    /// Of its name.
    pub span: Span,
    pub text: FunctionText,
    /// A `gpu.func`.
    pub is_gpu: bool,
    pub visibility: Visibility,
    /// Whether `inputs` and `results` are known, as they may be in spite of a defect.
    pub has_signature: bool,
    pub inputs: List<Type>,
    pub results: List<Type>,
    /// `NONE` for a declaration. Its arguments are the inputs, then the workgroup and private attributions.
    pub body: BlockId,
    pub workgroup_attributions: u32,
    /// A `gpu.func` marked `kernel`, or any function with `spirv.entry_point_abi`.
    pub is_kernel: bool,
    /// From `spirv.entry_point_abi`, else `known_block_size`, else the constant sizes that all its launches agree on.
    pub workgroup_size: Option<[u32; 3]>,
    /// From `spirv.entry_point_abi`.
    pub subgroup_size: Option<u32>,
    /// From its own `spirv.target_env`, else its scope's: an index into [`Ir::targets`].
    pub target: Option<u32>,
    pub argument_abis: List<ArgumentAbi>,
    /// The positions of the arguments that are marked `llvm.noalias`, in rising order.
    pub noalias: List<u32>,
    pub defect: Option<Defect>,
}

/// A `memref.global`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Global {
    pub name: Name,
    pub scope: ScopeId,
    /// Of its name.
    pub span: Span,
    pub ty: Type,
    /// `Dense` or `Resource`, `Unit` for `uninitialized`, and `None` for an external global.
    pub initial: Option<Attr>,
    pub defect: Option<Defect>,
}

/// A blob of `dialect_resources`, without its alignment prefix.
#[derive(Clone, Copy, Default)]
pub(crate) struct Resource {
    pub name: Name,
    pub bytes: Name,
}

pools! {
    /// A program. Every function without a defect has been verified.
    pub(crate) struct Ir {
        pub ops: Arena<OpId, Op>,
        pub operands: Pool<Value>,
        pub values: Arena<Value, ValueData>,
        pub blocks: Arena<BlockId, Block>,
        /// Of each operation's name.
        pub spans: Arena<OpId, Span>,
        pub named_attrs: Pool<NamedAttr>,
        pub names: ListInterner<u8>,
        pub ints: ListInterner<i64>,
        pub types: Interner<Type, TypeData>,
        pub type_lists: ListInterner<Type>,
        pub attrs: Interner<Attr, AttrData>,
        pub attr_lists: ListInterner<Attr>,
        pub affine_steps: ListInterner<AffineStep>,
        pub scopes: Arena<ScopeId, Scope>,
        pub functions: Arena<FunctionId, Function>,
        pub globals: Arena<GlobalId, Global>,
        pub argument_abis: Pool<ArgumentAbi>,
        pub noalias: Pool<u32>,
        pub resources: Pool<Resource>,
        pub targets: Pool<Target>,
        /// Scopes by the hash of their parent and name.
pub scope_index: Index,
/// Functions by the hash of their scope and name.
        pub function_index: Index,
        /// Globals by the hash of their scope and name.
        pub global_index: Index,
        /// Resources by the hash of their name.
        pub resource_index: Index,
    }
}

/// A name in a scope.
type Place = (ScopeId, Name);

fn find_at(index: &Index, place: Place, place_of: &dyn Fn(usize) -> Option<Place>) -> Option<u32> {
    index.find(index.hash(&place), &|item| place_of(item as usize) == Some(place))
}

impl Ir {
    #[inline(never)]
    pub fn name(&self, name: Name) -> &[u8] {
        self.names.list(name)
    }

    /// An operation, or one that does nothing for `NONE`.
    #[inline]
    pub fn op(&self, id: OpId) -> &Op {
        self.ops.get(id.0 as usize).unwrap_or(&Op::NONE)
    }

    #[cfg_attr(small, inline(never))]
    pub fn operands(&self, op: &Op) -> &[Value] {
        self.operands.list(op.operands)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values.at(value).ty
    }

    /// `first` and the blocks that follow it in its operation or function.
    pub fn blocks_from(&self, first: BlockId) -> impl Iterator<Item = BlockId> {
        let exists = |block: BlockId| (block != BlockId::NONE).then_some(block);
        core::iter::successors(exists(first), move |&block| exists(self.blocks.at(block).next))
    }

    /// The first block of one of an operation's regions, unless that region is empty.
    pub fn region(&self, op: &Op, region: u32) -> Option<BlockId> {
        self.blocks_from(op.blocks).find(|&block| self.blocks.at(block).region == region)
    }

    /// The function that a symbol names, seen from `scope`.
    pub fn find_function(&self, scope: ScopeId, symbol: Symbol) -> Option<FunctionId> {
        self.resolve(scope, symbol, Self::function_in).map(FunctionId)
    }

    /// The global that a symbol names, seen from `scope`.
    pub fn find_global(&self, scope: ScopeId, symbol: Symbol) -> Option<GlobalId> {
        self.resolve(scope, symbol, Self::global_in).map(GlobalId)
    }

    fn resolve(&self, mut from: ScopeId, symbol: Symbol, find: fn(&Self, Place) -> Option<u32>) -> Option<u32> {
        while from != ScopeId::NONE {
            let home = symbol.scope.map_or(Some(from), |name| self.scope_in((from, name)).map(ScopeId));
            if let Some(found) = home.and_then(|home| find(self, (home, symbol.name))) {
                return Some(found);
            }
            from = self.scopes.at(from).parent;
        }
        None
    }

    pub(super) fn scope_in(&self, place: Place) -> Option<u32> {
        find_at(&self.scope_index, place, &|n| self.scopes.get(n).map(|scope| (scope.parent, scope.name)))
    }

    pub(super) fn function_in(&self, place: Place) -> Option<u32> {
        find_at(&self.function_index, place, &|n| self.functions.get(n).map(|function| (function.scope, function.name)))
    }

    pub(super) fn global_in(&self, place: Place) -> Option<u32> {
        find_at(&self.global_index, place, &|n| self.globals.get(n).map(|global| (global.scope, global.name)))
    }

    pub(super) fn resource(&self, name: Name) -> Option<&[u8]> {
        let found = self
            .resource_index
            .find(self.resource_index.hash(&name), &|index| self.resources.at(index).name == name)?;
        Some(self.name(self.resources.at(found).bytes))
    }

    /// Turns a defect, if there is one, into the error that it stood for.
    pub fn check(&self, defect: Option<Defect>, reporter: &Reporter) -> Result {
        let Some(defect) = defect else { return Ok(()) };
        let text = |name| utf8(self.name(name));
        reporter.at.set(defect.span);
        let error = reporter.fail(defect.error, text(defect.message), &[]);
        reporter.note(defect.note_span, text(defect.note), &[]);
        Err(error)
    }
}

#[cfg(test)]
#[test]
fn an_operation_stays_small() {
    assert_eq!(size_of::<Op>(), 32);
}
