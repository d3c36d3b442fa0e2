// Prints the microseconds of the quickest of many lowerings of one file, through the C ABI.
#include <spvlower.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  std::ifstream file(argv[1]);
  const std::string source{std::istreambuf_iterator<char>(file), {}};

  std::vector<char> buffer(1 << 20);
  spvl_memory memory{};
  memory.size = sizeof memory;
  memory.buffer = buffer.data();
  memory.buffer_size = buffer.size();
  spvl_context *context = nullptr;
  if (spvl_context_create(&memory, &context) != SPVL_OK) return 1;

  using Clock = std::chrono::steady_clock;
  auto least = Clock::duration::max();
  for (int run = 0; run < 5000; run++) {
    const auto start = Clock::now();
    spvl_module *module = nullptr;
    if (spvl_compile(context, {source.data(), source.size()}, {}, nullptr, &module) != SPVL_OK) return 1;
    spvl_module_destroy(module);
    least = std::min(least, Clock::now() - start);
  }
  spvl_context_destroy(context);
  std::printf("%.1f\n", std::chrono::duration<double, std::micro>(least).count());
}
