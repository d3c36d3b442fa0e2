//! The emitter's state, and access to the module that it builds.

use super::{Id, Inst, Module, Ty, TyData, Types};
use crate::base::{BrokenFlag, Failed, Result};
use crate::target::{Target, Workaround};
use core::cell::{Cell, RefCell};
use spirv::StorageClass;

/// The deepest nesting of control flow that SPIR-V allows.
pub(crate) const MAX_NESTING: usize = 1023;

const CONFLICT: &str = "the module is used while it is being changed";

/// Builds a module through shared references, so that [`Val`]s can be combined with operators.
///
/// Failure is sticky: once memory or the budget runs out, nothing more is emitted, new values are placeholders, and
/// [`Emitter::failure`] says why.
pub(crate) struct Emitter {
    module: RefCell<Module>,
    pub target: Target,
    /// The most instructions that the module may have.
    pub budget: Cell<u32>,
    failure: Cell<Option<Exhausted>>,
    broken: BrokenFlag,
    /// Whether new float arithmetic must not be contracted.
    exact: Cell<bool>,
    /// Whether new instructions are folded, simplified and shared.
    simplifies: Cell<bool>,
}

/// A value in the module that is being built.
#[derive(Clone, Copy)]
pub(crate) struct Val<'b> {
    pub b: &'b Emitter,
    pub id: Id,
}

/// What the emitter ran out of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exhausted {
    Memory,
    /// Instructions: see [`Emitter::budget`].
    Budget,
    /// Operands of one instruction: see [`Inst::MAX_OPERANDS`].
    Operands,
    /// Levels of control flow: see [`MAX_NESTING`].
    Nesting,
}

impl Emitter {
    pub fn new(module: Module) -> Self {
        Self {
            module: RefCell::new(module),
            target: Target::default(),
            budget: Cell::new(0),
            failure: Cell::new(None),
            broken: BrokenFlag::default(),
            exact: Cell::new(true),
            simplifies: Cell::new(true),
        }
    }

    /// Starts an empty module.
    pub fn reset(&mut self, target: &Target) {
        self.module.get_mut().clear();
        (self.failure, self.target, self.budget) = (Cell::new(None), *target, Cell::new(u32::MAX));
    }

    /// Makes room for the instructions of functions with so many operations, so that nothing is copied as it grows.
    pub fn reserve(&self, functions: impl Iterator<Item = usize>) {
        let (all, longest) = functions.fold((0, 0), |(all, longest), count| (all + count, count.max(longest)));
        self.edit(|module| module.insts.reserve(all * 2).and_then(|()| module.numbered.reserve(longest)));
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

    #[cold]
    pub(super) fn give_up(&self, error: Exhausted) {
        self.failure.set(self.failure.get().or(Some(error)));
    }

    pub fn is_broken(&self) -> bool {
        self.broken.is_broken() || self.view(Module::is_broken)
    }

    /// Reports a broken invariant, and gives a placeholder. After a failure, placeholders break them, and it is quiet.
    #[cold]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn internal(&self, what: &str) -> Val<'_> {
        if self.failure().is_none() {
            self.broken.raise(what);
        }
        self.val(Id::NONE)
    }

