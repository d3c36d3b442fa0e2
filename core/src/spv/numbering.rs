//! Value numbering: appends an instruction, unless an equal one dominates it.

use super::{Code, Flags, Id, Inst, Kind, Module, Ty};
use crate::base::{Index, Pool, Result};
use spirv::Op;

/// What makes two instructions give the same value.
struct Key<'k> {
    op: Op,
    ty: Ty,
    first: [u32; Inst::INLINE],
    operands: &'k [u32],
    flags: Flags,
}

impl<'k> Key<'k> {
    fn new(op: Op, ty: Ty, operands: &'k [u32], flags: Flags) -> Self {
        Self { op, ty, first: Inst::first_words(operands), operands, flags }
    }

    fn hash(&self, table: &Index) -> u32 {
        let ([a, b, c], rest) = (self.first, self.operands.get(Inst::INLINE..).unwrap_or(&[]));
        table.hash_words([(self.op as u32) << 16 ^ self.ty.number(), a, b, c], rest)
    }

    fn matches(&self, inst: &Inst, long_operands: &Pool<u32>) -> bool {
        let is_alike = inst.is(self.op) && inst.ty == self.ty && !(inst.flags ^ self.flags).contains(Flags::EXACT);
        match self.operands.len() {
            len if !is_alike || len != inst.len.into() => false,
            ..=Inst::INLINE => inst.inline == self.first,
            _ => inst.operands(long_operands) == self.operands,
        }
    }
}

impl Module {
    /// An equal instruction that dominates the end of the module, or else a new one.
    pub(super) fn number(&mut self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Result<Id> {
        let (key, is_hoisted) = (Key::new(op, ty, operands, flags), flags.contains(Flags::HOISTED));
        let Self { insts, long_operands, open, .. } = self;
        let (table, id) = (if is_hoisted { &mut self.hoisted } else { &mut self.numbered }, insts.next());
        let is_equal = |old| insts.get(old as usize).is_some_and(|old| key.matches(old, long_operands));
        if let Some(latest) = table.find_or_insert(key.hash(table), is_equal, id.0)? {
            // It must be in the current function, and in no construct that has ended.
            let has_ended = insts.at(Id(*latest)).flags.contains(Flags::OUT_OF_SCOPE);
            if is_hoisted || !has_ended && Some(Id(*latest)) > open.last().map(|open| open.function) {
                return Ok(Id(*latest));
            }
            *latest = id.0;
        }
        if !is_hoisted && open.len() > 1 {
            self.scoped.push(id)?;
        }
        self.append(Code::Op(op), ty, operands, flags)
    }

    /// The 32-bit integer constant with this value, if there is one.
    pub(super) fn find_word(&self, value: u32) -> Option<Id> {
        let operands = [value, 0];
        let key = Key::new(Op::Constant, Ty::I32, &operands, Flags::empty());
        self.hoisted
            .find(key.hash(&self.hoisted), |old| key.matches(&self.insts.at(Id(old)), &self.long_operands))
            .map(Id)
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
        let id = self.insts.push(inst)?;
        if ty.kind() == Kind::Int {
            self.infer(id, code, ty, operands);
        }
        Ok(id)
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
