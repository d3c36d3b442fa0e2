//! Dead code elimination: finds the instructions that an effect depends on. The writers leave out the rest.

use super::inst::operands;
use super::{Flags, Id, Inst, Module};
use crate::base::Result;

impl Module {
    /// Marks what is live from `function` on, in one backward sweep. Phis and markers have operands that come
    /// after them, which the sweep has already passed. Those go on a worklist.
    pub(super) fn mark_live(&mut self, function: Id) -> Result {
        let Self { insts, long_operands, worklist, broken, .. } = self;
        let (mut position, insts) = (function.0.max(insts.next().0), &mut **insts);
        loop {
            let user = match worklist.pop() {
                Some(passed) => passed,
                None if position == function.0 => return Ok(()),
                None => {
                    position -= 1;
                    Id(position)
                }
            };
            let live = insts.get(user.0 as usize).filter(|inst| inst.flags.contains(Flags::LIVE));
            let Some(&Inst { inline, len, literals, .. }) = live else { continue };
            for (n, operand) in operands(&inline, len, long_operands).iter().copied().map(Id).enumerate() {
                if literals.contains(n) {
                    continue;
                }
                let Some(used) = insts.get_mut(operand.0 as usize) else {
                    broken.raise("an operand has no instruction");
                    continue;
                };
                if operand.0 > position && !used.flags.contains(Flags::LIVE) {
                    worklist.push(operand)?;
                }
                used.flags |= Flags::LIVE;
            }
        }
    }
}
