//! Checks operands and results against the counts and type constraints in their record.

use super::Checker;
use crate::base::{OrInternal, Result, Sentence};
use crate::ir::ops::record::{Constraint, Count, ValueDef};
use crate::ir::ops::{Arity, Slot};
use crate::ir::{Group, Ir, Scalar, Sign, Type, TypeData, Value};

impl Checker<'_> {
    pub(super) fn operands_and_results(&self) -> Result {
        let record = self.op.kind.record();
        self.groups(Slot::Operand, record.operands, self.ir.operands(self.op).into())?;
        self.groups(Slot::Result, record.results, self.op.results().into())
    }

    /// Checks all operands or all results, which `values` walks through.
    fn groups(&self, slot_of: impl Fn(u8) -> Slot, defs: &[ValueDef], mut values: Group) -> Result {
        for (slot, def) in (0..u8::MAX).map(slot_of).zip(defs) {
            let outcome = if def.arity == Arity::One {
                self.satisfies(values.next().or_internal(self.reporter)?, def.constraint)
            } else {
                let group = self.ir.group(self.op, slot);
                values.by_ref().take(group.len()).for_each(drop);
                self.variable_group(slot, def, group)
            };
            if outcome.is_err() {
                return self.blame_what_it_depends_on(def).and(outcome);
            }
        }
        Ok(())
    }

    fn variable_group(&self, slot: Slot, def: &ValueDef, mut values: Group) -> Result {
        match (def.arity, def.constraint) {
            (Arity::Variadic(_), Constraint::SameAs(other)) => {
                return self.pairs(slot, values, self.ir.group(self.op, other));
            }
            (Arity::Variadic(count), _) => {
                self.has_count(slot, values.len(), self.ir.expected_count(self.op, count))?
            }
            (Arity::One | Arity::Optional, _) => {}
        }
        values.try_for_each(|value| self.satisfies(value, def.constraint))
    }

    /// A value that should be an element of a memref is not at fault if that is no memref.
    #[cold]
    fn blame_what_it_depends_on(&self, def: &ValueDef) -> Result {
        use Constraint::{BoolLike, ElementOf, SameAs, VectorOfElementsOf};
        let other = match (def.constraint, def.arity) {
            (SameAs(other) | ElementOf(other) | BoolLike(other) | VectorOfElementsOf(other), _) => other,
            (_, Arity::Variadic(Count::RankOf(other) | Count::DynamicSizesOf(other))) => other,
            _ => return Ok(()),
        };
        let Some(def) = self.op.kind.record().value(other) else { return Ok(()) };
        self.ir.group(self.op, other).try_for_each(|value| self.satisfies(value, def.constraint))
    }

    fn pairs(&self, slot: Slot, values: Group, others: Group) -> Result {
        self.has_count(slot, values.len(), Some(others.len()))?;
        values.zip(others).try_for_each(|(value, other)| self.has_type(value, self.type_of(other)))
    }

    /// Checks the size of a group, and counts all operands or results in the message.
    fn has_count(&self, slot: Slot, found: usize, expected: Option<usize>) -> Result {
        let Some(expected) = expected else { return Ok(()) };
        let (what, total) = match slot {
            Slot::Operand(_) => ("operand", self.op.operands.len as usize),
            Slot::Result(_) => ("result", self.op.result_count.into()),
        };
        self.counts(what, total, total - found + expected)
    }

    fn satisfies(&self, value: Value, constraint: Constraint) -> Result {
        let (ir, ty) = (self.ir, self.type_of(value));
        let (holds, expected) = match constraint {
            // The builder has checked the type of a constant's value, which the IR does not keep.
            Constraint::Any | Constraint::TypeOfValue => return Ok(()),
            Constraint::Index => (ty == Type::INDEX, "`index`"),
            Constraint::I1 => (ty == Type::I1, "`i1`"),
            Constraint::I32 => (ty == Type::I32, "`i32`"),
            Constraint::AsyncToken => (ir.is_async_token(ty), "`!gpu.async.token`"),
            Constraint::AnyScalar => (ty.scalar().is_some(), "a scalar"),
            Constraint::IntegerOrIndex => (is_integer(ty), "an integer"),
            Constraint::SignlessIntegerOrIndex => (is_signless(ty), "a signless integer"),
            Constraint::SignlessIntegerLike => (is_signless(ir.lane(ty)), "signless integers"),
            Constraint::FloatLike => (ir.lane(ty).is_float(), "floats"),
            Constraint::ScalarLike => (ir.lane(ty).scalar().is_some(), "integers or floats"),
            Constraint::AnyComplex => (ir.is_complex(ty), "a complex number of floats"),
            Constraint::AnyMemRef => (matches!(ir.ty(ty), TypeData::MemRef(_)), "a memref"),
            Constraint::AnyTensor => (matches!(ir.ty(ty), TypeData::Tensor { .. }), "a tensor"),
            Constraint::MemRefOrTensor => {
                (matches!(ir.ty(ty), TypeData::MemRef(_) | TypeData::Tensor { .. }), "a memref")
            }
            Constraint::AnyVector => (ir.is_vector(ty), "a vector"),
            Constraint::IntegerVector => (ir.is_vector(ty) && is_integer(ir.element(ty)), "a vector of integers"),
            Constraint::AnyMask => (is_vector_of(ir, ty, Type::I1), "a vector of `i1`"),
            Constraint::MmaMatrix => (matches!(ir.ty(ty), TypeData::Matrix { .. }), "a `!gpu.mma_matrix`"),
            Constraint::SameAs(other) => return self.has_type(value, self.type_of(ir.single(self.op, other))),
            Constraint::ElementOf(other) => return self.has_type(value, self.element(ir.single(self.op, other))),
            Constraint::BoolLike(other) => return self.is_bool_like(value, ir.single(self.op, other)),
            Constraint::VectorOfElementsOf(other) => {
                let element = self.element(ir.single(self.op, other));
                if is_vector_of(ir, ty, element) {
                    return Ok(());
                }
                return Err(self.mismatch(value, &Sentence("a vector of `{}`", &[&ir.spell(element)])));
            }
        };
        if holds { Ok(()) } else { Err(self.mismatch(value, &expected)) }
    }
}

fn is_integer(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::Int(..) | Scalar::Index))
}

fn is_signless(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::Int(_, Sign::Signless) | Scalar::Index))
}

fn is_vector_of(ir: &Ir, ty: Type, element: Type) -> bool {
    ir.is_vector(ty) && ir.element(ty) == element
}
