//! Affine maps and sets, and the operations that only compute indices.

use super::scalar::Num;
use super::state::{Lowering, Predicate};
use crate::base::{List, Result};
use crate::convert::Repr;
use crate::ir::{AffineMap, AffineStep, DYNAMIC, Key, Op, OpKind, Value};
use crate::spv::Id;

/// The results of a map, which last until the next one is evaluated.
pub(super) type Results = List<[Id; 2]>;

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub fn affine(&mut self, op: &Op) -> Result {
        let value = match op.kind {
            OpKind::Linearize => self.linearize(op)?,
            OpKind::Delinearize => return self.delinearize(op),
            OpKind::AffineMax => self.fold_map(self.ir.map(op, Key::Map), self.ir.operands(op), OpKind::MaxSI)?,
            _ => self.fold_map(self.ir.map(op, Key::Map), self.ir.operands(op), OpKind::MinSI)?,
        };
        self.define(op.first_result, value)
    }

    /// Combines all the results of a map, or with `AndI` the constraints of a set.
    pub fn fold_map(&mut self, map: AffineMap, inputs: &[Value], combiner: OpKind) -> Result<Num<'a>> {
        let results = self.evaluate(map, inputs)?;
        let repr = if combiner == OpKind::AndI { Repr::BOOL } else { self.index };
        let result = |n| self.map_result(results, n).with_repr(repr);
        let first = if results.len == 0 { self.math.identity(combiner, repr, self.math.fastmath) } else { result(0) };
        (1..results.len).try_fold(first, |folded, n| self.compute(combiner, &[folded, result(n)]))
    }

    pub fn evaluate(&mut self, map: AffineMap, inputs: &[Value]) -> Result<Results> {
        self.spend(map.steps.len.into())?;
        self.pools.affine_stack.clear();
        for &step in self.ir.affine_steps.list(map.steps) {
            let value = match step {
                AffineStep::Input(n) => self.num(inputs.get(n as usize).copied().unwrap_or_default())?,
                AffineStep::Constant(value) => self.index_constant(value)?,
                AffineStep::NotNegative | AffineStep::Zero => {
                    let predicate = if step == AffineStep::Zero { Predicate::Equal } else { Predicate::AtLeast };
                    let top = self.pop();
                    Num::new(Repr::BOOL, self.compare(predicate, top, self.integer(self.index, 0)))
                }
                _ => {
                    let (right, left) = (self.pop(), self.pop());
                    match step {
                        AffineStep::Add => self.compute(OpKind::AddI, &[left, right]),
                        AffineStep::Mul => self.compute(OpKind::MulI, &[left, right]),
                        AffineStep::CeilDiv => self.compute(OpKind::CeilDivSI, &[left, right]),
                        AffineStep::FloorDiv => self.floor_divide(left, right).map(|[quotient, _]| quotient),
                        _ => self.floor_divide(left, right).map(|[_, remainder]| remainder),
                    }?
                }
            };
            self.pools.affine_stack.push([value.low().id, value.high().id])?;
        }
        Ok(self.pools.affine_stack.since(0))
    }

    pub fn map_result(&self, results: Results, n: u32) -> Num<'a> {
        let [low, high] = self.pools.affine_stack.at(results.start + n).map(|id| self.b.val(id));
        Num::of_words(self.index, low, high)
    }

    fn pop(&mut self) -> Num<'a> {
        let [low, high] = self.pools.affine_stack.pop().unwrap_or_default().map(|id| self.b.val(id));
        Num::of_words(self.index, low, high)
    }

    /// The quotient rounded down, and the remainder that goes with it.
    fn floor_divide(&self, dividend: Num<'a>, divisor: Num<'a>) -> Result<[Num<'a>; 2]> {
        if let Some(power) = divisor.signed_constant().filter(|&power| power > 0 && power.count_ones() == 1) {
            let (shift, mask) =
                (self.integer(self.index, power.trailing_zeros().into()), self.integer(self.index, power - 1));
            return Ok([
                self.compute(OpKind::ShRSI, &[dividend, shift])?,
                self.compute(OpKind::AndI, &[dividend, mask])?,
            ]);
        }
        let quotient = self.compute(OpKind::FloorDivSI, &[dividend, divisor])?;
        let multiple = self.compute(OpKind::MulI, &[quotient, divisor])?;
        Ok([quotient, self.compute(OpKind::SubI, &[dividend, multiple])?])
    }

    /// The sizes of a basis from the innermost outwards. Those that are dynamic are the last operands.
    fn basis(&self, op: &Op) -> impl Iterator<Item = Result<Num<'a>>> {
        let mut dynamic = self.ir.operands(op).iter().rev();
        self.ir.ints(op, Key::Sizes).iter().rev().map(move |&size| match size {
            DYNAMIC => self.num(dynamic.next().copied().unwrap_or_default()),
            _ => self.index_constant(size),
        })
    }

    fn linearize(&self, op: &Op) -> Result<Num<'a>> {
        let dynamic = self.ir.ints(op, Key::Sizes).iter().filter(|&&size| size == DYNAMIC).count();
        let (mut sum, mut stride, mut basis) =
            (self.integer(self.index, 0), self.integer(self.index, 1), self.basis(op));
        for &coordinate in self.ir.operands(op).iter().rev().skip(dynamic) {
            sum = self.compute(OpKind::AddI, &[self.compute(OpKind::MulI, &[self.num(coordinate)?, stride])?, sum])?;
            stride = basis.next().map_or(Ok(stride), |size| self.compute(OpKind::MulI, &[stride, size?]))?;
        }
        Ok(sum)
    }

    fn delinearize(&mut self, op: &Op) -> Result {
        let mut rest = self.num(self.operand(op, 0))?;
        for (inner, coordinate) in op.results().iter().rev().enumerate() {
            let size = self.basis(op).nth(inner).filter(|_| coordinate != op.first_result).transpose()?;
            let [quotient, remainder] = size.map_or(Ok([rest; 2]), |size| self.floor_divide(rest, size))?;
            self.spend(inner as u64)?;
            self.define(coordinate, remainder)?;
            rest = quotient;
        }
        Ok(())
    }
}
