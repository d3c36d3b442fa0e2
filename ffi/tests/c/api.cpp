// What each call returns, through the C++ header and so through the C one.
#include <spvlower_plan.hpp>

#include "test.h"

using spvlower::Options;

static spvlower::Context context(heap_context());

static bool has(const std::vector<spvl_feature> &features, spvl_feature_kind kind, const char *name) {
  for (const spvl_feature &feature : features)
    if (feature.kind == kind && is(feature.name, name)) return true;
  return false;
}

static bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

static void targets() {
  EXPECT(spvl_version() == SPVL_VERSION && spvl_build_id() != 0 && is(spvl_preset_name(0), "vulkan1.0"));
  for (std::uint32_t i = 0; i < spvl_preset_count(); ++i) EXPECT(context.target(spvl_preset_name(i).data));
  const auto phone = context.target("android-2025");
  EXPECT(phone->info().spirv_minor == 3 && phone->limits().storage_buffers == 35);
  EXPECT(has(phone->features(), SPVL_FEATURE_CAPABILITY, "Int16"));

  auto built = context.target(1, 3);
  const auto parsed = context.target(
      "#spirv.target_env<#spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_8bit_storage]>, "
      "#spirv.resource_limits<>>");
  EXPECT(built->add_capability(1) && built->add_capability(39) && built->add_extension("SPV_KHR_8bit_storage"));
  EXPECT(built->add_capability(4479) && built->add_extension("SPV_KHR_ray_tracing"));
  EXPECT(has(built->features(), SPVL_FEATURE_EXTENSION, "SPV_KHR_8bit_storage"));
  EXPECT(*context.cache_key(kernel, Options().target(*built)) == *context.cache_key(kernel, Options().target(*parsed)));
  EXPECT(*context.cache_key(kernel, Options().target(*built)) != *context.cache_key(kernel));
  EXPECT(built->set_driver(9, 0) && !spvlower::Target().set_driver(9, 0));
  EXPECT(*context.cache_key(kernel, Options().target(*built)) != *context.cache_key(kernel, Options().target(*parsed)));

  spvl_device_limits limits = SPVL_INIT(spvl_device_limits);
  limits.workgroup_invocations = 4;
  EXPECT(built->set_limits(limits) && context.compile(kernel, Options().target(*built)).code() == SPVL_ERROR_LIMIT);
  const auto misspelt = context.target("android-2020");
  EXPECT(!misspelt && context.compile(kernel, Options().target(*misspelt)).code() == SPVL_ERROR_MISUSE);
}

static void reflection() {
  const auto phone = context.target("android-15");
  const auto module = context.compile(kernel, Options().target(*phone).workgroup_size(3, 2));
  const spvl_entry_point entry = module->entry_point();
  EXPECT(is(entry.name, "scale") && entry.push_constant_bytes == 12);
  EXPECT(entry.workgroup_size[0] == 3 && entry.workgroup_size[1] == 2 && entry.workgroup_size[2] == 1);
  const auto bindings = module->bindings();
  EXPECT(bindings.size() == 2 && is(bindings[0].element_type, "i8") && bindings[0].element_bits == 8);
  EXPECT(bindings[0].read && !bindings[0].written && bindings[0].bytes == 0);
  EXPECT(bindings[1].binding == 1 && bindings[1].written && bindings[1].bytes == 8);
  const auto slots = module->slots();
  EXPECT(slots.size() == 3 && slots[1].role == SPVL_SLOT_SIZE && slots[1].dimension == 1 && slots[1].offset == 4);
  EXPECT(slots[2].role == SPVL_SLOT_VALUE && slots[2].argument == 2 && is(slots[2].value_type, "i8"));
  EXPECT(has(module->features(), SPVL_FEATURE_CAPABILITY, "StorageBuffer8BitAccess"));
  EXPECT(has(module->features(), SPVL_FEATURE_VULKAN_FEATURE, "storageBuffer8BitAccess"));
  EXPECT(contains(module->json(), "\"name\": \"scale\""));

  const auto uniform = context.compile(kernel, Options().scalars(SPVL_SCALARS_UNIFORM))->bindings();
  EXPECT(uniform.size() == 3 && uniform[2].kind == SPVL_BINDING_UNIFORM_BUFFER &&
         uniform[2].argument == SPVL_NO_ARGUMENT);
}

