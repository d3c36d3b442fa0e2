// spvlower for C++17: move-only owners and results over spvlower.h, which documents each call.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// spvlower_plan.hpp adds whole programs.
//
// Nothing here throws or needs RTTI. Every owner must be destroyed before the Context that made it.
#ifndef SPVLOWER_HPP
#define SPVLOWER_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "spvlower.h"

namespace spvlower {

inline std::string_view view(spvl_string string) { return {string.data, string.size}; }

using CacheKey = std::array<std::uint8_t, 32>;

namespace detail {
class LastFailure;
}

// The outcome of a call. It is true on success.
class [[nodiscard]] Status {
public:
  explicit Status(spvl_status code, const spvl_context *context = nullptr)
      : code_(code), borrowed_(code ? describe(code) : "") {
    // Running out of memory has a fixed message, since a copy would need memory.
    if (!code || !context || code == SPVL_ERROR_OUT_OF_MEMORY) return;
    borrowed_ = spvl_context_diagnostic_text(context).data;
    copy_ = std::make_shared<const std::string>(borrowed_);
  }

  explicit operator bool() const { return code_ == SPVL_OK; }
  spvl_status code() const { return code_; }
  // This failure's diagnostic as the command prints it, even after later failures. The pointer stays valid at least
  // until the context fails again or is destroyed.
  const char *error() const { return !copy_ || (borrowed_ && *copy_ == borrowed_) ? borrowed_ : copy_->c_str(); }

private:
  friend class detail::LastFailure;
  friend class Options;
  friend class PushConstants;
  Status(spvl_status code, const char *text, int) : code_(code), borrowed_(text) {}

  static const char *describe(spvl_status code) {
    return code == SPVL_ERROR_OUT_OF_MEMORY ? "error: out of memory\n"
           : code == SPVL_ERROR_LIMIT       ? "error: the size overflows\n"
                                            : "error: an argument is null, out of range or too short\n";
  }

  spvl_status code_;
  // A literal or the context's own text, both of which outlive this Status. Null once a LastFailure shares `copy_`.
  const char *borrowed_;
  std::shared_ptr<const std::string> copy_;
};

// A status with a value. After a failure the value is empty, and any call that is given it fails too.
template <class T>
class [[nodiscard]] Result : public Status {
public:
  Result(Status status, T value) : Status(status), value_(std::move(value)) {}

  T &operator*() & { return value_; }
  const T &operator*() const & { return value_; }
  T operator*() && { return std::move(value_); }
  T *operator->() { return &value_; }
  const T *operator->() const { return &value_; }

private:
  T value_;
};

// Items that a call borrows: a braced list, a contiguous container, or a pointer and a count.
template <class T>
class Span {
public:
  Span() = default;
  // A template, so that the list {0, 1} is not taken for a null pointer and a count.
  template <class Item>
  Span(Item *data, std::size_t size) : data_(data), size_(size) {}
  Span(std::initializer_list<T> items) : Span(items.begin(), items.size()) {}
  template <class Items, class = std::enable_if_t<
                             std::is_convertible_v<decltype(std::data(std::declval<const Items &>())), const T *>>>
  Span(const Items &items) : Span(std::data(items), std::size(items)) {}

  const T *data() const { return data_; }
  std::size_t size() const { return size_; }
  const T *begin() const { return data_; }
  const T *end() const { return data_ + size_; }

private:
  const T *data_ = nullptr;
  std::size_t size_ = 0;
};

namespace detail {

inline spvl_string raw(std::string_view text) { return {text.data(), text.size()}; }

inline spvl_cache_key raw(const CacheKey &key) {
  spvl_cache_key copy = {};
  std::copy(key.begin(), key.end(), copy.bytes);
  return copy;
}

inline void append(void *string, const char *data, std::size_t size) noexcept {
  static_cast<std::string *>(string)->append(data, size);
}

// What a function whose last parameters are a spvl_write_fn and its data writes.
template <class Write, class... Arguments>
std::string text(Write write, Arguments... arguments) {
  std::string written;
  write(arguments..., append, &written);
  return written;
}

// Shares the text of a context's last failure, so that error() of a temporary Result outlives that Result.
class LastFailure {
public:
  Status keep(Status status) {
    if (!status.copy_) return status;
    *share().text_ = status.copy_;
    status.borrowed_ = nullptr;
    return status;
  }

