//! What surrounds function bodies: the module, its variables, helper functions and entry points.

use super::forms::BUILTINS;
use super::printer::{Printer, Symbol, inexpressible};
use crate::base::{Result, Show, Sink, fail, write};
use crate::spv::{Block, EntryPoint, Environment, Flags, Id, Kind, Ty, TyData, Variable};
use crate::target::{Capability, Features, Version};
use spirv::{Op, StorageClass};

/// The version, capabilities and extensions that a module declares.
#[derive(Clone, Copy, Default)]
pub(crate) struct Requirements(pub Version, pub Features);

impl Requirements {
    pub fn add(&mut self, version: Version, features: Features) {
        self.0 = self.0.max(version);
        features.capabilities().for_each(|capability| self.1.add_capability(capability));
        features.extensions().for_each(|extension| self.1.add_extension(extension));
    }
}

impl Show for Requirements {
    fn show(&self, out: &mut dyn Sink) {
        let Self(version, features) = self;
        write(out, " requires #spirv.vce<v{}.{}, [", &[&version.major(), &version.minor()]);
        for (n, capability) in features.capabilities().enumerate() {
            let renamed = capability == Capability::UniformAndStorageBuffer16BitAccess;
            write(
                out,
                if n == 0 { "{}" } else { ", {}" },
                &[&if renamed { "StorageUniform16" } else { capability.name() }],
            );
        }
        out.put(b"], [");
        for (n, extension) in features.extensions().enumerate() {
            write(out, if n == 0 { "{}" } else { ", {}" }, &[&extension.name()]);
        }
        out.put(b"]>");
    }
}

/// The addressing and memory models.
pub(crate) fn show_models(environment: Environment, features: &Features) -> &'static str {
    let has_addresses = features.has_capability(Capability::PhysicalStorageBufferAddresses);
    match environment.target.is_opencl() {
        true if environment.wide_addresses => "Physical64 OpenCL",
        true => "Physical32 OpenCL",
        false if has_addresses && environment.vulkan_memory_model => "PhysicalStorageBuffer64 Vulkan",
        false if has_addresses => "PhysicalStorageBuffer64 GLSL450",
        false if environment.vulkan_memory_model => "Logical Vulkan",
        false => "Logical GLSL450",
    }
}

impl<'p> Printer<'p> {
    /// Writes what is between the braces of a `spirv.module`, given what its binary declares.
    pub fn module(&mut self, requirements: Requirements) -> Result {
        let (module, is_opencl) = (self.module, requirements.1.has_capability(Capability::Kernel));
        self.marks_exact = !is_opencl;
        // The serialiser would add `Block` twice to a struct that two storage classes share.
        let other_blocks = |variable: &Variable| match self.block_of(variable) {
            Some((Block::Interface, first)) => {
                variable.class != StorageClass::StorageBuffer && first.kind() == Kind::Other
            }
            _ => false,
        };
        self.says_block = module.variables.iter().any(other_blocks)
            || requirements.1.has_capability(Capability::PhysicalStorageBufferAddresses);
        self.depth += 1;
        self.supports()?;
        for entry in module.entry_points.iter() {
            self.function(entry.function, Symbol::plain(module.names.list(entry.name)))?;
        }
        module.entry_points.iter().for_each(|entry| self.entry_point(entry, requirements, is_opencl));
        self.depth -= 1;
        self.line("}", &[]);
        Ok(())
    }

