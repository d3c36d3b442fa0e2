//! The entry points, and the memory that they reuse.

mod assembler;
mod builder;
#[cfg(feature = "printer")]
mod dialect;
mod kernels;
mod keys;
mod layout;
#[cfg(all(test, feature = "printer"))]
mod pass_tests;
mod pipeline;
#[cfg(feature = "plan")]
mod plan;
mod program;
mod saved;

pub use builder::{Builder, TypeId, ValueId};

use crate::base::{Buffer, Diagnostic, Error, Failed, Lease, Limits, Origin, Pool, Reporter, Result, Span};
use crate::ir::Ir;
use crate::read::{self, text};
use crate::reflect::Module;
use crate::spv::Types;
use crate::{Options, Target};
use allocator_api2::alloc::Allocator;
use core::cell::Cell;
use pipeline::Pipeline;

/// A parsed and verified source, which can be lowered many times.
pub struct Program<'m> {
    ir: Ir,
    /// Large constants are read from it, and diagnostics quote it.
    source: Source<'m>,
    /// A digest of all that made it besides its source: a builder's calls, and changes. Zeros if there was nothing.
    history: [u8; 32],
    /// It is kept so that the weights are read for it only once.
    #[cfg(feature = "plan")]
    fingerprint: crate::cache::OnceDigest,
    _lease: Lease<'m>,
}

impl<'m> Program<'m> {
    fn new(lease: &Lease<'m>) -> Self {
        Self {
            ir: Ir::new(lease.heap()),
            source: Source::Borrowed(&[]),
            history: [0; 32],
            #[cfg(feature = "plan")]
            fingerprint: Default::default(),
            _lease: lease.clone(),
        }
    }

    fn source(&self) -> &[u8] {
        match &self.source {
            Source::Copied(bytes) => bytes,
            Source::Borrowed(bytes) => bytes,
        }
    }
}

enum Source<'s> {
    Copied(Pool<u8>),
    Borrowed(&'s [u8]),
}

/// Lowers kernels. It keeps its working memory between calls, so a warm context allocates nothing.
pub struct Context<'m> {
    /// What the context refuses to go beyond.
    pub limits: Limits,
    ir: Ir,
    parser: read::Scratch,
    pipeline: Pipeline,
    module: Module<'m>,
    /// Of the layout query.
    types: Types,
    /// The last text that was given out.
    text: Buffer,
    #[cfg(feature = "printer")]
    opt: crate::base::Lazy<crate::mlir_opt::Scratch>,
    reporter: Reporter,
    diagnostic: Diagnostic,
    /// How many builders it has made.
    builders: Cell<u32>,
    lease: Lease<'m>,
}

impl<'m> Context<'m> {
    /// A context that takes all its memory from `allocator`. Making one allocates nothing.
    pub fn new(allocator: &'m dyn Allocator) -> Self {
        Self::empty(Lease::new(allocator))
    }

    fn empty(lease: Lease<'m>) -> Self {
        Self {
            limits: Limits::default(),
            ir: Ir::new(lease.heap()),
            parser: read::Scratch::new(lease.heap()),
            pipeline: Pipeline::new(lease.heap()),
            module: Module::new(&lease),
            types: Types::new(lease.heap()),
            text: Buffer::new(lease.heap()),
            #[cfg(feature = "printer")]
            opt: crate::base::Lazy::new(lease.heap()),
            reporter: Reporter::default(),
            diagnostic: Diagnostic::default(),
            builders: Cell::new(0),
            lease,
        }
    }

