//! A lowered module and its reflection.

use crate::arguments::*;
use crate::context::owner;
use crate::feature::{self, spvl_feature};
use crate::status::{Result, spvl_status, status};
use core::ffi::c_void;
use core::ptr::NonNull;
use spvlower_core::{BindingKind, EntryPoint, Module, SlotRole};

/// A SPIR-V module and its reflection. What its queries return lasts as long as it does.
// A plan lends its modules as this type. cbindgen does not see the attribute, and so leaves the type opaque.
#[cfg_attr(true, repr(transparent))]
pub struct spvl_module(pub(crate) Module<'static>);

/// The `argument` of the uniform block, which is no argument's.
pub const SPVL_NO_ARGUMENT: u32 = 0xffff_ffff;

/// One of `SPVL_BINDING_*`: how a buffer or an image reaches the kernel.
pub type spvl_binding_kind = u32;
/// As a Vulkan storage buffer.
pub const SPVL_BINDING_STORAGE_BUFFER: spvl_binding_kind = 0;
/// As a Vulkan uniform buffer.
pub const SPVL_BINDING_UNIFORM_BUFFER: spvl_binding_kind = 1;
/// As the OpenCL kernel parameter whose position is `binding`.
pub const SPVL_BINDING_POINTER: spvl_binding_kind = 2;
/// As a Vulkan combined image sampler. Texels are fetched from the first level, and not filtered.
pub const SPVL_BINDING_COMBINED_IMAGE_SAMPLER: spvl_binding_kind = 3;
/// As a Vulkan storage image.
pub const SPVL_BINDING_STORAGE_IMAGE: spvl_binding_kind = 4;

/// One of `SPVL_SLOT_*`: what a slot says about its argument.
pub type spvl_slot_role = u32;
/// A scalar's value, or one lane of a vector or complex number.
pub const SPVL_SLOT_VALUE: spvl_slot_role = 0;
/// A memref's size along one dimension.
pub const SPVL_SLOT_SIZE: spvl_slot_role = 1;
/// A memref's offset, in elements.
pub const SPVL_SLOT_OFFSET: spvl_slot_role = 2;
/// A memref's stride along one dimension, in elements.
pub const SPVL_SLOT_STRIDE: spvl_slot_role = 3;
/// A memref's `VkDeviceAddress`.
pub const SPVL_SLOT_ADDRESS: spvl_slot_role = 4;

#[repr(C)]
pub struct spvl_module_info {
    pub size: u32,
    /// The version of SPIR-V that it declares.
    pub spirv_major: u32,
    pub spirv_minor: u32,
    /// The first `VK_API_VERSION_*` that takes it; 0 if it is for OpenCL.
    pub vulkan_version: u32,
    pub entry_point_count: u32,
    /// The bound on the index of `spvl_module_get_feature`.
    pub feature_count: u32,
    /// The subgroup sizes that its target stated, which it may rely on. 0 if not stated, or if subgroups do not matter.
    pub min_subgroup_size: u32,
    pub max_subgroup_size: u32,
}

/// One kernel of a module.
#[repr(C)]
pub struct spvl_entry_point {
    pub size: u32,
    /// Zeros if an OpenCL kernel leaves it to its launch.
    pub workgroup_size: [u32; 3],
    /// The name to create a pipeline with.
    pub name: spvl_string,
    pub workgroup_memory_bytes: u64,
    /// The subgroup size that it must run with; 0 if it relies on none.
    pub subgroup_size: u32,
    /// The size of the push constant range, which starts at offset 0. It is 0 when the slots are somewhere else.
    pub push_constant_bytes: u32,
    pub binding_count: u32,
    pub slot_count: u32,
    /// Its kinds of cooperative matrix. With any, the workgroup's size in x must be a multiple of the subgroup's.
    pub matrix_count: u32,
    /// The assertions that it may report. With any, its last binding is one word, which the host sets to 0 before a
    /// dispatch. Afterwards that is 0, or the number of an assertion that failed.
    pub assertion_count: u32,
}

/// A `cf.assert` that a kernel may report.
#[repr(C)]
pub struct spvl_assertion {
    pub size: u32,
    /// What an invocation that fails it stores.
    pub number: u32,
    pub message: spvl_string,
    /// The file that its `loc` names, or empty if the place is in the MLIR text.
    pub file: spvl_string,
    /// From 1; 0 if it is not known.
    pub line: u32,
    pub column: u32,
}

/// A buffer or an image that the host binds.
#[repr(C)]
pub struct spvl_binding {
    pub size: u32,
    /// The kernel's argument, or `SPVL_NO_ARGUMENT`.
    pub argument: u32,
    pub set: u32,
    pub binding: u32,
    pub kind: spvl_binding_kind,
    /// The bits that one element takes.
    pub element_bits: u32,
    /// The type of one element, as MLIR spells it.
    pub element_type: spvl_string,
    /// The bytes that it needs, padded to four; 0 if that depends on sizes given at dispatch.
    pub bytes: u64,
    pub read: spvl_bool,
    pub written: spvl_bool,
    /// An image's `VkFormat`, for which `element_bits` and `bytes` describe tightly packed texels. 0 for a buffer.
    pub image_format: u32,
    /// From 1 to 3; 0 for a buffer.
    pub image_dimensions: u32,
    /// Width, height and depth: the memref's sizes from the last to the first, then 1. A dynamic size is 0.
    pub image_extent: [u32; 3],
    /// Always 0. It keeps the struct free of padding.
    pub reserved: u32,
}

/// One value in the push constants, or in the uniform block that replaces them.
#[repr(C)]
pub struct spvl_slot {
    pub size: u32,
    pub argument: u32,
    pub role: spvl_slot_role,
    /// The dimension of a size or stride, or the lane of a value.
    pub dimension: u32,
    /// In bytes. For OpenCL, the position of its kernel parameter.
    pub offset: u32,
    /// 4 or 8; a narrower value is in the low bits. For OpenCL, the size of its kernel parameter.
    pub bytes: u32,
    /// As MLIR spells it.
    pub value_type: spvl_string,
    /// For an address, whether the kernel may read or write the memory there.
    pub read: spvl_bool,
    pub written: spvl_bool,
}

/// Cooperative matrices that a device must support: an `m` by `k` matrix A times a `k` by `n` matrix B, plus C. A matrix
/// that takes part in no product has only its own two sizes and its element, and the rest are 0 or empty.
#[repr(C)]
pub struct spvl_matrix_shape {
    pub size: u32,
    pub m: u32,
    pub n: u32,
    pub k: u32,
    /// The elements as MLIR spells them, such as `f16` or `si8`. A signless integer such as `i32` may have either sign.
    pub a: spvl_string,
    pub b: spvl_string,
    /// Also the element of the result.
    pub c: spvl_string,
}

growable!(spvl_module_info + min_subgroup_size, spvl_entry_point + matrix_count);
growable!(spvl_binding + image_format, spvl_slot + read, spvl_matrix_shape, spvl_assertion);

/// Destroys a module. The context keeps its memory for the next one, which then need not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_destroy(module: *mut spvl_module) {
    let Some(module) = NonNull::new(module) else { return };
    // SAFETY: the header's rules.
    unsafe {
        let context = owner(module);
        context.call(|workspace| {
            workspace.core.recycle(context.handles.take(module, &context.memory).0);
            Ok(())
        });
    }
}

