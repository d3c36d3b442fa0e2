//! What a device can do: its SPIR-V version, capabilities, extensions and limits, and the faults of its driver.

mod capability;
mod device;
mod extension;
mod features;
mod format;
mod limits;
mod presets;
mod version;
mod workaround;

pub use capability::Capability;
pub(crate) use device::Lacking;
pub use device::Target;
pub use extension::Extension;
pub(crate) use features::Atomics;
pub use features::Features;
pub use format::ImageFormat;
pub(crate) use format::{Numeric, Texel};
pub use limits::DeviceLimits;
pub use version::Version;
pub(crate) use workaround::Workaround;
