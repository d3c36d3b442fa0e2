//! A whole program: its symbols, and the operations of its functions in preorder.

use super::{
    AffineStep, Attr, AttrData, Blob, BlobId, Block, BlockId, Foreign, NamedAttr, Op, OpId, Type, TypeData, Value,
    ValueData,
};
use crate::base::{
    Arena, BrokenFlag, Error, Index, Interner, List, ListInterner, Pool, Reporter, Result, Span, handle, pools, utf8,
};
use crate::target::Target;

/// Interned bytes.
pub(crate) type Name = List<u8>;

handle!(FunctionId);
handle!(GlobalId);
handle!(ScopeId);

/// A `module` or `gpu.module`. The file itself is scope 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    pub name: Name,
    pub parent: ScopeId,
    /// From its `spirv.target_env` or target list, else its parent's: an index into [`Ir::targets`].
    pub target: Option<u32>,
    /// A `gpu.module`.
    pub is_gpu: bool,
}

handle!(DefectId);

/// Why a function or global cannot be used. It becomes an error only if a kernel reaches it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Defect {
    pub error: Error,
    pub span: Span,
    pub message: Name,
    pub help: Name,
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
    /// The most bytes of dynamic shared memory that a launch gives it, if it is launched and all give constants.
    pub dynamic_shared_memory: Option<u32>,
    /// From `spirv.entry_point_abi`.
    pub subgroup_size: Option<u32>,
    /// From its own `spirv.target_env`, else its scope's: an index into [`Ir::targets`].
    pub target: Option<u32>,
    pub argument_abis: List<ArgumentAbi>,
    /// The positions of the arguments that are marked `llvm.noalias`, in rising order.
    pub noalias: List<u32>,
    pub defect: Option<DefectId>,
}

/// A `memref.global`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Global {
    pub name: Name,
    pub scope: ScopeId,
    /// Of its name.
    pub span: Span,
    pub ty: Type,
    /// Its elements, `Unit` for `uninitialized`, and `None` for an external global.
    pub initial: Option<Attr>,
    pub defect: Option<DefectId>,
}

/// A blob of `dialect_resources`, without its alignment prefix.
#[derive(Clone, Copy, Default)]
pub(crate) struct Resource {
    pub name: Name,
    pub blob: Blob,
}

/// A `loc`, reduced to its first position in a file and its outermost name. Either may be missing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Loc {
    pub file: Name,
    pub line: u32,
    pub column: u32,
    pub name: Name,
}

pools! {
    pub(crate) struct Locs {
        /// Each with the start of its span.
        pub(super) entries: Pool<(u32, Loc)>,
        /// Those whose span is in a text, by the hash of its start. Any other span is a position in `entries`.
        pub(super) by_start: Index,
    }
}

pools! {
    /// A program. Every function without a defect has been verified.
    pub(crate) struct Ir {
        pub ops: Arena<OpId, Op>,
        pub operands: Pool<Value>,
        pub values: Arena<Value, ValueData>,
        pub blocks: Arena<BlockId, Block>,
        /// Where each operation's name is in the source.
        pub spans: Arena<OpId, Span>,
        pub locs: Locs,
        /// Where each value is named. It ends with the last that is.
        pub value_spans: Pool<Span>,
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
        pub defects: Arena<DefectId, Defect>,
        pub argument_abis: Pool<ArgumentAbi>,
        pub noalias: Pool<u32>,
        pub blobs: Arena<BlobId, Blob>,
        pub resources: Pool<Resource>,
        pub targets: Pool<Target>,
        /// The first operation of another tool's dialect that a reader stepped over, if there was one.
        pub foreign: Pool<(&'static Foreign, Span)>,
        /// Scopes by the hash of their parent and name.
pub scope_index: Index,
/// Functions by the hash of their scope and name.
        pub function_index: Index,
        /// Globals by the hash of their scope and name.
        pub global_index: Index,
        /// Resources by the hash of their name.
        pub resource_index: Index,
        pub(super) broken: BrokenFlag,
    }
}

impl Ir {
    pub fn name(&self, name: Name) -> &[u8] {
        self.names.list(name)
    }

    /// What a lookup gives in place of a part that the builder and the verifier have shown to be there.
    #[cold]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn broken<T: Default>(&self) -> T {
        self.broken.require(None, "an operation lacks a part of its record")
    }

    /// Turns a refusal into a defect, which waits until a kernel reaches it. Running out of memory cannot wait.
    pub fn defer(&mut self, outcome: Result, reporter: &Reporter) -> Result<Option<DefectId>> {
        let Err(failure) = outcome else { return Ok(None) };
        let refusal = reporter.recover(failure)?;
        let (note, note_span) = refusal.note().map_or(("", Span::NONE), |(note, place)| (note, place.span()));
        let defect = Defect {
            error: refusal.error(),
            span: refusal.location().map_or(Span::NONE, |place| place.span()),
            message: self.names.intern(refusal.message().as_bytes())?,
            help: self.names.intern(refusal.help().unwrap_or("").as_bytes())?,
            note: self.names.intern(note.as_bytes())?,
            note_span,
        };
        self.defects.push(defect).map(Some)
    }

    /// Turns a defect, if there is one, into the error that it stood for.
    pub fn check(&self, defect: Option<DefectId>, reporter: &Reporter) -> Result {
        let Some(defect) = defect.map(|id| self.defects.at(id)) else { return Ok(()) };
        let text = |name| utf8(self.name(name));
        let error = reporter.on(defect.span).fail(defect.error, "{}\n{}", &[&text(defect.message), &text(defect.help)]);
        reporter.note(defect.note_span, text(defect.note), &[]);
        Err(error)
    }
}
