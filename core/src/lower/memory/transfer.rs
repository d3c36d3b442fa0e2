//! Vectors to and from memory. Every kind of access is a list of contiguous runs, each with a place and a condition.

use super::layer::Memory;
use super::place::Place;
use super::runs::{Direction, Runs};
use super::view::{Subscript, View};
use crate::analysis::WIDEST_BITS;
use crate::base::{OrInternal, PerDimension, Result, collect_dimensions};
use crate::ir::ops::{self, CmpIPredicate, OpView};
use crate::ir::{AffineMap, AffineStep, OpKind, Value};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::lower::values::{Lanes, coordinate};
use crate::spv::Val;

lowers! { Memory:
    VectorLoad => Memory::vector_load,
    VectorStore => Memory::vector_store,
    AffineVectorLoad => Memory::affine_vector_load,
    AffineVectorStore => Memory::affine_vector_store,
    MaskedLoad => Memory::masked_load,
    MaskedStore => Memory::masked_store,
    Gather => Memory::unmasked_gather,
    Scatter => Memory::scatter,
    TransferRead => Memory::unmasked_transfer_read,
    TransferWrite => Memory::unmasked_transfer_write,
}

/// A vector, and where in memory it starts.
#[derive(Clone, Copy)]
struct Transfer<'a> {
    direction: Direction,
    start: Subscript<'a>,
    /// The operation's own mask, and that of a `vector.mask` around it.
    masks: (Option<Value>, Option<Lanes>),
}

impl<'a> Transfer<'a> {
    fn read(result: Value, padding: Option<Value>, start: Subscript<'a>) -> Self {
        Self {
            direction: Direction::Read { result, padding },
            start: Subscript { is_start: true, ..start },
            masks: (None, None),
        }
    }

    fn write(value: Value, start: Subscript<'a>) -> Self {
        Self { direction: Direction::Write(value), start: Subscript { is_start: true, ..start }, masks: (None, None) }
    }

    fn masked(self, own: Option<Value>, outer: Option<Lanes>) -> Self {
        Self { masks: (own, outer), ..self }
    }

    fn vector(&self) -> Value {
        let (Direction::Read { result: vector, .. } | Direction::Write(vector)) = self.direction;
        vector
    }
}

/// One dimension of a vector in memory.
#[derive(Clone, Copy)]
struct Axis {
    /// The memref's dimension that it runs along, unless it is broadcast.
    along: Option<u32>,
    in_bounds: bool,
}

impl<'a> Memory<'a> {
    fn vector_load(&self, op: ops::VectorLoad) -> Result {
        self.move_tile(&Transfer::read(op.result(), None, Subscript::new(op.base(), op.indices(), op.alignment())))
    }

    fn vector_store(&self, op: ops::VectorStore) -> Result {
        self.move_tile(&Transfer::write(op.value_to_store(), Subscript::new(op.base(), op.indices(), op.alignment())))
    }

    fn affine_vector_load(&self, op: ops::AffineVectorLoad) -> Result {
        self.move_tile(&Transfer::read(op.result(), None, Subscript::affine(op.memref(), op.map(), op.indices())))
    }

    fn affine_vector_store(&self, op: ops::AffineVectorStore) -> Result {
        self.move_tile(&Transfer::write(op.value(), Subscript::affine(op.memref(), op.map(), op.indices())))
    }

    /// `vector.maskedload` and `vector.expandload`.
    fn masked_load(&self, op: ops::MaskedLoad) -> Result {
        let start = Subscript::new(op.base(), op.indices(), op.alignment());
        let transfer = &Transfer::read(op.result(), Some(op.pass_thru()), start).masked(Some(op.mask()), None);
        if op.operation().kind == OpKind::ExpandLoad {
            self.move_compressed(transfer)
        } else {
            self.move_tile(transfer)
        }
    }

    /// `vector.maskedstore` and `vector.compressstore`.
    fn masked_store(&self, op: ops::MaskedStore) -> Result {
        let start = Subscript::new(op.base(), op.indices(), op.alignment());
        let transfer = &Transfer::write(op.value_to_store(), start).masked(Some(op.mask()), None);
        if op.operation().kind == OpKind::CompressStore {
            self.move_compressed(transfer)
        } else {
            self.move_tile(transfer)
        }
    }

    fn unmasked_gather(&self, op: ops::Gather) -> Result {
        self.gather(op, None)
    }

    pub(in crate::lower) fn gather(&self, op: ops::Gather, mask: Option<Lanes>) -> Result {
        let start = Subscript::new(op.base(), op.offsets(), op.alignment());
        self.move_indexed(
            &Transfer::read(op.result(), Some(op.pass_thru()), start).masked(Some(op.mask()), mask),
            op.indices(),
        )
    }

