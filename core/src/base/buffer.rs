//! Text that grows in the caller's memory.

use super::{Failed, Heap, Pool, Result, Sink};

/// A sink that remembers running out of memory, so that writers check once, at the end.
pub(crate) struct Buffer {
    pub bytes: Pool<u8>,
    overflowed: bool,
}

impl Buffer {
    pub fn new(heap: Heap) -> Self {
        Self { bytes: Pool::new(heap), overflowed: false }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.overflowed = false;
    }

    pub fn is_broken(&self) -> bool {
        self.bytes.is_broken()
    }

    pub fn check(&self) -> Result {
        if self.overflowed { Err(Failed) } else { Ok(()) }
    }

    /// Puts a NUL after the text, for C, without making it part of the text.
    pub fn finish(&mut self) -> Result {
        self.put(&[0]);
        self.bytes.pop();
        self.check()
    }

    /// Drops the spaces at the end of the last line.
    #[cfg(feature = "printer")]
    pub fn trim_end(&mut self) {
        while self.bytes.last().is_some_and(|&byte| byte == b' ' || byte == b'\t') {
            self.bytes.pop();
        }
    }

    pub fn as_str(&self) -> &str {
        super::utf8(&self.bytes)
    }
}

impl Sink for Buffer {
    fn put(&mut self, bytes: &[u8]) {
        self.overflowed = self.overflowed || self.bytes.extend(bytes).is_err();
    }
}
