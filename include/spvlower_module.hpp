// Part of spvlower.hpp: programs and modules, and what they tell about their kernels and types.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_MODULE_HPP
#define SPVLOWER_MODULE_HPP

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "spvlower_options.hpp"

namespace spvlower {

class Program : public detail::Owner<spvl_program, spvl_program_destroy> {
public:
  using Owner::Owner;
};

class KernelList : public detail::Owner<spvl_kernel_list, spvl_kernel_list_destroy> {
public:
  using Owner::Owner;

  std::vector<spvl_kernel> all() const {
    return detail::query_all<spvl_kernel>(spvl_kernel_list_count(get()), spvl_kernel_list_get_kernel, get());
  }
  std::vector<spvl_argument> arguments(std::uint32_t kernel) const {
    const std::uint32_t count = detail::query<spvl_kernel>(spvl_kernel_list_get_kernel, get(), kernel).argument_count;
    return detail::query_all<spvl_argument>(count, spvl_kernel_list_get_argument, get(), kernel);
  }
};

// The push constants of one dispatch. After a failure it is empty, and error() says what is wrong with argument().
class [[nodiscard]] PushConstants : public Status {
public:
  PushConstants(const spvl_module *module, std::uint32_t entry, const Arguments &arguments) : Status(SPVL_OK) {
    // Slots take at most eight bytes each, padding included.
    words_.resize(std::size_t(2) * detail::query<spvl_entry_point>(spvl_module_get_entry_point, module, entry).slot_count);
    const spvl_status status = arguments.use([&](const spvl_bind *binds, std::size_t count) {
      return spvl_module_fill_push_constants(module, entry, binds, count, words_.data(), 4 * words_.size(), &result_);
    });
    Status::operator=(result_.reason.size ? Status(status, result_.reason.data, 0) : Status(status));
  }

  const void *data() const { return words_.data(); }
  // In bytes.
  std::uint32_t size() const { return result_.bytes; }
  std::uint32_t argument() const { return result_.reason.size ? result_.argument : SPVL_NO_ARGUMENT; }

private:
  std::vector<std::uint32_t> words_;
  spvl_push_result result_ = SPVL_INIT(spvl_push_result);
};

namespace detail {

// What a Module and a ModuleView both answer.
template <class Self>
class ModuleQueries {
public:
  Span<std::uint32_t> words() const { return {spvl_module_words(handle()), spvl_module_word_count(handle())}; }
  spvl_module_info info() const { return query<spvl_module_info>(spvl_module_get_info, handle()); }
  std::vector<spvl_feature> features() const {
    return query_all<spvl_feature>(info().feature_count, spvl_module_get_feature, handle());
  }
  // All zeros if there is no such kernel.
  spvl_entry_point entry_point(std::uint32_t entry = 0) const {
    return query<spvl_entry_point>(spvl_module_get_entry_point, handle(), entry);
  }
  std::vector<spvl_binding> bindings(std::uint32_t entry = 0) const {
    return query_all<spvl_binding>(entry_point(entry).binding_count, spvl_module_get_binding, handle(), entry);
  }
  std::vector<spvl_slot> slots(std::uint32_t entry = 0) const {
    return query_all<spvl_slot>(entry_point(entry).slot_count, spvl_module_get_slot, handle(), entry);
  }
  std::vector<spvl_matrix_shape> matrices(std::uint32_t entry = 0) const {
    const std::uint32_t count = entry_point(entry).matrix_count;
    return query_all<spvl_matrix_shape>(count, spvl_module_get_matrix_shape, handle(), entry);
  }
  std::vector<spvl_assertion> assertions(std::uint32_t entry = 0) const {
    const std::uint32_t count = entry_point(entry).assertion_count;
    return query_all<spvl_assertion>(count, spvl_module_get_assertion, handle(), entry);
  }
  std::string json() const { return text(spvl_module_write_json, handle()); }
  PushConstants push_constants(const Arguments &arguments, std::uint32_t entry = 0) const {
    return PushConstants(handle(), entry, arguments);
  }
  // The bytes for Context::load_module.
  std::string save(const CacheKey &key) const {
    const spvl_cache_key name = raw(key);
    return text(spvl_module_save, handle(), &name);
  }

private:
  const spvl_module *handle() const { return static_cast<const Self *>(this)->get(); }
};

}  // namespace detail

class Module : public detail::Owner<spvl_module, spvl_module_destroy>, public detail::ModuleQueries<Module> {
public:
  using Owner::Owner;
};

class Layout : public detail::Owner<spvl_layout, spvl_layout_destroy> {
public:
  using Owner::Owner;

  spvl_layout_info info() const { return detail::query<spvl_layout_info>(spvl_layout_get_info, get()); }
  std::vector<spvl_feature> features() const {
    return detail::query_all<spvl_feature>(info().feature_count, spvl_layout_get_feature, get());
  }
  Result<std::uint64_t> bytes(Span<std::uint64_t> shape) const {
    std::uint64_t found = 0;
    const Status status(spvl_layout_get_bytes(get(), shape.data(), shape.size(), &found));
    return {status, found};
  }
};

}  // namespace spvlower

#endif  // SPVLOWER_MODULE_HPP
