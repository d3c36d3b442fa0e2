//! What `scf.for` and `affine.for` have in common.

use super::subject::Subject;
use crate::ir::ops::attributes::Unroll;
use crate::ir::{AffineMap, AffineStep, Block, Ir, Op, OpKind, Value, Values, ops};
use crate::options::Bound;

pub(super) const COUNTED_LOOPS: &[OpKind] = &[OpKind::For, OpKind::AffineFor];

#[derive(Clone, Copy)]
pub(super) struct CountedLoop {
    pub op: Op,
    pub body: Block,
}

#[derive(Clone, Copy)]
pub(super) enum Limit {
    Value(Value),
    /// An `index`.
    Number(i64),
}

/// The values that a counter takes. They are small enough that arithmetic on them does not wrap in its type.
#[derive(Clone, Copy, Default)]
pub(super) struct Trips {
    pub first: i64,
    pub step: i64,
    pub count: u32,
}

impl Trips {
    pub fn nth(self, n: u32) -> i64 {
        self.first + i64::from(n) * self.step
    }
}

impl CountedLoop {
    pub fn of(ir: &Ir, op: &Op) -> Option<Self> {
        matches!(op.kind, OpKind::For | OpKind::AffineFor).then(|| Self { op: *op, body: ir.blocks.at(op.blocks) })
    }

    pub fn counter(&self) -> Value {
        self.body.arguments.first
    }

    /// The arguments of the body that are passed from one trip to the next.
    pub fn carried(&self) -> Values {
        Values { first: Value(self.counter().0 + 1), count: self.op.result_count.into() }
    }

    /// What they start as.
    pub fn initial<'ir>(&self, ir: &'ir Ir) -> &'ir [Value] {
        ir.operands.list(self.op.operands.slice(self.op.operands.len - self.carried().count, u32::MAX))
    }

    pub fn hint(&self, ir: &Ir) -> Option<Unroll> {
        if self.op.kind == OpKind::For {
            ops::For::of(ir, &self.op).unroll()
        } else {
            ops::AffineFor::of(ir, &self.op).unroll()
        }
    }

    /// Its lower bound, upper bound and step, unless one is an affine expression.
    pub fn limits(&self, ir: &Ir) -> Option<[Limit; 3]> {
        if self.op.kind == OpKind::For {
            let op = ops::For::of(ir, &self.op);
            return Some([op.lower_bound(), op.upper_bound(), op.step()].map(Limit::Value));
        }
        let of_map = |map: AffineMap, operands: &[Value]| match *ir.affine_steps.list(map.steps) {
            [AffineStep::Constant(number)] => Some(Limit::Number(number)),
            [AffineStep::Input(n)] => operands.get(n as usize).copied().map(Limit::Value),
            _ => None,
        };
        let op = ops::AffineFor::of(ir, &self.op);
        let lower = of_map(op.lower_bound_map(), op.lower_bound_operands())?;
        Some([lower, of_map(op.upper_bound_map(), op.upper_bound_operands())?, Limit::Number(op.step())])
    }

    /// Its trips, if they are known and fit [`Trips`].
    pub fn trips(&self, subject: &Subject) -> Option<Trips> {
        let ir = subject.ir();
        let [lower, upper, step] = &self.limits(ir)?;
        // Below a quarter of the type's range, signed and unsigned agree, and one step past the end still fits.
        let bound = 1 << ir.type_of(self.counter()).bits(32).min(32).checked_sub(2)?;
        let small = |limit: &Limit| {
            let number = match *limit {
                Limit::Value(value) => constant(subject, value)?,
                Limit::Number(number) => number,
            };
            (0..bound).contains(&number).then_some(number)
        };
        let (first, upper, step) = (small(lower)?, small(upper)?, small(step)?);
        let count = ((upper - first + step - 1).max(0) as u32).checked_div(step as u32)?;
        Some(Trips { first, step, count })
    }
}

/// The bits of a constant, or of an argument that the caller has fixed.
fn constant(subject: &Subject, value: Value) -> Option<i64> {
    let ir = subject.ir();
    ir.constant_of(value).map(|bits| bits as i64).or_else(|| {
        let arguments = ir.blocks.at(subject.function().body).arguments;
        let mut bound = subject.setting.options.bound.iter().filter(|_| subject.is_entry);
        match bound.find(|bind| arguments.nth(bind.argument) == value)?.value {
            Bound::Integer(number) => Some(number),
            _ => None,
        }
    })
}
