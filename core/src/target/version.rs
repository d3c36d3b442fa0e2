//! Versions of SPIR-V.

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub(super) u8);

crate::base::persist!(Version { 0 } if |it| *it <= Version::V1_6);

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
