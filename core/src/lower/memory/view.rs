//! Views, and how their types and their parts lead to places.

use super::layer::Memory;
use super::place::Place;
use super::sum::Sum;
use crate::base::{List, OrInternal, Result, fail};
use crate::ir::{AffineMap, DYNAMIC, MemRef, Type, Value, Values};
use crate::lower::affine;
use crate::lower::scalar::Num;
use crate::lower::values::view_width;
use crate::spv::{Id, Val};

/// A memref or tensor: the ids of its root's pointer, base, skew, offset, sizes and strides.
///
/// The base counts scalars, and is where `memref.view` or `vector.type_cast` put offset 0. The skew counts the bytes by
/// which `memref.view` starts past a whole scalar. The rest count elements.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub ids: List<Id>,
    pub rank: u32,
    pub element: Type,
}

impl View {
    pub const ROOT: u32 = 0;
    pub const BASE: u32 = 1;
    pub const SKEW: u32 = 2;
    pub const OFFSET: u32 = 3;

    pub fn size(self, dimension: u32) -> u32 {
        Self::OFFSET + 1 + dimension
    }

    pub fn stride(self, dimension: u32) -> u32 {
        self.size(self.rank + dimension)
    }
}

/// The element that an operation names.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Subscript<'a> {
    pub memref: Value,
    pub indices: &'a [Value],
    /// If there is one, the indices are its inputs.
    pub map: Option<AffineMap>,
    /// In bytes.
    pub alignment: Option<i64>,
    /// The access may go on past the element.
    pub is_start: bool,
}

impl<'a> Subscript<'a> {
    pub fn new(memref: Value, indices: &'a [Value], alignment: Option<i64>) -> Self {
        Self { memref, indices, map: None, alignment, is_start: false }
    }

    pub fn affine(memref: Value, map: AffineMap, inputs: &'a [Value]) -> Self {
        Self { memref, indices: inputs, map: Some(map), alignment: None, is_start: false }
    }
}

