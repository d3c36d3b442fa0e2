//! The sizes of memrefs.

use super::analyzer::Analyzer;
use super::arithmetic::{NO_SIGNED_WRAP, binary};
use super::range::Range;
use crate::base::Result;
use crate::ir::{AffineStep, Op, OpKind, Value, dynamic_count, ops};

impl Analyzer<'_> {
    /// Visits an operation if it makes a memref or asks about one.
    pub(super) fn visit_memref(&mut self, op: &Op) -> Result {
        let (ir, result) = (self.ir, op.first_result);
        match op.kind {
            OpKind::Alloc | OpKind::Alloca => {
                self.define_mixed(result, ir.shape_of(result), ops::Alloc::of(ir, op).dynamic_sizes())
            }
            OpKind::View => self.define_mixed(result, ir.shape_of(result), ops::View::of(ir, op).sizes()),
            OpKind::SubView => self.subview(ops::SubView::of(ir, op)),
            OpKind::ReinterpretCast => {
                let cast = ops::ReinterpretCast::of(ir, op);
                self.define_mixed(result, cast.static_sizes(), cast.sizes())
            }
            OpKind::ExpandShape => {
                let expand = ops::ExpandShape::of(ir, op);
                self.define_mixed(result, expand.static_output_shape(), expand.output_shape())
            }
            OpKind::CollapseShape => self.collapse_shape(ops::CollapseShape::of(ir, op)),
            OpKind::MemRefTranspose => self.transpose(ops::MemRefTranspose::of(ir, op)),
            OpKind::MemRefCast | OpKind::MemorySpaceCast | OpKind::AssumeAlignment | OpKind::DistinctObjects => {
                self.pass_all(ir.operands(op), self.activation, op.results()).map(|()| self.receive(op.results()))
            }
            OpKind::ExtractStridedMetadata => {
                let metadata = ops::ExtractStridedMetadata::of(ir, op);
                let mut sizes = metadata.sizes().iter().enumerate();
                sizes.try_for_each(|(n, size)| self.define(size, &[self.size(metadata.source(), n)]))
            }
            OpKind::Dim => self.define(result, &[self.dim(ops::Dim::of(ir, op))]),
            OpKind::Rank => {
                self.define(result, &[self.stated(ir.shape_of(ops::Rank::of(ir, op).memref()).len() as i64)])
            }
            _ => Ok(()),
        }
    }

    /// Gives a memref a size for each of its dimensions in turn.
    pub(super) fn define_sizes(&mut self, memref: Value, size: &mut dyn FnMut(&Self, usize) -> Range) -> Result {
        let start = self.table.ranges.count();
        for dimension in 0..self.ir.shape_of(memref).len() {
            self.table.ranges.push(size(self, dimension).at_least(0))?;
        }
        self.set_known(self.slot(memref), self.table.ranges.since(start));
        Ok(())
    }

    fn define_mixed(&mut self, memref: Value, entries: &[i64], operands: &[Value]) -> Result {
        let mut operands = operands.iter();
        self.define_sizes(memref, &mut |this, dimension| {
            entries.get(dimension).map_or(this.any_index(), |&entry| this.mixed(entry, &mut operands))
        })
    }

    /// The dimensions that a subview drops are static, so the operands belong to the result's dynamic ones.
    fn subview(&mut self, op: ops::SubView) -> Result {
        let shape = self.ir.shape_of(op.result());
        if shape.len() == op.static_sizes().len() {
            self.define_mixed(op.result(), op.static_sizes(), op.sizes())
        } else if dynamic_count(shape) == op.sizes().len() {
            self.define_mixed(op.result(), shape, op.sizes())
        } else {
            Ok(())
        }
    }

    fn collapse_shape(&mut self, op: ops::CollapseShape) -> Result {
        let (mut groups, mut members) = (op.reassociation().iter(), 0..self.ir.shape_of(op.src()).len());
        self.define_sizes(op.result(), &mut |this, _| {
            let group = members.by_ref().take(groups.next().map_or(0, |&count| count as usize));
            let mut product = this.stated(1);
            for member in group {
                product = binary(OpKind::MulI, &product, &this.size(op.src(), member), NO_SIGNED_WRAP);
            }
            product
        })
    }

    fn transpose(&mut self, op: ops::MemRefTranspose) -> Result {
        let steps = self.ir.affine_steps.list(op.permutation().steps);
        self.define_sizes(op.result(), &mut |this, dimension| match steps.get(dimension) {
            Some(&AffineStep::Input(own)) => this.size(op.input(), own as usize),
            _ => this.ir.broken(),
        })
    }

    fn dim(&self, op: ops::Dim) -> Range {
        let (wanted, rank) = (self.index(op.index()), self.ir.shape_of(op.source()).len());
        let dimensions = (0..rank).filter(|&dimension| (wanted.min..=wanted.max).contains(&(dimension as i64)));
        let sizes = dimensions.map(|dimension| self.size(op.source(), dimension));
        sizes.reduce(Range::union).unwrap_or(self.any_index())
    }
}
