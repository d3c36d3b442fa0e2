//! Lanes of a source type, and integer arithmetic on them in one word or two.

use super::{division, wide};
use crate::convert::{Element, Repr};
use crate::ir::Extend;
use crate::spv::{Emitter, Id, Ty, Val};
use spirv::Op;

/// One to four lanes of a source type. A complex number is two lanes: the real part, then the imaginary one.
///
/// It fits in two registers, which makes every formula over it smaller and faster.
#[derive(Clone, Copy)]
pub(crate) struct Num<'b> {
    b: &'b Emitter,
    /// From the top: the low word's id, the high word's id and the repr.
    parts: u64,
}

const _: () = assert!(2 * Id::BITS + u16::BITS == u64::BITS);

impl<'b> Num<'b> {
    pub fn new(repr: Repr, value: Val<'b>) -> Self {
        Self::of_words(repr, value, value)
    }

    /// `high` is `low` again unless `repr` is a pair.
    pub fn of_words(repr: Repr, low: Val<'b>, high: Val<'b>) -> Self {
        let ids = u64::from(low.id.0) << Id::BITS | u64::from(high.id.0 & Id::MOST);
        Self { b: low.b, parts: ids << u16::BITS | u64::from(repr.to_bits()) }
    }

    pub fn repr(self) -> Repr {
        Repr::from_bits(self.parts as u16)
    }

    /// The lanes in their containers.
    pub fn low(self) -> Val<'b> {
        self.b.val(Id((self.parts >> (u16::BITS + Id::BITS)) as u32))
    }

    /// The upper words of a pair; else the same as [`Num::low`].
    pub fn high(self) -> Val<'b> {
        self.b.val(Id((self.parts >> u16::BITS) as u32 & Id::MOST))
    }

    /// The same words, read as another type.
    pub fn with_repr(self, repr: Repr) -> Self {
        Self { parts: self.parts & !u64::from(u16::MAX) | u64::from(repr.to_bits()), ..self }
    }

    /// Makes the upper words only if `repr` has them.
    pub fn by_words(repr: Repr, low: Val<'b>, high: impl FnOnce() -> Val<'b>) -> Self {
        Self::of_words(repr, low, if repr.is_pair() { high() } else { low })
    }

    /// Changes each word in the same way.
    pub fn map(self, mut change: impl FnMut(Val<'b>) -> Val<'b>) -> Self {
        Self::by_words(self.repr(), change(self.low()), || change(self.high()))
    }

    /// `self` where `condition` holds, else `other`.
    pub fn if_else(self, condition: Val<'b>, other: Self) -> Self {
        Self::by_words(self.repr(), condition.select(self.low(), other.low()), || {
            condition.select(self.high(), other.high())
        })
    }

    /// A 64-bit integer in two words.
    pub(super) fn pair(low: Val<'b>, high: Val<'b>) -> Self {
        Self::of_words(wide::PAIR, low, high)
    }

    /// A constant from each lane's bits in its source type.
    pub(super) fn of_bits(b: &'b Emitter, repr: Repr, lanes: u32, mut bits: [u64; 4]) -> Self {
        let (ty, mask) = (repr.container().with_lanes(lanes), !u64::MAX.unbounded_shl(repr.bits()));
        for lane in bits.iter_mut().take(lanes as usize) {
            *lane = match repr.element() {
                Element::Float(kind) if kind.bits() > ty.bits() => ty.float_kind().encode(kind.decode(*lane)),
                Element::Float(kind) if kind.bits() < ty.bits() => kind.widen(*lane).into(),
                _ => *lane & mask,
            };
        }
        Self::by_words(repr, b.constant_lanes(ty, bits), || b.constant_lanes(ty, bits.map(|lane| lane >> 32)))
    }

    /// An integer constant like this one that fills its containers.
    pub(super) fn literal(self, value: i64) -> Self {
        let (b, ty) = (self.low().b, self.low().ty());
        Self::by_words(self.repr(), b.constant(ty, value as u64), || b.constant(ty, value as u64 >> 32))
    }

    /// The bits of a constant whose lanes are all the same.
    pub(super) fn constant(self) -> Option<u64> {
        Some(self.low().constant()? | if self.is_pair() { self.high().constant()? << 32 } else { 0 })
    }

    /// The same, read as a signed integer.
    pub fn signed_constant(self) -> Option<i64> {
        let spare = 64u32.saturating_sub(self.repr().bits());
        Some((self.constant()? as i64).wrapping_shl(spare).wrapping_shr(spare))
    }

    pub(super) fn is_bool(self) -> bool {
        self.repr().container() == Ty::BOOL
    }

    pub(super) fn is_pair(self) -> bool {
        self.repr().is_pair()
    }

    /// Whether the top bit of the containers is known to be clear.
    pub(super) fn is_natural(self) -> bool {
        self.high().known().leading_zeros > 0
    }

    /// The bits of the top container that are above the width.
    pub(super) fn spare_bits(self) -> u32 {
        (self.repr().container().bits() * self.repr().words()).saturating_sub(self.repr().bits())
    }

    pub(super) fn extended(self, extend: Extend) -> Self {
        let width = self.repr().container().bits() - self.spare_bits().min(self.repr().container().bits());
        let high = match extend {
            Extend::Any => self.high(),
            Extend::Zero => self.high().zero_extend_from(width),
            Extend::Sign => self.high().sign_extend_from(width),
        };
        Self::of_words(self.repr(), if self.is_pair() { self.low() } else { high }, high)
    }

    /// An integer of another width. `extend` says how it grows.
    pub(super) fn resize(self, extend: Extend, to: Repr) -> Self {
        let lanes = self.low().ty().lanes();
        match (self.is_bool(), to.container() == Ty::BOOL) {
            (true, true) => return self,
            (false, true) => return Self::new(to, (self.low() & 1).ne(0)),
            (true, false) => {
                let zero = Self::of_bits(self.low().b, to, lanes, [0; 4]);
                return zero.literal(if extend == Extend::Sign { -1 } else { 1 }).if_else(self.low(), zero);
            }
            (false, false) => {}
        }
        let grows = to.width() > self.repr().width();
        let x = if grows { self.extended(extend) } else { self };
        let is_unsigned = grows && extend == Extend::Zero;
        let low = if is_unsigned { x.low().resize(to.container()) } else { x.low().resize_signed(to.container()) };
        let high = match (x.is_pair(), x.repr().container() == Ty::I64) {
            _ if !to.is_pair() => low,
            (true, _) => x.high(),
            (_, true) => (x.low() >> 32).resize(Ty::I32),
            _ if is_unsigned => low.b.constant(low.ty(), 0),
            _ => low.sar(31),
        };
        Self::of_words(to, low, high)
    }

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
