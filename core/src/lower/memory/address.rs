//! Views, and the places in memory that they lead to.

use super::sum::Sum;
use crate::base::{List, Result, fail};
use crate::convert::Repr;
use crate::ir::{DYNAMIC, MemRef, Type, TypeData, Value};
use crate::lower::state::Lowering;
use crate::spv::{Id, Val};
use spirv::Op;

/// A memref or tensor: the ids of its root's pointer, base, skew, offset, sizes and strides.
///
/// The base counts scalars, and is where `memref.view` or `vector.type_cast` put offset 0. The skew counts
/// the bytes by which `memref.view` starts past a whole scalar. The rest count elements.
#[derive(Clone, Copy)]
pub(in crate::lower) struct View {
    pub ids: List<Id>,
    pub rank: u32,
    pub element: Type,
}

impl View {
    pub const ROOT: u32 = 0;
    pub const BASE: u32 = 1;
    pub const SKEW: u32 = 2;
    pub const OFFSET: u32 = 3;

    pub fn width(rank: usize) -> u32 {
        4 + 2 * rank as u32
    }

    pub fn size(self, dimension: u32) -> u32 {
        4 + dimension
    }

    pub fn stride(self, dimension: u32) -> u32 {
        4 + self.rank + dimension
    }
}

/// Whether an index is another plus a small constant, which did not make it wrap.
fn is_near_neighbour(index: Val, factor: i64) -> bool {
    const NEAR: u64 = 1 << 24;
    let distance = index.with_constant(Op::IAdd).and_then(|_| index.operand(1).signed_constant());
    distance.is_some_and(|distance| {
        distance.saturating_mul(factor).unsigned_abs() < NEAR
            && (distance >= 0 || index.operand(0).known().leading_zeros > 0)
    })
}

/// A position in a root.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Place<'a> {
    pub root: u32,
    pub repr: Repr,
    /// The bits of one scalar, and the scalars of one element.
    pub bits: u32,
    pub element_lanes: u32,
    /// In scalars.
    pub position: Sum<'a>,
    /// The bytes past the position, unless there are sure to be none.
    pub skew: Option<Val<'a>>,
    /// Whether several scalars share an array element, which makes the position's remainder worth knowing.
    packed: bool,
}

impl<'a> Place<'a> {
    /// Moves on by `index` times `stride` elements.
    #[cfg_attr(not(small), inline(always))]
    pub fn step(mut self, index: Val<'a>, stride: Val<'a>) -> Self {
        let (index, factor) = match stride.signed_constant() {
            Some(stride) => (index, stride),
            None => index.signed_constant().map_or_else(|| (index * stride, 1), |index| (stride, index)),
        };
        let factor = factor.wrapping_mul(self.element_lanes.into());
        self.position = match factor {
            0 => self.position,
            _ if self.packed && is_near_neighbour(index, factor) => {
                self.position.add(index.operand(0), factor).add(index.operand(1), factor)
            }
            _ => self.position.add(index, factor),
        };
        self
    }

    /// Moves on by so many scalars.
    pub fn skip(self, scalars: u32) -> Self {
        Self { position: self.position.plus(scalars.into()), ..self }
    }

    /// Takes the program's word that the address is a multiple of `bytes`.
    pub fn aligned_to(self, bytes: u64) -> Self {
        let zeros = (bytes.trailing_zeros() + 3).saturating_sub(self.bits.trailing_zeros()).min(8);
        let skew = self.skew.filter(|_| bytes < u64::from(self.bits / 8));
        Self { position: if self.packed { self.position.promise(zeros) } else { self.position }, skew, ..self }
    }

    /// The same place, as one that holds bytes.
    pub fn in_bytes(self, byte: Repr) -> Self {
        let whole = self.position.times(self.bits / 8);
        let position = self.skew.map_or(whole, |skew| whole.add(skew, 1));
        Self { root: self.root, repr: byte, bits: 8, element_lanes: 1, position, skew: None, packed: true }
    }
}

