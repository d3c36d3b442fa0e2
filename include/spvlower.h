// spvlower lowers MLIR kernels to SPIR-V. cbindgen makes this file from ffi/src; change it there.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Rules for every call:
// - A call returns a status or cannot fail. A pointer is null or valid. Null is SPVL_ERROR_MISUSE, except that
//   destroying it does nothing, and that null options or limits are the defaults.
// - A struct that starts with `size` can gain fields in a later release. Zero it and set `size` to its sizeof, whether
//   the call reads or fills it: SPVL_INIT does both. A field that is 0 has its default.
// - A call that makes a handle sets it to null on failure. A handle lives until it or its context is destroyed.
//   Destroying a handle is a use of its context.
// - A failed call that takes a non-const context or a builder leaves a diagnostic. The context stays usable.
// - There are no globals, so separate contexts run on separate threads.
// - A callback must return normally, and must not use the context or the handles of the call that it serves.

#ifndef SPVLOWER_H
#define SPVLOWER_H

#include <stddef.h>
#include <stdint.h>

// The `argument` of the uniform block, which is no argument's.
#define SPVL_NO_ARGUMENT 4294967295

// A size, stride or offset that is not known until dispatch: MLIR's `?`.
#define SPVL_DYNAMIC INT64_MIN

// The most arguments that one call can bind.
#define SPVL_MAX_BINDS 64

// The `buffer` of an input or output before planning.
#define SPVL_NO_BUFFER 4294967295

// The release that this header belongs to: major * 1000000 + minor * 1000 + patch.
#define SPVL_VERSION 1000

// Adds functions and operations in the order of MLIR's text, and checks them as the parser would. Each call is a use
// of its context. A refused call changes nothing, except that every call fails after `spvl_builder_end` has, or after
// memory ran out. Wherever a call stores values, the pointer may be null.
typedef struct spvl_builder spvl_builder;

// Owns working memory, the last diagnostic, and every handle that is made with it. One thread at a time may use it.
typedef struct spvl_context spvl_context;

// The kernels of a program. What its queries return lasts as long as it does.
typedef struct spvl_kernel_list spvl_kernel_list;

// What a type becomes on a target. What its queries return lasts as long as it does.
typedef struct spvl_layout spvl_layout;

// A SPIR-V module and its reflection. What its queries return lasts as long as it does.
typedef struct spvl_module spvl_module;

// All that it takes to run a program: make its buffers, write its weights and run its set-up once. Each run is then
// its other dispatches, with a barrier before and after them. What its queries return lasts as long as it does.
typedef struct spvl_plan spvl_plan;

// A parsed and verified source. Lowering only reads it, so any context on any thread may use it.
typedef struct spvl_program spvl_program;

// The inputs and outputs of a program. What its queries return lasts as long as it does.
typedef struct spvl_signature spvl_signature;

// What a device can do. Lowering only reads it, so any context on any thread may use it.
typedef struct spvl_target spvl_target;

// `SPVL_OK`, `SPVL_CACHE_MISS` or one of `SPVL_ERROR_*`. A later release may add errors.
typedef uint32_t spvl_status;

// Text. One that is passed in needs no NUL and is borrowed only for the call; one that is returned ends in a NUL,
// which `size` does not count.
typedef struct spvl_string {
  // May be null if `size` is 0, but is never returned so.
  const char *data;
  size_t size;
} spvl_string;

// A type of one builder.
typedef uint32_t spvl_type;

// A value of one builder.
typedef uint32_t spvl_value;

// 0 or 1. Any other value is refused.
typedef uint32_t spvl_bool;

// One of `SPVL_BIND_*`: which field of a `spvl_bind` counts.
typedef uint32_t spvl_bind_kind;

// What an argument is given: in the options as if the source had said so, or for one dispatch in its push constants.
// A memref may have one each for its shape, its offset and its strides. This struct never grows.
typedef struct spvl_bind {
  // The argument's position, from 0.
  uint32_t argument;
  spvl_bind_kind kind;
  int64_t integer;
  double real;
  const int64_t *shape;
  size_t rank;
} spvl_bind;

// One of `SPVL_SCALARS_*`: where scalar arguments and dynamic sizes go.
typedef uint32_t spvl_scalars;

// Any of `SPVL_FASTMATH_*`, which are MLIR's flags.
typedef uint32_t spvl_fastmath;

// One of `SPVL_NARROW_FLOATS_*`: how faithfully floats that the target lacks are emulated.
typedef uint32_t spvl_narrow_floats;

// One of `SPVL_TYPE_RULES_*`: whose rules convert types.
typedef uint32_t spvl_type_rules;

// One of `SPVL_F64_*`: what becomes of f64 where the target lacks Float64.
typedef uint32_t spvl_f64;

// One of `SPVL_ASSERTS_*`: what becomes of `cf.assert`.
typedef uint32_t spvl_asserts;

// How to lower.
typedef struct spvl_options {
  uint32_t size;
  // Lowers every kernel into one module. `entry` must then be empty.
  spvl_bool all_entries;
  // Null for the nearest `spirv.target_env` in the source, else `vulkan1.0`.
  const struct spvl_target *target;
  // The kernel, as `kernel` or `module::kernel`. It may be empty if there is only one.
  struct spvl_string entry;
  const struct spvl_bind *binds;
  size_t bind_count;
  // The positions of the arguments that are excepted from `no_alias`: these may overlap one another.
  const uint32_t *may_alias;
  size_t may_alias_count;
  // Unless all are 0, overrides the size in the source; an axis that is 0 then counts as 1.
  uint32_t workgroup_size[3];
  spvl_scalars scalars;
  // Added to the flags of every operation in the source.
  spvl_fastmath fastmath;
  spvl_narrow_floats narrow_floats;
  // The bits of an `i1` in memory: 8, the default, or 1.
  uint32_t bool_bits;
  // The width of `index`: 32, the default, or 64.
  uint32_t index_bits;
  spvl_type_rules type_rules;
  // Refuses types narrower than 32 bits that the target lacks.
  spvl_bool no_narrow_emulation;
  // Promises that no argument that is written overlaps another. By default they may, as in MLIR.
  spvl_bool no_alias;
  // Unless it is 0, promises that the pipeline has subgroups of this size. Reflection repeats it.
  uint32_t subgroup_size;
  spvl_f64 f64;
  spvl_asserts asserts;
  // Unless it is 0, the bytes of `gpu.dynamic_shared_memory`. Overrides the size that the kernel's launches give.
  uint32_t dynamic_shared_memory;
  // Adds the source's names and lines to the module, for debuggers.
  spvl_bool debug_info;
} spvl_options;

// The name of a module or a plan in a cache: a BLAKE2s-256 digest. This struct never grows.
typedef struct spvl_cache_key {
  uint8_t bytes[32];
} spvl_cache_key;

