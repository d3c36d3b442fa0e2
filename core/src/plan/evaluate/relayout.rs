//! The operations that only move elements, by tiles or by a tensor of indices.

use super::state::Evaluator;
use crate::base::{OrInternal, PerDimension, Result, fail};
use crate::ir::{OpKind, Type, Value, ops};
use crate::plan::graph::divide_up;
use crate::plan::term::Term;
use crate::plan::view::View;

/// How a packed shape holds an unpacked one.
struct Tiling {
    /// For each outer dimension of the packed shape: the unpacked dimension whose tiles it counts.
    outer: PerDimension<usize>,
    /// For each inner dimension: the unpacked dimension that it is a tile of, and its size.
    tiles: PerDimension<(usize, i64)>,
}

impl Tiling {
    fn tile_size(&self, dimension: usize) -> i64 {
        self.tiles.iter().find(|tile| tile.0 == dimension).map_or(1, |tile| tile.1)
    }
}

impl Evaluator<'_, '_> {
    fn tiling(
        &mut self,
        [unpacked, packed]: [Value; 2],
        order: Option<&[i64]>,
        tiled: &[i64],
        sizes: &[i64],
    ) -> Result<Tiling> {
        let (shape, terms) = (self.shape(unpacked)?, &self.graph.terms);
        let outer = match order.filter(|order| !order.is_empty()) {
            Some(order) => terms.collect(order.iter().map(|&dimension| dimension as usize))?,
            None => terms.collect(0..shape.len())?,
        };
        let tiling = Tiling {
            outer,
            tiles: terms.collect(tiled.iter().map(|&dimension| dimension as usize).zip(sizes.iter().copied()))?,
        };
        if sizes.contains(&0) {
            return fail!(self.reporter, Invalid, "a tile cannot be empty");
        }
        let counts = tiling.outer.iter().map(|&n| divide_up(shape.get(n).copied().unwrap_or(0), tiling.tile_size(n)));
        for (dimension, (needed, size)) in counts.chain(sizes.iter().copied()).zip(self.shape(packed)?).enumerate() {
            // There may be more tiles than the elements need.
            let size = if dimension < shape.len() { size.min(needed) } else { size };
            self.require_same_size(dimension, size, needed)?;
        }
        Ok(tiling)
    }

    pub fn pack(&mut self, op: ops::Pack) -> Result {
        let sizes = self.sizes(op.static_inner_tiles(), op.inner_tiles())?;
        let tiling = self.tiling([op.source(), op.dest()], op.outer_dims_perm(), op.inner_dims_pos(), &sizes)?;
        let (source, shape) = (self.view(op.source())?, self.shape(op.dest())?);
        let (packed, start) = (self.graph.terms.indices(&shape)?, self.graph.terms.number(0)?);
        let mut indices = self.graph.terms.collect(tiling.outer.iter().map(|_| start))?;
        let parts =
            tiling.outer.iter().map(|&n| (n, tiling.tile_size(n))).chain(tiling.tiles.iter().map(|tile| (tile.0, 1)));
        for ((dimension, stride), &part) in parts.zip(&packed) {
            let index = indices.get_mut(dimension).or_internal(self.reporter)?;
            *index = self.graph.terms.scale_and_add(part, stride, *index)?;
        }
        let padding = match op.padding_value() {
            Some(value) => self.scalar(value)?,
            None => self.graph.terms.undefined(self.graph.element(source))?,
        };
        let corner = self.graph.terms.collect(indices.iter().map(|_| 0))?;
        let value = self.embed(source, &corner, &indices, padding)?;
        let view = self.graph.generate(&shape, value)?;
        self.overwrite(op.dest(), op.op.results().iter().next(), view)
    }

    pub fn unpack(&mut self, op: ops::Unpack) -> Result {
        let sizes = self.sizes(op.static_inner_tiles(), op.inner_tiles())?;
        let tiling = self.tiling([op.dest(), op.source()], op.outer_dims_perm(), op.inner_dims_pos(), &sizes)?;
        let (source, shape) = (self.view(op.source())?, self.shape(op.dest())?);
        let (unpacked, mut indices) = (self.graph.terms.indices(&shape)?, PerDimension::new());
        for (dimension, is_outer) in
            tiling.outer.iter().map(|&n| (n, true)).chain(tiling.tiles.iter().map(|tile| (tile.0, false)))
        {
            let index = *unpacked.get(dimension).or_internal(self.reporter)?;
            let (tile, within) = self.graph.terms.divide(index, tiling.tile_size(dimension))?;
            self.graph.terms.append(&mut indices, if is_outer { tile } else { within })?;
        }
        let value = self.graph.read(source, &indices)?;
        let view = self.graph.generate(&shape, value)?;
        self.overwrite(op.dest(), op.op.results().iter().next(), view)
    }

    pub fn gather(&mut self, op: ops::TensorGather) -> Result {
        let source = self.view(op.source())?;
        let (shape, indices) = self.indirect(source, op.indices(), op.gather_dims(), op.result())?;
        let value = self.graph.read(source, &indices)?;
        let view = self.graph.generate(&shape, value)?;
        self.define(op.result(), view)
    }

    pub fn scatter(&mut self, op: ops::TensorScatter) -> Result {
        let (source, destination) = (self.view(op.source())?, self.view(op.dest())?);
        let mut whole = self.own_tensor(destination)?;
        let (shape, indices) = self.indirect(whole, op.indices(), op.scatter_dims(), op.source())?;
        let expected = self.graph.whole(source.tensor, &shape)?;
        self.require_same_shape(source.layout, expected.layout)?;
        if !shape.contains(&0) && self.graph.count(whole.layout) > 0 {
            let (address, value) = (self.graph.address(whole.layout, &indices)?, self.graph.read_each(source)?);
            whole.tensor = self.graph.scatter(whole.tensor, source.layout.shape, address, value)?;
        }
        self.define(op.result(), whole)
    }

    /// The shape of `slices`, which are the parts of `whole` that a tensor of coordinates picks, and where each of
    /// their elements is in `whole`.
    fn indirect(
        &mut self,
        whole: View,
        coordinates: Value,
        picked: &[i64],
        slices: Value,
    ) -> Result<(PerDimension<i64>, PerDimension<Term>)> {
        let coordinates = self.view(coordinates)?;
        let (mut shape, sizes) = (self.graph.shape(coordinates.layout), self.graph.shape(whole.layout));
        shape.pop();
        let (batch, position_of) =
            (shape.len(), |dimension: usize| picked.iter().position(|&it| it as usize == dimension));
        let keeps_units = self.ir.shape(self.ir.type_of(slices)).len() == batch + sizes.len();
        let (mut at, mut indices) = (self.graph.terms.indices(&shape)?, PerDimension::new());
        for (dimension, &size) in sizes.iter().enumerate() {
            let index = match position_of(dimension) {
                Some(position) => {
                    let position = self.graph.terms.number(position as i64)?;
                    at.truncate(batch);
                    self.graph.terms.append(&mut at, position)?;
                    let coordinate = self.graph.read(coordinates, &at)?;
                    let is_index = self.graph.terms.ty(coordinate) == Type::INDEX;
                    if is_index {
                        coordinate
                    } else {
                        self.graph.terms.apply(OpKind::IndexCast, Type::INDEX, &[coordinate])?
                    }
                }
                None => self.graph.terms.index(shape.len() as u32, size)?,
            };
            self.graph.terms.append(&mut indices, index)?;
            if keeps_units || position_of(dimension).is_none() {
                self.graph.terms.append(&mut shape, position_of(dimension).map_or(size, |_| 1))?;
            }
        }
        Ok((shape, indices))
    }
}
