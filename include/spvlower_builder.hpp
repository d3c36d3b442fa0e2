// Part of spvlower.hpp: the builder, which makes a program without text.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SPVLOWER_BUILDER_HPP
#define SPVLOWER_BUILDER_HPP

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "spvlower_module.hpp"

namespace spvlower {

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

}  // namespace spvlower

#endif  // SPVLOWER_BUILDER_HPP