// Receives long text or bytes piece by piece. A piece has no NUL after it, and lasts only until the function returns.
typedef void (*spvl_write_fn)(void *user_data, const char *data, size_t size);

// Returns `size` bytes at a multiple of `alignment`, or null. `size` is never 0; `alignment` is at most 16.
typedef void *(*spvl_allocate_fn)(void *user_data, size_t size, size_t alignment);

// Returns a larger block with the contents of `original`, which it frees; or null, leaving `original` as it was.
typedef void *(*spvl_reallocate_fn)(void *user_data, void *original, size_t size, size_t alignment);

// Frees a block, which is never null.
typedef void (*spvl_free_fn)(void *user_data, void *memory);

// Where a context gets all its memory, its own included. Set either the callbacks or the buffer.
typedef struct spvl_memory {
  uint32_t size;
  // Must be 0.
  uint32_t reserved;
  // Passed to each callback.
  void *user_data;
  spvl_allocate_fn allocate;
  // May be null: a block then grows by allocating, copying and freeing.
  spvl_reallocate_fn reallocate;
  // Not called `free`, which debugging heaps define as a macro.
  spvl_free_fn deallocate;
  // Memory of any alignment that belongs to the context until it is destroyed.
  void *buffer;
  size_t buffer_size;
} spvl_memory;

// A context's limits on its input.
typedef struct spvl_limits {
  uint32_t size;
  // How deeply regions, calls, types, attributes and expressions nest. Default 256.
  uint32_t nesting;
  // Dimensions of a shape. Default 16; anything above 32 counts as 32.
  uint32_t rank;
  // Lanes of one vector. Default 16384.
  uint32_t lanes;
  // Bytes of source text. Default 256 MiB.
  uint32_t input_bytes;
  // Steps that unrolling, inlining and splats may add, beyond 64 for each operation. Default 1048576.
  uint32_t expansion;
} spvl_limits;

// The memory that a context and its handles take.
typedef struct spvl_memory_use {
  uint32_t size;
  uint32_t reserved;
  uint64_t live_bytes;
  // The most that was live at once.
  uint64_t peak_bytes;
  // How far into a fixed buffer the context has reached: a buffer of this size and the same alignment serves the
  // same calls. It is 0 with callbacks.
  uint64_t buffer_bytes;
} spvl_memory_use;

// A place in the source. It is all zeros if there is none.
typedef struct spvl_location {
  // From 1.
  uint32_t line;
  // In bytes, from 1.
  uint32_t column;
  // In bytes from the start of the source.
  uint32_t offset;
  // In bytes.
  uint32_t length;
} spvl_location;

// Why a call failed. The strings last until the context's next failure.
typedef struct spvl_diagnostic {
  uint32_t size;
  // `SPVL_OK` if no call has failed yet.
  spvl_status status;
  // The cause, on one line.
  struct spvl_string message;
  struct spvl_location location;
  // The way out; empty if none is known.
  struct spvl_string help;
  // What is at a second place, such as a definition; empty if there is none.
  struct spvl_string note;
  struct spvl_location note_location;
  // All of it as the command prints it: `name:line:column: error: cause`, the source line and a caret.
  struct spvl_string text;
  // The file in the `loc` of the operation at fault, such as `model.py`; empty if there is none.
  struct spvl_string loc_file;
  // The name in that `loc`; empty if there is none.
  struct spvl_string loc_name;
  uint32_t loc_line;
  uint32_t loc_column;
} spvl_diagnostic;

// A kernel as its source states it.
typedef struct spvl_kernel {
  uint32_t size;
  // Zeros if the source gives none, so that the options must.
  uint32_t workgroup_size[3];
  // The name of its function.
  struct spvl_string name;
  // `module::kernel`, which selects it as `spvl_options::entry` even if another module has its name.
  struct spvl_string entry;
  uint32_t argument_count;
  // It could not be read or verified. Lowering it says why, and its arguments may be missing.
  spvl_bool is_faulty;
} spvl_kernel;

// An argument of a kernel. A size, stride or offset that is `SPVL_DYNAMIC` must be bound or pushed.
typedef struct spvl_argument {
  uint32_t size;
  spvl_bool is_memref;
  // A memref's offset, in elements.
  int64_t offset;
  // `x` for `%x`. It is empty if the program does not name it.
  struct spvl_string name;
  // As MLIR spells it, such as `memref<?x8xf16>`.
  struct spvl_string type_name;
  // The type of a memref's elements, of a vector's lanes or of a complex number's parts. A scalar has its own.
  struct spvl_string element_type;
  // The sizes of a memref or a vector.
  const int64_t *shape;
  size_t rank;
  // A memref's strides, in elements. There are none if its type has no layout, and so is dense and row-major.
  const int64_t *strides;
  size_t stride_count;
} spvl_argument;

typedef struct spvl_layout_info {
  uint32_t size;
  // The bound on the index of `spvl_layout_get_feature`.
  uint32_t feature_count;
  // As the `spirv` dialect spells it.
  struct spvl_string spirv_type;
  // From one element to the next. A type that is not a memref is one element.
  uint64_t element_bits;
  // Padded to four; 0 if a size is dynamic.
  uint64_t bytes;
  // The words of the SPIR-V array; 0 if a size is dynamic.
  uint64_t word_count;
  // The stride of the SPIR-V array; 0 if the type is not a memref.
  uint32_t word_bytes;
  // 0 if an element takes several words, or the type is not a memref.
  uint32_t elements_per_word;
} spvl_layout_info;

// One of `SPVL_FEATURE_*`. Skip a kind that you do not know.
typedef uint32_t spvl_feature_kind;

// Something that a target has, or that a module or a type needs.
typedef struct spvl_feature {
  uint32_t size;
  spvl_feature_kind kind;
  // Lasts as long as the library is loaded.
  struct spvl_string name;
  // A capability's number in the SPIR-V specification.
  uint32_t capability;
  // For a Vulkan extension: the `VK_API_VERSION_*` from which it need not be enabled, or 0 if there is none.
  uint32_t vulkan_core_version;
} spvl_feature;

typedef struct spvl_module_info {
  uint32_t size;
  // The version of SPIR-V that it declares.
  uint32_t spirv_major;
  uint32_t spirv_minor;
  // The first `VK_API_VERSION_*` that takes it; 0 if it is for OpenCL.
  uint32_t vulkan_version;
  uint32_t entry_point_count;
  // The bound on the index of `spvl_module_get_feature`.
  uint32_t feature_count;
  // The subgroup sizes that its target stated, which it may rely on. 0 if not stated, or if subgroups do not matter.
  uint32_t min_subgroup_size;
  uint32_t max_subgroup_size;
} spvl_module_info;

