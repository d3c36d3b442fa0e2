//! Statuses, and the account of a context's last failure.

use crate::arguments::{growable, spvl_string};
use spvlower_core::{Diagnostic, Error, Location};

/// `SPVL_OK` or one of `SPVL_ERROR_*`. A later release may add errors.
pub type spvl_status = u32;
/// The call succeeded.
pub const SPVL_OK: spvl_status = 0;
/// The text is not MLIR.
pub const SPVL_ERROR_SYNTAX: spvl_status = 1;
/// The program breaks a rule of MLIR.
pub const SPVL_ERROR_INVALID_PROGRAM: spvl_status = 2;
/// The program is valid, but cannot be lowered, or not for this target.
pub const SPVL_ERROR_UNSUPPORTED: spvl_status = 3;
/// A limit of the context or of the target was passed.
pub const SPVL_ERROR_LIMIT: spvl_status = 4;
/// The callbacks or the buffer had no more memory.
pub const SPVL_ERROR_OUT_OF_MEMORY: spvl_status = 5;
/// The options make no sense, or not for this program.
pub const SPVL_ERROR_INVALID_OPTIONS: spvl_status = 6;
/// The call broke a rule of this header: a null pointer, an unknown enum value, a wrong size or index.
pub const SPVL_ERROR_MISUSE: spvl_status = 7;
/// The library broke one of its own rules. This is a bug in spvlower, whatever the input was.
pub const SPVL_ERROR_INTERNAL: spvl_status = 8;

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
}

growable!(spvl_diagnostic);

pub(crate) enum Failure {
    /// The core has a diagnostic for it.
    Core(spvl_status),
    Misuse(&'static str),
    Other(spvl_status, &'static str),
}

/// A reference, so that a result is passed in registers.
pub(crate) type Result<T = ()> = core::result::Result<T, &'static Failure>;

impl From<Error> for &'static Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Syntax => &Failure::Core(SPVL_ERROR_SYNTAX),
            Error::Unsupported => &Failure::Core(SPVL_ERROR_UNSUPPORTED),
            Error::Limit => &Failure::Core(SPVL_ERROR_LIMIT),
            Error::OutOfMemory => &Failure::Core(SPVL_ERROR_OUT_OF_MEMORY),
            Error::Usage => &Failure::Core(SPVL_ERROR_INVALID_OPTIONS),
            Error::Internal => &Failure::Core(SPVL_ERROR_INTERNAL),
            _ => &Failure::Core(SPVL_ERROR_INVALID_PROGRAM),
        }
    }
}

impl Failure {
    pub fn status(&self) -> spvl_status {
        match *self {
            Self::Core(status) | Self::Other(status, _) => status,
            Self::Misuse(_) => SPVL_ERROR_MISUSE,
        }
    }
}

/// Runs a call that has no context to leave a diagnostic in.
pub(crate) fn status(call: impl FnOnce() -> Result) -> spvl_status {
    call().map_or_else(Failure::status, |()| SPVL_OK)
}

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
    /// The message, help, note and whole text, each followed by a NUL.
    strings: heapless::Vec<u8, 2240>,
}

impl Report {
    #[cold]
    pub fn record(&mut self, failure: &Failure, diagnostic: &Diagnostic, name: &SourceName) {
        let place = |at: Option<&Location>| {
            at.map(|&Location { line, column, offset, length, .. }| spvl_location { line, column, offset, length })
        };
        self.status = failure.status();
        self.locations = Default::default();
        self.strings.clear();
        match failure {
            Failure::Core(_) => {
                let (note, note_location) = diagnostic.note().unzip();
                self.locations = [diagnostic.location(), note_location].map(|at| place(at).unwrap_or_default());
                self.put_all(&[
                    diagnostic.message(),
                    "\0",
                    diagnostic.help().unwrap_or(""),
                    "\0",
                    note.unwrap_or(""),
                    "\0",
                ]);
                diagnostic.render(name.as_str(), &mut |piece| self.put(piece));
            }
            Failure::Misuse(cause) | Failure::Other(_, cause) => self.put_all(&[cause, "\0\0\0error: ", cause, "\n"]),
        }
        // A text that was cut off gives up its last byte.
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
        let [message, help, note, text] = [(); 4].map(|()| spvl_string::terminated(strings.next().unwrap_or_default()));
        let [location, note_location] = self.locations;
        spvl_diagnostic { size: 0, status: self.status, message, location, help, note, note_location, text }
    }
}
