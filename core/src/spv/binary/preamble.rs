//! What comes before the declarations: the version, capabilities, extensions and entry points.

use super::writer::{Writer, finish, put, put_text};
use crate::base::{Pool, Result};
use crate::spv::{EntryPoint, Library, Ty};
use crate::target::{Capability, Extension, Version};
use spirv::{AddressingModel, ExecutionMode, ExecutionModel, MemoryModel, Op};

/// The modes that make native f16 round to nearest even and keep its subnormals, as emulated f16 does.
const F16_MODES: [(Capability, ExecutionMode); 2] = [
    (Capability::DenormPreserve, ExecutionMode::DenormPreserve),
    (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
];

impl Writer<'_> {
    pub(super) fn preamble(&mut self, words: &mut Pool<u32>) -> Result<Version> {
        let (addressing, memory) = self.models();
        if self.preserved_widths().next().is_some() {
            self.features.add_capability(Capability::SignedZeroInfNanPreserve);
        }
        self.ask_for_f16_modes();
        if self.libraries.get(Library::DebugPrintf as usize) != Some(&0) {
            self.features.add_extension(Extension::NonSemanticInfo);
        }
        let version = self.choose_version();
        words.extend(&[spirv::MAGIC_NUMBER, version.major() << 16 | version.minor() << 8, 0, self.bound, 0])?;
        for capability in self.features.capabilities() {
            put(words, Op::Capability, &[capability.code()])?;
        }
        for extension in self.features.extensions() {
            self.put_named(words, Op::Extension, &[], extension.name().as_bytes())?;
        }
        for (&set, name) in self.libraries.iter().zip(&["GLSL.std.450", "OpenCL.std", "NonSemantic.DebugPrintf"]) {
            if set != 0 {
                self.put_named(words, Op::ExtInstImport, &[set], name.as_bytes())?;
            }
        }
        put(words, Op::MemoryModel, &[addressing as u32, memory as u32])?;
        self.module.entry_points.iter().try_for_each(|entry| self.entry_point(words, entry, version))?;
        self.module.entry_points.iter().try_for_each(|entry| self.execution_modes(words, entry))?;
        Ok(version)
    }

    fn models(&mut self) -> (AddressingModel, MemoryModel) {
        let environment = self.environment;
        if environment.target.is_opencl() {
            self.features.add_capability(Capability::Addresses);
            self.features.add_capability(Capability::Kernel);
            let wide = environment.wide_addresses;
            return (if wide { AddressingModel::Physical64 } else { AddressingModel::Physical32 }, MemoryModel::OpenCL);
        }
        self.features.add_capability(Capability::Shader);
        let has_addresses = self.features.has_capability(Capability::PhysicalStorageBufferAddresses);
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        if !environment.vulkan_memory_model {
            return (addressing, MemoryModel::GLSL450);
        }
        self.features.add_capability(Capability::VulkanMemoryModel);
        (addressing, MemoryModel::Vulkan)
    }

    /// The widths of the floats that the module computes with, if their special values are to be kept.
    fn preserved_widths(&self) -> impl Iterator<Item = u32> {
        let target = self.environment.target;
        let wanted = self.environment.preserve_special_floats && target.allows(Capability::SignedZeroInfNanPreserve);
        let computed =
            move |ty: Ty| self.type_ids.at(ty.number()) != 0 && ty.capability().is_none_or(|c| target.allows(c));
        [16, 32, 64].iter().copied().filter(move |&bits| wanted && computed(Ty::float(bits)))
    }

    /// A conversion rounds too, so an f16 that is only stored counts.
    fn ask_for_f16_modes(&mut self) {
        let target = self.environment.target;
        let has = |bits| self.type_ids.at(Ty::float(bits).number()) != 0;
        if has(16) && !target.is_opencl() && !(target.limits.f16_modes_tied_to_f64 && has(64)) {
            for &(capability, _) in F16_MODES.iter().filter(|&&(capability, _)| target.allows(capability)) {
                self.features.add_capability(capability);
            }
        }
    }

    /// The lowest version that has all that is used. Extensions that it absorbed are then not declared.
    fn choose_version(&mut self) -> Version {
        let (used, listed) = (self.features, self.environment.target.features());
        let mut version = Version::V1_0;
        for capability in used.capabilities().flat_map(Capability::and_implied) {
            version = version.max(capability.since());
            capability.extension().into_iter().for_each(|extension| self.features.add_extension(extension));
        }
        let needed = self.features;
        for extension in needed.extensions() {
            let core = (!listed.has_extension(extension)).then(|| extension.since());
            version = version.max(extension.requires()).max(core.unwrap_or(version));
        }
        // Cooperative matrices need full subgroups, which before 1.6 only a flag of the pipeline gives.
        let full_subgroups = used.has_capability(Capability::CooperativeMatrixKHR).then_some(Version::V1_6);
        // On Vulkan 1.0, device addresses would take device groups too, and so an extension of the instance.
        let device_groups = used.has_capability(Capability::PhysicalStorageBufferAddresses).then_some(Version::V1_3);
        let version = version.max(full_subgroups.or(device_groups).unwrap_or(version));
        let version = version.min(self.environment.target.version());
        self.features.clear_extensions();
        let kept = needed.extensions().filter(|extension| extension.since() > version);
        kept.for_each(|extension| self.features.add_extension(extension));
        version
    }

    fn entry_point(&self, words: &mut Pool<u32>, entry: &EntryPoint, version: Version) -> Result {
        let model =
            if self.environment.target.is_opencl() { ExecutionModel::Kernel } else { ExecutionModel::GLCompute };
        let start = words.count();
        let head = [model as u32, self.ids.at(entry.function.0)];
        self.put_named(words, Op::EntryPoint, &head, self.module.names.list(entry.name))?;
        for variable in self.module.variables.list(entry.variables) {
            if let (true, id @ 1..) = (variable.is_interface(version), self.ids.at(variable.id.0)) {
                words.push(id)?;
            }
        }
        finish(words, start, self.reporter)
    }

    fn execution_modes(&self, words: &mut Pool<u32>, entry: &EntryPoint) -> Result {
        let function = self.ids.at(entry.function.0);
        if let Some([x, y, z]) = entry.workgroup_size {
            put(words, Op::ExecutionMode, &[function, ExecutionMode::LocalSize as u32, x, y, z])?;
        }
        if self.exact && self.environment.target.is_opencl() {
            put(words, Op::ExecutionMode, &[function, ExecutionMode::ContractionOff as u32])?;
        }
        for &(_, mode) in F16_MODES.iter().filter(|&&(capability, _)| self.features.has_capability(capability)) {
            put(words, Op::ExecutionMode, &[function, mode as u32, 16])?;
        }
        let preserve = ExecutionMode::SignedZeroInfNanPreserve as u32;
        self.preserved_widths().try_for_each(|bits| put(words, Op::ExecutionMode, &[function, preserve, bits]))
    }

    fn put_named(&self, words: &mut Pool<u32>, op: Op, operands: &[u32], name: &[u8]) -> Result {
        let start = words.count();
        put(words, op, operands)?;
        put_text(words, name)?;
        finish(words, start, self.reporter)
    }
}
