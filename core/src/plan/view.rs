//! Strided views of tensors. Slices, reshapes and transposes of a view are other views, and cost nothing.

use super::graph::{Graph, Nest, Source, dense_strides, product};
use super::term::{TensorId, Term};
use crate::base::{List, PerDimension, Result, fail};
use crate::ir::Type;

/// Where the elements of a shaped value lie in a tensor.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Layout {
    /// It may be known only on the device, but it always keeps the view inside its tensor.
    pub offset: Term,
    pub shape: List<i64>,
    pub strides: List<i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct View {
    pub tensor: TensorId,
    pub layout: Layout,
}

/// A part of one dimension.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub offset: Term,
    pub size: i64,
    pub stride: i64,
}

/// Whether no two points of these dimensions, each a size and a stride, have one address.
pub(super) fn is_injective(dimensions: impl Iterator<Item = (i64, i64)> + Clone) -> bool {
    let moving =
        dimensions.filter(|&(size, _)| size > 1).map(|(size, stride)| (size, stride.saturating_abs())).enumerate();
    moving.clone().all(|(own, (_, stride))| {
        let finer = moving.clone().filter(|&(other, (_, finer))| other != own && finer <= stride);
        finer.fold(0i64, |reach, (_, (size, finer))| reach.saturating_add(finer.saturating_mul(size - 1))) < stride
    })
}

/// The strides that give the same elements in the same order under another shape, if any do.
fn restride(old_shape: &[i64], old_strides: &[i64], shape: &PerDimension<i64>) -> Option<PerDimension<i64>> {
    let mut old = old_shape.iter().zip(old_strides).filter(|(size, _)| **size != 1).rev();
    // What is left of a run of old dimensions that lie evenly: how many elements, and how far apart.
    let (mut strides, mut left, mut step) = (shape.clone(), 1i64, 1i64);
    for stride in strides.iter_mut().rev() {
        let size = *stride;
        while left.checked_rem(size)? != 0 {
            let (&old_size, &old_stride) = old.next()?;
            if left == 1 {
                step = old_stride;
            } else if step.checked_mul(left)? != old_stride {
                return None;
            }
            left = left.checked_mul(old_size)?;
        }
        (*stride, left, step) = (step, left.checked_div(size)?, step.checked_mul(size)?);
    }
    Some(strides)
}

