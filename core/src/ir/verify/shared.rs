//! Rules that operations of several dialects have.

use super::Checker;
use crate::base::{Failed, PerDimension, Result, Sentence};
use crate::ir::ops::record::Constraint;
use crate::ir::{AffineMap, AffineStep, Group, MemRef, OpKind, Type, Value, all_compatible, element_count};

impl Checker<'_> {
    /// Checks that all operands and results are scalars, or vectors or tensors of the first operand's shape.
    pub fn has_one_shape(&self) -> Result {
        let mut values = Group::from(self.ir.operands(self.op)).chain(self.op.results().iter());
        let Some(first) = values.next() else { return Ok(()) };
        values.try_for_each(|value| self.is_shaped_like(value, first))
    }

    pub fn is_bool_like(&self, value: Value, other: Value) -> Result {
        let holds = self.ir.is_bool_like(self.type_of(value), self.type_of(other));
        if holds { Ok(()) } else { Err(self.not_bool_like(value, other)) }
    }

    #[cold]
    pub(super) fn not_bool_like(&self, value: Value, other: Value) -> Failed {
        let has_bools = self.ir.lane(self.type_of(value)) == Type::I1;
        if has_bools { self.not_shaped_like(value, other) } else { self.mismatch(value, &"`i1` lanes") }
    }

    fn is_shaped_like(&self, value: Value, other: Value) -> Result {
        let holds = self.ir.is_shaped_like(self.type_of(value), self.type_of(other));
        if holds { Ok(()) } else { Err(self.not_shaped_like(value, other)) }
    }

    #[cold]
    fn not_shaped_like(&self, value: Value, other: Value) -> Failed {
        self.mismatch(value, &Sentence("the shape of `{}`", &[&self.ir.spell(self.type_of(other))]))
    }

    /// Checks that a value is a scalar or a vector, with the lanes of `vector`.
    pub fn has_lanes_of(&self, value: Value, vector: Value) -> Result {
        let (ty, lane) = (self.type_of(value), self.element(vector));
        if ty == lane || self.ir.is_vector(ty) && self.ir.element(ty) == lane {
            return Ok(());
        }
        Err(self.mismatch(value, &Sentence("`{}` or a vector of it", &[&self.ir.spell(lane)])))
    }

    /// Checks that an elementwise operation applies to the elements of `value`.
    pub fn can_combine(&self, combiner: OpKind, value: Value) -> Result {
        let is_for_floats =
            combiner.record().operands.first().is_some_and(|def| def.constraint == Constraint::FloatLike);
        let element = self.element(value);
        if element.scalar().is_some() && element.is_float() == is_for_floats {
            return Ok(());
        }
        Err(self.fail("cannot combine `{}` with `{}`", &[&self.ir.spell(element), &combiner.name()]))
    }

    pub fn is_alignment(&self, bytes: Option<i64>) -> Result {
        match bytes {
            Some(bytes) if bytes <= 0 || bytes.count_ones() != 1 => {
                Err(self.fail("needs an alignment that is a power of two, not {}", &[&bytes]))
            }
            _ => Ok(()),
        }
    }

    /// Checks that a vector can hold consecutive elements of a memref.
    pub fn is_slice_of(&self, vector: Value, memref: Value) -> Result {
        self.require(self.element(memref) == self.element(vector), "needs a vector and a memref of one element type")?;
        let lanes = self.shape(vector);
        let fits = lanes.len() <= self.shape(memref).len() || element_count(lanes) == 1;
        self.require(fits, "needs a memref of at least the vector's rank")
    }

    /// Checks that a memref or tensor has the shape and the element type of another.
    pub fn has_elements_of(&self, value: Value, other: Value) -> Result {
        self.has_element_type(value, self.element(other))?;
        self.has_shape_of(value, other)
    }

    pub fn has_element_type(&self, value: Value, element: Type) -> Result {
        if self.element(value) == element {
            return Ok(());
        }
        Err(self.mismatch(value, &Sentence("elements of `{}`", &[&self.ir.spell(element)])))
    }

    pub fn can_copy(&self, source: Value, target: Value) -> Result {
        let fits =
            all_compatible(self.shape(source), self.shape(target)) && self.element(source) == self.element(target);
        self.require(fits, "needs memrefs of one shape and element type")
    }

    pub fn are_contiguous_in_one_space(&self, source: Value, result: Value) -> Result {
        let (source, result) = (self.memref(source)?, self.memref(result)?);
        self.require(source.space == result.space, "cannot change the memory space")?;
        let strides = |memref: &MemRef| self.ir.strides(memref).0;
        let is_contiguous =
            |memref: &MemRef| all_compatible(&strides(memref), &strides(&MemRef { layout: None, ..*memref }));
        self.require(is_contiguous(source) && is_contiguous(result), "needs contiguous memrefs")
    }

    pub fn has_distinct_cases(&self, cases: &[i64]) -> Result {
        /// Cases in rising order take one pass. In any other order each pair is compared, so their number is bounded.
        const MOST_UNSORTED: usize = 4096;
        if cases.is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        self.require(cases.len() <= MOST_UNSORTED, "has too many cases to be out of order")?;
        let repeats = cases.iter().enumerate().any(|(n, case)| cases.iter().take(n).any(|earlier| earlier == case));
        self.require(!repeats, "has the same case twice")
    }

    /// Checks that a map's results are distinct dimensions, and gives them. A broadcast is -1.
    pub fn projection(&self, map: AffineMap, rank: usize, may_broadcast: bool) -> Result<PerDimension<i64>> {
        self.counts("map dimension", map.dimensions as usize, rank)?;
        let mut order = PerDimension::new();
        let projects = self.ir.affine_steps.list(map.steps).iter().all(|step| match *step {
            AffineStep::Input(n) => !order.contains(&n.into()) && order.push(n.into()).is_ok(),
            AffineStep::Constant(0) => may_broadcast && order.push(-1).is_ok(),
            _ => false,
        });
        self.require(projects && map.symbols == 0, "needs a map whose results are distinct dimensions")?;
        Ok(order)
    }
}
