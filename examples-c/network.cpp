// From a model's file and a device to a result.
#include <fstream>

#include "check.hpp"
#include "gpu.h"

// In run_model.cpp.
std::string run_model(spvlower::Context &, const spvlower::Target &, const spvl_vk_device &, VkQueue, std::uint32_t,
                      std::string_view, const std::vector<float> &, std::vector<float> &);

int main() {
  Gpu gpu;
  gpu_open(&gpu, nullptr);
  auto context = checked(spvlower::Context::create());
  spvl_target *enabled;
  check(spvlower::Status(spvl_vk_target_from_create_info(context.get(), &gpu.physical, &gpu.create_info, &enabled)));
  const spvlower::Target target(enabled);

  std::ifstream file(NETWORK, std::ios::binary);
  const std::string model(std::istreambuf_iterator<char>(file), {});
  std::vector<float> picture(8 * 8), chances(4);
  for (std::size_t i = 0; i < 8; ++i) picture[i * 8 + i] = 1;
  const auto error = run_model(context, target, gpu.device, gpu.queue, gpu.queue_family, model, picture, chances);
  std::printf("%.4f %.4f %.4f %.4f %s\n", chances[0], chances[1], chances[2], chances[3], error.c_str());
  gpu_close(&gpu);
  return error.empty() && chances[2] > 0.96f ? 0 : 1;
}
