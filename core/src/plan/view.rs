//! Strided views of tensors. Slices, reshapes and transposes of a view are other views, and cost nothing.

use super::graph::{Graph, Source};
use super::shape::{Layout, LayoutData, Shape};
use super::term::{TensorId, Term};
use crate::base::{List, PerDimension, Result, fail};
use crate::ir::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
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

/// Whether no two points of dimensions with these sizes and strides have one address.
pub(super) fn is_injective(sizes: &[i64], strides: &[i64]) -> bool {
    let dimensions = || sizes.iter().zip(strides).enumerate();
    dimensions().all(|(own, (&size, stride))| {
        let mut reach = 0i64;
        for (other, (&size, finer)) in dimensions() {
            if size > 1 && other != own && finer.saturating_abs() <= stride.saturating_abs() {
                reach = reach.saturating_add(finer.saturating_abs().saturating_mul(size - 1));
            }
        }
        size <= 1 || reach < stride.saturating_abs()
    })
}

/// Turns a shape into the strides that give an old shape's elements in the same order, if any do.
fn restride(old_shape: &[i64], old_strides: &[i64], shape: &mut [i64]) -> Option<()> {
    let mut old = old_shape.iter().zip(old_strides).rev();
    // What is left of a run of old dimensions that lie evenly: how many elements, and how far apart.
    let (mut left, mut step) = (1i64, 1i64);
    for stride in shape.iter_mut().rev() {
        let size = *stride;
        while left.checked_rem(size)? != 0 {
            let (&old_size, &old_stride) = old.next()?;
            if left == 1 {
                step = old_stride;
            } else if old_size != 1 && step.checked_mul(left)? != old_stride {
                return None;
            }
            left = left.checked_mul(old_size)?;
        }
        (*stride, left, step) = (step, left.checked_div(size)?, step.checked_mul(size)?);
    }
    Some(())
}

