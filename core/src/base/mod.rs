//! What every layer stands on: the caller's memory, handles, interning, float formats, text output and errors.

mod arena;
mod buffer;
mod diagnostic;
mod failed;
mod float;
mod handle;
mod hash;
mod intern;
mod invariant;
mod limits;
mod list;
mod memory;
mod persist;
mod pools;
mod report;
mod set;
mod shared;
mod show;
mod source_loc;
mod span;

pub(crate) use arena::Arena;
pub(crate) use buffer::Buffer;
pub(crate) use diagnostic::Origin;
pub use diagnostic::{Diagnostic, Error, Location};
pub(crate) use failed::{Failed, Result};
pub(crate) use float::{FloatKind, Specials};
pub(crate) use handle::{Handle, handle};
#[cfg(any(test, feature = "plan"))]
pub(crate) use hash::mix;
pub(crate) use hash::{Seed, same_text};
pub(crate) use intern::{Index, Interner, ListInterner};
pub(crate) use invariant::{BrokenFlag, stop_in_tests};
pub use limits::Limits;
pub(crate) use limits::{MAX_RANK, PerDimension, collect_dimensions};
pub(crate) use list::List;
#[cfg(feature = "plan")]
pub(crate) use memory::Shelf;
pub use memory::{FixedBuffer, Metered};
pub(crate) use memory::{Heap, Lazy, Lease, Pool};
pub(crate) use persist::{Fault, Persist, Reader, Writer, persist};
pub(crate) use pools::pools;
pub(crate) use report::{OrInternal, Reporter, fail};
pub(crate) use set::{EnumSet, Enumerated};
pub(crate) use shared::SharedPool;
pub(crate) use show::{Sentence, Show, Sink, utf8, without_nul, write};
pub use source_loc::SourceLoc;
pub(crate) use span::Span;