/// The binary; null for a null module.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_module_words(module: Option<&spvl_module>) -> *const u32 {
    module.map_or(core::ptr::null(), |module| module.0.words().as_ptr())
}

/// The length of the binary in 32-bit words; 0 for a null module.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_module_word_count(module: Option<&spvl_module>) -> usize {
    module.map_or(0, |module| module.0.words().len())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_get_info(
    module: Option<&spvl_module>,
    info: *mut spvl_module_info,
) -> spvl_status {
    status(|| {
        let module = &required(module)?.0;
        let [min_subgroup_size, max_subgroup_size] = module.subgroup_size_range().map(|size| size.unwrap_or(0));
        let found = spvl_module_info {
            size: 0,
            spirv_major: module.version().major(),
            spirv_minor: module.version().minor(),
            vulkan_version: module.vulkan().map_or(0, |needs| feature::vulkan_version(needs.version())),
            entry_point_count: module.entry_points().len() as u32,
            feature_count: feature::count(module.features(), module.vulkan()),
            min_subgroup_size,
            max_subgroup_size,
        };
        // SAFETY: the header's rules.
        unsafe { found.write(info) }
    })
}

/// One of the capabilities and extensions that the module declares, or of the Vulkan features and extensions that
/// they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_get_feature(
    module: Option<&spvl_module>,
    index: u32,
    feature: *mut spvl_feature,
) -> spvl_status {
    status(|| {
        let module = &required(module)?.0;
        // SAFETY: the header's rules.
        unsafe { feature::nth(module.features(), module.vulkan(), index)?.write(feature) }
    })
}

pub(crate) fn kernel(module: Option<&spvl_module>, entry: u32) -> Result<EntryPoint<'_>> {
    required(module)?.0.entry_points().nth(entry as usize).ok_or(OUT_OF_RANGE)
}

