//! One list for all that a target has or a module needs.

use crate::arguments::{OUT_OF_RANGE, growable, spvl_string};
use crate::status::Result;
use spvlower_core::{Features, VulkanNeeds};

/// One of `SPVL_FEATURE_*`. Skip a kind that you do not know.
pub type spvl_feature_kind = u32;
/// A SPIR-V capability, such as `Int8`.
pub const SPVL_FEATURE_CAPABILITY: spvl_feature_kind = 0;
/// A SPIR-V extension, such as `SPV_KHR_8bit_storage`.
pub const SPVL_FEATURE_EXTENSION: spvl_feature_kind = 1;
/// A member of a `VkPhysicalDevice*Features`, such as `shaderInt8`.
pub const SPVL_FEATURE_VULKAN_FEATURE: spvl_feature_kind = 2;
/// A Vulkan device extension, such as `VK_KHR_8bit_storage`.
pub const SPVL_FEATURE_VULKAN_EXTENSION: spvl_feature_kind = 3;

/// Something that a target has, or that a module or a type needs.
#[repr(C)]
pub struct spvl_feature {
    pub size: u32,
    pub kind: spvl_feature_kind,
    /// Lasts as long as the library is loaded.
    pub name: spvl_string,
    /// A capability's number in the SPIR-V specification.
    pub capability: u32,
    /// For a Vulkan extension: the `VK_API_VERSION_*` from which it need not be enabled, or 0 if there is none.
    pub vulkan_core_version: u32,
}

growable!(spvl_feature);

/// As `VK_MAKE_API_VERSION`.
pub(crate) fn vulkan_version((major, minor): (u32, u32)) -> u32 {
    major << 22 | minor << 12
}

fn each(features: &Features, vulkan: Option<VulkanNeeds>, visit: &mut dyn FnMut(spvl_feature)) {
    let mut add = |kind, name: &str, capability, vulkan_core_version| {
        visit(spvl_feature { size: 0, kind, name: spvl_string::terminated(name), capability, vulkan_core_version });
    };
    features.capabilities().for_each(|it| add(SPVL_FEATURE_CAPABILITY, it.name(), it.code(), 0));
    features.extensions().for_each(|it| add(SPVL_FEATURE_EXTENSION, it.name(), 0, 0));
    if let Some(vulkan) = vulkan {
        vulkan.features().for_each(|name| add(SPVL_FEATURE_VULKAN_FEATURE, name, 0, 0));
        for it in vulkan.extensions() {
            add(SPVL_FEATURE_VULKAN_EXTENSION, it.name(), 0, it.core_since().map_or(0, vulkan_version));
        }
    }
}

pub(crate) fn count(features: &Features, vulkan: Option<VulkanNeeds>) -> u32 {
    let mut count = 0;
    each(features, vulkan, &mut |_| count += 1);
    count
}

pub(crate) fn nth(features: &Features, vulkan: Option<VulkanNeeds>, index: u32) -> Result<spvl_feature> {
    let (mut positions, mut found) = (0..=index, None);
    each(features, vulkan, &mut |feature| {
        if positions.next() == Some(index) {
            found = Some(feature);
        }
    });
    found.ok_or(OUT_OF_RANGE)
}
