//! Vectors to and from memory. Every kind of access is a list of contiguous runs, each with a place and a condition.

use super::View;
use super::address::Place;
use crate::base::{PerDimension, Result};
use crate::convert::Shape;
use crate::ir::{AffineStep, Key, Op, OpKind, Value};
use crate::lower::state::{Lowering, Predicate};
use crate::lower::vector::{Lanes, coordinate, divisor};
use crate::spv::Val;

/// Gives the place of the run with this number, and whether it is accessed.
type Locator<'s, 'a> = &'s mut dyn FnMut(&mut Lowering<'a>, u32) -> Result<(Place<'a>, Val<'a>)>;

/// Says whether the lane of the mask with this number is set.
type Mask<'s, 'a> = &'s dyn Fn(&Lowering<'a>, u32) -> Val<'a>;

/// Which way a vector goes.
#[derive(Clone, Copy)]
enum Direction {
    /// With the lanes, repeated as needed, that stand in for those that are not read.
    Read(Shape, Option<Lanes>),
    Write(Lanes),
}

/// A vector at a place in a view.
#[derive(Clone, Copy)]
struct Tile<'a> {
    view: View,
    vector: Value,
    start: Place<'a>,
    /// The operand that is the first index.
    first_index: usize,
}

/// One dimension of a vector in memory.
#[derive(Clone, Copy)]
struct Axis {
    /// The memref's dimension that it runs along, unless it is broadcast.
    along: Option<u32>,
    in_bounds: bool,
}

impl<'a> Lowering<'a> {
    pub fn transfer(&mut self, op: &Op) -> Result {
        use OpKind::*;
        let memref = usize::from(matches!(op.kind, VectorStore | AffineVectorStore | TransferWrite));
        let view = self.view(self.operand(op, memref))?;
        let after_indices = |n| self.operands_from(op, memref + 1 + view.rank as usize).get(n).copied();
        let (stored, padding, mask) = match op.kind {
            VectorStore | AffineVectorStore => (Some(self.operand(op, 0)), None, None),
            TransferWrite => (Some(self.operand(op, 0)), None, after_indices(0)),
            MaskedStore | CompressStore => (after_indices(1), None, after_indices(0)),
            Scatter => (after_indices(2), None, after_indices(1)),
            TransferRead => (None, after_indices(0), after_indices(1)),
            MaskedLoad | ExpandLoad => (None, after_indices(1), after_indices(0)),
            Gather => (None, after_indices(2), after_indices(1)),
            _ => (None, None, None),
        };
        let (vector, offsets) = (stored.unwrap_or(op.first_result), after_indices(0).unwrap_or_default());
        // A write to a tensor has the new tensor as its result, and is refused here.
        let result = op.results().iter().next().map(|result| self.shape(self.ir.type_of(result))).transpose()?;
        let direction = match result {
            Some(shape) => Direction::Read(shape, self.lanes_if(padding)?),
            None => Direction::Write(self.lanes(vector)?),
        };
        let outer_mask = self.mask.take();
        let (masks, start) = ([self.lanes_if(mask)?, self.lanes_if(outer_mask)?], self.place_of(op, memref)?);
        let is_set = |this: &Self, lane| {
            masks.iter().flatten().fold(this.b.boolean(true), |set, &mask| set & this.lane(mask, lane).low())
        };
        let inner_stride =
            if view.rank == 0 { self.address(1) } else { self.val(view.ids, view.stride(view.rank - 1)) };
        match op.kind {
            Gather | Scatter => {
                let offsets = self.lanes(offsets)?;
                self.access(op, direction, 1, &mut |this, lane| {
                    let offset = this.cast(IndexCast, this.lane(offsets, lane), this.index)?;
                    Ok((start.step(offset.low(), inner_stride), is_set(this, lane)))
                })
            }
            ExpandLoad | CompressStore => {
                let mut taken = self.address(0);
                self.access(op, direction, 1, &mut |this, lane| {
                    let (place, set) = (start.step(taken, inner_stride), is_set(this, lane));
                    taken = taken + set.select(this.address(1), 0);
                    Ok((place, set))
                })
            }
            _ => {
                let tile = Tile { view, vector, start, first_index: memref + 1 };
                self.access_tile(op, direction, tile, masks.iter().any(Option::is_some).then_some(&is_set))
            }
        }
    }

