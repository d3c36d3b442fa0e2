//! Stands in for `mlir-opt`: converts a file's functions, and splices them into its text.

mod flags;
mod function;
mod gpu;
mod signature;
mod source;
mod spaces;

pub(crate) use flags::Flags;

use crate::base::{Buffer, Diagnostic, Limits, List, Origin, Pool, Reporter, Result, Sink, Span, pools};
use crate::convert::Converter;
use crate::ir::{Ir, ScopeId};
use crate::read::text::{Lexer, Outline};
use crate::spv::print::{PrinterScratch, new_line};
use crate::spv::{Member, Types, WriterScratch};
use crate::{IndexBits, Module, Options, Target, TypeRules, lower};
use flags::{
    BODIES, GPU_MODULES, MAP_SPACES, OPENCL_SPACES, REFUSE_BOOLS, REFUSE_FLOATS, REFUSE_NARROW, SIGNATURES,
    SPLIT_INPUT, WIDE_INDEX,
};

/// How to write a function whose body is converted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// It keeps its operation and signature.
    Kept,
    Spirv,
    /// In a `spirv.module`, where kernels say how their arguments are bound.
    InModule,
}

/// What becomes of a function. One that keeps its types has their spellings in [`Signatures`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Treatment {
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
        treatments: Pool<Treatment>,
        signatures: Signatures,
        parameters: Pool<source::Parameter>,
        /// For the types of declarations.
        types: Types,
        members: Pool<Member>,
        /// For finding what a module requires.
        writer: WriterScratch,
        words: Pool<u32>,
        signature_pools: signature::SignaturePools,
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
    pub outline: &'d Outline,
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
            let stated = self.ir.scopes.get(1).and_then(|module| module.target);
            let opencl = stated.map_or(self.flags.has(OPENCL_SPACES), |target| self.ir.targets.at(target).is_opencl());
            spaces::copy_mapped(self.source, Lexer::new(self.source, self.limits, self.reporter)?, opencl, self.out)?;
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
        let on_success = if self.flags.has(SIGNATURES) { Treatment::Converted } else { Treatment::Kept(nothing) };
        self.scratch.treatments.resize(ir.functions.len(), Treatment::Converted)?;
        for (id, function) in ir.functions.entries() {
            let has_work = if self.outline.functions.at(id).body.is_none() {
                self.flags.has(SIGNATURES)
            } else {
                self.flags.has(BODIES)
            };
            let mut treatment = Treatment::Copied(nothing);
            if has_work && !(self.flags.has(GPU_MODULES) && ir.scopes.at(function.scope).is_gpu) {
                let start = self.out.bytes.count();
                let done = self.convert(id, if self.flags.has(SIGNATURES) { Style::Spirv } else { Style::Kept }, 0);
                self.out.bytes.truncate(start);
                treatment = if self.tolerate(done)? { on_success } else { treatment };
            }
            self.scratch.treatments.set(id.0, treatment);
        }
        let Scratch { treatments, signatures, .. } = &mut *self.scratch;
        for (id, function) in ir.functions.entries() {
            if matches!(treatments.at(id.0), Treatment::Copied(_)) {
                Self::references(ir, self.source, function.scope, self.outline.functions.at(id), &mut |callee| {
                    if treatments.at(callee.0) == Treatment::Converted {
                        treatments.set(callee.0, Treatment::Kept(nothing));
                    }
                });
            }
        }
        for (treatment, (function, text)) in
            treatments.iter_mut().zip(ir.functions.iter().zip(self.outline.functions.iter()))
        {
            if *treatment != Treatment::Converted {
                let types = signatures.add(ir, self.source, function, text)?;
                let is_copied = matches!(treatment, Treatment::Copied(_)) || text.body.is_none();
                *treatment = if is_copied { Treatment::Copied(types) } else { Treatment::Kept(types) };
            }
        }
        Ok(())
    }

    /// Writes the source with each function replaced, and each `spirv.module` before its `gpu.module`.
    fn splice(&mut self) -> Result {
        let (ir, outline, converts_modules) = (self.ir, self.outline, self.flags.has(GPU_MODULES));
        let mut modules = ir.scopes.entries().filter(|(_, scope)| scope.is_gpu && converts_modules).peekable();
        let mut copied = 0;
        for (id, function) in ir.functions.entries() {
            let whole = outline.functions.at(id).whole;
            while let Some((scope, module)) =
                modules.next_if(|&(scope, _)| outline.modules.at(scope).start < whole.start)
            {
                self.copy_to(&mut copied, outline.modules.at(scope).start);
                if scope == function.scope {
                    self.origin.advance(self.file, outline.modules.at(scope).start);
                    self.gpu_module(scope, id, self.depth(module.parent))?;
                }
            }
            self.copy_to(&mut copied, whole.start);
            match self.scratch.treatments.at(id.0) {
                Treatment::Converted => self.convert(id, Style::Spirv, self.depth(function.scope))?,
                Treatment::Kept(_) => self.convert(id, Style::Kept, self.depth(function.scope))?,
                Treatment::Copied(_) => self.copy_function(outline.functions.at(id)),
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
        let parent = |&scope: &ScopeId| (scope != ScopeId(0)).then(|| self.ir.scopes.at(scope).parent);
        core::iter::successors(Some(scope), parent).skip(1).count() as u32
    }

    /// Whether a conversion succeeded. Its refusal becomes a remark.
    fn tolerate(&mut self, done: Result) -> Result<bool> {
        let Err(failure) = done else { return Ok(true) };
        let mut remark = self.reporter.recover(failure)?.clone();
        remark.locate(self.file, *self.origin);
        let span = remark.span();
        self.ir.add_loc_to(&mut remark, span);
        (self.remark)(&remark);
        Ok(false)
    }

    fn options(&self) -> Options<'static> {
        Options {
            type_rules: TypeRules::Mlir,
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
            is_unchecked: true,
            emulate_floats: !self.flags.has(REFUSE_FLOATS),
            bool_bits: if self.flags.has(REFUSE_BOOLS) { 1 } else { 8 },
            map_spaces: self.flags.has(MAP_SPACES),
            opencl_spaces: if is_stated { target.is_opencl() } else { self.flags.has(OPENCL_SPACES) },
            source: self.source,
            ..Converter::new(self.ir, target, &self.options(), self.reporter)
        }
    }
}
