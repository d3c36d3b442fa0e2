//! Finds the instructions that an effect depends on. The writers leave out the rest.

use super::{Flags, Id, Module};
use crate::base::Result;

impl Module {
    /// Marks what is live from `function` on, in one backward sweep.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        for position in (function.0..self.insts.next().0).rev().map(Id) {
            if !self.flags(position).has(Flags::LIVE) {
                continue;
            }
            self.mark_operands(position, position)?;
            while let Some(passed) = self.worklist.pop() {
                self.mark_operands(passed, position)?;
            }
        }
        Ok(())
    }

    /// Operands that the sweep has already passed, which loops and markers refer to, go on the worklist.
    #[inline]
    fn mark_operands(&mut self, user: Id, position: Id) -> Result {
        let inst = self.insts.at(user);
        for (n, _) in (0..usize::from(inst.len)).zip(inst.id_operands()).filter(|&(_, is_id)| is_id) {
            let operand = self.operands(&inst).get(n).map_or(Id::NONE, |&word| Id(word));
            if operand > position && operand != Id::NONE && !self.flags(operand).has(Flags::LIVE) {
                self.worklist.push(operand)?;
            }
            self.flag(operand, Flags::LIVE);
        }
        Ok(())
    }
}
