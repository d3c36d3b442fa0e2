#include <spvlower_vulkan.h>

#include <spvlower_plan.hpp>

// Runs a model of one input and one output on a described device and its target. It returns the error, or "".
std::string run_model(spvlower::Context &context, const spvlower::Target &target, const spvl_vk_device &device,
                      VkQueue queue, std::uint32_t family, std::string_view model, const std::vector<float> &x,
                      std::vector<float> &y) {
  const auto program = context.parse_in_place(model, "model.mlir");
  if (!program) return program.error();
  const auto plan = context.plan(*program, spvlower::Options().target(target));
  if (!plan) return plan.error();

  const spvl_vk_plan_info info = {context.get(), program->get(), plan->get(), queue, family, nullptr};
  spvl_vk_plan ready;
  const bool failed = spvl_vk_create_plan(&device, &info, &ready) ||
                      spvl_vk_write_input(&ready, 0, x.data(), x.size() * sizeof(float)) || spvl_vk_run_plan(&ready) ||
                      spvl_vk_read_output(&ready, 0, y.data(), y.size() * sizeof(float));
  const std::string error = failed ? ready.error : "";
  spvl_vk_destroy_plan(&ready);
  return error;
}
