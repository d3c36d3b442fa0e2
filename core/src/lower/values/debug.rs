//! Passes the source's names and positions to the emitter, if the options ask for them.

use super::map::ValueMap;
use crate::base::{Result, Show, Sink, Span, write};
use crate::ir::{OpId, Value};

/// What the MLIR text is called, since the library is given no path.
const TEXT_FILE: &str = "spvlower-input.mlir";

/// A longer text holds weights or a whole model, and is not copied into the module.
const MAX_EMBEDDED_BYTES: usize = 1 << 20;

/// Only so many ids of a large vector are named, which keeps the work for each use constant.
const MAX_NAMED_IDS: u32 = 16;

/// Bytes of the source, shown without escapes.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Verbatim<'a>(pub &'a [u8]);

impl Show for Verbatim<'_> {
    fn show(&self, out: &mut dyn Sink) {
        out.put(self.0);
    }
}

/// What a debugger calls a value.
#[derive(Clone, Copy)]
pub(in crate::lower) enum ValueName<'a> {
    Given(&'a [u8]),
    /// `%7` is `v7`, so that it does not read as a constant.
    Numbered(&'a [u8]),
    Argument(u32),
}

impl Show for ValueName<'_> {
    fn show(&self, out: &mut dyn Sink) {
        match *self {
            Self::Given(name) => out.put(name),
            Self::Numbered(number) => [b"v", number].into_iter().for_each(|part| out.put(part)),
            Self::Argument(position) => write(out, "arg{}", &[&position]),
        }
    }
}

impl<'a> ValueMap<'a> {
    /// Says which operation or function the next instructions and errors come from.
    pub fn locate(&self, span: Span) -> Result {
        self.reporter.at.set(span);
        if self.debug_info { self.set_position(span) } else { Ok(()) }
    }

    #[cold]
    fn set_position(&self, span: Span) -> Result {
        let program = self.types.program;
        match program.loc(span).filter(|loc| loc.file.len > 0) {
            Some(loc) => self.b.set_position(Some((&Verbatim(program.name(loc.file)), loc.line, loc.column))),
            None if span.is_text() => {
                let (line, column) = self.line_and_column(span.start)?;
                self.b.set_position(Some((&TEXT_FILE, line, column)));
            }
            None => self.b.set_position(None),
        }
        Ok(())
    }

    /// Both count from 1, and the column counts bytes.
    fn line_and_column(&self, offset: u32) -> Result<(u32, u32)> {
        if self.line_starts.is_empty() {
            self.index_text()?;
        }
        let line = self.line_starts.borrow()?.partition_point(|&start| start <= offset).max(1) as u32;
        Ok((line, offset.saturating_sub(self.line_starts.at(line - 1)) + 1))
    }

    /// Finds where the lines of the text start, and puts them into the module.
    fn index_text(&self) -> Result {
        let source = self.types.source;
        let text = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        let is_embedded = text.len() <= MAX_EMBEDDED_BYTES;
        // Weights may follow the last operation, and each kernel of a plan would have to search them.
        let spans = self.ir.spans.iter().copied().chain(self.ir.functions.iter().map(|function| function.span));
        let end = spans.filter(|span| span.is_text()).map(|span| span.end as usize).max();
        let text = end.filter(|_| !is_embedded).and_then(|end| text.get(..end)).unwrap_or(text);
        for line in lines(text) {
            self.line_starts.push((line.as_ptr().addr() - source.as_ptr().addr()) as u32)?;
        }
        if self.line_starts.is_empty() {
            self.line_starts.push(0)?;
        } else if is_embedded {
            self.b.embed_file(&TEXT_FILE, &mut lines(text));
        }
        Ok(())
    }

    /// The name in the text. A value that is only numbered there takes the name in its `loc`, if that has one.
    pub(in crate::lower) fn value_name(&self, value: Value) -> Option<ValueName<'a>> {
        let (ir, program) = (self.ir, self.types.program);
        let name = ir.value_name(value, self.types.source);
        if let Some(name) = name.filter(|name| !name.first().is_some_and(u8::is_ascii_digit)) {
            return Some(ValueName::Given(name));
        }
        let definition = Some(ir.values.at(value).definition).filter(|&op| op != OpId::NONE);
        let loc = definition.and_then(|op| program.loc(ir.spans.at(op))).filter(|loc| loc.name.len > 0);
        loc.map(|loc| ValueName::Given(program.name(loc.name))).or(name.map(ValueName::Numbered))
    }

    /// Names the ids of values. The walk does so at each use, where every kind of value is sure to be bound.
    pub fn name_all(&self, values: &[Value]) {
        if !self.debug_info {
            return;
        }
        for (value, name) in values.iter().filter_map(|&value| Some((value, self.value_name(value)?))) {
            // Of a view, only the memory is named. Its sizes and offsets are other values.
            let ty = self.ir.type_of(value);
            let most = if self.ir.memref(ty).is_some() || self.ir.is_tensor(ty) { 1 } else { MAX_NAMED_IDS };
            self.ids.items(self.run(value).slice(0, most)).for_each(|id| self.b.name(id, &name));
        }
    }
}

/// The lines of a text, each of which ends in LF, CR or both.
fn lines(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    core::iter::from_fn(move || {
        let length = rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(rest.len());
        let (line, end) = rest.split_at_checked(length).filter(|_| !rest.is_empty())?;
        let ([b'\r', b'\n', after @ ..] | [_, after @ ..] | after @ []) = end;
        rest = after;
        Some(line)
    })
}

#[cfg(test)]
#[test]
fn a_line_ends_in_lf_cr_or_both() {
    let expected: [&[u8]; 6] = [b"a", b"b", b"c", b"", b"", b"d"];
    for text in [&b"a\nb\r\nc\r\r\n\nd"[..], b"a\rb\nc\n\n\rd\r\n"] {
        assert!(lines(text).eq(expected));
    }
    assert_eq!(lines(b"").count(), 0);
}
