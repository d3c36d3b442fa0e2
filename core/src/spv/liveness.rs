//! Dead code elimination: finds the instructions that an effect depends on. The writers leave out the rest.

use super::{Flags, Id, Module};
use crate::base::Result;
use spirv::Op;

impl Module {
    /// Marks what is live from `function` on, in one backward sweep. Phis and markers have operands that come
    /// after them, which the sweep has already passed. Those go on a worklist.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        for position in (function.0..self.insts.next().0).rev() {
            let mut user = Some(Id(position)).filter(|&id| self.flags(id).contains(Flags::LIVE));
            while let Some(live) = user {
                self.mark_operands(live, position)?;
                user = self.worklist.pop();
            }
        }
        Ok(())
    }

    fn mark_operands(&mut self, user: Id, position: u32) -> Result {
        let inst = self.insts.at(user);
        if inst.is(Op::Constant) {
            return Ok(());
        }
        let literals = inst.code.literals();
        for (n, &operand) in inst.operands(&self.long_operands).iter().enumerate() {
            if literals.contains(&n) {
                continue;
            }
            let operand = Id(operand);
            let mut was_live = true;
            self.insts.edit(operand, |used| {
                was_live = used.flags.contains(Flags::LIVE);
                used.flags |= Flags::LIVE;
            });
            if !was_live && operand.0 > position {
                self.worklist.push(operand)?;
            }
        }
        Ok(())
    }
}
