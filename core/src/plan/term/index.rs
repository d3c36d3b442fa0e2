//! Arithmetic on indices. Every loop has a known size, so most of what reshapes and slices add can be cancelled.

use super::node::{Node, Operator, Term, Terms};
use crate::base::{List, MAX_RANK, OrInternal, Result};
use crate::ir::Type;

/// A term and its coefficient.
type Addend = (Term, i64);

/// The constant of a sum, and an iterator over its terms with their coefficients.
pub(in crate::plan) struct Addends<'t> {
    terms: &'t [Term],
    coefficients: &'t [i64],
    /// An index that is no sum.
    only: Option<Term>,
    pub constant: i64,
}

impl Iterator for Addends<'_> {
    type Item = Addend;

    fn next(&mut self) -> Option<Addend> {
        match (self.terms.split_off_first(), self.coefficients.split_off_first()) {
            (Some(&term), Some(&coefficient)) => Some((term, coefficient)),
            _ => self.only.take().map(|term| (term, 1)),
        }
    }
}

/// A sum whose terms are distinct, in rising order, and neither constants nor sums.
#[derive(Clone, Default)]
struct Linear {
    addends: heapless::Vec<Addend, { 2 * MAX_RANK }>,
    constant: i64,
}

/// A sum as `high * unit + low`. It is large, so it is filled in place.
#[derive(Default)]
struct Parts {
    high: Linear,
    low: Linear,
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

