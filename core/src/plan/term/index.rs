//! Arithmetic on indices. Every loop has a known size, so most of what reshapes and slices add can be cancelled.

use super::node::{Operator, Term, Terms};
use crate::base::{MAX_RANK, OrInternal, PerDimension, Result};
use crate::ir::Type;

/// A term and its coefficient.
type Addend = (Term, i64);

/// A sum whose terms are distinct, in rising order, and neither constants nor sums.
#[derive(Clone, Default)]
struct Linear {
    addends: heapless::Vec<Addend, { 2 * MAX_RANK }>,
    constant: i64,
}

impl Linear {
    /// Fails if there is no room.
    fn add(&mut self, term: Term, coefficient: i64) -> Option<()> {
        match self.addends.iter_mut().find(|addend| addend.0 == term) {
            Some(addend) => addend.1 = addend.1.wrapping_add(coefficient),
            None => {
                let position = self.addends.iter().filter(|addend| addend.0 < term).count();
                self.addends.push((term, coefficient)).ok()?;
                let later = self.addends.iter_mut().skip(position);
                later.fold((term, coefficient), |moved, slot| core::mem::replace(slot, moved));
            }
        }
        Some(())
    }

    /// `high` and `low` such that the sum is `high * unit + low`, where no coefficient of `low` is a multiple of `unit`.
    fn split(&self, unit: i64) -> Option<(Self, Self)> {
        let mut high = Self { constant: self.constant.checked_div_euclid(unit)?, ..Self::default() };
        let mut low = Self { constant: self.constant.checked_rem_euclid(unit)?, ..Self::default() };
        for &(term, coefficient) in &self.addends {
            match coefficient.checked_rem(unit)? {
                0 => high.add(term, coefficient.checked_div(unit)?),
                _ => low.add(term, coefficient),
            }?;
        }
        Some((high, low))
    }
}

pub(in crate::plan) fn greatest_common_divisor(mut a: i64, mut b: i64) -> i64 {
    while let Some(rest) = a.checked_rem(b) {
        (a, b) = (b, rest);
    }
    a.wrapping_abs()
}