// One kernel of a module.
typedef struct spvl_entry_point {
  uint32_t size;
  // Zeros if an OpenCL kernel leaves it to its launch.
  uint32_t workgroup_size[3];
  // The name to create a pipeline with.
  struct spvl_string name;
  uint64_t workgroup_memory_bytes;
  // The subgroup size that it must run with; 0 if it relies on none.
  uint32_t subgroup_size;
  // The size of the push constant range, which starts at offset 0. It is 0 when the slots are somewhere else.
  uint32_t push_constant_bytes;
  uint32_t binding_count;
  uint32_t slot_count;
  // Its kinds of cooperative matrix. With any, the workgroup's size in x must be a multiple of the subgroup's.
  uint32_t matrix_count;
  // The assertions that it may report. With any, its last binding is one word, which the host sets to 0 before a
  // dispatch. Afterwards that is 0, or the number of an assertion that failed.
  uint32_t assertion_count;
} spvl_entry_point;

// One of `SPVL_BINDING_*`: how a buffer or an image reaches the kernel.
typedef uint32_t spvl_binding_kind;

// A buffer or an image that the host binds.
typedef struct spvl_binding {
  uint32_t size;
  // The kernel's argument, or `SPVL_NO_ARGUMENT`.
  uint32_t argument;
  uint32_t set;
  uint32_t binding;
  spvl_binding_kind kind;
  // The bits that one element takes.
  uint32_t element_bits;
  // The type of one element, as MLIR spells it.
  struct spvl_string element_type;
  // The bytes that it needs, padded to four; 0 if that depends on sizes given at dispatch.
  uint64_t bytes;
  spvl_bool read;
  spvl_bool written;
  // An image's `VkFormat`, for which `element_bits` and `bytes` describe tightly packed texels. 0 for a buffer.
  uint32_t image_format;
  // From 1 to 3; 0 for a buffer.
  uint32_t image_dimensions;
  // Width, height and depth: the memref's sizes from the last to the first, then 1. A dynamic size is 0.
  uint32_t image_extent[3];
  // Always 0. It keeps the struct free of padding.
  uint32_t reserved;
} spvl_binding;

// One of `SPVL_SLOT_*`: what a slot says about its argument.
typedef uint32_t spvl_slot_role;

// One value in the push constants, or in the uniform block that replaces them.
typedef struct spvl_slot {
  uint32_t size;
  uint32_t argument;
  spvl_slot_role role;
  // The dimension of a size or stride, or the lane of a value.
  uint32_t dimension;
  // In bytes. For OpenCL, the position of its kernel parameter.
  uint32_t offset;
  // 4 or 8; a narrower value is in the low bits. For OpenCL, the size of its kernel parameter.
  uint32_t bytes;
  // As MLIR spells it.
  struct spvl_string value_type;
  // For an address, whether the kernel may read or write the memory there.
  spvl_bool read;
  spvl_bool written;
} spvl_slot;

// Cooperative matrices that a device must support: an `m` by `k` matrix A times a `k` by `n` matrix B, plus C. A matrix
// that takes part in no product has only its own two sizes and its element, and the rest are 0 or empty.
typedef struct spvl_matrix_shape {
  uint32_t size;
  uint32_t m;
  uint32_t n;
  uint32_t k;
  // The elements as MLIR spells them, such as `f16` or `si8`. A signless integer such as `i32` may have either sign.
  struct spvl_string a;
  struct spvl_string b;
  // Also the element of the result.
  struct spvl_string c;
} spvl_matrix_shape;

// A `cf.assert` that a kernel may report.
typedef struct spvl_assertion {
  uint32_t size;
  // What an invocation that fails it stores.
  uint32_t number;
  struct spvl_string message;
  // The file that its `loc` names, or empty if the place is in the MLIR text.
  struct spvl_string file;
  // From 1; 0 if it is not known.
  uint32_t line;
  uint32_t column;
} spvl_assertion;

// One of `SPVL_PACKING_*`: how a buffer stores values that take one byte each on the host.
typedef uint32_t spvl_packing;

// What is known about one argument of a program. This struct never grows.
typedef struct spvl_input {
  // Its sizes, which are needed if its type has a `?`. Null if they are not given.
  const int64_t *shape;
  size_t rank;
  // Its bytes, as they will be in its buffer, or null. The planner needs them only if a shape, a launch or a host
  // branch depends on them, and then says so in `spvl_port::is_fixed`.
  const void *values;
  size_t value_bytes;
} spvl_input;

// How to plan.
typedef struct spvl_plan_options {
  uint32_t size;
  // Keeps the kernels as text, for `spvl_plan_write_mlir`. It needs the printer.
  spvl_bool keep_mlir;
  // The target, the entry, and how kernels are lowered. An empty `entry` means the only public `func.func`, else
  // `main`. The planner ignores `scalars`, `no_alias`, `may_alias` and `type_rules`.
  const struct spvl_options *compile;
  // The arguments in their order. Those past the end are unknown.
  const struct spvl_input *inputs;
  size_t input_count;
  // Unless all are 0, the entry is a single kernel, with so many workgroups; an axis that is 0 then counts as 1.
  uint32_t groups[3];
  // Always 0. It keeps the struct free of padding.
  uint32_t reserved;
  // Stores large f32 weights and inner tensors as f16, which halves their memory and its traffic. Each is rounded to
  // nearest, and to 65,504 if it is larger. Inputs, outputs and arithmetic stay f32.
  spvl_bool f16_tensors;
  // Always 0, for the same reason.
  uint32_t reserved_too;
} spvl_plan_options;

typedef struct spvl_plan_info {
  uint32_t size;
  uint32_t module_count;
  uint32_t buffer_count;
  // All dispatches, the set-up included.
  uint32_t dispatch_count;
  // The first so many dispatches depend only on weights, and run once. The rest are one run.
  uint32_t setup_count;
  uint32_t assertion_count;
  uint32_t warning_count;
} spvl_plan_info;

// One of `SPVL_BUFFER_*`: what a buffer of a plan holds.
typedef uint32_t spvl_buffer_kind;

// A storage buffer that the host provides.
typedef struct spvl_buffer {
  uint32_t size;
  spvl_buffer_kind kind;
  // A multiple of four. It is 0 for an empty tensor, which no dispatch binds.
  uint64_t bytes;
} spvl_buffer;

// One launch of a kernel.
typedef struct spvl_dispatch {
  uint32_t size;
  // The index of its module, which has one entry point.
  uint32_t module;
  // They start at offset 0.
  const uint32_t *push_constants;
  uint32_t push_constant_bytes;
  // Its bindings count from 0, and are storage buffers in descriptor set 0.
  uint32_t binding_count;
  uint32_t groups[3];
  // Whether the reads and writes of earlier dispatches must be complete, and visible, first.
  spvl_bool barrier;
} spvl_dispatch;

