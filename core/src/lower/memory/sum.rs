//! Positions in memory, in a form that shows their alignment.

use crate::analysis::WIDEST_BITS;
use crate::spv::{Emitter, Flags, Id, Val};
use spirv::Op;

/// `variable * scale + constant`. Neighbours share the first term, and a division by a factor of the scale is exact.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum<'a> {
    variable: Option<Val<'a>>,
    scale: u64,
    pub constant: i64,
    /// The first term is a multiple of `1 << promised`, whatever its instruction shows.
    promised: u32,
}

/// A [`Sum`] that a pool can hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms {
    variable: Option<Id>,
    scale: u64,
    constant: i64,
}

impl Terms {
    /// The sum, if its variable can still be used.
    pub fn to_sum(self, b: &Emitter) -> Option<Sum<'_>> {
        let (Self { scale, constant, .. }, variable) = (self, self.variable.map(|id| b.val(id)));
        let is_in_scope = variable.is_none_or(|variable| !variable.inst().flags.contains(Flags::OUT_OF_SCOPE));
        is_in_scope.then_some(Sum { variable, scale, constant, promised: 0 })
    }
}

impl<'a> Sum<'a> {
    pub fn of(variable: Val<'a>) -> Self {
        Self { variable: Some(variable), scale: 1, ..Self::default() }
    }

    /// All but the constant.
    pub fn varying_part(self) -> Option<Val<'a>> {
        self.variable.map(|variable| scaled(variable, self.scale))
    }

    pub fn is_same(self, other: Self) -> bool {
        let key = |sum: Self| (sum.variable.map(|variable| variable.id), sum.scale, sum.constant);
        key(self) == key(other)
    }

    pub fn plus(self, constant: i64) -> Self {
        Self { constant: self.constant.wrapping_add(constant), ..self }
    }

    pub fn times(self, factor: u32) -> Self {
        let (scale, constant) = (self.scale.wrapping_mul(factor.into()), self.constant.wrapping_mul(factor.into()));
        Self { scale, constant, ..self }
    }

    pub fn add(self, term: Val<'a>, factor: i64) -> Self {
        if let Some(constant) = term.signed_constant() {
            return self.plus(constant.wrapping_mul(factor));
        }
        // A product that is known not to have wrapped adds its constant to the factor.
        let (term, factor) = match term.with_constant(Op::IMul).filter(|_| term.known().leading_zeros > 0) {
            Some((multiplicand, by)) => (multiplicand, factor.wrapping_mul(by as i64)),
            None => (term, factor),
        };
        let Some(scale) = core::num::NonZeroU64::new(gcd(self.scale, factor.unsigned_abs())) else { return self };
        let multiple = factor.unsigned_abs() / scale;
        let term = scaled(term, if factor < 0 { multiple.wrapping_neg() } else { multiple });
        let variable = self.variable.map_or(term, |variable| scaled(variable, self.scale / scale) + term);
        Self { variable: Some(variable), scale: scale.get(), promised: 0, ..self }
    }

    /// Adds `index` times `stride` elements of so many `lanes`. Where scalars of `packed_bits` move together, the index
    /// is taken apart, so that its alignment shows in the scale and neighbours differ only in the constant.
    pub fn step(self, index: Val<'a>, stride: Val<'a>, lanes: u32, packed_bits: Option<u32>) -> Self {
        let (index, factor) = match stride.signed_constant() {
            Some(stride) => (index, stride),
            None => index.signed_constant().map_or_else(|| (index * stride, 1), |index| (stride, index)),
        };
        let factor = factor.wrapping_mul(lanes.into());
        let bits = match packed_bits {
            _ if factor == 0 => return self,
            Some(bits) if index.constant().is_none() => bits,
            _ => return self.add(index, factor),
        };
        let (sum, index) = match is_near_neighbour(index, factor) {
            true => (self.add(index.operand(1), factor), index.operand(0)),
            false => (self, index),
        };
        let wanted = WIDEST_BITS.trailing_zeros().saturating_sub(bits.trailing_zeros() + factor.trailing_zeros());
        match wanted.min(index.known().trailing_zeros.into()) {
            0 => sum.add(index, factor),
            zeros => sum.add(cancel(index, 1 << zeros, 2).unwrap_or_else(|| index.sar(zeros)), factor << zeros),
        }
    }

    pub fn to_terms(self) -> Terms {
        Terms { variable: self.variable.map(|variable| variable.id), scale: self.scale, constant: self.constant }
    }

    /// Takes the program's word that the sum is a multiple of `1 << zeros`.
    pub fn promise(self, zeros: u32) -> Self {
        match (self.divide(1 << zeros), self.varying_part()) {
            (None, Some(varying)) => Self { promised: zeros, ..Self::of(varying + self.constant) },
            _ => self,
        }
    }

    /// The quotient and the remainder, if the remainder is known.
    pub fn divide(self, divisor: u32) -> Option<(Self, u32)> {
        if divisor == 1 {
            return Some((self, 0));
        }
        let common = gcd(self.scale, divisor.into());
        let (scale, rest) = (self.scale.checked_div(common)?, u64::from(divisor).checked_div(common)? as u32);
        let shifted = |variable: Val<'a>| {
            let zeros = self.promised.max(variable.known().trailing_zeros.into());
            (rest.is_power_of_two() && zeros >= rest.trailing_zeros()).then(|| variable.sar(rest.trailing_zeros()))
        };
        let variable = match self.variable {
            Some(variable) if rest > 1 => Some(cancel(variable, rest, 2).or_else(|| shifted(variable))?),
            unchanged => unchanged,
        };
        let constant = self.constant.checked_div_euclid(divisor.into())?;
        let remainder = self.constant.checked_rem_euclid(divisor.into())? as u32;
        Some((Self { variable, scale, constant, promised: 0 }, remainder))
    }
}

/// Whether an index is another plus a small constant, which did not make it wrap.
fn is_near_neighbour(index: Val, factor: i64) -> bool {
    const NEAR: u64 = 1 << 24;
    let distance = index.with_constant(Op::IAdd).and_then(|_| index.operand(1).signed_constant());
    distance.is_some_and(|distance| {
        distance.saturating_mul(factor).unsigned_abs() < NEAR
            && (distance >= 0 || index.operand(0).known().leading_zeros > 0)
    })
}

fn scaled(value: Val, factor: u64) -> Val {
    if factor == 1 { value } else { value * factor }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while let Some(remainder) = a.checked_rem(b) {
        (a, b) = (b, remainder);
    }
    a
}

/// `value / divisor`, if that only takes smaller factors. The source's arithmetic may wrap on purpose, so this needs
/// the known bits to show that it did not.
fn cancel(value: Val, divisor: u32, depth: u32) -> Option<Val> {
    let known = value.known();
    if known.leading_zeros == 0 && known.sign_copies == 0 {
        return None;
    } else if value.is(Op::IAdd) && depth > 0 {
        return Some(cancel(value.operand(0), divisor, depth - 1)? + cancel(value.operand(1), divisor, depth - 1)?);
    }
    let factor = match value.with_constant(Op::ShiftLeftLogical) {
        Some((_, by)) => 1i64.checked_shl(by as u32)?,
        None if value.is(Op::IMul) => value.operand(1).signed_constant()?,
        None => return None,
    };
    (factor.checked_rem(divisor.into())? == 0).then_some(())?;
    Some(value.operand(0) * factor.checked_div(divisor.into())?)
}
