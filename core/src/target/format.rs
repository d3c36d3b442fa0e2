//! The formats of images.

use super::Capability;
use crate::base::without_nul;

/// What kind of number a format's channels hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numeric {
    Unsigned,
    Signed,
    Float,
}

/// One texel of a format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Texel {
    pub channels: u32,
    pub numeric: Numeric,
    /// The width of one channel.
    pub bits: u32,
}

macro_rules! formats {
    ($($variant:ident $name:literal $code:literal: $channels:literal $numeric:ident $bits:literal,)*) => {
        /// The format of an image, by its name in SPIR-V.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ImageFormat {
            $(#[doc = concat!("`VK_FORMAT_", $name, "`")] $variant,)*
        }

        crate::base::persist!(enum ImageFormat { $($variant),* });

        impl ImageFormat {
            const ALL: &[Self] = &[$(Self::$variant),*];

            /// Vulkan's name for it, such as `VK_FORMAT_R32_SFLOAT`. A NUL follows it in memory.
            pub fn vulkan_name(self) -> &'static str {
                without_nul(match self {
                    $(Self::$variant => concat!("VK_FORMAT_", $name, "\0"),)*
                })
            }

            /// Its `VkFormat`.
            pub fn vulkan_code(self) -> u32 {
                match self {
                    $(Self::$variant => $code,)*
                }
            }

            /// The name in the SPIR-V specification.
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)*
                }
            }

            /// The number in the SPIR-V specification.
            pub(crate) fn code(self) -> u32 {
                match self {
                    $(Self::$variant => spirv::ImageFormat::$variant as u32,)*
                }
            }

            pub(crate) fn texel(self) -> Texel {
                match self {
                    $(Self::$variant => Texel { channels: $channels, numeric: Numeric::$numeric, bits: $bits },)*
                }
            }
        }
    };
}

formats! {
    R8ui     "R8_UINT"             13:  1 Unsigned 8,
    R8i      "R8_SINT"             14:  1 Signed   8,
    Rg8ui    "R8G8_UINT"           20:  2 Unsigned 8,
    Rg8i     "R8G8_SINT"           21:  2 Signed   8,
    Rgba8ui  "R8G8B8A8_UINT"       41:  4 Unsigned 8,
    Rgba8i   "R8G8B8A8_SINT"       42:  4 Signed   8,
    R16ui    "R16_UINT"            74:  1 Unsigned 16,
    R16i     "R16_SINT"            75:  1 Signed   16,
    R16f     "R16_SFLOAT"          76:  1 Float    16,
    Rg16ui   "R16G16_UINT"         81:  2 Unsigned 16,
    Rg16i    "R16G16_SINT"         82:  2 Signed   16,
    Rg16f    "R16G16_SFLOAT"       83:  2 Float    16,
    Rgba16ui "R16G16B16A16_UINT"   95:  4 Unsigned 16,
    Rgba16i  "R16G16B16A16_SINT"   96:  4 Signed   16,
    Rgba16f  "R16G16B16A16_SFLOAT" 97:  4 Float    16,
    R32ui    "R32_UINT"            98:  1 Unsigned 32,
    R32i     "R32_SINT"            99:  1 Signed   32,
    R32f     "R32_SFLOAT"          100: 1 Float    32,
    Rg32ui   "R32G32_UINT"         101: 2 Unsigned 32,
    Rg32i    "R32G32_SINT"         102: 2 Signed   32,
    Rg32f    "R32G32_SFLOAT"       103: 2 Float    32,
    Rgba32ui "R32G32B32A32_UINT"   107: 4 Unsigned 32,
    Rgba32i  "R32G32B32A32_SINT"   108: 4 Signed   32,
    Rgba32f  "R32G32B32A32_SFLOAT" 109: 4 Float    32,
}

impl ImageFormat {
    pub(crate) fn with_texel(texel: Texel) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.texel() == texel)
    }

    /// What a storage image of this format needs.
    pub(crate) fn storage_capability(self) -> Option<Capability> {
        match self.texel() {
            Texel { channels: 4, .. } | Texel { channels: 1, bits: 32, .. } => None,
            _ => Some(Capability::StorageImageExtendedFormats),
        }
    }
}
