//! Runs compute shaders on a Vulkan driver.

use std::ffi::CString;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use ash::vk;
use spvlower_cli::vulkan::{self, Gpu, SubgroupRequest};
use spvlower_core::Module;

use crate::device::Device;
use crate::image::{self, DeviceImage};
use crate::{Buffer, Dispatch, Driver, Passing, module};

const TIMEOUT: Duration = Duration::from_secs(60);

impl Dispatch {
    /// Runs a valid module's first entry point on the system's driver, and returns the bytes of each buffer afterwards.
    pub fn run(&self, words: &[u32]) -> Result<Vec<Vec<u8>>> {
        self.run_on(Driver::Vulkan, words)
    }

    /// [`Dispatch::run`] on a chosen driver.
    pub fn run_on(&self, driver: Driver, words: &[u32]) -> Result<Vec<Vec<u8>>> {
        self.with_job(&*Device::lock(driver)?, words, SubgroupRequest::default(), Job::run)
    }

    /// [`Dispatch::run`] on any device, with only the features that the module's reflection asks for.
    ///
    /// If the device cannot run the module, the error is a [`vulkan::Error::Lacks`].
    pub fn run_on_gpu(&self, gpu: &Gpu, module: &Module) -> Result<Vec<Vec<u8>>> {
        let logical = vulkan::Device::new(gpu, [module].into_iter())?;
        let subgroups = logical.fit(module, module.entry_points().next().context("no entry point")?)?;
        for buffer in &self.buffers {
            let need = match &buffer.passing {
                Passing::Address(_) if gpu.target().version().minor() < 5 => "Vulkan 1.2's device addresses".into(),
                Passing::Image(wanted) if !image::is_offered(gpu, wanted) => format!("images of {:?}", wanted.format),
                _ => continue,
            };
            return Err(vulkan::Error::Lacks { device: gpu.name(), need }.into());
        }
        self.with_job(&Device::on(gpu, &logical), module.words(), subgroups, Job::run)
    }

    /// Compares the bytes of each buffer after a run with what is expected.
    pub fn compare(&self, results: &[Vec<u8>]) -> Result<()> {
        self.buffers.iter().zip(results).try_for_each(|(buffer, bytes)| buffer.compare(bytes))
    }

    /// Runs it so many times on the same buffers, and returns the time of the quickest run.
    pub fn time(&self, words: &[u32], runs: usize) -> Result<Duration> {
        self.with_job(&*Device::lock(Driver::Vulkan)?, words, SubgroupRequest::default(), |job, commands| {
            (0..runs).try_fold(Duration::MAX, |least, _| {
                let start = Instant::now();
                job.submit(commands)?;
                Ok(least.min(start.elapsed()))
            })
        })
    }

    fn with_job<'a, T>(
        &self,
        device: &'a Device,
        words: &[u32],
        subgroups: SubgroupRequest,
        action: impl FnOnce(&Job<'a>, vk::CommandBuffer) -> Result<T>,
    ) -> Result<T> {
        let mut job = Job::new(device);
        job.upload(&self.buffers)?;
        job.compile(words, subgroups, &self.buffers)?;
        let commands = job.record(self)?;
        action(&job, commands)
    }
}

struct MappedBuffer<'a> {
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    bytes: *mut u8,
    size: usize,
    /// The image that it fills, if it is passed as one.
    image: Option<DeviceImage<'a>>,
}

/// Everything that one dispatch creates. A handle is null until then, which Vulkan's destructors accept.
struct Job<'a> {
    device: &'a Device,
    buffers: Vec<MappedBuffer<'a>>,
    module: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    descriptors: vk::DescriptorPool,
    commands: vk::CommandPool,
    fence: vk::Fence,
}

/// The binding and the type of each of a buffer's descriptors.
fn descriptors(buffer: &Buffer) -> impl Iterator<Item = (u32, vk::DescriptorType)> {
    let ty = match &buffer.passing {
        Passing::Storage => Some(vk::DescriptorType::STORAGE_BUFFER),
        Passing::Uniform => Some(vk::DescriptorType::UNIFORM_BUFFER),
        Passing::Address(_) => None,
        Passing::Image(image) if image.is_storage => Some(vk::DescriptorType::STORAGE_IMAGE),
        Passing::Image(_) => Some(vk::DescriptorType::COMBINED_IMAGE_SAMPLER),
    };
    buffer.bindings.iter().filter_map(move |&binding| Some((binding, ty?)))
}

