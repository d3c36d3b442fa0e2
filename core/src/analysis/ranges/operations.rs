//! The results of operations that have no regions.

use super::analyzer::Analyzer;
use super::arithmetic::binary;
use super::range::Range;
use crate::base::Result;
use crate::ir::ops::{self, Trait};
use crate::ir::{Op, OpKind, Value};

/// As in MLIR. Vulkan has no larger subgroups.
const MAX_SUBGROUP_SIZE: i64 = 128;

impl Analyzer<'_> {
    /// Defines what can be said about an operation's results.
    pub(super) fn visit_plain(&mut self, op: &Op) -> Result {
        use OpKind::*;
        let (ir, result) = (self.ir, op.first_result);
        if op.result_count == 0 || self.has_too_wide_operand(op) {
            return Ok(());
        }
        let range = match op.kind {
            Select => return self.select(ops::Select::of(ir, op)),
            Delinearize => return self.delinearize(ops::Delinearize::of(ir, op)),
            Linearize => Some(self.linearize(ops::Linearize::of(ir, op))),
            AffineApply => Some(self.fold(ops::AffineApply::of(ir, op).map(), ir.operands(op), MinSI)?),
            AffineMin => Some(self.fold(ops::AffineMin::of(ir, op).map(), ir.operands(op), MinSI)?),
            AffineMax => Some(self.fold(ops::AffineMax::of(ir, op).map(), ir.operands(op), MaxSI)?),
            IndexSizeOf => Some(self.stated(self.assumed.index_bits.into())),
            ThreadId | BlockId | BlockDim | GridDim | GlobalId => Some(self.along_axis(ops::ThreadId::of(ir, op))),
            LaneId => Some(self.id_below(MAX_SUBGROUP_SIZE, ops::LaneId::of(ir, op).upper_bound())),
            SubgroupId | NumSubgroups | SubgroupSize => Some(self.of_subgroups(ops::SubgroupId::of(ir, op))),
            Constant | IndexConstant | IndexBool => self.constant(result),
            _ if op.kind.has(Trait::Elementwise) => self.elementwise(op),
            _ => return self.visit_memref(op),
        };
        range.map_or(Ok(()), |range| self.define(result, &[range]))
    }

    pub(super) fn has_too_wide_operand(&self, op: &Op) -> bool {
        self.ir.operands(op).iter().any(|&operand| self.is_too_wide(operand))
    }

    fn constant(&self, value: Value) -> Option<Range> {
        let bits = self.range(value).filter(|_| !self.is_too_wide(value))?.bits;
        Some(Range::constant(self.ir.constant_of(value)? as i64, bits))
    }

    fn elementwise(&self, op: &Op) -> Option<Range> {
        use OpKind::*;
        let kind = op.kind;
        let bits = self.range(op.first_result)?.bits;
        match *self.ir.operands(op) {
            [left, right] => {
                let (a, b) = (&self.range(left)?, &self.range(right)?);
                let has_flags = matches!(kind, AddI | SubI | MulI | ShLI);
                let overflow = if has_flags { ops::AddI::of(self.ir, op).overflow_flags() } else { 0 };
                Some(self.relation(op).map_or_else(|| binary(kind, a, b, overflow), |relation| relation.compare(a, b)))
            }
            [input] => match kind {
                ExtSI | TruncI | IndexCast | IndexCastS => Some(self.range(input)?.resize(true, bits)),
                ExtUI | IndexCastUI | IndexCastU => Some(self.range(input)?.resize(false, bits)),
                Ctlz | Cttz | CtPop => Some(Range::from_unsigned(0, bits.into(), bits)),
                AbsI => {
                    self.range(input).map(|a| binary(SubI, &Range::constant(0, bits), &a, 0).union(a)).map(absolute)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn select(&mut self, op: ops::Select) -> Result {
        let result = self.slot(op.result());
        self.when(op.condition(), true, &|this| this.pass(op.true_value(), result))?;
        self.when(op.condition(), false, &|this| this.pass(op.false_value(), result))?;
        self.receive(op.op.results());
        Ok(())
    }

    fn along_axis(&self, op: ops::ThreadId) -> Range {
        const MOST: i64 = u32::MAX as i64;
        let size = self.assumed.workgroup_size.and_then(|sizes| sizes.get(op.dimension() as usize).copied());
        let grid = self.any_index().max.saturating_add(1);
        let blocks = (grid - 1) / i64::from(size.unwrap_or(1)).max(1) + 1;
        match (op.op.kind, size.map(i64::from)) {
            (OpKind::ThreadId, size) => self.id_below(size.unwrap_or(i32::MAX.into()), op.upper_bound()),
            (OpKind::BlockDim, Some(size)) => self.stated(size),
            (OpKind::BlockId, _) => self.id_below(blocks.min(MOST), op.upper_bound()),
            (OpKind::GlobalId, _) => self.id_below(grid, op.upper_bound()),
            _ => self.count_up_to(MOST, op.upper_bound()),
        }
    }

    fn of_subgroups(&self, op: ops::SubgroupId) -> Range {
        let sizes = self.assumed.workgroup_size.unwrap_or([i32::MAX as u32, 1, 1]);
        let invocations = sizes.into_iter().fold(1i64, |all, size| all.saturating_mul(size.into()));
        match op.op.kind {
            OpKind::SubgroupId => self.id_below(invocations, op.upper_bound()),
            OpKind::NumSubgroups => self.count_up_to(invocations, op.upper_bound()),
            _ => self.count_up_to(MAX_SUBGROUP_SIZE, op.upper_bound()),
        }
    }

    fn id_below(&self, most: i64, upper_bound: Option<i64>) -> Range {
        Range::from_unsigned(0, tighter(most, upper_bound).saturating_sub(1), self.assumed.index_bits)
    }

    fn count_up_to(&self, most: i64, upper_bound: Option<i64>) -> Range {
        Range::from_unsigned(1, tighter(most, upper_bound), self.assumed.index_bits)
    }
}

/// An `upper_bound` that nothing can meet is ignored.
fn tighter(most: i64, upper_bound: Option<i64>) -> u64 {
    upper_bound.filter(|&bound| bound > 0).map_or(most, |bound| bound.min(most)) as u64
}

/// The part of a range that is not negative, unless it has the least integer, whose absolute value is itself.
fn absolute(range: Range) -> Range {
    if range.min == Range::full(range.bits).min { range } else { range.at_least(0) }
}
