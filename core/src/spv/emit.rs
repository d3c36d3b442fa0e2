//! Makes instructions: folds, simplifies, looks up, and only then appends.

use super::known::Known;
use super::{Code, Flags, Id, Inst, Kind, Library, Module, Ty, TyData, Types, Val, Variable, fold};
use crate::base::{Error, Result, mix};
use crate::target::Target;
use core::cell::{Cell, RefCell};
use spirv::{GlslStd450Op, Op, OpenclStd100Op, StorageClass};

/// Builds a module through shared references, so that [`Val`]s can be combined with operators.
///
/// Failure is sticky: once memory or the budget runs out, results are meaningless and [`Emitter::check`] says why.
pub(crate) struct Emitter {
    module: RefCell<Module>,
    failure: Cell<Option<Error>>,
    pub target: Target,
    /// The most instructions that the module may have.
    pub budget: Cell<u32>,
    /// Whether float arithmetic that is emitted now must not be contracted.
    pub exact: Cell<bool>,
    /// Whether instructions that are emitted now are neither simplified nor shared.
    pub verbatim: Cell<bool>,
}

impl Emitter {
    pub fn new(module: Module) -> Self {
        Self {
            module: RefCell::new(module),
            failure: Cell::new(None),
            target: Target::default(),
            budget: Cell::new(0),
            exact: Cell::new(true),
            verbatim: Cell::new(false),
        }
    }

    /// Starts an empty module.
    pub fn reset(&mut self, target: &Target) {
        self.module.get_mut().clear();
        (self.failure, self.target, self.budget) = (Cell::new(None), *target, Cell::new(u32::MAX));
        (self.exact, self.verbatim) = (Cell::new(true), Cell::new(false));
    }

    pub fn module(&mut self) -> &mut Module {
        self.module.get_mut()
    }

    #[inline]
    pub fn check(&self) -> Result {
        self.failure.get().map_or(Ok(()), Err)
    }

    #[inline]
    pub fn view<R: Default>(&self, look: impl FnOnce(&Module) -> R) -> R {
        self.module.try_borrow().map(|module| look(&module)).unwrap_or_default()
    }

    /// Changes the module, and remembers a failure.
    #[inline]
    pub fn edit<R: Default>(&self, change: impl FnOnce(&mut Module) -> Result<R>) -> R {
        let result = self.module.try_borrow_mut().map_or(Err(Error::Invalid), |mut module| change(&mut module));
        result.unwrap_or_else(|error| {
            self.failure.set(self.failure.get().or(Some(error)));
            R::default()
        })
    }

    pub fn ty(&self, make: impl FnOnce(&mut Types) -> Result<Ty>) -> Ty {
        self.edit(|module| make(&mut module.types))
    }

    /// As [`Emitter::ty`], for a maker that can refuse.
    pub fn with_types<T>(&self, make: impl FnOnce(&mut Types) -> Result<T>) -> Result<T> {
        self.module.try_borrow_mut().map_or(Err(Error::Invalid), |mut module| make(&mut module.types))
    }

    pub fn ty_data(&self, ty: Ty) -> TyData {
        self.view(|module| module.types.data(ty))
    }

    pub fn pointer_ty(&self, pointee: Ty, class: StorageClass) -> Ty {
        self.ty(|types| types.pointer(pointee, class))
    }