    /// Lowers MLIR text or bytecode. The module is the context's until the next lowering, or until [`Context::take_module`].
    pub fn compile(&mut self, source: &[u8], options: &Options) -> Result<&Module<'m>, Error> {
        let Self { limits, ir, parser, pipeline, module, reporter, .. } = self;
        let done = read::parse(source, ir, parser, limits, reporter)
            .and_then(|()| pipeline.run(ir, (ir, source), options, limits, reporter, module));
        self.conclude_own(done, source)?;
        Ok(&self.module)
    }

    /// Parses MLIR text or bytecode once, for [`Context::lower`]. A fault in a function is reported when a kernel
    /// reaches it.
    ///
    /// The program keeps a copy of the source. [`Context::parse_in_place`] makes none.
    pub fn parse(&mut self, source: &[u8]) -> Result<Program<'m>, Error> {
        let (Program { ir, .. }, mut copy) = (self.parse_in_place(source)?, Pool::new(self.lease.heap()));
        self.conclude(copy.extend(source), source)?;
        Ok(Program {
            ir,
            source: Source::Copied(copy),
            history: [0; 32],
            #[cfg(feature = "plan")]
            fingerprint: Default::default(),
            _lease: self.lease.clone(),
        })
    }

    /// As [`Context::parse`], but the program borrows the source, which may be a mapped file.
    ///
    /// Large constants stay where they are, and take none of the context's memory.
    pub fn parse_in_place<'s>(&mut self, source: &'s [u8]) -> Result<Program<'s>, Error>
    where
        'm: 's,
    {
        let mut program = Program { source: Source::Borrowed(source), ..Program::new(&self.lease) };
        let done = read::parse(source, &mut program.ir, &mut self.parser, &self.limits, &self.reporter);
        self.conclude_in(done, &program).map(|()| program)
    }

    /// Lowers a program. The module is the context's until the next lowering, or until [`Context::take_module`].
    pub fn lower(&mut self, program: &Program, options: &Options) -> Result<&Module<'m>, Error> {
        let Self { limits, pipeline, module, reporter, .. } = self;
        let done = pipeline.run(&program.ir, (&program.ir, program.source()), options, limits, reporter, module);
        self.conclude_in(done, program)?;
        Ok(&self.module)
    }

    /// Takes the module of the last lowering out of the context, to keep it across later calls.
    pub fn take_module(&mut self) -> Module<'m> {
        core::mem::replace(&mut self.module, Module::new(&self.lease))
    }

    /// Gives a module's memory to the next lowering, which then need not allocate.
    pub fn recycle(&mut self, module: Module<'m>) {
        self.module = module;
    }

    /// Gives back the memory that the context keeps between calls, as running out of it also does.
    pub fn release_memory(&mut self) {
        let old = core::mem::replace(self, Self::empty(self.lease.clone()));
        self.limits = old.limits;
        self.builders.set(old.builders.get());
        self.diagnostic.clone_from(&old.diagnostic);
    }

    /// The target that a preset's name or a `#spirv.target_env<…>` describes.
    pub fn target(&mut self, text: &str) -> Result<Target, Error> {
        let done = text::parse_target(text, &mut self.ir, &mut self.parser.text, &self.limits, &self.reporter);
        self.conclude(done, text.as_bytes())
    }

    /// Why the last call that failed did so.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// Ends a call: a failure's reason becomes the diagnostic, placed in `source`.
    fn conclude<T>(&mut self, done: Result<T>, source: &[u8]) -> Result<T, Error> {
        self.conclude_from(done, source, Origin::START)
    }

    /// Ends a call that read `source` into the context's own program.
    fn conclude_own<T>(&mut self, done: Result<T>, source: &[u8]) -> Result<T, Error> {
        let done = self.conclude(done, source);
        let span = self.diagnostic.span();
        done.inspect_err(|_| self.ir.add_loc_to(&mut self.diagnostic, span))
    }

    /// Ends a call that worked on a program, whose source and `loc`s place a failure.
    fn conclude_in<T>(&mut self, done: Result<T>, program: &Program) -> Result<T, Error> {
        if program.ir.is_broken() {
            return Err(self.abandon());
        }
        let done = self.conclude(done, program.source());
        let span = self.diagnostic.span();
        done.inspect_err(|_| program.ir.add_loc_to(&mut self.diagnostic, span))
    }

    fn conclude_from<T>(&mut self, done: Result<T>, source: &[u8], origin: Origin) -> Result<T, Error> {
        self.reporter.at.set(Span::NONE);
        if self.is_broken() {
            return Err(self.abandon());
        }
        #[cfg(fuzzing)]
        assert!(done.is_err() || self.reporter.recover(Failed).is_err(), "a refusal was dropped");
        done.map_err(|failure| self.diagnose(failure, source, origin))
    }

    /// Whether a lookup in the working memory failed, after which no result can be trusted.
    fn is_broken(&self) -> bool {
        #[cfg(feature = "printer")]
        if self.opt.get().is_some_and(|opt| opt.is_broken()) {
            return true;
        }
        self.ir.is_broken()
            || self.parser.is_broken()
            || self.pipeline.is_broken()
            || self.module.is_broken()
            || self.types.is_broken()
            || self.text.is_broken()
    }

    /// Ends a call that broke an invariant. The working memory is dropped, so that the next call starts clean.
    #[cold]
    fn abandon(&mut self) -> Error {
        self.release_memory();
        self.diagnostic.set_internal();
        Error::Internal
    }

    #[cold]
    fn diagnose(&mut self, failure: Failed, source: &[u8], origin: Origin) -> Error {
        if self.reporter.recover(failure).map(|refusal| self.diagnostic.clone_from(&refusal)).is_err() {
            // What the failed call grew would otherwise crowd a smaller kernel out of a fixed buffer.
            self.release_memory();
            self.diagnostic.set_out_of_memory();
        }
        self.diagnostic.locate(source, origin);
        self.diagnostic.error()
    }
}

/// A context on the global allocator.
#[cfg(feature = "std")]
impl Default for Context<'static> {
    fn default() -> Self {
        Self::new(&allocator_api2::alloc::Global)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use allocator_api2::alloc::Global;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[test]
    fn a_failed_lookup_fails_the_call_and_not_the_next() {
        let mut context = Context::new(&Global);
        let has_stopped = catch_unwind(AssertUnwindSafe(|| context.text.bytes.at(7))).is_err();
        assert_eq!(has_stopped, cfg!(debug_assertions));
        assert_eq!(context.target("vulkan1.1"), Err(Error::Internal));
        assert!(context.diagnostic().message().starts_with("internal error"));
        assert!(context.target("vulkan1.1").is_ok());
    }
}
