//! Finds the bounds of an allocation's sizes. They depend on the calls that lead to it, which only the walk knows.

use super::frame::{Frame, State};
use super::walker::Walker;
use crate::analysis::{Activation, Assumptions};
use crate::base::{OrInternal, Result};
use crate::ir::{Value, ops};
use crate::lower::dispatch::lowers;

lowers!(Walker: Alloc => Walker::alloc);

impl Walker<'_> {
    fn alloc(&self, op: ops::Alloc) -> Result {
        self.memory.alloc(op, &|dimension| self.greatest_size(op.memref(), dimension))
    }

    /// The first question of a walk analyses its function.
    fn greatest_size(&self, memref: Value, dimension: usize) -> Result<i64> {
        let mut ranges = self.pools.ranges.0.try_borrow_mut().ok().or_internal(self.reporter)?;
        let index_bits = self.values.types.index_bits;
        if let Some(function) = self.unanalysed.take() {
            let assumed = Assumptions {
                workgroup_size: self.gpu.workgroup_size,
                bound: self.bound,
                ..Assumptions::new(index_bits)
            };
            ranges.compute(self.ir, function, assumed, &|steps| self.values.spend(steps))?;
        }
        self.values.spend((self.pools.frames.count() / 16).into())?;
        let mut calls = self.pools.frames.iter().filter(|frame| matches!(frame.state, State::Call { .. }));
        let root = ranges.facts(self.ir, index_bits, Activation::ROOT);
        let facts = calls.try_fold(root, |facts, Frame { op, .. }| facts.in_call(op)).or_internal(self.reporter)?;
        Ok(facts.size(memref, dimension).max)
    }
}
