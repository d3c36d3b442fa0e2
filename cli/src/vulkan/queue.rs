//! Records command buffers, submits them and waits.

use super::device::Device;
use super::error::{Called, Result};
use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use std::time::Duration;

/// A command buffer, and the fence that says when it has run.
pub(super) struct Batch {
    commands: vk::CommandBuffer,
    fence: vk::Fence,
}

impl Batch {
    pub fn new(device: &Device) -> Result<Self> {
        let api = &device.api;
        let pool = vk::CommandPoolCreateInfo::default()
            .queue_family_index(device.family)
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        // SAFETY: every create info outlives its call.
        unsafe {
            let pool = api.create_command_pool(&pool, None).called("vkCreateCommandPool")?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.own(pool, ash::Device::destroy_command_pool))
                .command_buffer_count(1);
            let commands = api.allocate_command_buffers(&info).called("vkAllocateCommandBuffers")?[0];
            let fence = api.create_fence(&Default::default(), None).called("vkCreateFence")?;
            Ok(Self { commands, fence: device.own(fence, ash::Device::destroy_fence) })
        }
    }

    /// Replaces the commands. They see all that was submitted earlier, and the host sees what they write.
    pub fn record(&self, device: &Device, fill: impl FnOnce(vk::CommandBuffer)) -> Result {
        let (api, work) = (&device.api, Stage::COMPUTE_SHADER | Stage::TRANSFER);
        let writes = Access::SHADER_WRITE | Access::TRANSFER_WRITE;
        let reads = Access::SHADER_READ | Access::TRANSFER_READ;
        let from_work = vk::MemoryBarrier::default().src_access_mask(writes);
        let barrier = |stage, access| {
            let barriers = [from_work.dst_access_mask(access)];
            // SAFETY: the command buffer is being recorded.
            unsafe { api.cmd_pipeline_barrier(self.commands, work, stage, Default::default(), &barriers, &[], &[]) }
        };
        // SAFETY: `run` waits for what it submits, so the command buffer is not pending.
        unsafe { api.begin_command_buffer(self.commands, &Default::default()) }.called("vkBeginCommandBuffer")?;
        barrier(work, reads | writes);
        fill(self.commands);
        barrier(Stage::HOST, Access::HOST_READ);
        // SAFETY: it was begun above.
        unsafe { api.end_command_buffer(self.commands) }.called("vkEndCommandBuffer")
    }
}

/// Runs recorded batches in order. While it waits, it tells `progress` how many have finished.
pub(super) fn run(device: &Device, batches: &[Batch], progress: &mut dyn FnMut(usize)) -> Result {
    const TICK: Duration = Duration::from_millis(100);
    let api = &device.api;
    // SAFETY: only this thread uses the queue. After a failure, the batches are not used again.
    unsafe {
        for batch in batches {
            api.reset_fences(&[batch.fence]).called("vkResetFences")?;
            let submission = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&batch.commands));
            api.queue_submit(device.queue, &[submission], batch.fence).called("vkQueueSubmit")?;
        }
        for (finished, batch) in batches.iter().enumerate() {
            loop {
                progress(finished);
                match api.wait_for_fences(&[batch.fence], true, TICK.as_nanos() as u64) {
                    Err(vk::Result::TIMEOUT) => {}
                    waited => break waited.called("vkWaitForFences")?,
                }
            }
        }
    }
    Ok(())
}
