//! Makes instructions: folds, simplifies, looks up, and only then appends.

use super::{Code, Flags, Id, Inst, Kind, Library, Module, Ty, TyData, Types, Val, Variable, fold};
use crate::base::{Failed, Result};
use crate::target::Target;
use core::cell::{Cell, RefCell};
use spirv::{GlslStd450Op, MemoryAccess, Op, OpenclStd100Op, StorageClass};

/// Builds a module through shared references, so that [`Val`]s can be combined with operators.
///
/// Failure is sticky: once memory or the budget runs out, results are meaningless and [`Emitter::failure`] says why.
pub(crate) struct Emitter {
    failure: Cell<Option<Exhausted>>,
    /// The most instructions that the module may have.
    pub budget: Cell<u32>,
    /// Whether float arithmetic that is emitted now must not be contracted.
    pub exact: Cell<bool>,
    /// Whether instructions that are emitted now are neither simplified nor shared.
    pub verbatim: Cell<bool>,
    module: RefCell<Module>,
    pub target: Target,
    /// Constants of at most 32 bits that were asked for lately: addresses want the same few all the time.
    recent_constants: [Cell<(Ty, u32, Id)>; 32],
}

/// What the emitter ran out of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exhausted {
    Memory,
    /// Instructions: see [`Emitter::budget`].
    Budget,
    /// Operands of one instruction: see [`Inst::MAX_OPERANDS`].
    Operands,
    /// Levels of control flow: see [`MAX_NESTING`](super::MAX_NESTING).
    Nesting,
}

/// Operands whose last one is optional.
pub(crate) fn last_if(is_given: bool, operands: &[u32]) -> &[u32] {
    match operands {
        [rest @ .., _] if !is_given => rest,
        all => all,
    }
}

impl Emitter {
    pub fn new(module: Module) -> Self {
        Self {
            module: RefCell::new(module),
            failure: Cell::new(None),
            recent_constants: Default::default(),
            target: Target::default(),
            budget: Cell::new(0),
            exact: Cell::new(true),
            verbatim: Cell::new(false),
        }
    }

    /// Starts an empty module.
    pub fn reset(&mut self, target: &Target) {
        self.module.get_mut().clear();
        self.recent_constants = Default::default();
        (self.failure, self.target, self.budget) = (Cell::new(None), *target, Cell::new(Id::MOST));
        (self.exact, self.verbatim) = (Cell::new(true), Cell::new(false));
    }

    /// Makes room for about so many instructions, which saves copies and stranded memory.
    pub fn reserve(&self, count: usize) {
        self.edit(|module| module.insts.reserve(count));
    }

    pub fn module(&mut self) -> &mut Module {
        self.module.get_mut()
    }

    pub fn check(&self) -> Result {
        self.failure().map_or(Ok(()), |_| Err(Failed))
    }

    pub fn failure(&self) -> Option<Exhausted> {
        self.failure.get()
    }

    pub fn view<R: Default>(&self, look: impl FnOnce(&Module) -> R) -> R {
        if let Ok(module) = self.module.try_borrow() { look(&module) } else { R::default() }
    }

    /// Changes the module, and remembers a failure.
    pub fn edit<R: Default>(&self, change: impl FnOnce(&mut Module) -> Result<R>) -> R {
        if let Ok(mut module) = self.module.try_borrow_mut()
            && let Ok(result) = change(&mut module)
        {
            return result;
        }
        self.give_up(Exhausted::Memory);
        R::default()
    }

    #[cold]
    pub(super) fn give_up(&self, error: Exhausted) {
        self.failure.set(self.failure.get().or(Some(error)));
    }

    pub fn ty(&self, make: impl FnOnce(&mut Types) -> Result<Ty>) -> Ty {
        self.edit(|module| make(&mut module.types))
    }

    /// As [`Emitter::ty`], for a maker that can refuse.
    pub fn with_types<T>(&self, make: impl FnOnce(&mut Types) -> Result<T>) -> Result<T> {
        self.module.try_borrow_mut().map_or(Err(Failed), |mut module| make(&mut module.types))
    }

    pub fn ty_data(&self, ty: Ty) -> TyData {
        self.view(|module| module.types.data(ty))
    }

    /// What a pointer type points to.
    #[allow(dead_code)]
    pub fn pointee(&self, pointer: Ty) -> Option<Ty> {
        match self.ty_data(pointer) {
            TyData::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    pub fn is_broken(&self) -> bool {
        self.view(Module::is_broken)
    }

    pub fn pointer_ty(&self, pointee: Ty, class: StorageClass) -> Ty {
        self.ty(|types| types.pointer(pointee, class))
    }

    pub fn val(&self, id: Id) -> Val<'_> {
        Val { b: self, id }
    }

    /// Whether the target has arithmetic and constants of this type, and not only storage.
    pub fn computes(&self, ty: Ty) -> bool {
        ty.capability().is_none_or(|capability| self.target.allows(capability))
    }

    /// An instruction whose result depends on its operands alone.
    pub fn op(&self, op: Op, ty: Ty, operands: &[Val]) -> Val<'_> {
        let mut words = [0; 4];
        words.iter_mut().zip(operands).for_each(|(word, operand)| *word = operand.id.0);
        self.pure(op, ty, words.get(..operands.len()).unwrap_or(&words))
    }

