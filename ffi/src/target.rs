//! Targets: presets, text, or capability by capability.

use crate::arguments::{Growable, boolean, growable, required, spvl_bool, spvl_string};
use crate::context::{destroy, produce, spvl_context};
use crate::diagnostic::SourceName;
use crate::feature::{self, spvl_feature};
use crate::status::{misuse, spvl_status, status};
use core::ffi::c_void;
use core::ptr::NonNull;
use spvlower_core::{Capability, Extension, Target, Version};

/// What a device can do. Lowering only reads it, so any context on any thread may use it.
pub struct spvl_target(pub(crate) Target);

/// A device's limits. One that is 0 is not stated, and so not enforced.
#[repr(C)]
pub struct spvl_device_limits {
    pub size: u32,
    pub workgroup_memory_bytes: u32,
    pub workgroup_invocations: u32,
    pub workgroup_size: [u32; 3],
    pub push_constant_bytes: u32,
    /// Storage buffers that one kernel can bind.
    pub storage_buffers: u32,
    /// Bytes of one storage buffer.
    pub buffer_range: u32,
    pub min_subgroup_size: u32,
    pub max_subgroup_size: u32,
    /// Uniform buffers that one kernel can bind.
    pub uniform_buffers: u32,
    /// Bytes of one uniform buffer.
    pub uniform_buffer_range: u32,
    pub descriptor_sets: u32,
    /// `Int64Atomics` holds only for buffers.
    pub no_workgroup_int64_atomics: spvl_bool,
    /// f16 cannot have a rounding or subnormal mode that f64 lacks, so a module with both types asks for neither mode.
    pub f16_modes_tied_to_f64: spvl_bool,
    /// Images that one kernel can bind with a sampler.
    pub sampled_images: u32,
    /// Storage images that one kernel can bind.
    pub storage_images: u32,
}

#[repr(C)]
pub struct spvl_target_info {
    pub size: u32,
    /// The highest version of SPIR-V that the device takes.
    pub spirv_major: u32,
    pub spirv_minor: u32,
    /// The bound on the index of `spvl_target_get_feature`.
    pub feature_count: u32,
}

growable!(spvl_device_limits + uniform_buffers, spvl_target_info);

/// The bound on the index of `spvl_preset_name`.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_preset_count() -> u32 {
    Target::preset_names().count() as u32
}

/// The name of a preset; empty if the index is out of range. It lasts as long as the library is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_preset_name(index: u32) -> spvl_string {
    spvl_string::terminated(Target::preset_names().nth(index as usize).unwrap_or_default())
}

/// Makes a target from a preset's name, such as `android-2022`, or from a `#spirv.target_env<...>`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_parse(
    context: *mut spvl_context,
    text: spvl_string,
    target: *mut *mut spvl_target,
) -> spvl_status {
    // SAFETY: the header's rules.
    unsafe {
        produce(context, target, |workspace| {
            workspace.name = SourceName::new("<target>");
            Ok(spvl_target(workspace.core.target(text.text()?)?))
        })
    }
}

/// Makes a target for SPIR-V 1.0 to 1.6 with no capability or limit yet. It is for Vulkan unless it gets `Kernel`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_create(
    context: *mut spvl_context,
    spirv_major: u32,
    spirv_minor: u32,
    target: *mut *mut spvl_target,
) -> spvl_status {
    let version = Version::new(spirv_major, spirv_minor).ok_or(misuse!("the SPIR-V version is not 1.0 to 1.6"));
    // SAFETY: the header's rules.
    unsafe { produce(context, target, |_| Ok(spvl_target(Target::new(version?)))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_destroy(target: *mut spvl_target) {
    // SAFETY: the header's rules.
    unsafe { destroy(target) }
}

/// The bytes that `spvl_target_copy` needs.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_target_copy_size() -> usize {
    size_of::<spvl_target>() + align_of::<spvl_target>() - 1
}

/// Copies a target into the caller's buffer, which may have any alignment. The copy belongs to no context: it lasts as
/// long as the buffer, and is never destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_copy(
    target: Option<&spvl_target>,
    buffer: *mut c_void,
    buffer_size: usize,
    copy: Option<&mut *const spvl_target>,
) -> spvl_status {
    status(|| {
        let copy = required(copy)?;
        *copy = core::ptr::null();
        let (target, buffer) = (required(target)?.0, required(NonNull::new(buffer))?);
        if buffer_size < spvl_target_copy_size() {
            return Err(misuse!("the buffer is shorter than spvl_target_copy_size()"));
        }
        let gap = buffer.addr().get().wrapping_neg() % align_of::<spvl_target>();
        // SAFETY: the caller promises a buffer of this size, which has room for the gap and the target.
        unsafe {
            let place = buffer.byte_add(gap).cast::<spvl_target>();
            place.write(spvl_target(target));
            *copy = place.as_ptr();
        }
        Ok(())
    })
}

/// Adds a capability, by its number in the SPIR-V specification, and those that it implies. One that spvlower has no
/// use for changes nothing; a number above 65535 is refused.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_target_add_capability(target: Option<&mut spvl_target>, capability: u32) -> spvl_status {
    status(|| {
        let target = &mut required(target)?.0;
        u16::try_from(capability).map_err(|_| misuse!("no capability has this number"))?;
        Capability::from_code(capability).inspect(|&known| target.add_capability(known));
        Ok(())
    })
}

