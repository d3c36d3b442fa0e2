//! What a device can do: its SPIR-V version, capabilities, extensions and limits.

mod capability;
mod extension;
mod presets;
mod workaround;

pub use capability::Capability;
pub use extension::Extension;
pub(crate) use workaround::Workaround;

use crate::base::{Show, Sink, write};

/// Names are stored with a NUL at their end, so that C can borrow them.
pub(crate) const fn without_nul(name: &'static str) -> &'static str {
    match name.split_at_checked(name.len().wrapping_sub(1)) {
        Some((name, _nul)) => name,
        None => name,
    }
}

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(u8);

impl Version {
    pub(crate) const V1_0: Self = Self(0);
    pub(crate) const V1_3: Self = Self(3);
    pub(crate) const V1_4: Self = Self(4);
    pub(crate) const V1_6: Self = Self(6);
    /// Later than every version: the `since` of what only an extension gives.
    pub(crate) const NEVER: Self = Self(u8::MAX);

    /// A version from 1.0 to 1.6.
    pub fn new(major: u32, minor: u32) -> Option<Self> {
        (major == 1 && minor <= 6).then_some(Self(minor as u8))
    }

    /// The number before the point.
    pub fn major(self) -> u32 {
        1
    }

    /// The number after the point.
    pub fn minor(self) -> u32 {
        self.0.into()
    }
}

/// A device's limits. Zero means that a limit is not stated, and so not enforced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DeviceLimits {
    /// Bytes of workgroup memory for one kernel.
    pub workgroup_memory: u32,
    /// Invocations in one workgroup.
    pub workgroup_invocations: u32,
    /// The size of a workgroup along each axis.
    pub workgroup_size: [u32; 3],
    /// Bytes of push constants.
    pub push_constant_bytes: u32,
    /// Storage buffers that one kernel can bind.
    pub storage_buffers: u32,
    /// Bytes of one storage buffer.
    pub buffer_range: u32,
    /// The least size that a subgroup can have.
    pub min_subgroup_size: u32,
    /// The greatest size that a subgroup can have.
    pub max_subgroup_size: u32,
    /// Uniform buffers that one kernel can bind.
    pub uniform_buffers: u32,
    /// Bytes of one uniform buffer.
    pub uniform_buffer_range: u32,
    /// Descriptor sets that one kernel can bind. Their numbers start at 0.
    pub descriptor_sets: u32,
    /// `Int64Atomics` holds only for buffers.
    pub no_workgroup_int64_atomics: bool,
    /// f16 cannot have a rounding or subnormal mode that f64 lacks, so a module with both types asks for neither mode.
    pub f16_modes_tied_to_f64: bool,
}

/// A set of capabilities and extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    capabilities: u64,
    extensions: u64,
    /// Of a module: a bit for each [`Atomics`] that it uses.
    atomics: u8,
}

/// Kinds of atomic instruction that Vulkan has a feature for, where SPIR-V's capabilities do not tell them apart.
#[derive(Clone, Copy)]
pub(crate) enum Atomics {
    BufferInt64,
    WorkgroupInt64,
    /// Loads and stores. Additions have a capability of their own.
    BufferFloat32,
    BufferFloat64,
}

const _: () = assert!(Capability::ALL.len() <= 64 && Extension::ALL.len() <= 64);

/// The items of `all` whose bits are set.
fn members<T: Copy>(all: &'static [T], bits: u64) -> impl Iterator<Item = T> {
    let mut rest = bits;
    core::iter::from_fn(move || {
        let member = all.get(rest.trailing_zeros() as usize).copied();
        rest &= rest.wrapping_sub(1);
        member
    })
}

impl Features {
    pub(crate) const EMPTY: Self = Self { capabilities: 0, extensions: 0, atomics: 0 };

