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

/// Where the bytes of a word lie.
const PLACES: [u64; 4] = [0, 8, 16, 24];

/// Four lanes that each fit a byte as one word, and whether they are signed.
fn pack_bytes(lanes: Val) -> Option<(Val, bool)> {
    let (b, known) = (lanes.b, lanes.known());
    let signed = known.leading_zeros < 24;
    if signed && known.sign_copies < 24 {
        return None;
    }
    let word = match source_word(lanes) {
        Some(word) => word,
        None if is_resize(lanes) && lanes.operand(0).bits() == 8 => b.op(Spv::Bitcast, Ty::I32, &[lanes.operand(0)]),
        None => {
            let placed = (lanes & 0xff) << b.constant_lanes(lanes.ty(), PLACES);
            placed.lane(0) | placed.lane(1) | placed.lane(2) | placed.lane(3)
        }
    };
    Some((word, signed))
}

fn is_resize(value: Val) -> bool {
    value.is(Spv::SConvert) || value.is(Spv::UConvert)
}

/// The word whose bytes are the low bytes of the lanes, if they were loaded as one.
fn source_word(lanes: Val) -> Option<Val> {
    let keeps_low_byte =
        |value: &Val| is_resize(*value) || value.with_constant(Spv::BitwiseAnd).is_some_and(|(_, mask)| mask == 0xff);
    if let Some((raised, 24)) = lanes.with_constant(Spv::ShiftRightArithmetic) {
        return shifted_word(raised, Spv::ShiftLeftLogical, PLACES.map(|place| 24 - place));
    }
    let steps = core::iter::successors(Some(lanes), |value| keeps_low_byte(value).then(|| value.operand(0)));
    shifted_word(steps.take(4).last()?, Spv::ShiftRightLogical, PLACES)
}

/// The word that each lane is a shift of, by these amounts.
fn shifted_word(lanes: Val, shift: Spv, amounts: [u64; 4]) -> Option<Val> {
    let is_shifted = lanes.is(shift) && lanes.bits() == 32 && lanes.operand(1).constant_lanes() == Some(amounts);
    let word = is_shifted.then(|| lanes.operand(0).lane(0))?;
    (word.spread(4).id == lanes.operand(0).id).then_some(word)
}