    fn scatter(&self, op: ops::Scatter) -> Result {
        let start = Subscript::new(op.base(), op.offsets(), op.alignment());
        self.move_indexed(&Transfer::write(op.value_to_store(), start).masked(Some(op.mask()), None), op.indices())
    }

    fn unmasked_transfer_read(&self, op: ops::TransferRead) -> Result {
        self.transfer_read(op, None)
    }

    pub(in crate::lower) fn transfer_read(&self, op: ops::TransferRead, mask: Option<Lanes>) -> Result {
        let transfer = Transfer::read(op.vector(), Some(op.padding()), Subscript::new(op.base(), op.indices(), None));
        self.move_permuted(&transfer.masked(op.mask(), mask), op.permutation_map(), op.in_bounds())
    }

    fn unmasked_transfer_write(&self, op: ops::TransferWrite) -> Result {
        self.transfer_write(op, None)
    }

    pub(in crate::lower) fn transfer_write(&self, op: ops::TransferWrite, mask: Option<Lanes>) -> Result {
        // A write to a tensor has the new tensor as its result, and is refused here.
        op.result().map(|tensor| self.values.shape_of(tensor)).transpose()?;
        let transfer = Transfer::write(op.value_to_store(), Subscript::new(op.base(), op.indices(), None));
        self.move_permuted(&transfer.masked(op.mask(), mask), op.permutation_map(), op.in_bounds())
    }

