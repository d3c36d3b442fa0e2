//! Checks operands and results against the counts and type constraints in their record.

use super::Checker;
use crate::base::{Failed, Result, Sentence};
use crate::ir::ops::record::{Constraint, Count, ValueDef};
use crate::ir::ops::{Arity, Slot};
use crate::ir::{Group, Type, TypeData, Value};

impl Checker<'_> {
    pub(super) fn operands_and_results(&self) -> Result {
        let (record, mut operands) = (self.op.kind.record(), self.ir.operands(self.op));
        for (n, def) in record.operands.iter().enumerate() {
            operands = match operands {
                [value, rest @ ..] if self.is_one_that_fits(*value, def) => rest,
                _ => operands.get(self.group(Slot::Operand(n as u8), def)?..).unwrap_or(&[]),
            };
        }
        let mut result = self.op.first_result;
        for (n, def) in record.results.iter().enumerate() {
            let count = if self.is_one_that_fits(result, def) { 1 } else { self.group(Slot::Result(n as u8), def)? };
            result = Value(result.0.wrapping_add(count as u32));
        }
        Ok(())
    }

    #[inline(always)]
    fn is_one_that_fits(&self, value: Value, def: &ValueDef) -> bool {
        matches!(def.arity, Arity::One) && self.admits(def.constraint, self.type_of(value))
    }

    /// Checks a named operand or result, and counts its values.
    fn group(&self, slot: Slot, def: &ValueDef) -> Result<usize> {
        self.check_group(slot, def).or_else(|failure| self.blame_what_it_depends_on(def).and(Err(failure)))
    }

    fn check_group(&self, slot: Slot, def: &ValueDef) -> Result<usize> {
        let mut values = self.ir.group(self.op, slot);
        let found = values.len();
        match (def.arity, def.constraint) {
            (Arity::Variadic(_), Constraint::SameAs(other)) => {
                return self.pairs(slot, values, self.ir.group(self.op, other)).map(|()| found);
            }
            (Arity::Variadic(count), _) => self.has_count(slot, found, self.ir.expected_count(self.op, count))?,
            (Arity::One | Arity::Optional, _) => {}
        }
        values.try_for_each(|value| self.satisfies(value, def.constraint)).map(|()| found)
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
        if self.admits(constraint, self.type_of(value)) { Ok(()) } else { Err(self.violation(value, constraint)) }
    }

    fn type_in(&self, slot: Slot) -> Type {
        self.type_of(self.ir.single(self.op, slot))
    }

    #[inline(always)]
    fn admits(&self, constraint: Constraint, ty: Type) -> bool {
        let ir = self.ir;
        let is_integer = |ty: Type| ty.is_scalar() && !ty.is_float();
        match constraint {
            // The builder has checked the type of a constant's value, which the IR does not keep.
            Constraint::Any | Constraint::TypeOfValue => true,
            Constraint::Index => ty == Type::INDEX,
            Constraint::I1 => ty == Type::I1,
            Constraint::I32 => ty == Type::I32,
            Constraint::AsyncToken => ir.is_async_token(ty),
            Constraint::AnyScalar => ty.is_scalar(),
            Constraint::IntegerOrIndex => is_integer(ty),
            Constraint::SignlessIntegerOrIndex => ty.is_signless_integer_or_index(),
            Constraint::SignlessIntegerLike => ir.lane(ty).is_signless_integer_or_index(),
            Constraint::FloatLike => ir.lane(ty).is_float(),
            Constraint::ScalarLike => ir.lane(ty).is_scalar(),
            Constraint::AnyComplex => ir.is_complex(ty),
            Constraint::AnyMemRef => ir.memref(ty).is_some(),
            Constraint::AnyTensor => ir.is_tensor(ty),
            Constraint::MemRefOrTensor => ir.is_array(ty),
            Constraint::AnyVector => ir.is_vector(ty),
            Constraint::IntegerVector => ir.is_vector(ty) && is_integer(ir.element(ty)),
            Constraint::AnyMask => ir.is_vector(ty) && ir.element(ty) == Type::I1,
            Constraint::MmaMatrix => matches!(ir.types.get(ty), Some(TypeData::Matrix { .. })),
            Constraint::SameAs(other) => ty == self.type_in(other),
            Constraint::ElementOf(other) => ty == ir.element(self.type_in(other)),
            Constraint::BoolLike(other) => ir.is_bool_like(ty, self.type_in(other)),
            Constraint::VectorOfElementsOf(other) => {
                ir.is_vector(ty) && ir.element(ty) == ir.element(self.type_in(other))
            }
        }
    }

    /// Refuses a value whose type the constraint does not admit.
    #[cold]
    fn violation(&self, value: Value, constraint: Constraint) -> Failed {
        let around = |template, ty| self.mismatch(value, &Sentence(template, &[&self.ir.spell(ty)]));
        let expected = match constraint {
            Constraint::Any | Constraint::TypeOfValue => "any type",
            Constraint::Index => "`index`",
            Constraint::I1 => "`i1`",
            Constraint::I32 => "`i32`",
            Constraint::AsyncToken => "`!gpu.async.token`",
            Constraint::AnyScalar => "a scalar",
            Constraint::IntegerOrIndex => "an integer",
            Constraint::SignlessIntegerOrIndex => "a signless integer",
            Constraint::SignlessIntegerLike => "signless integers",
            Constraint::FloatLike => "floats",
            Constraint::ScalarLike => "integers or floats",
            Constraint::AnyComplex => "a complex number of floats",
            Constraint::AnyMemRef | Constraint::MemRefOrTensor => "a memref",
            Constraint::AnyTensor => "a tensor",
            Constraint::AnyVector => "a vector",
            Constraint::IntegerVector => "a vector of integers",
            Constraint::AnyMask => "a vector of `i1`",
            Constraint::MmaMatrix => "a `!gpu.mma_matrix`",
            Constraint::SameAs(other) => return around("`{}`", self.type_in(other)),
            Constraint::ElementOf(other) => return around("`{}`", self.ir.element(self.type_in(other))),
            Constraint::BoolLike(other) => return self.not_bool_like(value, self.ir.single(self.op, other)),
            Constraint::VectorOfElementsOf(other) => {
                return around("a vector of `{}`", self.ir.element(self.type_in(other)));
            }
        };
        self.mismatch(value, &expected)
    }
}
