//! Dispatches with their Vulkan objects, and how they are recorded.

use super::device::Device;
use super::error::{Called, Error, Result};
use super::fit;
use super::pipeline::Pipeline;
use super::queue::Batch;
use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use spvlower_core::Dispatch;

pub(super) struct Launch {
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    push_constants: Vec<u8>,
    groups: [u32; 3],
    barrier: bool,
}

/// Gives each dispatch its descriptor set.
pub(super) fn prepare(
    device: &Device,
    dispatches: &[Dispatch],
    pipelines: &[Pipeline],
    buffers: &[vk::Buffer],
) -> Result<Vec<Launch>> {
    let bindings: usize = dispatches.iter().map(|dispatch| dispatch.bindings.len()).sum();
    let room =
        [vk::DescriptorPoolSize { ty: vk::DescriptorType::STORAGE_BUFFER, descriptor_count: bindings as u32 + 1 }];
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(dispatches.len() as u32 + 1).pool_sizes(&room);
    // SAFETY: the create info outlives the call.
    let pool = unsafe { device.api.create_descriptor_pool(&info, None) }.called("vkCreateDescriptorPool")?;
    device.own(pool, ash::Device::destroy_descriptor_pool);
    let launch =
        |dispatch: &Dispatch| Launch::new(device, dispatch, &pipelines[dispatch.module as usize], buffers, pool);
    dispatches.iter().map(launch).collect()
}

/// How many launches go in one batch. Short batches show progress, and no driver takes them for a hang.
pub(super) fn per_batch(launches: &[Launch]) -> usize {
    launches.len().div_ceil(64).max(16)
}

/// With `timestamps`, each launch runs alone, between queries 2N and 2N + 1.
pub(super) fn record(device: &Device, launches: &[Launch], timestamps: Option<vk::QueryPool>) -> Result<Vec<Batch>> {
    let size = per_batch(launches);
    let record_batch = |(first, launches): (u32, &[Launch])| {
        let batch = Batch::new(device)?;
        batch.record(device, |commands| {
            for (number, launch) in (first..).zip(launches) {
                // A batch starts with a barrier of its own.
                if number != first && (launch.barrier || timestamps.is_some()) {
                    barrier(device, commands);
                }
                match timestamps {
                    Some(pool) => launch.record_timed(device, commands, pool, 2 * number),
                    None => launch.record(device, commands),
                }
            }
        })?;
        Ok(batch)
    };
    (0..).step_by(size).zip(launches.chunks(size)).map(record_batch).collect()
}

fn barrier(device: &Device, commands: vk::CommandBuffer) {
    let memory = vk::MemoryBarrier::default()
        .src_access_mask(Access::SHADER_WRITE)
        .dst_access_mask(Access::SHADER_READ | Access::SHADER_WRITE);
    let compute = Stage::COMPUTE_SHADER;
    // SAFETY: the command buffer is being recorded.
    unsafe { device.api.cmd_pipeline_barrier(commands, compute, compute, Default::default(), &[memory], &[], &[]) }
}

impl Launch {
    fn new(
        device: &Device,
        dispatch: &Dispatch,
        pipeline: &Pipeline,
        buffers: &[vk::Buffer],
        pool: vk::DescriptorPool,
    ) -> Result<Self> {
        const INCOMPLETE: Error = Error::Mismatch("a dispatch of the plan lacks an argument of its kernel");
        fit::dispatch(device.gpu, dispatch)?;
        let push_constants = bytemuck::cast_slice(dispatch.push_constants).get(..pipeline.push_constant_bytes);
        let push_constants = push_constants.ok_or(INCOMPLETE)?.to_vec();
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool)
            .set_layouts(std::slice::from_ref(&pipeline.set_layout));
        // SAFETY: the pool has room for every dispatch's set.
        let set = unsafe { device.api.allocate_descriptor_sets(&info) }.called("vkAllocateDescriptorSets")?[0];
        for &binding in &pipeline.bindings {
            let range = dispatch.bindings.get(binding as usize).ok_or(INCOMPLETE)?;
            let buffer = buffers[range.buffer as usize];
            let part = [vk::DescriptorBufferInfo { buffer, offset: range.offset, range: range.bytes }];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&part);
            // SAFETY: the set has this binding, and a plan's ranges are aligned and inside their buffers.
            unsafe { device.api.update_descriptor_sets(&[write], &[]) };
        }
        let (groups, barrier) = (dispatch.groups, dispatch.barrier);
        Ok(Self { pipeline: pipeline.pipeline, layout: pipeline.layout, set, push_constants, groups, barrier })
    }

    fn record(&self, device: &Device, commands: vk::CommandBuffer) {
        let (api, point, [x, y, z]) = (&device.api, vk::PipelineBindPoint::COMPUTE, self.groups);
        // SAFETY: the command buffer is being recorded, and all that it uses lives as long as the device.
        unsafe {
            api.cmd_bind_pipeline(commands, point, self.pipeline);
            api.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            if !self.push_constants.is_empty() {
                api.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::COMPUTE, 0, &self.push_constants);
            }
            api.cmd_dispatch(commands, x, y, z);
        }
    }

    fn record_timed(&self, device: &Device, commands: vk::CommandBuffer, pool: vk::QueryPool, query: u32) {
        // SAFETY: the command buffer is being recorded, and the pool has both queries.
        unsafe {
            device.api.cmd_reset_query_pool(commands, pool, query, 2);
            device.api.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, pool, query);
            self.record(device, commands);
            device.api.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, pool, query + 1);
        }
    }
}
