//! Reductions and scans within one invocation.

use super::{Lanes, coordinate, divisor, stride};
use crate::base::Result;
use crate::convert::{Element, Repr, Shape};
use crate::ir::{Key, Op, OpKind};
use crate::lower::scalar::{Modifiers, Num};
use crate::lower::state::Lowering;
use crate::options::FastMath;
use crate::spv::{Ty, Val};
use crate::target::Capability;
use spirv::{Op as Spv, PackedVectorFormat};

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(in crate::lower) fn reduce(&mut self, op: &Op) -> Result {
        let combiner = self.ir.combiner(op).unwrap_or(OpKind::AddI);
        let made = match op.kind {
            OpKind::Reduction => self.reduction(op, combiner).and_then(|total| self.single(total)),
            OpKind::Scan => self.scan(op, combiner),
            _ => self.contraction(op, combiner),
        }?;
        self.bind(op.first_result, made.ids);
        Ok(())
    }

    /// Floats are combined in order, after the accumulator, unless they may be regrouped.
    fn reduction(&mut self, op: &Op, combiner: OpKind) -> Result<Num<'a>> {
        let (mut source, modifiers) = (self.lanes(self.operand(op, 0))?, self.modifiers(op));
        let Lanes { shape, .. } = source;
        self.spend(shape.lanes.into())?;
        if let Some(mask) = self.mask.take() {
            let identity = self.math.identity(combiner, shape.repr, modifiers.fastmath);
            let identities = self.build(shape, &mut |_, _| Ok(identity))?;
            source = self.blend(self.lanes(mask)?, source, identities)?;
        }
        let combine = |total: Option<Num<'a>>, term| match total {
            Some(total) => self.compute_with(combiner, modifiers, &[total, term]).map(Some),
            None => Ok(Some(term)),
        };
        let regroups =
            matches!(shape.repr.element(), Element::Int(_)) || modifiers.fastmath.contains(FastMath::REASSOC);
        let mut total = self.operands_from(op, 1).first().map(|&start| self.num(start)).transpose()?;
        let mut columns = None;
        for chunk in (0..shape.lanes.div_ceil(4)).map(|chunk| self.chunk(source, chunk)) {
            match self.sum_of_products(combiner, modifiers, chunk) {
                Some(sum) => total = combine(total, sum)?,
                None if regroups && chunk.low().ty().lanes() == 4 => columns = combine(columns, chunk)?,
                None => total = each_lane(chunk).try_fold(total, combine)?,
            }
        }
        total = columns.into_iter().flat_map(each_lane).try_fold(total, combine)?;
        Ok(total.unwrap_or_else(|| self.math.identity(combiner, shape.repr, modifiers.fastmath)))
    }

    /// The sum of a chunk in one instruction, if it is a product that the target has one for.
    fn sum_of_products(&self, combiner: OpKind, modifiers: Modifiers, terms: Num<'a>) -> Option<Num<'a>> {
        let (repr, chunk) = (terms.repr(), terms.low());
        let factors = [chunk.operand(0), chunk.operand(1)];
        let is_free = modifiers.fastmath.contains(FastMath::REASSOC | FastMath::CONTRACT) && chunk.ty().lanes() > 1;
        let sum = match combiner {
            OpKind::AddI if repr == Repr::I32 && chunk.is(Spv::IMul) => self.byte_dot(factors)?,
            OpKind::AddF if is_free && chunk.is(Spv::FMul) => self.b.op(Spv::Dot, repr.container(), &factors),
            _ => return None,
        };
        Some(Num::new(repr, sum))
    }

    pub(super) fn has_byte_dot(&self) -> bool {
        [Capability::DotProduct, Capability::DotProductInput4x8BitPacked]
            .iter()
            .all(|&needed| self.b.target.allows(needed))
    }

    /// The dot product of two vectors of four 32-bit integers, if they are extended bytes.
    pub(super) fn byte_dot(&self, [left, right]: [Val<'a>; 2]) -> Option<Val<'a>> {
        if !self.has_byte_dot() || left.ty() != Ty::I32.with_lanes(4) {
            return None;
        }
        let (op, first, second) = match (pack_bytes(left)?, pack_bytes(right)?) {
            ((left, true), (right, true)) => (Spv::SDot, left, right),
            ((left, false), (right, false)) => (Spv::UDot, left, right),
            ((signed, true), (unsigned, false)) | ((unsigned, false), (signed, true)) => (Spv::SUDot, signed, unsigned),
        };
        Some(self.b.pure(op, Ty::I32, &[first.id.0, second.id.0, PackedVectorFormat::PackedVectorFormat4x8Bit as u32]))
    }

    fn scan(&mut self, op: &Op, combiner: OpKind) -> Result<Lanes> {
        let (source, initial) = (self.lanes(self.operand(op, 0))?, self.lanes(self.operand(op, 1))?);
        let sizes = self.ir.shape(self.result_type(op));
        let dimension = self.ir.number(op, Key::Dimension).unwrap_or_default() as usize;
        let (step, length) =
            (divisor(stride(sizes, dimension)), divisor(sizes.get(dimension).map_or(1, |&size| size as u32)));
        let (inclusive, modifiers) = (self.ir.attribute(op, Key::Inclusive).is_some(), self.modifiers(op));
        let line = |lane: u32| lane / step / length * step.get() + lane % step;
        // The latest total of each line, a lane to a chunk.
        let totals = self.blank(Shape { lanes: initial.shape.lanes.saturating_mul(4), ..initial.shape })?;
        let scanned = self.build(source.shape, &mut |this, n| {
            let total = match coordinate(sizes, dimension, n) {
                0 if inclusive => this.lane(source, n),
                0 => this.lane(initial, line(n)),
                _ => {
                    let term = this.lane(source, if inclusive { n } else { n - step.get() });
                    this.compute_with(combiner, modifiers, &[this.chunk(totals, line(n)), term])?
                }
            };
            this.set_chunk(totals, line(n), total);
            Ok(total)
        })?;
        let last = self.build(initial.shape, &mut |this, n| Ok(this.chunk(totals, n)))?;
        self.bind(op.results().nth(1), last.ids);
        Ok(scanned)
    }
}

fn each_lane(chunk: Num) -> impl Iterator<Item = Num> {
    (0..chunk.low().ty().lanes()).map(move |lane| chunk.map(|word| word.lane(lane)))
}

/// Four lanes that each fit a byte as one word, and whether they are signed.
fn pack_bytes(lanes: Val) -> Option<(Val, bool)> {
    const PLACES: [u64; 4] = [0, 8, 16, 24];
    let (b, known, inner) = (lanes.b, lanes.known(), lanes.operand(0));
    let signed = known.leading_zeros < 24;
    if signed && known.sign_copies < 24 {
        return None;
    }
    if (lanes.is(Spv::SConvert) || lanes.is(Spv::UConvert)) && inner.ty().bits() == 8 {
        return Some((b.op(Spv::Bitcast, Ty::I32, &[inner]), signed));
    }
    let keeps_bytes = lanes.with_constant(Spv::BitwiseAnd).is_some_and(|(_, mask)| mask == 0xff)
        || lanes.is(Spv::BitFieldSExtract) && [1, 2].map(|n| lanes.operand(n).constant()) == [Some(0), Some(8)];
    if keeps_bytes && inner.is(Spv::ShiftRightLogical) && inner.operand(1).constant_lanes() == Some(PLACES) {
        let word = inner.operand(0).lane(0);
        if word.spread(4).id == inner.operand(0).id {
            return Some((word, signed));
        }
    }
    let placed = (lanes & 0xff) << b.constant_lanes(lanes.ty(), PLACES);
    Some((placed.lane(0) | placed.lane(1) | placed.lane(2) | placed.lane(3), signed))
}