impl Terms<'_> {
    /// The variable of each of these loops.
    pub fn indices(&mut self, sizes: &[i64]) -> Result<PerDimension<Term>> {
        let mut indices = PerDimension::new();
        for (number, &size) in (0..u32::MAX).zip(sizes) {
            let index = self.index(number, size)?;
            self.append(&mut indices, index)?;
        }
        Ok(indices)
    }

    pub fn index(&mut self, number: u32, size: i64) -> Result<Term> {
        if size <= 1 { self.number(0) } else { self.term(Operator::Index { number, size }, Type::INDEX, &[]) }
    }

    /// `term * factor + constant`.
    pub fn scale(&mut self, term: Term, factor: i64, constant: i64) -> Result<Term> {
        self.sum(&[(term, factor)], constant)
    }

    /// `first * factor + second`.
    pub fn scale_and_add(&mut self, first: Term, factor: i64, second: Term) -> Result<Term> {
        self.sum(&[(first, factor), (second, 1)], 0)
    }

    /// `offset` plus each index times its stride.
    pub fn linearize(&mut self, offset: Term, indices: &[Term], strides: &[i64]) -> Result<Term> {
        let addends = self.collect(indices.iter().copied().zip(strides.iter().copied()))?;
        let sum = self.sum(&addends, 0)?;
        self.scale_and_add(sum, 1, offset)
    }

    /// The indices of the element at an address of a dense, row-major shape that is not empty.
    pub fn delinearize(&mut self, address: Term, sizes: &[i64]) -> Result<PerDimension<Term>> {
        let mut indices = self.collect(sizes.iter().map(|_| address))?;
        let (mut rest, outermost) = (address, sizes.iter().position(|&size| size > 1));
        for (dimension, (index, &size)) in indices.iter_mut().zip(sizes).enumerate().rev() {
            (rest, *index) = if Some(dimension) == outermost { (rest, rest) } else { self.divide(rest, size)? };
        }
        Ok(indices)
    }

    pub fn sum(&mut self, addends: &[Addend], constant: i64) -> Result<Term> {
        let mut linear = Linear { constant, ..Linear::default() };
        for &(term, coefficient) in addends {
            self.add_to(&mut linear, term, coefficient).or_internal(self.reporter)?;
        }
        while let Some((remainder, quotient, coefficient, divisor)) = self.find_division(&linear) {
            linear.addends.retain(|addend| addend.0 != remainder);
            self.add_to(&mut linear, quotient, coefficient.wrapping_mul(divisor).wrapping_neg())
                .and_then(|()| self.add_to(&mut linear, self.operand(remainder, 0), coefficient))
                .or_internal(self.reporter)?;
        }
        self.intern_linear(linear)
    }

    /// The terms of a sum with their coefficients, and its constant. Any other index is a sum of itself.
    pub fn addends(&self, term: Term) -> (impl Iterator<Item = Addend>, i64) {
        let (terms, coefficients, own, constant) = match self.operator(term) {
            Operator::Constant(bits) => (&[][..], &[][..], None, bits as i64),
            Operator::Sum { coefficients, constant } => {
                (self.operands(term), self.ints.list(coefficients), None, constant)
            }
            _ => (&[][..], &[][..], Some((term, 1)), 0),
        };
        (terms.iter().copied().zip(coefficients.iter().copied()).chain(own), constant)
    }

    fn add_to(&self, linear: &mut Linear, term: Term, factor: i64) -> Option<()> {
        // A long sum stays one addend, which leaves room for all that `sum` is given.
        if linear.addends.len() + self.operands(term).len() > MAX_RANK - 1 && self.integer(term).is_none() {
            return linear.add(term, factor);
        }
        let (mut addends, constant) = self.addends(term);
        linear.constant = linear.constant.wrapping_add(constant.wrapping_mul(factor));
        addends.try_for_each(|(term, coefficient)| linear.add(term, coefficient.wrapping_mul(factor)))
    }

    /// A remainder and its quotient that add up to a multiple of their dividend, with that multiple and the divisor.
    fn find_division(&self, linear: &Linear) -> Option<(Term, Term, i64, i64)> {
        linear.addends.iter().filter(|addend| addend.1 != 0).find_map(|&(remainder, coefficient)| {
            let Operator::Remainder(divisor) = self.operator(remainder) else { return None };
            let quotient = self.operand(remainder, 1);
            let is_there = linear.addends.contains(&(quotient, coefficient.checked_mul(divisor)?));
            is_there.then_some((remainder, quotient, coefficient, divisor))
        })
    }

    fn intern_linear(&mut self, mut linear: Linear) -> Result<Term> {
        linear.addends.retain(|addend| addend.1 != 0);
        match (linear.addends.as_slice(), linear.constant) {
            ([], constant) => self.number(constant),
            (&[(only, 1)], 0) => Ok(only),
            (addends, constant) => {
                let (mut terms, mut coefficients) = ([Term::NONE; 2 * MAX_RANK], [0; 2 * MAX_RANK]);
                for (&addend, (term, coefficient)) in addends.iter().zip(terms.iter_mut().zip(&mut coefficients)) {
                    (*term, *coefficient) = addend;
                }
                let parts = terms.get(..addends.len()).zip(coefficients.get(..addends.len()));
                let (terms, coefficients) = parts.or_internal(self.reporter)?;
                let coefficients = self.ints.intern(coefficients)?;
                self.term(Operator::Sum { coefficients, constant }, Type::INDEX, terms)
            }
        }
    }

    /// The quotient, rounded down, and the remainder. The divisor is positive, and the dividend is not negative unless
    /// its range is known.
    pub fn divide(&mut self, dividend: Term, divisor: i64) -> Result<(Term, Term)> {
        let mut linear = Linear::default();
        self.add_to(&mut linear, dividend, 1).or_internal(self.reporter)?;
        if divisor == 1 {
            return Ok((dividend, self.number(0)?));
        }
        let Some((high, low)) = self.split_exactly(&linear, divisor) else {
            return self.divide_in_parts(dividend, &linear, divisor);
        };
        Ok((self.intern_linear(high)?, self.intern_linear(low)?))
    }

    /// Splits a sum such that the low part is never negative, and gives the greatest value of that part.
    fn split_from_zero(&self, linear: &Linear, unit: i64) -> Option<(Linear, Linear, i64)> {
        self.range_of_sum(linear.addends.iter().copied(), linear.constant).filter(|_| unit <= i32::MAX.into())?;
        let (mut high, mut low) = linear.split(unit)?;
        let (least, most) = self.range_of_sum(low.addends.iter().copied(), low.constant)?;
        let carry = least.checked_div_euclid(unit)?;
        let shift = carry.checked_mul(unit)?;
        (high.constant, low.constant) = (high.constant.checked_add(carry)?, low.constant.checked_sub(shift)?);
        Some((high, low, most.checked_sub(shift)?))
    }

    /// Splits a sum such that the low part lies from 0 up to `unit`, if that needs no division.
    fn split_exactly(&self, linear: &Linear, unit: i64) -> Option<(Linear, Linear)> {
        self.split_from_zero(linear, unit).filter(|parts| parts.2 < unit).map(|(high, low, _)| (high, low))
    }

    /// Takes out what is a multiple of the divisor, and what is too small to reach the quotient, and divides the rest.
    fn divide_in_parts(&mut self, dividend: Term, linear: &Linear, divisor: i64) -> Result<(Term, Term)> {
        let Some((high, low, _)) = self.split_from_zero(linear, divisor) else {
            return self.intern_division(dividend, divisor);
        };
        let factors = low.addends.iter().map(|addend| greatest_common_divisor(addend.1, divisor));
        let factor = factors.filter(|&factor| self.split_exactly(&low, factor).is_some()).max().unwrap_or(1);
        let (middle, small) = self.split_exactly(&low, factor).or_internal(self.reporter)?;
        let (high, middle, small) =
            (self.intern_linear(high)?, self.intern_linear(middle)?, self.intern_linear(small)?);
        let (quotient, remainder) =
            self.intern_division(middle, divisor.checked_div(factor).or_internal(self.reporter)?)?;
        Ok((self.scale_and_add(quotient, 1, high)?, self.scale_and_add(remainder, factor, small)?))
    }

    fn intern_division(&mut self, dividend: Term, divisor: i64) -> Result<(Term, Term)> {
        let quotient = self.term(Operator::Quotient(divisor), Type::INDEX, &[dividend])?;
        Ok((quotient, self.term(Operator::Remainder(divisor), Type::INDEX, &[dividend, quotient])?))
    }

    /// An index that is `index` where that lies from 0 up to `size`, and is some other such index elsewhere.
    pub fn clamp(&mut self, index: Term, size: i64) -> Result<Term> {
        let last = size.saturating_sub(1).max(0);
        let is_inside = self.below(index, size)?;
        match self.integer(is_inside) {
            Some(1) => Ok(index),
            None if last > 0 => self.term(Operator::Clamp(last), Type::INDEX, &[index]),
            _ => self.number(last),
        }
    }

    /// Whether an index lies from 0 up to `size`.
    pub fn below(&mut self, index: Term, size: i64) -> Result<Term> {
        match self.integer(index).map(|value| (value, value)).or(self.range(index)) {
            Some((least, most)) if least >= 0 && most < size => self.boolean(true),
            Some((least, most)) if most < 0 || least >= size => self.boolean(false),
            _ if size <= 0 => self.boolean(false),
            _ => self.term(Operator::Below(size), Type::I1, &[index]),
        }
    }
}
