//! Push constants from shapes and scalars.

use crate::arguments::*;
use crate::module::{SPVL_NO_ARGUMENT, kernel, spvl_module};
use crate::options::{Binds, convert_binds, spvl_bind};
use crate::status::{failure, spvl_status, status};
use core::ffi::c_void;

/// What came of `spvl_module_fill_push_constants`.
#[repr(C)]
pub struct spvl_push_result {
    pub size: u32,
    /// How many bytes to push. It is 0 after a failure.
    pub bytes: u32,
    /// After `SPVL_ERROR_INVALID_OPTIONS`, what is wrong. It lasts as long as the library.
    pub reason: spvl_string,
    /// The argument that `reason` speaks of, or `SPVL_NO_ARGUMENT`.
    pub argument: u32,
    /// Always 0. It keeps the struct free of padding.
    pub reserved: u32,
}

growable!(spvl_push_result);

/// Writes the push constants of one dispatch to the start of `out`. Under `SPVL_SCALARS_UNIFORM`, those are the bytes
/// of the uniform block. It allocates nothing and uses no context, so any thread may call it.
///
/// The values, at most `SPVL_MAX_BINDS`, may come in any order, but a vector or a complex number takes one for each
/// lane, in order. It is `SPVL_ERROR_INVALID_OPTIONS` if one is missing, does not fit its type, or differs from a size,
/// stride or offset that the module has fixed, or if `capacity` is too small.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_fill_push_constants(
    module: Option<&spvl_module>,
    entry: u32,
    values: *const spvl_bind,
    value_count: usize,
    out: *mut c_void,
    capacity: usize,
    result: *mut spvl_push_result,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe {
        let mut binds = Binds::new();
        convert_binds(values, value_count, &mut binds)?;
        let filled = kernel(module, entry)?.fill_push_constants(&binds, array_mut(out.cast(), capacity)?);
        let found = spvl_push_result {
            size: 0,
            bytes: filled.unwrap_or(0) as u32,
            reason: spvl_string::terminated(filled.err().map_or("", |error| error.reason)),
            argument: filled.err().and_then(|error| error.argument).unwrap_or(SPVL_NO_ARGUMENT),
            reserved: 0,
        };
        found.write(result)?;
        filled.map(drop).map_err(|_| failure!(SPVL_ERROR_INVALID_OPTIONS))
    })
}
