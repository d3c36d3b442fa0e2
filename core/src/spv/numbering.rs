//! Value numbering: appends an instruction, unless an equal one dominates it.

use super::{Code, Flags, Id, Inst, Kind, Module, Ty};
use crate::base::Result;
use spirv::Op;

impl Module {
    /// An equal instruction that dominates the end of the module, or else a new one.
    pub(super) fn number(&mut self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let hash = self.hash(op, ty, operands);
        let found = self.find(hash, op, ty, operands, flags);
        let is_hoisted = flags.contains(Flags::HOISTED);
        if let Some(id) = found.filter(|&id| is_hoisted || self.is_in_scope(id)) {
            return Ok(id);
        }
        let id = self.append(Code::Op(op), ty, operands, flags)?;
        if !is_hoisted && self.open.len() > 1 {
            self.scoped.push(id)?;
        }
        let table = if is_hoisted { &mut self.hoisted } else { &mut self.numbered };
        match found {
            Some(stale) => table.replace(hash, stale.0, id.0),
            None => table.insert(hash, id.0)?,
        }
        Ok(id)
    }

    /// The 32-bit integer constant with this value, if there is one.
    pub(super) fn find_word(&self, value: u32) -> Option<Id> {
        let operands = &[value, 0];
        self.find(self.hash(Op::Constant, Ty::I32, operands), Op::Constant, Ty::I32, operands, Flags::HOISTED)
    }

    fn hash(&self, op: Op, ty: Ty, operands: &[u32]) -> u32 {
        self.numbered.hash_words((op as u32) << 16 ^ ty.number(), operands)
    }

    #[inline(always)]
    fn find(&self, hash: u32, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Option<Id> {
        let is_equal = |id: u32| {
            self.insts.get(id as usize).is_some_and(|old| {
                let is_alike = old.is(op) && old.ty == ty && old.flags & Flags::EXACT == flags & Flags::EXACT;
                is_alike
                    && usize::from(old.len) == operands.len()
                    && self.operands(old).iter().zip(operands).all(|(a, b)| a == b)
            })
        };
        let table = if flags.contains(Flags::HOISTED) { &self.hoisted } else { &self.numbered };
        table.find(hash, is_equal).map(Id)
    }

    /// Whether an instruction is in the current function, and in no construct that has ended.
    fn is_in_scope(&self, id: Id) -> bool {
        !self.flags(id).contains(Flags::OUT_OF_SCOPE) && Some(id) > self.open.last().map(|open| open.function)
    }

    /// Appends an instruction, without looking for an equal one.
    pub(super) fn append(&mut self, code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let mut inst = Inst::new(code, ty, operands, flags);
        if cfg!(any(debug_assertions, fuzzing)) {
            self.verify(&inst, operands);
        }
        if operands.len() > Inst::INLINE {
            inst.inline = [self.long_operands.extend(operands)?.start, 0, 0];
        }
        if inst.ty.kind() == Kind::Int {
            let (known, flags) = self.infer(code, ty, operands);
            (inst.known, inst.flags) = (known, inst.flags | flags);
        }
        self.insts.push(inst)
    }

    /// Checks that a new instruction's operands are values that exist and are in scope.
    fn verify(&self, inst: &Inst, operands: &[u32]) {
        // Markers refer to later instructions, and to values inside a construct that has ended.
        if !matches!(inst.code, Code::Op(op) if op != Op::Function) {
            return;
        }
        if inst.is(Op::Nop) {
            self.broken.raise("an operator is applied to a type that lacks it");
        }
        for operand in inst.ids(operands).map(|id| self.insts.at(id)) {
            if operand.ty == Ty::VOID && !operand.is(Op::String) {
                self.broken.raise("an operand has no value");
            }
            if operand.flags.contains(Flags::OUT_OF_SCOPE) {
                self.broken.raise("an operand does not dominate its use");
            }
        }
    }
}
