// Part of spvlower.hpp: targets, the values of arguments, and the options of a lowering.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_OPTIONS_HPP
#define SPVLOWER_OPTIONS_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spvlower_base.hpp"

namespace spvlower {

namespace detail {

// What Options hold of a Target: its handle, or a copy once the Target has been destroyed or has released it.
class TargetView {
public:
  explicit TargetView(const spvl_target *handle) : target_(handle), copy_(spvl_target_copy_size()) {}

  const spvl_target *get() const { return target_; }
  void detach() { spvl_target_copy(target_, copy_.data(), copy_.size(), &target_); }

private:
  const spvl_target *target_;
  std::vector<unsigned char> copy_;
};

}  // namespace detail

class Target : public detail::Owner<spvl_target, spvl_target_destroy> {
public:
  Target() = default;
  // Takes over a handle from the C API.
  explicit Target(spvl_target *handle)
      : Owner(handle), view_(handle ? std::make_shared<detail::TargetView>(handle) : nullptr) {}
  Target(Target &&) noexcept = default;
  Target &operator=(Target &&other) noexcept {
    Target taken(std::move(other));
    detach();
    view_ = std::move(taken.view_);
    Owner::operator=(std::move(taken));
    return *this;
  }
  ~Target() { detach(); }

  [[nodiscard]] spvl_target *release() { return detach(), Owner::release(); }

  Status add_capability(std::uint32_t number) { return Status(spvl_target_add_capability(get(), number)); }
  Status add_extension(std::string_view name) { return Status(spvl_target_add_extension(get(), detail::raw(name))); }
  Status set_driver(std::uint32_t id, std::uint32_t version) {
    return Status(spvl_target_set_driver(get(), id, version));
  }
  Status set_limits(const spvl_device_limits &limits) { return Status(spvl_target_set_limits(get(), &limits)); }

  spvl_device_limits limits() const { return detail::query<spvl_device_limits>(spvl_target_get_limits, get()); }
  spvl_target_info info() const { return detail::query<spvl_target_info>(spvl_target_get_info, get()); }
  std::vector<spvl_feature> features() const {
    return detail::query_all<spvl_feature>(info().feature_count, spvl_target_get_feature, get());
  }

private:
  friend class Options;
  void detach() {
    if (view_) std::exchange(view_, nullptr)->detach();
  }

  std::shared_ptr<detail::TargetView> view_;
};

// What a kernel's arguments are given, each by its position. It borrows nothing.
class Arguments {
public:
  Arguments &integer(std::uint32_t argument, std::int64_t value) { return add(argument, SPVL_BIND_INTEGER, value); }
  Arguments &real(std::uint32_t argument, double value) { return add(argument, SPVL_BIND_FLOAT, 0, value); }
  Arguments &shape(std::uint32_t argument, Span<std::int64_t> sizes) {
    return add(argument, SPVL_BIND_SHAPE, 0, 0, sizes);
  }
  Arguments &offset(std::uint32_t argument, std::int64_t elements) { return add(argument, SPVL_BIND_OFFSET, elements); }
  Arguments &strides(std::uint32_t argument, Span<std::int64_t> elements) {
    return add(argument, SPVL_BIND_STRIDES, 0, 0, elements);
  }
  Arguments &address(std::uint32_t argument, std::uint64_t device_address) {
    return add(argument, SPVL_BIND_ADDRESS, static_cast<std::int64_t>(device_address));
  }

  // Gives the C structs and their count to `call`.
  template <class Call>
  spvl_status use(Call call) const {
    // Room for one bind more than the library accepts, so that it reports an excess.
    spvl_bind binds[SPVL_MAX_BINDS + 1];
    const std::size_t count = (std::min)(binds_.size(), std::size(binds));
    const std::int64_t *parts = parts_.data();
    for (std::size_t i = 0; i < count; ++i) {
      binds[i] = binds_[i];
      binds[i].shape = std::exchange(parts, parts + binds[i].rank);
    }
    return call(count ? binds : nullptr, count);
  }

private:
  Arguments &add(std::uint32_t argument, spvl_bind_kind kind, std::int64_t whole, double fraction = 0,
                 Span<std::int64_t> parts = {}) {
    binds_.push_back({argument, kind, whole, fraction, nullptr, parts.size()});
    parts_.insert(parts_.end(), parts.begin(), parts.end());
    return *this;
  }