// The part of a buffer that a dispatch binds.
typedef struct spvl_buffer_range {
  uint32_t size;
  // The index of the buffer.
  uint32_t buffer;
  // A multiple of 256, which suits every device.
  uint64_t offset;
  uint64_t bytes;
  spvl_bool written;
  // Always 0. It keeps the struct free of padding.
  uint32_t reserved;
} spvl_buffer_range;

// A `cf.assert` of a plan, which is checked on the device.
typedef struct spvl_plan_assertion {
  uint32_t size;
  // From 1; 0 if the program is not text.
  uint32_t line;
  uint32_t column;
  // Always 0. It keeps the struct free of padding.
  uint32_t reserved;
  struct spvl_string message;
} spvl_plan_assertion;

typedef struct spvl_signature_info {
  uint32_t size;
  // One for each argument, in order.
  uint32_t input_count;
  // The results, then each memref argument.
  uint32_t output_count;
  // Always 0. It keeps the struct free of padding.
  uint32_t reserved;
  // The function's name.
  struct spvl_string name;
} spvl_signature_info;

// One of `SPVL_SCALAR_*`: what kind of number a scalar is.
typedef uint32_t spvl_scalar_kind;

// An input or an output. Its buffer is dense and row-major, and a scalar is a buffer of one element.
typedef struct spvl_port {
  uint32_t size;
  // The argument that it is, or `SPVL_NO_ARGUMENT` for a result.
  uint32_t argument;
  // Its sizes. Before planning, one that is not known yet is -1.
  const int64_t *shape;
  size_t rank;
  // The type of its scalars as MLIR spells it, such as `f16`.
  struct spvl_string scalar_type;
  spvl_scalar_kind scalar_kind;
  // The width of a scalar: 24 for `i24`.
  uint32_t bits;
  // The bits that a scalar takes in a buffer: 32 for `i24`.
  uint32_t stored_bits;
  // The scalars in one element: the lanes of a vector, 2 for a complex number, else 1.
  uint32_t lanes;
  spvl_bool is_complex;
  // Its buffer in the plan, or `SPVL_NO_BUFFER`.
  uint32_t buffer;
  // Whether the plan holds only for the values that this input had, or was bound to, when it was made.
  spvl_bool is_fixed;
  // Always 0. It keeps the struct free of padding.
  uint32_t reserved;
} spvl_port;

// What came of `spvl_module_fill_push_constants`.
typedef struct spvl_push_result {
  uint32_t size;
  // How many bytes to push. It is 0 after a failure.
  uint32_t bytes;
  // After `SPVL_ERROR_INVALID_OPTIONS`, what is wrong. It lasts as long as the library.
  struct spvl_string reason;
  // The argument that `reason` speaks of, or `SPVL_NO_ARGUMENT`.
  uint32_t argument;
  // Always 0. It keeps the struct free of padding.
  uint32_t reserved;
} spvl_push_result;

// A device's limits. One that is 0 is not stated, and so not enforced.
typedef struct spvl_device_limits {
  uint32_t size;
  uint32_t workgroup_memory_bytes;
  uint32_t workgroup_invocations;
  uint32_t workgroup_size[3];
  uint32_t push_constant_bytes;
  // Storage buffers that one kernel can bind.
  uint32_t storage_buffers;
  // Bytes of one storage buffer.
  uint32_t buffer_range;
  uint32_t min_subgroup_size;
  uint32_t max_subgroup_size;
  // Uniform buffers that one kernel can bind.
  uint32_t uniform_buffers;
  // Bytes of one uniform buffer.
  uint32_t uniform_buffer_range;
  uint32_t descriptor_sets;
  // `Int64Atomics` holds only for buffers.
  spvl_bool no_workgroup_int64_atomics;
  // f16 cannot have a rounding or subnormal mode that f64 lacks, so a module with both types asks for neither mode.
  spvl_bool f16_modes_tied_to_f64;
  // Images that one kernel can bind with a sampler.
  uint32_t sampled_images;
  // Storage images that one kernel can bind.
  uint32_t storage_images;
} spvl_device_limits;

typedef struct spvl_target_info {
  uint32_t size;
  // The highest version of SPIR-V that the device takes.
  uint32_t spirv_major;
  uint32_t spirv_minor;
  // The bound on the index of `spvl_target_get_feature`.
  uint32_t feature_count;
} spvl_target_info;

// What a call stores where it has no value to give.
#define SPVL_NO_VALUE 4294967295

// A SPIR-V capability, such as `Int8`.
#define SPVL_FEATURE_CAPABILITY 0

// A SPIR-V extension, such as `SPV_KHR_8bit_storage`.
#define SPVL_FEATURE_EXTENSION 1

// A member of a `VkPhysicalDevice*Features`, such as `shaderInt8`.
#define SPVL_FEATURE_VULKAN_FEATURE 2

// A Vulkan device extension, such as `VK_KHR_8bit_storage`.
#define SPVL_FEATURE_VULKAN_EXTENSION 3

// As a Vulkan storage buffer.
#define SPVL_BINDING_STORAGE_BUFFER 0

// As a Vulkan uniform buffer.
#define SPVL_BINDING_UNIFORM_BUFFER 1

// As the OpenCL kernel parameter whose position is `binding`.
#define SPVL_BINDING_POINTER 2

// As a Vulkan combined image sampler. Texels are fetched from the first level, and not filtered.
#define SPVL_BINDING_COMBINED_IMAGE_SAMPLER 3

// As a Vulkan storage image.
#define SPVL_BINDING_STORAGE_IMAGE 4

// A scalar's value, or one lane of a vector or complex number.
#define SPVL_SLOT_VALUE 0

// A memref's size along one dimension.
#define SPVL_SLOT_SIZE 1

// A memref's offset, in elements.
#define SPVL_SLOT_OFFSET 2

// A memref's stride along one dimension, in elements.
#define SPVL_SLOT_STRIDE 3

// A memref's `VkDeviceAddress`.
#define SPVL_SLOT_ADDRESS 4

// In push constants.
#define SPVL_SCALARS_PUSH 0

// In one uniform buffer, at the binding after the last argument's.
#define SPVL_SCALARS_UNIFORM 1

// Scalar N in a storage buffer at binding N; dynamic sizes in push constants.
#define SPVL_SCALARS_BUFFER 2

// They are rounded after each operation.
#define SPVL_NARROW_FLOATS_EXACT 0

// They stay f32, and are rounded only at stores and bitcasts.
#define SPVL_NARROW_FLOATS_RELAXED 1

// It is an error, unless it folds to a constant.
#define SPVL_F64_EXACT 0

