//! The same bits as lanes of another width.

use super::lanes::Lanes;
use super::map::ValueMap;
use crate::base::Result;
use crate::convert::{Repr, Shape};
use crate::lower::scalar::Num;
use crate::spv::{Ty, Val};

/// Whether the containers hold exactly the bits of the source type.
fn is_native(repr: Repr) -> bool {
    repr.container() != Ty::BOOL && repr.container().bits() == repr.bits()
}

impl<'a> ValueMap<'a> {
    pub fn reinterpret(&self, source: Lanes, shape: Shape) -> Result<Lanes> {
        if source.shape() == shape {
            return Ok(source);
        }
        let (repr, width) = (shape.repr, shape.repr.bits());
        let chunks_match = source.shape().lanes == shape.lanes || source.shape().lanes.max(shape.lanes) <= 4;
        self.spend(source.shape().lanes.into())?;
        self.build_chunks(shape, &mut |first, count| {
            if chunks_match && is_native(repr) && is_native(source.shape().repr) {
                let (bits, ty) = (self.chunk(source, first / 4).low(), repr.container().with_lanes(count));
                return Ok(Num::new(
                    repr,
                    if bits.ty() == ty { bits } else { self.b.op(spirv::Op::Bitcast, ty, &[bits]) },
                ));
            }
            let word = |skip: u32| {
                let start = |n| u64::from(first + n) * u64::from(width) + u64::from(skip);
                self.b.vector(count, &mut |n| self.bit_field(source, start(n), (width - skip).min(32)))
            };
            let low = word(0);
            Ok(self.math.decode(repr, width, [low, if width > 32 { word(32) } else { low }]))
        })
    }

    /// A word with `count` of a value's bits, from bit `start` on, at its low end, and anything above them.
    fn bit_field(&self, source: Lanes, start: u64, count: u32) -> Val<'a> {
        let width = source.shape().repr.bits().max(1);
        let (mut field, mut filled) = (self.b.word(0), 0);
        while filled < count {
            let position = start + u64::from(filled);
            let (lane, bit) = ((position / u64::from(width)) as u32, (position % u64::from(width)) as u32);
            let [low, high] = self.math.encode(self.chunk(source, lane / 4), Ty::I32);
            let word = if bit < 32 { low } else { high }.lane(lane % 4);
            field = field | ((word >> (bit % 32)) << filled);
            filled += (width - bit).min(32 - bit % 32);
        }
        field
    }
}