    /// Whether the capability is in the set.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities >> capability as u32 & 1 != 0
    }

    /// Whether the extension is in the set.
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions >> extension as u32 & 1 != 0
    }

    /// The capabilities in the set.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        members(Capability::ALL, self.capabilities)
    }

    /// The extensions in the set.
    pub fn extensions(&self) -> impl Iterator<Item = Extension> {
        members(Extension::ALL, self.extensions)
    }

    pub(crate) fn add_capability(&mut self, capability: Capability) {
        self.capabilities |= 1 << capability as u32;
    }

    pub(crate) fn add_extension(&mut self, extension: Extension) {
        self.extensions |= 1 << extension as u32;
    }

    pub(crate) fn clear_extensions(&mut self) {
        self.extensions = 0;
    }

    pub(crate) fn has_atomics(&self, atomics: Atomics) -> bool {
        self.atomics >> atomics as u8 & 1 != 0
    }

    pub(crate) fn add_atomics(&mut self, atomics: Atomics) {
        self.atomics |= 1 << atomics as u8;
    }
}

/// The device to lower for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    preset: Option<&'static str>,
    version: Version,
    features: Features,
    driver: (u32, u32),
    /// The limits that kernels are checked against.
    pub limits: DeviceLimits,
}

impl Target {
    /// A target with no capability yet. It is a Vulkan target unless it gets [`Capability::Kernel`].
    pub fn new(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    /// Names the device's driver, by Vulkan's `driverID` and `driverVersion`.
    pub fn set_driver(&mut self, id: u32, version: u32) {
        self.driver = (id, version);
    }

    /// Whether the device may have the fault.
    #[allow(dead_code)]
    pub(crate) fn needs(&self, _: Workaround) -> bool {
        true
    }

    /// The highest version of SPIR-V that the device takes.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The capabilities that were added, those that they imply, and the extensions that were added.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Adds a capability and those that it implies.
    pub fn add_capability(&mut self, capability: Capability) {
        self.preset = None;
        capability.and_implied().for_each(|capability| self.features.add_capability(capability));
    }

    /// Adds an extension.
    pub fn add_extension(&mut self, extension: Extension) {
        self.preset = None;
        self.features.add_extension(extension);
    }

    /// Whether a module may declare the capability: the target has it, and the versions and extensions that define it
    /// and those that it implies.
    pub fn allows(&self, capability: Capability) -> bool {
        let is_listed =
            self.features.has_capability(capability) || capability == Capability::Shader && !self.is_opencl();
        is_listed && self.obstacle(capability).is_none()
    }

    /// Whether a module may use the extension: the target has it on a version that can, or a version that absorbed it.
    pub fn provides(&self, extension: Extension) -> bool {
        self.features.has_extension(extension) && self.version >= extension.requires()
            || self.version >= extension.since()
    }

    /// What else the target would need in order to use a capability.
    fn obstacle(&self, capability: Capability) -> Option<Obstacle> {
        capability.and_implied().find_map(|capability| {
            let extension = capability.extension();
            match extension.map_or(capability.since(), Extension::requires) {
                least if self.version < least => Some(Obstacle::Version(least)),
                _ => extension.filter(|&extension| !self.provides(extension)).map(Obstacle::Extension),
            }
        })
    }

    /// Whether modules for this target are OpenCL kernels and not Vulkan shaders.
    pub fn is_opencl(&self) -> bool {
        self.features.has_capability(Capability::Kernel)
    }
}

enum Obstacle {
    Version(Version),
    Extension(Extension),
}

impl Show for Target {
    fn show(&self, out: &mut dyn Sink) {
        self.preset.unwrap_or("the target").show(out);
    }
}

/// Shows why a target does not allow a capability: `Int64Atomics, which android-2022 lacks`.
pub(crate) struct Lacking<'t>(pub &'t Target, pub Capability);

impl Show for Lacking<'_> {
    fn show(&self, out: &mut dyn Sink) {
        let Self(target, capability) = *self;
        capability.name().show(out);
        match target.obstacle(capability) {
            Some(Obstacle::Extension(extension)) => write(out, " and {}", &[&extension.name()]),
            Some(Obstacle::Version(version)) => write(out, " and SPIR-V 1.{}", &[&version.minor()]),
            None => {}
        }
        write(out, ", which {} lacks", &[target]);
    }
}
