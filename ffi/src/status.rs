//! Statuses, and the failures that they stand for.

use spvlower_core::Error;

/// `SPVL_OK`, `SPVL_CACHE_MISS` or one of `SPVL_ERROR_*`. A later release may add errors.
pub type spvl_status = u32;
/// The call succeeded.
pub const SPVL_OK: spvl_status = 0;
/// The text is not MLIR.
pub const SPVL_ERROR_SYNTAX: spvl_status = 1;
/// The program breaks a rule of MLIR.
pub const SPVL_ERROR_INVALID_PROGRAM: spvl_status = 2;
/// The program is valid, but cannot be lowered, or not for this target.
pub const SPVL_ERROR_UNSUPPORTED: spvl_status = 3;
/// A limit of the context or of the target was passed.
pub const SPVL_ERROR_LIMIT: spvl_status = 4;
/// The callbacks or the buffer had no more memory.
pub const SPVL_ERROR_OUT_OF_MEMORY: spvl_status = 5;
/// The options make no sense, or not for this program.
pub const SPVL_ERROR_INVALID_OPTIONS: spvl_status = 6;
/// The call broke a rule of this header: a null pointer, an unknown enum value, a wrong size or index.
pub const SPVL_ERROR_MISUSE: spvl_status = 7;
/// The library broke one of its own rules. This is a bug in spvlower, whatever the input was.
pub const SPVL_ERROR_INTERNAL: spvl_status = 8;
/// Not an error: the bytes are not what this build saved under this key. Lower or plan again, and save the result.
pub const SPVL_CACHE_MISS: spvl_status = 9;

#[derive(Clone, Copy)]
pub(crate) enum Failure {
    /// The core has a diagnostic for it.
    Core(Error),
    Misuse(&'static str),
    Other(spvl_status, &'static str),
}

pub(crate) type Result<T = ()> = core::result::Result<T, Failure>;

pub(crate) const OUT_OF_MEMORY: Failure = Failure::Other(SPVL_ERROR_OUT_OF_MEMORY, "out of memory");

pub(crate) const MISS: Failure =
    Failure::Other(SPVL_CACHE_MISS, "the bytes are not what this build of spvlower saved under this key");

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl Failure {
    pub fn status(self) -> spvl_status {
        match self {
            Self::Core(Error::Syntax) => SPVL_ERROR_SYNTAX,
            Self::Core(Error::Unsupported) => SPVL_ERROR_UNSUPPORTED,
            Self::Core(Error::Limit) => SPVL_ERROR_LIMIT,
            Self::Core(Error::OutOfMemory) => SPVL_ERROR_OUT_OF_MEMORY,
            Self::Core(Error::Usage) => SPVL_ERROR_INVALID_OPTIONS,
            Self::Core(Error::Internal) => SPVL_ERROR_INTERNAL,
            Self::Core(_) => SPVL_ERROR_INVALID_PROGRAM,
            Self::Misuse(_) => SPVL_ERROR_MISUSE,
            Self::Other(status, _) => status,
        }
    }
}

/// Runs a call that has no context to leave a diagnostic in.
pub(crate) fn status(call: impl FnOnce() -> Result) -> spvl_status {
    call().map_or_else(Failure::status, |()| SPVL_OK)
}
