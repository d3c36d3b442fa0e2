//! What a target offers, or a module uses.

use super::{Capability, Extension};
use crate::base::{EnumSet, Enumerated};

/// A set of capabilities and extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    capabilities: EnumSet<Capability>,
    extensions: EnumSet<Extension>,
    /// Of a module: the kinds of atomic instruction that it uses.
    atomics: EnumSet<Atomics>,
}

crate::base::persist!(Features { capabilities, extensions, atomics });

/// Kinds of atomic instruction that Vulkan has a feature for, where SPIR-V's capabilities do not tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomics {
    BufferInt64,
    WorkgroupInt64,
    /// Loads and stores. Additions have a capability of their own.
    BufferFloat32,
    BufferFloat64,
}

impl Enumerated for Atomics {
    const VARIANTS: &[Self] = &[Self::BufferInt64, Self::WorkgroupInt64, Self::BufferFloat32, Self::BufferFloat64];

    fn ordinal(self) -> usize {
        self as usize
    }
}

impl Features {
    /// Whether the capability is in the set.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    /// Whether the extension is in the set.
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// The capabilities in the set.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.capabilities.iter()
    }

    /// The extensions in the set.
    pub fn extensions(&self) -> impl Iterator<Item = Extension> {
        self.extensions.iter()
    }

    pub(crate) fn add_capability(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
    }

    pub(crate) fn add_extension(&mut self, extension: Extension) {
        self.extensions.insert(extension);
    }

    pub(crate) fn clear_extensions(&mut self) {
        self.extensions = EnumSet::EMPTY;
    }

    pub(crate) fn has_atomics(&self, atomics: Atomics) -> bool {
        self.atomics.contains(atomics)
    }

    pub(crate) fn add_atomics(&mut self, atomics: Atomics) {
        self.atomics.insert(atomics);
    }
}
