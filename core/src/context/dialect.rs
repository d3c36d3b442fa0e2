//! The entry points that give `spirv`-dialect text.

use super::pipeline::Pipeline;
use super::{Context, Program};
use crate::base::{Buffer, Diagnostic, Error, Origin, Result, Sink, Span, fail, write};
use crate::ir::{self, Builder};
use crate::mlir_opt::{self, Driver, Flags};
use crate::read::{self, bytecode, text};
use crate::spv::print::{Printer, Requirements, show_models};
use crate::{Module, Options};

/// The text that these give is the context's until its next call, and is followed by a NUL in memory.
impl<'m> Context<'m> {
    /// As [`Context::compile`], and also gives the module as a `spirv.module` that `mlir-translate` can serialise.
    ///
    /// It is an error if the dialect cannot express the module, or if the options ask for debug information.
    pub fn compile_to_mlir(&mut self, source: &[u8], options: &Options) -> Result<(&str, &Module<'m>), Error> {
        self.check_printable(options)?;
        self.compile(source, options)?;
        self.print_module()
    }

    /// As [`Context::compile_to_mlir`], for a parsed program.
    pub fn lower_to_mlir(&mut self, program: &Program, options: &Options) -> Result<(&str, &Module<'m>), Error> {
        self.check_printable(options)?;
        self.lower(program, options)?;
        self.print_module()
    }

    fn check_printable(&mut self, options: &Options) -> Result<(), Error> {
        let cause = "`spirv`-dialect text cannot carry debug instructions\n\
                     ask for a binary, or drop the option `debug_info` (--debug-info)";
        let done = if options.debug_info { fail!(self.reporter, Usage, cause) } else { Ok(()) };
        self.conclude(done, b"")
    }

    fn print_module(&mut self) -> Result<(&str, &Module<'m>), Error> {
        let Self { pipeline: Pipeline { lowering, .. }, module, reporter, text, opt, .. } = self;
        let requirements = Requirements(module.version(), *module.features());
        text.clear();
        write(
            text,
            "spirv.module {}{} {",
            &[&show_models(lowering.environment(&lowering.emitter.target), module.features()), &requirements],
        );
        let done = opt
            .get_or_make(mlir_opt::Scratch::new)
            .and_then(|opt| Printer::new(lowering.emitter.module(), &mut opt.printer, reporter, text))
            .and_then(|mut printer| printer.module(requirements));
        text.put(b"\n");
        let done = done.and(text.finish());
        self.conclude(done, b"")?;
        Ok((self.text.as_str(), &self.module))
    }

    /// Converts the functions in `source` as `mlir-opt` would with these flags, and copies the rest.
    ///
    /// A function that cannot be converted stays as it was, and `remark` is told why. A wrong flag is
    /// [`Error::Usage`]. The context's module is overwritten. Bytecode is first printed, as by [`Context::print`].
    ///
    /// ```
    /// let mut context = spvlower_core::Context::default();
    /// let source = b"func.func @f(%a: index) { return }";
    /// let text = context.opt(source, ["-convert-func-to-spirv"], &mut |_| {})?;
    /// assert!(text.starts_with(b"spirv.func @f(%arg0: i32)"));
    /// # Ok::<(), spvlower_core::Error>(())
    /// ```
    pub fn opt<'f>(
        &mut self,
        source: &[u8],
        flags: impl IntoIterator<Item = &'f str>,
        remark: &mut dyn FnMut(&Diagnostic),
    ) -> Result<&[u8], Error> {
        let mut printed = Buffer::new(self.lease.heap());
        let source = if bytecode::is_bytecode(source) {
            let done = self.print_bytecode(source, &mut printed);
            self.conclude_own(done, source).map(|()| &*printed.bytes)?
        } else {
            source
        };
        let mut origin = Origin::START;
        let done = self.convert_parts(source, &mut flags.into_iter(), &mut origin, remark);
        self.conclude_from(done, source, origin)?;
        Ok(&self.text.bytes)
    }

    /// Turns bytecode into text, unless that would leave an operation out.
    fn print_bytecode(&mut self, source: &[u8], out: &mut Buffer) -> Result {
        let Self { limits, ir, parser, reporter, lease, .. } = self;
        let builder = Builder::new(ir, &mut parser.builder, limits, reporter);
        let has_skipped = bytecode::parse(source, builder, &mut parser.bytecode)?;
        let defects = ir.functions.iter().map(|function| function.defect);
        if has_skipped || defects.chain(ir.globals.iter().map(|global| global.defect)).any(|defect| defect.is_some()) {
            let cause = "this bytecode holds code that spvlower does not read, and so cannot copy\n\
                         turn it into text with `mlir-opt` first";
            return fail!(reporter.on(Span::NONE), Unsupported, cause);
        }
        ir::print::program(ir, source, &mut ir::print::Scratch::new(lease.heap()), reporter, out)
    }

    fn convert_parts(
        &mut self,
        file: &[u8],
        words: &mut dyn Iterator<Item = &str>,
        origin: &mut Origin,
        remark: &mut dyn FnMut(&Diagnostic),
    ) -> Result {
        let Self { limits, ir, parser, pipeline: Pipeline { lowering, .. }, module, reporter, text: out, opt, .. } =
            self;
        let scratch = opt.get_or_make(mlir_opt::Scratch::new)?;
        let mut flags = Flags::default();
        for word in words {
            flags.add(word.as_bytes(), reporter)?;
        }
        text::check_length(file, limits, reporter.on(Span::NONE))?;
        out.clear();
        for (start, source) in mlir_opt::parts(file, flags) {
            origin.shift = start as u32;
            origin.advance(file, 0);
            read::parse(source, ir, parser, limits, reporter)?;
            let outline = &parser.text.outline;
            Driver {
                flags,
                ir,
                outline,
                file,
                source,
                origin,
                limits,
                reporter,
                lowering,
                module,
                scratch,
                out,
                remark,
            }
            .run()?;
        }
        out.finish()
    }
}
