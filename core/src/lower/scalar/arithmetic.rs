//! What an elementwise operation is lowered with.

use crate::base::Reporter;
use crate::options::FastMath;
use crate::spv::Emitter;

/// The attributes of an elementwise operation, with MLIR's numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub predicate: u8,
    /// The operation's own flags and those of the options.
    pub fastmath: FastMath,
    pub rounding: Option<u8>,
}

/// The scalar layer.
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic<'b> {
    pub b: &'b Emitter,
    pub reporter: &'b Reporter,
    /// Emulated floats are rounded only by `encode` and bitcasts.
    pub relaxed: bool,
    /// The flags of the options, which hold for stores too.
    pub fastmath: FastMath,
}