  std::vector<spvl_bind> binds_;
  std::vector<std::int64_t> parts_;
};

// How to lower. It borrows nothing. It sees later changes to its Target, and keeps a copy if that is destroyed.
class Options {
public:
  // An empty Target makes lowering fail, so an unchecked error cannot silently select the default target.
  Options &target(const Target &target) { return has_target_ = true, set(target_, target.view_); }
  Options &entry(std::string_view name) { return set(entry_, name); }
  Options &all_entries(bool all = true) { return set(raw_.all_entries, all); }
  Options &workgroup_size(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
    return set(raw_.workgroup_size[0], x).set(raw_.workgroup_size[1], y).set(raw_.workgroup_size[2], z);
  }
  Options &scalars(spvl_scalars place) { return set(raw_.scalars, place); }
  Options &fastmath(spvl_fastmath flags) { return set(raw_.fastmath, flags); }
  Options &narrow_floats(spvl_narrow_floats mode) { return set(raw_.narrow_floats, mode); }
  Options &f64(spvl_f64 mode) { return set(raw_.f64, mode); }
  Options &asserts(spvl_asserts mode) { return set(raw_.asserts, mode); }
  Options &dynamic_shared_memory(std::uint32_t bytes) { return set(raw_.dynamic_shared_memory, bytes); }
  Options &debug_info(bool add = true) { return set(raw_.debug_info, add); }
  Options &bool_bits(std::uint32_t bits) { return set(raw_.bool_bits, bits); }
  Options &index_bits(std::uint32_t bits) { return set(raw_.index_bits, bits); }
  Options &type_rules(spvl_type_rules rules) { return set(raw_.type_rules, rules); }
  Options &no_narrow_emulation(bool refuse = true) { return set(raw_.no_narrow_emulation, refuse); }
  Options &subgroup_size(std::uint32_t size) { return set(raw_.subgroup_size, size); }
  Options &no_alias(bool promise = true) { return set(raw_.no_alias, promise); }
  // Excepts a pair of arguments from no_alias().
  Options &may_alias(std::uint32_t first, std::uint32_t second) {
    aliases_.insert(aliases_.end(), {first, second});
    return *this;
  }
  Options &bind_integer(std::uint32_t argument, std::int64_t value) { return bound_.integer(argument, value), *this; }
  Options &bind_float(std::uint32_t argument, double value) { return bound_.real(argument, value), *this; }
  Options &bind_shape(std::uint32_t argument, Span<std::int64_t> sizes) { return bound_.shape(argument, sizes), *this; }
  Options &bind_offset(std::uint32_t argument, std::int64_t offset) { return bound_.offset(argument, offset), *this; }
  Options &bind_strides(std::uint32_t argument, Span<std::int64_t> strides) {
    return bound_.strides(argument, strides), *this;
  }

  // Gives the C struct to `call`, which returns the status of a call on `context`.
  template <class Call>
  Status use(const spvl_context *context, Call call) const {
    if (has_target_ && !target_) return Status(SPVL_ERROR_MISUSE, "error: the Target is empty\n", 0);
    spvl_options options = raw_;
    options.target = target_ ? target_->get() : nullptr;
    options.entry = detail::raw(entry_);
    options.may_alias = aliases_.data();
    options.may_alias_count = aliases_.size();
    const spvl_status status = bound_.use([&](const spvl_bind *binds, std::size_t count) {
      options.binds = binds;
      options.bind_count = count;
      return call(&options);
    });
    return Status(status, context);
  }

private:
  template <class Field, class Value>
  Options &set(Field &field, Value value) {
    return field = value, *this;
  }

  spvl_options raw_ = SPVL_INIT(spvl_options);
  bool has_target_ = false;
  std::shared_ptr<const detail::TargetView> target_;
  std::string entry_;
  Arguments bound_;
  std::vector<std::uint32_t> aliases_;
};

}  // namespace spvlower

#endif  // SPVLOWER_OPTIONS_HPP
