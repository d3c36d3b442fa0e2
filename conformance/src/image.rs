//! Images on a Vulkan device. Each is filled from a buffer before a dispatch, and copied back to it afterwards.

use anyhow::Result;
use ash::vk;
use spvlower_cli::vulkan::Gpu;

use crate::Image;
use crate::device::Device;

pub(crate) struct DeviceImage<'a> {
    api: &'a ash::Device,
    image: vk::Image,
    memory: vk::DeviceMemory,
    view: vk::ImageView,
    sampler: vk::Sampler,
    extent: vk::Extent3D,
    staging: vk::Buffer,
}

const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

fn create_info(wanted: &Image) -> vk::ImageCreateInfo<'static> {
    use vk::ImageUsageFlags as Usage;
    let [width, height, depth] = wanted.extent();
    let usage = if wanted.is_storage { Usage::STORAGE } else { Usage::SAMPLED };
    vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::from_raw(wanted.sizes.len() as i32 - 1))
        .format(wanted.format)
        .extent(vk::Extent3D { width, height, depth })
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
}

/// Whether a device can make such an image.
pub(crate) fn is_offered(gpu: &Gpu, wanted: &Image) -> bool {
    let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, .. } = create_info(wanted);
    let (api, physical) = gpu.handles();
    // SAFETY: the physical device is the instance's.
    unsafe { api.get_physical_device_image_format_properties(physical, format, image_type, tiling, usage, flags) }
        .is_ok()
}

impl<'a> DeviceImage<'a> {
    pub fn new(device: &'a Device, wanted: &Image, staging: vk::Buffer) -> Result<Self> {
        let (api, info) = (&device.api, create_info(wanted));
        let (extent, axes) = (info.extent, wanted.sizes.len() as i32);
        // SAFETY: every create info outlives its call, and the image has memory before it has a view.
        unsafe {
            let image = api.create_image(&info, None)?;
            let needs = api.get_image_memory_requirements(image);
            let allocation = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(needs.memory_type_bits.trailing_zeros());
            let memory = api.allocate_memory(&allocation, None)?;
            api.bind_image_memory(image, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::from_raw(axes - 1))
                .format(wanted.format)
                .subresource_range(WHOLE);
            let (view, sampler) = (api.create_image_view(&info, None)?, api.create_sampler(&Default::default(), None)?);
            Ok(Self { api, image, memory, view, sampler, extent, staging })
        }
    }

    pub fn descriptor(&self) -> vk::DescriptorImageInfo {
        vk::DescriptorImageInfo { sampler: self.sampler, image_view: self.view, image_layout: vk::ImageLayout::GENERAL }
    }

    /// # Safety
    /// `list` is recording, and the image outlives it.
    pub unsafe fn record_upload(&self, list: vk::CommandBuffer) {
        // SAFETY: the staging buffer holds all the texels.
        unsafe {
            self.record_barrier(list, vk::ImageLayout::UNDEFINED);
            self.api.cmd_copy_buffer_to_image(
                list,
                self.staging,
                self.image,
                vk::ImageLayout::GENERAL,
                &[self.region()],
            );
            self.record_barrier(list, vk::ImageLayout::GENERAL);
        }
    }

    /// # Safety
    /// As for [`Self::record_upload`].
    pub unsafe fn record_download(&self, list: vk::CommandBuffer) {
        // SAFETY: the staging buffer holds all the texels.
        unsafe {
            self.record_barrier(list, vk::ImageLayout::GENERAL);
            self.api.cmd_copy_image_to_buffer(
                list,
                self.image,
                vk::ImageLayout::GENERAL,
                self.staging,
                &[self.region()],
            );
        }
    }

    fn region(&self) -> vk::BufferImageCopy {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(WHOLE.aspect_mask).layer_count(1);
        vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.extent)
    }

    unsafe fn record_barrier(&self, list: vk::CommandBuffer, old_layout: vk::ImageLayout) {
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
            .old_layout(old_layout)
            .new_layout(vk::ImageLayout::GENERAL)
            .image(self.image)
            .subresource_range(WHOLE);
        let stages = vk::PipelineStageFlags::TRANSFER | vk::PipelineStageFlags::COMPUTE_SHADER;
        // SAFETY: the caller's.
        unsafe { self.api.cmd_pipeline_barrier(list, stages, stages, Default::default(), &[], &[], &[barrier]) };
    }
}

impl Drop for DeviceImage<'_> {
    fn drop(&mut self) {
        // SAFETY: its job was never submitted, or has finished.
        unsafe {
            self.api.destroy_sampler(self.sampler, None);
            self.api.destroy_image_view(self.view, None);
            self.api.destroy_image(self.image, None);
            self.api.free_memory(self.memory, None);
        }
    }
}