impl Graph<'_> {
    pub fn shape(&self, layout: Layout) -> PerDimension<i64> {
        self.terms.sizes(layout.shape)
    }

    pub fn strides(&self, layout: Layout) -> PerDimension<i64> {
        self.terms.sizes(layout.strides)
    }

    pub fn count(&self, layout: Layout) -> i64 {
        product(self.terms.ints.list(layout.shape))
    }

    pub fn element(&self, view: View) -> Type {
        self.tensors.at(view.tensor).element
    }

    pub fn layout(&mut self, offset: Term, shape: &[i64], strides: &[i64]) -> Result<Layout> {
        Ok(Layout { offset, shape: self.terms.ints.intern(shape)?, strides: self.terms.ints.intern(strides)? })
    }

    /// A whole tensor, in row-major order.
    pub fn whole(&mut self, tensor: TensorId, shape: &PerDimension<i64>) -> Result<View> {
        let start = self.terms.number(0)?;
        Ok(View { tensor, layout: self.layout(start, shape, &dense_strides(shape))? })
    }

    /// A whole tensor that is new.
    pub fn fresh(&mut self, element: Type, shape: &PerDimension<i64>, source: Source) -> Result<View> {
        let tensor = self.add_tensor(element, product(shape), source)?;
        self.whole(tensor, shape)
    }

    /// A whole tensor whose elements a term gives, in the variables of loops over its shape.
    pub fn generate(&mut self, shape: &PerDimension<i64>, value: Term) -> Result<View> {
        let tensor = self.elementwise(shape, value)?;
        self.whole(tensor, shape)
    }

    /// The address of an element. Indices that may be out of bounds are clamped, so that every access is safe.
    pub fn address(&mut self, layout: Layout, indices: &[Term]) -> Result<Term> {
        let mut inside = self.terms.collect(indices.iter().copied())?;
        for (index, size) in inside.iter_mut().zip(self.shape(layout)) {
            *index = self.terms.clamp(*index, size)?;
        }
        self.terms.linearize(layout.offset, &inside, &self.strides(layout))
    }

    pub fn read(&mut self, view: View, indices: &[Term]) -> Result<Term> {
        if self.count(view.layout) == 0 {
            return self.terms.undefined(self.element(view));
        }
        let address = self.address(view.layout, indices)?;
        self.load(view.tensor, address)
    }

    /// Each element of a view, in the variables of loops over its shape.
    pub fn read_each(&mut self, view: View) -> Result<Term> {
        let indices = self.terms.indices(&self.shape(view.layout))?;
        self.read(view, &indices)
    }

    /// Whether a view is all of its tensor, in row-major order.
    pub fn is_whole(&self, View { tensor, layout }: View) -> bool {
        let shape = self.shape(layout);
        let mut dimensions = shape.iter().zip(self.strides(layout)).zip(dense_strides(&shape));
        self.count(layout) == self.tensors.at(tensor).count
            && self.terms.integer(layout.offset) == Some(0)
            && dimensions.all(|((&size, stride), dense)| size == 1 || stride == dense)
    }

    /// A tensor that holds just the elements of a view, in row-major order.
    pub fn dense(&mut self, view: View) -> Result<TensorId> {
        if self.is_whole(view) {
            return Ok(view.tensor);
        }
        let value = self.read_each(view)?;
        self.elementwise(&self.shape(view.layout), value)
    }

    /// The tensor of `into`, with the elements of `from` in that view.
    pub fn insert(&mut self, from: View, into: View) -> Result<TensorId> {
        if self.count(into.layout) == 0 || from == into {
            return Ok(into.tensor);
        } else if self.is_whole(into) {
            return self.dense(from);
        }
        let indices = self.terms.indices(&self.shape(into.layout))?;
        let (address, value) = (self.address(into.layout, &indices)?, self.read(from, &indices)?);
        self.scatter(into.tensor, into.layout.shape, address, value)
    }

    /// A tensor like `base`, with a value at an address for each point of these parallel loops.
    pub fn scatter(&mut self, base: TensorId, parallel: List<i64>, address: Term, value: Term) -> Result<TensorId> {
        let start = self.updated.count();
        let tensor = self.add_version(base)?;
        let store = self.store(tensor, address, value)?;
        let effects = self.terms.lists.intern(&[store])?;
        self.add_step(Nest { parallel, effects, ..Nest::default() }, self.updated.since(start)).map(|_| tensor)
    }

    /// The same elements under another shape, unless that takes a copy.
    pub fn reshape(&mut self, layout: Layout, shape: &PerDimension<i64>) -> Result<Option<Layout>> {
        let (count, old_count) = (product(shape), self.count(layout));
        if count != old_count {
            return fail!(
                self.setting.reporter,
                Invalid,
                "this gives {} elements a shape that holds {}",
                old_count,
                count
            );
        }
        let strides = if count == 0 {
            Some(dense_strides(shape))
        } else {
            restride(&self.shape(layout), &self.strides(layout), shape)
        };
        strides.map(|strides| self.layout(layout.offset, shape, &strides)).transpose()
    }

    /// A part of each dimension.
    pub fn slice(&mut self, layout: Layout, slices: &[Slice]) -> Result<Layout> {
        let (mut offset, mut shape, mut strides) = (layout.offset, self.shape(layout), self.strides(layout));
        let is_empty = slices.iter().any(|slice| slice.size == 0);
        for (dimension, (slice, (size, stride))) in slices.iter().zip(shape.iter_mut().zip(&mut strides)).enumerate() {
            // The slice's lowest index is its offset minus `behind`, and must be less than `room`.
            let reach = slice.size.saturating_sub(1).saturating_mul(slice.stride);
            let (behind, room) = (reach.saturating_neg().max(0), size.saturating_sub(reach.saturating_abs()));
            let lowest = self.terms.scale(slice.offset, 1, -behind)?;
            let fits = self.terms.below(lowest, room)?;
            if !is_empty && self.terms.integer(fits) == Some(0) {
                let cause = "this slice goes beyond dimension {}, whose size is {}";
                return fail!(self.setting.reporter, Invalid, cause, dimension, *size);
            } else if !is_empty {
                let lowest = self.terms.clamp(lowest, room)?;
                offset = self.terms.sum(&[(offset, 1), (lowest, *stride)], behind.wrapping_mul(*stride))?;
            }
            (*size, *stride) = (slice.size, stride.wrapping_mul(slice.stride));
        }
        self.layout(offset, &shape, &strides)
    }

    /// The layout whose dimension N is dimension `order[N]` of this one. Those that are left out have one element.
    pub fn permute(&mut self, layout: Layout, order: &[usize]) -> Result<Layout> {
        let pick = |all: PerDimension<i64>| self.terms.collect(order.iter().filter_map(|&n| all.get(n).copied()));
        let (shape, strides) = (pick(self.shape(layout))?, pick(self.strides(layout))?);
        self.layout(layout.offset, &shape, &strides)
    }
}
