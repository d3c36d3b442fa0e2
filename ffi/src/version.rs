//! Which library this is.

/// The release that this header belongs to: major * 1000000 + minor * 1000 + patch.
pub const SPVL_VERSION: u32 = 1000;

/// The release of the library, in the form of `SPVL_VERSION`. Any later one can stand in for it.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_version() -> u32 {
    SPVL_VERSION
}

/// Identifies this build of the library. It changes with any change to the code that lowers, plans, saves or loads.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_build_id() -> u64 {
    spvlower_core::BUILD_ID
}