// It is computed in f32. Buffers and scalar arguments keep their 8 bytes.
#define SPVL_F64_NARROW 1

// An invocation that fails stores the assertion's number in a buffer of one word, and accesses no more memory.
#define SPVL_ASSERTS_REPORT 0

// They are left out, which promises that they hold.
#define SPVL_ASSERTS_DROP 1

// MLIR's answer where that is sound, and emulation where MLIR refuses.
#define SPVL_TYPE_RULES_DEFAULT 0

// Exactly MLIR's answer.
#define SPVL_TYPE_RULES_MLIR 1

// Operations may be regrouped.
#define SPVL_FASTMATH_REASSOC 1

// No value is a NaN.
#define SPVL_FASTMATH_NNAN 2

// No value is infinite.
#define SPVL_FASTMATH_NINF 4

// The sign of zero does not matter.
#define SPVL_FASTMATH_NSZ 8

// A division may multiply by the reciprocal.
#define SPVL_FASTMATH_ARCP 16

// Operations may be fused.
#define SPVL_FASTMATH_CONTRACT 32

// Functions may be approximate.
#define SPVL_FASTMATH_AFN 64

// All of the above.
#define SPVL_FASTMATH_FAST 127

// `integer` is the value of any scalar, or the size of a memref of rank 1.
#define SPVL_BIND_INTEGER 0

// `real` is the value of a float, which is rounded to its type.
#define SPVL_BIND_FLOAT 1

// `shape` has every size of a memref. A negative one stays as the source has it.
#define SPVL_BIND_SHAPE 2

// `integer` is the offset of a memref, in elements.
#define SPVL_BIND_OFFSET 3

// `shape` has every stride of a memref whose type has a layout. `SPVL_DYNAMIC` stays as the source has it.
#define SPVL_BIND_STRIDES 4

// `integer` has the bits of a memref's `VkDeviceAddress`. It can only be pushed.
#define SPVL_BIND_ADDRESS 5

// `i1` with `bool_bits` 8. Any value but 0 is true, and becomes 1.
#define SPVL_PACKING_BOOL8 0

// `i1` with `bool_bits` 1. Any value but 0 is true.
#define SPVL_PACKING_BOOL1 1

// `i2`, unpacked to `uint8_t`.
#define SPVL_PACKING_U2 2

// `i2`, unpacked to `int8_t`.
#define SPVL_PACKING_S2 3

// `i4`, unpacked to `uint8_t`.
#define SPVL_PACKING_U4 4

// `i4`, unpacked to `int8_t`.
#define SPVL_PACKING_S4 5

// A tensor or scalar argument, which is never written.
#define SPVL_BUFFER_INPUT 0

// A result. It must not overlap any other buffer.
#define SPVL_BUFFER_OUTPUT 1

// A memref argument, which is updated in place. It must not overlap any other buffer.
#define SPVL_BUFFER_IN_OUT 2

// Constants, which `spvl_plan_write_weights` writes once, before any dispatch. Dispatches may write here too.
#define SPVL_BUFFER_WEIGHTS 3

// Memory for one run. It needs no initial value.
#define SPVL_BUFFER_SCRATCH 4

// One word, which the host sets to 0 before the set-up and before each run. After each it is 0, or the number of an
// assertion that failed.
#define SPVL_BUFFER_ASSERTIONS 5

// A signless or signed integer, other than `i1`.
#define SPVL_SCALAR_INTEGER 0

// An unsigned integer, such as `ui8`.
#define SPVL_SCALAR_UNSIGNED 1

// `i1`.
#define SPVL_SCALAR_BOOL 2

// `index`.
#define SPVL_SCALAR_INDEX 3

// A float of any format.
#define SPVL_SCALAR_FLOAT 4

// The call succeeded.
#define SPVL_OK 0

// The text is not MLIR.
#define SPVL_ERROR_SYNTAX 1

// The program breaks a rule of MLIR.
#define SPVL_ERROR_INVALID_PROGRAM 2

// The program is valid, but cannot be lowered, or not for this target.
#define SPVL_ERROR_UNSUPPORTED 3

// A limit of the context or of the target was passed.
#define SPVL_ERROR_LIMIT 4

// The callbacks or the buffer had no more memory.
#define SPVL_ERROR_OUT_OF_MEMORY 5

// The options make no sense, or not for this program.
#define SPVL_ERROR_INVALID_OPTIONS 6

// The call broke a rule of this header: a null pointer, an unknown enum value, a wrong size or index.
#define SPVL_ERROR_MISUSE 7

// The library broke one of its own rules. This is a bug in spvlower, whatever the input was.
#define SPVL_ERROR_INTERNAL 8

// Not an error: the bytes are not what this build saved under this key. Lower or plan again, and save the result.
#define SPVL_CACHE_MISS 9

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

spvl_status spvl_builder_create(struct spvl_context *context, struct spvl_builder **builder);

// Destroys a builder, finished or not. Its program does not depend on it.
void spvl_builder_destroy(struct spvl_builder *builder);

// The type with this spelling, such as `memref<?xf16>`.
spvl_status spvl_builder_type(struct spvl_builder *builder, struct spvl_string spelling, spvl_type *result);

// Gives the functions and operations that follow a `loc`, which diagnostics then show. An empty `file` means none.
spvl_status spvl_builder_location(struct spvl_builder *builder,
                                  struct spvl_string file,
                                  uint32_t line,
                                  uint32_t column);

// Opens a `gpu.func` kernel, and stores one argument for each input. `attributes` is empty, or a dictionary such as
// `{known_block_size = array<i32: 64, 1, 1>}`.
spvl_status spvl_builder_kernel(struct spvl_builder *builder,
                                struct spvl_string name,
                                const spvl_type *inputs,
                                size_t input_count,
                                struct spvl_string attributes,
                                spvl_value *arguments);

// Opens a `func.func`, and stores one argument for each input.
spvl_status spvl_builder_function(struct spvl_builder *builder,
                                  struct spvl_string name,
                                  const spvl_type *inputs,
                                  size_t input_count,
                                  const spvl_type *result_types,
                                  size_t result_count,
                                  spvl_value *arguments);

// Adds a constant of an integer or `index` type, or a vector of them.
spvl_status spvl_builder_integer(struct spvl_builder *builder, spvl_type value_type, int64_t value, spvl_value *result);

// Adds a constant of a float type, or a vector of them. The value is rounded to the type.
spvl_status spvl_builder_float(struct spvl_builder *builder, spvl_type value_type, double value, spvl_value *result);

