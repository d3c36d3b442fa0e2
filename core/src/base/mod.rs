//! What every layer stands on: the caller's memory, handles, interning, text output and errors.

mod buffer;
mod bytes;
mod diagnostic;
mod fallback;
mod handle;
mod hash;
mod intern;
mod limits;
mod memory;
mod report;
mod show;

pub(crate) use buffer::Buffer;
pub(crate) use bytes::same_bytes;
pub(crate) use diagnostic::Origin;
pub use diagnostic::{Diagnostic, Error, Location};
pub(crate) use fallback::Fallback;
pub(crate) use handle::{Arena, Handle, List, handle, pools};
pub(crate) use hash::{Seed, mix};
pub(crate) use intern::{Index, Interner, ListInterner};
pub use limits::Limits;
pub(crate) use limits::{MAX_RANK, PerDimension};
pub use memory::{FixedBuffer, Metered};
pub(crate) use memory::{Heap, Lease, Pool};
pub(crate) use report::{Failed, OrInternal, Reporter, Span, fail};
pub(crate) use show::{Sentence, Show, Sink, utf8, write};

/// The result of anything that can be refused, or run out of memory.
pub(crate) type Result<T = (), E = Failed> = core::result::Result<T, E>;
