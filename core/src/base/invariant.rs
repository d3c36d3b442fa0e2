//! What happens when the library breaks one of its own rules: tests and fuzzers stop, and a release gives an error.

use super::Heap;
use core::sync::atomic::{AtomicBool, Ordering};

/// Panics in debug builds and fuzzers. A release goes on, and its caller must report `Error::Internal`.
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn stop_in_tests(what: &str) {
    let is_release = !cfg!(any(debug_assertions, fuzzing));
    assert!(is_release, "internal error: {what}");
}

/// Remembers a broken invariant in code that has no error to return. `Context` checks these when a call ends.
///
/// It is atomic because contexts on several threads may read one program.
#[derive(Default)]
pub(crate) struct BrokenFlag(AtomicBool);

impl BrokenFlag {
    #[cold]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn raise(&self, what: &str) {
        self.0.store(true, Ordering::Relaxed);
        stop_in_tests(what);
    }

    /// A value that must be there. If it is not, the flag is raised and the result is a placeholder.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn require<T: Default>(&self, value: Option<T>, what: &str) -> T {
        if value.is_none() {
            self.raise(what);
        }
        value.unwrap_or_default()
    }

    pub fn is_broken(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What `pools!` needs of a field.
impl BrokenFlag {
    pub fn new(_: Heap) -> Self {
        Self::default()
    }

    /// The flag stays raised until its owner is dropped.
    pub fn clear(&self) {}
}