static void one_program_many_modules() {
  const auto program = context.parse(std::string(kernel), "scale.mlir");
  const auto plain = context.lower(*program);
  const auto bound = context.lower(*program, Options().bind_shape(0, {-1, 8}).bind_integer(2, 3));
  const auto aliased = context.lower(*program, Options().entry("m::scale").no_alias().may_alias(0, 1));
  const auto apart = context.lower(*program, Options().no_alias());
  EXPECT(bound->slots().size() == 1 && same_words(plain->get(), aliased->get()));
  EXPECT(apart && !same_words(plain->get(), apart->get()));
  EXPECT(same_words(plain->get(), context.compile(kernel, Options().all_entries())->get()));
  EXPECT(contains(context.lower(*program, Options().entry("other")).error(), "scale.mlir"));

  const auto text = context.lower_to_mlir(*program, Options().target(*context.target("vulkan1.1")));
  const auto converted = context.opt("func.func @f(%a: i32) { return }\nfunc.func @g(%a: f80) { return }",
                                     {"-convert-func-to-spirv"}, "two.mlir");
  if (!SPVLOWER_IS_SMALL) {
    EXPECT(contains(*text, "spirv.module") && contains(converted->text, "spirv.func @f"));
    EXPECT(contains(converted->remarks, "two.mlir:2:") &&
           context.opt("", {"-cse"}).code() == SPVL_ERROR_INVALID_OPTIONS);
  } else {
    EXPECT(text.code() == SPVL_ERROR_UNSUPPORTED && contains(converted.error(), "without the printer"));
  }
}

static void diagnostics() {
  std::string source = kernel;
  source.replace(source.find("%old, %by"), 4, "%odd");
  EXPECT(!context.compile(source, {}, std::string(300, 'a') + "/typo.mlir"));
  const spvl_diagnostic diagnostic = context.diagnostic();
  EXPECT(diagnostic.location.line == 6 &&
         source.substr(diagnostic.location.offset, diagnostic.location.length) == "%odd");
  // It outlives the source, and calls that succeed.
  source.assign(source.size(), ' ');
  EXPECT(context.compile(kernel));
  EXPECT(contains(diagnostic.message.data, "%odd") && contains(diagnostic.text.data, "a/typo.mlir:6:23: error: "));

  spvl_limits limits = SPVL_INIT(spvl_limits);
  limits.rank = 1;
  EXPECT(context.set_limits(limits) && context.compile(kernel).code() == SPVL_ERROR_LIMIT);
  OK(spvl_context_set_limits(context.get(), nullptr));
  EXPECT(context.compile(kernel));
}

static void options_borrow_nothing() {
  const auto key_for = [](const char *preset) {
    return *context.cache_key(kernel, Options().target(*context.target(preset)));
  };
  Options options;
  options.target(*context.target("android-15"));
  EXPECT(context.compile(kernel, options) && *context.cache_key(kernel, options) == key_for("android-15"));
  EXPECT(contains(context.convert_type("f64", options).error(), "android-15"));
  {
    // The options outlive the target, and its context too.
    spvlower::Context other(heap_context());
    auto phone = other.target("android-2022");
    options.target(*phone);
    *phone = *other.target("android-16");
  }
  const Options copy = options;
  options = Options();
  EXPECT(*context.cache_key(kernel, copy) == key_for("android-2022"));

  // They see what is added later, wherever the target has moved.
  auto built = context.target(1, 3);
  options.target(*built);
  spvlower::Target moved = std::move(*built);
  EXPECT(moved.add_capability(10) && context.convert_type("f64", options));
  spvl_target_destroy(moved.release());
  EXPECT(context.convert_type("f64", options));

  EXPECT(context.compile(kernel, Options().target(*context.target("android-15")).subgroup_size(8))
             ->entry_point()
             .subgroup_size == 8);
}