    /// Whether a lane is set in all of a transfer's masks.
    fn is_set(&self, &Transfer { masks: (own, outer), .. }: &Transfer, lane: u32) -> Result<Val<'a>> {
        let masks = [self.values.optional_lanes(own)?, outer];
        Ok(masks.iter().flatten().fold(self.b.boolean(true), |set, &mask| set & self.values.lane(mask, lane).low()))
    }

    fn inner_stride(&self, view: View) -> Val<'a> {
        view.rank.checked_sub(1).map_or_else(|| self.address(1), |last| self.part(view, view.stride(last)))
    }

    /// Each lane has its own offset from the start.
    fn move_indexed(&self, transfer: &Transfer, offsets: Value) -> Result {
        let (start, stride) = (self.place(&transfer.start)?, self.inner_stride(self.view(transfer.start.memref)?));
        let offsets = self.values.lanes(offsets)?;
        self.move_runs(transfer.direction, Runs::of(1), &mut |lane| {
            let offset = self.math.cast(OpKind::ExtSI, self.values.lane(offsets, lane), self.values.index)?;
            Ok((start.stepped(offset.low(), stride), self.is_set(transfer, lane)?))
        })
    }

    /// The lanes that are set lie next to one another.
    fn move_compressed(&self, transfer: &Transfer) -> Result {
        let (start, stride) = (self.place(&transfer.start)?, self.inner_stride(self.view(transfer.start.memref)?));
        let mut taken = self.address(0);
        self.move_runs(transfer.direction, Runs::of(1), &mut |lane| {
            let (place, set) = (start.stepped(taken, stride), self.is_set(transfer, lane)?);
            taken = taken + set.select(self.address(1), 0);
            Ok((place, set))
        })
    }

    /// The vector's dimensions run along the memref's last ones.
    fn move_tile(&self, transfer: &Transfer) -> Result {
        let view = self.view(transfer.start.memref)?;
        let rank = self.ir.shape_of(transfer.vector()).len().saturating_sub(self.ir.shape(view.element).len()) as u32;
        let axes = (0..rank).map(|n| Axis { along: (view.rank + n).checked_sub(rank), in_bounds: true });
        let mut start = self.place(&transfer.start)?;
        // Unlike a transfer, a tile promises no bounds, and in a buffer it would run on into the next row.
        start.coordinates = start.coordinates.filter(|_| rank == 0);
        self.move_box(transfer, &start, view, &collect_dimensions(axes).or_internal(self.reporter)?)
    }

    /// The vector's dimensions run as a permutation map says.
    fn move_permuted(&self, transfer: &Transfer, permutation: AffineMap, in_bounds: &[i64]) -> Result {
        let axes = self.ir.affine_steps.list(permutation.steps).iter().enumerate().map(|(n, step)| Axis {
            along: if let AffineStep::Input(along) = *step { Some(along) } else { None },
            in_bounds: in_bounds.get(n) == Some(&1),
        });
        self.move_box(
            transfer,
            &self.place(&transfer.start)?,
            self.view(transfer.start.memref)?,
            &collect_dimensions(axes).or_internal(self.reporter)?,
        )
    }

    fn move_box(&self, transfer: &Transfer, start: &Place<'a>, view: View, axes: &PerDimension<Axis>) -> Result {
        let sizes = self.ir.shape_of(transfer.vector()).get(..axes.len()).or_internal(self.reporter)?;
        let (is_masked, element_lanes) = (self.is_masked(transfer)?, self.values.divisor(start.element_lanes)?);
        let runs = self.runs_of(transfer, start, view, axes, sizes)?;
        self.move_runs(transfer.direction, runs, &mut |lane| {
            let (mut place, mut accessed, mut mask_lane) = (*start, self.b.boolean(true), 0);
            self.values.spend((view.rank / 4).into())?;
            // A mask's dimensions are in the memref's order.
            for along in 0..view.rank {
                let mut dimensions = axes.iter().zip(sizes).enumerate();
                let Some((n, (axis, &size))) = dimensions.find(|(_, (axis, _))| axis.along == Some(along)) else {
                    continue;
                };
                let offset = coordinate(sizes, n, lane / element_lanes);
                self.step_along(&mut place, view, along, self.address(offset.into()));
                mask_lane = mask_lane * size as u32 + offset;
                if !axis.in_bounds {
                    let first = self.first_index(transfer, along)?;
                    let index = self.math.on_integers(OpKind::AddI, first, self.values.small_index(offset.into()));
                    let size = self.as_index(self.part(view, view.size(along)));
                    accessed = accessed & index.compare_by(CmpIPredicate::Ult, size);
                }
            }
            Ok((place, if is_masked { accessed & self.is_set(transfer, mask_lane)? } else { accessed }))
        })
    }

    fn first_index(&self, transfer: &Transfer, along: u32) -> Result<Num<'a>> {
        self.values.num(*transfer.start.indices.get(along as usize).or_internal(self.reporter)?)
    }

    /// Whether some lane may be clear in a mask.
    fn is_masked(&self, &Transfer { masks: (own, outer), .. }: &Transfer) -> Result<bool> {
        let may_be_clear =
            |mask: Lanes| (0..mask.ids().len).any(|n| self.values.val(mask.ids(), n).constant() != Some(1));
        Ok(self.values.optional_lanes(own)?.into_iter().chain(outer).any(may_be_clear))
    }

    /// The longest runs that are worth moving as one.
    fn runs_of(
        &self,
        transfer: &Transfer,
        start: &Place<'a>,
        view: View,
        axes: &[Axis],
        sizes: &[i64],
    ) -> Result<Runs> {
        let stride = |axis: &Axis| self.part(view, view.stride(axis.along?)).constant();
        let (is_masked, singly) = (self.is_masked(transfer)?, Runs::of(start.element_lanes));
        let can_widen = start.packed && self.b.simplifies();
        let mut inward = axes.iter().zip(sizes.iter().map(|&size| size as u32)).rev();
        // A transposed vector has its neighbours in memory along an outer dimension.
        let mut step = 1u32;
        let (axis, mut row) = loop {
            match inward.next() {
                Some((axis, size)) if stride(axis) == Some(1) && (size > 1 || !can_widen) => break (axis, size),
                Some((_, size)) if can_widen && start.element_lanes == 1 => step = step.saturating_mul(size),
                _ => return Ok(singly),
            }
        };
        if axis.in_bounds && !is_masked {
            for (outer, size) in inward.filter(|_| can_widen) {
                if !outer.in_bounds || stride(outer) != Some(row.into()) {
                    break;
                }
                row = row.saturating_mul(size);
            }
            return Ok(Runs { length: row.saturating_mul(start.element_lanes), step, is_divisible: false });
        }
        // A run with conditions is one wide access, and at least a word.
        let most = (WIDEST_BITS / self.values.divisor(start.bits)?).min(1 << row.trailing_zeros().min(7));
        let is_aligned = |&length: &u32| matches!(start.position.divide(length), Some((_, 0)));
        let lengths = [most, most / 2, most / 4].into_iter().filter(|&length| length > 1 && length * start.bits >= 32);
        let Some(length) = lengths.filter(|_| can_widen && start.element_lanes == 1).find(is_aligned) else {
            return Ok(singly);
        };
        let along = axis.along.or_internal(self.reporter)?;
        let is_multiple = |value: Val| u32::from(value.known().trailing_zeros) >= length.trailing_zeros();
        let is_all_or_none = !is_masked
            && is_multiple(self.part(view, view.size(along)))
            && is_multiple(self.first_index(transfer, along)?.low());
        Ok(Runs { length, step, is_divisible: !is_all_or_none })
    }
}
