//! The operations that only move elements, by tiles or by a tensor of indices.

use super::state::Evaluator;
use crate::base::{List, OrInternal, Result, fail};
use crate::ir::{Op, OpKind, Type, Value, ops};
use crate::plan::shape::{Shape, divide_up};
use crate::plan::term::{Term, Terms};
use crate::plan::view::View;

/// How a packed shape holds an unpacked one.
struct Tiling<'ir> {
    rank: u32,
    /// For each outer dimension of the packed shape: the unpacked dimension whose tiles it counts. It may be left out.
    outer: &'ir [i64],
    /// For each inner dimension: the unpacked dimension that it is a tile of, and its size.
    inner: &'ir [i64],
    sizes: Shape,
}

impl Tiling<'_> {
    /// For a dimension of the packed shape: the unpacked one that it is a part of, and the size of that one's tile.
    fn part(&self, terms: &Terms, packed: u32) -> Result<(u32, i64)> {
        let dimension = match packed.checked_sub(self.rank) {
            Some(inner) => self.inner.get(inner as usize).copied(),
            None => self.outer.get(packed as usize).copied().or(Some(packed.into())),
        };
        let dimension = dimension.filter(|&it| it < self.rank.into()).or_internal(terms.reporter)?;
        let tile = self.inner.iter().position(|&tiled| tiled == dimension);
        Ok((dimension as u32, tile.map_or(1, |tile| terms.int(self.sizes, tile as u32))))
    }

    fn packed_rank(&self) -> u32 {
        self.rank + self.sizes.len
    }
}

impl Evaluator<'_, '_> {
    fn tiling<'ir>(
        &self,
        unpacked: Value,
        packed: Value,
        outer: Option<&'ir [i64]>,
        inner: &'ir [i64],
        sizes: Shape,
    ) -> Result<Tiling<'ir>> {
        let (shape, terms) = (self.shape(unpacked)?, &self.graph.terms);
        let tiling = Tiling { rank: shape.len, outer: outer.unwrap_or_default(), inner, sizes };
        if terms.is_empty(sizes) {
            return fail!(self.reporter, Invalid, "a tile cannot be empty");
        }
        let packed = self.shape(packed)?;
        for n in 0..packed.len.min(tiling.packed_rank()) {
            let ((dimension, tile), size) = (tiling.part(terms, n)?, terms.int(packed, n));
            let needed = if n < shape.len { divide_up(terms.int(shape, dimension), tile) } else { tile };
            // There may be more tiles than the elements need.
            self.require_same_size(n, if n < shape.len { size.min(needed) } else { size }, needed)?;
        }
        Ok(tiling)
    }

    pub fn pack(&mut self, op: ops::Pack) -> Result {
        let sizes = self.sizes(op.static_inner_tiles(), op.inner_tiles())?;
        let tiling = self.tiling(op.source(), op.dest(), op.outer_dims_perm(), op.inner_dims_pos(), sizes)?;
        let (source, shape, terms) = (self.view(op.source())?, self.shape(op.dest())?, &mut self.graph.terms);
        let (packed, zero, start) = (terms.indices(shape)?, terms.number(0)?, terms.start_list());
        terms.pending.resize((start + tiling.rank) as usize, zero)?;
        for n in 0..packed.len.min(tiling.packed_rank()) {
            let (dimension, tile) = tiling.part(terms, n)?;
            let stride = if n < tiling.rank { tile } else { 1 };
            let index = terms.scale_and_add(terms.item(packed, n), stride, terms.pending.at(start + dimension))?;
            terms.pending.set(start + dimension, index);
        }
        let indices = terms.finish_list(start)?;
        let padding = match op.padding_value() {
            Some(value) => self.scalar(value)?,
            None => self.graph.terms.undefined(self.graph.element(source))?,
        };
        let value = self.embed(source, &[], indices, padding)?;
        self.fill(op.dest(), op.op, shape, value)
    }

    pub fn unpack(&mut self, op: ops::Unpack) -> Result {
        let sizes = self.sizes(op.static_inner_tiles(), op.inner_tiles())?;
        let tiling = self.tiling(op.dest(), op.source(), op.outer_dims_perm(), op.inner_dims_pos(), sizes)?;
        let (source, shape, terms) = (self.view(op.source())?, self.shape(op.dest())?, &mut self.graph.terms);
        let (unpacked, start) = (terms.indices(shape)?, terms.start_list());
        for n in 0..tiling.packed_rank() {
            let (dimension, size) = tiling.part(terms, n)?;
            let (tile, within) = terms.divide(terms.item(unpacked, dimension), size)?;
            terms.push(if n < tiling.rank { tile } else { within })?;
        }
        let indices = terms.finish_point(start)?;
        let value = self.graph.read(source, indices)?;
        self.fill(op.dest(), op.op, shape, value)
    }

    /// Replaces all the elements of an operation's destination by those that a term gives.
    pub fn fill(&mut self, destination: Value, op: &Op, shape: Shape, value: Term) -> Result {
        let view = self.graph.generate(shape, value)?;
        self.overwrite(destination, op.results().get(0), view)
    }

    pub fn gather(&mut self, op: ops::TensorGather) -> Result {
        let source = self.view(op.source())?;
        let (shape, indices) = self.indirect(source, op.indices(), op.gather_dims(), op.result())?;
        let value = self.graph.read(source, indices)?;
        self.generate(op.result(), shape, value)
    }

    pub fn scatter(&mut self, op: ops::TensorScatter) -> Result {
        let (source, destination) = (self.view(op.source())?, self.view(op.dest())?);
        let mut whole = self.graph.own_tensor(destination)?;
        let (shape, indices) = self.indirect(whole, op.indices(), op.scatter_dims(), op.source())?;
        self.require_same_shape(self.graph.shape(source.layout), shape)?;
        if !self.graph.terms.is_empty(shape) && self.graph.count(whole.layout) > 0 {
            let (address, value) = (self.graph.address(whole.layout, indices)?, self.graph.read_each(source)?);
            whole.tensor = self.graph.scatter(whole.tensor, shape, address, value)?;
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
    ) -> Result<(Shape, List<Term>)> {
        let coordinates = self.view(coordinates)?;
        let (batch, sizes) = (self.graph.shape(coordinates.layout), self.graph.shape(whole.layout));
        let batch = batch.slice(0, batch.len.saturating_sub(1));
        let keeps_units = self.ir.shape_of(slices).len() as u32 == batch.len + sizes.len;
        let (row, mut shape) = (self.graph.terms.indices(batch)?, self.graph.terms.sizes(batch));
        let start = self.graph.terms.start_list();
        for dimension in 0..sizes.len {
            let (terms, position) = (&mut self.graph.terms, picked.iter().position(|&it| it == dimension.into()));
            let size = if position.is_some() { 1 } else { terms.int(sizes, dimension) };
            let index = match position {
                Some(position) => {
                    let column = terms.number(position as i64).and_then(|column| terms.list_of(column))?;
                    let at = terms.join_points(row, column)?;
                    let coordinate = self.graph.read(coordinates, at)?;
                    self.graph.terms.convert(OpKind::IndexCast, Type::INDEX, coordinate)?
                }
                None => terms.index(shape.len() as u32, size)?,
            };
            self.graph.terms.push(index)?;
            if keeps_units || position.is_none() {
                self.graph.terms.append(&mut shape, size)?;
            }
        }
        Ok((self.graph.terms.ints.intern(&shape)?, self.graph.terms.finish_list(start)?))
    }
}