static void each_failure_keeps_its_text() {
  const auto first = context.target("first");
  const char *early = first.error();
  spvlower::Builder builder = context.builder();
  builder.type("second");
  const auto second = builder.finish();
  spvl_target *none;
  const spvlower::Status third(spvl_target_parse(context.get(), spvl_str("third"), &none), context.get());
  const char *of_a_temporary = context.target("fourth").error();
  EXPECT(context.compile(kernel) && contains(of_a_temporary, "fourth"));
  EXPECT(contains(early, "first") && contains(first.error(), "first") && contains(second.error(), "second"));
  EXPECT(contains(third.error(), "third"));

  const spvlower::Status orphan = spvlower::Context(heap_context()).target("fifth");
  EXPECT(contains(orphan.error(), "fifth"));
}

static void layouts() {
  const auto bits = context.convert_type("memref<100xi1>", Options().bool_bits(1));
  const auto other = context.convert_type("f32");
  EXPECT(bits->info().elements_per_word == 32 && bits->info().word_count == 4 && bits->info().bytes == 16);
  EXPECT(contains(bits->info().spirv_type.data, "!spirv.array<4 x i32") && is(other->info().spirv_type, "f32"));
  EXPECT(*bits->bytes({3, 11}) == 8 && other->bytes({1ull << 40, 1ull << 40}).code() == SPVL_ERROR_LIMIT);
  EXPECT(context.convert_type("f64").code() == SPVL_ERROR_UNSUPPORTED);

  const std::int8_t values[] = {-8, 7, -1};
  std::int8_t signs[3];
  std::uint8_t packed[4], magnitudes[3];
  EXPECT(spvlower::pack(SPVL_PACKING_S4, values, 3, packed, 4) && !memcmp(packed, "\x78\x0f\0", 4));
  EXPECT(spvlower::unpack(SPVL_PACKING_S4, packed, 4, signs, 3) && !memcmp(signs, values, 3));
  EXPECT(spvlower::unpack(SPVL_PACKING_U4, packed, 4, magnitudes, 3) && !memcmp(magnitudes, "\x08\x07\x0f", 3));
}

static void built_like_parsed() {
  const char *source = R"(
    func.func @either(%flag: i1, %a: i32) -> i32 {
      cf.cond_br %flag, ^yes, ^join(%a : i32)
    ^yes:
      %seven = arith.constant 7 : i32
      cf.br ^join(%seven : i32)
    ^join(%chosen: i32):
      return %chosen : i32
    }
    gpu.func @k(%out: memref<i32>, %flag: i1, %a: i32) kernel {
      %result = scf.execute_region -> i32 {
        %chosen = func.call @either(%flag, %a) : (i1, i32) -> i32
        scf.yield %chosen : i32
      }
      memref.store %result, %out[] : memref<i32>
      gpu.return
    })";
  spvlower::Builder b = context.builder();
  const spvl_type i1 = b.type("i1"), i32 = b.type("i32");
  const auto inner = b.function("either", {i1, i32}, {i32});
  b.operation("cf.cond_br", inner, {}, "{successors = [1, 2], operandSegmentSizes = array<i32: 1, 0, 1>}");
  b.block();
  b.operation("cf.br", {b.integer(i32, 7)}, {}, "{successors = [2]}");
  b.operation("func.return", b.block({i32}));
  b.end();
  const auto outer = b.kernel("k", {b.type("memref<i32>"), i1, i32});
  b.operation("scf.execute_region", {}, {i32});
  b.region();
  b.operation("scf.yield", {b.value("func.call", {outer[1], outer[2]}, i32, "{callee = @either}")});
  b.operation("memref.store", {b.end(1)[0], outer[0]});
  b.operation("gpu.return");
  b.end();
  const auto program = b.finish();
  fputs(program.error(), stderr);
  const Options options = Options().workgroup_size(1);
  const std::string text = std::string("gpu.module @m {") + source + "}";
  EXPECT(same_words(context.lower(*program, options)->get(), context.compile(text, options)->get()));

  spvlower::Builder wrong = context.builder();
  wrong.kernel("k", {wrong.type("i33x")});
  EXPECT(contains(wrong.finish().error(), "i33x"));
}

