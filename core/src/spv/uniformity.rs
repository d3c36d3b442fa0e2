//! Finds the code that all invocations of a workgroup are sure to reach together, where a barrier is safe.

use super::{Code, Flags, Id, Inst, Module};
use spirv::{BuiltIn, Op, StorageClass};

impl Module {
    /// Sweeps once over the latest function, and sets `VARYING` and `DIVERGENT`. A loop can make earlier values vary,
    /// so the flags are complete only when a sweep finds no more, and gives `false`.
    pub fn find_divergence(&mut self, function: Id) -> bool {
        let mut found_more = false;
        // The marker that ends the outermost construct on which the invocations may disagree.
        let mut divergent_until = function;
        for id in (function.0..self.insts.next().0).map(Id) {
            let inst = self.insts.at(id);
            if id < divergent_until {
                self.flag(id, Flags::DIVERGENT);
            }
            if !inst.flags.contains(Flags::VARYING) && self.varies(&inst) {
                self.flag(id, Flags::VARYING);
                found_more = true;
            }
            match inst.code {
                _ if !self.flags(id).contains(Flags::VARYING) => {}
                Code::If => divergent_until = divergent_until.max(self.operand(id, 2)),
                Code::Loop => divergent_until = divergent_until.max(self.operand(id, 1)),
                _ => {}
            }
        }
        found_more
    }

    /// A selection or loop varies with its condition, and its results with it, since they name it as an operand.
    fn varies(&self, inst: &Inst) -> bool {
        let operands = self.operands(inst);
        let within = |first: Op, last: Op| matches!(inst.code, Code::Op(op) if (first as u32..=last as u32).contains(&(op as u32)));
        if let (true, [number, initialiser @ ..]) = (inst.is(Op::Variable), operands) {
            let variable = self.variables.at(*number);
            return match variable.class {
                StorageClass::Input => !variable.builtin.is_some_and(is_uniform),
                StorageClass::Function | StorageClass::Private => {
                    initialiser.is_empty() || inst.flags.contains(Flags::WRITTEN)
                }
                _ => false,
            };
        }
        // An atomic load stands for a plain load of the source, which no other invocation may race with.
        within(Op::AtomicExchange, Op::AtomicXor)
            || within(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap)
            || within(Op::GroupAll, Op::GroupSMax)
            || [Op::AtomicFAddEXT, Op::GroupNonUniformRotateKHR].into_iter().any(|op| inst.is(op))
            || within(Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixMulAddKHR)
            || inst.ids(operands).any(|id| self.flags(id).contains(Flags::VARYING))
    }
}

fn is_uniform(builtin: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(builtin, WorkgroupId | NumWorkgroups | WorkgroupSize | NumSubgroups | SubgroupSize)
}
