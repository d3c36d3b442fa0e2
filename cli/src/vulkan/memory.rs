//! Buffers in the device's own memory, and the way to and from them.

use super::device::Device;
use super::error::{Called, Result};
use super::queue::{self, Batch};
use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};

/// Makes a buffer in the first kind of memory in `preferred` that it can live in.
fn create(device: &Device, bytes: u64, preferred: &[Memory]) -> Result<(vk::Buffer, vk::DeviceMemory)> {
    let (api, gpu) = (&device.api, device.gpu);
    let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    // Vulkan has no empty buffer.
    let info = vk::BufferCreateInfo::default().size(bytes.max(4)).usage(usage);
    // SAFETY: every create info outlives its call, and the memory meets the buffer's requirements.
    unsafe {
        let buffer = device.own(api.create_buffer(&info, None).called("vkCreateBuffer")?, ash::Device::destroy_buffer);
        let needs = api.get_buffer_memory_requirements(buffer);
        let offered = gpu.instance.api.get_physical_device_memory_properties(gpu.physical);
        let find = |&flags: &Memory| {
            (0..).zip(offered.memory_types_as_slice()).find(|(index, ty)| {
                let fits = needs.size <= offered.memory_heaps[ty.heap_index as usize].size;
                needs.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(flags) && fits
            })
        };
        let (index, _) = preferred
            .iter()
            .find_map(find)
            .ok_or_else(|| gpu.lacks(format!("memory for a buffer of {bytes} bytes")))?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        let memory = device.own(api.allocate_memory(&info, None).called("vkAllocateMemory")?, ash::Device::free_memory);
        api.bind_buffer_memory(buffer, memory, 0).called("vkBindBufferMemory")?;
        Ok((buffer, memory))
    }
}

pub(super) fn device_buffer(device: &Device, bytes: u64) -> Result<vk::Buffer> {
    create(device, bytes, &[Memory::DEVICE_LOCAL, Memory::empty()]).map(|(buffer, _)| buffer)
}

/// A mapped buffer that every transfer goes through, piece by piece: the host cannot map a discrete GPU's memory.
pub(super) struct Staging {
    buffer: vk::Buffer,
    mapped: *mut u8,
    bytes: usize,
    batch: [Batch; 1],
}

impl Staging {
    const MOST_BYTES: u64 = 8 << 20;

    pub fn new(device: &Device, largest_transfer: u64) -> Result<Self> {
        let bytes = largest_transfer.clamp(4, Self::MOST_BYTES);
        let mappable = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let (buffer, memory) = create(device, bytes, &[mappable | Memory::HOST_CACHED, mappable])?;
        // SAFETY: the memory is host-visible and at least this long.
        let mapped = unsafe {
            let mapped =
                device.api.map_memory(memory, 0, bytes, Default::default()).called("vkMapMemory")?.cast::<u8>();
            mapped.write_bytes(0, bytes as usize);
            mapped
        };
        Ok(Self { buffer, mapped, bytes: bytes as usize, batch: [Batch::new(device)?] })
    }

    /// Writes the first `bytes` of a buffer. `fill` is given the offset of each piece, and the room for it.
    pub fn upload(
        &mut self,
        device: &Device,
        buffer: vk::Buffer,
        bytes: u64,
        fill: &mut dyn FnMut(u64, &mut [u8]) -> Result,
    ) -> Result {
        for offset in (0..bytes).step_by(self.bytes) {
            let size = (bytes - offset).min(self.bytes as u64);
            fill(offset, &mut self.contents()[..size as usize])?;
            self.copy(device, self.buffer, buffer, vk::BufferCopy { src_offset: 0, dst_offset: offset, size })?;
        }
        Ok(())
    }

    /// Reads the first `bytes` of a buffer.
    pub fn download(&mut self, device: &Device, buffer: vk::Buffer, bytes: u64) -> Result<Vec<u8>> {
        let mut contents = Vec::with_capacity(bytes as usize);
        for offset in (0..bytes).step_by(self.bytes) {
            let size = (bytes - offset).min(self.bytes as u64);
            self.copy(device, buffer, self.buffer, vk::BufferCopy { src_offset: offset, dst_offset: 0, size })?;
            contents.extend_from_slice(&self.contents()[..size as usize]);
        }
        Ok(contents)
    }

    fn contents(&mut self) -> &mut [u8] {
        // SAFETY: the mapping is this long and initialised, and every copy has been waited for.
        unsafe { std::slice::from_raw_parts_mut(self.mapped, self.bytes) }
    }

    fn copy(&self, device: &Device, from: vk::Buffer, to: vk::Buffer, region: vk::BufferCopy) -> Result {
        // SAFETY: the region is inside both buffers.
        let copy = |commands| unsafe { device.api.cmd_copy_buffer(commands, from, to, &[region]) };
        self.batch[0].record(device, copy)?;
        queue::run(device, &self.batch, &mut |_| {})
    }
}
