//! Finds the instructions that an effect depends on. The writers leave out the rest.

use super::{Flags, Id, Inst, Module};
use crate::base::{List, Result};

impl Module {
    /// Marks what is live from `function` on, in one backward sweep. An operand that the sweep has already passed,
    /// as loops and markers have them, is visited out of turn.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        for position in (function.0..self.insts.next().0).rev() {
            if self.flags(Id(position)).has(Flags::LIVE) {
                self.mark_operands(Id(position), position)?;
                while let Some(passed) = self.worklist.pop() {
                    self.mark_operands(passed, position)?;
                }
            }
        }
        Ok(())
    }

    fn mark_operands(&mut self, user: Id, position: u32) -> Result {
        let Self { insts, long_operands, worklist, .. } = self;
        let insts = &mut **insts;
        let Some(&Inst { inline, len, mut literals, .. }) = insts.get(user.0 as usize) else { return Ok(()) };
        let mut mark = |operand: u32| {
            let used = insts.get_mut(operand as usize).filter(|_| literals & 1 == 0);
            literals >>= 1;
            let Some(used) = used.filter(|used| !used.flags.has(Flags::LIVE)) else { return Ok(()) };
            used.flags = used.flags.with(Flags::LIVE);
            if operand > position { worklist.push(Id(operand)) } else { Ok(()) }
        };
        match (len, inline) {
            (0, _) => Ok(()),
            (1, [a, ..]) => mark(a),
            (2, [a, b, _]) => mark(a).and_then(|()| mark(b)),
            (3, all) => all.into_iter().try_for_each(mark),
            (_, [start, ..]) => long_operands.list(List::new(start, len.into())).iter().copied().try_for_each(mark),
        }
    }
}
