# Chooses among the Vulkan drivers that scripts/setup installs. Source it from the root of the repository.
current_vulkan=$PWD/target/tools/vulkan

use_lavapipe_22() {
  export VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json
}

use_lavapipe_26() {
  export VK_ICD_FILENAMES=$current_vulkan/share/vulkan/icd.d/lvp_icd.$(uname -m).json
}

use_swiftshader() {
  export VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json
}
