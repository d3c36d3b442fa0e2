//! Checks that all invocations reach the code that was lowered on that assumption.

use super::findings::{Convergent, Reason, Subgroups};
use super::layer::Gpu;
use crate::base::{Result, fail};
use crate::spv::{Flags, Id};
use crate::target::Capability;

impl Gpu<'_> {
    /// Asks that all invocations reach the next instruction.
    pub(super) fn must_converge(&self, reason: Reason) -> Result {
        if self.b.is_unconditional() {
            return Ok(());
        }
        let instruction = self.b.view(|module| module.insts.next());
        self.pools.convergent.push(Convergent { instruction, span: self.reporter.at.get(), reason })
    }

    /// From here on, the source's word that all invocations reach a barrier no longer holds, and has to be proved.
    pub(in crate::lower) fn doubt_barriers(&self, reason: Reason) {
        self.doubt.set(Some(reason));
    }

    pub(in crate::lower) fn check_doubted_barrier(&self) -> Result {
        self.doubt.get().map_or(Ok(()), |reason| self.must_converge(reason))
    }

    /// Ends an attempt. A butterfly that may diverge makes it stale, and a barrier that may is refused.
    pub fn check_convergence(&self, function: Id) -> Result {
        if self.pools.convergent.is_empty() || self.is_stale() {
            return Ok(());
        }
        let length = self.b.view(|module| module.insts.next().0 - function.0);
        while self.b.edit(|module| Ok(module.find_divergence(function))) {
            self.values.spend((length / 4).into())?;
        }
        let diverges = |at: &Convergent| self.b.val(at.instruction).inst().flags.contains(Flags::DIVERGENT);
        let Some(Convergent { span, reason, .. }) = self.pools.convergent.iter().find(diverges) else { return Ok(()) };
        let (reporter, target) = (self.reporter.on(span), &self.b.target);
        match reason {
            Reason::Butterfly => {
                self.subgroups.set(Subgroups { may_diverge: true, ..self.subgroups.get() });
                self.is_stale.set(true);
                Ok(())
            }
            Reason::WorkgroupReduction => fail!(
                reporter,
                Unsupported,
                "this reduction needs barriers, and some invocations of the workgroup may not reach it\n\
                 if all or none do, mark it `uniform`; else let all reach it, and the idle ones pass a neutral value"
            ),
            Reason::AfterAssertion => fail!(
                reporter,
                Unsupported,
                "an invocation that has failed an assertion may not reach this barrier, since it loads nothing more\n\
                 load what the barrier depends on before the assertion, or set the option `asserts` to drop \
                 (--asserts drop)"
            ),
            Reason::SharedLoop => fail!(
                reporter,
                Unsupported,
                "this needs a barrier, which some threads may not reach\n\
                 let all threads reach each loop that is mapped to them, and keep barriers out of its body"
            ),
            Reason::SubgroupInMemory => {
                let can_promise = self.device_subgroup_size().is_none()
                    && [Capability::GroupNonUniformShuffle, Capability::GroupNonUniformArithmetic]
                        .into_iter()
                        .all(|capability| target.allows(capability));
                fail!(
                    reporter,
                    Unsupported,
                    "on {} this goes through workgroup memory, and some invocations may not reach its barriers\n\
                     let the whole workgroup reach it{}",
                    target,
                    if can_promise {
                        ", or promise wide enough subgroups with the option `subgroup_size` (--subgroup-size)"
                    } else {
                        ""
                    }
                )
            }
        }
    }
}
