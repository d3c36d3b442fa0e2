//! Lanes of a source type, in one word or two.

use super::recipe::Extend;
use crate::convert::{Element, Repr};
use crate::ir::FloatKind;
use crate::spv::{Emitter, Id, Loop, Ty, Val};

/// One to four lanes of a source type. A complex number is two lanes: the real part, then the imaginary one.
#[derive(Clone, Copy)]
pub(crate) struct Num<'b> {
    b: &'b Emitter,
    low: Id,
    high: Id,
    repr: Repr,
}

impl<'b> Num<'b> {
    pub fn new(repr: Repr, value: Val<'b>) -> Self {
        Self::of_words(repr, value, value)
    }

    /// `high` is `low` again unless `repr` is a pair.
    pub fn of_words(repr: Repr, low: Val<'b>, high: Val<'b>) -> Self {
        Self { b: low.b, low: low.id, high: high.id, repr }
    }

    pub fn repr(self) -> Repr {
        self.repr
    }

    /// The lanes in their containers.
    pub fn low(self) -> Val<'b> {
        self.b.val(self.low)
    }

    /// The upper words of a pair; else the same as [`Num::low`].
    pub fn high(self) -> Val<'b> {
        self.b.val(self.high)
    }

    /// The same words, read as another type.
    pub fn with_repr(self, repr: Repr) -> Self {
        Self { repr, ..self }
    }

    /// Makes the upper words only if `repr` has them.
    pub fn by_words(repr: Repr, low: Val<'b>, high: impl FnOnce() -> Val<'b>) -> Self {
        Self::of_words(repr, low, if repr.is_pair() { high() } else { low })
    }

    /// Changes each word in the same way.
    pub fn map(self, mut change: impl FnMut(Val<'b>) -> Val<'b>) -> Self {
        Self::by_words(self.repr(), change(self.low()), || change(self.high()))
    }

    /// One of the lanes.
    pub fn lane(self, lane: u32) -> Self {
        self.map(|word| word.lane(lane))
    }

    /// A scalar in each of so many lanes.
    pub fn spread(self, lanes: u32) -> Self {
        self.map(|word| word.spread(lanes))
    }

    /// A value that the innermost loop carries, starting from this one.
    pub fn carry(self) -> Self {
        self.map(|word| self.b.carry(word))
    }

    /// Gives a carried value that of the next iteration.
    pub fn set_next(self, next: Self) {
        self.b.set_next(self.low, next.low);
        self.b.set_next(self.high, next.high);
    }

    /// What a value of a loop is once the loop has ended.
    pub fn after(self, repeat: Loop) -> Self {
        self.map(|word| self.b.exit(repeat, word.id))
    }

    /// `self` where `condition` holds, else `other`.
    pub fn if_else(self, condition: Val<'b>, other: Self) -> Self {
        Self::by_words(self.repr(), condition.select(self.low(), other.low()), || {
            condition.select(self.high(), other.high())
        })
    }

    /// A 64-bit integer in two words.
    pub(super) fn pair(low: Val<'b>, high: Val<'b>) -> Self {
        Self::of_words(Repr::PAIR, low, high)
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
    pub(super) fn is_non_negative(self) -> bool {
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
        let lanes = self.low().lanes();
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
}

impl Repr {
    /// The bits that count: the element's, unless MLIR's type rules gave it less room.
    pub(super) fn width(self) -> u32 {
        self.element().bits().min(self.container().bits() * self.words())
    }

    /// The format that results are rounded to.
    pub(super) fn float_kind(self) -> FloatKind {
        match self.element() {
            Element::Float(kind) if !self.is_narrowed() => kind,
            _ => self.container().float_kind(),
        }
    }

    /// Whether this is a small float that lives in an `f32`.
    pub(super) fn is_emulated_float(self) -> bool {
        self.container() == Ty::F32 && self.element().bits() < 32
    }
}
