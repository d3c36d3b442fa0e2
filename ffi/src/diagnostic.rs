//! The account of a context's last failure.

use crate::arguments::{growable, spvl_string};
use crate::status::{Failure, spvl_status};
use spvlower_core::{Diagnostic, Location};

/// A place in the source. It is all zeros if there is none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct spvl_location {
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// In bytes from the start of the source.
    pub offset: u32,
    /// In bytes.
    pub length: u32,
}

/// Why a call failed. The strings last until the context's next failure.
#[repr(C)]
pub struct spvl_diagnostic {
    pub size: u32,
    /// `SPVL_OK` if no call has failed yet.
    pub status: spvl_status,
    /// The cause, on one line.
    pub message: spvl_string,
    pub location: spvl_location,
    /// The way out; empty if none is known.
    pub help: spvl_string,
    /// What is at a second place, such as a definition; empty if there is none.
    pub note: spvl_string,
    pub note_location: spvl_location,
    /// All of it as the command prints it: `name:line:column: error: cause`, the source line and a caret.
    pub text: spvl_string,
    /// The file in the `loc` of the operation at fault, such as `model.py`; empty if there is none.
    pub loc_file: spvl_string,
    /// The name in that `loc`; empty if there is none.
    pub loc_name: spvl_string,
    pub loc_line: u32,
    pub loc_column: u32,
}

growable!(spvl_diagnostic + loc_file);

/// What diagnostics call a source: the end of the name that the caller gave.
#[derive(Clone, Default)]
pub(crate) struct SourceName(heapless::Vec<u8, 120>);

impl SourceName {
    pub fn new(name: &str) -> Self {
        let mut kept = Self::default();
        let tail = name.bytes().skip(name.len().saturating_sub(kept.0.capacity()));
        let _ = tail.skip_while(|byte| (0x80..0xc0).contains(byte)).try_for_each(|byte| kept.0.push(byte));
        kept
    }

    pub fn as_str(&self) -> &str {
        core::str::from_utf8(&self.0).ok().filter(|name| !name.is_empty()).unwrap_or("<source>")
    }
}

/// A failure in reserved storage, so that running out of memory can be reported too.
#[derive(Default)]
pub(crate) struct Report {
    status: spvl_status,
    locations: [spvl_location; 2],
    /// The line and column of the `loc`.
    loc: [u32; 2],
    /// The message, help and note, the file and name of the `loc`, and the whole text, each followed by a NUL.
    strings: heapless::Vec<u8, 2816>,
}

impl Report {
    pub fn record(&mut self, failure: Failure, diagnostic: &Diagnostic, name: &SourceName) {
        let place = |at: Option<&Location>| {
            at.map(|&Location { line, column, offset, length, .. }| spvl_location { line, column, offset, length })
        };
        self.status = failure.0.status;
        (self.locations, self.loc) = Default::default();
        self.strings.clear();
        match failure.0.text {
            None => {
                let (note, note_location) = diagnostic.note().unzip();
                self.locations = [diagnostic.location(), note_location].map(|at| place(at).unwrap_or_default());
                self.loc = diagnostic.loc().map_or([0; 2], |loc| [loc.line, loc.column]);
                let (file, loc_name) = diagnostic.loc().map(|loc| (loc.file(), loc.name())).unzip();
                for string in &[Some(diagnostic.message()), diagnostic.help(), note, file, loc_name] {
                    self.put_all(&[string.unwrap_or(""), "\0"]);
                }
                diagnostic.render(name.as_str(), &mut |piece| self.put(piece));
            }
            Some(cause) => self.put_all(&[cause, "\0\0\0\0\0error: ", cause, "\n"]),
        }
        // The final NUL needs room even if the text filled the buffer.
        self.strings.truncate(self.strings.capacity() - 1);
        self.put(b"\0");
    }

    fn put(&mut self, piece: &[u8]) {
        let _ = piece.iter().try_for_each(|&byte| self.strings.push(byte));
    }

    fn put_all(&mut self, pieces: &[&str]) {
        pieces.iter().for_each(|piece| self.put(piece.as_bytes()));
    }

    pub fn view(&self) -> spvl_diagnostic {
        let mut strings = self.strings.split(|&byte| byte == 0);
        let mut next = || spvl_string::terminated(strings.next().unwrap_or_default());
        let (message, help, note, loc_file, loc_name, text) = (next(), next(), next(), next(), next(), next());
        let ([location, note_location], [loc_line, loc_column]) = (self.locations, self.loc);
        spvl_diagnostic {
            size: 0,
            status: self.status,
            message,
            location,
            help,
            note,
            note_location,
            text,
            loc_file,
            loc_name,
            loc_line,
            loc_column,
        }
    }
}
