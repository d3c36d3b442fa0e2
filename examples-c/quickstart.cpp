#include <cstdio>
#include <spvlower.hpp>

constexpr auto source = R"(gpu.module @kernels {
  gpu.func @square(%x: memref<?xf16>) kernel {
    %i = gpu.global_id x
    %old = memref.load %x[%i] : memref<?xf16>
    %new = arith.mulf %old, %old : f16
    memref.store %new, %x[%i] : memref<?xf16>
    gpu.return
  }
})";

int main() {
  auto context = spvlower::Context::create();
  auto target = context->target("android-2021");  // It has no f16, so spvlower emulates it.
  auto module = context->compile(source, spvlower::Options().target(*target).workgroup_size(64));
  if (!module) return std::fputs(module.error(), stderr), 1;
  std::printf("%zu words of SPIR-V\n%s", module->words().size(), module->json().c_str());
}
