//! Constants, and the other values that belong to no block.

use super::{Emitter, Flags, Ty, Val, fold};
use spirv::Op;

impl Emitter {
    /// A scalar, or a vector with these bits in every lane.
    pub fn constant(&self, ty: Ty, bits: u64) -> Val<'_> {
        let bits = bits & ty.mask();
        let lane = self.hoist(Op::Constant, ty.lane(), &[bits as u32, (bits >> 32) as u32], Flags::CONSTANT);
        if ty == ty.lane() {
            return lane;
        }
        [lane.id.0; 4].get(..ty.lanes() as usize).map_or(lane, |lanes| self.composite(ty, lanes))
    }

    /// A scalar or vector with its own bits in each lane.
    pub fn constant_lanes(&self, ty: Ty, lanes: [u64; 4]) -> Val<'_> {
        if let (1, [only, ..]) = (ty.lanes(), lanes) {
            return self.constant(ty, only);
        }
        let mut ids = heapless::Vec::<u32, 4>::new();
        for bits in lanes.into_iter().take(ty.lanes() as usize) {
            // There is room for all four.
            let _ = ids.push(self.constant(ty.lane(), bits).id.0);
        }
        self.composite(ty, &ids)
    }

    /// A constant vector, array or matrix of constants.
    pub fn composite(&self, ty: Ty, members: &[u32]) -> Val<'_> {
        self.hoist(Op::ConstantComposite, ty, members, Flags::CONSTANT)
    }

    pub fn word(&self, bits: u32) -> Val<'_> {
        self.constant(Ty::I32, bits.into())
    }

    pub fn boolean(&self, truth: bool) -> Val<'_> {
        self.constant(Ty::BOOL, truth.into())
    }

    /// A float constant. An `f16` must be zero, infinite, NaN or in the normal range, and is rounded to nearest.
    pub fn real(&self, ty: Ty, value: f64) -> Val<'_> {
        self.constant(ty, fold::float_bits(ty, value))
    }

    pub fn undef(&self, ty: Ty) -> Val<'_> {
        self.hoist(Op::Undef, ty, &[], Flags::empty())
    }

    /// An `OpString` of text that is already packed into words.
    pub fn string(&self, words: &[u32]) -> Val<'_> {
        self.hoist(Op::String, Ty::VOID, words, Flags::empty())
    }

    fn hoist(&self, op: Op, ty: Ty, operands: &[u32], flags: Flags) -> Val<'_> {
        self.number(op, ty, operands, flags | Flags::HOISTED)
    }
}
