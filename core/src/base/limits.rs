//! Bounds on the work that one input can cause.

use super::{Error, Failed, Reporter, Result};

/// The most that [`Limits::rank`] can be raised to.
pub(crate) const MAX_RANK: usize = 32;

/// One item for each dimension of a shape.
pub(crate) type PerDimension<T> = heapless::Vec<T, MAX_RANK>;

/// The items, unless there are more than a shape can have dimensions.
pub(crate) fn collect_dimensions<T>(items: impl IntoIterator<Item = T>) -> Option<PerDimension<T>> {
    let mut collected = PerDimension::new();
    items.into_iter().try_for_each(|item| collected.push(item)).ok().map(|()| collected)
}

/// What a context refuses to go beyond. Below these limits, time and memory are linear in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deeply regions, calls, types, attributes and expressions nest. Default 256.
    pub nesting: u32,
    /// Dimensions of a shape. Default 16; anything above 32 counts as 32.
    pub rank: u32,
    /// Lanes of one vector, over all its dimensions. Default 16,384.
    pub lanes: u32,
    /// Bytes of source, not counting those of large constants. Default 256 MiB.
    pub input_bytes: u32,
    /// Steps that unrolling, inlining and splats may add, beyond 64 for each operation of the source. Default 2²⁰.
    pub expansion: u32,
}

impl Limits {
    /// Refuses `amount` of `what` if that is more than `most`, the limit called `name`.
    pub(crate) fn enforce(reporter: &Reporter, what: &str, amount: u64, name: &str, most: u32) -> Result {
        if amount <= most.into() { Ok(()) } else { Err(Self::refuse(reporter, what, name, most)) }
    }

    #[cold]
    fn refuse(reporter: &Reporter, what: &str, name: &str, most: u32) -> Failed {
        reporter.fail(Error::Limit, "more than {} {}\nthe `{}` limit can be raised", &[&most, &what, &name])
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { nesting: 256, rank: 16, lanes: 1 << 14, input_bytes: 1 << 28, expansion: 1 << 20 }
    }
}
