//! Stands in for `mlir-opt`: converts a file's functions, and splices them into its text.

mod flags;
mod function;
mod gpu;
mod source;
mod spaces;

pub(crate) use flags::Flags;

use crate::base::{Buffer, Diagnostic, Limits, List, Origin, Pool, Reporter, Result, Sink, Span, pools};
use crate::convert::Converter;
use crate::ir::{Ir, ScopeId};
use crate::spv::print::{PrinterScratch, new_line};
use crate::spv::{Member, Types, WriterScratch};
use crate::{IndexBits, Module, Options, Target, TypeRules, lower};
use flags::{
    BODIES, GPU_MODULES, MAP_SPACES, OPENCL_SPACES, REFUSE_BOOLS, REFUSE_FLOATS, REFUSE_NARROW, SIGNATURES,
    SPLIT_INPUT, WIDE_INDEX,
};
use function::Style;

/// What becomes of a function. One that keeps its types has their spellings in [`Signatures`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Fate {
    /// It becomes a `spirv.func`.
    #[default]
    Converted,
    /// Only its body is converted.
    Kept(List<List<u8>>),
    Copied(List<List<u8>>),
}

pools! {
    pub(crate) struct Signatures {
        text: Buffer,
        types: Pool<List<u8>>,
    }
}

pools! {
    /// The working memory of `opt`.
    pub(crate) struct Scratch {
        pub printer: PrinterScratch,
        fates: Pool<Fate>,
        signatures: Signatures,
        parameters: Pool<source::Parameter>,
        /// For the types of declarations.
        types: Types,
        members: Pool<Member>,
        /// For finding what a module requires.
        writer: WriterScratch,
        words: Pool<u32>,
    }
}

/// The parts of a file that are converted one by one, without the lines that separate them.
pub(crate) fn parts(file: &[u8], flags: Flags) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = Some(0);
    core::iter::from_fn(move || {
        let (start, mut end) = (next.take()?, file.len());
        let mut at = start;
        for line in file.get(start..)?.split_inclusive(|&byte| byte == b'\n').filter(|_| flags.has(SPLIT_INPUT)) {
            if line.trim_ascii_start().starts_with(SEPARATOR.trim_ascii_end()) {
                (end, next) = (at, Some(at + line.len()));
                break;
            }
            at += line.len();
        }
        Some((start, file.get(start..end)?))
    })
}

const SEPARATOR: &[u8] = b"// -----\n";

/// Converts one part of a file, which has been parsed into `ir`.
pub(crate) struct Driver<'d, 'm> {
    pub flags: Flags,
    pub ir: &'d Ir,
    pub file: &'d [u8],
    pub source: &'d [u8],
    /// Where the part starts in the file, and a line near what is being converted.
    pub origin: &'d mut Origin,
    pub limits: &'d Limits,
    pub reporter: &'d Reporter,
    pub lowering: &'d mut lower::Scratch,
    pub module: &'d mut Module<'m>,
    pub scratch: &'d mut Scratch,
    pub out: &'d mut Buffer,
    pub remark: &'d mut dyn FnMut(&Diagnostic),
}

