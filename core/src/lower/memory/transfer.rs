//! Vectors to and from memory. Every kind of access is a list of contiguous runs, each with a place and a condition.

use super::layer::Memory;
use super::place::Place;
use super::view::{Subscript, View};
use crate::base::{OrInternal, PerDimension, Result, collect_dimensions};
use crate::convert::Shape;
use crate::ir::ops::{self, CmpIPredicate, OpView};
use crate::ir::{AffineMap, AffineStep, OpKind, Value};
use crate::lower::dispatch::lowers;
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

/// Which way a vector goes.
#[derive(Clone, Copy)]
enum Direction {
    /// With the lanes, repeated as needed, that stand in for those that are not read.
    Read {
        result: Value,
        padding: Option<Value>,
    },
    Write(Value),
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
        Self { direction: Direction::Read { result, padding }, start, masks: (None, None) }
    }

    fn write(value: Value, start: Subscript<'a>) -> Self {
        Self { direction: Direction::Write(value), start, masks: (None, None) }
    }

    fn masked(self, own: Option<Value>, outer: Option<Lanes>) -> Self {
        Self { masks: (own, outer), ..self }
    }

    fn vector(self) -> Value {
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

/// Gives the place of the run with this number, and whether it is accessed.
type Locator<'s, 'a> = &'s mut dyn FnMut(u32) -> Result<(Place<'a>, Val<'a>)>;

impl<'a> Memory<'a> {
    fn vector_load(&self, op: ops::VectorLoad) -> Result {
        self.move_tile(Transfer::read(op.result(), None, Subscript::new(op.base(), op.indices(), op.alignment())))
    }

    fn vector_store(&self, op: ops::VectorStore) -> Result {
        self.move_tile(Transfer::write(op.value_to_store(), Subscript::new(op.base(), op.indices(), op.alignment())))
    }

    fn affine_vector_load(&self, op: ops::AffineVectorLoad) -> Result {
        self.move_tile(Transfer::read(op.result(), None, Subscript::affine(op.memref(), op.map(), op.indices())))
    }

    fn affine_vector_store(&self, op: ops::AffineVectorStore) -> Result {
        self.move_tile(Transfer::write(op.value(), Subscript::affine(op.memref(), op.map(), op.indices())))
    }

    /// `vector.maskedload` and `vector.expandload`.
    fn masked_load(&self, op: ops::MaskedLoad) -> Result {
        let start = Subscript::new(op.base(), op.indices(), op.alignment());
        let transfer = Transfer::read(op.result(), Some(op.pass_thru()), start).masked(Some(op.mask()), None);
        if op.operation().kind == OpKind::ExpandLoad {
            self.move_compressed(transfer)
        } else {
            self.move_tile(transfer)
        }
    }

    /// `vector.maskedstore` and `vector.compressstore`.
    fn masked_store(&self, op: ops::MaskedStore) -> Result {
        let start = Subscript::new(op.base(), op.indices(), op.alignment());
        let transfer = Transfer::write(op.value_to_store(), start).masked(Some(op.mask()), None);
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
            Transfer::read(op.result(), Some(op.pass_thru()), start).masked(Some(op.mask()), mask),
            op.indices(),
        )
    }

    fn scatter(&self, op: ops::Scatter) -> Result {
        let start = Subscript::new(op.base(), op.offsets(), op.alignment());
        self.move_indexed(Transfer::write(op.value_to_store(), start).masked(Some(op.mask()), None), op.indices())
    }

    fn unmasked_transfer_read(&self, op: ops::TransferRead) -> Result {
        self.transfer_read(op, None)
    }

    pub(in crate::lower) fn transfer_read(&self, op: ops::TransferRead, mask: Option<Lanes>) -> Result {
        let transfer = Transfer::read(op.vector(), Some(op.padding()), Subscript::new(op.base(), op.indices(), None));
        self.move_permuted(transfer.masked(op.mask(), mask), op.permutation_map(), op.in_bounds())
    }

    fn unmasked_transfer_write(&self, op: ops::TransferWrite) -> Result {
        self.transfer_write(op, None)
    }

    pub(in crate::lower) fn transfer_write(&self, op: ops::TransferWrite, mask: Option<Lanes>) -> Result {
        // A write to a tensor has the new tensor as its result, and is refused here.
        op.result().map(|tensor| self.values.shape_of(tensor)).transpose()?;
        let transfer = Transfer::write(op.value_to_store(), Subscript::new(op.base(), op.indices(), None));
        self.move_permuted(transfer.masked(op.mask(), mask), op.permutation_map(), op.in_bounds())
    }

    /// Whether a lane is set in all of a transfer's masks.
    fn is_set(&self, Transfer { masks: (own, outer), .. }: Transfer, lane: u32) -> Result<Val<'a>> {
        let masks = self.values.optional_lanes(own)?.into_iter().chain(outer);
        Ok(masks.fold(self.b.boolean(true), |set, mask| set & self.values.lane(mask, lane).low()))
    }

    fn inner_stride(&self, view: View) -> Val<'a> {
        view.rank.checked_sub(1).map_or_else(|| self.address(1), |last| self.part(view, view.stride(last)))
    }

    /// Each lane has its own offset from the start.
    fn move_indexed(&self, transfer: Transfer, offsets: Value) -> Result {
        let (start, stride) = (self.place(transfer.start)?, self.inner_stride(self.view(transfer.start.memref)?));
        let offsets = self.values.lanes(offsets)?;
        self.move_runs(transfer.direction, 1, &mut |lane| {
            let offset = self.math.cast(OpKind::ExtSI, self.values.lane(offsets, lane), self.values.index)?;
            Ok((start.step(offset.low(), stride), self.is_set(transfer, lane)?))
        })
    }

    /// The lanes that are set lie next to one another.
    fn move_compressed(&self, transfer: Transfer) -> Result {
        let (start, stride) = (self.place(transfer.start)?, self.inner_stride(self.view(transfer.start.memref)?));
        let mut taken = self.address(0);
        self.move_runs(transfer.direction, 1, &mut |lane| {
            let (place, set) = (start.step(taken, stride), self.is_set(transfer, lane)?);
            taken = taken + set.select(self.address(1), 0);
            Ok((place, set))
        })
    }

    /// The vector's dimensions run along the memref's last ones.
    fn move_tile(&self, transfer: Transfer) -> Result {
        let view = self.view(transfer.start.memref)?;
        let rank = self.ir.shape_of(transfer.vector()).len().saturating_sub(self.ir.shape(view.element).len()) as u32;
        let axes = (0..rank).map(|n| Axis { along: (view.rank + n).checked_sub(rank), in_bounds: true });
        // Unlike a transfer, it promises no bounds, and in a buffer it would run on into the next row.
        let start = self.place(transfer.start)?;
        let start = if rank > 0 { start.linear() } else { start };
        self.move_box(transfer, start, view, &collect_dimensions(axes).or_internal(self.reporter)?)
    }

    /// The vector's dimensions run as a permutation map says.
    fn move_permuted(&self, transfer: Transfer, permutation: AffineMap, in_bounds: &[i64]) -> Result {
        let axes = self.ir.affine_steps.list(permutation.steps).iter().enumerate().map(|(n, step)| Axis {
            along: if let AffineStep::Input(along) = *step { Some(along) } else { None },
            in_bounds: in_bounds.get(n) == Some(&1),
        });
        self.move_box(
            transfer,
            self.place(transfer.start)?,
            self.view(transfer.start.memref)?,
            &collect_dimensions(axes).or_internal(self.reporter)?,
        )
    }

    fn move_box(&self, transfer: Transfer, start: Place<'a>, view: View, axes: &PerDimension<Axis>) -> Result {
        let sizes = self.ir.shape_of(transfer.vector()).get(..axes.len()).or_internal(self.reporter)?;
        let is_masked = transfer.masks.0.is_some() || transfer.masks.1.is_some();
        let stride = |along| self.part(view, view.stride(along));
        let row = match (axes.last(), sizes.last()) {
            (Some(&Axis { along: Some(along), in_bounds: true }), Some(&size))
                if !is_masked && stride(along).constant() == Some(1) =>
            {
                size as u32
            }
            _ => 1,
        };
        self.move_runs(transfer.direction, row.saturating_mul(start.element_lanes), &mut |run| {
            let (mut place, mut accessed, mut mask_lane) = (start, self.b.boolean(true), 0);
            self.values.spend((view.rank / 4).into())?;
            // A mask's dimensions are in the memref's order.
            for along in 0..view.rank {
                let mut dimensions = axes.iter().zip(sizes).enumerate();
                let Some((n, (axis, &size))) = dimensions.find(|(_, (axis, _))| axis.along == Some(along)) else {
                    continue;
                };
                let offset = coordinate(sizes, n, run * row);
                place = self.step_along(place, view, along, self.address(offset.into()));
                mask_lane = mask_lane * size as u32 + offset;
                if !axis.in_bounds {
                    let first =
                        self.values.num(*transfer.start.indices.get(along as usize).or_internal(self.reporter)?)?;
                    let index = self.math.compute(OpKind::AddI, &[first, self.values.small_index(offset.into())])?;
                    let size = self.as_index(self.part(view, view.size(along)));
                    accessed = accessed & index.compare_by(CmpIPredicate::Ult, size);
                }
            }
            Ok((place, if is_masked { accessed & self.is_set(transfer, mask_lane)? } else { accessed }))
        })
    }

    /// Moves a vector in runs of `length` lanes.
    fn move_runs(&self, direction: Direction, length: u32, locate: Locator<'_, 'a>) -> Result {
        match direction {
            Direction::Read { result, padding } => {
                let (shape, padding) = (self.values.shape_of(result)?, self.values.optional_lanes(padding)?);
                self.values.define_lanes(result, self.load_runs(shape, padding, length, locate))
            }
            Direction::Write(value) => self.store_runs(self.values.lanes(value)?, length, locate),
        }
    }

    fn store_runs(&self, value: Lanes, length: u32, locate: Locator<'_, 'a>) -> Result {
        (0..value.shape.lanes / self.values.divisor(length)?).try_for_each(|run| {
            let ((place, accessed), lanes) = (locate(run)?, self.values.pick(value, length, &|n| run * length + n)?);
            let mut stored = self.values.spend(1);
            self.b.when(accessed, &mut || stored = stored.and_then(|()| self.store(place, lanes)));
            stored
        })
    }

    fn load_runs(&self, shape: Shape, padding: Option<Lanes>, length: u32, locate: Locator<'_, 'a>) -> Result<Lanes> {
        let (per_run, mut current) = (self.values.divisor(length)?, None);
        self.values.build(shape, &mut |lane| {
            let run = match current.filter(|_| lane % per_run != 0) {
                Some(run) => run,
                None => {
                    let (place, accessed) = locate(lane / per_run)?;
                    let padding = padding.map(|padding| {
                        let period = self.values.divisor(padding.shape.lanes)?;
                        self.values.pick(padding, length, &|n| (lane + n) % period)
                    });
                    self.load_if(accessed, place, Shape { lanes: length, ..shape }, padding.transpose()?)?
                }
            };
            current = Some(run);
            Ok(self.values.lane(run, lane % per_run))
        })
    }

    fn load_if(&self, accessed: Val<'a>, place: Place<'a>, shape: Shape, padding: Option<Lanes>) -> Result<Lanes> {
        match (accessed.constant(), padding) {
            (Some(0), Some(padding)) => Ok(padding),
            (None, Some(padding)) => {
                let branch = self.b.begin_if(accessed);
                let loaded = self.load(place, shape)?;
                self.b.end_if_without_else(branch);
                Ok(Lanes { shape, ids: self.values.merge(branch, loaded.ids, padding.ids)? })
            }
            _ => self.load(place, shape),
        }
    }
}
