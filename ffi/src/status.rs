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

/// Why a call failed. It is one pointer, so that a result comes back in registers.
#[derive(Clone, Copy)]
pub(crate) struct Failure(pub &'static Cause);

pub(crate) struct Cause {
    pub status: spvl_status,
    /// Without one, the core has a diagnostic.
    pub text: Option<&'static str>,
}

/// A [`Failure`] with a status, and with a text unless it is the core's.
macro_rules! failure {
    ($status:ident) => {
        $crate::status::Failure(&$crate::status::Cause { status: $crate::status::$status, text: None })
    };
    ($status:ident, $text:literal) => {
        $crate::status::Failure(&$crate::status::Cause { status: $crate::status::$status, text: Some($text) })
    };
}

macro_rules! misuse {
    ($text:literal) => {
        $crate::status::failure!(SPVL_ERROR_MISUSE, $text)
    };
}
pub(crate) use {failure, misuse};

pub(crate) type Result<T = ()> = core::result::Result<T, Failure>;

pub(crate) const OUT_OF_MEMORY: Failure = failure!(SPVL_ERROR_OUT_OF_MEMORY, "out of memory");

pub(crate) const MISS: Failure =
    failure!(SPVL_CACHE_MISS, "the bytes are not what this build of spvlower saved under this key");

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Syntax => failure!(SPVL_ERROR_SYNTAX),
            Error::Unsupported => failure!(SPVL_ERROR_UNSUPPORTED),
            Error::Limit => failure!(SPVL_ERROR_LIMIT),
            Error::OutOfMemory => failure!(SPVL_ERROR_OUT_OF_MEMORY),
            Error::Usage => failure!(SPVL_ERROR_INVALID_OPTIONS),
            Error::Internal => failure!(SPVL_ERROR_INTERNAL),
            _ => failure!(SPVL_ERROR_INVALID_PROGRAM),
        }
    }
}

/// Runs a call that has no context to leave a diagnostic in.
pub(crate) fn status(call: impl FnOnce() -> Result) -> spvl_status {
    call().map_or_else(|failure| failure.0.status, |()| SPVL_OK)
}
