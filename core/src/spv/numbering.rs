//! Value numbering: appends an instruction, unless an equal one dominates it.

use super::{Code, Flags, Id, Inst, Kind, Module, Ty};
use crate::base::Result;
use spirv::Op;

impl Module {
    /// An equal instruction that dominates the end of the module, or else a new one.
    pub(super) fn number(&mut self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let (new, is_hoisted) = (Inst::new(Code::Op(op), ty, operands, flags), flags.contains(Flags::HOISTED));
        let hash = self.hash(op, ty, operands);
        let found = self.find(hash, &new, operands);
        if let Some(id) = found.filter(|&id| is_hoisted || self.is_in_scope(id)) {
            return Ok(id);
        }
        let id = self.append(new, operands)?;
        if !is_hoisted && self.open.len() > 1 {
            self.scoped.push(id)?;
        }
        match found {
            Some(stale) => self.numbered.replace(hash, stale.0, id.0),
            None => self.numbered.insert(hash, id.0)?,
        }
        Ok(id)
    }

    /// The 32-bit integer constant with this value, if there is one.
    pub(super) fn find_word(&self, value: u32) -> Option<Id> {
        let operands = &[value, 0];
        let word = Inst::new(Code::Op(Op::Constant), Ty::I32, operands, Flags::empty());
        self.find(self.hash(Op::Constant, Ty::I32, operands), &word, operands)
    }

    fn hash(&self, op: Op, ty: Ty, operands: &[u32]) -> u32 {
        self.numbered.hash_words((op as u32) << 16 ^ ty.number(), operands)
    }

    fn find(&self, hash: u32, new: &Inst, operands: &[u32]) -> Option<Id> {
        let is_equal = |id| {
            let old = self.insts.at(Id(id));
            (old.code, old.ty, old.flags & Flags::EXACT) == (new.code, new.ty, new.flags & Flags::EXACT)
                && self.operands(&old).iter().eq(operands)
        };
        self.numbered.find(hash, &is_equal).map(Id)
    }

    /// Whether an instruction is in the current function, and in no construct that has ended.
    fn is_in_scope(&self, id: Id) -> bool {
        !self.flags(id).contains(Flags::OUT_OF_SCOPE) && Some(id) > self.open.last().map(|open| open.function)
    }

    /// Appends what [`Inst::new`] made of these operands.
    pub(super) fn append(&mut self, mut inst: Inst, operands: &[u32]) -> Result<Id> {
        if cfg!(any(debug_assertions, fuzzing)) {
            self.verify(&inst, operands);
        }
        if operands.len() > Inst::INLINE {
            inst.inline = [self.long_operands.extend(operands)?.start, 0, 0];
        }
        if inst.ty.kind() == Kind::Int {
            self.infer(&mut inst, operands);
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
        for operand in inst.code.ids(operands).map(|id| self.insts.at(id)) {
            if operand.ty == Ty::VOID && !operand.is(Op::String) {
                self.broken.raise("an operand has no value");
            }
            if operand.flags.contains(Flags::OUT_OF_SCOPE) {
                self.broken.raise("an operand does not dominate its use");
            }
        }
    }
}
