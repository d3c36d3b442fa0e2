//! A function's body: its operations, blocks and regions. Open regions wait on a stack.

use super::format::{self, Resume};
use super::lexer::Lexer;
use super::locals::{Binding, RegionScope};
use super::older;
use super::operation::OpParser;
use super::suggest::{self, Help};
use crate::base::{Error, Failed, OrInternal, Pool, Reporter, Result, Span, fail, pools};
use crate::ir::builder::Parts;
use crate::ir::ops::format::Format;
use crate::ir::ops::record::Ending;
use crate::ir::{Function, OpKind, Values};

/// An open region.
#[derive(Clone, Copy)]
struct Frame {
    /// `None` for the function's body.
    resume: Option<Resume>,
    /// Where the names of its operation's results start.
    first_result_name: u32,
    scope: RegionScope,
}

pools! {
    pub(super) struct Scratch {
        frames: Pool<Frame>,
        /// For the operations that are being read, outermost first.
        result_names: Pool<Binding>,
    }
}

pub(super) struct BodyParser<'p, 'a, 's> {
    pub parser: &'p mut OpParser<'a, 's>,
    pub scratch: &'p mut Scratch,
    /// Whether the function is device code, which changes the advice for what cannot be read.
    pub in_kernel: bool,
}

impl BodyParser<'_, '_, '_> {
    /// Takes a function's body, whose arguments the operation parser holds, and has it verified.
    pub fn body(&mut self, function: &mut Function) -> Result {
        self.scratch.clear();
        self.parser.scratch.locals.start_function(self.parser.builder.ir)?;
        self.parser.scratch.switches.clear();
        self.open_region(None, 0)?;
        loop {
            match self.parser.lexer.peek() {
                b'^' => self.labelled_block()?,
                b'}' => {
                    let frame = self.close_region()?;
                    let Some(resume) = frame.resume else { return self.parser.builder.end_body(function) };
                    self.parser.builder.end_region()?;
                    let stop = format::resume(self.parser, resume)?;
                    self.continue_from(stop, frame.first_result_name)?;
                }
                _ => self.operation()?,
            }
        }
    }

    /// Takes an operation, or all of it up to the inside of its first region.
    fn operation(&mut self) -> Result {
        let first_result_name = self.scratch.result_names.count();
        if self.parser.lexer.peek() == b'%' {
            self.result_names()?;
        }
        let lexer = &mut *self.parser.lexer;
        let (start, is_generic) = (lexer.offset(), lexer.peek() == b'"');
        let name = lexer.word_or_string("an operation")?;
        let span = lexer.since(start);
        let (kind, format) = find_operation(name, !is_generic, self.in_kernel, lexer.reporter.on(span))?;
        let region = self.parser.builder.region_def();
        let (kind, format) = region.and_then(|def| older::in_region(kind, def.terminator)).unwrap_or((kind, format));
        self.parser.builder.start(kind, span, if is_generic { Parts::Flat } else { Parts::Named });
        let stop =
            if is_generic { format::generic_form(self.parser) } else { format::custom_form(self.parser, format) };
        self.continue_from(stop?, first_result_name)
    }

    fn result_names(&mut self) -> Result {
        let lexer = &mut *self.parser.lexer;
        loop {
            let name = lexer.name(b'%')?;
            let count = if lexer.peek() == b':' { result_count(lexer)? } else { 1 };
            self.scratch.result_names.push(Binding { name, count })?;
            if !lexer.eat(b',') {
                return lexer.expect(b'=');
            }
        }
    }

    /// Opens the region that an operation has stopped at, or else finishes the operation.
    fn continue_from(&mut self, stop: Option<Resume>, first_result_name: u32) -> Result {
        if stop.is_some() { self.open_region(stop, first_result_name) } else { self.finish(first_result_name) }
    }

    fn finish(&mut self, first_result_name: u32) -> Result {
        self.parser.settle_enumerant()?;
        let OpParser { lexer, builder, scratch, .. } = self.parser;
        let (kind, span, id) = (builder.kind(), builder.span(), builder.finish()?);
        let mut results = builder.ir.op(id).results();
        if results.count > 1 {
            // A few bytes can stand for a result for each lane of a vector.
            lexer.spend(results.count, span)?;
        }
        let names = self.scratch.result_names.list(self.scratch.result_names.since(first_result_name));
        if matches!(names, [Binding { count: 1, .. }]) && older::has_gained_a_result(kind) {
            results.count = 1;
        }
        scratch.locals.bind(lexer, builder.ir, names, results)?;
        self.scratch.result_names.truncate(first_result_name);
        scratch.locations.take(lexer, span)
    }

    fn open_region(&mut self, resume: Option<Resume>, first_result_name: u32) -> Result {
        let OpParser { lexer, builder, scratch, .. } = self.parser;
        let has_names = !scratch.argument_names.is_empty();
        if has_names && scratch.argument_types.is_empty() {
            builder.region_argument_types(&mut scratch.argument_types)?;
        }
        lexer.reporter.at.set(lexer.token());
        if resume.is_some() { builder.begin_region() } else { builder.begin_body() }?;
        lexer.expect(b'{')?;
        self.scratch.frames.push(Frame {
            resume,
            first_result_name,
            scope: scratch.locals.enter_region(builder.ir),
        })?;

        let has_unlabelled_block = match (lexer.peek(), resume) {
            (b'^', _) if has_names => {
                return Err(lexer.expected(&"an operation, as the first block's arguments have names already"));
            }
            (b'^', _) | (b'}', Some(Resume::Generic)) => false,
            (b'}', _) => builder.region_def().is_none_or(|def| def.ending != Ending::Explicit),
            _ => true,
        };
        if has_unlabelled_block {
            return self.begin_block();
        }
        scratch.argument_names.clear();
        scratch.argument_types.clear();
        Ok(())
    }

    /// Starts a block with the arguments that the operation parser holds.
    fn begin_block(&mut self) -> Result {
        let OpParser { lexer, builder, scratch, .. } = self.parser;
        let count = scratch.argument_types.count();
        scratch.argument_types.extend(older::gained_argument(builder, count as usize).as_slice())?;
        let arguments = Values { count, ..builder.begin_block(&scratch.argument_types)? };
        scratch.locals.bind(lexer, builder.ir, &scratch.argument_names, arguments)?;
        scratch.argument_names.clear();
        scratch.argument_types.clear();
        Ok(())
    }

    fn labelled_block(&mut self) -> Result {
        let label = self.parser.lexer.name(b'^')?;
        let arguments = if self.parser.lexer.peek() == b'(' { self.parser.argument_list()? } else { 0 };
        let OpParser { lexer, builder, scratch, .. } = self.parser;
        let scope = self.scratch.frames.last().or_internal(lexer.reporter)?.scope;
        scratch.locals.define_label(lexer, label, builder.block_count(), arguments, scope)?;
        lexer.expect(b':')?;
        self.begin_block()
    }

    /// Takes the `}` of the innermost region. The builder has yet to close it.
    fn close_region(&mut self) -> Result<Frame> {
        let OpParser { lexer, builder, scratch, .. } = self.parser;
        let frame = self.scratch.frames.pop().or_internal(lexer.reporter)?;
        if let Some(Resume::Custom(_)) = frame.resume {
            builder.add_implicit_terminator(Span { start: lexer.offset(), end: lexer.offset() + 1 })?;
        }
        scratch.locals.leave_region(lexer, builder, frame.scope)?;
        lexer.expect(b'}').map(|()| frame)
    }
}

