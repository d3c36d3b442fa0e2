//! Dead code elimination: finds the instructions that an effect depends on. The writers leave out the rest.

use super::inst::operands;
use super::{Flags, Id, Module};
use crate::base::Result;

impl Module {
    /// Marks what is live from `function` on, in one backward sweep. Phis and markers have operands that come
    /// after them, which the sweep has already passed. Those go on a worklist.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        let Self { insts, long_operands, worklist, broken, .. } = self;
        let mut position = insts.next().0;
        let insts = &mut **insts;
        while position > function.0 {
            position -= 1;
            let mut user = Id(position);
            loop {
                if let Some(inst) = insts.get(user.0 as usize).filter(|inst| inst.flags.contains(Flags::LIVE)) {
                    let (inline, len, mut literals) = (inst.inline, inst.len, inst.literals);
                    for &operand in operands(&inline, len, long_operands).iter().filter(|_| !literals.take_first()) {
                        let Some(used) = insts.get_mut(operand as usize) else {
                            broken.raise("an operand has no instruction");
                            continue;
                        };
                        if operand > position && !used.flags.contains(Flags::LIVE) {
                            worklist.push(Id(operand))?;
                        }
                        used.flags |= Flags::LIVE;
                    }
                }
                let Some(passed) = worklist.pop() else { break };
                user = passed;
            }
        }
        Ok(())
    }
}
