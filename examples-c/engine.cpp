// An inference engine's layer: parsed once, lowered for the GPU in hand once for each shape, and cached.
#include <algorithm>
#include <cstdio>
#include <map>
#include <spvlower.hpp>

#include "check.hpp"
#include "dense_layer.mlir.h"
#include "gpu.h"

using Bytes = std::vector<std::int8_t>;

class DenseLayer {
public:
  explicit DenseLayer(Gpu &gpu) : gpu_(gpu) {
    spvl_target *target;
    check(spvlower::Status(spvl_vk_target_from_create_info(context_.get(), &gpu.physical, &gpu.create_info, &target)));
    target_ = spvlower::Target(target);
  }

  ~DenseLayer() {
    for (auto &[shape, pipeline] : pipelines_) spvl_vk_destroy_pipeline(&gpu_.device, &pipeline);
  }

  Bytes run(const Bytes &weights, Bytes inputs, std::int32_t multiplier) {
    Bytes packed(spvl_packed_size(SPVL_PACKING_S4, weights.size())), outputs(weights.size() / inputs.size());
    check(spvlower::pack(SPVL_PACKING_S4, weights.data(), weights.size(), packed.data(), packed.size()));
    const HostBuffer buffers[] = {
        {0, packed.data(), packed.size()}, {1, inputs.data(), inputs.size()}, {2, outputs.data(), outputs.size()}};
    const auto rows = std::uint32_t(outputs.size()), columns = std::uint32_t(inputs.size());
    // The bound sizes have left the push constants.
    gpu_run(&gpu_, &pipeline_for(rows, columns), (rows + 31) / 32, buffers, 3, &multiplier, sizeof multiplier);
    return outputs;
  }

  std::size_t pipeline_count() const { return pipelines_.size(); }

private:
  const spvl_vk_pipeline &pipeline_for(std::uint32_t rows, std::uint32_t columns) {
    auto [cached, is_new] = pipelines_.try_emplace({rows, columns});
    if (is_new) {
      spvlower::Options options;
      options.target(target_).bind_shape(0, {rows, columns}).bind_integer(1, columns).bind_integer(2, rows);
      const spvlower::Module module = checked(context_.lower(program_, options));
      gpu_check(spvl_vk_create_pipeline(&gpu_.device, module.get(), 0, &cached->second));
    }
    return cached->second;
  }

  Gpu &gpu_;
  // The context comes first, so that it is destroyed last.
  spvlower::Context context_ = checked(spvlower::Context::create());
  spvlower::Program program_ = checked(context_.parse(dense_layer_mlir, "dense_layer.mlir"));
  spvlower::Target target_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, spvl_vk_pipeline> pipelines_;
};

// Prints the outputs for made-up data, and says whether they are the CPU's.
static bool try_shape(DenseLayer &layer, std::size_t rows, std::size_t columns, std::int32_t multiplier) {
  Bytes weights(rows * columns), inputs(columns);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = std::int8_t(int(i * i % 31 % 16) - 8);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = std::int8_t(int(i * 37 % 256) - 128);
  const Bytes outputs = layer.run(weights, inputs, multiplier);
  bool agrees = true;
  std::printf("%zux%zu:", rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    std::int64_t dot = 0;
    for (std::size_t i = 0; i < columns; ++i) dot += weights[row * columns + i] * inputs[i];
    agrees &= outputs[row] == std::clamp<std::int64_t>(dot * multiplier >> 35, -128, 127);
    std::printf(" %d", outputs[row]);
  }
  std::puts(agrees ? "" : " (wrong)");
  return agrees;
}

int main() {
  Gpu gpu;
  gpu_open(&gpu, nullptr);
  bool passed;
  {
    DenseLayer layer(gpu);
    passed = try_shape(layer, 10, 7, 2000000000) && try_shape(layer, 37, 64, 1500000000) &&
             try_shape(layer, 10, 7, -900000000) && layer.pipeline_count() == 2;
  }
  gpu_close(&gpu);
  return passed ? 0 : 1;
}
