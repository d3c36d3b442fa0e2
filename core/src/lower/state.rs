//! What the lowering of one function works on, and the ids that each source value has become.

use super::control::{Change, Frame, Nest, Planner, Step};
use super::gpu::{Convergent, ScratchArray, Subgroups};
use super::interface::Argument;
use super::kernels::Names;
use super::memory::{Needs, Root};
use super::scalar::{self, Arithmetic, Modifiers, Num};
use crate::base::{Error, Failed, Index, Limits, List, Pool, Reporter, Result, fail, pools};
use crate::convert::{Converter, Repr, Shape};
use crate::ir::{FloatKind, FunctionId, Ir, Key, Op, OpKind, Scalar, Type, TypeData, Value, Values};
use crate::options::{FastMath, Options};
use crate::reflect::MatrixShape;
use crate::spv::{Emitter, Id, Member, Ty, Val};
use core::cell::Cell;

pools! {
    pub(super) struct Pools {
        /// What each source value has become: a run of `ids`. A branch graph appends variables of its own.
        pub values: Pool<List<Id>>,
        pub ids: Pool<Id>,
        /// The memory that the function can reach.
        pub roots: Pool<Root>,
        pub frames: Pool<Frame>,
        pub names: Names,
        /// Roots by their pointers.
        pub root_index: Index,
        /// For each root, what earlier attempts at this kernel found that it needs.
        pub needs: Pool<Needs>,
        pub convergent: Pool<Convergent>,
        pub scratch_arrays: Pool<ScratchArray>,
        pub planner: Planner,
        pub steps: Pool<Step>,
        pub nests: Pool<Nest>,
        pub changes: Pool<Change>,
        pub sizes: Pool<i64>,
        pub arguments: Pool<Argument>,
        /// The members of the block of slots, or the types of the parameters.
        pub members: Pool<Member>,
        pub parameters: Pool<Id>,
        pub words: Pool<u32>,
        pub matrices: Pool<MatrixShape>,
        pub affine_stack: Pool<[Id; 2]>,
    }
}

/// What a kernel's body turns out to rely on.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    /// Memory was accessed in a way that its declaration or an earlier access rules out, so the kernel must be redone.
    pub stale: bool,
    pub has_barrier: bool,
    /// Something has been emitted that depends on the kernel's [`Subgroups`].
    pub uses_subgroups: bool,
    /// The size that the device's subgroups must have.
    pub subgroup_size: Option<u32>,
    pub scratch_bytes: u64,
    /// The effects that the host can see, where one in a loop counts as several.
    pub outputs: u32,
    /// The `memref.distinct_objects` that have been honoured.
    pub distinct_groups: u32,
}

/// Lowers one kernel, or one function for `opt`.
#[repr(C)]
pub(super) struct Lowering<'a> {
    pub ir: &'a Ir,
    pub b: &'a Emitter,
    pub pools: &'a mut Pools,
    pub reporter: &'a Reporter,
    pub options: &'a Options<'a>,
    pub limits: &'a Limits,
    /// The function whose body is being walked, which changes as calls are inlined.
    pub function: FunctionId,
    pub index: Repr,
    pub workgroup_size: Option<[u32; 3]>,
    /// The function is converted as it stands, to be printed: nothing is folded, dropped or inlined.
    pub standalone: bool,
    pub vulkan_memory_model: bool,
    /// The steps of expansion that are left.
    pub fuel: u64,
    /// The first of the module's variables that belongs to this function.
    pub first_variable: u32,
    /// The mask of an enclosing `vector.mask`, until an operation applies it.
    pub mask: Option<Value>,
    pub math: Arithmetic<'a>,
    pub types: Converter<'a>,
    /// The variables of the builtins from `NumWorkgroups` on, once they are declared.
    pub builtins: [Cell<Id>; 18],
    pub findings: Findings,
    pub subgroups: Subgroups,
}

