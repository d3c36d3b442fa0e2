//! The error type of everything inside the library.

/// Says that something went wrong: a refusal that is pending in the `Reporter`, or else that memory ran out.
///
/// It carries nothing, which makes each `?` one branch. So it must not be dropped, but given to `Reporter::recover`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(Debug))]
pub(crate) struct Failed;

/// The result of anything that can be refused, or run out of memory.
pub(crate) type Result<T = (), E = Failed> = core::result::Result<T, E>;
