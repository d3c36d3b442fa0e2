//! Affine maps, and the operations that only compute indices.

use super::analyzer::Analyzer;
use super::arithmetic::{binary, modulo};
use super::range::Range;
use crate::base::Result;
use crate::ir::{AffineMap, AffineStep, OpKind, Value, ops};

impl Analyzer<'_> {
    /// Leaves the results of a map on the stack.
    fn evaluate(&mut self, map: AffineMap, inputs: &[Value]) -> Result {
        (self.spend)(map.steps.len.into())?;
        self.table.stack.clear();
        for &step in self.ir.affine_steps.list(map.steps) {
            let range = match step {
                AffineStep::Input(n) => inputs.get(n as usize).map(|&input| self.index(input)),
                AffineStep::Constant(number) => Some(self.stated(number)),
                _ => match (self.table.stack.pop(), self.table.stack.pop()) {
                    (Some(b), Some(a)) => apply(step, &a, &b),
                    _ => None,
                },
            };
            self.table.stack.push(range.unwrap_or_else(|| self.ir.broken()))?;
        }
        Ok(())
    }

    /// Combines all the results of a map.
    pub(super) fn fold(&mut self, map: AffineMap, inputs: &[Value], combiner: OpKind) -> Result<Range> {
        self.evaluate(map, inputs)?;
        let combined = self.table.stack.iter().copied().reduce(|a, b| binary(combiner, &a, &b, 0));
        Ok(combined.unwrap_or_else(|| self.ir.broken()))
    }

    pub(super) fn linearize(&self, op: ops::Linearize) -> Range {
        let (mut basis, mut dynamic) = (op.static_basis().iter().rev(), op.dynamic_basis().iter().rev());
        let (mut sum, mut stride) = (self.stated(0), self.stated(1));
        for &coordinate in op.multi_index().iter().rev() {
            sum = binary(OpKind::AddI, &sum, &binary(OpKind::MulI, &self.index(coordinate), &stride, 0), 0);
            if let Some(&size) = basis.next() {
                stride = binary(OpKind::MulI, &stride, &self.mixed(size, &mut dynamic), 0);
            }
        }
        sum
    }

    pub(super) fn delinearize(&mut self, op: ops::Delinearize) -> Result {
        let (mut rest, mut dynamic) = (self.index(op.linear_index()), op.dynamic_basis().iter().rev());
        let inner = op.multi_index().iter().rev().filter(|&coordinate| coordinate != op.multi_index().first);
        for (coordinate, &size) in inner.zip(op.static_basis().iter().rev()) {
            let size = &self.mixed(size, &mut dynamic).at_least(1);
            self.define(coordinate, &[modulo(&rest, size)])?;
            rest = binary(OpKind::FloorDivSI, &rest, size, 0);
        }
        // The outermost coordinate takes whatever is left.
        op.multi_index().iter().next().map_or(Ok(()), |outermost| self.define(outermost, &[rest]))
    }
}

/// A step of a map that has two operands.
fn apply(step: AffineStep, a: &Range, b: &Range) -> Option<Range> {
    Some(match step {
        AffineStep::Add => binary(OpKind::AddI, a, b, 0),
        AffineStep::Mul => binary(OpKind::MulI, a, b, 0),
        AffineStep::FloorDiv | AffineStep::CeilDiv | AffineStep::Mod if b.max < 1 => Range::full(a.bits),
        AffineStep::FloorDiv => binary(OpKind::FloorDivSI, a, &b.at_least(1), 0),
        AffineStep::CeilDiv => binary(OpKind::CeilDivSI, a, &b.at_least(1), 0),
        AffineStep::Mod => modulo(a, b),
        AffineStep::Input(_) | AffineStep::Constant(_) | AffineStep::NotNegative | AffineStep::Zero => return None,
    })
}
