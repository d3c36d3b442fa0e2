//! The account of a failure, in reserved storage so that running out of memory can be reported too.

use super::{Persist, Reader, Sink, SourceLoc, Span, Writer, persist, write};

/// The kind of a failure. [`Context::diagnostic`](crate::Context::diagnostic) has the details.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The text is not MLIR.
    Syntax,
    /// The program breaks a rule of MLIR.
    #[default]
    Invalid,
    /// The program is valid, but cannot be lowered, or not for this target.
    Unsupported,
    /// A limit of the context or of the target was passed.
    Limit,
    /// The allocator had no more memory.
    OutOfMemory,
    /// The options make no sense, or not for this program.
    Usage,
    /// The library broke one of its own rules. This is a bug in spvlower, whatever the input was.
    Internal,
}

impl Error {
    /// The kind in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Syntax => "syntax error",
            Self::Invalid => "invalid program",
            Self::Unsupported => "unsupported program",
            Self::Limit => "limit exceeded",
            Self::OutOfMemory => "out of memory",
            Self::Usage => "invalid options",
            Self::Internal => "internal error",
        }
    }
}

impl core::fmt::Display for Error {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.write_str(self.description())
    }
}

impl core::error::Error for Error {}

/// ASCII text that is cut off at `N` bytes.
#[derive(Clone, Debug, Default)]
struct Text<const N: usize>(heapless::Vec<u8, N>);

impl<const N: usize> Text<N> {
    fn as_str(&self) -> &str {
        super::utf8(&self.0)
    }
}

impl<const N: usize> Persist<'_> for Text<N> {
    fn save(&self, out: &mut Writer) {
        self.0.save(out);
    }

    fn load(input: &mut Reader) -> Self {
        Self(Persist::load(input))
    }
}

impl<const N: usize> Sink for Text<N> {
    fn put(&mut self, bytes: &[u8]) {
        let _ = bytes.iter().try_for_each(|&byte| self.0.push(byte));
    }
}

/// A place in the source.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Location {
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
    /// The offset in bytes from the start of the source.
    pub offset: u32,
    /// The length in bytes.
    pub length: u32,
    excerpt: Text<{ Location::EXCERPT }>,
    caret: u32,
}

impl Location {
    const EXCERPT: usize = 160;

    fn new(span: Span) -> Option<Self> {
        (span != Span::NONE).then(|| Self { offset: span.start, length: span.len(), ..Self::default() })
    }

    pub(crate) fn span(&self) -> Span {
        Span { start: self.offset, end: self.offset.saturating_add(self.length) }
    }

    fn find_in(mut self, source: &[u8], mut origin: Origin) -> Option<Self> {
        if !self.span().is_text() {
            return None;
        }
        origin.advance(source, self.offset);
        (self.offset, self.line) = (origin.offset, origin.line);
        let (before, after) = source.split_at_checked(self.offset as usize)?;
        let lead = before.get(origin.line_start as usize..)?;
        self.column = lead.len() as u32 + 1;
        let shown = lead.get(lead.len().saturating_sub(Self::EXCERPT * 2 / 3)..)?;
        self.caret = shown.len() as u32;
        let line = shown.iter().chain(after).take_while(|&&byte| byte != b'\n' && byte != b'\r').take(Self::EXCERPT);
        line.for_each(|&byte| self.excerpt.put(&[if byte.is_ascii_graphic() { byte } else { b' ' }]));
        Some(self)
    }

    fn render(&self, out: &mut dyn Sink) {
        write(out, "{}\n", &[&self.excerpt.as_str()]);
        let room = (self.excerpt.0.len() as u32).saturating_sub(self.caret);
        (0..self.caret).for_each(|_| out.put(b" "));
        out.put(b"^");
        (1..self.length.min(room)).for_each(|_| out.put(b"~"));
        out.put(b"\n");
    }
}

/// A place in a file whose line is known, so that later places are found without reading the file again.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// Where the part of the file starts that spans are relative to.
    pub shift: u32,
    offset: u32,
    line: u32,
    line_start: u32,
}

impl Origin {
    pub const START: Self = Self { shift: 0, offset: 0, line: 1, line_start: 0 };

    /// Moves to an offset in the part, and gives its line and its column.
    pub fn line_and_column(&mut self, file: &[u8], offset: u32) -> (u32, u32) {
        self.advance(file, offset);
        (self.line, self.offset.saturating_sub(self.line_start).saturating_add(1))
    }

    /// Moves to an offset in the part.
    pub fn advance(&mut self, file: &[u8], offset: u32) {
        let offset = offset.saturating_add(self.shift);
        let (forward, back) = (self.offset as usize..offset as usize, offset as usize..self.offset as usize);
        let breaks = |range: core::ops::Range<usize>| {
            file.get(range).unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count() as u32
        };
        let line = self.line.saturating_add(breaks(forward)).saturating_sub(breaks(back));
        if line != self.line {
            let before = file.get(..offset as usize).unwrap_or_default();
            self.line_start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at as u32 + 1);
        }
        (self.offset, self.line) = (offset, line);
    }
}