  // Makes the storage now, so that copies of this object share it.
  LastFailure &share() {
    if (!text_) text_ = std::make_shared<std::shared_ptr<const std::string>>();
    return *this;
  }

private:
  std::shared_ptr<std::shared_ptr<const std::string>> text_;
};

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

// Fills a sized struct. It stays zeroed if the handle is empty.
template <class Info, class Get, class... Arguments>
Info query(Get get, Arguments... arguments) {
  Info info = SPVL_INIT(Info);
  get(arguments..., &info);
  return info;
}

template <class Info, class Get, class... Arguments>
std::vector<Info> query_all(std::uint32_t count, Get get, Arguments... arguments) {
  std::vector<Info> all;
  for (std::uint32_t index = 0; index < count; ++index) all.push_back(query<Info>(get, arguments..., index));
  return all;
}

template <class Handle, void (*Destroy)(Handle *)>
class Owner {
public:
  using Raw = Handle;

  Owner() = default;
  // Takes over a handle from the C API.
  explicit Owner(Handle *handle) : handle_(handle) {}
  Owner(Owner &&other) noexcept : handle_(other.release()) {}
  Owner &operator=(Owner &&other) noexcept {
    Destroy(std::exchange(handle_, other.release()));
    return *this;
  }
  ~Owner() { Destroy(handle_); }

  explicit operator bool() const { return handle_ != nullptr; }
  Handle *get() const { return handle_; }
  [[nodiscard]] Handle *release() { return std::exchange(handle_, nullptr); }

private:
  Handle *handle_ = nullptr;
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

// Makes a Program without text. It keeps its first failure and skips the calls after it, so check only finish().
class Builder : public detail::Owner<spvl_builder, spvl_builder_destroy> {
public:
  using Types = Span<spvl_type>;
  using Values = std::vector<spvl_value>;

  spvl_type type(std::string_view spelling) { return one(spvl_builder_type, detail::raw(spelling)); }
  spvl_value integer(spvl_type type, std::int64_t value) { return one(spvl_builder_integer, type, value); }
  spvl_value real(spvl_type type, double value) { return one(spvl_builder_float, type, value); }

  // The `loc` of the functions and operations that follow. An empty file means none.
  void location(std::string_view file, std::uint32_t line = 0, std::uint32_t column = 0) {
    run(spvl_builder_location, detail::raw(file), line, column);
  }

  Values kernel(std::string_view name, Types inputs, std::string_view attributes = {}) {
    return many(inputs.size(), spvl_builder_kernel, detail::raw(name), inputs.data(), inputs.size(),
                detail::raw(attributes));
  }
  Values function(std::string_view name, Types inputs, Types results) {
    return many(inputs.size(), spvl_builder_function, detail::raw(name), inputs.data(), inputs.size(), results.data(),
                results.size());
  }
  Values operation(std::string_view name, Span<spvl_value> operands = {}, Types results = {},
                   std::string_view attributes = {}) {
    return many(results.size(), spvl_builder_operation, detail::raw(name), operands.data(), operands.size(),
                results.data(), results.size(), detail::raw(attributes));
  }
  // An operation with one result.
  spvl_value value(std::string_view name, Span<spvl_value> operands, spvl_type result,
                   std::string_view attributes = {}) {
    return one(spvl_builder_operation, detail::raw(name), operands.data(), operands.size(), &result, std::size_t(1),
               detail::raw(attributes));
  }
  Values region(Types arguments = {}) {
    return many(arguments.size(), spvl_builder_region, arguments.data(), arguments.size());
  }
  Values block(Types arguments = {}) {
    return many(arguments.size(), spvl_builder_block, arguments.data(), arguments.size());
  }
  Values end(std::size_t result_count = 0) {
    Values results(result_count, SPVL_NO_VALUE);
    run(spvl_builder_end, results.data(), result_count);
    return results;
  }

  Result<Program> finish() {
    spvl_program *program = nullptr;
    run(spvl_builder_finish, &program);
    return {status_, Program(program)};
  }

private:
  friend class Context;
  Builder(spvl_context *context, detail::LastFailure last) : context_(context), last_(std::move(last)) {
    spvl_builder *builder = nullptr;
    status_ = last_.keep(Status(spvl_builder_create(context, &builder), context));
    Owner::operator=(Owner(builder));
  }

  template <class Call, class... Arguments>
  void run(Call call, Arguments... arguments) {
    if (status_) status_ = last_.keep(Status(call(get(), arguments...), context_));
  }
  template <class Call, class... Arguments>
  spvl_value one(Call call, Arguments... arguments) {
    spvl_value result = SPVL_NO_VALUE;
    run(call, arguments..., &result);
    return result;
  }
  template <class Call, class... Arguments>
  Values many(std::size_t count, Call call, Arguments... arguments) {
    Values results(count, SPVL_NO_VALUE);
    run(call, arguments..., results.data());
    return results;
  }

  const spvl_context *context_;
  detail::LastFailure last_;
  Status status_{SPVL_OK};
};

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
