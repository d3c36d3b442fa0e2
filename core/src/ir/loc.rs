//! Where operations and values came from: MLIR's `loc`s, and the names in the source.
//!
//! A `loc` is found by an operation's span, so it goes wherever the span is copied to.

use super::{Ir, Loc, Locs, OpId, Value};
use crate::base::{Diagnostic, Result, SourceLoc, Span};

impl Ir {
    /// A span that stands for a `loc`, for an operation that has no text.
    pub fn add_loc(&mut self, loc: Loc) -> Result<Span> {
        if loc == Loc::default() {
            return Ok(Span::NONE);
        }
        let span = Span::of_loc(self.locs.entries.count());
        self.locs.entries.push((span.start, loc)).map(|()| span)
    }

    /// Gives a `loc` to what starts at a place in the text, unless that has one.
    pub fn attach_loc(&mut self, span: Span, loc: Loc) -> Result {
        if loc == Loc::default() || !span.is_text() || self.loc(span).is_some() {
            return Ok(());
        }
        let Locs { entries, by_start } = &mut self.locs;
        entries.push((span.start, loc))?;
        by_start.insert(by_start.hash(&span.start), entries.count() - 1)
    }

    /// The `loc` of the operation, function or global with this span.
    pub fn loc(&self, span: Span) -> Option<Loc> {
        let Locs { entries, by_start } = &self.locs;
        let in_text =
            || by_start.candidates(by_start.hash(&span.start)).find(|&entry| entries.at(entry).0 == span.start);
        entries.get(span.loc_number().or_else(in_text)? as usize).map(|entry| entry.1)
    }

    /// Gives a diagnostic the `loc` of a span, if that has one.
    pub fn add_loc_to(&self, diagnostic: &mut Diagnostic, span: Span) {
        if let Some(Loc { file, line, column, name }) = self.loc(span) {
            diagnostic.set_loc(SourceLoc::new(self.name(file), line, column, self.name(name)));
        }
    }

    /// Completes a diagnostic about this program with its line, its column and its `loc`.
    #[cfg(feature = "plan")]
    pub fn place(&self, diagnostic: &mut Diagnostic, source: &[u8]) {
        diagnostic.locate(source, crate::base::Origin::START);
        self.add_loc_to(diagnostic, diagnostic.span());
    }

    /// Takes note of where a value is named: its `%name` in a text, or else its `loc`.
    pub fn name_value(&mut self, value: Value, span: Span) -> Result {
        if span == Span::NONE {
            return Ok(());
        }
        if let Some(named) = self.value_spans.get_mut(value.0 as usize) {
            *named = span;
            return Ok(());
        }
        (self.value_spans.count()..value.0).try_for_each(|_| self.value_spans.push(Span::NONE))?;
        self.value_spans.push(span)
    }

    pub fn value_span(&self, value: Value) -> Span {
        self.value_spans.get(value.0 as usize).copied().unwrap_or(Span::NONE)
    }

    /// What the source calls a value: `x` for `%x`, or where there is no text, the name in its `loc`.
    pub fn value_name<'a>(&'a self, value: Value, source: &'a [u8]) -> Option<&'a [u8]> {
        let (own, definition) = (self.value_span(value), self.values.at(value).definition);
        if own.is_text() {
            return source.get(own.start as usize + 1..own.end as usize);
        }
        let span = if own == Span::NONE && definition != OpId::NONE { self.spans.at(definition) } else { own };
        self.loc(span).map(|loc| self.name(loc.name)).filter(|name| !name.is_empty())
    }
}
