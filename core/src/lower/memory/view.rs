//! Operations that make one view from another, or ask about one. None of them touches memory.

use super::{Needs, View};
use crate::base::{PerDimension, Result};
use crate::ir::{AffineStep, DYNAMIC, Key, MemRef, Op, OpKind, Value, times};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::spv::Val;

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub fn view_op(&mut self, op: &Op) -> Result {
        let from = self.view(self.operand(op, 0))?;
        match op.kind {
            OpKind::Dim => return self.dim(op, from),
            OpKind::Rank => return self.define(op.first_result, self.integer(self.index, from.rank.into())),
            OpKind::MemRefCast | OpKind::MemorySpaceCast | OpKind::DistinctObjects => {
                if op.kind == OpKind::DistinctObjects {
                    self.note_distinct(self.ir.operands(op))?;
                }
                return self.flatten(self.ir.operands(op)).and_then(|same| self.bind_all(op.results(), same));
            }
            _ => {}
        }
        let memref = self.ir.memref(self.result_type(op)).unwrap_or_default();
        let to = self.new_view(memref, self.val(from.ids, View::ROOT))?;
        [View::BASE, View::SKEW, View::OFFSET]
            .into_iter()
            .for_each(|part| self.set(to.ids, part, self.val(from.ids, part)));
        let mut dynamic = self.operands_from(op, 1).iter().copied();
        match op.kind {
            OpKind::SubView => self.subview(op, from, to, memref)?,
            OpKind::ReinterpretCast => {
                let parts = [Key::Offsets, Key::Sizes, Key::Strides].into_iter().flat_map(|key| self.ir.ints(op, key));
                for (n, &part) in (View::OFFSET..).zip(parts) {
                    self.set(to.ids, n, self.fixed_or_next(part, &mut dynamic)?);
                }
            }
            OpKind::View => self.view_bytes(op, from, to)?,
            OpKind::TypeCast => {
                self.set(to.ids, View::BASE, self.total(self.start_of(from)?.position));
                self.set(to.ids, View::OFFSET, self.address(0));
                (0..to.rank).for_each(|dimension| self.copy_dimension(from, dimension, to, dimension));
            }
            OpKind::CollapseShape => self.collapse(op, from, to),
            OpKind::ExpandShape => self.expand(op, from, to)?,
            OpKind::ExtractStridedMetadata => {
                for (n, result) in (View::OFFSET..).zip(op.results().iter().skip(1)) {
                    self.define(result, self.as_index(self.val(from.ids, n)))?;
                }
            }
            OpKind::MemRefTranspose => {
                for (dimension, step) in (0..).zip(self.ir.affine_steps.list(self.ir.map(op, Key::Map).steps)) {
                    self.copy_dimension(from, if let AffineStep::Input(own) = *step { own } else { 0 }, to, dimension);
                }
            }
            _ => self.assume_alignment(op, from, to)?,
        }
        self.fill_in(to, memref)?;
        self.bind(op.first_result, to.ids);
        Ok(())
    }

    /// A number that addresses were computed with, as an `index`.
    pub fn as_index(&self, address: Val<'a>) -> Num<'a> {
        Num::by_words(self.index, address, || address.sar(31))
    }

    fn fixed_or_next(&self, number: i64, dynamic: &mut dyn Iterator<Item = Value>) -> Result<Val<'a>> {
        if number == DYNAMIC { Ok(self.num(dynamic.next().unwrap_or_default())?.low()) } else { self.stated(number) }
    }

    fn copy_dimension(&mut self, from: View, own: u32, to: View, dimension: u32) {
        self.set(to.ids, to.size(dimension), self.val(from.ids, from.size(own)));
        self.set(to.ids, to.stride(dimension), self.val(from.ids, from.stride(own)));
    }

    fn dim(&mut self, op: &Op, view: View) -> Result {
        let wanted = self.num(self.operand(op, 1))?.low();
        let size = |dimension| self.val(view.ids, view.size(dimension));
        let first = if view.rank == 0 { self.address(0) } else { size(0) };
        let found = (1..view.rank).fold(first, |found, dimension| wanted.eq(dimension).select(size(dimension), found));
        self.define(op.first_result, self.as_index(found))
    }

    fn subview(&mut self, op: &Op, from: View, to: View, result: MemRef) -> Result {
        let [offsets, sizes, steps] = [Key::Offsets, Key::Sizes, Key::Strides].map(|key| self.ir.ints(op, key));
        let dynamic = |numbers: &[i64]| numbers.iter().filter(|&&number| number == DYNAMIC).count();
        let [mut dynamic_offsets, mut dynamic_sizes, mut dynamic_steps] =
            [0, dynamic(offsets), dynamic(offsets) + dynamic(sizes)]
                .map(|skip| self.operands_from(op, 1 + skip).iter().copied());
        let source = self.ir.memref(self.ir.type_of(self.operand(op, 0))).unwrap_or_default();
        let mut strides = self.ir.strides(source).0;
        strides.iter_mut().zip(steps).for_each(|(stride, &step)| *stride = times(*stride, step));
        let (kept_sizes, kept_strides) = (self.ir.ints.list(result.shape), self.ir.strides(result).0);
        let is_kept = kept_dimensions(sizes, &strides, kept_sizes, Some(&kept_strides))
            .or_else(|| kept_dimensions(sizes, &strides, kept_sizes, None))
            .unwrap_or_default();
        let mut kept = 0;
        let mut offset = self.val(from.ids, View::OFFSET);
        for (dimension, ((&start, &size), &step)) in (0..).zip(offsets.iter().zip(sizes).zip(steps)) {
            let stride = self.val(from.ids, from.stride(dimension));
            offset = offset + self.fixed_or_next(start, &mut dynamic_offsets)? * stride;
            let parts =
                [self.fixed_or_next(size, &mut dynamic_sizes)?, stride * self.fixed_or_next(step, &mut dynamic_steps)?];
            if is_kept.get(dimension as usize) == Some(&true) {
                [to.size(kept), to.stride(kept)].into_iter().zip(parts).for_each(|(n, part)| self.set(to.ids, n, part));
                kept += 1;
            }
        }
        self.set(to.ids, View::OFFSET, offset);
        Ok(())
    }

    fn view_bytes(&mut self, op: &Op, from: View, to: View) -> Result {
        let (bytes, viewed) = (self.start_of(from)?, self.start_of(to)?);
        let start = bytes.step(self.num(self.operand(op, 1))?.low(), self.address(1)).position;
        let size = (viewed.bits / 8).max(1);
        let (base, skew) = match start.times((8 / viewed.bits.max(1)).max(1)).divide(size) {
            Some((scalars, skew)) => (self.total(scalars), self.address(skew.into())),
            None => (self.total(start) / size, self.total(start) % size),
        };
        self.require(
            bytes.root,
            Needs { words: viewed.bits != 8, skewed: skew.constant() != Some(0), ..Needs::default() },
        )?;
        self.set(to.ids, View::BASE, base);
        self.set(to.ids, View::SKEW, skew);
        let mut dynamic = self.operands_from(op, 2).iter().copied();
        for (dimension, &size) in (0..).zip(self.ir.shape(self.result_type(op))) {
            self.set(to.ids, to.size(dimension), self.fixed_or_next(size, &mut dynamic)?);
        }
        Ok(())
    }

    /// A group's stride is that of its innermost dimension whose size is not 1.
    fn collapse(&mut self, op: &Op, from: View, to: View) {
        let mut members = 0..from.rank;
        for (dimension, &count) in (0..to.rank).zip(self.ir.ints(op, Key::Groups)) {
            let (mut size, mut stride) = (self.address(1), None);
            for own in members.by_ref().take(count as usize) {
                let (own_size, own_stride) = (self.val(from.ids, from.size(own)), self.val(from.ids, from.stride(own)));
                size = size * own_size;
                stride = Some(stride.map_or(own_stride, |outer: Val<'a>| own_size.eq(1).select(outer, own_stride)));
            }
            self.set(to.ids, to.size(dimension), size);
            self.set(to.ids, to.stride(dimension), stride.unwrap_or(size));
        }
    }

    fn expand(&mut self, op: &Op, from: View, to: View) -> Result {
        let mut dynamic = self.operands_from(op, 1).iter().copied();
        for (dimension, &size) in (0..to.rank).zip(self.ir.ints(op, Key::Sizes)) {
            self.set(to.ids, to.size(dimension), self.fixed_or_next(size, &mut dynamic)?);
        }
        let mut members = (0..to.rank).rev();
        for (own, &count) in (0..from.rank).rev().zip(self.ir.ints(op, Key::Groups).iter().rev()) {
            let mut stride = self.val(from.ids, from.stride(own));
            for dimension in members.by_ref().take(count as usize) {
                self.set(to.ids, to.stride(dimension), stride);
                stride = stride * self.val(to.ids, to.size(dimension));
            }
        }
        Ok(())
    }

    /// Clearing bits of the offset that are promised to be clear lets later accesses see the alignment.
    fn assume_alignment(&mut self, op: &Op, from: View, to: View) -> Result {
        (0..from.rank).for_each(|dimension| self.copy_dimension(from, dimension, to, dimension));
        let (start, offset) = (self.start_of(from)?, self.val(from.ids, View::OFFSET));
        let bits = self.ir.number(op, Key::Alignment).unwrap_or(1).min(16) * 8;
        let elements = bits.checked_div(u64::from(start.bits) * u64::from(start.element_lanes)).unwrap_or_default();
        if self.ir.number(op, Key::Alignment) >= Some((start.bits / 8).into()) {
            self.set(to.ids, View::SKEW, self.address(0));
        }
        let base_is_aligned = self.val(from.ids, View::BASE).constant() == Some(0);
        if base_is_aligned && start.element_lanes.is_power_of_two() && elements.is_power_of_two() {
            self.set(to.ids, View::OFFSET, offset & !(elements - 1));
        }
        Ok(())
    }
}

/// Which dimensions a rank-reducing subview keeps, unless no choice gives the result's type. As in MLIR, the strides
/// tell dimensions of size 1 apart, and of those that they do not, the outer ones are dropped.
fn kept_dimensions(
    sizes: &[i64],
    strides: &[i64],
    kept_sizes: &[i64],
    kept_strides: Option<&[i64]>,
) -> Option<PerDimension<bool>> {
    let mut is_kept: PerDimension<bool> = PerDimension::new();
    is_kept.resize(sizes.len(), false).ok()?;
    let mut wanted = kept_sizes.iter().enumerate().rev().peekable();
    for ((is_kept, &size), stride) in is_kept.iter_mut().zip(sizes).zip(strides).rev() {
        let has_stride = |n: usize| size != 1 || kept_strides.is_none_or(|kept| kept.get(n) == Some(stride));
        *is_kept = wanted.next_if(|&(n, &kept)| kept == size && has_stride(n)).is_some();
        if !*is_kept && size != 1 {
            return None;
        }
    }
    wanted.next().is_none().then_some(is_kept)
}
