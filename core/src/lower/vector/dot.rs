//! Dot products of four bytes, in one instruction.

use crate::spv::{Ty, Val};
use crate::target::{Capability, Target};
use spirv::{Op as Spv, PackedVectorFormat};

pub(super) fn has_byte_dot(target: &Target) -> bool {
    target.allows(Capability::DotProduct) && target.allows(Capability::DotProductInput4x8BitPacked)
}

/// The dot product of two vectors of four 32-bit integers, if they are extended bytes.
pub(super) fn byte_dot<'a>(left: Val<'a>, right: Val<'a>) -> Option<Val<'a>> {
    if !has_byte_dot(&left.b.target) || left.ty() != Ty::I32.with_lanes(4) {
        return None;
    }
    let (op, first, second) = match (pack_bytes(left)?, pack_bytes(right)?) {
        ((left, true), (right, true)) => (Spv::SDot, left, right),
        ((left, false), (right, false)) => (Spv::UDot, left, right),
        ((signed, true), (unsigned, false)) | ((unsigned, false), (signed, true)) => (Spv::SUDot, signed, unsigned),
    };
    Some(left.b.pure(op, Ty::I32, &[first.id.0, second.id.0, PackedVectorFormat::PackedVectorFormat4x8Bit as u32]))
}

/// Four lanes that each fit a byte as one word, and whether they are signed.
fn pack_bytes(lanes: Val) -> Option<(Val, bool)> {
    const PLACES: [u64; 4] = [0, 8, 16, 24];
    let (b, known, inner) = (lanes.b, lanes.known(), || lanes.operand(0));
    let signed = known.leading_zeros < 24;
    if signed && known.sign_copies < 24 {
        return None;
    }
    if (lanes.is(Spv::SConvert) || lanes.is(Spv::UConvert)) && inner().ty().bits() == 8 {
        return Some((b.op(Spv::Bitcast, Ty::I32, &[inner()]), signed));
    }
    let keeps_bytes = lanes.with_constant(Spv::BitwiseAnd).is_some_and(|(_, mask)| mask == 0xff)
        || lanes.is(Spv::BitFieldSExtract) && [1, 2].map(|n| lanes.operand(n).constant()) == [Some(0), Some(8)];
    if keeps_bytes && inner().is(Spv::ShiftRightLogical) && inner().operand(1).constant_lanes() == Some(PLACES) {
        let word = inner().operand(0).lane(0);
        if word.spread(4).id == inner().operand(0).id {
            return Some((word, signed));
        }
    }
    let placed = (lanes & 0xff) << b.constant_lanes(lanes.ty(), PLACES);
    Some((placed.lane(0) | placed.lane(1) | placed.lane(2) | placed.lane(3), signed))
}
