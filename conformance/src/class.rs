//! The classes of device that kernels are lowered for.

use spirv::Capability::{self, *};

/// A target, with how to validate and run a module for it.
#[derive(Debug)]
pub struct Class {
    /// The name in test names and `classes:` directives.
    pub name: &'static str,
    /// Who runs its modules in the tests.
    pub driver: Driver,
    /// The minor version of SPIR-V 1.
    pub(crate) minor_version: u32,
    /// The `--target-env` of `spirv-val`.
    pub(crate) environment: &'static str,
    capabilities: &'static [&'static [Capability]],
    pub(crate) extensions: &'static [&'static str],
    /// The size that it states for every subgroup, if any.
    subgroup_size: Option<u32>,
}

/// What can run a class's modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// The system's Vulkan driver: lavapipe 22, unless `VK_ICD_FILENAMES` offers only another.
    Vulkan,
    /// The lavapipe 26 that `scripts/setup` installs, for what the system's lacks.
    Lavapipe26,
    /// An OpenCL driver that takes SPIR-V.
    OpenCl,
    /// No software driver: modules are only validated.
    None,
}

impl Driver {
    /// Whether it runs Vulkan shaders.
    pub fn is_vulkan(self) -> bool {
        matches!(self, Self::Vulkan | Self::Lavapipe26)
    }
}

/// Both versions of lavapipe have subgroups of this size.
const LAVAPIPE_LANES: Option<u32> = Some(8);

const STORAGE_BUFFERS: &str = "SPV_KHR_storage_buffer_storage_class";
const NARROW_EXTENSIONS: &[&str] = &[STORAGE_BUFFERS, "SPV_KHR_8bit_storage", "SPV_KHR_16bit_storage"];
const SHADER: &[Capability] = &[Shader, Matrix, Sampled1D, Image1D];
const NARROW_STORAGE: &[Capability] = &[StorageBuffer8BitAccess, StorageBuffer16BitAccess];
const NARROW_ARITHMETIC: &[Capability] = &[Int8, Int16, Float16];
const WIDE_ARITHMETIC: &[Capability] = &[Int64, Float64];
const SUBGROUPS: &[Capability] = &[GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle];
const EVERY_TYPE: &[&[Capability]] = &[SHADER, NARROW_STORAGE, NARROW_ARITHMETIC, WIDE_ARITHMETIC, SUBGROUPS];

/// The five classes that every kernel runs on unless it says otherwise.
pub static CLASSES: [Class; 5] = [
    Class::vulkan("bare", 0, "vulkan1.0", &[SHADER], &[STORAGE_BUFFERS]),
    Class::vulkan("storage", 3, "vulkan1.1", &[SHADER, NARROW_STORAGE], NARROW_EXTENSIONS),
    Class::vulkan("arithmetic", 3, "vulkan1.1", &[SHADER, NARROW_ARITHMETIC], &[STORAGE_BUFFERS]),
    Class::vulkan("full", 3, "vulkan1.1", EVERY_TYPE, NARROW_EXTENSIONS),
    Class::vulkan("modern", 5, "vulkan1.2", EVERY_TYPE, NARROW_EXTENSIONS),
];

const BFLOAT: &[Capability] = &[BFloat16TypeKHR, BFloat16CooperativeMatrixKHR];
const EXTRAS: &[Capability] = &[
    CooperativeMatrixKHR,
    VulkanMemoryModel,
    VulkanMemoryModelDeviceScope,
    AtomicFloat32AddEXT,
    GroupNonUniformVote,
    GroupNonUniformBallot,
    GroupNonUniformShuffleRelative,
    GroupNonUniformClustered,
    GroupNonUniformRotateKHR,
    RoundingModeRTE,
    PhysicalStorageBufferAddresses,
    StorageImageExtendedFormats,
];

const EXTENDED: Class = Class {
    driver: Driver::Lavapipe26,
    ..Class::vulkan(
        "extended",
        6,
        "vulkan1.3",
        &[SHADER, NARROW_STORAGE, NARROW_ARITHMETIC, WIDE_ARITHMETIC, SUBGROUPS, EXTRAS],
        &[
            "SPV_KHR_cooperative_matrix",
            "SPV_KHR_vulkan_memory_model",
            "SPV_KHR_non_semantic_info",
            "SPV_KHR_subgroup_rotate",
            "SPV_KHR_bfloat16",
            "SPV_EXT_shader_atomic_float_add",
            "SPV_KHR_8bit_storage",
            "SPV_KHR_float_controls",
        ],
    )
};

