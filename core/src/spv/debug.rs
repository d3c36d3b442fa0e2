//! Names and lines for debuggers. They lie beside the instructions, so they change nothing about the code.

use super::{Id, Ty};
use crate::base::{Index, List, ListInterner, Pool, Result, Show, pools};

/// A longer name or path is cut short.
const MAX_NAME_BYTES: usize = 1024;

/// A place in a source file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Position {
    /// In [`DebugInfo::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct File {
    pub name: List<u8>,
    /// In [`DebugInfo::contents`]. It is empty if the module does not carry the file.
    pub content: List<u8>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct MemberName {
    pub ty: Ty,
    pub member: u32,
    /// Empty if two kernels share the struct and disagree.
    pub name: List<u8>,
}

pools! {
    /// The bytes of its texts are as the source has them, and need not be UTF-8.
    pub(super) struct DebugInfo {
        pub texts: ListInterner<u8>,
        /// By instruction, as far as the last one that has a name.
        pub names: Pool<List<u8>>,
        pub members: Pool<MemberName>,
        pub member_index: Index,
        pub files: Pool<File>,
        file_index: Index,
        pub contents: Pool<u8>,
        /// Each position holds from its instruction up to that of the next entry.
        pub lines: Pool<(Id, Option<Position>)>,
    }
}

/// At most `most` bytes from the start of a text, which do not end inside a character.
pub(super) fn prefix(text: &[u8], most: usize) -> &[u8] {
    let starts_character = |&end: &usize| text.get(end).is_none_or(|byte| byte & 0xc0 != 0x80);
    let end = (most.saturating_sub(3)..=most).rev().find(starts_character).unwrap_or(most);
    text.get(..end).unwrap_or(text)
}

impl DebugInfo {
    pub fn position(&self, id: Id) -> Option<Position> {
        let later = self.lines.partition_point(|&(first, _)| first <= id);
        self.lines.get(later.checked_sub(1)?)?.1
    }

    pub fn intern(&mut self, text: &dyn Show) -> Result<List<u8>> {
        let mut bytes = heapless::Vec::<u8, { MAX_NAME_BYTES + 1 }>::new();
        text.show(&mut |part: &[u8]| _ = part.iter().try_for_each(|&byte| bytes.push(byte)));
        self.texts.intern(prefix(&bytes, MAX_NAME_BYTES))
    }

    /// The number of a file, which is added if it is new.
    pub fn file(&mut self, name: &dyn Show) -> Result<u32> {
        let name = self.intern(name)?;
        let hash = self.file_index.hash(&name);
        if let Some(file) = self.file_index.candidates(hash).find(|&file| self.files.at(file).name == name) {
            return Ok(file);
        }
        self.files.push(File { name, content: List::default() })?;
        self.file_index.insert(hash, self.files.count() - 1).map(|()| self.files.count() - 1)
    }
}
