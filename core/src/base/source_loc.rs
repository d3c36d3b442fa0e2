//! An operation's `loc`, as a diagnostic keeps it.

use super::{Show, Sink, persist, utf8, write};

/// Where an operation came from, according to its MLIR `loc`: a line of a model's Python source, for example.
///
/// Of a fused or call-site location, it is the first position in a file and the outermost name. Bytes that are not
/// printable ASCII are escaped as in MLIR's strings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SourceLoc {
    /// The line, or 0 if it is not known.
    pub line: u32,
    /// The column, or 0 if it is not known.
    pub column: u32,
    file: heapless::Vec<u8, 160>,
    name: heapless::Vec<u8, 80>,
}

persist!(SourceLoc { line, column, file, name });

impl SourceLoc {
    pub(crate) fn new(file: &[u8], line: u32, column: u32, name: &[u8]) -> Self {
        Self { line, column, file: escaped_end(file), name: escaped_end(name) }
    }

    /// The file, or the end of a very long path. It is empty if the location is only a name.
    pub fn file(&self) -> &str {
        utf8(&self.file)
    }

    /// The name, such as that of a layer, or the end of a very long one. It may be empty.
    pub fn name(&self) -> &str {
        utf8(&self.name)
    }
}

/// `model.py:12:3`.
impl Show for SourceLoc {
    fn show(&self, out: &mut dyn Sink) {
        write(out, "{}:{}:{}", &[&self.file(), &self.line, &self.column]);
    }
}

/// As much of the end of a text as fits, since that is what tells paths and qualified names apart.
fn escaped_end<const N: usize>(text: &[u8]) -> heapless::Vec<u8, N> {
    let (mut length, mut kept) = (0, heapless::Vec::new());
    text.show(&mut |piece: &[u8]| length += piece.len());
    text.show(&mut |piece: &[u8]| {
        if length <= N {
            let _ = piece.iter().try_for_each(|&byte| kept.push(byte));
        }
        length -= piece.len();
    });
    kept
}
