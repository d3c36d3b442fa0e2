//! Why a command failed, and the status that says so.

use spvlower_core::Diagnostic;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub struct Failure {
    text: Vec<u8>,
    status: u8,
}

impl Failure {
    const REFUSED: u8 = 1;
    const USAGE: u8 = 2;

    /// The library refused what `file` holds.
    pub fn refused(file: &str, diagnostic: &Diagnostic) -> Self {
        let mut text = Vec::new();
        diagnostic.render(file, &mut |piece| text.extend_from_slice(piece));
        Self { text, status: Self::REFUSED }
    }

    /// The command itself found a fault in a file, or at a place in one.
    pub fn at(place: &str, cause: impl Display) -> Self {
        Self { text: format!("{place}: error: {cause}\n").into(), status: Self::REFUSED }
    }

    /// A file could not be read or written.
    pub fn io(file: &str, action: &str, error: &std::io::Error) -> Self {
        Self::at(file, format_args!("cannot {action}: {error}"))
    }

    /// The command line is wrong.
    pub fn usage(cause: impl Display) -> Self {
        Self { text: format!("error: {cause}\n").into(), status: Self::USAGE }
    }

    /// The library refused the value of a flag.
    pub fn flag(flag: &str, diagnostic: &Diagnostic) -> Self {
        Self { status: Self::USAGE, ..Self::refused(flag, diagnostic) }
    }

    pub fn report(self) -> ExitCode {
        // If standard error is closed, the status is all that can be said.
        let _ = std::io::stderr().write_all(&self.text);
        self.status.into()
    }
}
