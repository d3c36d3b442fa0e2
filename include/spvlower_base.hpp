// Part of spvlower.hpp: results, spans, and the owner of a handle.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_BASE_HPP
#define SPVLOWER_BASE_HPP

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

}  // namespace spvlower

#endif  // SPVLOWER_BASE_HPP
