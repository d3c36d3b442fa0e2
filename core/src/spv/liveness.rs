//! Finds the instructions that an effect depends on. The writers leave out the rest.

use super::{Flags, Id, Module};
use crate::base::Result;

impl Module {
    /// Marks what is live from `function` on, in one backward sweep. An operand that the sweep has already passed,
    /// as loops and markers have them, is visited out of turn.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        let (mut position, insts) = (self.insts.next().0, &mut *self.insts);
        loop {
            let user = match self.worklist.pop() {
                Some(passed) => passed.0,
                None if position > function.0 => {
                    position -= 1;
                    position
                }
                None => return Ok(()),
            };
            let Some(&inst) = insts.get(user as usize).filter(|inst| inst.flags.has(Flags::LIVE)) else { continue };
            for (n, &operand) in inst.operands(&self.long_operands).iter().enumerate() {
                if let Some(used) = insts.get_mut(operand as usize)
                    && !used.flags.has(Flags::LIVE)
                    && inst.is_id(n)
                {
                    used.flags = used.flags.with(Flags::LIVE);
                    if operand > position {
                        self.worklist.push(Id(operand))?;
                    }
                }
            }
        }
    }
}