impl<'a> Lowering<'a> {
    /// Accounts for work that the source does not spell out, before it is done.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result {
        match self.fuel.checked_sub(steps) {
            Some(left) => self.fuel = left,
            None => return Err(super::expansion_error(self.reporter, self.limits)),
        }
        self.b.check()
    }

    #[inline]
    pub fn operand(&self, op: &Op, n: usize) -> Value {
        self.ir.operands(op).get(n).copied().unwrap_or_default()
    }

    pub fn operands_from(&self, op: &Op, first: usize) -> &'a [Value] {
        self.ir.operands(op).get(first..).unwrap_or_default()
    }

    #[inline]
    pub fn result_type(&self, op: &Op) -> Type {
        self.ir.type_of(op.first_result)
    }

    /// The lanes of a type whose values are numbers, and not views of memory.
    #[inline]
    pub fn shape(&self, ty: Type) -> Result<Shape> {
        match self.plain_word(ty) {
            Some(Ty::F32) => Ok(Shape { repr: Repr::F32, lanes: 1 }),
            Some(_) => Ok(Shape { repr: Repr::I32, lanes: 1 }),
            None => self.convert_shape(ty),
        }
    }

    /// The SPIR-V type of a 32-bit scalar, which no target emulates. Most values of most kernels are those.
    #[inline]
    pub fn plain_word(&self, ty: Type) -> Option<Ty> {
        const F32: Type = Type::of(Scalar::Float(FloatKind::F32));
        match ty {
            Type::INDEX if self.types.index_bits == 32 => Some(Ty::I32),
            Type::I32 => Some(Ty::I32),
            F32 => Some(Ty::F32),
            _ => None,
        }
    }

    fn convert_shape(&self, ty: Type) -> Result<Shape> {
        if self.is_tensor(ty) {
            let cause =
                "a tensor can only be a constant that `tensor.extract` reads\npass a kernel its data as memrefs";
            return fail!(self.reporter, Unsupported, cause);
        }
        self.types.shape(ty)
    }

    #[inline]
    pub fn ids(&self, value: Value) -> Result<List<Id>> {
        let ids = self.pools.values.at(value.0);
        if ids.len > 0 { Ok(ids) } else { Err(self.unusable(value)) }
    }

    #[cold]
    #[inline(never)]
    fn unusable(&self, value: Value) -> Failed {
        if let Some(constant) = self.wide_constant(value) {
            return self.too_wide(constant);
        }
        let ty = self.ir.spell(self.ir.type_of(value));
        self.reporter.fail(Error::Unsupported, "a parameter of type {} cannot be used", &[&ty])
    }

    #[cfg_attr(small, inline(never))]
    pub fn val(&self, ids: List<Id>, n: u32) -> Val<'a> {
        self.b.val(self.pools.ids.at(ids.start.wrapping_add(n)))
    }

    #[cfg_attr(small, inline(never))]
    pub fn bind(&mut self, value: Value, ids: List<Id>) {
        self.pools.values.set(value.0, ids);
    }

    /// Binds a value that is one id.
    #[inline]
    pub fn define_word(&mut self, value: Value, word: Val) -> Result {
        self.bind(value, List::new(self.pools.ids.count(), 1));
        self.pools.ids.push(word.id)
    }

    /// Room for `count` ids, which may be filled in while other values are made.
    pub fn reserve(&mut self, count: u32) -> Result<List<Id>> {
        let start = self.pools.ids.count();
        self.pools.ids.resize((start as usize).saturating_add(count as usize), Id::NONE)?;
        Ok(self.pools.ids.since(start))
    }

    #[cfg_attr(small, inline(never))]
    pub fn set(&mut self, ids: List<Id>, n: u32, value: Val) {
        self.pools.ids.set(ids.start.wrapping_add(n), value.id);
    }

    /// A new run with `change(n, id)` for each id of a run.
    #[cfg_attr(not(small), inline(always))]
    pub fn map_ids(
        &mut self,
        ids: List<Id>,
        change: &mut dyn FnMut(&Self, u32, Val<'a>) -> Result<Val<'a>>,
    ) -> Result<List<Id>> {
        self.spend((ids.len / 4).into())?;
        let start = self.pools.ids.count();
        for n in 0..ids.len {
            let changed = change(self, n, self.val(ids, n))?;
            self.pools.ids.push(changed.id)?;
        }
        Ok(self.pools.ids.since(start))
    }

    pub fn copy_ids(&mut self, ids: List<Id>) -> Result<List<Id>> {
        self.spend((ids.len / 4).into())?;
        self.pools.ids.extend_from_within(ids)
    }

    /// The ids of several values, one after another. Control flow moves such runs without knowing their types.
    #[cfg_attr(not(small), inline(always))]
    pub fn flatten(&mut self, values: &[Value]) -> Result<List<Id>> {
        if let &[only] = values {
            return self.ids(only);
        }
        let start = self.pools.ids.count();
        values.iter().try_for_each(|&value| self.copy_ids(self.ids(value)?).map(drop))?;
        Ok(self.pools.ids.since(start))
    }

    /// Shares out a flattened run among `values`.
    pub fn bind_all(&mut self, values: Values, ids: List<Id>) -> Result {
        let mut taken = 0u32;
        for value in values.iter() {
            let ty = self.ir.type_of(value);
            let own = ids.slice(taken, self.width(ty)?);
            taken = taken.saturating_add(own.len);
            let own = self.refine(own, ty)?;
            self.bind(value, own);
        }
        Ok(())
    }

    /// How many ids a value of this type is.
    pub fn width(&self, ty: Type) -> Result<u32> {
        Ok(match self.ir.ty(ty) {
            TypeData::MemRef(_) | TypeData::Tensor { .. } => super::memory::View::width(self.ir.shape(ty).len()),
            TypeData::Matrix { .. } => 1,
            _ => self.shape(ty).map(super::vector::width)?,
        })
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn modifiers(&self, op: &Op) -> Modifiers {
        let mut modifiers = Modifiers { fastmath: self.options.fastmath, ..Modifiers::default() };
        if op.attr_count > 0 {
            let number = |key| self.ir.number(op, key);
            let own = number(Key::FastMath).and_then(|bits| FastMath::from_bits(bits as u32));
            modifiers.fastmath = modifiers.fastmath | own.unwrap_or_default();
            modifiers.predicate = number(Key::Predicate).unwrap_or_default() as u8;
            modifiers.rounding = number(Key::Rounding).map(|mode| mode as u8);
        }
        modifiers
    }

    /// An elementwise step that the lowering adds of its own accord, with a result like its first operand.
    pub fn compute(&self, kind: OpKind, operands: &[Num<'a>]) -> Result<Num<'a>> {
        self.compute_with(kind, Modifiers::default(), operands)
    }

    pub fn compute_with(&self, kind: OpKind, modifiers: Modifiers, operands: &[Num<'a>]) -> Result<Num<'a>> {
        let repr = operands.first().map_or(Repr::I32, |first| first.repr());
        self.math.apply(kind, modifiers, operands, repr).map(|[result, _]| result)
    }

    /// `cast` of a value, unless it is a `to` already.
    pub fn cast(&self, cast: OpKind, value: Num<'a>, to: Repr) -> Result<Num<'a>> {
        if value.repr() == to {
            return Ok(value);
        }
        self.math.apply(cast, Modifiers::default(), &[value], to).map(|[result, _]| result)
    }

    pub fn compare(&self, predicate: Predicate, left: Num<'a>, right: Num<'a>) -> Val<'a> {
        scalar::compare(predicate as u8, left, right)
    }

    pub fn integer(&self, repr: Repr, value: i64) -> Num<'a> {
        self.math.constant(repr, 1, [value as u64; 4])
    }
}

/// The integer comparisons that the lowering makes of its own accord, with `arith.cmpi`'s numbers.
#[derive(Clone, Copy)]
pub(super) enum Predicate {
    Equal = 0,
    Less = 2,
    AtLeast = 5,
    Below = 6,
}