impl Graph<'_> {
    pub fn offset(&self, layout: Layout) -> Term {
        self.layouts.at(layout).offset
    }

    pub fn shape(&self, layout: Layout) -> Shape {
        self.layouts.at(layout).shape
    }

    pub fn sizes(&self, layout: Layout) -> &[i64] {
        self.terms.ints.list(self.shape(layout))
    }

    pub fn strides(&self, layout: Layout) -> &[i64] {
        self.terms.ints.list(self.layouts.at(layout).strides)
    }

    pub fn count(&self, layout: Layout) -> i64 {
        self.terms.product(self.shape(layout))
    }

    pub fn element(&self, view: View) -> Type {
        self.tensors.at(view.tensor).element
    }

    pub fn layout(&mut self, offset: Term, shape: Shape, strides: List<i64>) -> Result<Layout> {
        self.layouts.intern(LayoutData { offset, shape, strides })
    }

    /// The same for lists that are not interned yet.
    pub fn layout_of(&mut self, offset: Term, sizes: &[i64], strides: &[i64]) -> Result<Layout> {
        let (shape, strides) = (self.terms.ints.intern(sizes)?, self.terms.ints.intern(strides)?);
        self.layout(offset, shape, strides)
    }

    /// A whole tensor, in row-major order.
    pub fn whole(&mut self, tensor: TensorId, shape: Shape) -> Result<View> {
        let (start, strides) = (self.terms.number(0)?, self.terms.dense_strides(shape)?);
        Ok(View { tensor, layout: self.layout(start, shape, strides)? })
    }

    /// A whole tensor as one dimension of so many elements.
    pub fn flat(&mut self, tensor: TensorId, count: i64) -> Result<View> {
        let shape = self.terms.shape_of(count)?;
        self.whole(tensor, shape)
    }

    /// A whole tensor that is new.
    pub fn fresh(&mut self, element: Type, shape: Shape, source: Source) -> Result<View> {
        let tensor = self.add_tensor(element, self.terms.product(shape), source)?;
        self.whole(tensor, shape)
    }

    /// A whole tensor whose elements a term gives, in the variables of loops over its shape.
    pub fn generate(&mut self, shape: Shape, value: Term) -> Result<View> {
        let tensor = self.elementwise(shape, value)?;
        self.whole(tensor, shape)
    }

    /// The address of an element. Indices that may be out of bounds are clamped, so that every access is safe.
    pub fn address(&mut self, layout: Layout, indices: List<Term>) -> Result<Term> {
        let (LayoutData { offset, shape, strides }, terms) = (self.layouts.at(layout), &mut self.terms);
        let start = terms.start_list();
        for n in 0..indices.len.min(shape.len) {
            let index = terms.clamp(terms.item(indices, n), terms.int(shape, n))?;
            terms.push(index)?;
        }
        let inside = terms.finish_list(start)?;
        terms.linearize(offset, inside, strides)
    }

    pub fn read(&mut self, view: View, indices: List<Term>) -> Result<Term> {
        if self.count(view.layout) == 0 {
            return self.terms.undefined(self.element(view));
        }
        let address = self.address(view.layout, indices)?;
        self.load(view.tensor, address)
    }

    /// The same for indices that are no list yet.
    pub fn read_at(&mut self, view: View, indices: &[Term]) -> Result<Term> {
        let indices = self.terms.lists.intern(indices)?;
        self.read(view, indices)
    }

    /// Each element of a view, in the variables of loops over its shape.
    pub fn read_each(&mut self, view: View) -> Result<Term> {
        self.read_over(view, self.shape(view.layout))
    }

    /// The elements of a view at the variables of loops over any shape of its rank.
    pub fn read_over(&mut self, view: View, shape: Shape) -> Result<Term> {
        let indices = self.terms.indices(shape)?;
        self.read(view, indices)
    }

    /// Whether a view is all of its tensor, in row-major order.
    pub fn is_whole(&self, View { tensor, layout }: View) -> bool {
        let mut count = 1i64;
        for (&size, &stride) in self.sizes(layout).iter().zip(self.strides(layout)).rev() {
            if size != 1 && stride != count {
                return false;
            }
            count = count.saturating_mul(size);
        }
        count == self.tensors.at(tensor).count && self.terms.integer(self.offset(layout)) == Some(0)
    }

    /// A tensor that holds just the elements of a view, in row-major order.
    pub fn dense(&mut self, view: View) -> Result<TensorId> {
        if self.is_whole(view) {
            return Ok(view.tensor);
        }
        let value = self.read_each(view)?;
        self.elementwise(self.shape(view.layout), value)
    }

    /// The same elements as a whole tensor, so that an update need not carry along what lies around them.
    pub fn own_tensor(&mut self, view: View) -> Result<View> {
        let tensor = self.dense(view)?;
        self.whole(tensor, self.shape(view.layout))
    }

    /// The tensor of `into`, with the elements of `from` in that view.
    pub fn insert(&mut self, from: View, into: View) -> Result<TensorId> {
        if self.count(into.layout) == 0 || from == into {
            return Ok(into.tensor);
        } else if self.is_whole(into) {
            return self.dense(from);
        }
        let shape = self.shape(into.layout);
        let indices = self.terms.indices(shape)?;
        let (address, value) = (self.address(into.layout, indices)?, self.read(from, indices)?);
        self.scatter(into.tensor, shape, address, value)
    }

    /// A tensor like `base`, with a value at an address for each point of these parallel loops.
    pub fn scatter(&mut self, base: TensorId, parallel: Shape, address: Term, value: Term) -> Result<TensorId> {
        let start = self.updated.count();
        let tensor = self.add_version(base)?;
        let store = self.store(tensor, address, value)?;
        self.add_effects(parallel, &[store], self.updated.since(start)).map(|()| tensor)
    }

    /// The same elements under another shape, unless that takes a copy.
    pub fn reshape(&mut self, layout: Layout, shape: Shape) -> Result<Option<Layout>> {
        let (count, old_count) = (self.terms.product(shape), self.count(layout));
        if count != old_count {
            let cause = "this gives {} elements a shape that holds {}";
            return fail!(self.setting.reporter, Invalid, cause, old_count, count);
        }
        let mut sizes = self.terms.sizes(shape);
        let strides = match restride(self.sizes(layout), self.strides(layout), &mut sizes) {
            _ if count == 0 => self.terms.dense_strides(shape)?,
            Some(()) => self.terms.ints.intern(&sizes)?,
            None => return Ok(None),
        };
        self.layout(self.offset(layout), shape, strides).map(Some)
    }

    /// A part of each dimension.
    pub fn slice(&mut self, layout: Layout, slices: &[Slice]) -> Result<Layout> {
        let LayoutData { mut offset, shape, strides } = self.layouts.at(layout);
        let (mut shape, mut strides) = (self.terms.sizes(shape), self.terms.sizes(strides));
        let is_empty = slices.iter().any(|slice| slice.size == 0);
        for (dimension, slice) in slices.iter().enumerate() {
            let Some((size, stride)) = shape.get_mut(dimension).zip(strides.get_mut(dimension)) else { break };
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
        self.layout_of(offset, &shape, &strides)
    }

    /// The layout whose dimension N is dimension `order[N]` of this one. Those that are left out have one element.
    pub fn permute(&mut self, layout: Layout, order: &[i64]) -> Result<Layout> {
        let (mut shape, mut strides) = (PerDimension::new(), PerDimension::new());
        for dimension in order.iter().map(|&dimension| dimension as usize) {
            if let (Some(&size), Some(&stride)) =
                (self.sizes(layout).get(dimension), self.strides(layout).get(dimension))
            {
                self.terms.append(&mut shape, size)?;
                self.terms.append(&mut strides, stride)?;
            }
        }
        self.layout_of(self.offset(layout), &shape, &strides)
    }
}
