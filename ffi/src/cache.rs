//! Cache keys, and modules as bytes.

use crate::arguments::{array, required, spvl_string, spvl_write_fn, writer};
use crate::context::{call, produce, spvl_context};
use crate::lower::spvl_program;
use crate::module::spvl_module;
use crate::options::{self, Binds, spvl_options};
use crate::status::{MISS, Result, spvl_status, status};
use core::ffi::c_void;

/// The name of a module or a plan in a cache: a BLAKE2s-256 digest. This struct never grows.
#[repr(C)]
pub struct spvl_cache_key {
    pub bytes: [u8; 32],
}

pub(crate) unsafe fn write_key(bytes: [u8; 32], key: *mut spvl_cache_key) -> Result {
    // SAFETY: the caller promises null or room for a key.
    required(core::ptr::NonNull::new(key)).map(|key| unsafe { key.write(spvl_cache_key { bytes }) })
}

/// Digests a source, the options with their target, and `spvl_build_id()`. Equal keys mean equal modules, on any host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_get_cache_key(
    context: *mut spvl_context,
    source: spvl_string,
    options: *const spvl_options,
    key: *mut spvl_cache_key,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |_, _| {
            write_key(spvlower_core::cache_key(source.bytes()?, &options::convert(options, &mut Binds::new())?), key)
        })
    }
}

/// As `spvl_get_cache_key`, for what `spvl_lower` makes of a program. A parsed program has the key of its source. One
/// from a builder has the same key whenever it is built by the same calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_get_program_cache_key(
    context: *mut spvl_context,
    program: Option<&spvl_program>,
    options: *const spvl_options,
    key: *mut spvl_cache_key,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        call(context, |_, _| {
            write_key(required(program)?.program.cache_key(&options::convert(options, &mut Binds::new())?), key)
        })
    }
}

/// Writes a module and its reflection as bytes for `spvl_module_load`. `key` is its cache key, or any other name that
/// changes whenever its source or options do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_save(
    module: Option<&spvl_module>,
    key: Option<&spvl_cache_key>,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    status(|| {
        // SAFETY: the header's rules.
        required(module)?.0.save(&required(key)?.bytes, &mut unsafe { writer(write, user_data) }?);
        Ok(())
    })
}

/// Makes the module that this build of the library saved under `key`. The bytes are borrowed only for the call, and
/// need no alignment.
///
/// Any other bytes are `SPVL_CACHE_MISS`: none at all, those of another build or key, and those that were cut short or
/// damaged. Bytes that someone edited and sealed again are `SPVL_ERROR_INVALID_PROGRAM` if they contradict themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_load(
    context: *mut spvl_context,
    key: Option<&spvl_cache_key>,
    data: *const c_void,
    size: usize,
    module: *mut *mut spvl_module,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce(context, module, |workspace| {
            workspace.core.load_module(&required(key)?.bytes, array(data.cast(), size)?)?.map(spvl_module).ok_or(MISS)
        })
    }
}