impl<'a> Memory<'a> {
    /// A constant of the type that addresses are computed in. Of an `index` in two words, that is the low one.
    pub(super) fn address(&self, value: i64) -> Val<'a> {
        self.b.constant(self.values.index.container(), value as u64)
    }

    /// A size, stride or offset that the source states, or the count of scalars that they span.
    pub(super) fn stated(&self, value: i64) -> Result<Val<'a>> {
        self.check_address(value).map(|()| self.address(value))
    }

    fn check_address(&self, value: i64) -> Result {
        if i32::try_from(value).is_ok() || self.values.index.container().bits() == 64 {
            return Ok(());
        }
        let cause = "a size, stride or offset reaches {}, but addresses have 32 bits\n\
                     split the buffer, or on a target with Int64 set the option `index_bits` to 64 (--index-bits 64)";
        fail!(self.reporter, Unsupported, cause, value)
    }

    /// Refuses a layout whose known sizes and strides alone lead past what an address can count.
    fn check_extent(&self, memref: &MemRef, sizes: &[i64]) -> Result {
        let last = match memref.layout {
            None => sizes.iter().filter(|&&size| size != DYNAMIC).fold(1i64, |all, &size| all.saturating_mul(size)) - 1,
            Some(layout) => last_position(sizes, layout.offset, self.ir.ints.list(layout.strides)),
        };
        self.check_last(memref.element, last)
    }

    fn check_last(&self, element: Type, last: i64) -> Result {
        self.check_address(last.saturating_mul(self.values.types.lanes(element)?.1.into()))
    }

    /// A number that addresses were computed with, as an `index`.
    pub(super) fn as_index(&self, address: Val<'a>) -> Num<'a> {
        Num::by_words(self.values.index, address, || address.sar(31))
    }

    pub(in crate::lower) fn total(&self, sum: Sum<'a>) -> Val<'a> {
        match sum.varying_part() {
            Some(variable) if sum.constant == 0 => variable,
            Some(variable) => variable + sum.constant,
            None => self.address(sum.constant),
        }
    }

    pub fn view(&self, value: Value) -> Result<View> {
        let ids = self.values.ids(value)?;
        let rank = ids.len.checked_sub(view_width(0)).or_internal(self.reporter)? / 2;
        Ok(View { ids, rank, element: self.ir.element(self.ir.type_of(value)) })
    }

    pub fn part(&self, view: View, part: u32) -> Val<'a> {
        self.values.val(view.ids, part)
    }

    pub fn set_part(&self, view: View, part: u32, value: Val) {
        self.values.set(view.ids, part, value);
    }

    /// The place of a view's first element.
    pub fn start_of(&self, view: View) -> Result<Place<'a>> {
        self.start_for(view, false)
    }

    /// The same place, for an access that may go on past the element if it `is_start`.
    pub(super) fn start_for(&self, view: View, is_start: bool) -> Result<Place<'a>> {
        let (shape, root) = (self.values.shape(view.element)?, self.root_number(self.part(view, View::ROOT))?);
        let (bits, memory) = (self.values.types.stored_bits(shape.repr.element()), self.roots.at(root));
        let (word, coordinates) = (memory.word(), self.origin_of(&memory, view)?);
        let packed = bits < word.total_bits() || (is_start || shape.lanes > 1) && self.has_aliases(&memory);
        let (base, offset) = (self.part(view, View::BASE), self.part(view, View::OFFSET));
        let position = match packed.then(|| self.terms_of(offset)).flatten() {
            Some(terms) => terms.times(shape.lanes).add(base, 1),
            None => Sum::default().add(base, 1).add(offset, shape.lanes.into()),
        };
        let skew = Some(self.part(view, View::SKEW)).filter(|skew| memory.needs.skewed && skew.constant() != Some(0));
        Ok(Place { root, repr: shape.repr, bits, element_lanes: shape.lanes, position, skew, packed, coordinates })
    }

    /// The terms that a subview added up to an offset. They are addresses and so did not wrap, which its instructions
    /// cannot show.
    pub(super) fn terms_of(&self, offset: Val) -> Option<Sum<'a>> {
        let offsets = self.offsets.borrow().ok()?;
        let found = offsets.get(offsets.partition_point(|&(other, _)| other < offset.id));
        found.filter(|found| found.0 == offset.id)?.1.to_sum(self.b)
    }

    /// Moves a place in a view on by `index` elements along a dimension, without passing its end.
    pub(super) fn step_along(&self, place: &mut Place<'a>, view: View, dimension: u32, index: Val<'a>) {
        let mut coordinates = place.coordinates;
        if let Some(coordinate) = coordinates.iter_mut().flatten().nth((view.rank - 1 - dimension) as usize) {
            *coordinate = (self.b.val(*coordinate) + index).id;
        }
        place.step(index, self.part(view, view.stride(dimension)));
        place.coordinates = coordinates;
    }

    pub(in crate::lower) fn place(
        &self,
        &Subscript { memref, indices, map, alignment, is_start }: &Subscript,
    ) -> Result<Place<'a>> {
        let view = self.view(memref)?;
        let mapped = map.map(|map| affine::evaluate(self.values, map, indices)).transpose()?;
        let mut place = self.start_for(view, is_start)?;
        for dimension in 0..view.rank {
            let index = match mapped {
                Some(results) => results.nth(self.values, dimension).low(),
                None => self.values.word(*indices.get(dimension as usize).or_internal(self.reporter)?)?,
            };
            self.step_along(&mut place, view, dimension, index);
        }
        if let Some(bytes) = alignment {
            place.assume_alignment(bytes as u64);
        }
        Ok(place)
    }

    /// A view on `root` with its base, skew and offset 0, and its sizes and strides still to be set.
    pub fn new_view(&self, memref: &MemRef, root: Val) -> Result<View> {
        let rank = memref.shape.len;
        let (view, zero) =
            (View { ids: self.values.reserve(view_width(rank))?, rank, element: memref.element }, self.address(0));
        self.set_part(view, View::ROOT, root);
        (View::BASE..=View::OFFSET).for_each(|part| self.set_part(view, part, zero));
        Ok(view)
    }

    /// The view of a whole root. What neither `sizes` nor the type say is still to be set.
    pub(in crate::lower) fn whole_view(&self, memref: &MemRef, root: Val, sizes: &[i64]) -> Result<View> {
        let view = self.new_view(memref, root)?;
        for (dimension, &size) in (0..).zip(sizes) {
            self.set_part(view, view.size(dimension), self.stated(size.max(0))?);
        }
        self.check_extent(memref, sizes)?;
        self.set_static_layout(view, memref).map(|()| view)
    }

    /// Sets the offset and the strides that are known, where more is known than a view's type states.
    pub(in crate::lower) fn set_layout(&self, view: View, sizes: &[i64], offset: i64, strides: &[i64]) -> Result {
        self.check_last(view.element, last_position(sizes, offset, strides))?;
        self.set_unless_dynamic(view, View::OFFSET, &[offset])?;
        self.set_unless_dynamic(view, view.stride(0), strides)
    }

    /// Shares out a flattened run among `values`.
    pub(in crate::lower) fn bind_all(&self, values: Values, mut ids: List<Id>) -> Result {
        for value in values.iter() {
            let ty = self.ir.type_of(value);
            let width = self.values.width(ty)?;
            self.values.bind(value, self.with_static_parts(ids.slice(0, width), ty)?);
            ids = ids.slice(width, u32::MAX);
        }
        Ok(())
    }

    /// A copy of a view in which what its type states is constant. Other values stay as they are.
    pub(in crate::lower) fn with_static_parts(&self, ids: List<Id>, ty: Type) -> Result<List<Id>> {
        let Some(memref) = self.ir.memref(ty).filter(|_| ids.len > 0) else { return Ok(ids) };
        let view = View { ids: self.values.copy_ids(ids)?, rank: memref.shape.len, element: memref.element };
        self.set_static_parts(view, memref).map(|()| view.ids)
    }

    /// Sets the sizes, strides and offset that a view's type states or implies.
    pub fn set_static_parts(&self, view: View, memref: &MemRef) -> Result {
        let sizes = self.ir.ints.list(memref.shape);
        self.check_extent(memref, sizes)?;
        self.set_unless_dynamic(view, view.size(0), sizes)?;
        self.set_static_layout(view, memref)
    }

    fn set_static_layout(&self, view: View, &MemRef { layout, .. }: &MemRef) -> Result {
        self.set_unless_dynamic(view, View::OFFSET, &[layout.map_or(0, |layout| layout.offset)])?;
        if let Some(layout) = layout {
            return self.set_unless_dynamic(view, view.stride(0), self.ir.ints.list(layout.strides));
        }
        let mut stride = self.address(1);
        for dimension in (0..view.rank).rev() {
            self.set_part(view, view.stride(dimension), stride);
            let size = self.part(view, view.size(dimension));
            stride = if dimension == 0 || dimension + 1 == view.rank { size } else { stride * size };
        }
        Ok(())
    }

    fn set_unless_dynamic(&self, view: View, first: u32, parts: &[i64]) -> Result {
        for (n, &part) in (first..).zip(parts).filter(|(_, part)| **part != DYNAMIC) {
            self.set_part(view, n, self.stated(part)?);
        }
        Ok(())
    }
}

/// How far the known parts of a strided layout lead, in elements.
fn last_position(sizes: &[i64], offset: i64, strides: &[i64]) -> i64 {
    let known = |part: i64| if part == DYNAMIC { 0 } else { part.saturating_abs() };
    let reach = |(&size, &stride)| (known(size) - 1).max(0).saturating_mul(known(stride));
    sizes.iter().zip(strides).map(reach).fold(known(offset), i64::saturating_add)
}
