//! Appends instructions, and finds those that are already there.

use super::known::Known;
use super::{Code, Flags, Id, Inst, Kind, Module, Ty};
use crate::base::{Index, Result};
use spirv::Op;

impl Inst {
    /// Whether it computes the same as `other`. Operands that are not inline are left to the caller.
    fn is_like(&self, other: &Self) -> bool {
        (self.code, self.ty, self.len) == (other.code, other.ty, other.len)
            && self.flags.has(Flags::EXACT) == other.flags.has(Flags::EXACT)
    }

    /// An operand that the same instruction is sure to have too. The latest is the likeliest to have no other user.
    fn anchor(&self) -> Id {
        let [a, b, c] = self.inline;
        match self.literals {
            0 => Id(a.max(b).max(c)),
            literals if literals & 1 == 0 => Id(a),
            _ => Id::NONE,
        }
    }
}

fn hash(table: &Index, op: Op, ty: Ty, operands: &[u32]) -> u32 {
    table.hash(&((op as u32) << 16 ^ ty.number(), operands))
}

impl Module {
    /// The same instruction if there is one that dominates the end of the module, else a new one.
    pub(super) fn number(&mut self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let new = Inst::new(Code::Op(op), ty, operands, flags);
        let (anchor, hoisted) = (new.anchor(), flags.has(Flags::HOISTED));
        let first = self.insts.get(anchor.0 as usize).filter(|_| !hoisted).map(|inst| inst.first_user);
        let (mut found, mut hashed) = (first.filter(|&first| self.is_same(first, &new, operands)), None);
        if found.is_none() && first != Some(Id::NONE) {
            let table = if hoisted { &self.constants } else { &self.numbered };
            let hash = *hashed.insert(hash(table, op, ty, operands));
            found = table.find(hash, &|id| self.is_same(Id(id), &new, operands)).map(Id);
        }
        if let Some(id) = found.filter(|&id| hoisted || self.is_visible(id)) {
            return Ok(id);
        }

        let id = self.append(new, operands)?;
        if !hoisted && self.open.len() > 1 {
            self.visible.push(id)?;
        }
        let table = if hoisted { &mut self.constants } else { &mut self.numbered };
        match (hashed, found) {
            (None, _) => self.insts.edit(anchor, |inst| inst.first_user = id),
            (Some(hash), Some(hidden)) => table.replace(hash, hidden.0, id.0),
            (Some(hash), None) => table.insert(hash, id.0)?,
        }
        Ok(id)
    }

    fn is_same(&self, id: Id, new: &Inst, operands: &[u32]) -> bool {
        self.insts.get(id.0 as usize).is_some_and(|old| {
            old.is_like(new)
                && if operands.len() <= Inst::INLINE {
                    old.inline == new.inline
                } else {
                    self.operands(old) == operands
                }
        })
    }

    fn is_visible(&self, id: Id) -> bool {
        !self.flags(id).has(Flags::HIDDEN) && Some(id) > self.open.last().map(|open| open.function)
    }

    /// Appends what [`Inst::new`] made of these operands.
    pub(super) fn append(&mut self, mut inst: Inst, operands: &[u32]) -> Result<Id> {
        if operands.len() > Inst::INLINE {
            inst.inline = [self.long_operands.extend(operands)?.start, 0, 0];
        }
        if inst.ty.kind() == Kind::Int {
            inst.known = Known::infer(self, inst.code, inst.ty, operands);
        }
        self.insts.push(inst)
    }

    /// The 32-bit integer constant with this value, if there is one.
    pub(super) fn find_word(&self, value: u32) -> Option<Id> {
        let operands = [value, 0];
        let word = Inst::new(Code::Op(Op::Constant), Ty::I32, &operands, Flags::NONE);
        self.constants
            .find(hash(&self.constants, Op::Constant, Ty::I32, &operands), &|id| self.is_same(Id(id), &word, &operands))
            .map(Id)
    }
}