    /// A box of elements: its dimensions run along the memref's last ones, or as its permutation map says.
    fn access_tile(&mut self, op: &Op, direction: Direction, tile: Tile<'a>, is_set: Option<Mask<'_, 'a>>) -> Result {
        let Tile { view, start, .. } = tile;
        let axes = self.axes(op, tile);
        let sizes = self.ir.shape(self.ir.type_of(tile.vector)).get(..axes.len()).unwrap_or_default();
        let stride = |this: &Self, along| this.val(view.ids, view.stride(along));
        let row = match (axes.last(), sizes.last()) {
            (Some(&Axis { along: Some(along), in_bounds: true }), Some(&size))
                if is_set.is_none() && stride(self, along).constant() == Some(1) =>
            {
                size as u32
            }
            _ => 1,
        };
        self.access(op, direction, row.saturating_mul(start.element_lanes), &mut |this, run| {
            let (mut place, mut accessed, mut mask_lane) = (start, this.b.boolean(true), 0);
            this.spend((view.rank / 4).into())?;
            // A mask's dimensions are in the memref's order.
            for along in 0..view.rank {
                let Some((n, axis)) = axes.iter().enumerate().find(|(_, axis)| axis.along == Some(along)) else {
                    continue;
                };
                let offset = coordinate(sizes, n, run * row);
                place = place.step(this.address(offset.into()), stride(this, along));
                mask_lane = mask_lane * sizes.get(n).map_or(1, |&size| size as u32) + offset;
                if !axis.in_bounds {
                    let first = this.num(this.operand(op, tile.first_index + along as usize))?;
                    let index = this.compute(OpKind::AddI, &[first, this.integer(this.index, offset.into())])?;
                    let size = this.as_index(this.val(view.ids, view.size(along)));
                    accessed = accessed & this.compare(Predicate::Below, index, size);
                }
            }
            Ok((place, is_set.map_or(accessed, |is_set| accessed & is_set(this, mask_lane))))
        })
    }

    fn axes(&self, op: &Op, Tile { view, vector, .. }: Tile) -> PerDimension<Axis> {
        let mut axes = PerDimension::new();
        if matches!(op.kind, OpKind::TransferRead | OpKind::TransferWrite) {
            let steps = self.ir.affine_steps.list(self.ir.map(op, Key::Map).steps);
            for (n, step) in steps.iter().enumerate() {
                let along = if let AffineStep::Input(along) = *step { Some(along) } else { None };
                let _ = axes.push(Axis { along, in_bounds: self.ir.ints(op, Key::InBounds).get(n) == Some(&1) });
            }
        } else {
            let rank =
                self.ir.shape(self.ir.type_of(vector)).len().saturating_sub(self.ir.shape(view.element).len()) as u32;
            for n in 0..rank {
                let _ = axes.push(Axis { along: (view.rank + n).checked_sub(rank), in_bounds: true });
            }
        }
        axes
    }

    /// Moves a vector in runs of `length` lanes.
    fn access(&mut self, op: &Op, direction: Direction, length: u32, locate: Locator<'_, 'a>) -> Result {
        let per_run = divisor(length);
        let (shape, padding) = match direction {
            Direction::Read(shape, padding) => (shape, padding),
            Direction::Write(value) => {
                return (0..value.shape.lanes / per_run).try_for_each(|run| {
                    let ((place, accessed), lanes) =
                        (locate(self, run)?, self.pick(value, length, &|n| run * length + n)?);
                    let mut stored = self.spend(1);
                    self.b.when(accessed, &mut || stored = stored.and_then(|()| self.store(place, lanes)));
                    stored
                });
            }
        };
        let mut current = None;
        let vector = self.build(shape, &mut |this, lane| {
            let run = match current.filter(|_| lane % per_run != 0) {
                Some(run) => run,
                None => {
                    let (place, accessed) = locate(this, lane / per_run)?;
                    let padding = padding
                        .map(|padding| this.pick(padding, length, &|n| (lane + n) % divisor(padding.shape.lanes)));
                    this.load_if(accessed, place, Shape { lanes: length, ..shape }, padding.transpose()?)?
                }
            };
            current = Some(run);
            Ok(this.lane(run, lane % per_run))
        })?;
        self.bind(op.first_result, vector.ids);
        Ok(())
    }

    fn load_if(&mut self, accessed: Val<'a>, place: Place<'a>, shape: Shape, padding: Option<Lanes>) -> Result<Lanes> {
        match (accessed.constant(), padding) {
            (Some(0), Some(padding)) => Ok(padding),
            (None, Some(padding)) => {
                let branch = self.b.begin_if(accessed);
                let loaded = self.load(place, shape)?;
                self.b.end_if_without_else(branch);
                Ok(Lanes { shape, ids: self.merge(branch, loaded.ids, padding.ids)? })
            }
            _ => self.load(place, shape),
        }
    }
}
