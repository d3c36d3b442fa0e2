//! Checks that a plan fits a device, which may have less than the target that it was made for.

use super::error::{Called, Result};
use super::gpu::Gpu;
use ash::{khr, vk};
use spvlower_core::{Dispatch, EntryPoint, MatrixShape, Module, TypeName};

/// What a pipeline must ask of its subgroups.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SubgroupRequest {
    /// The size to require.
    pub size: Option<u32>,
    /// Whether to require full subgroups.
    pub is_full: bool,
}

fn at_most(gpu: &Gpu, needed: impl Into<u64>, limit: u32, what: &str) -> Result {
    let needed = needed.into();
    match needed <= limit.into() {
        true => Ok(()),
        false => Err(gpu.lacks(format!("room for {needed} {what}: its limit is {limit}"))),
    }
}

fn invocations(kernel: EntryPoint) -> u64 {
    kernel.workgroup_size().map(u64::from).into_iter().fold(1, u64::saturating_mul)
}

pub(super) fn dispatch(gpu: &Gpu, dispatch: &Dispatch) -> Result {
    let limits = &gpu.properties.limits;
    for (count, limit) in dispatch.groups.into_iter().zip(limits.max_compute_work_group_count) {
        at_most(gpu, count, limit, "workgroups along one axis")?;
    }
    let widest = dispatch.bindings.iter().map(|range| range.bytes).max().unwrap_or(0);
    at_most(gpu, widest, limits.max_storage_buffer_range, "bytes in a storage buffer")
}

pub(super) fn kernel(gpu: &Gpu, module: &Module, kernel: EntryPoint) -> Result<SubgroupRequest> {
    let limits = &gpu.properties.limits;
    for (size, limit) in kernel.workgroup_size().into_iter().zip(limits.max_compute_work_group_size) {
        at_most(gpu, size, limit, "invocations along one axis of a workgroup")?;
    }
    at_most(gpu, invocations(kernel), limits.max_compute_work_group_invocations, "invocations in a workgroup")?;
    at_most(gpu, kernel.workgroup_memory_bytes(), limits.max_compute_shared_memory_size, "bytes of workgroup memory")?;
    at_most(gpu, kernel.push_constant_bytes(), limits.max_push_constants_size, "bytes of push constants")?;
    let storage = kernel.bindings().len() as u64;
    at_most(gpu, storage, limits.max_per_stage_descriptor_storage_buffers, "storage buffers")?;
    check_matrices(gpu, kernel.matrices())?;
    request_subgroups(gpu, module, kernel)
}

fn request_subgroups(gpu: &Gpu, module: &Module, kernel: EntryPoint) -> Result<SubgroupRequest> {
    let (exact, has_matrices) = (kernel.subgroup_size(), !kernel.matrices().is_empty());
    let [least, most] = module.subgroup_size_range().map(|size| exact.or(size));
    if least.or(most).is_none() && !has_matrices {
        return Ok(SubgroupRequest::default());
    }
    let (device, [width, ..]) = (gpu.subgroups(), kernel.workgroup_size());
    let suits = |size: u32| {
        (least.unwrap_or(1)..=most.unwrap_or(u32::MAX)).contains(&size) && (!has_matrices || width % size == 0)
    };
    let can_vary = module.version().minor() >= 6;
    let unasked = if can_vary { device.sizes } else { [device.usual_size; 2] };
    let suits_unasked = unasked.into_iter().all(suits);
    let [smallest, largest] = device.sizes;
    let mut sizes = std::iter::successors(Some(largest), |size| Some(size / 2)).take_while(|&it| it >= smallest.max(1));
    let can_require = |size| {
        device.can_require_size
            && smallest < largest
            && invocations(kernel) <= u64::from(size) * u64::from(device.per_workgroup)
    };
    // Some drivers run fewer lanes than the usual size, so an exact size is required wherever it can be.
    let size = match suits_unasked && exact.is_none() {
        true => None,
        false => sizes.find(|&size| suits(size) && can_require(size)),
    };
    let lacking = || gpu.lacks(format!("subgroups of a size that suits `{}`", kernel.name()));
    let lanes = size.or(suits_unasked.then_some(unasked[1])).ok_or_else(lacking)?;
    let is_full = gpu.features.contains("computeFullSubgroups") && width % lanes == 0;
    if has_matrices && !is_full && !can_vary {
        return Err(lacking());
    }
    Ok(SubgroupRequest { size, is_full })
}

/// An empty name stands for an operand that the kernel does not use, and a signless integer may have either sign.
fn is_component(name: TypeName, offered: vk::ComponentTypeKHR) -> bool {
    const NAMES: [&str; 11] = ["f16", "f32", "f64", "si8", "si16", "si32", "si64", "ui8", "ui16", "ui32", "ui64"];
    const BFLOAT16: i32 = 1_000_141_000;
    let offered = match offered.as_raw() {
        BFLOAT16 => Some("bf16"),
        number => NAMES.get(number as usize).copied(),
    };
    let name = name.as_str();
    name.is_empty() || offered.is_some_and(|offered| offered == name || offered.strip_prefix(['s', 'u']) == Some(name))
}

fn is_shape(wanted: &MatrixShape, offered: &vk::CooperativeMatrixPropertiesKHR) -> bool {
    let sizes = [(wanted.m, offered.m_size), (wanted.n, offered.n_size), (wanted.k, offered.k_size)];
    let (is_sum, is_result) = (is_component(wanted.c, offered.c_type), is_component(wanted.c, offered.result_type));
    let accumulates = match sizes.iter().all(|&(size, _)| size != 0) {
        true => is_sum && is_result && offered.saturating_accumulation == vk::FALSE,
        false => is_sum || is_result,
    };
    offered.scope == vk::ScopeKHR::SUBGROUP
        && sizes.iter().all(|&(size, offered)| size == 0 || size == offered)
        && is_component(wanted.a, offered.a_type)
        && is_component(wanted.b, offered.b_type)
        && accumulates
}

fn check_matrices(gpu: &Gpu, shapes: &[MatrixShape]) -> Result {
    if shapes.is_empty() {
        return Ok(());
    }
    let api = khr::cooperative_matrix::Instance::new(&gpu.instance.entry, &gpu.instance.api);
    // SAFETY: the device has the extension, or the module would have been refused when the device was made.
    let offered = unsafe { api.get_physical_device_cooperative_matrix_properties(gpu.physical) };
    let offered = offered.called("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR")?;
    match shapes.iter().find(|wanted| !offered.iter().any(|offered| is_shape(wanted, offered))) {
        None => Ok(()),
        Some(MatrixShape { m, n, k, a, b, c, .. }) => Err(gpu.lacks(format!(
            "cooperative matrices of {m}x{n}x{k} with elements of {}",
            [a, b, c].map(TypeName::as_str).join(", ")
        ))),
    }
}