/// Classes that a kernel asks for by name.
static SPECIAL_CLASSES: [Class; 12] = [
    Class::vulkan("buffer-block", 0, "vulkan1.0", &[SHADER], &[]),
    Class::vulkan("formats", 0, "vulkan1.0", &[SHADER, &[StorageImageExtendedFormats]], &[STORAGE_BUFFERS]),
    Class::vulkan(
        "addresses",
        3,
        "vulkan1.1",
        &[SHADER, &[PhysicalStorageBufferAddresses]],
        &["SPV_KHR_physical_storage_buffer"],
    ),
    Class::vulkan(
        "latest",
        6,
        "vulkan1.3",
        &[
            SHADER,
            NARROW_STORAGE,
            NARROW_ARITHMETIC,
            WIDE_ARITHMETIC,
            SUBGROUPS,
            &[GroupNonUniformShuffleRelative, GroupNonUniformBallot, GroupNonUniformVote, Int64Atomics],
            &[DotProduct, DotProductInput4x8Bit, DotProductInput4x8BitPacked, DotProductInputAll],
            &[UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess, SignedZeroInfNanPreserve],
            &[PhysicalStorageBufferAddresses, StorageImageExtendedFormats],
        ],
        &["SPV_KHR_integer_dot_product", "SPV_KHR_float_controls", "SPV_KHR_8bit_storage", "SPV_KHR_16bit_storage"],
    ),
    Class { subgroup_size: LAVAPIPE_LANES, ..Class::vulkan("full-8", 3, "vulkan1.1", EVERY_TYPE, NARROW_EXTENSIONS) },
    EXTENDED,
    Class { name: "extended-8", subgroup_size: LAVAPIPE_LANES, ..EXTENDED },
    Class {
        name: "bfloat",
        driver: Driver::None,
        capabilities: &[SHADER, NARROW_STORAGE, NARROW_ARITHMETIC, SUBGROUPS, EXTRAS, BFLOAT],
        ..EXTENDED
    },
    Class {
        driver: Driver::None,
        ..Class::vulkan("fused", 3, "vulkan1.1", &[SHADER, NARROW_ARITHMETIC, &[FMAKHR]], &["SPV_KHR_fma"])
    },
    Class::opencl("opencl", &[&[Kernel, Addresses, Int8, Int16], WIDE_ARITHMETIC]),
    Class { driver: Driver::None, ..Class::opencl("opencl-half", &[&[Kernel, Addresses], NARROW_ARITHMETIC]) },
    Class::opencl("opencl-bare", &[&[Kernel, Addresses, Int64]]),
];

impl Class {
    const fn vulkan(
        name: &'static str,
        minor_version: u32,
        environment: &'static str,
        capabilities: &'static [&'static [Capability]],
        extensions: &'static [&'static str],
    ) -> Self {
        Self { name, driver: Driver::Vulkan, minor_version, environment, capabilities, extensions, subgroup_size: None }
    }

    const fn opencl(name: &'static str, capabilities: &'static [&'static [Capability]]) -> Self {
        Self { driver: Driver::OpenCl, ..Self::vulkan(name, 0, "opencl2.0", capabilities, &[]) }
    }

    /// The class with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        CLASSES.iter().chain(&SPECIAL_CLASSES).find(|class| class.name == name)
    }

    /// Whether its modules are Vulkan's, though no software driver may be able to run them.
    pub fn is_vulkan(&self) -> bool {
        self.environment.starts_with("vulkan")
    }

    pub(crate) fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.capabilities.iter().copied().flatten().copied()
    }

    /// The class as `--target` takes it.
    pub fn target(&self) -> String {
        let capabilities: Vec<_> = self.capabilities().map(|capability| format!("{capability:?}")).collect();
        let limits = self.subgroup_size.map(|size| format!("min_subgroup_size = {size}, max_subgroup_size = {size}"));
        format!(
            "#spirv.target_env<#spirv.vce<v1.{}, [{}], [{}]>, #spirv.resource_limits<{}>>",
            self.minor_version,
            capabilities.join(", "),
            self.extensions.join(", "),
            limits.unwrap_or_default()
        )
    }
}
