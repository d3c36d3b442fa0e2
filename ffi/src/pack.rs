//! The host's side of buffers whose elements are narrower than a byte.

use crate::arguments::{array, array_mut, choose};
use crate::status::{Failure, Result, misuse, spvl_status, status};
use core::ffi::c_void;
use spvlower_core::Packing;

/// One of `SPVL_PACKING_*`: how a buffer stores values that take one byte each on the host.
pub type spvl_packing = u32;
/// `i1` with `bool_bits` 8. Any value but 0 is true, and becomes 1.
pub const SPVL_PACKING_BOOL8: spvl_packing = 0;
/// `i1` with `bool_bits` 1. Any value but 0 is true.
pub const SPVL_PACKING_BOOL1: spvl_packing = 1;
/// `i2`, unpacked to `uint8_t`.
pub const SPVL_PACKING_U2: spvl_packing = 2;
/// `i2`, unpacked to `int8_t`.
pub const SPVL_PACKING_S2: spvl_packing = 3;
/// `i4`, unpacked to `uint8_t`.
pub const SPVL_PACKING_U4: spvl_packing = 4;
/// `i4`, unpacked to `int8_t`.
pub const SPVL_PACKING_S4: spvl_packing = 5;

const TOO_SHORT: Failure = misuse!("the buffer is too short");

fn convert(packing: spvl_packing) -> Result<Packing> {
    use Packing::*;
    choose(packing, &[Bool8, Bool1, I2, I2, I4, I4], misuse!("unknown spvl_packing"))
}

fn check_apart(first: *const c_void, first_size: usize, second: *const c_void, second_size: usize) -> Result {
    let starts_in = |start: *const c_void, other: *const c_void, size| start.addr().wrapping_sub(other.addr()) < size;
    match starts_in(first, second, second_size) || starts_in(second, first, first_size) {
        true if first_size != 0 && second_size != 0 => Err(misuse!("the values overlap the buffer")),
        _ => Ok(()),
    }
}

/// The bytes of a buffer of `count` elements, which is padded to four; 0 if the packing is unknown.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_packed_size(packing: spvl_packing, count: usize) -> usize {
    convert(packing).ok().and_then(|packing| packing.bytes(count)).unwrap_or(0)
}

/// Writes `spvl_packed_size` bytes of a buffer from `count` values. The two may not overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_pack(
    packing: spvl_packing,
    values: *const c_void,
    count: usize,
    buffer: *mut c_void,
    buffer_size: usize,
) -> spvl_status {
    // SAFETY: the header's rules, and the two arrays were found to be apart.
    status(|| unsafe {
        check_apart(values, count, buffer, buffer_size)?;
        let (values, buffer) = (array(values.cast::<u8>(), count)?, array_mut(buffer.cast(), buffer_size)?);
        convert(packing)?.pack(values, buffer).map_err(|_| TOO_SHORT)
    })
}

/// Reads `count` values from a buffer. The two may not overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_unpack(
    packing: spvl_packing,
    buffer: *const c_void,
    buffer_size: usize,
    values: *mut c_void,
    count: usize,
) -> spvl_status {
    // SAFETY: the header's rules, and the two arrays were found to be apart.
    status(|| unsafe {
        check_apart(values, count, buffer, buffer_size)?;
        let (format, buffer) = (convert(packing)?, array(buffer.cast(), buffer_size)?);
        let done = match packing {
            SPVL_PACKING_S2 | SPVL_PACKING_S4 => format.unpack(buffer, array_mut(values.cast::<i8>(), count)?),
            _ => format.unpack(buffer, array_mut(values.cast::<u8>(), count)?),
        };
        done.map_err(|_| TOO_SHORT)
    })
}
