//! MLIR text to IR.
//!
//! Each part borrows only those on the lines above it:
//!
//! | Files | What they read |
//! | --- | --- |
//! | `token`, `decimal`, `older`, `suggest` | Nothing: they are tables and pure functions |
//! | `lexer`, `skip`, `enumerant` | Tokens |
//! | `names`, `value_names`, `aliases`, `locals`, `location` | Names and locations |
//! | `affine`, `types`, `constant`, `attribute`, `mapping`, `environment`, `host` | Types and attributes, and code to step over |
//! | `operation`, `linalg`, `directive`, `format`, `body` | Operations, which go to the IR's builder |
//! | `header`, `function`, `global`, `file`, `snippet` | Symbols and files |

mod affine;
mod aliases;
mod attribute;
mod body;
mod constant;
mod decimal;
mod directive;
mod enumerant;
mod environment;
mod file;
mod format;
mod function;
mod global;
mod header;
mod host;
mod lexer;
#[cfg(feature = "plan")]
mod linalg;
mod locals;
mod location;
mod mapping;
mod names;
mod older;
mod operation;
mod skip;
mod snippet;
mod suggest;
mod token;
mod types;
mod unroll;
mod value_names;

pub(crate) use file::Outline;
pub(crate) use snippet::{Fragment, Snippets};
pub(crate) use {body::find_operation, older::find_attribute};
#[cfg(feature = "printer")]
pub(crate) use {
    header::FunctionText, lexer::Lexer, lexer::check_length, token::token_length, token::trivia_length,
    types::memory_space,
};

use crate::base::{Error, Limits, Reporter, Result, Span, fail, pools};
use crate::ir::{Builder, Ir, Type};
use crate::target::Target;
use attribute::AttributeParser;
use file::FileParser;
use suggest::Help;

pools! {
    /// The reader's working memory.
    pub(crate) struct Scratch {
        /// Of the last file that was read.
        pub outline: Outline,
        file: file::Scratch,
    }
}

/// Replaces the builder's program with the one in `source`.
pub(crate) fn parse<'s>(source: &'s [u8], mut builder: Builder<'s>, scratch: &mut Scratch) -> Result {
    let reporter = builder.reporter;
    refuse_other_formats(source, reporter.on(Span::START))?;
    let (Scratch { outline, file }, lexer) = (scratch, lexer::Lexer::of_file(source, builder.limits, reporter)?);
    let operations = token::expected_operations(source);
    let scope = builder.begin_program(operations)?;
    builder.ir.value_spans.reserve(operations)?;
    FileParser { lexer, builder, scratch: file, outline, scope }.file()?;
    reporter.at.set(Span::NONE);
    Ok(())
}

fn refuse_other_formats(source: &[u8], reporter: &Reporter) -> Result {
    let what = match source {
        [b'M', b'L', 0xc3, 0xaf, b'R', ..] | [b'M', b'L', 0xef, 0xbf, 0xbd, b'R', ..] => {
            "bytecode that was damaged by being saved as text\nwrite it with `-o FILE`"
        }
        [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => "a SPIR-V binary, which is already lowered",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32 text\nsave it as UTF-8",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            "UTF-16 text\nsave it as UTF-8"
        }
        _ => return Ok(()),
    };
    fail!(reporter, Syntax, "expected MLIR text in UTF-8, found {}", what)
}

/// Reads a preset's name or a `#spirv.target_env<…>`.
pub(crate) fn parse_target(
    text: &str,
    ir: &mut Ir,
    scratch: &mut Scratch,
    limits: &Limits,
    reporter: &Reporter,
) -> Result<Target> {
    if let Some(preset) = Target::preset(text) {
        return Ok(preset);
    }
    parse_whole(text, ir, scratch, limits, reporter, |parser| {
        if parser.lexer.peek() == b'#' {
            return environment::target_env(parser);
        }
        let help = suggest::nearest(text.as_bytes(), &mut Target::preset_names().map(str::as_bytes)).map_or(
            Help::Other("give a preset, which `spvlower targets` lists, or a `#spirv.target_env<...>`"),
            Help::Meant,
        );
        Err(reporter.fail(Error::Usage, "unknown target `{}`{}", &[&text.as_bytes(), &help]))
    })
}

/// Reads one type, and adds it to `ir`.
pub(crate) fn parse_type(
    text: &str,
    ir: &mut Ir,
    scratch: &mut Scratch,
    limits: &Limits,
    reporter: &Reporter,
) -> Result<Type> {
    parse_whole(text, ir, scratch, limits, reporter, |parser| parser.types().ty())
}

/// Reads a text that holds one type or attribute, and nothing else.
fn parse_whole<T>(
    text: &str,
    ir: &mut Ir,
    scratch: &mut Scratch,
    limits: &Limits,
    reporter: &Reporter,
    read: impl FnOnce(&mut AttributeParser) -> Result<T>,
) -> Result<T> {
    let (lexer, file) = (&mut lexer::Lexer::new(text.as_bytes(), limits, reporter)?, &mut scratch.file);
    file.aliases.clear();
    let result =
        read(&mut AttributeParser { lexer, aliases: &file.aliases, ir, scratch: &mut file.operation.attributes })?;
    lexer.expect_end().map(|()| result)
}
