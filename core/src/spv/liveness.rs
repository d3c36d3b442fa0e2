//! Dead code elimination: finds the instructions that an effect depends on. The writers leave out the rest.

use super::inst::operands;
use super::{Flags, Id, Inst, Module};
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
            let mut user = Some(Id(position));
            while let Some(&Inst { inline, len, mut literals, flags, .. }) =
                user.and_then(|id| insts.get(id.0 as usize))
            {
                let operands = if flags.contains(Flags::LIVE) { operands(&inline, len, long_operands) } else { &[] };
                for &operand in operands {
                    match insts.get_mut(operand as usize) {
                        _ if literals.take_first() => {}
                        Some(used) if operand > position && !used.flags.contains(Flags::LIVE) => {
                            used.flags |= Flags::LIVE;
                            worklist.push(Id(operand))?;
                        }
                        Some(used) => used.flags |= Flags::LIVE,
                        None => broken.raise("an operand has no instruction"),
                    }
                }
                user = worklist.pop();
            }
        }
        Ok(())
    }
}