/// Adds a SPIR-V extension. One that spvlower has no use for changes nothing; a name without `SPV_` is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_add_extension(target: Option<&mut spvl_target>, name: spvl_string) -> spvl_status {
    status(|| {
        // SAFETY: the header's rules.
        let (target, name) = (&mut required(target)?.0, unsafe { name.text() }?);
        name.strip_prefix("SPV_").ok_or(misuse!("no SPIR-V extension has this name"))?;
        Extension::from_name(name.as_bytes()).inspect(|&known| target.add_extension(known));
        Ok(())
    })
}

/// Names the device's driver, so that modules work around only the faults that it may have. Such a module must not be
/// run on another driver. `driver_id` is `VkPhysicalDeviceDriverProperties::driverID`, and `driver_version` is
/// `VkPhysicalDeviceProperties::driverVersion`. Without this call, or with an unknown id such as 0, every workaround is on.
#[unsafe(no_mangle)]
pub extern "C" fn spvl_target_set_driver(
    target: Option<&mut spvl_target>,
    driver_id: u32,
    driver_version: u32,
) -> spvl_status {
    status(|| required(target).map(|target| target.0.set_driver(driver_id, driver_version)))
}

/// Replaces all the limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_set_limits(
    target: Option<&mut spvl_target>,
    limits: *const spvl_device_limits,
) -> spvl_status {
    status(|| {
        // SAFETY: the header's rules.
        let (given, limits) = (unsafe { spvl_device_limits::read(limits) }?, &mut required(target)?.0.limits);
        (limits.no_workgroup_int64_atomics, limits.f16_modes_tied_to_f64) =
            (boolean(given.no_workgroup_int64_atomics)?, boolean(given.f16_modes_tied_to_f64)?);
        limits.workgroup_memory = given.workgroup_memory_bytes;
        limits.workgroup_invocations = given.workgroup_invocations;
        limits.workgroup_size = given.workgroup_size;
        limits.push_constant_bytes = given.push_constant_bytes;
        limits.storage_buffers = given.storage_buffers;
        limits.buffer_range = given.buffer_range;
        limits.min_subgroup_size = given.min_subgroup_size;
        limits.max_subgroup_size = given.max_subgroup_size;
        limits.uniform_buffers = given.uniform_buffers;
        limits.uniform_buffer_range = given.uniform_buffer_range;
        limits.descriptor_sets = given.descriptor_sets;
        limits.sampled_images = given.sampled_images;
        limits.storage_images = given.storage_images;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_get_limits(
    target: Option<&spvl_target>,
    limits: *mut spvl_device_limits,
) -> spvl_status {
    status(|| {
        let stated = required(target)?.0.limits;
        let found = spvl_device_limits {
            size: 0,
            workgroup_memory_bytes: stated.workgroup_memory,
            workgroup_invocations: stated.workgroup_invocations,
            workgroup_size: stated.workgroup_size,
            push_constant_bytes: stated.push_constant_bytes,
            storage_buffers: stated.storage_buffers,
            buffer_range: stated.buffer_range,
            min_subgroup_size: stated.min_subgroup_size,
            max_subgroup_size: stated.max_subgroup_size,
            uniform_buffers: stated.uniform_buffers,
            uniform_buffer_range: stated.uniform_buffer_range,
            descriptor_sets: stated.descriptor_sets,
            sampled_images: stated.sampled_images,
            storage_images: stated.storage_images,
            no_workgroup_int64_atomics: stated.no_workgroup_int64_atomics.into(),
            f16_modes_tied_to_f64: stated.f16_modes_tied_to_f64.into(),
        };
        // SAFETY: the header's rules.
        unsafe { found.write(limits) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_get_info(
    target: Option<&spvl_target>,
    info: *mut spvl_target_info,
) -> spvl_status {
    status(|| {
        let target = &required(target)?.0;
        let (version, feature_count) = (target.version(), feature::count(target.features(), None));
        let found =
            spvl_target_info { size: 0, spirv_major: version.major(), spirv_minor: version.minor(), feature_count };
        // SAFETY: the header's rules.
        unsafe { found.write(info) }
    })
}

/// One of the target's capabilities and extensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvl_target_get_feature(
    target: Option<&spvl_target>,
    index: u32,
    feature: *mut spvl_feature,
) -> spvl_status {
    // SAFETY: the header's rules.
    status(|| unsafe { feature::nth(required(target)?.0.features(), None, index)?.write(feature) })
}
