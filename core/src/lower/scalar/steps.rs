//! The steps that higher layers add of their own accord.

use super::{Arithmetic, Modifiers, Num};
use crate::base::{OrInternal, Result};
use crate::convert::Repr;
use crate::ir::ops::{self, CmpIPredicate};
use crate::ir::{Ir, Op, OpKind};
use crate::options::FastMath;
use crate::spv::Val;

impl Modifiers {
    /// Those of an operation, with the flags that the options add to all.
    pub fn of(ir: &Ir, op: &Op, added: FastMath) -> Self {
        let mut modifiers = Self { fastmath: added, ..Self::default() };
        if op.attr_count == 0 {
            return modifiers;
        }
        modifiers.fastmath = FastMath::from_bits(ir.fastmath(op)).unwrap_or_else(|| ir.broken()) | added;
        match op.kind {
            OpKind::CmpI => modifiers.predicate = ops::CmpI::of(ir, op).predicate() as u8,
            OpKind::IndexCmp => modifiers.predicate = ops::IndexCmp::of(ir, op).pred() as u8,
            OpKind::CmpF => modifiers.predicate = ops::CmpF::of(ir, op).predicate() as u8,
            OpKind::TruncF => modifiers.rounding = ops::TruncF::of(ir, op).rounding_mode().map(|mode| mode as u8),
            OpKind::ScalingTruncF => {
                modifiers.rounding = ops::ScalingTruncF::of(ir, op).rounding_mode().map(|mode| mode as u8);
            }
            _ => {}
        }
        modifiers
    }

    /// Whether an integer comparison reads the sign.
    pub fn compares_signed(self) -> bool {
        (CmpIPredicate::Slt as u8..=CmpIPredicate::Sge as u8).contains(&self.predicate)
    }
}

impl<'b> Arithmetic<'b> {
    /// An elementwise step with a result like its first operand.
    pub fn compute(&self, kind: OpKind, modifiers: Modifiers, operands: &[Num<'b>]) -> Result<Num<'b>> {
        let repr = operands.first().or_internal(self.reporter)?.repr();
        self.apply(kind, modifiers, operands, repr).map(|[result, _]| result)
    }

    /// As [`Arithmetic::compute`], on two operands.
    pub fn combine(&self, kind: OpKind, modifiers: Modifiers, x: Num<'b>, y: Num<'b>) -> Result<Num<'b>> {
        self.compute(kind, modifiers, &[x, y])
    }

    /// The same on integers or bools, which every target can compute with.
    pub fn on_integers(&self, kind: OpKind, x: Num<'b>, y: Num<'b>) -> Num<'b> {
        let refused = |_| Num::new(x.repr(), self.b.internal("an operation on integers is refused"));
        self.combine(kind, Modifiers::default(), x, y).unwrap_or_else(refused)
    }

    /// `cast` of a value, unless it is a `to` already.
    pub fn cast(&self, cast: OpKind, value: Num<'b>, to: Repr) -> Result<Num<'b>> {
        if value.repr() == to {
            return Ok(value);
        }
        self.apply(cast, Modifiers::default(), &[value], to).map(|[result, _]| result)
    }

    pub fn integer(&self, repr: Repr, value: i64) -> Num<'b> {
        self.constant(repr, 1, [value as u64; 4])
    }
}

impl<'b> Num<'b> {
    /// Compares bools or integers.
    pub fn compare_by(self, predicate: CmpIPredicate, other: Self) -> Val<'b> {
        super::dispatch::compare(predicate as u8, self, other)
    }
}