static void locs() {
  spvlower::Builder b = context.builder();
  b.kernel("k", {}, "{known_block_size = [1, 1, 1]}");
  b.location("model.py", 12, 3);
  b.operation("other.op");
  EXPECT(contains(b.finish().error(), "model.py:12:3: error: "));

  const char *source = R"(gpu.module @m { gpu.func @k() kernel {
    other.op loc("layer"("net.py":7:1))
    gpu.return } })";
  const auto program = context.parse_in_place(source);
  EXPECT(program && !context.lower(*program));
  spvl_diagnostic found = SPVL_INIT(spvl_diagnostic);
  OK(spvl_context_get_diagnostic(context.get(), &found));
  EXPECT(found.location.line == 2 && found.loc_line == 7 && found.loc_column == 1);
  EXPECT(is(found.loc_file, "net.py") && is(found.loc_name, "layer"));
}

static void plans() {
  const auto program = context.parse(lookup, "lookup.mlir");
  const auto options = spvlower::PlanOptions(Options().entry("lookup")).shape(0, {5}).keep_mlir();
  const auto signature = context.signature(*program);
  const auto plan = context.plan(*program, options);
  if (SPVLOWER_IS_SMALL) {
    EXPECT(plan.code() == SPVL_ERROR_UNSUPPORTED && contains(signature.error(), "without the planner"));
    EXPECT(plan->buffers().empty() && plan->inputs().empty() && !plan->module(0) && plan->json().empty());
    return;
  }
  EXPECT(spvlower::view(signature->info().name) == "lookup" && signature->inputs()[0].shape[0] == -1);
  EXPECT(signature->outputs().size() == 2 && plan->inputs()[0].shape[0] == 5);
  EXPECT(plan->buffers()[plan->outputs()[0].buffer].bytes == 40 && plan->warnings().empty());
  const spvl_dispatch first = plan->dispatches().at(0);
  EXPECT(plan->ranges(0).size() == first.binding_count && !plan->module(first.module).bindings().empty());
  EXPECT(spvlower::view(plan->assertion(1).message) == "unknown id" && contains(plan->label(0).c_str(), ":"));
  EXPECT(contains(plan->json().c_str(), "kernel_0.spv") && contains(plan->dot().c_str(), "digraph"));
  EXPECT(contains(plan->mlir().c_str(), "gpu.func"));
  EXPECT(contains(context.plan(*program).error(), "lookup.mlir:"));

  const auto sized = context.parse(R"(
    func.func @main(%n: index) -> tensor<?xindex> {
      %all = tensor.splat %n[%n] : tensor<?xindex>
      return %all : tensor<?xindex>
    })");
  const std::int32_t seven = 7;
  const auto fixed = context.plan(*sized, spvlower::PlanOptions().values(0, &seven, sizeof seven));
  EXPECT(fixed->inputs().at(0).is_fixed && fixed->outputs().at(0).shape[0] == 7 && !context.plan(*sized));
}

