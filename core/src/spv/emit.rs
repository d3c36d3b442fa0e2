//! Makes instructions: folds, simplifies, looks up, and only then appends.

use super::{Code, Emitter, Exhausted, Flags, Id, Inst, Kind, Library, Module, Ty, TyData, Val, Variable, fold};
use crate::base::Result;
use crate::target::Workaround;
use spirv::{GlslStd450Op, MemoryAccess, Op, OpenclStd100Op, StorageClass};

/// The operands, without the last one unless `is_given`.
pub(crate) fn last_if(is_given: bool, operands: &[u32]) -> &[u32] {
    match operands {
        [rest @ .., _] if !is_given => rest,
        all => all,
    }
}

impl Emitter {
    /// An instruction whose result depends on its operands alone.
    pub fn op(&self, op: Op, ty: Ty, operands: &[Val]) -> Val<'_> {
        self.with_operands(&[], operands, |words| self.pure(op, ty, words))
    }

    /// Calls `emit` with the words of a few literals, followed by the ids of a few values.
    pub(super) fn with_operands<'b>(
        &'b self,
        first: &[u32],
        values: &[Val],
        emit: impl FnOnce(&[u32]) -> Val<'b>,
    ) -> Val<'b> {
        let mut words = heapless::Vec::<u32, 5>::new();
        let mut all = first.iter().copied().chain(values.iter().map(|value| value.id.0));
        match all.try_for_each(|word| words.push(word)) {
            Ok(()) => emit(&words),
            Err(_) => self.internal("an instruction has too many operands"),
        }
    }

    /// As [`Emitter::op`], with any number of operands, some of which may be literals.
    pub fn pure(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        if !self.simplifies() {
            return self.append(Code::Op(op), ty, operands, self.precision(op, ty, operands));
        }
        fold::simplify(self, op, ty, operands).unwrap_or_else(|| self.share(op, ty, operands))
    }

    /// As [`Emitter::op`], on two ids.
    pub fn pair(&self, op: Op, ty: Ty, x: Id, y: Id) -> Val<'_> {
        self.pure(op, ty, &[x.0, y.0])
    }

    /// An equal instruction that dominates this place, or else a new one. It is not simplified.
    pub(super) fn share(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.number(op, ty, operands, self.precision(op, ty, operands))
    }

    /// An instruction of the library that the target has, with the type of its first operand.
    pub fn library(&self, glsl: GlslStd450Op, opencl: OpenclStd100Op, operands: &[Val]) -> Val<'_> {
        let Some(ty) = operands.first().map(|first| first.ty()) else { return self.internal("a call has no operand") };
        if self.target.is_opencl() { self.opencl(opencl, ty, operands) } else { self.glsl(glsl, ty, operands) }
    }

    pub fn glsl(&self, op: GlslStd450Op, ty: Ty, operands: &[Val]) -> Val<'_> {
        self.extended(Library::Glsl, op as u32, ty, operands)
    }

    pub fn opencl(&self, op: OpenclStd100Op, ty: Ty, operands: &[Val]) -> Val<'_> {
        self.extended(Library::OpenCl, op as u32, ty, operands)
    }

    fn extended(&self, library: Library, number: u32, ty: Ty, operands: &[Val]) -> Val<'_> {
        self.with_operands(&[library as u32, number], operands, |words| self.pure(Op::ExtInst, ty, words))
    }

    /// An instruction that depends on memory or on other invocations. It is dropped if its result is not used.
    pub fn read(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.append(Code::Op(op), ty, operands, Flags::empty())
    }

    /// An instruction that is always kept.
    pub fn effect(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.keep_constructs();
        self.append(Code::Op(op), ty, operands, Flags::LIVE)
    }

    /// Under Vulkan's memory model, barriers order only the accesses that are marked as `shared`.
    pub fn load(&self, ty: Ty, pointer: Val, shared: bool) -> Val<'_> {
        let [mask, alignment] = self.memory_operands(pointer, ty, shared);
        self.read(Op::Load, ty, last_if(mask != 0, last_if(alignment != 0, &[pointer.id.0, mask, alignment])))
    }

    /// Turns a load of a scalar into an atomic one.
    pub fn make_atomic(&self, load: Id, [scope, semantics]: [u32; 2]) {
        self.edit(|module| {
            let operands = [module.operand(load, 0).0, scope, semantics];
            module.insts.edit(load, |inst| *inst = Inst::new(Code::Op(Op::AtomicLoad), inst.ty, &operands, inst.flags));
            Ok(())
        });
    }

    pub fn store(&self, pointer: Val, value: Val, shared: bool) {
        let [mask, alignment] = self.memory_operands(pointer, value.ty(), shared);
        let operands = [pointer.id.0, value.id.0, mask, alignment];
        self.effect(Op::Store, Ty::VOID, last_if(mask != 0, last_if(alignment != 0, &operands)));
    }

    /// An access's mask and alignment, each 0 if it is left out. Only through a device address is the alignment stated.
    fn memory_operands(&self, pointer: Val, ty: Ty, shared: bool) -> [u32; 2] {
        let mask = if shared { MemoryAccess::NON_PRIVATE_POINTER } else { MemoryAccess::empty() };
        match self.ty_data(pointer.ty()) {
            TyData::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                [(mask | MemoryAccess::ALIGNED).bits(), 1 << (ty.bits() / 8 * ty.lanes()).trailing_zeros().min(4)]
            }
            _ => [mask.bits(), 0],
        }
    }

    pub fn flag(&self, id: Id, flag: Flags) {
        self.edit(|module| {
            module.flag(id, flag);
            Ok(())
        });
    }

    /// Keeps a value that nothing uses.
    #[cfg(feature = "printer")]
    pub fn keep(&self, value: Id) {
        self.keep_constructs();
        self.append(Code::Keep, Ty::VOID, &[value.0], Flags::LIVE);
    }

    pub fn variable(&self, pointer: Ty, variable: Variable, initialiser: Option<Id>) -> Val<'_> {
        let index = self.view(|module| module.variables.count());
        let operands: &[u32] = match initialiser {
            Some(constant) => &[index, constant.0],
            None => &[index],
        };
        let made = self.append(Code::Op(Op::Variable), pointer, operands, Flags::HOISTED);
        self.edit(|module| module.variables.push(Variable { id: made.id, ..variable }));
        made
    }

    /// `EXACT`, if the instruction is one that a driver could contract and must not.
    fn precision(&self, op: Op, ty: Ty, operands: &[u32]) -> Flags {
        const FMA: [u32; 2] = [Library::Glsl as u32, GlslStd450Op::Fma as u32];
        let contractible = matches!(ty.kind(), Kind::Float | Kind::BFloat | Kind::Other)
            && match op {
                Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Dot => true,
                Op::FConvert | Op::ConvertSToF | Op::ConvertUToF => {
                    self.target.needs(Workaround::ConversionRoundTrip)
                        && operands.first().is_some_and(|&from| may_round(op, self.val(Id(from)), ty))
                }
                Op::ExtInst => operands.first_chunk() == Some(&FMA),
                _ => false,
            };
        if contractible && self.is_exact() { Flags::EXACT } else { Flags::empty() }
    }

    pub(super) fn number(&self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        self.grow(operands, |module| module.number(op, ty, operands, flags))
    }

    pub(super) fn append(&self, code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        self.grow(operands, |module| module.append(code, ty, operands, flags))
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

    /// Marks the selections and loops around an effect as live, from the innermost outwards.
    fn keep_constructs(&self) {
        self.edit(|module| {
            for depth in (0..module.open.count()).rev() {
                let open = module.open.at(depth);
                if open.marker == open.function || module.flags(open.marker).contains(Flags::LIVE) {
                    break;
                }
                module.flag(open.marker, Flags::LIVE);
            }
            Ok(())
        });
    }
}

/// Whether a conversion to a float may have to round.
fn may_round(op: Op, from: Val, to: Ty) -> bool {
    let spare = match op {
        Op::ConvertSToF => from.known().sign_copies,
        Op::ConvertUToF => from.known().leading_zeros,
        _ => return from.bits() > to.bits(),
    };
    to.bits() == 16 || from.bits() > u32::from(spare) + f32::MANTISSA_DIGITS
}
