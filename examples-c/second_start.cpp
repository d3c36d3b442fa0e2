// An engine that keeps its modules and plans in files. Its second start neither lowers nor plans.
#include <fstream>
#include <spvlower_plan.hpp>

#include "axpy.mlir.h"
#include "check.hpp"
#include "gpu.h"
#include "lines.mlir.h"

// A file that is missing, stale or half written is a miss, so these check nothing.
static std::string read_file(const char *name) {
  std::ifstream file(name, std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {});
}

static void write_file(const char *name, const std::string &bytes) { std::ofstream(name, std::ios::binary) << bytes; }

class Engine {
public:
  explicit Engine(Gpu &gpu) : gpu_(gpu) {
    spvl_target *target;
    check(spvlower::Status(spvl_vk_target_from_create_info(context_.get(), &gpu.physical, &gpu.create_info, &target)));
    options_.target(spvlower::Target(target));
  }

  bool runs_kernel() {
    const spvlower::Module module = module_of(axpy_mlir, "axpy.cache");
    float step[] = {1, 2, 3}, total[] = {10, 20, 30};
    const auto push = module.push_constants(spvlower::Arguments().real(0, 0.5).shape(1, {3}).shape(2, {3}));
    check(push);
    const HostBuffer buffers[] = {{1, step, sizeof step}, {2, total, sizeof total}};
    spvl_vk_pipeline pipeline;
    gpu_check(spvl_vk_create_pipeline(&gpu_.device, module.get(), 0, &pipeline));
    gpu_run(&gpu_, &pipeline, 1, buffers, 2, push.data(), push.size());
    spvl_vk_destroy_pipeline(&gpu_.device, &pipeline);
    return total[0] == 10.5f && total[1] == 21 && total[2] == 31.5f;
  }

  bool runs_model() {
    // The weights stay in the source, so the program is parsed at every start.
    const spvlower::Program program = checked(context_.parse_in_place(lines_mlir));
    const spvlower::Plan plan = plan_of(program, "lines.cache");
    const spvl_vk_plan_info info = {context_.get(), program.get(), plan.get(), gpu_.queue, gpu_.queue_family, nullptr};
    float picture[8][8] = {}, chances[4] = {};
    for (int i = 0; i < 8; ++i) picture[i][i] = 1;
    spvl_vk_plan ready;
    gpu_check(spvl_vk_create_plan(&gpu_.device, &info, &ready));
    gpu_check(spvl_vk_write_input(&ready, 0, picture, sizeof picture));
    gpu_check(spvl_vk_run_plan(&ready));
    gpu_check(spvl_vk_read_output(&ready, 0, chances, sizeof chances));
    spvl_vk_destroy_plan(&ready);
    return chances[2] > 0.96f;
  }

  int misses() const { return misses_; }

private:
  spvlower::Module module_of(std::string_view source, const char *file) {
    const spvlower::CacheKey key = checked(context_.cache_key(source, options_));
    if (auto saved = context_.load_module(key, read_file(file))) return std::move(*saved);
    ++misses_;
    spvlower::Module module = checked(context_.compile(source, options_));
    write_file(file, module.save(key));
    return module;
  }

  spvlower::Plan plan_of(const spvlower::Program &program, const char *file) {
    const spvlower::CacheKey key = checked(context_.plan_cache_key(program, options_));
    if (auto saved = context_.load_plan(program, key, read_file(file))) return std::move(*saved);
    ++misses_;
    spvlower::Plan plan = checked(context_.plan(program, options_));
    write_file(file, checked(context_.save_plan(plan, program, key)));
    return plan;
  }

  Gpu &gpu_;
  spvlower::Context context_ = checked(spvlower::Context::create());
  spvlower::Options options_;
  int misses_ = 0;
};

static bool starts(Gpu &gpu, int expected_misses) {
  Engine engine(gpu);
  const bool is_right = engine.runs_kernel() && engine.runs_model();
  std::printf("%d misses, and the results are %s\n", engine.misses(), is_right ? "right" : "wrong");
  return is_right && engine.misses() == expected_misses;
}

int main() {
  Gpu gpu;
  gpu_open(&gpu, nullptr);
  write_file("axpy.cache", "from another build");
  std::remove("lines.cache");
  const bool passed = starts(gpu, 2) && starts(gpu, 0);
  gpu_close(&gpu);
  return passed ? 0 : 1;
}