/// One of the kernels, in the order of the source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_get_entry_point(
    module: Option<&spvl_module>,
    entry: u32,
    entry_point: *mut spvl_entry_point,
) -> spvl_status {
    status(|| {
        let kernel = kernel(module, entry)?;
        let found = spvl_entry_point {
            size: 0,
            workgroup_size: kernel.workgroup_size(),
            name: spvl_string::terminated(kernel.name()),
            workgroup_memory_bytes: kernel.workgroup_memory_bytes(),
            subgroup_size: kernel.subgroup_size().unwrap_or(0),
            push_constant_bytes: kernel.push_constant_bytes(),
            binding_count: kernel.bindings().len() as u32,
            slot_count: kernel.slots().len() as u32,
            matrix_count: kernel.matrices().len() as u32,
            assertion_count: kernel.assertions().len() as u32,
        };
        // SAFETY: the header's rules.
        unsafe { found.write(entry_point) }
    })
}

/// One of a kernel's buffers and images, in the order of its arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_get_binding(
    module: Option<&spvl_module>,
    entry: u32,
    index: u32,
    binding: *mut spvl_binding,
) -> spvl_status {
    status(|| {
        let it = kernel(module, entry)?.bindings().get(index as usize).ok_or(OUT_OF_RANGE)?;
        let found = spvl_binding {
            size: 0,
            argument: it.argument.unwrap_or(SPVL_NO_ARGUMENT),
            set: it.set,
            binding: it.binding,
            kind: match it.kind {
                BindingKind::UniformBuffer => SPVL_BINDING_UNIFORM_BUFFER,
                BindingKind::Pointer => SPVL_BINDING_POINTER,
                BindingKind::CombinedImageSampler => SPVL_BINDING_COMBINED_IMAGE_SAMPLER,
                BindingKind::StorageImage => SPVL_BINDING_STORAGE_IMAGE,
                _ => SPVL_BINDING_STORAGE_BUFFER,
            },
            element_bits: it.element_bits,
            element_type: spvl_string::terminated(it.element.as_str()),
            bytes: it.bytes.unwrap_or(0),
            read: it.read.into(),
            written: it.written.into(),
            image_format: it.image.map_or(0, |image| image.format.vulkan_code()),
            image_dimensions: it.image.map_or(0, |image| image.dimensions),
            image_extent: it.image.map_or([0; 3], |image| image.extent),
            reserved: 0,
        };
        // SAFETY: the header's rules.
        unsafe { found.write(binding) }
    })
}

/// One of a kernel's scalar arguments, device addresses and dynamic sizes, in the order of their offsets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_get_slot(
    module: Option<&spvl_module>,
    entry: u32,
    index: u32,
    slot: *mut spvl_slot,
) -> spvl_status {
    status(|| {
        let it = kernel(module, entry)?.slots().get(index as usize).ok_or(OUT_OF_RANGE)?;
        let found = spvl_slot {
            size: 0,
            argument: it.argument,
            role: match it.role {
                SlotRole::Size => SPVL_SLOT_SIZE,
                SlotRole::Offset => SPVL_SLOT_OFFSET,
                SlotRole::Stride => SPVL_SLOT_STRIDE,
                SlotRole::Address => SPVL_SLOT_ADDRESS,
                _ => SPVL_SLOT_VALUE,
            },
            dimension: it.dimension,
            offset: it.offset,
            bytes: it.bytes,
            value_type: spvl_string::terminated(it.ty.as_str()),
            read: it.read.into(),
            written: it.written.into(),
        };
        // SAFETY: the header's rules.
        unsafe { found.write(slot) }
    })
}

/// One of the kinds of cooperative matrix that a kernel uses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_get_matrix_shape(
    module: Option<&spvl_module>,
    entry: u32,
    index: u32,
    shape: *mut spvl_matrix_shape,
) -> spvl_status {
    status(|| {
        let it = kernel(module, entry)?.matrices().get(index as usize).ok_or(OUT_OF_RANGE)?;
        let [a, b, c] = [&it.a, &it.b, &it.c].map(|element| spvl_string::terminated(element.as_str()));
        // SAFETY: the header's rules.
        unsafe { spvl_matrix_shape { size: 0, m: it.m, n: it.n, k: it.k, a, b, c }.write(shape) }
    })
}

/// One of the assertions that a kernel may report, in the order of their numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_get_assertion(
    module: Option<&spvl_module>,
    entry: u32,
    index: u32,
    assertion: *mut spvl_assertion,
) -> spvl_status {
    status(|| {
        let it = kernel(module, entry)?.assertions().nth(index as usize).ok_or(OUT_OF_RANGE)?;
        let [message, file] = [it.message, it.file].map(spvl_string::terminated);
        let found = spvl_assertion { size: 0, number: it.number, message, file, line: it.line, column: it.column };
        // SAFETY: the header's rules.
        unsafe { found.write(assertion) }
    })
}

/// Writes the reflection as the JSON of `spvlower compile --reflect`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_module_write_json(
    module: Option<&spvl_module>,
    write: spvl_write_fn,
    user_data: *mut c_void,
) -> spvl_status {
    status(|| {
        // SAFETY: the header's rules.
        required(module)?.0.write_json(&mut unsafe { writer(write, user_data) }?);
        Ok(())
    })
}