// Adds any operation by its MLIR name, with the operands of its generic form, and stores its results. `attributes` is
// empty, or a dictionary such as `{predicate = ult}`. A branch names blocks by their position in the region:
// `{successors = [1, 2]}`. An operation with regions stays open, and `spvl_builder_end` stores its results.
spvl_status spvl_builder_operation(struct spvl_builder *builder,
                                   struct spvl_string name,
                                   const spvl_value *operands,
                                   size_t operand_count,
                                   const spvl_type *result_types,
                                   size_t result_count,
                                   struct spvl_string attributes,
                                   spvl_value *results);

// Starts the next region of the open operation with its first block, and stores that block's arguments.
spvl_status spvl_builder_region(struct spvl_builder *builder,
                                const spvl_type *argument_types,
                                size_t count,
                                spvl_value *arguments);

// Starts another block in the open region, and stores its arguments.
spvl_status spvl_builder_block(struct spvl_builder *builder,
                               const spvl_type *argument_types,
                               size_t count,
                               spvl_value *arguments);

// Closes the innermost open operation and stores its first `count` results, or else closes the function.
spvl_status spvl_builder_end(struct spvl_builder *builder, spvl_value *results, size_t count);

// Makes the program, for `spvl_lower`. Whether or not that succeeds, the builder can then only be destroyed.
spvl_status spvl_builder_finish(struct spvl_builder *builder, struct spvl_program **program);

// Digests a source, the options with their target, and `spvl_build_id()`. Equal keys mean equal modules, on any host.
spvl_status spvl_get_cache_key(struct spvl_context *context,
                               struct spvl_string source,
                               const struct spvl_options *options,
                               struct spvl_cache_key *key);

// As `spvl_get_cache_key`, for what `spvl_lower` makes of a program. A parsed program has the key of its source. One
// from a builder has the same key whenever it is built by the same calls.
spvl_status spvl_get_program_cache_key(struct spvl_context *context,
                                       const struct spvl_program *program,
                                       const struct spvl_options *options,
                                       struct spvl_cache_key *key);

// Writes a module and its reflection as bytes for `spvl_module_load`. `key` is its cache key, or any other name that
// changes whenever its source or options do.
spvl_status spvl_module_save(const struct spvl_module *module,
                             const struct spvl_cache_key *key,
                             spvl_write_fn write,
                             void *user_data);

// Makes the module that this build of the library saved under `key`. The bytes are borrowed only for the call, and
// need no alignment.
//
// Any other bytes are `SPVL_CACHE_MISS`: none at all, those of another build or key, and those that were cut short or
// damaged. Bytes that someone edited and sealed again are `SPVL_ERROR_INVALID_PROGRAM` if they contradict themselves.
spvl_status spvl_module_load(struct spvl_context *context,
                             const struct spvl_cache_key *key,
                             const void *data,
                             size_t size,
                             struct spvl_module **module);

// Makes a context.
spvl_status spvl_context_create(const struct spvl_memory *memory, struct spvl_context **context);

// Destroys a context and every handle that it still owns.
void spvl_context_destroy(struct spvl_context *context);

// Sets the limits of later calls.
spvl_status spvl_context_set_limits(struct spvl_context *context, const struct spvl_limits *limits);

// Reports the memory that is in use, and the most that was.
spvl_status spvl_context_get_memory_use(const struct spvl_context *context, struct spvl_memory_use *memory_use);

// Gives back the working memory that the context keeps between calls. Its handles stay valid.
spvl_status spvl_context_release_memory(struct spvl_context *context);

// Says why the last call that failed with this context, or with one of its builders, did so.
spvl_status spvl_context_get_diagnostic(const struct spvl_context *context, struct spvl_diagnostic *diagnostic);

// The `text` of that diagnostic; empty if there is none.
struct spvl_string spvl_context_diagnostic_text(const struct spvl_context *context);

// Lists the kernels of a program. It needs no target, and lowers nothing. The list may outlive the program.
spvl_status spvl_kernel_list_create(struct spvl_context *context,
                                    const struct spvl_program *program,
                                    struct spvl_kernel_list **list);

void spvl_kernel_list_destroy(struct spvl_kernel_list *list);

// The number of kernels; 0 for a null list.
uint32_t spvl_kernel_list_count(const struct spvl_kernel_list *list);

// One of the kernels, in the order of the source.
spvl_status spvl_kernel_list_get_kernel(const struct spvl_kernel_list *list,
                                        uint32_t index,
                                        struct spvl_kernel *kernel);

// One of a kernel's arguments.
spvl_status spvl_kernel_list_get_argument(const struct spvl_kernel_list *list,
                                          uint32_t kernel,
                                          uint32_t index,
                                          struct spvl_argument *argument);

// Converts a type, given as MLIR text, for the options' target, as `spvlower type` does.
spvl_status spvl_convert_type(struct spvl_context *context,
                              struct spvl_string mlir_type,
                              const struct spvl_options *options,
                              struct spvl_layout **layout);

void spvl_layout_destroy(struct spvl_layout *layout);

spvl_status spvl_layout_get_info(const struct spvl_layout *layout, struct spvl_layout_info *info);

// One of the capabilities and extensions that the type takes.
spvl_status spvl_layout_get_feature(const struct spvl_layout *layout, uint32_t index, struct spvl_feature *feature);

// The bytes of a dense buffer of the type's elements with this shape, padded to four. `SPVL_ERROR_LIMIT` if that
// overflows.
spvl_status spvl_layout_get_bytes(const struct spvl_layout *layout,
                                  const uint64_t *shape,
                                  size_t rank,
                                  uint64_t *bytes);

// Lowers MLIR text or bytecode to a module. `name` is what diagnostics call the source, and may be empty.
spvl_status spvl_compile(struct spvl_context *context,
                         struct spvl_string source,
                         struct spvl_string name,
                         const struct spvl_options *options,
                         struct spvl_module **module);

// Parses MLIR text or bytecode once, for `spvl_lower`. A fault in a function is reported when a kernel reaches it.
spvl_status spvl_parse(struct spvl_context *context,
                       struct spvl_string source,
                       struct spvl_string name,
                       struct spvl_program **program);

// As `spvl_parse`, but the source is not copied. It may be a mapped file, and large constants are read from it where
// they lie. It must stay valid and unchanged until the program is destroyed.
spvl_status spvl_parse_in_place(struct spvl_context *context,
                                struct spvl_string source,
                                struct spvl_string name,
                                struct spvl_program **program);

// Lowers a program to a module.
spvl_status spvl_lower(struct spvl_context *context,
                       const struct spvl_program *program,
                       const struct spvl_options *options,
                       struct spvl_module **module);

void spvl_program_destroy(struct spvl_program *program);

// Destroys a module. The context keeps its memory for the next one, which then need not allocate.
void spvl_module_destroy(struct spvl_module *module);

// The binary; null for a null module.
const uint32_t *spvl_module_words(const struct spvl_module *module);

// The length of the binary in 32-bit words; 0 for a null module.
size_t spvl_module_word_count(const struct spvl_module *module);