    /// Writes the global variables and helper functions that the entry points use.
    pub fn supports(&mut self) -> Result {
        let module = self.module;
        let lists = module.entry_points.iter().map(|entry| entry.variables);
        for index in lists.flat_map(|list| list.start..list.start.saturating_add(list.len)) {
            let variable = &module.variables.at(index);
            if variable.class == StorageClass::Function || !module.flags(variable.id).contains(Flags::LIVE) {
                continue;
            }
            if let Some((Block::Buffer, _)) = self.block_of(variable) {
                let template = "MLIR's serialiser cannot express BufferBlock, which SPIR-V 1.0 needs for storage buffers\n\
                    use a target with SPV_KHR_storage_buffer_storage_class or SPIR-V 1.3, such as vulkan1.1";
                return fail!(self.reporter, Unsupported, template);
            }
            self.line("spirv.GlobalVariable {}", &[&self.variable_symbol(index)]);
            variable.binding.iter().for_each(|(set, binding)| self.put(" bind({}, {})", &[set, binding]));
            if let Some(builtin) = variable.builtin.map(|builtin| builtin as u32) {
                let Some(name) = BUILTINS.of(builtin) else {
                    return fail!(self.reporter, Unsupported, inexpressible!("SPIR-V's built-in {}"), builtin);
                };
                self.put(" built_in(\"{}\")", &[&name]);
            }
            let decorations = [
                (variable.aliased, "aliased"),
                (variable.coherent, "coherent"),
                (variable.non_writable, "non_writable"),
            ];
            let mut closing = "";
            for (_, name) in decorations.iter().filter(|(is_set, _)| *is_set) {
                self.put(if core::mem::replace(&mut closing, "}").is_empty() { " {{}" } else { ", {}" }, &[name]);
            }
            self.put("{} : {}", &[&closing, &self.type_of(variable.id)]);
        }
        let mut entries = module.entry_points.iter().map(|entry| entry.function).peekable();
        for (id, inst) in module.insts.entries().filter(|(_, inst)| inst.is(Op::Function)) {
            if entries.next_if_eq(&id).is_none() && inst.flags.contains(Flags::LIVE) {
                self.function(id, self.helper_symbol(id))?;
            }
        }
        Ok(())
    }

    /// How a variable's struct is decorated, and its first member.
    fn block_of(&self, variable: &Variable) -> Option<(Block, Ty)> {
        let types = &self.module.types;
        let TyData::Pointer { pointee, .. } = types.data(self.module.insts.at(variable.id).ty) else { return None };
        let TyData::Struct { members, block } = types.data(pointee) else { return None };
        Some((block, types.members(members).first()?.ty))
    }

    fn function(&mut self, function: Id, name: Symbol) -> Result {
        let types = &self.module.types;
        let TyData::Function { result, parameters } = types.data(self.module.insts.at(function).ty) else {
            return Err(self.reporter.internal("a function has no function type"));
        };
        self.line("spirv.func {}(", &[&name]);
        for (n, parameter) in types.members(parameters).iter().enumerate() {
            self.put(if n == 0 { "%arg{}: {}" } else { ", %arg{}: {}" }, &[&n, &self.spell(parameter.ty)]);
        }
        self.put(if result == Ty::VOID { ")" } else { ") -> {}" }, &[&self.spell(result)]);
        self.put(" \"None\" {", &[]);
        self.body(function)?;
        self.count = 0;
        Ok(())
    }

    fn entry_point(&mut self, entry: &EntryPoint, Requirements(version, features): Requirements, is_opencl: bool) {
        let (module, name) = (self.module, Symbol::plain(self.module.names.list(entry.name)));
        self.line("spirv.EntryPoint \"{}\" {}", &[&if is_opencl { "Kernel" } else { "GLCompute" }, &name]);
        for (variable, index) in module.variables.list(entry.variables).iter().zip(entry.variables.start..u32::MAX) {
            if variable.is_interface(version) && module.flags(variable.id).contains(Flags::LIVE) {
                self.put(", {}", &[&self.variable_symbol(index)]);
            }
        }
        if let Some([x, y, z]) = entry.workgroup_size {
            self.line("spirv.ExecutionMode {} \"LocalSize\", {}, {}, {}", &[&name, &x, &y, &z]);
        }
        if is_opencl && self.has_exact {
            self.line("spirv.ExecutionMode {} \"ContractionOff\"", &[&name]);
        }
        for &mode in &[Capability::DenormPreserve, Capability::RoundingModeRTE] {
            if features.has_capability(mode) {
                self.line("spirv.ExecutionMode {} \"{}\", 16", &[&name, &mode.name()]);
            }
        }
        for &bits in [16, 32, 64].iter().filter(|_| features.has_capability(Capability::SignedZeroInfNanPreserve)) {
            if Ty::float(bits).capability().is_none_or(|capability| features.has_capability(capability)) {
                self.line("spirv.ExecutionMode {} \"SignedZeroInfNanPreserve\", {}", &[&name, &bits]);
            }
        }
    }

    pub(super) fn variable_symbol(&self, index: u32) -> Symbol<'p> {
        Symbol { suffix: Some(("var", index)), ..Symbol::plain(self.prefix) }
    }

    pub(super) fn helper_symbol(&self, function: Id) -> Symbol<'p> {
        Symbol { suffix: Some(("helper", function.0)), ..Symbol::plain(self.prefix) }
    }
}