static void kernels_and_their_arguments() {
  const char *source = R"(gpu.module @m {
    gpu.func @k(%x: memref<?x4xf16, strided<[?, 1], offset: ?>>, %by: f32) kernel { gpu.return } })";
  const auto list = context.kernels(*context.parse(source));
  const spvl_kernel listed = list->all().at(0);
  const spvl_argument x = list->arguments(0).at(0), by = list->arguments(0).at(1);
  EXPECT(is(listed.name, "k") && is(listed.entry, "m::k") && !listed.workgroup_size[0] && !listed.is_faulty);
  EXPECT(is(x.name, "x") && is(x.element_type, "f16") && x.is_memref && x.offset == SPVL_DYNAMIC);
  EXPECT(x.rank == 2 && x.shape[1] == 4 && x.stride_count == 2 && x.strides[0] == SPVL_DYNAMIC);
  EXPECT(is(by.type_name, "f32") && !by.is_memref && list->arguments(1).empty() && !context.kernels({}));

  const auto module = context.compile(source, Options().workgroup_size(1).bind_strides(0, {6, 1}));
  const auto push = module->push_constants(spvlower::Arguments().real(1, 2).offset(0, 9).shape(0, {3, 4}));
  const std::uint32_t expected[] = {3, 9, 0x40000000};
  EXPECT(push && push.size() == sizeof expected && !memcmp(push.data(), expected, sizeof expected));
  const auto wrong = module->push_constants(spvlower::Arguments().offset(0, 9).shape(0, {3, 4}));
  EXPECT(wrong.code() == SPVL_ERROR_INVALID_OPTIONS && wrong.argument() == 1 && contains(wrong.error(), "missing"));
  EXPECT(module->push_constants(spvlower::Arguments().address(0, 16)).argument() == 0);
  EXPECT(module->push_constants({}, 1).code() == SPVL_ERROR_MISUSE && !spvlower::Module().push_constants({}));
  EXPECT(context.compile(source, Options().workgroup_size(1).bind_offset(0, 9))->slots().size() == 3);
}

static void saved_and_loaded() {
  const spvlower::CacheKey key = *context.cache_key(kernel);
  EXPECT(*context.cache_key(*context.parse(kernel)) == key && !context.cache_key(spvlower::Program()));
  const auto module = context.compile(kernel);
  const std::string saved = module->save(key);
  const auto loaded = context.load_module(key, saved);
  EXPECT(loaded && same_words(loaded->get(), module->get()) && loaded->json() == module->json());
  EXPECT(context.load_module({}, saved).code() == SPVL_CACHE_MISS && spvlower::Module().save(key).empty());
  EXPECT(context.load_module(key, {}).code() == SPVL_CACHE_MISS && !*context.load_module(key, saved.substr(1)));
  spvl_module *none;
  MISUSE(spvl_module_load(context.get(), nullptr, saved.data(), saved.size(), &none));

  const auto program = context.parse(lookup);
  if (SPVLOWER_IS_SMALL) {
    EXPECT(context.load_plan(*program, key, saved).code() == SPVL_ERROR_UNSUPPORTED);
    return;
  }
  const auto options = spvlower::PlanOptions().shape(0, {5});
  const spvlower::CacheKey name = *context.plan_cache_key(*program, options);
  const auto plan = context.plan(*program, options);
  const std::string bytes = *context.save_plan(*plan, *program, name);
  const auto again = context.load_plan(*program, name, bytes);
  EXPECT(again && again->json() == plan->json() && is(again->assertion(1).message, "unknown id"));
  EXPECT(context.load_plan(*program, *context.plan_cache_key(*program), bytes).code() == SPVL_CACHE_MISS);
  EXPECT(context.load_plan(*context.parse(kernel), name, bytes).code() == SPVL_CACHE_MISS);
  EXPECT(context.load_module(name, bytes).code() == SPVL_CACHE_MISS && !context.save_plan({}, *program, name));
}

// A file that ends after its magic number is damaged bytecode, which only the whole library gets far enough to see.
static void bytecode() {
  const auto program = context.parse("ML\xefR");
  EXPECT(program.code() == (SPVLOWER_IS_SMALL ? SPVL_ERROR_UNSUPPORTED : SPVL_ERROR_SYNTAX));
}

int main() {
  static_assert(!std::is_copy_constructible_v<spvlower::Module> && std::is_nothrow_move_assignable_v<spvlower::Module>);
  targets();
  reflection();
  one_program_many_modules();
  diagnostics();
  options_borrow_nothing();
  each_failure_keeps_its_text();
  layouts();
  built_like_parsed();
  locs();
  bytecode();
  plans();
  kernels_and_their_arguments();
  saved_and_loaded();
}