spvl_status spvl_module_get_info(const struct spvl_module *module, struct spvl_module_info *info);

// One of the capabilities and extensions that the module declares, or of the Vulkan features and extensions that
// they need.
spvl_status spvl_module_get_feature(const struct spvl_module *module, uint32_t index, struct spvl_feature *feature);

// One of the kernels, in the order of the source.
spvl_status spvl_module_get_entry_point(const struct spvl_module *module,
                                        uint32_t entry,
                                        struct spvl_entry_point *entry_point);

// One of a kernel's buffers and images, in the order of its arguments.
spvl_status spvl_module_get_binding(const struct spvl_module *module,
                                    uint32_t entry,
                                    uint32_t index,
                                    struct spvl_binding *binding);

// One of a kernel's scalar arguments, device addresses and dynamic sizes, in the order of their offsets.
spvl_status spvl_module_get_slot(const struct spvl_module *module,
                                 uint32_t entry,
                                 uint32_t index,
                                 struct spvl_slot *slot);

// One of the kinds of cooperative matrix that a kernel uses.
spvl_status spvl_module_get_matrix_shape(const struct spvl_module *module,
                                         uint32_t entry,
                                         uint32_t index,
                                         struct spvl_matrix_shape *shape);

// One of the assertions that a kernel may report, in the order of their numbers.
spvl_status spvl_module_get_assertion(const struct spvl_module *module,
                                      uint32_t entry,
                                      uint32_t index,
                                      struct spvl_assertion *assertion);

// Writes the reflection as the JSON of `spvlower compile --reflect`.
spvl_status spvl_module_write_json(const struct spvl_module *module, spvl_write_fn write, void *user_data);

// The bytes of a buffer of `count` elements, which is padded to four; 0 if the packing is unknown.
size_t spvl_packed_size(spvl_packing packing, size_t count);

// Writes `spvl_packed_size` bytes of a buffer from `count` values. The two may not overlap.
spvl_status spvl_pack(spvl_packing packing, const void *values, size_t count, void *buffer, size_t buffer_size);

// Reads `count` values from a buffer. The two may not overlap.
spvl_status spvl_unpack(spvl_packing packing, const void *buffer, size_t buffer_size, void *values, size_t count);

// As `spvl_get_program_cache_key`, for what `spvl_plan_create` makes of a program. Large constants count by a checksum
// that is about as quick as reading them: it notices a change, but not one that was made to deceive it.
spvl_status spvl_get_plan_cache_key(struct spvl_context *context,
                                    const struct spvl_program *program,
                                    const struct spvl_plan_options *options,
                                    struct spvl_cache_key *key);

// Writes a plan and its modules as bytes for `spvl_plan_load`. The weights stay in the source of `program`, which must
// be the one that was planned. `key` is its cache key, or any other name that changes whenever the options do.
spvl_status spvl_plan_save(struct spvl_context *context,
                           const struct spvl_plan *plan,
                           const struct spvl_program *program,
                           const struct spvl_cache_key *key,
                           spvl_write_fn write,
                           void *user_data);

// Makes the plan of `program` that this build of the library saved under `key`. Its statuses are those of
// `spvl_module_load`. A plan of another program is `SPVL_CACHE_MISS` too, even if only a weight differs.
spvl_status spvl_plan_load(struct spvl_context *context,
                           const struct spvl_program *program,
                           const struct spvl_cache_key *key,
                           const void *data,
                           size_t size,
                           struct spvl_plan **plan);

// Finds a program's inputs and outputs without planning it. A library that was built without the planner returns
// `SPVL_ERROR_UNSUPPORTED`.
spvl_status spvl_signature_create(struct spvl_context *context,
                                  const struct spvl_program *program,
                                  const struct spvl_plan_options *options,
                                  struct spvl_signature **signature);

void spvl_signature_destroy(struct spvl_signature *signature);

// Plans a program for one target and one set of shapes. A library that was built without the planner returns
// `SPVL_ERROR_UNSUPPORTED`.
spvl_status spvl_plan_create(struct spvl_context *context,
                             const struct spvl_program *program,
                             const struct spvl_plan_options *options,
                             struct spvl_plan **plan);

void spvl_plan_destroy(struct spvl_plan *plan);

// Writes `size` bytes of a buffer of weights, from `offset` on, straight from the source of the program that the plan
// was made from. Any range will do, so `out` can be a small staging buffer or mapped device memory.
spvl_status spvl_plan_write_weights(struct spvl_context *context,
                                    const struct spvl_plan *plan,
                                    const struct spvl_program *program,
                                    uint32_t buffer,
                                    uint64_t offset,
                                    void *out,
                                    size_t size);

spvl_status spvl_plan_get_info(const struct spvl_plan *plan, struct spvl_plan_info *info);

// The plan's inputs and outputs, with their shapes and buffers; null for a null plan. It belongs to the plan.
const struct spvl_signature *spvl_plan_signature(const struct spvl_plan *plan);

// One of the plan's distinct modules; null if the index is out of range. It belongs to the plan.
const struct spvl_module *spvl_plan_module(const struct spvl_plan *plan, uint32_t index);

spvl_status spvl_plan_get_buffer(const struct spvl_plan *plan, uint32_t index, struct spvl_buffer *buffer);

// One of the dispatches, in the order in which they run.
spvl_status spvl_plan_get_dispatch(const struct spvl_plan *plan, uint32_t index, struct spvl_dispatch *dispatch);

// What a dispatch has at one of its bindings.
spvl_status spvl_plan_get_range(const struct spvl_plan *plan,
                                uint32_t dispatch,
                                uint32_t binding,
                                struct spvl_buffer_range *range);

// The assertion that a failed run leaves this number for. Numbers count from 1.
spvl_status spvl_plan_get_assertion(const struct spvl_plan *plan,
                                    uint32_t number,
                                    struct spvl_plan_assertion *assertion);

spvl_status spvl_signature_get_info(const struct spvl_signature *signature, struct spvl_signature_info *info);

spvl_status spvl_signature_get_input(const struct spvl_signature *signature, uint32_t index, struct spvl_port *port);

spvl_status spvl_signature_get_output(const struct spvl_signature *signature, uint32_t index, struct spvl_port *port);

// Writes the `plan.json` of `spvlower plan`.
spvl_status spvl_plan_write_json(const struct spvl_plan *plan, spvl_write_fn write, void *user_data);

// Writes the drawing of `spvlower plan --emit dot`.
spvl_status spvl_plan_write_dot(const struct spvl_plan *plan, spvl_write_fn write, void *user_data);

// Writes the kernels as `spvlower plan --emit mlir` does. The text is empty unless the options had `keep_mlir`.
spvl_status spvl_plan_write_mlir(const struct spvl_plan *plan, spvl_write_fn write, void *user_data);

