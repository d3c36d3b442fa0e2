// Fuses a chain of elementwise operations that is known only at run time into one kernel, without printing any text.
#include <algorithm>
#include <cstdio>
#include <spvlower.hpp>

#include "gpu.h"

// x = operation(x, constant)
struct Step {
  const char *operation;
  float constant;
};

static spvlower::Result<spvlower::Program> fuse(spvlower::Context &context, const std::vector<Step> &chain) {
  spvlower::Builder b = context.builder();
  const spvl_type f32 = b.type("f32"), index = b.type("index");
  const spvl_value data = b.kernel("fused", {b.type("memref<?xf32>")})[0];
  const spvl_value id = b.value("gpu.global_id", {}, index, "{dimension = #gpu<dim x>}");
  const spvl_value count = b.value("memref.dim", {data, b.integer(index, 0)}, index);

  b.operation("scf.if", {b.value("arith.cmpi", {id, count}, b.type("i1"), "{predicate = ult}")});
  b.region();
  spvl_value x = b.value("memref.load", {data, id}, f32);
  for (const Step &step : chain) x = b.value(step.operation, {x, b.real(f32, step.constant)}, f32);
  b.operation("memref.store", {x, data, id});
  b.operation("scf.yield");
  b.end();

  b.operation("gpu.return");
  b.end();
  return b.finish();
}

int main() {
  auto context = spvlower::Context::create();
  // A scale, a bias and ReLU6.
  const auto program =
      fuse(*context, {{"arith.mulf", 1.5f}, {"arith.addf", -2}, {"arith.maximumf", 0}, {"arith.minimumf", 6}});
  if (!program) return std::fputs(program.error(), stderr), 1;
  const auto module = context->lower(*program, spvlower::Options().workgroup_size(64));
  if (!module) return std::fputs(module.error(), stderr), 1;

  Gpu gpu;
  spvl_vk_pipeline pipeline;
  float data[] = {0, 1, 2, 3, 4, 5, 6, 7};
  const auto count = std::uint32_t(std::size(data));
  const HostBuffer buffer = {0, data, sizeof data};
  gpu_open(&gpu, nullptr);
  gpu_check(spvl_vk_create_pipeline(&gpu.device, module->get(), 0, &pipeline));
  gpu_run(&gpu, &pipeline, 1, &buffer, 1, &count, sizeof count);
  spvl_vk_destroy_pipeline(&gpu.device, &pipeline);
  gpu_close(&gpu);

  const float expected[] = {0, 0, 1, 2.5f, 4, 5.5f, 6, 6};
  for (float value : data) std::printf("%g ", value);
  std::puts("");
  return std::equal(data, data + count, expected) ? 0 : 1;
}
