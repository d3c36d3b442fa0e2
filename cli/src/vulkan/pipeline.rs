//! The pipeline of a module's kernel.

use super::device::Device;
use super::error::{Called, Error, Result};
use super::fit::SubgroupRequest;
use ash::vk;
use spvlower_core::{BindingKind, Module};
use std::ffi::CString;

const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

pub(super) struct Pipeline {
    pub pipeline: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
    /// The bindings in its one set, which are all storage buffers.
    pub bindings: Vec<u32>,
    pub push_constant_bytes: usize,
}

impl Pipeline {
    pub fn new(device: &Device, module: &Module) -> Result<Self> {
        let kernel = module.entry_points().next().ok_or(Error::Mismatch("a module of the plan has no kernel"))?;
        if kernel.bindings().iter().any(|it| it.kind != BindingKind::StorageBuffer || it.set != 0) {
            return Err(Error::Mismatch("a kernel of the plan binds more than storage buffers in set 0"));
        }
        let SubgroupRequest { size, is_full } = device.fit(module, kernel)?;
        let bindings: Vec<_> = kernel.bindings().iter().map(|it| it.binding).collect();
        let set_layout = set_layout(device, &bindings)?;
        let push = vk::PushConstantRange::default().stage_flags(COMPUTE).size(kernel.push_constant_bytes());
        let ranges = Some(push).filter(|push| push.size > 0);
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(std::slice::from_ref(&set_layout))
            .push_constant_ranges(ranges.as_slice());
        let name = CString::new(kernel.name()).unwrap_or_default();
        let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        let mut stage = vk::PipelineShaderStageCreateInfo::default().stage(COMPUTE).name(&name);
        if is_full {
            stage.flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
        }
        if let Some(size) = size {
            required.required_subgroup_size = size;
            stage = stage.push_next(&mut required);
        }
        let api = &device.api;
        // SAFETY: the module is valid and fits the device, and every create info outlives its call.
        unsafe {
            let layout = api.create_pipeline_layout(&info, None).called("vkCreatePipelineLayout")?;
            device.own(layout, ash::Device::destroy_pipeline_layout);
            let info = vk::ShaderModuleCreateInfo::default().code(module.words());
            let shader = api.create_shader_module(&info, None).called("vkCreateShaderModule")?;
            let info = vk::ComputePipelineCreateInfo::default().stage(stage.module(shader)).layout(layout);
            let made = api.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            api.destroy_shader_module(shader, None);
            let pipeline = made.map_err(|(_, result)| result).called("vkCreateComputePipelines")?[0];
            device.own(pipeline, ash::Device::destroy_pipeline);
            Ok(Self { pipeline, layout, set_layout, bindings, push_constant_bytes: push.size as usize })
        }
    }
}

fn set_layout(device: &Device, bindings: &[u32]) -> Result<vk::DescriptorSetLayout> {
    let storage = vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
        .descriptor_count(1)
        .stage_flags(COMPUTE);
    let bindings: Vec<_> = bindings.iter().map(|&binding| storage.binding(binding)).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the create info outlives the call.
    let layout = unsafe { device.api.create_descriptor_set_layout(&info, None) };
    Ok(device.own(layout.called("vkCreateDescriptorSetLayout")?, ash::Device::destroy_descriptor_set_layout))
}
