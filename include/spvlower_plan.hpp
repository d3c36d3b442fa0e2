// Whole programs for C++17: signatures and plans, and the calls of a Context that make, save and load them.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_PLAN_HPP
#define SPVLOWER_PLAN_HPP

#include "spvlower.hpp"

namespace spvlower {

namespace detail {

inline std::vector<spvl_port> inputs(const spvl_signature *signature) {
  const auto info = query<spvl_signature_info>(spvl_signature_get_info, signature);
  return query_all<spvl_port>(info.input_count, spvl_signature_get_input, signature);
}

inline std::vector<spvl_port> outputs(const spvl_signature *signature) {
  const auto info = query<spvl_signature_info>(spvl_signature_get_info, signature);
  return query_all<spvl_port>(info.output_count, spvl_signature_get_output, signature);
}

}  // namespace detail

// A module that belongs to a Plan.
class ModuleView : public detail::ModuleQueries<ModuleView> {
public:
  explicit ModuleView(const spvl_module *module) : module_(module) {}
  explicit operator bool() const { return module_ != nullptr; }
  const spvl_module *get() const { return module_; }

private:
  const spvl_module *module_;
};

// How to plan. Like Options, it borrows nothing.
class PlanOptions {
public:
  PlanOptions(Options compile = {}) : compile_(std::move(compile)) {}

  // Gives the sizes of an argument whose type has a `?`.
  PlanOptions &shape(std::uint32_t argument, Span<std::int64_t> sizes) {
    return known(argument).shape.assign(sizes.begin(), sizes.end()), *this;
  }
  // Gives the bytes of an argument that a shape, a launch or a host branch depends on.
  PlanOptions &values(std::uint32_t argument, const void *data, std::size_t size) {
    const auto *bytes = static_cast<const unsigned char *>(data);
    return known(argument).values.assign(bytes, bytes + size), *this;
  }
  PlanOptions &groups(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
    return raw_.groups[0] = x, raw_.groups[1] = y, raw_.groups[2] = z, *this;
  }
  PlanOptions &keep_mlir(bool keep = true) { return raw_.keep_mlir = keep, *this; }
  PlanOptions &f16_tensors(bool halve = true) { return raw_.f16_tensors = halve, *this; }

  // Gives the C struct to `call`, which returns the status of a call on `context`.
  template <class Call>
  Status use(const spvl_context *context, Call call) const {
    std::vector<spvl_input> inputs;
    for (const auto &[shape, values] : known_)
      inputs.push_back({shape.empty() ? nullptr : shape.data(), shape.size(), values.empty() ? nullptr : values.data(),
                        values.size()});
    return compile_.use(context, [&](const spvl_options *compile) {
      spvl_plan_options options = raw_;
      options.compile = compile;
      options.inputs = inputs.data();
      options.input_count = inputs.size();
      return call(&options);
    });
  }

private:
  struct Known {
    std::vector<std::int64_t> shape;
    std::vector<unsigned char> values;
  };
  Known &known(std::size_t argument) {
    if (argument >= known_.size()) known_.resize(argument + 1);
    return known_[argument];
  }

  Options compile_;
  spvl_plan_options raw_ = SPVL_INIT(spvl_plan_options);
  std::vector<Known> known_;
};

class Signature : public detail::Owner<spvl_signature, spvl_signature_destroy> {
public:
  using Owner::Owner;

  spvl_signature_info info() const { return detail::query<spvl_signature_info>(spvl_signature_get_info, get()); }
  std::vector<spvl_port> inputs() const { return detail::inputs(get()); }
  std::vector<spvl_port> outputs() const { return detail::outputs(get()); }
};

class Plan : public detail::Owner<spvl_plan, spvl_plan_destroy> {
public:
  using Owner::Owner;

  spvl_plan_info info() const { return detail::query<spvl_plan_info>(spvl_plan_get_info, get()); }
  std::vector<spvl_port> inputs() const { return detail::inputs(spvl_plan_signature(get())); }
  std::vector<spvl_port> outputs() const { return detail::outputs(spvl_plan_signature(get())); }
  ModuleView module(std::uint32_t index) const { return ModuleView(spvl_plan_module(get(), index)); }
  std::vector<spvl_buffer> buffers() const {
    return detail::query_all<spvl_buffer>(info().buffer_count, spvl_plan_get_buffer, get());
  }
  std::vector<spvl_dispatch> dispatches() const {
    return detail::query_all<spvl_dispatch>(info().dispatch_count, spvl_plan_get_dispatch, get());
  }
  // What a dispatch has at each of its bindings.
  std::vector<spvl_buffer_range> ranges(std::uint32_t dispatch) const {
    const std::uint32_t count = detail::query<spvl_dispatch>(spvl_plan_get_dispatch, get(), dispatch).binding_count;
    return detail::query_all<spvl_buffer_range>(count, spvl_plan_get_range, get(), dispatch);
  }
  // All zeros if no assertion has this number.
  spvl_plan_assertion assertion(std::uint32_t number) const {
    return detail::query<spvl_plan_assertion>(spvl_plan_get_assertion, get(), number);
  }
  std::string label(std::uint32_t dispatch) const { return detail::text(spvl_plan_write_label, get(), dispatch); }
  std::string warnings() const { return detail::text(spvl_plan_write_warnings, get()); }
  std::string json() const { return detail::text(spvl_plan_write_json, get()); }
  std::string dot() const { return detail::text(spvl_plan_write_dot, get()); }
  std::string mlir() const { return detail::text(spvl_plan_write_mlir, get()); }
};

inline Result<Signature> Context::signature(const Program &program, const PlanOptions &options = {}) {
  return make_with<Signature>(options, spvl_signature_create, program.get());
}

inline Result<Plan> Context::plan(const Program &program, const PlanOptions &options = {}) {
  return make_with<Plan>(options, spvl_plan_create, program.get());
}

inline Status Context::write_weights(const Plan &plan, const Program &program, std::uint32_t buffer,
                                     std::uint64_t offset, void *out, std::size_t size) {
  return outcome(spvl_plan_write_weights(get(), plan.get(), program.get(), buffer, offset, out, size));
}

inline Result<CacheKey> Context::plan_cache_key(const Program &program, const PlanOptions &options = {}) {
  return key_with(options, spvl_get_plan_cache_key, program.get());
}

inline Result<std::string> Context::save_plan(const Plan &plan, const Program &program, const CacheKey &key) {
  const spvl_cache_key raw = detail::raw(key);
  std::string bytes;
  const Status status = outcome(spvl_plan_save(get(), plan.get(), program.get(), &raw, detail::append, &bytes));
  return {status, std::move(bytes)};
}

// The result is false after a miss, and its code is SPVL_CACHE_MISS.
inline Result<Plan> Context::load_plan(const Program &program, const CacheKey &key, std::string_view bytes) {
  const spvl_cache_key raw = detail::raw(key);
  return make<Plan>(spvl_plan_load, program.get(), &raw, bytes.data(), bytes.size());
}

}  // namespace spvlower

#endif  // SPVLOWER_PLAN_HPP
