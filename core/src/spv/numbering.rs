//! Appends instructions, and finds those that are already there.

use super::known::Known;
use super::{Code, Flags, Id, Inst, Kind, Module, Ty};
use crate::base::{Result, mix};
use spirv::Op;

/// The first operands, padded with zeros.
#[inline]
fn head(operands: &[u32]) -> [u32; Inst::INLINE] {
    match *operands {
        [] => [0; 3],
        [a] => [a, 0, 0],
        [a, b] => [a, b, 0],
        [a, b, c, ..] => [a, b, c],
    }
}

#[inline]
fn hash(op: Op, ty: Ty, operands: &[u32]) -> u32 {
    let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    let [a, b, c] = head(operands);
    let mut hash = mix(mix(0, pair(b, a)), pair((op as u32) << 16 ^ ty.number(), c));
    for &word in operands.get(Inst::INLINE..).unwrap_or_default() {
        hash = mix(hash, word.into());
    }
    hash as u32
}

/// An operand that the same instruction is sure to have too. The latest is the likeliest to have no other user.
#[inline]
fn anchor(op: Op, operands: &[u32]) -> Option<Id> {
    let [a, b, c] = head(operands);
    match Code::Op(op).literals() {
        0 => Some(Id(a.max(b).max(c))),
        literals => (literals & 1 == 0).then_some(Id(a)),
    }
}

impl Module {
    /// The same instruction if there is one that dominates the end of the module, else a new one.
    #[inline]
    pub(super) fn number(&mut self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let Some(anchor) = anchor(op, operands).filter(|_| !flags.has(Flags::HOISTED)) else {
            return self.number_by_hash(op, ty, operands, flags);
        };
        match self.insts.get(anchor.0 as usize).map_or(Id::NONE, |inst| inst.first_user) {
            Id::NONE => {}
            first if !self.is_same(first, op, ty, operands, flags) => {
                return self.number_by_hash(op, ty, operands, flags);
            }
            first if self.is_visible(first) => return Ok(first),
            _ => {}
        }
        let id = self.append_numbered(op, ty, operands, flags)?;
        self.insts.edit(anchor, |inst| inst.first_user = id);
        Ok(id)
    }

    #[inline(never)]
    fn number_by_hash(&mut self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let (hash, hoisted) = (hash(op, ty, operands), flags.has(Flags::HOISTED));
        let table = if hoisted { &self.constants } else { &self.numbered };
        let found = table.find_inline(hash, |id| self.is_same(Id(id), op, ty, operands, flags)).map(Id);
        if let Some(id) = found.filter(|&id| hoisted || self.is_visible(id)) {
            return Ok(id);
        }
        let id = self.append_numbered(op, ty, operands, flags)?;
        let table = if hoisted { &mut self.constants } else { &mut self.numbered };
        match found {
            Some(hidden) => table.replace(hash, hidden.0, id.0),
            None => table.insert(hash, id.0)?,
        }
        Ok(id)
    }

    #[inline]
    fn append_numbered(&mut self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let id = self.append(Code::Op(op), ty, operands, flags)?;
        if !flags.has(Flags::HOISTED) && self.open.len() > 1 {
            self.visible.push(id)?;
        }
        Ok(id)
    }

    fn is_same(&self, id: Id, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> bool {
        self.insts.get(id.0 as usize).is_some_and(|inst| {
            let is_alike = inst.is(op) && inst.ty == ty && inst.flags.has(Flags::EXACT) == flags.has(Flags::EXACT);
            is_alike && self.operands(inst).iter().eq(operands)
        })
    }

    fn is_visible(&self, id: Id) -> bool {
        !self.flags(id).has(Flags::HIDDEN) && Some(id) > self.open.last().map(|open| open.function)
    }

    #[inline]
    pub(super) fn append(&mut self, code: Code, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let is_long = operands.len() > Inst::INLINE;
        let inline = if is_long { [self.long_operands.extend(operands)?.start, 0, 0] } else { head(operands) };
        let known = if ty.kind() == Kind::Int { Known::infer(self, code, ty, operands) } else { Known::default() };
        self.insts.push(Inst {
            code,
            ty,
            inline,
            len: operands.len() as u16,
            literals: code.literals(),
            flags,
            known,
            first_user: Id::NONE,
        })
    }

    /// The 32-bit integer constant with this value, if there is one.
    pub(super) fn find_word(&self, value: u32) -> Option<Id> {
        let matches = |id| self.is_same(Id(id), Op::Constant, Ty::I32, &[value, 0], Flags::NONE);
        self.constants.find(hash(Op::Constant, Ty::I32, &[value, 0]), &matches).map(Id)
    }
}
