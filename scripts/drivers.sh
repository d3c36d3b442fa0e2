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

# Turns on the validation layer, with its checks of synchronisation. It writes to standard output, and the loader lists
# its layers on standard error.
use_validation() {
  export LD_LIBRARY_PATH="$current_vulkan/lib" VK_LAYER_PATH="$current_vulkan/share/vulkan/explicit_layer.d" \
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer \
    VK_LAYER_REPORT_FLAGS=error,warn,perf VK_LAYER_LOG_FILENAME=stdout VK_LAYER_VALIDATE_SYNC=1
}