    pub fn val(&self, id: Id) -> Val<'_> {
        Val { b: self, id }
    }

    pub fn view<R: Default>(&self, look: impl FnOnce(&Module) -> R) -> R {
        self.broken.require(self.module.try_borrow().ok().map(|module| look(&module)), CONFLICT)
    }

    /// Looks at the instruction of a value, which may be a placeholder only after a failure.
    #[cfg_attr(debug_assertions, track_caller)]
    pub(super) fn inspect<R: Default>(&self, id: Id, look: impl FnOnce(&Module, &Inst) -> R) -> R {
        if let Ok(module) = self.module.try_borrow()
            && let Some(inst) = module.insts.get(id.0 as usize)
        {
            return look(&module, inst);
        }
        self.internal("a value has no instruction");
        R::default()
    }

    /// Changes the module, unless the emitter has failed. If `change` fails, memory has run out.
    pub fn edit<R: Default>(&self, change: impl FnOnce(&mut Module) -> Result<R>) -> R {
        if self.failure().is_some() { R::default() } else { self.or_give_up(self.with_module(change)) }
    }

    fn with_module<T>(&self, change: impl FnOnce(&mut Module) -> Result<T>) -> Result<T> {
        let Ok(mut module) = self.module.try_borrow_mut() else {
            self.broken.raise(CONFLICT);
            return Err(Failed);
        };
        change(&mut module)
    }

    fn or_give_up<R: Default>(&self, outcome: Result<R>) -> R {
        outcome.unwrap_or_else(|Failed| {
            self.give_up(Exhausted::Memory);
            R::default()
        })
    }

    pub fn ty(&self, make: impl FnOnce(&mut Types) -> Result<Ty>) -> Ty {
        self.or_give_up(self.with_types(make))
    }

    /// As [`Emitter::ty`], where `make` can refuse.
    pub fn with_types<T>(&self, make: impl FnOnce(&mut Types) -> Result<T>) -> Result<T> {
        self.with_module(|module| make(&mut module.types))
    }

    pub fn intern_ty(&self, data: TyData) -> Ty {
        self.ty(|types| types.intern(data))
    }

    pub fn ty_data(&self, ty: Ty) -> TyData {
        self.view(|module| module.types.data(ty))
    }

    pub fn pointer_ty(&self, pointee: Ty, class: StorageClass) -> Ty {
        self.ty(|types| types.pointer(pointee, class))
    }

    /// What a pointer type points to.
    pub fn pointee(&self, pointer: Ty) -> Option<Ty> {
        match self.ty_data(pointer) {
            TyData::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// Whether the target has arithmetic and constants of this type, and not only storage.
    pub fn computes(&self, ty: Ty) -> bool {
        ty.capability().is_none_or(|capability| self.target.allows(capability))
    }
}

/// How instructions are emitted. Each setting lasts for one closure.
impl Emitter {
    /// Emits instructions just as they are asked for, as MLIR's conversions do: nothing is folded or shared, the
    /// target's library is trusted, and no driver's fault is worked around.
    #[cfg(feature = "printer")]
    pub fn without_simplifying<R>(&self, emit: impl FnOnce() -> R) -> R {
        with_setting(&self.simplifies, false, emit)
    }

    /// Emits float arithmetic that the driver may contract, if `is_allowed`. Elsewhere, it never may.
    pub fn with_contraction<R>(&self, is_allowed: bool, emit: impl FnOnce() -> R) -> R {
        with_setting(&self.exact, !is_allowed, emit)
    }

    /// Emits code that must not depend on the settings of the place that first needs it.
    pub(super) fn with_default_settings<R>(&self, emit: impl FnOnce() -> R) -> R {
        self.with_contraction(false, || with_setting(&self.simplifies, true, emit))
    }

    pub(super) fn is_exact(&self) -> bool {
        self.exact.get()
    }

    /// Whether equal instructions are shared, so that equal expressions have equal ids.
    pub fn simplifies(&self) -> bool {
        // Only the printer turns it off.
        !cfg!(feature = "printer") || self.simplifies.get()
    }

    /// Whether library functions are taken as they are: OpenCL's are C's, and MLIR takes GLSL's.
    pub fn trusts_library(&self) -> bool {
        self.target.is_opencl() || !self.simplifies()
    }

    /// Whether to prefer the instructions that MLIR's `spirv` dialect has.
    pub fn keeps_to_dialect(&self) -> bool {
        !self.simplifies()
    }

    /// Whether new instructions must avoid a driver's fault.
    pub fn needs(&self, workaround: Workaround) -> bool {
        self.simplifies() && self.target.needs(workaround)
    }
}

fn with_setting<R>(setting: &Cell<bool>, value: bool, run: impl FnOnce() -> R) -> R {
    let outer = setting.replace(value);
    let result = run();
    setting.set(outer);
    result
}
