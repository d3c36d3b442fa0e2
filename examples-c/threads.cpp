// Eight threads, each with a context of its own, lower one shared program and one text, and get the same bytes.
#include <algorithm>
#include <cstdio>
#include <spvlower.hpp>
#include <thread>

#include "dense_layer.mlir.h"

static bool same(const spvlower::Module &first, const spvlower::Module &second) {
  return first && std::equal(first.words().begin(), first.words().end(), second.words().begin(), second.words().end());
}

int main() {
  auto owner = spvlower::Context::create();
  const auto target = owner->target("android-2021");
  const auto program = owner->parse(dense_layer_mlir);
  const auto options = spvlower::Options().target(*target);
  const auto expected = owner->lower(*program, options);
  if (!expected) return std::fputs(expected.error(), stderr), 1;

  std::array<int, 8> matches = {};
  std::vector<std::thread> threads;
  for (int &count : matches)
    threads.emplace_back([&] {
      auto context = spvlower::Context::create();
      for (int round = 0; round < 5; ++round) {
        count += same(*expected, *context->lower(*program, options));
        count += same(*expected, *context->compile(dense_layer_mlir, options));
      }
    });
  for (std::thread &thread : threads) thread.join();
  const auto agreeing = std::count(matches.begin(), matches.end(), 10);
  std::printf("%d of 8 threads agree\n", int(agreeing));
  return agreeing == 8 ? 0 : 1;
}
