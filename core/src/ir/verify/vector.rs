//! The shapes of the `vector` dialect's operations.

use super::signature::dynamic;
use super::*;

/// The sizes of `shape` without those at the positions in `dropped`.
fn without<'a>(shape: &'a [i64], dropped: &'a [i64]) -> impl Iterator<Item = i64> + 'a {
    shape.iter().zip(0..i64::MAX).filter(|(_, n)| !dropped.contains(n)).map(|(&size, _)| size)
}

/// Whether `positions` are distinct dimensions of a shape of this rank.
fn are_dimensions(positions: &[i64], rank: usize) -> bool {
    let mask = positions.iter().filter(|&&n| (n as u64) < rank as u64).fold(0u64, |mask, n| mask | 1 << (n & 63));
    mask.count_ones() as usize == positions.len()
}

impl Checker<'_> {
    pub(super) fn vector_rules(&self) -> Result {
        use OpKind::*;
        let (first, second, result) = (self.operand(0), self.operand(1), self.result(0));
        let (from, other, to) = (self.shape(first), self.shape(second), self.shape(result));
        let (position, offsets) = (self.ints(Key::Position), self.ints(Key::Offsets));
        let gives = |shape: &mut dyn Iterator<Item = i64>| self.has_shape(self.op.first_result, shape);
        match self.op.kind {
            Broadcast => {
                self.lanes_of(self.value(0), result)?;
                let stretches = from.iter().rev().zip(to.iter().rev()).all(|(&from, &to)| from == to || from == 1);
                self.require(
                    stretches && from.len() <= to.len(),
                    "can only add leading dimensions and stretch those of size 1",
                )
            }
            Extract => self.part(self.op.first_result, first, 1),
            Insert => self.part(self.value(0), second, 2),
            ExtractSlice => {
                let sizes = self.ints(Key::Sizes);
                self.counts("size", sizes.len(), offsets.len())?;
                self.slice(offsets, sizes, from, offsets.len())?;
                gives(&mut sizes.iter().chain(from.iter().skip(sizes.len())).copied())
            }
            InsertSlice => {
                self.counts("offset", offsets.len(), to.len())?;
                let leading =
                    to.len().checked_sub(from.len()).ok_or_else(|| self.fail("cannot insert a higher rank", &[]))?;
                let mut padded = PerDimension::new();
                let _ = core::iter::repeat_n(&1, leading).chain(from).try_for_each(|&size| padded.push(size));
                self.slice(offsets, &padded, to, from.len())
            }
            FromElements => {
                self.counts("operand", self.operand_count(), count(to) as usize)?;
                self.ir.operands(self.op).iter().try_for_each(|&element| self.has_type(element, self.element(result)))
            }
            ToElements => self.counts("result", self.op.result_count.into(), count(from) as usize),
            Shuffle => {
                let ((&rows, rest), (&more, other_rest)) =
                    (from.split_first().unwrap_or((&1, &[])), other.split_first().unwrap_or((&1, &[])));
                self.require(rest == other_rest, "needs vectors that differ only in their first dimension")?;
                self.require(
                    position.iter().all(|lane| (-1..rows + more).contains(lane)),
                    "has a position out of range",
                )?;
                gives(&mut [position.len() as i64].iter().chain(rest).copied())
            }
            Interleave | Deinterleave => {
                let (half, whole) =
                    if self.op.kind == Interleave { (from, self.op.first_result) } else { (to, self.value(0)) };
                let (last, rest) = half.split_last().unwrap_or((&1, &[]));
                self.has_shape(whole, &mut rest.iter().copied().chain([last * 2]))
            }
            Transpose => {
                self.require(
                    position.len() == from.len() && are_dimensions(position, from.len()),
                    "needs a permutation of its dimensions",
                )?;
                gives(&mut position.iter().filter_map(|&n| from.get(n as usize).copied()))
            }
            ShapeCast => self.require(count(from) == count(to), "must keep the number of lanes"),
            VectorBitcast => {
                let row = |ty| self.shape(ty).split_last().map_or((1, &[][..]), |(&last, rest)| (last, rest));
                let row_bits = |ty| (row(ty).0 * i64::from(bits(self.element(ty))), row(ty).1);
                let fits = self.is_vector(result) && from.len() == to.len() && row_bits(first) == row_bits(result);
                self.require(fits, "must keep the bits of the last dimension, and the other dimensions")
            }
            Step => {
                self.require(to.len() == 1 && self.element(result) == Type::INDEX, "gives one dimension of `index`")
            }
            CreateMask => self.counts("operand", self.operand_count(), to.len().max(1)),
            ConstantMask => {
                let sizes = self.ints(Key::Sizes);
                self.counts("size", sizes.len(), to.len().max(1))?;
                let fits = sizes.iter().zip(to.iter().chain(&[1])).all(|(size, &most)| (0..=most).contains(size));
                self.require(fits, "has a size out of range")
            }
            Reduction => self.require(from.len() <= 1, "needs a vector of one dimension\nuse `vector.multi_reduction`"),
            MultiReduction => {
                self.require(are_dimensions(position, from.len()), "needs distinct dimensions of its source")?;
                self.lanes_of(self.op.first_result, first)?;
                gives(&mut without(from, position))
            }
            Scan => {
                let dimension = [self.ir.number(self.op, Key::Dimension).unwrap_or_default() as i64];
                self.require(are_dimensions(&dimension, from.len()), "needs a dimension of its source")?;
                self.has_shape(self.value(1), &mut without(from, &dimension))?;
                self.result_is(1, second)
            }
            OuterProduct => {
                self.lanes_of(self.value(1), first)?;
                self.require(
                    from.len() == 1 && other.len() == usize::from(self.is_vector(second)),
                    "needs vectors of one dimension",
                )?;
                gives(&mut from.iter().chain(other).copied())
            }
            Contract => self.contraction().map(drop),
            VectorLoad | AffineVectorLoad | MaskedLoad | ExpandLoad | Gather => self.access(first, result),
            VectorStore | AffineVectorStore => self.access(second, first),
            MaskedStore | CompressStore | Scatter => self.access(first, self.operand(self.operand_count() - 1)),
            TransferRead | TransferWrite => self.transfer().map(drop),
            _ => Ok(()),
        }
    }

    fn is_vector(&self, ty: Type) -> bool {
        matches!(self.ty(ty), TypeData::Vector { .. })
    }

    /// Checks that a value is a scalar or a vector, with the lanes of `vector`.
    fn lanes_of(&self, value: Value, vector: Type) -> Result {
        let (ty, lane) = (self.type_of(value), self.element(vector));
        if ty == lane || self.is_vector(ty) && self.element(ty) == lane {
            return Ok(());
        }
        Err(self.mismatch(value, &Sentence("`{}` or a vector of it", &[&self.ir.spell(lane)])))
    }

    /// Checks the position of a `part` of a vector, whose dynamic entries follow so many `fixed` operands.
    fn part(&self, part: Value, vector: Type, fixed: usize) -> Result {
        let (position, shape) = (self.ints(Key::Position), self.shape(vector));
        self.counts("operand", self.operand_count(), fixed + dynamic(position))?;
        let in_range = position.iter().zip(shape).all(|(&at, &size)| at == DYNAMIC || (-1..size).contains(&at));
        let rest = shape.get(position.len()..).filter(|_| in_range);
        let rest = rest.ok_or_else(|| self.fail("has a position outside `{}`", &[&self.ir.spell(vector)]))?;
        self.lanes_of(part, vector)?;
        if rest.is_empty() && self.shape(self.type_of(part)) == [1] {
            return Ok(());
        }
        self.has_shape(part, &mut rest.iter().copied())
    }

    fn slice(&self, offsets: &[i64], sizes: &[i64], whole: &[i64], stride_count: usize) -> Result {
        let strides = self.ints(Key::Strides);
        self.counts("stride", strides.len(), stride_count)?;
        self.require(strides.iter().all(|&stride| stride == 1), "needs strides of 1")?;
        let inside = offsets
            .iter()
            .zip(sizes)
            .zip(whole)
            .all(|((&at, &size), &whole)| at >= 0 && size > 0 && at <= whole - size);
        self.require(
            inside && offsets.len() <= whole.len() && !whole.is_empty(),
            "has a slice that is not inside the vector",
        )
    }

    /// Checks a vector that is loaded from or stored to `base`.
    fn access(&self, base: Type, vector: Type) -> Result {
        use OpKind::*;
        let (stored, rank) = (self.element(base), self.shape(base).len());
        let is_plain = matches!(self.op.kind, VectorLoad | VectorStore);
        if is_plain && stored == vector {
            return Ok(());
        }
        self.require(stored == self.element(vector), "needs a vector and a memref of one element type")?;
        let lanes = self.shape(vector);
        if matches!(self.op.kind, Gather | Scatter) {
            let indices = self.value(1 + rank);
            let lane = self.element(self.type_of(indices)).scalar();
            let fits = self.is_vector(self.type_of(indices)) && matches!(lane, Some(Scalar::Int(..) | Scalar::Index));
            self.require(fits, "needs a vector of integer offsets")?;
            return self.shaped_like(indices, vector);
        }
        self.require(lanes.len() <= rank || count(lanes) == 1, "needs a memref of at least the vector's rank")
    }

    /// Checks a transfer, and gives the shape of its mask.
    fn transfer(&self) -> Result<PerDimension<i64>> {
        let is_read = self.op.kind == OpKind::TransferRead;
        let (base, vector) =
            if is_read { (self.operand(0), self.result(0)) } else { (self.operand(1), self.operand(0)) };
        let (rank, lanes) = (self.shape(base).len(), self.shape(vector));
        if !is_read {
            let tensors = usize::from(self.ir.memref(base).is_none());
            self.agree("result", &mut self.results(), &mut [base].into_iter().take(tensors))?;
        }
        let stored = self.element(base);
        let outer = lanes.strip_suffix(self.shape(stored)).filter(|_| self.lane(stored) == self.element(vector));
        let outer = outer.ok_or_else(|| self.fail("needs a vector made of the memref's elements", &[]))?;
        let order = self.projection(self.ir.map(self.op, Key::Map), rank, is_read)?;
        self.counts("map result", order.len(), outer.len())?;
        if let flags @ [_, ..] = self.ints(Key::InBounds) {
            self.counts("`in_bounds` flag", flags.len(), outer.len())?;
        }
        let mut mask = PerDimension::new();
        let size_along = |dimension| order.iter().zip(outer).find(|(n, _)| **n == dimension);
        let _ = (0..rank as i64).filter_map(size_along).try_for_each(|(_, &size)| mask.push(size));
        if mask.is_empty() {
            let _ = mask.push(1);
        }
        if self.operand_count() > rank + 2 {
            self.require(stored.scalar().is_some(), "cannot mask a memref of vectors")?;
            self.is_mask(self.value(rank + 2), &mask)?;
        }
        Ok(mask)
    }

    fn is_mask(&self, value: Value, shape: &[i64]) -> Result {
        let ty = self.type_of(value);
        self.require(self.is_vector(ty) && self.element(ty) == Type::I1, "needs a vector of `i1` as its mask")?;
        self.has_shape(value, &mut shape.iter().copied())
    }

    /// Checks a contraction, and gives the size of each of its loops.
    fn contraction(&self) -> Result<PerDimension<i64>> {
        let maps = match self.ir.attribute(self.op, Key::IndexingMaps) {
            Some(AttrData::Array(maps)) => self.ir.attr_lists.list(maps),
            _ => &[],
        };
        self.counts("indexing map", maps.len(), 3)?;
        let (mut loops, mut uses) = (PerDimension::new(), [0u8; crate::base::MAX_RANK]);
        for (n, &map) in maps.iter().enumerate() {
            let (AttrData::Map(map), ty) = (self.ir.attr(map), self.operand(n)) else { continue };
            if n == 0 {
                let _ = (0..map.dimensions).try_for_each(|_| loops.push(0));
            }
            let order = self.projection(map, loops.len(), false)?;
            self.require(self.is_vector(ty) || n == 2 && ty.scalar().is_some(), "contracts vectors")?;
            self.counts("map result", order.len(), self.shape(ty).len())?;
            for (&dimension, &size) in order.iter().zip(self.shape(ty)) {
                if let (Some(known), Some(uses)) = (loops.get_mut(dimension as usize), uses.get_mut(dimension as usize))
                {
                    self.require(*known == size || *known == 0 && n < 2, "needs one size for each dimension")?;
                    (*known, *uses) = (size, *uses + 1);
                }
            }
        }
        self.require(uses.iter().take(loops.len()).all(|&uses| uses > 0), "has a dimension that no operand uses")?;
        let [left, right, sum] = [0, 1, 2].map(|n| self.element(self.operand(n)));
        let is_float = |ty: Type| matches!(ty.scalar(), Some(Scalar::Float(_)));
        self.require(
            left == right && is_float(left) == is_float(sum),
            "needs factors of one type, and a sum of their kind",
        )?;
        Ok(loops)
    }

    /// Checks a `vector.mask` against the operation that it masks.
    pub(super) fn masks(&self, id: OpId) -> Result {
        use OpKind::*;
        let inner = Checker { op: self.ir.op(id), id, ..*self };
        inner.operation()?;
        let has_passthru = self.operand_count() == 2;
        self.require(
            !has_passthru || matches!(inner.op.kind, Gather | TransferRead),
            "cannot have a passthru for this operation",
        )?;
        if has_passthru {
            self.has_type(self.value(1), inner.result(0))?;
        }
        match inner.op.kind {
            Contract => self.is_mask(self.value(0), &inner.contraction()?),
            TransferRead | TransferWrite => {
                let base = inner.operand(usize::from(inner.op.kind == TransferWrite));
                self.require(
                    inner.operand_count() == self.shape(base).len() + 2,
                    "cannot mask a transfer that has a mask",
                )?;
                self.is_mask(self.value(0), &inner.transfer()?)
            }
            Reduction | MultiReduction => self.shaped_like(self.value(0), inner.operand(0)),
            OuterProduct | Gather => self.shaped_like(self.value(0), inner.result(0)),
            _ => self.require(false, "cannot mask this operation"),
        }
    }
}
