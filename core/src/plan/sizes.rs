//! Turns the sizes that a program leaves dynamic into push constants, so that plans for other shapes share modules.
//!
//! The evaluator works on numbers, and does not know where they come from. So a number counts as *variable* unless the
//! static dimensions of some type of the source multiply to it. A wrong guess costs a push constant or a module, and
//! never changes a value.

use super::graph::Setting;
use super::nest::Nest;
use super::term::{Depends, Operator, Term, Terms, Walk};
use crate::base::{ListInterner, Pool, Result};
use crate::ir::ops::CmpIPredicate;
use crate::ir::{DYNAMIC, Function, OpKind, Type};

/// Numbers up to this stay in the code.
const SMALL: i64 = 4;
/// Code may rely on a variable size being a multiple of this, and on nothing else. So a kernel has two forms at most.
const ALIGNED: i64 = 16;

pub(super) struct Sizes {
    /// Some argument of the program has a dynamic shape.
    pub is_dynamic: bool,
    /// Each is a list of one number.
    statics: ListInterner<i64>,
    /// The values of the open kernel's variables, which of its scalar arguments is the first, and how many fit.
    pub values: Pool<u32>,
    first: u32,
    room: u32,
}

impl Sizes {
    pub fn new(setting: &Setting, entry: &Function) -> Result<Self> {
        let (ir, heap, mut statics) = (setting.ir, setting.heap, ListInterner::new(setting.heap));
        let is_dynamic = ir.type_lists.list(entry.inputs).iter().any(|&ty| ir.shape(ty).contains(&DYNAMIC));
        for shape in (0..ir.types.len() as u32).filter(|_| is_dynamic).map(|ty| ir.shape(Type(ty))) {
            for first in 0..shape.len() {
                let mut count = 1i64;
                for &size in shape.iter().skip(first).take_while(|&&size| size != DYNAMIC) {
                    count = count.saturating_mul(size);
                    statics.intern(&[count])?;
                }
            }
        }
        Ok(Self { is_dynamic, statics, values: Pool::new(heap), first: 0, room: 0 })
    }

    /// Notes a number that follows from static sizes alone.
    pub fn keep_static(&mut self, number: i64) -> Result {
        self.statics.intern(&[number]).map(drop)
    }

    pub fn begin_kernel(&mut self, first: u32, room: u32) {
        self.values.clear();
        (self.first, self.room) = (first, room);
    }

    pub fn is_variable(&self, number: i64) -> bool {
        self.is_dynamic && (SMALL + 1..=i32::MAX.into()).contains(&number) && self.statics.find(&[number]).is_none()
    }

    /// The greatest divisor of a number that code may rely on.
    pub fn known_factor(&self, number: i64) -> i64 {
        match (self.is_variable(number), number % ALIGNED) {
            (false, _) => number,
            (true, 0) => ALIGNED,
            (true, _) => 1,
        }
    }

    /// The same for an addend of an address.
    pub fn factor_of(&self, terms: &Terms, addend: Term) -> i64 {
        let size = if terms.kind(addend) == Some(OpKind::MulI) { terms.operand(addend, 1) } else { addend };
        let Operator::Size(argument) = terms.operator(size) else { return 1 };
        self.known_factor(self.values.at(argument - self.first).into())
    }

    /// A push constant with this value if it is variable and there is room, and else a constant.
    pub fn term(&mut self, terms: &mut Terms, number: i64) -> Result<Term> {
        let position = self.values.iter().take_while(|&&value| i64::from(value) != number).count() as u32;
        if !self.is_variable(number) || position >= self.room {
            return terms.number(number);
        } else if position == self.values.count() {
            self.values.push(number as u32)?;
        }
        terms.term(Operator::Size(self.first + position), Type::INDEX, &[])
    }

    /// Replaces the variable numbers in a nest's index arithmetic.
    pub fn make_variable<'a>(&mut self, terms: &mut Terms<'a>, walk: &mut Walk, nest: &mut Nest) -> Result {
        if !self.is_dynamic {
            return Ok(());
        }
        nest.rewrite(terms, walk, Depends::ANYTHING, &mut |terms, _, term| self.replace(terms, term))
    }

    fn replace(&mut self, terms: &mut Terms, term: Term) -> Result<Term> {
        let operand = terms.operand(term, 0);
        match terms.operator(term) {
            Operator::Quotient(divisor) if self.is_variable(divisor) => {
                self.term(terms, divisor).and_then(|size| terms.divide_by(operand, size)).map(|parts| parts.0)
            }
            Operator::Remainder(divisor) if self.is_variable(divisor) => {
                self.term(terms, divisor).and_then(|size| terms.divide_by(operand, size)).map(|parts| parts.1)
            }
            Operator::Clamp(last) => self.term(terms, last + 1).and_then(|size| terms.limit(operand, size)),
            Operator::Below(size) => self.term(terms, size).and_then(|size| terms.less(operand, size)),
            Operator::Sum { coefficients, constant } => {
                let mut sum =
                    self.term(terms, constant.wrapping_abs()).and_then(|it| terms.scale(it, constant.signum(), 0))?;
                for n in 0..coefficients.len {
                    let coefficient = terms.int(coefficients, n);
                    let factor = self.term(terms, coefficient)?;
                    let addend = terms.binary(OpKind::MulI, terms.operand(term, n), factor)?;
                    sum = terms.scale_and_add(addend, 1, sum)?;
                }
                Ok(sum)
            }
            _ => Ok(term),
        }
    }
}

/// `divide`, `clamp` and `below`, for a size that may be variable.
impl Terms<'_> {
    pub fn divide_by(&mut self, index: Term, size: Term) -> Result<(Term, Term)> {
        match self.integer(size) {
            Some(size) => self.divide(index, size),
            None => Ok((self.binary(OpKind::DivUI, index, size)?, self.binary(OpKind::RemUI, index, size)?)),
        }
    }

    pub fn limit(&mut self, index: Term, size: Term) -> Result<Term> {
        match self.integer(size) {
            Some(size) => self.clamp(index, size),
            None => self.scale(size, 1, -1).and_then(|last| self.binary(OpKind::MinUI, index, last)),
        }
    }

    pub fn less(&mut self, index: Term, size: Term) -> Result<Term> {
        match self.integer(size) {
            Some(size) => self.below(index, size),
            None => self.compare(CmpIPredicate::Ult, index, size),
        }
    }
}
