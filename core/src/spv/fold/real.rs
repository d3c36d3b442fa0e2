//! The values of float instructions on constants.

use super::Function;
use crate::spv::Ty;

/// The bits of `value` in a float type.
pub(crate) fn float_bits(ty: Ty, value: f64) -> u64 {
    let single = (value as f32).to_bits();
    let (sign, magnitude) = (single >> 16 & 0x8000, single & 0x7fff_ffff);
    match ty.bits() {
        64 => value.to_bits(),
        32 => single.into(),
        _ if value.is_nan() => 0x7e00,
        _ => (sign | ((magnitude.saturating_sub(112 << 23) + 0x1000) >> 13).min(0x7c00)).into(),
    }
}

/// One lane of a result of type `to`, from operands of type `from`.
pub(super) fn evaluate(_function: Function, _from: Ty, _to: Ty, _operands: [u64; 3]) -> Option<u64> {
    None
}