    /// As [`Emitter::op`], with any number of operands, some of which may be literals.
    pub fn pure(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.unless_shared(op, ty, operands).unwrap_or_else(|| self.share(op, ty, operands))
    }

    /// As [`Emitter::op`] on two values, which is most instructions.
    pub fn pair(&self, op: Op, ty: Ty, x: Id, y: Id) -> Val<'_> {
        let operands = &[x.0, y.0];
        self.unless_shared(op, ty, operands).unwrap_or_else(|| self.share_inline(op, ty, operands))
    }

    /// What stands for an instruction that is verbatim or has a simpler form.
    fn unless_shared(&self, op: Op, ty: Ty, operands: &[u32]) -> Option<Val<'_>> {
        if self.verbatim.get() {
            return Some(self.append(Code::Op(op), ty, operands, self.precision(op, ty, operands)));
        }
        fold::simplify(self, op, ty, operands)
    }

    /// The same instruction if it is already there and dominates this place, else a new one.
    pub(super) fn share(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.share_inline(op, ty, operands)
    }

    fn share_inline(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.number(op, ty, operands, self.precision(op, ty, operands))
    }

    /// An instruction of the library that the target has, with the type of its first operand.
    pub fn library(&self, glsl: GlslStd450Op, opencl: OpenclStd100Op, operands: &[Val]) -> Val<'_> {
        let ty = operands.first().map(|first| first.ty()).unwrap_or_default();
        if self.target.is_opencl() { self.opencl(opencl, ty, operands) } else { self.glsl(glsl, ty, operands) }
    }

    pub fn glsl(&self, op: GlslStd450Op, ty: Ty, operands: &[Val]) -> Val<'_> {
        self.extended(Library::Glsl, op as u32, ty, operands)
    }

    pub fn opencl(&self, op: OpenclStd100Op, ty: Ty, operands: &[Val]) -> Val<'_> {
        self.extended(Library::OpenCl, op as u32, ty, operands)
    }

    fn extended(&self, library: Library, number: u32, ty: Ty, operands: &[Val]) -> Val<'_> {
        let mut words = [library as u32, number, 0, 0, 0];
        words.iter_mut().skip(2).zip(operands).for_each(|(word, operand)| *word = operand.id.0);
        self.pure(Op::ExtInst, ty, words.get(..2 + operands.len()).unwrap_or(&words))
    }

    /// An instruction that depends on memory or on other invocations. It is dropped if its result is not used.
    pub fn read(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.append(Code::Op(op), ty, operands, Flags::NONE)
    }

    /// An instruction that is always kept.
    pub fn effect(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.keep_constructs();
        self.append(Code::Op(op), ty, operands, Flags::LIVE)
    }

    /// Under Vulkan's memory model, barriers order only the accesses that are marked as `shared`.
    pub fn load(&self, ty: Ty, pointer: Val, shared: bool) -> Val<'_> {
        self.read(Op::Load, ty, last_if(shared, &[pointer.id.0, MemoryAccess::NON_PRIVATE_POINTER.bits()]))
    }

    pub fn store(&self, pointer: Val, value: Val, shared: bool) {
        let operands = [pointer.id.0, value.id.0, MemoryAccess::NON_PRIVATE_POINTER.bits()];
        self.effect(Op::Store, Ty::VOID, last_if(shared, &operands));
    }

    pub fn flag(&self, id: Id, flag: Flags) {
        self.edit(|module| {
            module.flag(id, flag);
            Ok(())
        });
    }

    /// Keeps a value that nothing uses.
    pub fn keep(&self, value: Id) {
        self.keep_constructs();
        self.append(Code::Keep, Ty::VOID, &[value.0], Flags::LIVE);
    }

    /// A scalar, or a vector with these bits in every lane.
    pub fn constant(&self, ty: Ty, bits: u64) -> Val<'_> {
        if ty == Ty::I32 { self.word(bits as u32) } else { self.masked(ty, bits) }
    }

    fn masked(&self, ty: Ty, bits: u64) -> Val<'_> {
        let bits = bits & ty.mask();
        u32::try_from(bits).map_or_else(|_| self.splat(ty, bits), |bits| self.small(ty, bits))
    }

    fn small(&self, ty: Ty, bits: u32) -> Val<'_> {
        let slot = (bits ^ ty.number() ^ Ty::I32.number()).wrapping_add(bits / 32 * 7) % 32;
        let Some(recent) = self.recent_constants.get(slot as usize) else { return self.val(Id::NONE) };
        if !matches!(recent.get(), (known_ty, known_bits, _) if known_ty == ty && known_bits == bits) {
            recent.set((ty, bits, self.splat(ty, bits.into()).id));
        }
        self.val(recent.get().2)
    }

    fn splat(&self, ty: Ty, bits: u64) -> Val<'_> {
        let lane = self.number(Op::Constant, ty.lane(), &[bits as u32, (bits >> 32) as u32], Self::CONSTANT);
        match [lane.id.0; 4].get(..ty.lanes() as usize) {
            Some(lanes @ [_, _, ..]) => self.composite(ty, lanes),
            _ => lane,
        }
    }

    /// A scalar or vector with its own bits in each lane.
    pub fn constant_lanes(&self, ty: Ty, lanes: [u64; 4]) -> Val<'_> {
        if let (1, [only, ..]) = (ty.lanes(), lanes) {
            return self.constant(ty, only);
        }
        let mut ids = [0; 4];
        for (id, bits) in ids.iter_mut().zip(lanes).take(ty.lanes() as usize) {
            *id = self.constant(ty.lane(), bits).id.0;
        }
        self.composite(ty, ids.get(..ty.lanes() as usize).unwrap_or_default())
    }

    /// A constant vector, array or matrix of constants.
    pub fn composite(&self, ty: Ty, members: &[u32]) -> Val<'_> {
        self.hoist(Op::ConstantComposite, ty, members, Self::CONSTANT)
    }

    pub fn word(&self, bits: u32) -> Val<'_> {
        self.small(Ty::I32, bits)
    }

    pub fn boolean(&self, truth: bool) -> Val<'_> {
        self.constant(Ty::BOOL, truth.into())
    }

    /// A float constant. An `f16` must be zero, infinite, NaN or in the normal range, and is rounded to nearest.
    pub fn real(&self, ty: Ty, value: f64) -> Val<'_> {
        self.constant(ty, fold::float_bits(ty, value))
    }

    pub fn undef(&self, ty: Ty) -> Val<'_> {
        self.hoist(Op::Undef, ty, &[], Flags::HOISTED)
    }

    /// An `OpString` of text that is already packed into words.
    pub fn string(&self, words: &[u32]) -> Val<'_> {
        self.hoist(Op::String, Ty::VOID, words, Flags::HOISTED)
    }

    pub fn variable(&self, pointer: Ty, variable: Variable, initialiser: Option<Id>) -> Val<'_> {
        let operands = [self.view(|module| module.variables.count()), initialiser.unwrap_or_default().0];
        let operands = last_if(initialiser.is_some(), &operands);
        let made = self.append(Code::Op(Op::Variable), pointer, operands, Flags::HOISTED);
        self.edit(|module| module.variables.push(Variable { id: made.id, ..variable }));
        made
    }

    const CONSTANT: Flags = Flags::HOISTED.with(Flags::CONSTANT);

    fn precision(&self, op: Op, ty: Ty, operands: &[u32]) -> Flags {
        const FMA: [u32; 2] = [Library::Glsl as u32, GlslStd450Op::Fma as u32];
        let contractible = matches!(ty.kind(), Kind::Float | Kind::BFloat | Kind::Other)
            && match op {
                Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Dot => true,
                // Mesa drops a conversion that rounds if the next one goes back.
                Op::FConvert => operands.first().is_some_and(|&from| self.val(Id(from)).ty().bits() > ty.bits()),
                Op::ConvertSToF | Op::ConvertUToF => {
                    operands.first().map(|&from| self.val(Id(from))).is_some_and(|from| {
                        let known = from.known();
                        let spare = if op == Op::ConvertSToF { known.sign_copies } else { known.leading_zeros };
                        ty.bits() == 16 || from.ty().bits() > u32::from(spare) + f32::MANTISSA_DIGITS
                    })
                }
                Op::ExtInst => operands.first_chunk() == Some(&FMA),
                _ => false,
            };
        if contractible && self.exact.get() { Flags::EXACT } else { Flags::NONE }
    }

    fn number(&self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        self.grow(operands, |module| module.number(op, ty, operands, flags))
    }

    fn hoist(&self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        self.number(op, ty, operands, flags.with(Flags::HOISTED))
    }

    pub(super) fn append(&self, code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        self.grow(operands, |module| module.append(Inst::new(code, ty, operands, flags), operands))
    }

    /// Lets `add` make an instruction, unless the module or the instruction would be too large.
    fn grow(&self, operands: &[u32], add: impl FnOnce(&mut Module) -> Result<Id>) -> Val<'_> {
        self.val(self.edit(|module| {
            if module.insts.next().0 < self.budget.get() && operands.len() <= Inst::MAX_OPERANDS {
                return add(module);
            }
            self.give_up(if operands.len() > Inst::MAX_OPERANDS { Exhausted::Operands } else { Exhausted::Budget });
            Ok(Id::NONE)
        }))
    }

    /// Makes the constructs around an effect live, as far as its function.
    fn keep_constructs(&self) {
        self.edit(|module| {
            for depth in (0..module.open.count()).rev() {
                let open = module.open.at(depth);
                if open.marker == open.function || module.flags(open.marker).has(Flags::LIVE) {
                    break;
                }
                module.flag(open.marker, Flags::LIVE);
            }
            Ok(())
        });
    }
}