/// Why the last call failed, where, and what would help.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    error: Error,
    message: Text<320>,
    help: Text<384>,
    note: Text<96>,
    location: Option<Location>,
    note_location: Option<Location>,
    /// What the place at fault was before it was looked up in the source.
    span: Span,
    loc: Option<SourceLoc>,
}

persist!(
    enum Error {
        Syntax,
        Invalid,
        Unsupported,
        Limit,
        OutOfMemory,
        Usage,
        Internal,
    }
);
persist!(Location { line, column, offset, length, excerpt, caret } if |it| it.caret as usize <= Location::EXCERPT);
persist!(Diagnostic { error, message, help, note, location, note_location, span, loc });

impl Diagnostic {
    /// The kind of failure.
    pub fn error(&self) -> Error {
        self.error
    }

    /// The cause, on one line.
    pub fn message(&self) -> &str {
        self.message.as_str()
    }

    /// The way out, if one is known.
    pub fn help(&self) -> Option<&str> {
        Some(self.help.as_str()).filter(|help| !help.is_empty())
    }

    /// The place at fault, if it is in a source text.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The `loc` of the operation at fault, if it has one. In bytecode and in a built program there is no other place.
    pub fn loc(&self) -> Option<&SourceLoc> {
        self.loc.as_ref()
    }

    /// A second place, such as a definition, and what it is.
    pub fn note(&self) -> Option<(&str, &Location)> {
        Some((self.note.as_str(), self.note_location.as_ref()?))
    }

    /// Writes the whole diagnostic piece by piece, starting with `file:line:column: error: cause`.
    pub fn render(&self, file: &str, out: &mut dyn FnMut(&[u8])) {
        self.render_as("error", file, out);
    }

    /// As [`Diagnostic::render`], with `remark` in place of `error`.
    pub fn render_remark(&self, file: &str, out: &mut dyn FnMut(&[u8])) {
        self.render_as("remark", file, out);
    }

    /// As [`Diagnostic::render`], with `warning` in place of `error`.
    pub fn render_warning(&self, file: &str, out: &mut dyn FnMut(&[u8])) {
        self.render_as("warning", file, out);
    }

    fn render_as(&self, level: &str, file: &str, mut out: &mut dyn FnMut(&[u8])) {
        let out: &mut dyn Sink = &mut out;
        let in_file = self.loc().filter(|loc| !loc.file().is_empty());
        let entry = |level: &str, text: &str, at: &Location, out: &mut dyn Sink| {
            write(out, "{}:{}:{}: {}: {}\n", &[&file, &at.line, &at.column, &level, &text]);
            at.render(out);
        };
        match (self.location(), in_file) {
            (Some(at), _) => entry(level, self.message(), at, out),
            (None, Some(loc)) => write(out, "{}: {}: {}\n", &[loc, &level, &self.message()]),
            (None, None) => write(out, "{}: {}: {}\n", &[&file, &level, &self.message()]),
        }
        if let Some(loc) = in_file.filter(|_| self.location.is_some()) {
            write(out, "{}: note: the operation comes from here\n", &[loc]);
        }
        if let Some(name) = self.loc().map(SourceLoc::name).filter(|name| !name.is_empty()) {
            write(out, "note: the operation comes from `{}`\n", &[&name]);
        }
        if let Some((note, at)) = self.note() {
            entry("note", note, at, out);
        }
        if let Some(help) = self.help() {
            write(out, "help: {}\n", &[&help]);
        }
    }

    pub(super) fn start(&mut self, error: Error, span: Span) {
        *self = Self { error, location: Location::new(span), span, ..Self::default() };
    }

    pub(crate) fn span(&self) -> Span {
        self.span
    }

    pub(crate) fn set_loc(&mut self, loc: SourceLoc) {
        self.loc = Some(loc);
    }

    /// Gives it another place, and drops its note.
    pub(super) fn move_to(&mut self, span: Span) {
        (self.span, self.location, self.note_location) = (span, Location::new(span), None);
    }

    pub(crate) fn set_out_of_memory(&mut self) {
        self.start(Error::OutOfMemory, Span::NONE);
        self.message.put(self.error.description().as_bytes());
    }

    pub(crate) fn set_internal(&mut self) {
        self.start(Error::Internal, Span::NONE);
        self.cause_then_help().put(b"internal error: a lookup failed\nplease report it, with this input");
    }

    pub(super) fn cause_then_help(&mut self) -> impl Sink {
        let mut helping = false;
        move |bytes: &[u8]| {
            for &byte in bytes {
                match (byte, helping) {
                    (b'\n', _) => helping = true,
                    (_, true) => self.help.put(&[byte]),
                    (_, false) => self.message.put(&[byte]),
                }
            }
        }
    }

    pub(super) fn start_note(&mut self, span: Span) -> &mut dyn Sink {
        (self.note, self.note_location) = (Text::default(), Location::new(span));
        &mut self.note
    }

    /// Turns offsets into lines and columns, and forgets places that are not in `source`.
    pub(crate) fn locate(&mut self, source: &[u8], origin: Origin) {
        for location in [&mut self.location, &mut self.note_location] {
            *location = location.take().and_then(|location| location.find_in(source, origin));
        }
    }
}