// Writes the warnings as the command prints them. Each is a place where long work had to stay on one invocation.
spvl_status spvl_plan_write_warnings(const struct spvl_plan *plan, spvl_write_fn write, void *user_data);

// Writes the operations that a dispatch came from, with their lines and columns, as a label for a profiler.
spvl_status spvl_plan_write_label(const struct spvl_plan *plan,
                                  uint32_t dispatch,
                                  spvl_write_fn write,
                                  void *user_data);

// Writes a program's module as `spirv`-dialect text, as `spvlower compile --emit mlir` does. A library that was built
// without the printer returns `SPVL_ERROR_UNSUPPORTED`.
spvl_status spvl_lower_to_mlir(struct spvl_context *context,
                               const struct spvl_program *program,
                               const struct spvl_options *options,
                               spvl_write_fn write,
                               void *user_data);

// Writes what `spvlower opt` prints. Each of `flags` is one of its arguments, but not the input or `-o`. The reasons
// why functions were left as they were go to `write_remark`, which may be null. A library that was built without the
// printer returns `SPVL_ERROR_UNSUPPORTED`.
spvl_status spvl_opt(struct spvl_context *context,
                     struct spvl_string source,
                     struct spvl_string name,
                     const struct spvl_string *flags,
                     size_t flag_count,
                     spvl_write_fn write,
                     void *user_data,
                     spvl_write_fn write_remark,
                     void *remark_data);

// Writes the push constants of one dispatch to the start of `out`. Under `SPVL_SCALARS_UNIFORM`, those are the bytes
// of the uniform block. It allocates nothing and uses no context, so any thread may call it.
//
// The values, at most `SPVL_MAX_BINDS`, may come in any order, but a vector or a complex number takes one for each
// lane, in order. It is `SPVL_ERROR_INVALID_OPTIONS` if one is missing, does not fit its type, or differs from a size,
// stride or offset that the module has fixed, or if `capacity` is too small.
spvl_status spvl_module_fill_push_constants(const struct spvl_module *module,
                                            uint32_t entry,
                                            const struct spvl_bind *values,
                                            size_t value_count,
                                            void *out,
                                            size_t capacity,
                                            struct spvl_push_result *result);

// The bound on the index of `spvl_preset_name`.
uint32_t spvl_preset_count(void);

// The name of a preset; empty if the index is out of range. It lasts as long as the library is loaded.
struct spvl_string spvl_preset_name(uint32_t index);

// Makes a target from a preset's name, such as `android-2022`, or from a `#spirv.target_env<...>`.
spvl_status spvl_target_parse(struct spvl_context *context, struct spvl_string text, struct spvl_target **target);

// Makes a target for SPIR-V 1.0 to 1.6 with no capability or limit yet. It is for Vulkan unless it gets `Kernel`.
spvl_status spvl_target_create(struct spvl_context *context,
                               uint32_t spirv_major,
                               uint32_t spirv_minor,
                               struct spvl_target **target);

void spvl_target_destroy(struct spvl_target *target);

// The bytes that `spvl_target_copy` needs.
size_t spvl_target_copy_size(void);

// Copies a target into the caller's buffer, which may have any alignment. The copy belongs to no context: it lasts as
// long as the buffer, and is never destroyed.
spvl_status spvl_target_copy(const struct spvl_target *target,
                             void *buffer,
                             size_t buffer_size,
                             const struct spvl_target **copy);

// Adds a capability, by its number in the SPIR-V specification, and those that it implies. One that spvlower has no
// use for changes nothing; a number above 65535 is refused.
spvl_status spvl_target_add_capability(struct spvl_target *target, uint32_t capability);

// Adds a SPIR-V extension. One that spvlower has no use for changes nothing; a name without `SPV_` is refused.
spvl_status spvl_target_add_extension(struct spvl_target *target, struct spvl_string name);

// Names the device's driver, so that modules work around only the faults that it may have. Such a module must not be
// run on another driver. `driver_id` is `VkPhysicalDeviceDriverProperties::driverID`, and `driver_version` is
// `VkPhysicalDeviceProperties::driverVersion`. Without this call, or with an unknown id such as 0, every workaround is on.
spvl_status spvl_target_set_driver(struct spvl_target *target,
                                   uint32_t driver_id,
                                   uint32_t driver_version);

// Replaces all the limits.
spvl_status spvl_target_set_limits(struct spvl_target *target, const struct spvl_device_limits *limits);

spvl_status spvl_target_get_limits(const struct spvl_target *target, struct spvl_device_limits *limits);

spvl_status spvl_target_get_info(const struct spvl_target *target, struct spvl_target_info *info);

// One of the target's capabilities and extensions.
spvl_status spvl_target_get_feature(const struct spvl_target *target, uint32_t index, struct spvl_feature *feature);

// The release of the library, in the form of `SPVL_VERSION`. Any later one can stand in for it.
uint32_t spvl_version(void);

// Identifies this build of the library. It changes with any change to the code that lowers, plans, saves or loads.
uint64_t spvl_build_id(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SPVLOWER_H */


#ifndef SPVLOWER_H_HELPERS
#define SPVLOWER_H_HELPERS

// A struct with its size set and all else 0: `spvl_options options = SPVL_INIT(spvl_options);`
#ifdef __cplusplus
#define SPVL_INIT(type) ([] { type value = type(); value.size = sizeof(type); return value; }())
#else
#define SPVL_INIT(type) {.size = sizeof(type)}
#endif

// The spvl_string of a C string, which may be null.
static inline spvl_string spvl_str(const char *text) {
  spvl_string string = {text, 0};
  while (text && text[string.size]) ++string.size;
  return string;
}

#if __STDC_HOSTED__
#include <stdlib.h>

// malloc promises less alignment than 16 on some hosts. The byte before a block says how far it was moved.
static inline void *spvl_heap_allocate_(void *user_data, size_t size, size_t alignment) {
  unsigned char *block = (unsigned char *)malloc(size + alignment);
  size_t gap = alignment - (uintptr_t)block % alignment;
  (void)user_data;
  if (!block) return NULL;
  block[gap - 1] = (unsigned char)gap;
  return block + gap;
}

static inline void spvl_heap_free_(void *user_data, void *memory) {
  unsigned char *block = (unsigned char *)memory;
  (void)user_data;
  free(block - block[-1]);
}

// Memory from malloc. The library itself never refers to it.
static inline spvl_memory spvl_heap_memory(void) {
  spvl_memory memory = SPVL_INIT(spvl_memory);
  memory.allocate = spvl_heap_allocate_;
  memory.deallocate = spvl_heap_free_;
  return memory;
}
#endif

#endif  // SPVLOWER_H_HELPERS
