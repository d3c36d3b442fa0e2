//! Dead code elimination: finds the instructions that an effect depends on. The writers leave out the rest.

use super::{Flags, Id, Module};
use crate::base::Result;

impl Module {
    /// Marks what is live from `function` on, in one backward sweep. Phis and markers have operands that come
    /// after them, which the sweep has already passed. Those go on a worklist.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        for position in (function.0..self.insts.next().0).rev() {
            if self.flags(Id(position)).contains(Flags::LIVE) {
                self.mark_operands(Id(position), position)?;
                while let Some(passed) = self.worklist.pop() {
                    self.mark_operands(passed, position)?;
                }
            }
        }
        Ok(())
    }

    fn mark_operands(&mut self, user: Id, position: u32) -> Result {
        let inst = self.insts.at(user);
        for operand in inst.code.ids(inst.operands(&self.long_operands)) {
            if !self.insts.at(operand).flags.contains(Flags::LIVE) {
                self.insts.edit(operand, |used| used.flags |= Flags::LIVE);
                if operand.0 > position {
                    self.worklist.push(operand)?;
                }
            }
        }
        Ok(())
    }
}
