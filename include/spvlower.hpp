// spvlower for C++17: move-only owners and results over spvlower.h, which documents each call.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// This file defines the Context, and includes the classes that it takes and returns. spvlower_plan.hpp adds whole
// programs.
//
// Nothing here throws or needs RTTI. Every owner must be destroyed before the Context that made it.
#ifndef SPVLOWER_HPP
#define SPVLOWER_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spvlower_base.hpp"
#include "spvlower_builder.hpp"
#include "spvlower_module.hpp"
#include "spvlower_options.hpp"

namespace spvlower {

// What `spvlower opt` prints on standard output, and on standard error.
struct OptOutput {
  std::string text, remarks;
};

class Plan;
class PlanOptions;
class Signature;

class Context : public detail::Owner<spvl_context, spvl_context_destroy> {
public:
  using Owner::Owner;

  static Result<Context> create(const spvl_memory &memory = spvl_heap_memory()) {
    spvl_context *handle = nullptr;
    const Status status(spvl_context_create(&memory, &handle));
    return {status, Context(handle)};
  }
  static Result<Context> create(void *buffer, std::size_t size) {
    spvl_memory memory = SPVL_INIT(spvl_memory);
    memory.buffer = buffer;
    memory.buffer_size = size;
    return create(memory);
  }

  Result<Target> target(std::string_view text) { return make<Target>(spvl_target_parse, detail::raw(text)); }
  Result<Target> target(std::uint32_t spirv_major, std::uint32_t spirv_minor) {
    return make<Target>(spvl_target_create, spirv_major, spirv_minor);
  }

  Result<Module> compile(std::string_view source, const Options &options = {}, std::string_view name = {}) {
    return make_with<Module>(options, spvl_compile, detail::raw(source), detail::raw(name));
  }
  Result<Program> parse(std::string_view source, std::string_view name = {}) {
    return make<Program>(spvl_parse, detail::raw(source), detail::raw(name));
  }
  // The source is not copied, and must outlive the Program.
  Result<Program> parse_in_place(std::string_view source, std::string_view name = {}) {
    return make<Program>(spvl_parse_in_place, detail::raw(source), detail::raw(name));
  }
  Result<Module> lower(const Program &program, const Options &options = {}) {
    return make_with<Module>(options, spvl_lower, program.get());
  }
  Result<KernelList> kernels(const Program &program) { return make<KernelList>(spvl_kernel_list_create, program.get()); }
  Builder builder() { return Builder(get(), last_.share()); }
  Result<Layout> convert_type(std::string_view type, const Options &options = {}) {
    return make_with<Layout>(options, spvl_convert_type, detail::raw(type));
  }

  Result<CacheKey> cache_key(std::string_view source, const Options &options = {}) {
    return key_with(options, spvl_get_cache_key, detail::raw(source));
  }
  Result<CacheKey> cache_key(const Program &program, const Options &options = {}) {
    return key_with(options, spvl_get_program_cache_key, program.get());
  }
  // Makes a module of what Module::save gave. The result is false after a miss, and its code is SPVL_CACHE_MISS.
  Result<Module> load_module(const CacheKey &key, std::string_view bytes) {
    const spvl_cache_key raw = detail::raw(key);
    return make<Module>(spvl_module_load, &raw, bytes.data(), bytes.size());
  }

  // To call these, include spvlower_plan.hpp.
  inline Result<Signature> signature(const Program &program, const PlanOptions &options);
  inline Result<Plan> plan(const Program &program, const PlanOptions &options);
  inline Status write_weights(const Plan &plan, const Program &program, std::uint32_t buffer, std::uint64_t offset,
                              void *out, std::size_t size);
  inline Result<CacheKey> plan_cache_key(const Program &program, const PlanOptions &options);
  inline Result<std::string> save_plan(const Plan &plan, const Program &program, const CacheKey &key);
  inline Result<Plan> load_plan(const Program &program, const CacheKey &key, std::string_view bytes);

  Result<std::string> lower_to_mlir(const Program &program, const Options &options = {}) {
    std::string text;
    const Status status = use(options, [&](const spvl_options *raw) {
      return spvl_lower_to_mlir(get(), program.get(), raw, detail::append, &text);
    });
    return {status, std::move(text)};
  }
  Result<OptOutput> opt(std::string_view source, Span<std::string_view> flags, std::string_view name = {}) {
    std::vector<spvl_string> raw_flags;
    for (std::string_view flag : flags) raw_flags.push_back(detail::raw(flag));
    OptOutput output;
    const Status status =
        outcome(spvl_opt(get(), detail::raw(source), detail::raw(name), raw_flags.data(), raw_flags.size(),
                         detail::append, &output.text, detail::append, &output.remarks));
    return {status, std::move(output)};
  }

  Status set_limits(const spvl_limits &limits) { return outcome(spvl_context_set_limits(get(), &limits)); }
  Status release_memory() { return outcome(spvl_context_release_memory(get())); }
  spvl_memory_use memory_use() const { return detail::query<spvl_memory_use>(spvl_context_get_memory_use, get()); }
  spvl_diagnostic diagnostic() const { return detail::query<spvl_diagnostic>(spvl_context_get_diagnostic, get()); }

private:
  Status outcome(spvl_status code) { return last_.keep(Status(code, get())); }
  template <class AnyOptions, class Call>
  Status use(const AnyOptions &options, Call call) {
    return last_.keep(options.use(get(), call));
  }

  // Calls a function whose last parameter receives a new handle.
  template <class T, class Make, class... Arguments>
  Result<T> make(Make function, Arguments... arguments) {
    typename T::Raw *handle = nullptr;
    const Status status = outcome(function(get(), arguments..., &handle));
    return {status, T(handle)};
  }
  template <class T, class AnyOptions, class Make, class... Arguments>
  Result<T> make_with(const AnyOptions &options, Make function, Arguments... arguments) {
    typename T::Raw *handle = nullptr;
    const Status status = use(options, [&](const auto *raw) { return function(get(), arguments..., raw, &handle); });
    return {status, T(handle)};
  }
  template <class AnyOptions, class Get, class Subject>
  Result<CacheKey> key_with(const AnyOptions &options, Get function, Subject subject) {
    spvl_cache_key found = {};
    const Status status = use(options, [&](const auto *raw) { return function(get(), subject, raw, &found); });
    CacheKey key = {};
    std::copy_n(found.bytes, key.size(), key.begin());
    return {status, key};
  }

  detail::LastFailure last_;
};

// Packs `count` values of one byte each into a buffer of spvl_packed_size bytes.
template <class Byte>
Status pack(spvl_packing packing, const Byte *values, std::size_t count, void *buffer, std::size_t buffer_size) {
  static_assert(sizeof(Byte) == 1, "values are bool, int8_t or uint8_t");
  return Status(spvl_pack(packing, values, count, buffer, buffer_size));
}

template <class Byte>
Status unpack(spvl_packing packing, const void *buffer, std::size_t buffer_size, Byte *values, std::size_t count) {
  static_assert(sizeof(Byte) == 1, "values are bool, int8_t or uint8_t");
  return Status(spvl_unpack(packing, buffer, buffer_size, values, count));
}

}  // namespace spvlower

#endif  // SPVLOWER_HPP
