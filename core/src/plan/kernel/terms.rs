//! Writes the operations of one term.

use super::write::Writer;
use crate::base::{List, OrInternal, Pool, Result};
use crate::ir::{AttrData, OpKind, Type, Value, ops};
use crate::plan::term::{Attribute, Operator, Term};

impl Writer<'_, '_> {
    /// Writes a term whose operands are written, unless it is a fold.
    pub fn term(&mut self, term: Term) -> Result {
        let (terms, node) = (self.terms, self.terms.node(term));
        self.out.span = terms.span(term);
        let operand = |n| self.value(terms.operand(term, n));
        let value = match node.operator {
            Operator::Parameter(_) => return Ok(()),
            Operator::Tensor(_) | Operator::Turn { .. } | Operator::Fold { .. } => {
                return Err(terms.reporter.internal("a symbol has reached a kernel"));
            }
            Operator::Undefined => self.out.ty(node.ty).and_then(|ty| self.out.add(OpKind::Poison, &[], &[ty]))?,
            Operator::Constant(bits) => self.out.add_with(OpKind::Constant, bits, &[], node.ty)?,
            Operator::Index { number, .. } => self.indices.at(number),
            Operator::Round { .. } => self.scalar_argument(self.kernel.scalars.wrapping_sub(1))?,
            Operator::Size(argument) => self.scalar_argument(argument)?,
            Operator::FoldTurn { .. } => self.folded.nth(0),
            Operator::FoldTotal => self.folded.nth(1),
            Operator::Shared { count } => self.shared(node.ty, count, operand(0), operand(1))?,
            Operator::LoadRun(length) => return self.load_run(term, length),
            Operator::Accumulator(n) | Operator::Total(n) => self.carried.nth(n),
            Operator::Sum { .. } => self.sum(term)?,
            Operator::Quotient(divisor) => self.with_number(OpKind::DivUI, operand(0), divisor)?,
            Operator::Remainder(divisor) => self.with_number(OpKind::RemUI, operand(0), divisor)?,
            Operator::Clamp(last) => self.with_number(OpKind::MinUI, operand(0), last)?,
            Operator::Below(size) => {
                let index = operand(0);
                self.out.number(size).and_then(|size| self.below(index, size))?
            }
            Operator::Load => {
                let (operands, ty) = ([operand(0), operand(1)], self.out.ty(node.ty)?);
                self.out.add(OpKind::Load, &operands, &[ty])?
            }
            Operator::Store => return self.store(term),
            Operator::View { shape, strides } => {
                self.view(node.ty, [operand(0), operand(1)], terms.ints.list(shape), terms.ints.list(strides))?
            }
            Operator::Assert(id) => {
                let (source, holds) = (self.out.setting.ir, operand(0));
                let message = self.out.builder.ir.names.intern(ops::Assert::of(source, source.op(id)).msg())?;
                self.out.span = source.spans.at(id);
                self.out.start(OpKind::Assert, &[holds], &[])?;
                return self.out.set("msg", AttrData::String(message)).and_then(|()| self.out.finish()).map(drop);
            }
            Operator::Apply { kind, attributes } => return self.apply(term, kind, attributes, &[node.ty]),
            Operator::ApplyMany { kind, attributes, results } => {
                return self.apply(term, kind, attributes, terms.types.list(results));
            }
            Operator::Excerpt(_) => return self.excerpt(term),
            Operator::Result(n) => self.values.at(self.positions.at(terms.operand(term, 0).0) + n),
        };
        self.record(term, &[value])
    }

    /// Adds what the outer loops know first, so that a driver can move that out of the inner ones. The constant comes
    /// last, so that the points of a tile share all the rest.
    fn sum(&mut self, term: Term) -> Result<Value> {
        let (terms, mut total) = (self.terms, None);
        for depth in 0..self.kernel.nest.serial.len + 1 {
            for (addend, coefficient) in
                terms.addends(term).filter(|addend| terms.depends(addend.0).last_loop().unwrap_or(0) == depth)
            {
                let value = if coefficient == 1 {
                    self.value(addend)
                } else {
                    self.with_number(OpKind::MulI, self.value(addend), coefficient)?
                };
                total = Some(total.map_or(Ok(value), |total| self.on_indices(OpKind::AddI, total, value))?);
            }
        }
        match (total.or_internal(terms.reporter)?, terms.addends(term).constant) {
            (total, 0) => Ok(total),
            (total, constant) => self.with_number(OpKind::AddI, total, constant),
        }
    }

    fn apply(&mut self, term: Term, kind: OpKind, attributes: List<Attribute>, results: &[Type]) -> Result {
        self.out.start(kind, &[], &[])?;
        for &operand in self.terms.operands(term) {
            let value = self.value(operand);
            self.out.builder.add_operand(value)?;
        }
        results.iter().try_for_each(|&ty| self.out.ty(ty).and_then(|ty| self.out.builder.add_result(ty)))?;
        for &(slot, data) in self.terms.attributes.list(attributes) {
            let data = self.out.attribute(data, results.first().copied().unwrap_or(Type::NONE))?;
            self.out.builder.set_attribute(slot, data)?;
        }
        self.finish_term(term)
    }

    /// Adds the operation that is drafted, whose results are the values of a term.
    pub fn finish_term(&mut self, term: Term) -> Result {
        self.positions.set(term.0, self.values.count());
        self.out.finish()?.iter().try_for_each(|result| self.values.push(result))
    }

    fn excerpt(&mut self, term: Term) -> Result {
        let (terms, excerpt) = (self.terms, self.terms.excerpt(term).or_internal(self.terms.reporter)?);
        let (inputs, mut outputs) = (self.values_of(terms.node(term).operands)?, Pool::new(self.out.heap()));
        let mut copier = self.copier()?;
        terms
            .values
            .list(excerpt.inputs)
            .iter()
            .zip(inputs.iter())
            .try_for_each(|(&old, &new)| copier.map(old, new))?;
        copier.excerpt(&excerpt)?;
        terms
            .values
            .list(excerpt.outputs)
            .iter()
            .try_for_each(|&output| copier.look_up(output).and_then(|value| outputs.push(value)))?;
        self.record(term, &outputs)
    }
}
