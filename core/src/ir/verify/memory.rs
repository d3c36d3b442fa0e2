//! Operations on memrefs, and affine maps.

use super::signature::dynamic;
use super::*;

/// Whether two sizes, strides or offsets can be the same at run time.
fn compatible(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

fn all_compatible(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| compatible(a, b))
}

fn are_sizes(sizes: &[i64]) -> bool {
    sizes.iter().all(|&size| size >= 0 || size == DYNAMIC)
}

impl Checker<'_> {
    pub(super) fn memory_rules(&self) -> Result {
        use OpKind::*;
        let (ir, map) = (self.ir, self.ir.map(self.op, Key::Map));
        let source = self.operands_from(0).find_map(|ty| ir.memref(ty)).unwrap_or_default();
        let (result, rank) = (ir.memref(self.result(0)).unwrap_or_default(), source.shape.len as usize);
        let (from, to) = (ir.ints.list(source.shape), ir.ints.list(result.shape));
        match self.op.kind {
            AffineApply => self.counts("map result", map.results as usize, 1),
            AffineMin | AffineMax => self.require(map.results > 0, "needs a map with a result"),
            AffineLoad | AffineStore | AffinePrefetch => self.counts("subscript", map.results as usize, rank),
            AffineVectorLoad | AffineVectorStore => self.counts("subscript", map.results as usize, rank),
            Linearize | Delinearize => {
                let basis = self.ints(Key::Sizes);
                let indices = match self.op.kind {
                    Linearize => self.operand_count().saturating_sub(dynamic(basis)),
                    _ => self.op.result_count.into(),
                };
                self.require(
                    indices.wrapping_sub(basis.len()) <= 1 && dynamic(basis) <= self.operand_count(),
                    "needs a basis for each index, or for each but the first",
                )?;
                self.require(basis.iter().all(|&size| size > 0 || size == DYNAMIC), "needs a positive basis")
            }
            Alloc | Alloca => {
                let symbols =
                    result.layout.map_or(0, |layout| dynamic(ir.ints.list(layout.strides)) + dynamic(&[layout.offset]));
                self.counts("operand", self.operand_count(), dynamic(to) + symbols)
            }
            AtomicRmw => self.require(source.element.scalar().is_some(), "needs a memref of scalars"),
            Copy => {
                let target = self.operand(1);
                let fits = all_compatible(from, self.shape(target)) && source.element == self.element(target);
                self.require(fits, "needs memrefs of one shape and element type")
            }
            Dim => self.require(rank > 0, "needs a memref that has a dimension"),
            DistinctObjects => self.agree("result", &mut self.results(), &mut self.operands_from(0)),
            AssumeAlignment => self.result_is(0, self.operand(0)),
            MemorySpaceCast => {
                self.require(MemRef { space: source.space, ..result } == source, "may change only the memory space")
            }
            View | TypeCast => {
                self.require(source.space == result.space, "cannot change the memory space")?;
                self.require(self.is_contiguous(source) && self.is_contiguous(result), "needs contiguous memrefs")?;
                if self.op.kind == View {
                    let is_bytes = rank == 1 && source.element == Type::of(Scalar::Int(8, Sign::Signless));
                    self.require(is_bytes, "needs a memref of `i8` with one dimension")?;
                    return self.counts("operand", self.operand_count(), 2 + dynamic(to));
                }
                let lanes = |memref: MemRef| ir.ints.list(memref.shape).iter().chain(self.shape(memref.element));
                let fits = dynamic(from) == 0
                    && lanes(source).eq(lanes(result))
                    && self.lane(source.element) == self.lane(result.element);
                self.require(fits, "must keep a static shape and its scalars")
            }
            SubView
            | ReinterpretCast
            | MemRefCast
            | CollapseShape
            | ExpandShape
            | MemRefTranspose
            | ExtractStridedMetadata => {
                self.require(source.element == result.element, "cannot change the element type")?;
                self.require(source.space == result.space, "cannot change the memory space")?;
                self.view(source, result)
            }
            _ => Ok(()),
        }
    }

    fn is_contiguous(&self, memref: MemRef) -> bool {
        all_compatible(&self.ir.strides(memref).0, &self.ir.strides(MemRef { layout: None, ..memref }).0)
    }

    /// Checks a view's sizes, strides and offset against its result's type.
    fn view(&self, source: MemRef, result: MemRef) -> Result {
        let (from, to) = (self.ir.ints.list(source.shape), self.ir.ints.list(result.shape));
        let ((from_strides, from_offset), (to_strides, to_offset)) = (self.ir.strides(source), self.ir.strides(result));
        let (offsets, sizes, strides) = (self.ints(Key::Offsets), self.ints(Key::Sizes), self.ints(Key::Strides));
        self.require(are_sizes(sizes) && are_sizes(offsets), "cannot have a negative size or offset")?;
        let fits = match self.op.kind {
            OpKind::MemRefCast => {
                // The stride of a dimension of one element is never used.
                let mut dimensions = from_strides.iter().zip(&to_strides).zip(from.iter().zip(to));
                all_compatible(from, to)
                    && compatible(from_offset, to_offset)
                    && dimensions.all(|((&a, &b), sizes)| compatible(a, b) || sizes == (&1, &1))
            }
            OpKind::ReinterpretCast => {
                all_compatible(offsets, &[to_offset])
                    && all_compatible(sizes, to)
                    && all_compatible(strides, &to_strides)
            }
            OpKind::SubView => {
                for (what, entries) in [("offset", offsets), ("size", sizes), ("stride", strides)] {
                    self.counts(what, entries.len(), from.len())?;
                }
                let offset = offsets
                    .iter()
                    .zip(&from_strides)
                    .fold(from_offset, |sum, (&at, &stride)| plus(sum, times(at, stride)));
                let mut kept = to.iter().zip(&to_strides).peekable();
                let dropped_are_units =
                    sizes.iter().zip(strides.iter().zip(&from_strides)).all(|(&size, (&step, &stride))| {
                        let matches = |&(&to, &to_stride): &(&i64, &i64)| {
                            to == size && (size == 1 || compatible(to_stride, times(step, stride)))
                        };
                        kept.next_if(matches).is_some() || size == 1
                    });
                dropped_are_units && kept.next().is_none() && compatible(offset, to_offset)
            }
            OpKind::CollapseShape => {
                self.groups(from, to)
                    && compatible(from_offset, to_offset)
                    && self.collapses(from, &from_strides, &to_strides)
            }
            OpKind::ExpandShape => {
                let shapes_fit = self.groups(to, from) && all_compatible(sizes, to) && self.groups(sizes, from);
                shapes_fit && compatible(from_offset, to_offset) && self.collapses(to, &to_strides, &from_strides)
            }
            OpKind::MemRefTranspose => {
                let order = self.projection(self.ir.map(self.op, Key::Map), from.len(), false)?;
                self.counts("map result", order.len(), from.len())?;
                let moves =
                    |from: &[i64], to: &[i64]| order.iter().map(|&n| from.get(n as usize)).eq(to.iter().map(Some));
                let mut strides = order.iter().filter_map(|&n| from_strides.get(n as usize)).zip(&to_strides);
                moves(from, to) && strides.all(|(&a, &b)| compatible(a, b)) && compatible(from_offset, to_offset)
            }
            _ => to.is_empty(),
        };
        if fits {
            Ok(())
        } else {
            Err(self.mismatch(self.op.first_result, &"the sizes and layout that follow from its operands"))
        }
    }

    /// Whether the reassociation groups take `expanded` to `collapsed`.
    fn groups(&self, mut expanded: &[i64], collapsed: &[i64]) -> bool {
        let groups = self.ints(Key::Groups);
        if collapsed.is_empty() {
            return groups.is_empty() && expanded.iter().all(|&size| size == 1);
        }
        let fits = groups.iter().zip(collapsed).all(|(&len, &size)| {
            expanded.split_off(..len as usize).is_some_and(|group| len > 0 && compatible(count(group), size))
        });
        fits && groups.len() == collapsed.len() && expanded.is_empty()
    }

    /// Whether each group of dimensions can be contiguous, with the stride of its collapsed dimension.
    fn collapses(&self, sizes: &[i64], strides: &[i64], collapsed: &[i64]) -> bool {
        let mut dimensions = sizes.iter().zip(strides).rev();
        self.ints(Key::Groups).iter().zip(collapsed).rev().all(|(&len, &(mut expected))| {
            dimensions
                .by_ref()
                .take(len as usize)
                .filter(|&(&size, _)| size != 1)
                .all(|(&size, &stride)| compatible(stride, core::mem::replace(&mut expected, times(stride, size))))
        })
    }

    /// The dimension that each result of a map is. No two are the same, and a broadcast is -1.
    pub(super) fn projection(&self, map: AffineMap, rank: usize, broadcasts: bool) -> Result<PerDimension<i64>> {
        self.counts("map dimension", map.dimensions as usize, rank)?;
        let mut order = PerDimension::new();
        let projects = self.ir.affine_steps.list(map.steps).iter().all(|step| match *step {
            AffineStep::Input(n) => !order.contains(&n.into()) && order.push(n.into()).is_ok(),
            AffineStep::Constant(0) => broadcasts && order.push(-1).is_ok(),
            _ => false,
        });
        self.require(projects && map.symbols == 0, "needs a map whose results are distinct dimensions")?;
        Ok(order)
    }
}
