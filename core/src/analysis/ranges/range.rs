//! Intervals of integers.

/// The integers of 1 to 64 bits from `min` to `max`, read as signed. It is never empty. As an `i1`, true is -1.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(Debug))]
pub(crate) struct Range {
    pub min: i64,
    pub max: i64,
    pub bits: u32,
}

/// The least and the greatest result of arithmetic that has not been wrapped to a width.
pub(super) type Exact = (i128, i128);

/// The low `bits` of a number, read as signed.
pub(super) fn sign_extend(number: i128, bits: u32) -> i64 {
    let unused = 64u32.saturating_sub(bits);
    (number as i64).wrapping_shl(unused).wrapping_shr(unused)
}

/// The greatest unsigned integer of a width.
pub(super) fn mask(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

impl Range {
    pub fn full(bits: u32) -> Self {
        let max = (mask(bits) >> 1) as i64;
        Self { min: !max, max, bits }
    }

    /// All that is not negative.
    pub fn natural(bits: u32) -> Self {
        Self { min: 0, ..Self::full(bits) }
    }

    /// The low `bits` of one number.
    pub fn constant(number: i64, bits: u32) -> Self {
        let number = sign_extend(number.into(), bits);
        Self { min: number, max: number, bits }
    }

    /// The low `bits` of each number of an interval.
    pub(super) fn wrapping((least, greatest): Exact, bits: u32) -> Self {
        let (min, max) = (sign_extend(least, bits), sign_extend(greatest, bits));
        let is_in_one_piece = min <= max && greatest.abs_diff(least) <= mask(bits).into();
        if is_in_one_piece { Self { min, max, bits } } else { Self::full(bits) }
    }

    pub(super) fn from_unsigned(min: u64, max: u64, bits: u32) -> Self {
        Self::wrapping((min.into(), max.into()), bits)
    }

    /// Its only member, if it has one.
    pub fn as_constant(&self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    /// Its least and greatest member, read as unsigned.
    pub fn unsigned(&self) -> (u64, u64) {
        let all = mask(self.bits);
        if self.min < 0 && self.max >= 0 { (0, all) } else { (self.min as u64 & all, self.max as u64 & all) }
    }

    /// Its least and greatest member, read as signed or as unsigned.
    pub(super) fn ends(&self, is_signed: bool) -> Exact {
        let (min, max) = self.unsigned();
        if is_signed { (self.min.into(), self.max.into()) } else { (min.into(), max.into()) }
    }

    /// The least range that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), ..self }
    }

    /// Its members that lie in an interval. If there are none, no code can see the value, and any range is right.
    /// It is then the interval's nearest end, so that the bound still shows.
    pub(super) fn within(&self, (least, greatest): Exact) -> Self {
        let full = Self::full(self.bits);
        let clamp = |end: i64| i128::from(end).max(least).min(greatest).max(full.min.into()).min(full.max.into());
        Self { min: clamp(self.min) as i64, max: clamp(self.max) as i64, ..*self }
    }

    /// As [`Range::within`], where the members and the interval are read as signed or as unsigned.
    pub(super) fn within_as(&self, is_signed: bool, (least, greatest): Exact) -> Self {
        if is_signed {
            return self.within((least, greatest));
        }
        let (min, max) = self.ends(false);
        let clamp = |end: i128| end.max(least).min(greatest).max(0).min(mask(self.bits).into());
        self.within(Self::wrapping((clamp(min), clamp(max)), self.bits).ends(true))
    }

    pub(super) fn at_least(&self, least: i64) -> Self {
        self.within((least.into(), i128::MAX))
    }

    pub(super) fn at_most(&self, greatest: i64) -> Self {
        self.within((i128::MIN, greatest.into()))
    }

    /// Its members after they are extended or truncated.
    pub(super) fn resize(&self, is_signed: bool, bits: u32) -> Self {
        Self::wrapping(self.ends(is_signed || bits <= self.bits), bits)
    }
}