/// Takes the `:2` of a name that stands for several results.
#[cold]
fn result_count(lexer: &mut Lexer) -> Result<u32> {
    lexer.expect(b':')?;
    match (lexer.offset(), lexer.integer_u32()?) {
        (start, 0) => fail!(lexer.report_since(start), Invalid, "a name must stand for at least one result"),
        (_, count) => Ok(count),
    }
}

/// The operation with a current or older name, and the format that goes with that name.
///
/// A name that `is_bare` stood without quotes, so it may be no operation's at all.
pub(crate) fn find_operation(
    name: &[u8],
    is_bare: bool,
    in_kernel: bool,
    reporter: &Reporter,
) -> Result<(OpKind, &'static Format)> {
    match OpKind::from_name(name) {
        Some(kind) => Ok((kind, &kind.record().format)),
        None => older::operation(name).ok_or_else(|| unknown_operation(name, is_bare, in_kernel, reporter)),
    }
}

#[cold]
fn unknown_operation(name: &[u8], is_bare: bool, in_kernel: bool, reporter: &Reporter) -> Failed {
    match suggest::for_operation(name, in_kernel) {
        help @ (Help::Meant(_) | Help::None) if is_bare && !name.contains(&b'.') => {
            reporter.fail(Error::Syntax, "expected an operation, found `{}`{}", &[&name, &help])
        }
        help => reporter.fail(Error::Unsupported, "the operation `{}` is not supported{}", &[&name, &help]),
    }
}
