//! Integer arithmetic on [`Num`]s, in one word or two.

use super::{Num, division, wide};
use crate::spv::Val;
use spirv::Op;

impl<'b> Num<'b> {
    /// An integer instruction on the whole of the containers.
    pub(super) fn binary(self, op: Op, other: Self) -> Self {
        if !self.is_pair() {
            return Self::new(self.repr(), self.low().binary(op, other.low()));
        }
        let result = match op {
            Op::IAdd => wide::add(self, other),
            Op::ISub => wide::subtract(self, other),
            Op::IMul => wide::multiply(self, other),
            Op::UDiv => division::unsigned_quotient(self, other),
            Op::UMod => division::unsigned_remainder(self, other),
            Op::SDiv => division::signed_quotient(self, other),
            Op::ShiftLeftLogical => wide::shift_left(self, other.low()),
            Op::ShiftRightLogical | Op::ShiftRightArithmetic => wide::shift_right(op, self, other.low()),
            _ => Self::pair(self.low().binary(op, other.low()), self.high().binary(op, other.high())),
        };
        result.with_repr(self.repr())
    }

    /// An integer comparison of the whole of the containers.
    pub(super) fn compare(self, op: Op, other: Self) -> Val<'b> {
        if self.is_pair() { wide::compare(op, self, other) } else { self.low().compare(op, other.low()) }
    }

    pub(super) fn is_zero(self) -> Val<'b> {
        (self.low() | self.high()).eq(0)
    }

    pub(super) fn is_negative(self) -> Val<'b> {
        self.high().lt(0)
    }

    pub(super) fn negate_if(self, condition: Val<'b>) -> Self {
        (self.literal(0) - self).if_else(condition, self)
    }

    /// The absolute value of an integer whose sign is extended.
    pub(super) fn magnitude(self) -> Self {
        if self.is_pair() { self.negate_if(self.is_negative()) } else { Self::new(self.repr(), self.low().abs()) }
    }

    /// 1 where `condition` holds, else 0.
    pub(super) fn one_if(self, condition: Val<'b>) -> Self {
        self.literal(1).if_else(condition, self.literal(0))
    }

    pub(super) fn sar(self, by: u32) -> Self {
        self.binary(Op::ShiftRightArithmetic, self.literal(by.into()))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident,)*) => {$(
        impl core::ops::$operator for Num<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(Op::$op, other)
            }
        }

        impl core::ops::$operator<u32> for Num<'_> {
            type Output = Self;

            fn $method(self, other: u32) -> Self {
                self.binary(Op::$op, self.literal(other.into()))
            }
        }
    )*};
}

// As for `Val`, division and `>>` are unsigned.
operators! {
    Add add IAdd,
    Sub sub ISub,
    Mul mul IMul,
    Div div UDiv,
    BitAnd bitand BitwiseAnd,
    BitOr bitor BitwiseOr,
    Shl shl ShiftLeftLogical,
    Shr shr ShiftRightLogical,
}
