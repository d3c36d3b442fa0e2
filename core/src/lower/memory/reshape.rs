//! Operations that make one view from another, or ask about one. None of them touches memory.

use super::layer::Memory;
use super::sum::Sum;
use super::survey::scalar_width;
use super::view::View;
use crate::base::{OrInternal, PerDimension, Result};
use crate::ir::ops::{self, OpView};
use crate::ir::{AffineStep, DYNAMIC, Value, times};
use crate::lower::dispatch::lowers;
use crate::spv::Val;

lowers! { Memory:
    Dim => Memory::dim,
    Rank => Memory::rank,
    MemRefCast | MemorySpaceCast => Memory::cast,
    SubView => Memory::subview,
    ReinterpretCast => Memory::reinterpret_cast,
    View => Memory::view_bytes,
    TypeCast => Memory::type_cast,
    CollapseShape => Memory::collapse_shape,
    ExpandShape => Memory::expand_shape,
    MemRefTranspose => Memory::transpose,
    ExtractStridedMetadata => Memory::extract_strided_metadata,
    AssumeAlignment => Memory::assume_alignment,
}

impl<'a> Memory<'a> {
    /// Binds `result` to a view that starts where `source` does, and whose other parts `fill(from, to)` sets.
    fn derive(&self, source: Value, result: Value, fill: &dyn Fn(View, View) -> Result) -> Result {
        let (from, memref) = (self.view(source)?, self.ir.memref(self.ir.type_of(result)).or_internal(self.reporter)?);
        let to = self.new_view(memref, self.part(from, View::ROOT))?;
        (View::BASE..=View::OFFSET).for_each(|part| self.set_part(to, part, self.part(from, part)));
        fill(from, to)?;
        self.set_static_parts(to, memref).map(|()| self.values.bind(result, to.ids))
    }

