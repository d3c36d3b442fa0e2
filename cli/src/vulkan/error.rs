//! Why a plan could not be run.

use ash::vk;
use std::fmt;

pub(super) type Result<T = ()> = std::result::Result<T, Error>;

/// Why a plan could not be run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The system has no Vulkan loader, or no driver. It holds the reason.
    NoDriver(String),
    /// No device has the number that was asked for. It holds the names of those that there are.
    NoSuchDevice(Vec<String>),
    /// The device lacks something that the plan needs.
    Lacks {
        /// The device's name.
        device: String,
        /// What it lacks.
        need: String,
    },
    /// An input, or a part of the plan, is missing or has the wrong size.
    Mismatch(&'static str),
    /// The weights could not be read from the source. The context's diagnostic says why.
    Weights(spvlower_core::Error),
    /// The assertion with this number, counted from 1, failed on the device.
    Assertion(u32),
    /// A call to Vulkan failed. It holds the function's name and its result.
    Call(&'static str, vk::Result),
}

const INSTALL: &str = if cfg!(target_os = "macos") {
    "install MoltenVK and the Vulkan loader: `brew install molten-vk vulkan-loader`"
} else if cfg!(windows) {
    "install the graphics driver from the maker of your GPU"
} else {
    "install the Vulkan loader and a driver: `apt install libvulkan1 mesa-vulkan-drivers` or \
     `dnf install vulkan-loader mesa-vulkan-drivers`. Mesa's lavapipe needs no GPU"
};

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver(reason) => write!(out, "there is no Vulkan device: {reason}\nhelp: {INSTALL}"),
            Self::NoSuchDevice(names) => {
                out.write_str("there is no Vulkan device with this number; there are")?;
                names.iter().enumerate().try_for_each(|(number, name)| write!(out, "\n  {number}: {name}"))
            }
            Self::Lacks { device, need } => write!(out, "{device} lacks {need}"),
            Self::Mismatch(what) => out.write_str(what),
            Self::Weights(error) => write!(out, "the weights cannot be read: {error}"),
            Self::Assertion(number) => write!(out, "assertion {number} failed"),
            Self::Call(call, vk::Result::ERROR_DEVICE_LOST) => write!(
                out,
                "the device was lost in {call}\nhelp: a driver resets a GPU that faults, or that one dispatch holds for \
                 seconds; look for an access out of bounds or an endless loop"
            ),
            Self::Call(call, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY) => {
                write!(out, "the device ran out of memory in {call}")
            }
            Self::Call(call, vk::Result::ERROR_OUT_OF_HOST_MEMORY) => {
                write!(out, "the driver ran out of memory in {call}")
            }
            Self::Call(call, result) => write!(out, "{call} failed with VK_{result:?}"),
        }
    }
}

impl std::error::Error for Error {}

/// Names the function that a result came from.
pub(super) trait Called<T> {
    fn called(self, name: &'static str) -> Result<T>;
}

impl<T> Called<T> for ash::prelude::VkResult<T> {
    fn called(self, name: &'static str) -> Result<T> {
        self.map_err(|result| Error::Call(name, result))
    }
}
