//! The description of a device that kernels are lowered for.

use super::workaround::Driver;
use super::{Capability, DeviceLimits, Extension, Features, Version, Workaround};
use crate::base::{EnumSet, Enumerated, Show, Sink, write};

/// The device to lower for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub(super) preset: Option<&'static str>,
    version: Version,
    features: Features,
    /// The workarounds that are on for its driver and off by default, or the reverse.
    toggled: EnumSet<Workaround>,
    /// The limits that kernels are checked against.
    pub limits: DeviceLimits,
}

impl Target {
    /// A target with no capability yet. It is a Vulkan target unless it gets [`Capability::Kernel`].
    pub fn new(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    /// Names the device's driver, so that modules work around only the faults that it may have.
    ///
    /// `id` is Vulkan's `VkPhysicalDeviceDriverProperties::driverID`, and `version` is
    /// `VkPhysicalDeviceProperties::driverVersion`. Without this call, or with an unknown id such as 0, the usual
    /// workarounds are on. A module that is lowered for one driver must not be run on another.
    pub fn set_driver(&mut self, id: u32, version: u32) {
        self.toggled = EnumSet::EMPTY;
        let toggled = Workaround::VARIANTS.iter().filter(|it| it.applies_to(Driver { id, version }) != it.is_default());
        toggled.for_each(|&workaround| self.toggled.insert(workaround));
    }

    /// Whether the device may have the fault.
    pub(crate) fn needs(&self, workaround: Workaround) -> bool {
        self.toggled.contains(workaround) != workaround.is_default()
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
        let comes_with_vulkan = matches!(capability, Capability::Shader | Capability::Sampled1D | Capability::Image1D);
        let is_listed = self.features.has_capability(capability) || comes_with_vulkan && !self.is_opencl();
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
