//! Finds the instructions that an effect depends on. The writers leave out the rest.

use super::{Flags, Id, Module};
use crate::base::Result;

impl Module {
    /// Marks what is live from `function` on, in one backward sweep. An operand that the sweep has already passed,
    /// as loops and markers have them, is visited out of turn.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        for position in (function.0..self.insts.next().0).rev() {
            let mut user = Some(Id(position)).filter(|&id| self.flags(id).has(Flags::LIVE));
            while let Some(id) = user {
                self.mark_operands(id, position)?;
                user = self.worklist.pop();
            }
        }
        Ok(())
    }

    #[inline]
    fn mark_operands(&mut self, user: Id, position: u32) -> Result {
        let insts = &mut *self.insts;
        let Some(&inst) = insts.get(user.0 as usize) else { return Ok(()) };
        let mut literals = inst.literals;
        for &operand in inst.operands(&self.long_operands) {
            let is_id = literals & 1 == 0;
            literals >>= 1;
            if let Some(used) = insts.get_mut(operand as usize).filter(|_| is_id) {
                let was_dead = !used.flags.has(Flags::LIVE);
                used.flags = used.flags.with(Flags::LIVE);
                if operand > position && was_dead {
                    self.worklist.push(Id(operand))?;
                }
            }
        }
        Ok(())
    }
}