impl<'a> Lowering<'a> {
    /// A constant of the type that addresses are computed in. Of an `index` in two words, that is the low one.
    #[inline]
    pub fn address(&self, value: i64) -> Val<'a> {
        self.b.constant(self.index.container(), value as u64)
    }

    /// A size, stride or offset that the source states, or the count of scalars that they span.
    pub fn stated(&self, value: i64) -> Result<Val<'a>> {
        if self.index.container().bits() == 64 || i32::try_from(value).is_ok() {
            return Ok(self.address(value));
        }
        let cause = "a size, stride or offset reaches {}, but addresses have 32 bits\n\
                     use --index-bits 64 on a target with Int64, or split the buffer";
        fail!(self.reporter, Unsupported, cause, value)
    }

    /// Refuses a layout whose known sizes and strides alone lead past what an address can count.
    fn check_extent(&self, memref: MemRef, sizes: &[i64]) -> Result {
        let known = |part: i64| if part == DYNAMIC { 0 } else { part.saturating_abs() };
        let last = match memref.layout {
            None => {
                sizes.iter().fold(1i64, |all, &size| all.saturating_mul(if size == DYNAMIC { 1 } else { size })) - 1
            }
            Some(layout) => sizes
                .iter()
                .zip(self.ir.ints.list(layout.strides))
                .fold(known(layout.offset), |last, (&size, &stride)| {
                    last.saturating_add((known(size) - 1).max(0).saturating_mul(known(stride)))
                }),
        };
        self.stated(last.saturating_mul(self.types.lanes(memref.element)?.1.into())).map(drop)
    }

    #[inline]
    pub fn total(&self, sum: Sum<'a>) -> Val<'a> {
        match sum.varying_part() {
            Some(variable) if sum.constant == 0 => variable,
            Some(variable) => variable + sum.constant,
            None => self.address(sum.constant),
        }
    }

    pub fn is_tensor(&self, ty: Type) -> bool {
        matches!(self.ir.types.get(ty), Some(TypeData::Tensor { .. }))
    }

    #[inline]
    pub fn view(&self, value: Value) -> Result<View> {
        let ids = self.ids(value)?;
        Ok(View { ids, rank: ids.len.saturating_sub(4) / 2, element: self.ir.element(self.ir.type_of(value)) })
    }

    /// The place of a view's first element.
    #[cfg_attr(not(small), inline(always))]
    pub fn start_of(&self, view: View) -> Result<Place<'a>> {
        let shape = self.shape(view.element)?;
        let (root, bits) =
            (self.root_number(self.val(view.ids, View::ROOT).id), self.types.stored_bits(shape.repr.element()));
        let word = self.pools.roots.at(root).word;
        let position = Sum::default().add(self.val(view.ids, View::BASE), 1);
        let position = position.add(self.val(view.ids, View::OFFSET), shape.lanes.into());
        let packed = bits < word.bits() * word.lanes();
        let skew = Some(self.val(view.ids, View::SKEW))
            .filter(|skew| self.pools.needs.at(root).skewed && skew.constant() != Some(0));
        Ok(Place { root, repr: shape.repr, bits, element_lanes: shape.lanes, position, skew, packed })
    }

    /// A view on `root` with its base and offset 0, and its sizes and strides still to be set.
    #[cfg_attr(not(small), inline(always))]
    pub fn new_view(&mut self, memref: MemRef, root: Val) -> Result<View> {
        let rank = memref.shape.len;
        let view = View { ids: self.reserve(View::width(rank as usize))?, rank, element: memref.element };
        let zero = self.address(0);
        self.set(view.ids, View::ROOT, root);
        self.set(view.ids, View::BASE, zero);
        self.set(view.ids, View::SKEW, zero);
        self.set(view.ids, View::OFFSET, zero);
        Ok(view)
    }

    /// Sets a view's strides to those of its sizes in row-major order.
    fn lay_out_densely(&mut self, view: View) {
        let mut stride = self.address(1);
        for dimension in (0..view.rank).rev() {
            self.set(view.ids, view.stride(dimension), stride);
            let size = self.val(view.ids, view.size(dimension));
            stride = if dimension == 0 || dimension + 1 == view.rank { size } else { stride * size };
        }
    }

    /// The view of a whole root. What neither `sizes` nor the type say is still to be set.
    pub fn whole_view(&mut self, memref: MemRef, root: Val, sizes: List<i64>) -> Result<View> {
        let view = self.new_view(memref, root)?;
        for dimension in 0..view.rank {
            self.set(view.ids, view.size(dimension), self.stated(self.pools.sizes.at(sizes.start + dimension).max(0))?);
        }
        self.fill_in(view, MemRef { shape: List::default(), ..memref })?;
        self.check_extent(memref, self.pools.sizes.list(sizes))?;
        Ok(view)
    }

    /// A copy of a view with what its type knows filled in. Other values stay as they are.
    pub fn refine(&mut self, ids: List<Id>, ty: Type) -> Result<List<Id>> {
        let Some(memref) = self.ir.memref(ty) else { return Ok(ids) };
        let view = View { ids: self.copy_ids(ids)?, rank: memref.shape.len, element: memref.element };
        self.fill_in(view, memref)?;
        Ok(view.ids)
    }

    /// Sets what a view's type knows about it.
    pub fn fill_in(&mut self, view: View, memref @ MemRef { shape, layout, .. }: MemRef) -> Result {
        self.check_extent(memref, self.ir.ints.list(shape))?;
        self.set_known(view, view.size(0), self.ir.ints.list(shape))?;
        self.set_known(view, View::OFFSET, &[layout.map_or(0, |layout| layout.offset)])?;
        match layout {
            Some(layout) => self.set_known(view, view.stride(0), self.ir.ints.list(layout.strides))?,
            None => self.lay_out_densely(view),
        }
        Ok(())
    }

    /// Sets the parts of a view from `first` on, except where they are dynamic.
    #[cfg_attr(not(small), inline(always))]
    fn set_known(&mut self, view: View, first: u32, parts: &[i64]) -> Result {
        for (n, &part) in parts.iter().enumerate() {
            if part != DYNAMIC {
                self.set(view.ids, first + n as u32, self.stated(part)?);
            }
        }
        Ok(())
    }
}
