//! Views, and the places in memory that they lead to.

use crate::base::{List, Result};
use crate::convert::Repr;
use crate::ir::{DYNAMIC, MemRef, Type, TypeData, Value};
use crate::lower::state::Lowering;
use crate::spv::{Id, Val};
use spirv::Op;

/// A memref or tensor: the ids of its root's pointer, base, offset, sizes and strides.
///
/// The base counts scalars, and is where `memref.view` or `vector.type_cast` put offset 0. The rest count elements.
#[derive(Clone, Copy)]
pub(in crate::lower) struct View {
    pub ids: List<Id>,
    pub rank: u32,
    pub element: Type,
}

impl View {
    pub const ROOT: u32 = 0;
    pub const BASE: u32 = 1;
    pub const OFFSET: u32 = 2;

    pub fn width(rank: usize) -> u32 {
        3 + 2 * rank as u32
    }

    pub fn size(self, dimension: u32) -> u32 {
        3 + dimension
    }

    pub fn stride(self, dimension: u32) -> u32 {
        3 + self.rank + dimension
    }
}

/// A sum whose constant part is kept aside, so that neighbours share the rest and alignment can be seen.
#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct Sum<'a> {
    pub variable: Option<Val<'a>>,
    pub constant: i64,
    /// The variable part is a multiple of `1 << promised`, whatever its instruction shows.
    promised: u32,
}

impl<'a> Sum<'a> {
    pub fn of(variable: Val<'a>) -> Self {
        Self { variable: Some(variable), ..Self::default() }
    }

    pub fn plus(self, constant: i64) -> Self {
        Self { constant: self.constant.wrapping_add(constant), ..self }
    }

    pub fn times(self, factor: u32) -> Self {
        let constant = self.constant.wrapping_mul(factor.into());
        Self { variable: self.variable.map(|variable| variable * factor), constant, ..self }
    }

    #[cfg_attr(not(small), inline(always))]
    fn add(self, term: Val<'a>, factor: i64) -> Self {
        if let Some(constant) = term.signed_constant() {
            return self.plus(constant.wrapping_mul(factor));
        }
        let term = if factor == 1 { term } else { term * factor };
        Self { variable: Some(self.variable.map_or(term, |variable| variable + term)), promised: 0, ..self }
    }

    /// The quotient and the remainder, if the remainder is known.
    pub fn divide(self, divisor: u32) -> Option<(Self, u32)> {
        if divisor == 1 {
            return Some((self, 0));
        }
        let shifted = |variable: Val<'a>| {
            let zeros = self.promised.max(variable.known().trailing_zeros.into());
            (divisor.is_power_of_two() && zeros >= divisor.trailing_zeros())
                .then(|| variable.sar(divisor.trailing_zeros()))
        };
        let variable = match self.variable {
            Some(variable) => Some(cancel(variable, divisor, 2).or_else(|| shifted(variable))?),
            None => None,
        };
        let quotient = Self { variable, constant: self.constant.checked_div_euclid(divisor.into())?, promised: 0 };
        Some((quotient, self.constant.checked_rem_euclid(divisor.into())? as u32))
    }
}

/// `value / divisor`, if that only takes smaller factors. An address that is in bounds did not overflow on the way.
fn cancel(value: Val, divisor: u32, depth: u32) -> Option<Val> {
    if value.is(Op::IAdd) && depth > 0 {
        return Some(cancel(value.operand(0), divisor, depth - 1)? + cancel(value.operand(1), divisor, depth - 1)?);
    }
    let factor = match value.with_constant(Op::ShiftLeftLogical) {
        Some((_, by)) => 1i64.checked_shl(by as u32)?,
        None => value.operand(1).signed_constant().filter(|_| value.is(Op::IMul))?,
    };
    (factor.checked_rem(divisor.into())? == 0).then_some(())?;
    Some(value.operand(0) * factor.checked_div(divisor.into())?)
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
            _ if self.packed && index.with_constant(Op::IAdd).is_some() => {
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
    pub fn aligned_to(mut self, bytes: u64) -> Self {
        let promised = (bytes.trailing_zeros() + 3).saturating_sub(self.bits.trailing_zeros()).min(8);
        if let (true, Some(variable), None) = (self.packed, self.position.variable, self.position.divide(1 << promised))
        {
            self.position = Sum { promised, ..Sum::of(variable + self.position.constant) };
        }
        self
    }
}

impl<'a> Lowering<'a> {
    /// A constant of the type that addresses are computed in. Of an `index` in two words, that is the low one.
    #[inline]
    pub fn address(&self, value: i64) -> Val<'a> {
        self.b.constant(self.index.container(), value as u64)
    }

    #[inline]
    pub fn total(&self, sum: Sum<'a>) -> Val<'a> {
        match sum.variable {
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
        Ok(View { ids, rank: ids.len.saturating_sub(3) / 2, element: self.ir.element(self.ir.type_of(value)) })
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
        Ok(Place { root, repr: shape.repr, bits, element_lanes: shape.lanes, position, packed })
    }

    /// A view on `root` with its base and offset 0, and its sizes and strides still to be set.
    #[cfg_attr(not(small), inline(always))]
    pub fn new_view(&mut self, memref: MemRef, root: Val) -> Result<View> {
        let rank = memref.shape.len;
        let view = View { ids: self.reserve(View::width(rank as usize))?, rank, element: memref.element };
        let zero = self.address(0);
        self.set(view.ids, View::ROOT, root);
        self.set(view.ids, View::BASE, zero);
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
            self.set(view.ids, view.size(dimension), self.address(self.pools.sizes.at(sizes.start + dimension).max(0)));
        }
        self.fill_in(view, MemRef { shape: List::default(), ..memref });
        Ok(view)
    }

    /// A copy of a view with what its type knows filled in. Other values stay as they are.
    pub fn refine(&mut self, ids: List<Id>, ty: Type) -> Result<List<Id>> {
        let Some(memref) = self.ir.memref(ty) else { return Ok(ids) };
        let view = View { ids: self.copy_ids(ids)?, rank: memref.shape.len, element: memref.element };
        self.fill_in(view, memref);
        Ok(view.ids)
    }

    /// Sets what a view's type knows about it.
    pub fn fill_in(&mut self, view: View, MemRef { shape, layout, .. }: MemRef) {
        self.set_known(view, view.size(0), self.ir.ints.list(shape));
        self.set_known(view, View::OFFSET, &[layout.map_or(0, |layout| layout.offset)]);
        match layout {
            Some(layout) => self.set_known(view, view.stride(0), self.ir.ints.list(layout.strides)),
            None => self.lay_out_densely(view),
        }
    }

    /// Sets the parts of a view from `first` on, except where they are dynamic.
    #[cfg_attr(not(small), inline(always))]
    fn set_known(&mut self, view: View, first: u32, parts: &[i64]) {
        for (n, &part) in parts.iter().enumerate() {
            if part != DYNAMIC {
                self.set(view.ids, first + n as u32, self.address(part));
            }
        }
    }
}
