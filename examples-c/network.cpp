// From a model's file and a device to a result.
#include <fstream>
#include <spvlower.hpp>

#include "check.hpp"
#include "gpu.h"

int main() {
  Gpu gpu;
  gpu_open(&gpu, nullptr);
  std::ifstream file(NETWORK, std::ios::binary);
  auto context = checked(spvlower::Context::create());
  const auto program = checked(context.parse(std::string(std::istreambuf_iterator<char>(file), {}), NETWORK));
  spvl_target *target;
  check(spvlower::Status(spvl_vk_target_from_create_info(context.get(), &gpu.physical, &gpu.create_info, &target)));
  const auto plan = checked(context.plan(program, spvlower::Options().target(spvlower::Target(target))));

  const spvl_vk_plan_info info = {context.get(), program.get(), plan.get(), gpu.queue, gpu.queue_family, nullptr};
  spvl_vk_plan network;
  float picture[8][8] = {}, chances[4] = {};
  for (int i = 0; i < 8; ++i) picture[i][i] = 1;
  if (spvl_vk_create_plan(&gpu.device, &info, &network) || spvl_vk_write_input(&network, 0, picture, sizeof picture) ||
      spvl_vk_run_plan(&network) || spvl_vk_read_output(&network, 0, chances, sizeof chances))
    std::fprintf(stderr, "%s\n", network.error);
  std::printf("%.4f %.4f %.4f %.4f\n", chances[0], chances[1], chances[2], chances[3]);
  spvl_vk_destroy_plan(&network);
  gpu_close(&gpu);
  return chances[2] > 0.96f ? 0 : 1;
}
