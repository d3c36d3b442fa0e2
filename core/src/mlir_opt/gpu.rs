//! Writes the `spirv.module` of a `gpu.module`, which stays beside it for the host code that launches its kernels.

use super::flags::{LOWER_ABI, UPDATE_VCE, WIDE_INDEX};
use super::{Driver, Style};
use crate::base::{Result, Sink, write};
use crate::convert::Converter;
use crate::ir::{FunctionId, ScopeId};
use crate::spv::print::{Printer, Requirements, Symbol, new_line, show_models};
use crate::spv::{Environment, write_binary};
use crate::{Scalars, Target, lower};

impl Driver<'_, '_> {
    /// Writes nothing, after a remark, if the module cannot be converted.
    pub(super) fn gpu_module(&mut self, scope: ScopeId, first: FunctionId, depth: u32) -> Result {
        new_line(self.out, 0);
        let start = self.out.bytes.count();
        let target = self.target(self.ir.scopes.at(scope).target);
        let done = match self.flags.has(LOWER_ABI) {
            true => self.with_interface(scope, &target, depth),
            false => self.with_parameters(scope, first, &target, depth),
        };
        if !self.tolerate(done)? {
            self.out.bytes.truncate(start);
        }
        new_line(self.out, depth);
        Ok(())
    }

    /// The module that `compile --scalars buffer` gives under MLIR's type rules.
    fn with_interface(&mut self, scope: ScopeId, target: &Target, depth: u32) -> Result {
        let mut options = self.options();
        options.scalars = Scalars::Buffer;
        let kernels = lower::Kernels::new(self.ir, options.entry, Some(scope), self.reporter)?;
        let types = Converter {
            is_unchecked: true,
            source: self.source,
            ..Converter::new(self.ir, target, &options, self.reporter)
        };
        self.lowering.lower_kernels(&kernels, types, &options, self.limits, self.module)?;
        let requirements = Requirements(self.module.version(), *self.module.features());
        let models = show_models(self.lowering.environment(target), &requirements.1);
        self.module_header(scope, models, requirements, depth);
        let module = self.lowering.emitter.module();
        let mut printer = Printer::new(module, &mut self.scratch.printer, self.reporter, self.out)?;
        printer.depth = depth;
        printer.module(requirements)
    }

    /// Each function as a `spirv.func`. A kernel that cannot be converted is left out.
    fn with_parameters(&mut self, scope: ScopeId, first: FunctionId, target: &Target, depth: u32) -> Result {
        let (ir, start, end) = (self.ir, self.out.bytes.count(), self.outline.modules.at(scope).end);
        let functions = (first.0..ir.functions.next().0).map(FunctionId);
        let functions = functions.take_while(|&id| ir.functions.at(id).span.start < end);
        let mut environment = Environment {
            target,
            wide_addresses: self.flags.has(WIDE_INDEX),
            vulkan_memory_model: false,
            preserve_special_floats: false,
        };
        let (mut requirements, mut is_empty) = (Requirements::default(), true);
        // The first line depends on all the functions, so they are converted twice.
        for &is_rehearsal in &[true, false] {
            self.out.bytes.truncate(start);
            self.module_header(scope, show_models(environment, &requirements.1), requirements, depth);
            for id in functions.clone().filter(|&id| ir.functions.at(id).scope == scope) {
                let (mark, function) = (self.out.bytes.count(), ir.functions.at(id));
                match self.convert(id, Style::InModule, depth + 1) {
                    Ok(()) if is_rehearsal && self.outline.functions.at(id).body.is_some() => {
                        environment.vulkan_memory_model |= self.lowering.environment(target).vulkan_memory_model;
                        let (module, scratch) = (self.lowering.emitter.module(), &mut *self.scratch);
                        if self.flags.has(UPDATE_VCE) {
                            let (version, features) = write_binary(
                                module,
                                environment,
                                self.reporter,
                                &mut scratch.writer,
                                &mut scratch.words,
                            )?;
                            requirements.add(version, features);
                        }
                    }
                    Ok(()) => is_empty = false,
                    failed if !function.is_kernel => return failed,
                    failed => {
                        self.out.bytes.truncate(mark);
                        if is_rehearsal {
                            self.tolerate(failed)?;
                        } else {
                            self.reporter.tolerate(failed)?;
                        }
                    }
                }
            }
        }
        if is_empty {
            self.out.bytes.truncate(start);
            return Ok(());
        }
        new_line(self.out, depth);
        self.out.put(b"}");
        Ok(())
    }

    fn module_header(&mut self, scope: ScopeId, models: &str, requirements: Requirements, depth: u32) {
        let name = Symbol { prefix: "__spv__", ..Symbol::plain(self.ir.name(self.ir.scopes.at(scope).name)) };
        new_line(self.out, depth);
        let template = if self.flags.has(UPDATE_VCE) { "spirv.module {} {}{} {" } else { "spirv.module {} {} {" };
        write(self.out, template, &[&name, &models, &requirements]);
    }
}