    /// Splits it such that no coefficient of the low part is a multiple of `unit`.
    fn split(&self, unit: i64, Parts { high, low }: &mut Parts) -> Option<()> {
        high.addends.clear();
        low.addends.clear();
        (high.constant, low.constant) =
            (self.constant.checked_div_euclid(unit)?, self.constant.checked_rem_euclid(unit)?);
        for &(term, coefficient) in &self.addends {
            match coefficient.checked_rem(unit)? {
                0 => high.add(term, coefficient.checked_div(unit)?),
                _ => low.add(term, coefficient),
            }?;
        }
        Some(())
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
    pub fn indices(&mut self, shape: List<i64>) -> Result<List<Term>> {
        self.indices_from(0, shape)
    }

    /// The same for loops whose first has this number.
    pub fn indices_from(&mut self, first: u32, shape: List<i64>) -> Result<List<Term>> {
        let start = self.start_list();
        for n in 0..shape.len {
            let index = self.index(first + n, self.int(shape, n))?;
            self.push(index)?;
        }
        self.finish_point(start)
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
    pub fn linearize(&mut self, offset: Term, indices: List<Term>, strides: List<i64>) -> Result<Term> {
        let sum = self.dot(indices, strides, 0)?;
        self.scale_and_add(sum, 1, offset)
    }

    /// Each term times its coefficient, plus a constant.
    pub(super) fn dot(&mut self, terms: List<Term>, coefficients: List<i64>, constant: i64) -> Result<Term> {
        let mut linear = Linear { constant, ..Linear::default() };
        for n in 0..terms.len.min(coefficients.len) {
            self.add_to(&mut linear, self.item(terms, n), self.int(coefficients, n)).or_internal(self.reporter)?;
        }
        self.finish_sum(&mut linear)
    }

    /// The indices of the element at an address of a dense, row-major shape that is not empty.
    pub fn delinearize(&mut self, address: Term, shape: List<i64>) -> Result<List<Term>> {
        let (start, outermost) = (self.start_list(), self.ints.list(shape).iter().position(|&size| size > 1));
        self.pending.resize((start + shape.len) as usize, address)?;
        let mut rest = address;
        for n in (0..shape.len).rev() {
            let index;
            (rest, index) =
                if Some(n as usize) == outermost { (rest, rest) } else { self.divide(rest, self.int(shape, n))? };
            self.pending.set(start + n, index);
        }
        self.finish_list(start)
    }

    /// The same for an address that is a number.
    pub fn point_at(&mut self, address: i64, shape: List<i64>) -> Result<List<Term>> {
        let address = self.number(address)?;
        self.delinearize(address, shape)
    }

    /// The address of the element with these indices in a dense, row-major shape.
    pub fn position(&mut self, indices: List<Term>, shape: List<i64>) -> Result<Term> {
        let (start, strides) = (self.number(0)?, self.dense_strides(shape)?);
        self.linearize(start, indices, strides)
    }

    pub fn sum(&mut self, addends: &[Addend], constant: i64) -> Result<Term> {
        let mut linear = Linear { constant, ..Linear::default() };
        for &(term, coefficient) in addends {
            self.add_to(&mut linear, term, coefficient).or_internal(self.reporter)?;
        }
        self.finish_sum(&mut linear)
    }

    /// Joins each quotient with its remainder, and makes the term.
    fn finish_sum(&mut self, linear: &mut Linear) -> Result<Term> {
        while let Some((remainder, quotient, coefficient, divisor)) = self.find_division(linear) {
            linear.addends.retain(|addend| addend.0 != remainder);
            self.add_to(linear, quotient, coefficient.wrapping_mul(divisor).wrapping_neg())
                .and_then(|()| self.add_to(linear, self.operand(remainder, 0), coefficient))
                .or_internal(self.reporter)?;
        }
        self.intern_linear(linear)
    }

    /// Any index as a sum, even if that is of only itself.
    pub fn addends(&self, term: Term) -> Addends<'_> {
        let nothing = Addends { terms: &[], coefficients: &[], only: None, constant: 0 };
        match self.operator(term) {
            Operator::Constant(bits) => Addends { constant: bits as i64, ..nothing },
            Operator::Sum { coefficients, constant } => {
                Addends { terms: self.operands(term), coefficients: self.ints.list(coefficients), only: None, constant }
            }
            _ => Addends { only: Some(term), ..nothing },
        }
    }

    fn add_to(&self, linear: &mut Linear, term: Term, factor: i64) -> Option<()> {
        // A long sum stays one addend, which leaves room for all that `sum` is given.
        if linear.addends.len() + self.operands(term).len() > MAX_RANK - 1 && self.integer(term).is_none() {
            return linear.add(term, factor);
        }
        let mut addends = self.addends(term);
        linear.constant = linear.constant.wrapping_add(addends.constant.wrapping_mul(factor));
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

    fn intern_linear(&mut self, linear: &mut Linear) -> Result<Term> {
        linear.addends.retain(|addend| addend.1 != 0);
        match (linear.addends.as_slice(), linear.constant) {
            ([], constant) => self.number(constant),
            (&[(only, 1)], 0) => Ok(only),
            (addends, constant) => {
                let (start, mut coefficients) = (self.start_list(), heapless::Vec::<_, { 2 * MAX_RANK }>::new());
                for &(term, coefficient) in addends {
                    self.push(term)?;
                    coefficients.push(coefficient).ok().or_internal(self.reporter)?;
                }
                let operator = Operator::Sum { coefficients: self.ints.intern(&coefficients)?, constant };
                let operands = self.finish_list(start)?;
                self.intern(Node { operator, ty: Type::INDEX, operands })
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
        let mut parts = Parts::default();
        match self.split_from_zero(&linear, divisor, &mut parts) {
            None => self.intern_division(dividend, divisor),
            Some(most) if most >= divisor => self.divide_in_parts(&mut parts, divisor),
            Some(_) => Ok((self.intern_linear(&mut parts.high)?, self.intern_linear(&mut parts.low)?)),
        }
    }

    /// Splits a sum such that the low part is never negative, and gives the greatest value of that part.
    fn split_from_zero(&self, linear: &Linear, unit: i64, parts: &mut Parts) -> Option<i64> {
        self.range_of_linear(linear).filter(|_| unit <= i32::MAX.into())?;
        linear.split(unit, parts)?;
        let Parts { high, low } = parts;
        let (least, most) = self.range_of_linear(low)?;
        let carry = least.checked_div_euclid(unit)?;
        let shift = carry.checked_mul(unit)?;
        (high.constant, low.constant) = (high.constant.checked_add(carry)?, low.constant.checked_sub(shift)?);
        most.checked_sub(shift)
    }

    fn range_of_linear(&self, linear: &Linear) -> Option<(i64, i64)> {
        self.range_of_sum(linear.addends.iter().copied(), linear.constant)
    }

    /// Splits a sum such that the low part lies from 0 up to `unit`, and says whether that can be without a division.
    fn split_exactly(&self, linear: &Linear, unit: i64, parts: &mut Parts) -> bool {
        self.split_from_zero(linear, unit, parts).is_some_and(|most| most < unit)
    }

    /// Divides a sum that is split at the divisor. What is too small to reach the quotient is taken out first.
    fn divide_in_parts(&mut self, Parts { high, low }: &mut Parts, divisor: i64) -> Result<(Term, Term)> {
        let (mut factor, mut parts) = (1, Parts::default());
        for &(_, coefficient) in &low.addends {
            let common = greatest_common_divisor(coefficient, divisor);
            if common > factor && self.split_exactly(low, common, &mut parts) {
                factor = common;
            }
        }
        let rest = divisor.checked_div(factor).filter(|_| self.split_exactly(low, factor, &mut parts));
        let (high, middle, small) =
            (self.intern_linear(high)?, self.intern_linear(&mut parts.high)?, self.intern_linear(&mut parts.low)?);
        let (quotient, remainder) = self.intern_division(middle, rest.or_internal(self.reporter)?)?;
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