impl<'d> Driver<'d, '_> {
    pub fn run(&mut self) -> Result {
        self.scratch.clear();
        if self.origin.shift > 0 {
            self.out.put(SEPARATOR);
        }
        if self.flags.has(MAP_SPACES) && !self.flags.has(BODIES) {
            // As in MLIR, the outermost module's target says whose classes they are.
            let stated = self.ir.scopes.at(ScopeId(1)).target.map(|target| self.ir.targets.at(target).is_opencl());
            let whole = Span { start: 0, end: self.source.len() as u32 };
            spaces::copy_mapped(self.source, whole, stated.unwrap_or(self.flags.has(OPENCL_SPACES)), self.out);
        } else {
            self.decide()?;
            self.splice()?;
        }
        new_line(self.out, 0);
        self.out.check()
    }

    /// Tries each function, since how a call is written depends on what becomes of its callee.
    fn decide(&mut self) -> Result {
        let (ir, nothing) = (self.ir, List::default());
        let hope = if self.flags.has(SIGNATURES) { Fate::Converted } else { Fate::Kept(nothing) };
        self.scratch.fates.resize(ir.functions.len(), Fate::Converted)?;
        for (id, function) in ir.functions.entries() {
            let has_work =
                if function.text.body == Span::NONE { self.flags.has(SIGNATURES) } else { self.flags.has(BODIES) };
            let mut fate = Fate::Copied(nothing);
            if has_work && !(self.flags.has(GPU_MODULES) && ir.scopes.at(function.scope).is_gpu) {
                let start = self.out.bytes.count();
                let done = self.convert(id, if self.flags.has(SIGNATURES) { Style::Spirv } else { Style::Kept }, 0);
                self.out.bytes.truncate(start);
                fate = if self.tolerate(done)? { hope } else { fate };
            }
            self.scratch.fates.set(id.0, fate);
        }
        let Scratch { fates, signatures, .. } = &mut *self.scratch;
        for (id, function) in ir.functions.entries() {
            if matches!(fates.at(id.0), Fate::Copied(_)) {
                Self::references(ir, self.source, function, &mut |callee| {
                    if fates.at(callee.0) == Fate::Converted {
                        fates.set(callee.0, Fate::Kept(nothing));
                    }
                });
            }
        }
        for (fate, function) in fates.iter_mut().zip(ir.functions.iter()) {
            if *fate != Fate::Converted {
                let types = signatures.add(ir, self.source, function)?;
                let is_copied = matches!(fate, Fate::Copied(_)) || function.text.body == Span::NONE;
                *fate = if is_copied { Fate::Copied(types) } else { Fate::Kept(types) };
            }
        }
        Ok(())
    }

    /// Writes the source with each function replaced, and each `spirv.module` before its `gpu.module`.
    fn splice(&mut self) -> Result {
        let (ir, converts_modules) = (self.ir, self.flags.has(GPU_MODULES));
        let mut modules = ir.scopes.entries().filter(|(_, scope)| scope.is_gpu && converts_modules).peekable();
        let mut copied = 0;
        for (id, function) in ir.functions.entries() {
            let whole = function.text.whole;
            while let Some((scope, module)) = modules.next_if(|(_, module)| module.span.start < whole.start) {
                self.copy_to(&mut copied, module.span.start);
                if scope == function.scope {
                    self.origin.advance(self.file, module.span.start);
                    self.gpu_module(scope, id, self.depth(module.parent))?;
                }
            }
            self.copy_to(&mut copied, whole.start);
            match self.scratch.fates.at(id.0) {
                Fate::Converted => self.convert(id, Style::Spirv, self.depth(function.scope))?,
                Fate::Kept(_) => self.convert(id, Style::Kept, self.depth(function.scope))?,
                Fate::Copied(_) => self.copy_function(function),
            }
            copied = whole.end;
            // What follows on the same line starts its own, for checks that go by lines.
            let rest = self.source.get(copied as usize..).unwrap_or_default();
            copied += rest.iter().take_while(|&&byte| byte == b' ').count() as u32;
            if !matches!(self.source.get(copied as usize), Some(b'\n' | b'\r')) {
                new_line(self.out, 0);
            }
        }
        self.copy_to(&mut copied, self.source.len() as u32);
        Ok(())
    }

    fn copy_to(&mut self, copied: &mut u32, end: u32) {
        source::copy(self.source, Span { start: core::mem::replace(copied, end), end }, self.out);
    }

    fn depth(&self, scope: ScopeId) -> u32 {
        let outwards = core::iter::successors(Some(scope), |&scope| Some(self.ir.scopes.at(scope).parent));
        outwards.take_while(|&scope| scope != ScopeId(0) && scope != ScopeId::NONE).count() as u32
    }

    /// Whether a conversion succeeded. Its refusal becomes a remark.
    fn tolerate(&mut self, done: Result) -> Result<bool> {
        let Err(failure) = done else { return Ok(true) };
        let mut remark = self.reporter.recover(failure)?.clone();
        remark.locate(self.file, *self.origin);
        (self.remark)(&remark);
        Ok(false)
    }

    fn options(&self) -> Options<'static> {
        Options {
            type_rules: TypeRules::Mlir,
            print_only: true,
            no_narrow_emulation: self.flags.has(REFUSE_NARROW),
            index_bits: if self.flags.has(WIDE_INDEX) { IndexBits::SixtyFour } else { IndexBits::ThirtyTwo },
            ..Options::default()
        }
    }

    fn converter<'c>(&self, target: &'c Target, is_stated: bool) -> Converter<'c>
    where
        'd: 'c,
    {
        Converter {
            emulate_floats: !self.flags.has(REFUSE_FLOATS),
            bool_bits: if self.flags.has(REFUSE_BOOLS) { 1 } else { 8 },
            map_spaces: self.flags.has(MAP_SPACES),
            opencl_spaces: if is_stated { target.is_opencl() } else { self.flags.has(OPENCL_SPACES) },
            ..Converter::new(self.ir, target, &self.options(), self.reporter)
        }
    }
}