    #[inline]
    pub fn val(&self, id: Id) -> Val<'_> {
        Val { b: self, id }
    }

    /// Whether the target has arithmetic and constants of this type, and not only storage.
    #[inline(never)]
    pub fn computes(&self, ty: Ty) -> bool {
        ty.capability().is_none_or(|capability| self.target.allows(capability))
    }

    /// An instruction whose result depends on its operands alone.
    #[inline(never)]
    pub fn op(&self, op: Op, ty: Ty, operands: &[Val]) -> Val<'_> {
        let mut words = [0; 4];
        words.iter_mut().zip(operands).for_each(|(word, operand)| *word = operand.id.0);
        self.pure(op, ty, words.get(..operands.len()).unwrap_or(&words))
    }

    /// As [`Emitter::op`], with any number of operands, some of which may be literals.
    pub fn pure(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        if self.verbatim.get() {
            return self.append(Code::Op(op), ty, operands, self.precision(op, ty, operands));
        }
        fold::simplify(self, op, ty, operands).unwrap_or_else(|| self.share(op, ty, operands))
    }

    /// The same instruction if it is already there and dominates this place, else a new one.
    pub(super) fn share(&self, op: Op, ty: Ty, operands: &[u32]) -> Val<'_> {
        self.number(op, ty, operands, self.precision(op, ty, operands))
    }

    /// An instruction of the library that the target has, with the type of its first operand.
    #[inline(never)]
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

    #[inline(never)]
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

    /// Keeps a value that nothing uses.
    pub fn keep(&self, value: Id) {
        self.keep_constructs();
        self.append(Code::Keep, Ty::VOID, &[value.0], Flags::LIVE);
    }

    /// A scalar, or a vector with these bits in every lane.
    pub fn constant(&self, ty: Ty, bits: u64) -> Val<'_> {
        let bits = bits & ty.mask();
        let lane = self.number(Op::Constant, ty.lane(), &[bits as u32, (bits >> 32) as u32], Self::CONSTANT);
        match [lane.id.0; 4].get(..ty.lanes() as usize) {
            Some(lanes @ [_, _, ..]) => self.composite(ty, lanes),
            _ => lane,
        }
    }

    /// A scalar or vector with its own bits in each lane.
    pub fn constant_lanes(&self, ty: Ty, lanes: [u64; 4]) -> Val<'_> {
        let mut ids = [0; 4];
        for (id, bits) in ids.iter_mut().zip(lanes).take(ty.lanes() as usize) {
            *id = self.constant(ty.lane(), bits).id.0;
        }
        match ids.get(..ty.lanes() as usize) {
            Some(&[only]) => self.val(Id(only)),
            lanes => self.composite(ty, lanes.unwrap_or_default()),
        }
    }

    /// A constant vector, array or matrix of constants.
    pub fn composite(&self, ty: Ty, members: &[u32]) -> Val<'_> {
        self.number(Op::ConstantComposite, ty, members, Self::CONSTANT)
    }

    pub fn word(&self, bits: u32) -> Val<'_> {
        self.constant(Ty::I32, bits.into())
    }

    pub fn boolean(&self, truth: bool) -> Val<'_> {
        self.constant(Ty::BOOL, truth.into())
    }

    /// A float constant. An `f16` must be zero, infinite, NaN or in the normal range, and is rounded to nearest.
    pub fn real(&self, ty: Ty, value: f64) -> Val<'_> {
        self.constant(ty, fold::float_bits(ty, value))
    }

    pub fn undef(&self, ty: Ty) -> Val<'_> {
        self.number(Op::Undef, ty, &[], Flags::HOISTED)
    }

    /// An `OpString` of text that is already packed into words.
    pub fn string(&self, words: &[u32]) -> Val<'_> {
        self.number(Op::String, Ty::VOID, words, Flags::HOISTED)
    }

    pub fn variable(&self, pointer: Ty, variable: Variable, initialiser: Option<Id>) -> Val<'_> {
        let operands = [self.view(|module| module.variables.count()), initialiser.unwrap_or_default().0];
        let operands = operands.get(..1 + usize::from(initialiser.is_some())).unwrap_or_default();
        let made = self.append(Code::Op(Op::Variable), pointer, operands, Flags::HOISTED);
        self.edit(|module| module.variables.push(Variable { id: made.id, ..variable }));
        made
    }

    const CONSTANT: Flags = Flags::HOISTED.with(Flags::CONSTANT);

    #[inline]
    fn precision(&self, op: Op, ty: Ty, operands: &[u32]) -> Flags {
        const FMA: [u32; 2] = [Library::Glsl as u32, GlslStd450Op::Fma as u32];
        let contractible = match op {
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Dot => true,
            // Mesa drops a narrowing that is widened again.
            Op::FConvert => operands.first().is_some_and(|&from| self.val(Id(from)).ty().bits() > ty.bits()),
            Op::ConvertSToF | Op::ConvertUToF => ty.bits() == 16,
            Op::ExtInst => operands.first_chunk() == Some(&FMA),
            _ => false,
        };
        if contractible && self.exact.get() { Flags::EXACT } else { Flags::NONE }
    }

    fn number(&self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        let (hash, hoisted) = (hash(op, ty, operands), flags.has(Flags::HOISTED));
        self.val(self.edit(|module| {
            let same = |id: u32| {
                module.insts.get(id as usize).is_some_and(|inst| {
                    (inst.is(op) && inst.ty == ty && inst.flags.has(Flags::EXACT) == flags.has(Flags::EXACT))
                        && module.operands(inst).iter().eq(operands)
                })
            };
            let found = if hoisted { &module.constants } else { &module.numbered }.find(hash, same).map(Id);
            let function = module.open.last().map(|open| open.function);
            match found {
                Some(id) if hoisted || !module.flags(id).has(Flags::HIDDEN) && Some(id) > function => return Ok(id),
                _ => {}
            }
            let id = self.push(module, Code::Op(op), ty, operands, flags)?;
            if hoisted {
                module.constants.insert(hash, id.0)?;
                return Ok(id);
            }
            match found.and_then(|stale| module.numbered.find_mut(hash, |entry| entry == stale.0)) {
                Some(entry) => *entry = id.0,
                None => module.numbered.insert(hash, id.0)?,
            }
            if module.open.len() > 1 {
                module.visible.push(id)?;
            }
            Ok(id)
        }))
    }

    pub(super) fn append(&self, code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        self.val(self.edit(|module| self.push(module, code, ty, operands, flags)))
    }

    fn push(&self, module: &mut Module, code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        if module.insts.next().0 >= self.budget.get() || operands.len() > Inst::MAX_OPERANDS {
            return Err(Error::Limit);
        }
        let inline = match *operands {
            [] => [0; 3],
            [a] => [a, 0, 0],
            [a, b] => [a, b, 0],
            [a, b, c] => [a, b, c],
            _ => [module.long_operands.extend(operands)?.start, 0, 0],
        };
        let known = if ty.kind() == Kind::Int { Known::infer(module, code, ty, operands) } else { Known::default() };
        module.insts.push(Inst { code, ty, inline, len: operands.len() as u16, flags, known })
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

#[inline]
fn hash(op: Op, ty: Ty, operands: &[u32]) -> u32 {
    let seed = u64::from(op as u32) << 32 | u64::from(ty.number());
    operands.iter().fold(mix(0, seed), |hash, &word| mix(hash, word.into())) as u32
}

impl Module {
    /// The 32-bit integer constant with this value, if there is one.
    pub(super) fn find_word(&self, value: u32) -> Option<Id> {
        let matches = |id| self.insts.at(Id(id)).ty == Ty::I32 && self.splat(Id(id)) == Some(value.into());
        self.constants.find(hash(Op::Constant, Ty::I32, &[value, 0]), matches).map(Id)
    }
}
