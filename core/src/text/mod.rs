//! MLIR text to IR.

mod affine;
mod assembly;
mod attribute;
mod constant;
mod decimal;
mod environment;
mod file;
mod format;
mod function;
mod host;
mod lexer;
mod names;
mod operation;
mod plain;
mod region;
mod spelling;
mod suggest;
mod sum;
mod types;

pub(crate) use assembly::{Assembler, Number, Progress};
#[cfg(feature = "printer")]
pub(crate) use lexer::{is_in_name, space};

use crate::base::{Error, Limits, Pool, Reporter, Result, Span, fail, pools};
use crate::ir::{AffineStep, Ir, NamedAttr, OpId, ScopeId, Type, verify};
use crate::target::Target;

pools! {
    /// The parser's working memory. Most pools are stacks, with a part for each operation that is still open.
    pub(crate) struct Scratch {
        bytes: Pool<u8>,
        ints: Pool<i64>,
        /// Result types, then the types of a region's arguments.
        types: Pool<Type>,
        /// The names for `types`.
        bindings: Pool<names::Binding>,
        attrs: Pool<NamedAttr>,
        frames: Pool<region::Frame>,
        /// Values and blocks; in host code, constants.
        locals: names::Table,
        aliases: names::Table,
        forwards: Pool<names::Forward>,
        jumps: Pool<names::Jump>,
        steps: Pool<AffineStep>,
        sums: sum::Sums,
        operators: Pool<affine::Operator>,
        inputs: Pool<affine::Input>,
        braces: Pool<host::Brace>,
        launches: Pool<host::Launch>,
        verifier: verify::Scratch,
    }
}

/// A cursor in the source. It always rests on the first byte of a token.
#[repr(C)]
struct Parser<'p> {
    source: &'p [u8],
    at: usize,
    /// The byte at the cursor, or 0 at the end.
    next: u8,
    /// Where the token before the cursor ends.
    behind: usize,
    ir: &'p mut Ir,
    scratch: &'p mut Scratch,
    limits: &'p Limits,
    reporter: &'p Reporter,
    scope: ScopeId,
    /// The operation that is being read.
    op: operation::Draft,
    /// The latest operation of the innermost block.
    last_op: OpId,
    /// The names in `locals` below this are outside the function.
    floor: u32,
    /// Whether each value of the function has so far been defined before its uses, in a region of one block.
    in_order: bool,
    /// Whether the function is device code, which many invocations run.
    in_kernel: bool,
    /// The work that no text of its own stands for, such as the bytes of an alias that are read again.
    spent: u64,
    recent_types: types::Recent,
}

impl<'p> Parser<'p> {
    fn new(
        source: &'p [u8],
        ir: &'p mut Ir,
        scratch: &'p mut Scratch,
        limits: &'p Limits,
        reporter: &'p Reporter,
    ) -> Result<Self> {
        let most = limits.input_bytes.min(i32::MAX as u32);
        Limits::enforce(reporter.on(Span::START), "bytes of input", source.len() as u64, "input_bytes", most)?;
        let mut parser = Self {
            source,
            at: 0,
            next: 0,
            behind: 0,
            ir,
            scratch,
            limits,
            reporter,
            scope: ScopeId(0),
            op: operation::Draft::default(),
            last_op: OpId::NONE,
            floor: 0,
            in_order: true,
            in_kernel: true,
            spent: 0,
            recent_types: types::Recent::default(),
        };
        parser.take(0);
        Ok(parser)
    }

    /// Refuses whatever nests this deeply, if that is too deep.
    fn nest(&self, depth: usize) -> Result {
        Limits::enforce(
            self.reporter.on(self.token()),
            "levels of nesting",
            depth as u64,
            "nesting",
            self.limits.nesting,
        )
    }

    /// Accounts for work beyond reading the source once.
    fn spend(&mut self, steps: u32, place: Span) -> Result {
        const FREE_PER_BYTE: u64 = 16;
        self.spent += u64::from(steps);
        let extra = self.spent.saturating_sub(self.source.len() as u64 * FREE_PER_BYTE);
        Limits::enforce(self.reporter.on(place), "steps of expansion", extra, "expansion", self.limits.expansion)
    }

    fn expect_end(&self) -> Result {
        if self.at < self.source.len() { Err(self.expected(&"nothing more")) } else { Ok(()) }
    }
}

/// Replaces `ir` with the program in `source`.
pub(crate) fn parse(source: &[u8], ir: &mut Ir, scratch: &mut Scratch, limits: &Limits, reporter: &Reporter) -> Result {
    /// Few operations are written in less. The cap is for files that are mostly data.
    const BYTES_PER_OPERATION: usize = 40;
    const MOST_RESERVED: usize = 1 << 18;

    scratch.clear();
    refuse_other_formats(source, reporter.on(Span::START))?;
    let mut parser = Parser::new(source, ir, scratch, limits, reporter)?;
    parser.scope = parser.ir.start((source.len() / BYTES_PER_OPERATION).min(MOST_RESERVED))?;
    parser.file()?;
    verify::references(ir, &scratch.verifier, &mut scratch.bytes, reporter)?;
    reporter.at.set(Span::NONE);
    Ok(())
}

fn refuse_other_formats(source: &[u8], reporter: &Reporter) -> Result {
    let what = match source {
        [b'M', b'L', 0xef, b'R', ..] => "MLIR bytecode\n`mlir-opt` turns it into text",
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
    scratch.clear();
    let mut parser = Parser::new(text.as_bytes(), ir, scratch, limits, reporter)?;
    if parser.peek() != b'#' {
        let help = match suggest::nearest(text.as_bytes(), &mut Target::preset_names().map(str::as_bytes)) {
            Some(name) => suggest::Help::Meant(name),
            None => {
                suggest::Help::Other("give a preset, which `spvlower targets` lists, or a `#spirv.target_env<...>`")
            }
        };
        return Err(reporter.fail(Error::Usage, "unknown target `{}`{}", &[&text.as_bytes(), &help]));
    }
    let target = parser.target_env()?;
    parser.expect_end().map(|()| target)
}

/// Reads one type, and adds it to `ir`.
pub(crate) fn parse_type(
    text: &str,
    ir: &mut Ir,
    scratch: &mut Scratch,
    limits: &Limits,
    reporter: &Reporter,
) -> Result<Type> {
    scratch.clear();
    let mut parser = Parser::new(text.as_bytes(), ir, scratch, limits, reporter)?;
    let ty = parser.ty()?;
    parser.expect_end().map(|()| ty)
}

#[cfg(test)]
#[test]
fn each_form_of_its_own_is_read_and_verified() {
    use crate::ir::{Form, OpKind};
    let lease = crate::base::Lease::new(&allocator_api2::alloc::System);
    let (mut ir, mut scratch, reporter) = (Ir::new(lease.heap()), Scratch::new(lease.heap()), Reporter::default());
    let source = include_bytes!("../../tests/inputs/forms.mlir");
    let outcome = parse(source, &mut ir, &mut scratch, &Limits::default(), &reporter).and_then(|()| {
        let defects = ir.functions.iter().map(|function| function.defect);
        defects.chain(ir.globals.iter().map(|global| global.defect)).try_for_each(|defect| ir.check(defect, &reporter))
    });
    assert!(outcome.is_ok(), "{}", reporter.recover(crate::base::Failed).unwrap().message());
    for &kind in OpKind::ALL.iter().filter(|kind| kind.row().form == Form::Custom) {
        assert!(ir.ops.iter().any(|op| op.kind == kind), "{} is not in the file", kind.name());
    }
}