impl<'a> Job<'a> {
    fn new(device: &'a Device) -> Self {
        Self {
            device,
            buffers: Vec::new(),
            module: Default::default(),
            set_layout: Default::default(),
            layout: Default::default(),
            pipeline: Default::default(),
            descriptors: Default::default(),
            commands: Default::default(),
            fence: Default::default(),
        }
    }

    fn upload(&mut self, buffers: &[Buffer]) -> Result<()> {
        let api = &self.device.api;
        for (contents, passing) in buffers.iter().map(|buffer| (buffer.bytes(), &buffer.passing)) {
            let mut flags = vk::MemoryAllocateFlagsInfo::default();
            let usage = match passing {
                Passing::Storage => vk::BufferUsageFlags::STORAGE_BUFFER,
                Passing::Uniform => vk::BufferUsageFlags::UNIFORM_BUFFER,
                Passing::Address(_) => {
                    flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
                    vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS
                }
                Passing::Image(_) => vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST,
            };
            let size = contents.len();
            // SAFETY: the mapping is host-visible and at least `size` bytes long.
            unsafe {
                let buffer =
                    api.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None)?;
                let needs = api.get_buffer_memory_requirements(buffer);
                let mut allocation = vk::MemoryAllocateInfo::default()
                    .allocation_size(needs.size)
                    .memory_type_index(self.device.host_memory(needs.memory_type_bits)?);
                // Vulkan 1.0 does not know this struct.
                if !flags.flags.is_empty() {
                    allocation = allocation.push_next(&mut flags);
                }
                let memory = api.allocate_memory(&allocation, None)?;
                api.bind_buffer_memory(buffer, memory, 0)?;
                let bytes = api.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
                bytes.copy_from_nonoverlapping(contents.as_ptr(), size);
                let image = match passing {
                    Passing::Image(image) => Some(DeviceImage::new(self.device, image, buffer)?),
                    _ => None,
                };
                self.buffers.push(MappedBuffer { buffer, memory, bytes, size, image });
            }
        }
        Ok(())
    }

    fn compile(&mut self, words: &[u32], subgroups: SubgroupRequest, buffers: &[Buffer]) -> Result<()> {
        let api = &self.device.api;
        let compute = vk::ShaderStageFlags::COMPUTE;
        let bindings: Vec<_> = (buffers.iter())
            .flat_map(descriptors)
            .map(|(binding, ty)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(binding)
                    .descriptor_type(ty)
                    .descriptor_count(1)
                    .stage_flags(compute)
            })
            .collect();
        let push = [vk::PushConstantRange::default().stage_flags(compute).size(128)];
        let name = CString::new(module::entry_point(words)?)?;
        let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        let mut stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).name(&name);
        if subgroups.is_full {
            stage.flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
        }
        if let Some(size) = subgroups.size {
            required.required_subgroup_size = size;
            stage = stage.push_next(&mut required);
        }
        // SAFETY: the module is valid, and every create info outlives its call.
        unsafe {
            self.module = api.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            self.set_layout = api.create_descriptor_set_layout(&info, None)?;
            let sets = [self.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
            self.layout = api.create_pipeline_layout(&info, None)?;
            let info = vk::ComputePipelineCreateInfo::default().stage(stage.module(self.module)).layout(self.layout);
            self.pipeline = (api.create_compute_pipelines(vk::PipelineCache::null(), &[info], None))
                .map_err(|(_, error)| anyhow!("the driver refused the pipeline: {error}"))?[0];
        }
        Ok(())
    }

    fn bind(&mut self, buffers: &[Buffer]) -> Result<vk::DescriptorSet> {
        let api = &self.device.api;
        // A pool cannot be empty.
        let types = buffers.iter().flat_map(descriptors).map(|(_, ty)| ty).chain([vk::DescriptorType::STORAGE_BUFFER]);
        let sizes: Vec<_> = types.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let layouts = [self.set_layout];
        // SAFETY: the set has each binding of each uploaded buffer.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            self.descriptors = api.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.descriptors).set_layouts(&layouts);
            let set = api.allocate_descriptor_sets(&info)?[0];
            for (buffer, mapped) in buffers.iter().zip(&self.buffers) {
                let whole = [vk::DescriptorBufferInfo::default().buffer(mapped.buffer).range(vk::WHOLE_SIZE)];
                let image = mapped.image.as_ref().map(|image| [image.descriptor()]);
                let write = vk::WriteDescriptorSet::default().dst_set(set);
                let write = image.as_ref().map_or(write.buffer_info(&whole), |image| write.image_info(image));
                let writes: Vec<_> =
                    descriptors(buffer).map(|(binding, ty)| write.dst_binding(binding).descriptor_type(ty)).collect();
                api.update_descriptor_sets(&writes, &[]);
            }
            Ok(set)
        }
    }

    /// The push constants, with the addresses of the uploaded buffers.
    fn push_bytes(&self, dispatch: &Dispatch) -> Vec<u8> {
        let mut pushed = Dispatch { groups: dispatch.groups, push: dispatch.push.clone(), buffers: Vec::new() };
        for (buffer, mapped) in dispatch.buffers.iter().zip(&self.buffers) {
            if let Passing::Address(field) = buffer.passing {
                let info = vk::BufferDeviceAddressInfo::default().buffer(mapped.buffer);
                // SAFETY: the buffer and its memory were made to have an address.
                pushed.push[field].1 = unsafe { self.device.api.get_buffer_device_address(&info) };
            }
        }
        pushed.push_bytes()
    }

    fn record(&mut self, dispatch: &Dispatch) -> Result<vk::CommandBuffer> {
        let set = self.bind(&dispatch.buffers)?;
        let api = &self.device.api;
        let [x, y, z] = dispatch.groups;
        let push = self.push_bytes(dispatch);
        let images = || self.buffers.iter().flat_map(|mapped| &mapped.image);
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE | vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        // SAFETY: all that the commands use lives as long as the job.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.device.family);
            self.commands = api.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.commands).command_buffer_count(1);
            let list = api.allocate_command_buffers(&info)?[0];
            api.begin_command_buffer(list, &Default::default())?;
            images().for_each(|image| image.record_upload(list));
            api.cmd_bind_pipeline(list, vk::PipelineBindPoint::COMPUTE, self.pipeline);
            api.cmd_bind_descriptor_sets(list, vk::PipelineBindPoint::COMPUTE, self.layout, 0, &[set], &[]);
            if !push.is_empty() {
                api.cmd_push_constants(list, self.layout, vk::ShaderStageFlags::COMPUTE, 0, &push);
            }
            api.cmd_dispatch(list, x, y, z);
            images().for_each(|image| image.record_download(list));
            let writers = vk::PipelineStageFlags::COMPUTE_SHADER | vk::PipelineStageFlags::TRANSFER;
            api.cmd_pipeline_barrier(
                list,
                writers,
                vk::PipelineStageFlags::HOST,
                Default::default(),
                &[to_host],
                &[],
                &[],
            );
            api.end_command_buffer(list)?;
            self.fence = api.create_fence(&Default::default(), None)?;
            Ok(list)
        }
    }

    fn run(&self, list: vk::CommandBuffer) -> Result<Vec<Vec<u8>>> {
        self.submit(list)?;
        // SAFETY: each allocation is mapped with this size, and the device has finished with it.
        let read = |buffer: &MappedBuffer| unsafe { std::slice::from_raw_parts(buffer.bytes, buffer.size) }.to_vec();
        Ok(self.buffers.iter().map(read).collect())
    }

    fn submit(&self, list: vk::CommandBuffer) -> Result<()> {
        let api = &self.device.api;
        // SAFETY: no other thread has the device, and no earlier submission is pending.
        unsafe {
            api.reset_fences(&[self.fence])?;
            api.queue_submit(self.device.queue, &[vk::SubmitInfo::default().command_buffers(&[list])], self.fence)?;
            if let Err(error) = api.wait_for_fences(&[self.fence], true, TIMEOUT.as_nanos() as u64) {
                // The device may still be using the job's memory, and it runs nothing else until it is done.
                eprintln!("a dispatch did not finish: {error}");
                std::process::abort();
            }
        }
        Ok(())
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        let api = &self.device.api;
        // SAFETY: the job was never submitted, or its fence has been signalled.
        unsafe {
            api.destroy_fence(self.fence, None);
            api.destroy_command_pool(self.commands, None);
            api.destroy_descriptor_pool(self.descriptors, None);
            api.destroy_pipeline(self.pipeline, None);
            api.destroy_pipeline_layout(self.layout, None);
            api.destroy_descriptor_set_layout(self.set_layout, None);
            api.destroy_shader_module(self.module, None);
            for mapped in &self.buffers {
                api.destroy_buffer(mapped.buffer, None);
                api.free_memory(mapped.memory, None);
            }
        }
    }
}
