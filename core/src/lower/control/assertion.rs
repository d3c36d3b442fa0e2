//! `cf.assert`. An invocation that fails cannot return, since others may wait for it at a barrier. It clears a flag
//! instead, and then skips every access to memory and leaves its loops.

use super::frame::{Frame, State};
use super::walker::Walker;
use crate::base::{Result, fail};
use crate::ir::ops::{self, Effect, OpView};
use crate::ir::{Op, OpKind};
use crate::lower::dispatch::lowers;
use crate::lower::gpu::Reason;
use crate::options::Asserts;
use crate::spv::{Flags, Loop, Ty, Val, Variable};
use spirv::StorageClass;

lowers!(Walker: Assert => Walker::assert);

const WAY_OUT: &str = "leave assertions out: set the option `asserts` to drop (--asserts drop)";

fn accesses_memory(kind: OpKind) -> bool {
    matches!(kind, OpKind::TensorExtract | OpKind::Mask | OpKind::Printf)
        || kind.effects().iter().any(|effect| matches!(effect, Effect::Reads(_) | Effect::Writes(_)))
}

fn is_convergent(kind: OpKind) -> bool {
    kind.effects().iter().any(|effect| matches!(effect, Effect::Convergent))
}

impl<'a> Walker<'a> {
    fn assert(&self, op: ops::Assert<'a>) -> Result {
        let holds = self.values.word(op.arg())?;
        if self.settings.asserts == Asserts::Drop || holds.constant().is_some_and(|truth| truth != 0) {
            return Ok(());
        } else if !self.settings.can_add_binding {
            let cause = "this function cannot report an assertion: only a kernel that is compiled for Vulkan can\n{}";
            return fail!(self.reporter, Unsupported, cause, WAY_OUT);
        }
        self.assertions.is_in_loop.set(self.assertions.is_in_loop.get() || self.b.is_in_loop());
        let report = self.assertions.report.get().map_or_else(|| self.memory.declare_report(), Ok)?;
        self.assertions.report.set(Some(report));
        let (number, flag) = (self.number_of(op.operation())?, self.start_guarding());
        self.b.when(self.b.load(Ty::BOOL, flag, false) & !holds, &mut || {
            self.memory.report(report, number);
            self.b.store(flag, self.b.boolean(false), false);
        });
        Ok(())
    }

    /// An assertion keeps its number wherever it is inlined.
    fn number_of(&self, op: &Op) -> Result<u32> {
        let (id, known) = (self.ir.id_of(op), &self.pools.assertions);
        self.values.spend((known.count() / 16).into())?;
        let position = known.iter().position(|other| other == id).map(|position| position as u32);
        let position = position.map_or_else(|| known.push(id).map(|()| known.count() - 1), Ok)?;
        Ok(self.settings.assertions_before.saturating_add(position + 1))
    }

    /// The assertions that the function can fail, in the order of their numbers.
    pub(in crate::lower) fn reported(&self) -> impl Iterator<Item = ops::Assert<'a>> {
        self.pools.assertions.iter().map(|id| ops::Assert::of(self.ir, self.ir.op(id)))
    }

    /// Makes all later accesses depend on the flag, and gives it.
    fn start_guarding(&self) -> Val<'a> {
        const CLASS: StorageClass = StorageClass::Function;
        let flag = self.assertions.flag.get().map(|flag| self.b.val(flag)).unwrap_or_else(|| {
            self.b.variable(self.b.pointer_ty(Ty::BOOL, CLASS), Variable::new(CLASS), Some(self.b.boolean(true).id))
        });
        self.b.flag(flag.id, Flags::WRITTEN);
        self.assertions.flag.set(Some(flag.id));
        self.gpu.doubt_barriers(Reason::AfterAssertion);
        flag
    }

    /// Whether the invocation has passed every assertion so far, if it may not have.
    fn has_passed(&self) -> Option<Val<'a>> {
        self.assertions.flag.get().map(|flag| self.b.load(Ty::BOOL, self.b.val(flag), false))
    }

    /// Opens a selection around an operation that a failed invocation must skip.
    pub(super) fn begin_guard(&self, op: &Op) -> Result {
        if self.assertions.flag.get().is_none() || !accesses_memory(op.kind) {
            return Ok(());
        } else if is_convergent(op.kind) {
            let cause = "`{}` follows an assertion, and one lane of a subgroup cannot skip it\n{}";
            return fail!(self.reporter, Unsupported, cause, op.kind.name(), WAY_OUT);
        }
        self.has_passed().map_or(Ok(()), |passed| self.push_frame(op, State::Guarded(self.b.begin_if(passed))))
    }

    /// Closes the selection around an operation whose results are bound, if it has one. What is skipped gives zeros.
    pub(super) fn end_guard(&self, op: &Op) -> Result {
        if self.assertions.flag.get().is_some() { self.close_guard(op) } else { Ok(()) }
    }

    #[cold]
    fn close_guard(&self, op: &Op) -> Result {
        let Some(Frame { state: State::Guarded(branch), .. }) = self.pools.frames.last() else { return Ok(()) };
        self.pools.frames.pop();
        self.b.end_if_without_else(branch);
        op.results().iter().try_for_each(|result| {
            let merge = |_, made: Val<'a>| Ok(self.b.merge(branch, made.id, made.literal(0).id));
            self.values.map_ids(self.values.ids(result)?, &merge).map(|ids| self.values.bind(result, ids))
        })
    }

    /// Starts a loop of the source.
    pub(super) fn begin_loop(&self) -> Loop {
        if self.settings.asserts_in_loops {
            self.start_guarding();
        }
        self.b.begin_loop()
    }

    /// The test of a loop of the source. A failed invocation leaves it, unless others wait for it in there.
    pub(super) fn loop_while(&self, repeat: Loop, condition: Val<'a>, op: Option<&Op>) -> Result {
        let mut passed = self.has_passed();
        if let (Some(_), Some(op)) = (passed, op) {
            // A counted loop ends anyway, so it can afford to assume that a callee has a barrier.
            let may_wait = |kind| is_convergent(kind) || kind == OpKind::Call && op.kind != OpKind::While;
            passed = if self.nested_in(op)?.iter().any(|inner| may_wait(inner.kind)) { None } else { passed };
        }
        self.b.loop_while(repeat, passed.map_or(condition, |passed| condition & passed));
        Ok(())
    }
}
