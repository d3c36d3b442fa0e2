//! Reads the source as little as copying it takes: the parser has already accepted it.

use crate::base::{Buffer, Result, Sink, Span, write};
use crate::read::text::{token_length, trivia_length};

/// The source in pieces: the reader's tokens, and also each space and comment between them.
#[derive(Clone)]
pub(super) struct Tokens<'s> {
    source: &'s [u8],
    pub at: u32,
    end: u32,
}

fn is_comment(token: &[u8]) -> bool {
    token.starts_with(b"//")
}

fn is_space(token: &[u8]) -> bool {
    trivia_length(token) > 0
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s [u8], span: Span) -> Self {
        Self { source, at: span.start, end: span.end }
    }

    /// The next token that is neither space nor a comment.
    pub fn significant(&mut self) -> Option<&'s [u8]> {
        self.find(|token| !is_space(token))
    }

    pub fn peek(&self) -> &'s [u8] {
        self.clone().significant().unwrap_or_default()
    }

    pub fn eat(&mut self, token: &[u8]) -> bool {
        self.peek() == token && self.significant().is_some()
    }

    /// Takes a token, or a bracket with all that it holds.
    pub fn group(&mut self) -> Span {
        let (start, mut depth) = (self.at, 0u32);
        while let Some(token) = self.significant() {
            match token {
                b"(" | b"[" | b"{" | b"<" => depth += 1,
                b")" | b"]" | b"}" | b">" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
        Span { start, end: self.at }
    }

    /// Takes `@name` or `@"name"`, and gives the name as it is written.
    pub fn symbol(&mut self) -> Option<&'s [u8]> {
        match self.significant()? {
            b"@" => self.next()?.strip_prefix(b"\"")?.strip_suffix(b"\""),
            token => token.strip_prefix(b"@"),
        }
    }
}

impl<'s> Iterator for Tokens<'s> {
    type Item = &'s [u8];

    fn next(&mut self) -> Option<&'s [u8]> {
        let rest = self.source.get(self.at as usize..self.end as usize)?;
        let length = match trivia_length(rest) {
            0 => token_length(rest),
            trivia => trivia,
        };
        let token = rest.get(..length).filter(|token| !token.is_empty())?;
        self.at += token.len() as u32;
        Some(token)
    }
}

/// Copies a part of the source without its comments, or the lines that held nothing else.
pub(super) fn copy(source: &[u8], span: Span, out: &mut Buffer) {
    let mut drops_line = false;
    for token in Tokens::new(source, span) {
        match token {
            b"\r" => {}
            b"\n" if core::mem::take(&mut drops_line) => {}
            _ if is_comment(token) => {
                out.trim_end();
                drops_line = out.bytes.last().is_none_or(|&byte| byte == b'\n');
            }
            [0x80..=0xff, ..] if is_space(token) => out.put(if out.bytes.is_empty() { b"" } else { b" " }),
            _ => out.put(token),
        }
    }
}

/// Copies a part of the source onto one line. With `renames`, its values become `%arg0`, `%arg1` and so on.
pub(super) fn copy_line(source: &[u8], span: Span, renames: bool, out: &mut Buffer) {
    let (mut previous, mut is_apart, mut arguments): (&[u8], _, _) = (b"(", false, 0..u32::MAX);
    for token in Tokens::new(source, span) {
        if is_space(token) {
            is_apart = true;
            continue;
        }
        if core::mem::take(&mut is_apart) && previous != b"(" && token != b")" {
            out.put(b" ");
        }
        match token {
            [b'%', ..] if renames => write(out, "%arg{}", &[&arguments.next().unwrap_or_default()]),
            _ => out.put(token),
        }
        previous = token;
    }
}

/// A parameter or result in a function's custom form.
#[derive(Clone, Copy, Default)]
pub(super) struct Parameter {
    pub ty: Span,
    /// What is between the braces.
    pub attributes: Span,
}

/// Visits the parameters and then the results of a signature, and gives what is in the braces of its attributes.
pub(super) fn parameters(source: &[u8], name_to_end: Span, visit: &mut dyn FnMut(Parameter) -> Result) -> Result<Span> {
    let inside = |braces: Span| {
        let mut tokens = Tokens::new(source, braces);
        tokens.significant();
        Span { start: tokens.at, end: braces.end.saturating_sub(1) }
    };
    let mut tokens = Tokens::new(source, name_to_end);
    tokens.symbol();
    for &is_result in &[false, true] {
        if is_result && !tokens.eat(b"->") {
            break;
        }
        let is_list = tokens.eat(b"(");
        while !tokens.eat(b")") && !tokens.peek().is_empty() {
            if tokens.peek().starts_with(b"%") {
                tokens.significant();
                tokens.eat(b":");
            }
            let mut parameter = Parameter { ty: tokens.group(), ..Parameter::default() };
            while tokens.peek() == b"<" || is_list && !matches!(tokens.peek(), b"" | b"," | b")" | b"{" | b"loc") {
                parameter.ty.end = tokens.group().end;
            }
            if is_list && tokens.peek() == b"{" {
                parameter.attributes = inside(tokens.group());
            }
            visit(parameter)?;
            if !is_list {
                break;
            }
            while !tokens.eat(b",") && !matches!(tokens.peek(), b"" | b")") {
                tokens.group();
            }
        }
    }
    while !tokens.eat(b"attributes") && !tokens.peek().is_empty() {
        tokens.group();
    }
    Ok(if tokens.peek() == b"{" { inside(tokens.group()) } else { Span::NONE })
}