    /// An entry of one of MLIR's mixed lists: the number itself, or if that is dynamic the next of its operands.
    fn mixed(&self, entry: i64, operands: &mut core::slice::Iter<Value>) -> Result<Val<'a>> {
        if entry == DYNAMIC {
            self.values.word(*operands.next().or_internal(self.reporter)?)
        } else {
            self.stated(entry)
        }
    }

    /// Sets the parts of a view from `first` on to a mixed list.
    fn set_mixed(&self, view: View, first: u32, entries: &[i64], operands: &[Value]) -> Result {
        let mut operands = operands.iter();
        (first..)
            .zip(entries)
            .try_for_each(|(n, &entry)| self.mixed(entry, &mut operands).map(|part| self.set_part(view, n, part)))
    }

    fn copy_dimension(&self, from: View, own: u32, to: View, dimension: u32) {
        self.set_part(to, to.size(dimension), self.part(from, from.size(own)));
        self.set_part(to, to.stride(dimension), self.part(from, from.stride(own)));
    }

    fn dim(&self, op: ops::Dim) -> Result {
        let (view, wanted) = (self.view(op.source())?, self.values.word(op.index())?);
        let size = |dimension| self.part(view, view.size(dimension));
        let first = if view.rank == 0 { self.address(0) } else { size(0) };
        let found = (1..view.rank).fold(first, |found, dimension| wanted.eq(dimension).select(size(dimension), found));
        self.values.define(op.result(), self.as_index(found))
    }

    fn rank(&self, op: ops::Rank) -> Result {
        self.values.define(op.result(), self.values.small_index(self.view(op.memref())?.rank.into()))
    }

    fn cast(&self, op: impl OpView<'a>) -> Result {
        self.bind_all(op.operation().results(), self.values.flatten(self.ir.operands(op.operation()))?)
    }

    fn subview(&self, op: ops::SubView) -> Result {
        let (offsets, sizes, steps) = (op.static_offsets(), op.static_sizes(), op.static_strides());
        let strides_of = |value| {
            self.ir.memref(self.ir.type_of(value)).map(|memref| self.ir.strides(memref).0).or_internal(self.reporter)
        };
        let (mut strides, kept_strides) = (strides_of(op.source())?, strides_of(op.result())?);
        strides.iter_mut().zip(steps).for_each(|(stride, &step)| *stride = times(*stride, step));
        let kept_with = |kept_strides| kept_dimensions(sizes, &strides, self.ir.shape_of(op.result()), kept_strides);
        let is_kept = kept_with(Some(&kept_strides)).or_else(|| kept_with(None)).or_internal(self.reporter)?;
        self.derive(op.source(), op.result(), &|from, to| {
            let (mut dynamic_offsets, mut dynamic_sizes, mut dynamic_steps) =
                (op.offsets().iter(), op.sizes().iter(), op.strides().iter());
            let (mut offset, mut kept) = (self.part(from, View::OFFSET), 0);
            let bits = Some(scalar_width(self.values, op.source())).filter(|_| self.b.simplifies());
            let mut terms = self.terms_of(offset).unwrap_or_else(|| Sum::default().add(offset, 1));
            for ((dimension, is_kept), ((&start, &size), &step)) in
                (0..).zip(&is_kept).zip(offsets.iter().zip(sizes).zip(steps))
            {
                let (start, stride) =
                    (self.mixed(start, &mut dynamic_offsets)?, self.part(from, from.stride(dimension)));
                offset = offset + start * stride;
                if bits.is_some() {
                    terms = terms.step(start, stride, 1, bits);
                }
                let (size, stride) =
                    (self.mixed(size, &mut dynamic_sizes)?, stride * self.mixed(step, &mut dynamic_steps)?);
                if *is_kept {
                    self.set_part(to, to.size(kept), size);
                    self.set_part(to, to.stride(kept), stride);
                    kept += 1;
                }
            }
            self.set_part(to, View::OFFSET, offset);
            let is_new = offset.constant().is_none() && self.offsets.last().is_none_or(|(last, _)| last < offset.id);
            if bits.is_some() && is_new { self.offsets.push((offset.id, terms.to_terms())) } else { Ok(()) }
        })
    }

    fn reinterpret_cast(&self, op: ops::ReinterpretCast) -> Result {
        self.derive(op.source(), op.result(), &|_, to| {
            self.set_mixed(to, View::OFFSET, op.static_offsets(), op.offsets())?;
            self.set_mixed(to, to.size(0), op.static_sizes(), op.sizes())?;
            self.set_mixed(to, to.stride(0), op.static_strides(), op.strides())
        })
    }

    fn view_bytes(&self, op: ops::View) -> Result {
        self.derive(op.source(), op.result(), &|from, to| {
            let (bytes, bits) = (self.start_of(from)?, self.start_of(to)?.bits);
            self.require_array(bytes.root, "`memref.view`")?;
            let start = bytes.stepped(self.values.word(op.byte_shift())?, self.address(1)).position;
            let size = (bits / 8).max(1);
            let (base, skew) = match start.times((8 / self.values.divisor(bits)?).max(1)).divide(size) {
                Some((scalars, skew)) => (self.total(scalars), self.address(skew.into())),
                None => (self.total(start) / size, self.total(start) % size),
            };
            if bits != 8 {
                self.require_words(&self.root(bytes.root))?;
            }
            self.set_part(to, View::BASE, base);
            self.set_part(to, View::SKEW, skew);
            self.set_mixed(to, to.size(0), self.ir.shape_of(op.result()), op.sizes())
        })
    }

    fn type_cast(&self, op: ops::TypeCast) -> Result {
        self.derive(op.memref(), op.result(), &|from, to| {
            self.set_part(to, View::BASE, self.total(self.start_of(from)?.position));
            self.set_part(to, View::OFFSET, self.address(0));
            (0..to.rank).for_each(|dimension| self.copy_dimension(from, dimension, to, dimension));
            Ok(())
        })
    }

    /// A group's stride is that of its innermost dimension whose size is not 1.
    fn collapse_shape(&self, op: ops::CollapseShape) -> Result {
        self.derive(op.src(), op.result(), &|from, to| {
            let mut members = 0..from.rank;
            for (dimension, &count) in (0..to.rank).zip(op.reassociation()) {
                let (mut size, mut stride) = (self.address(1), None);
                for own in members.by_ref().take(count as usize) {
                    let (own_size, own_stride) = (self.part(from, from.size(own)), self.part(from, from.stride(own)));
                    size = size * own_size;
                    stride = Some(stride.map_or(own_stride, |outer: Val<'a>| own_size.eq(1).select(outer, own_stride)));
                }
                self.set_part(to, to.size(dimension), size);
                self.set_part(to, to.stride(dimension), stride.or_internal(self.reporter)?);
            }
            Ok(())
        })
    }

    fn expand_shape(&self, op: ops::ExpandShape) -> Result {
        self.derive(op.src(), op.result(), &|from, to| {
            self.set_mixed(to, to.size(0), op.static_output_shape(), op.output_shape())?;
            // A memref of rank 0 has no groups, and expands to dimensions of size 1.
            (0..to.rank).for_each(|dimension| self.set_part(to, to.stride(dimension), self.address(1)));
            let mut members = (0..to.rank).rev();
            for (own, &count) in (0..from.rank).rev().zip(op.reassociation().iter().rev()) {
                let mut stride = self.part(from, from.stride(own));
                for dimension in members.by_ref().take(count as usize) {
                    self.set_part(to, to.stride(dimension), stride);
                    stride = stride * self.part(to, to.size(dimension));
                }
            }
            Ok(())
        })
    }

    fn transpose(&self, op: ops::MemRefTranspose) -> Result {
        self.derive(op.input(), op.result(), &|from, to| {
            for (dimension, step) in (0..).zip(self.ir.affine_steps.list(op.permutation().steps)) {
                let AffineStep::Input(own) = *step else { return Err(self.reporter.internal("not a permutation")) };
                self.copy_dimension(from, own, to, dimension);
            }
            Ok(())
        })
    }

    fn extract_strided_metadata(&self, op: ops::ExtractStridedMetadata) -> Result {
        self.derive(op.source(), op.base_buffer(), &|from, _| {
            let numbers = op.operation().results().iter().skip(1);
            (View::OFFSET..)
                .zip(numbers)
                .try_for_each(|(n, result)| self.values.define(result, self.as_index(self.part(from, n))))
        })
    }

    /// Clearing bits of the offset that are promised to be clear lets later accesses see the alignment.
    fn assume_alignment(&self, op: ops::AssumeAlignment) -> Result {
        self.derive(op.memref(), op.result(), &|from, to| {
            (0..from.rank).for_each(|dimension| self.copy_dimension(from, dimension, to, dimension));
            let (start, bytes) = (self.start_of(from)?, op.alignment().clamp(1, 16) as u32);
            if bytes >= start.bits / 8 {
                self.set_part(to, View::SKEW, self.address(0));
            }
            let elements = bytes * 8 / self.values.divisor(start.bits.saturating_mul(start.element_lanes))?;
            let base_is_aligned = self.part(from, View::BASE).constant() == Some(0);
            if base_is_aligned && start.element_lanes.is_power_of_two() && elements.is_power_of_two() {
                self.set_part(to, View::OFFSET, self.part(from, View::OFFSET) & !u64::from(elements - 1));
            }
            Ok(())
        })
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
