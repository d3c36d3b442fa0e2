//! The numbers that bound what a device can run.

/// A device's limits. Zero means that a limit is not stated, and so not enforced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DeviceLimits {
    /// Bytes of workgroup memory for one kernel.
    pub workgroup_memory: u32,
    /// Invocations in one workgroup.
    pub workgroup_invocations: u32,
    /// The size of a workgroup along each axis.
    pub workgroup_size: [u32; 3],
    /// Bytes of push constants.
    pub push_constant_bytes: u32,
    /// Storage buffers that one kernel can bind.
    pub storage_buffers: u32,
    /// Bytes of one storage buffer.
    pub buffer_range: u32,
    /// The least size that a subgroup can have.
    pub min_subgroup_size: u32,
    /// The greatest size that a subgroup can have.
    pub max_subgroup_size: u32,
    /// Uniform buffers that one kernel can bind.
    pub uniform_buffers: u32,
    /// Bytes of one uniform buffer.
    pub uniform_buffer_range: u32,
    /// Descriptor sets that one kernel can bind. Their numbers start at 0.
    pub descriptor_sets: u32,
    /// Images that one kernel can bind with a sampler.
    pub sampled_images: u32,
    /// Storage images that one kernel can bind.
    pub storage_images: u32,
    /// `Int64Atomics` holds only for buffers.
    pub no_workgroup_int64_atomics: bool,
    /// f16 cannot have a rounding or subnormal mode that f64 lacks, so a module with both types asks for neither mode.
    pub f16_modes_tied_to_f64: bool,
}

crate::base::persist!(DeviceLimits {
    workgroup_memory,
    workgroup_invocations,
    workgroup_size,
    push_constant_bytes,
    storage_buffers,
    buffer_range,
    min_subgroup_size,
    max_subgroup_size,
    uniform_buffers,
    uniform_buffer_range,
    descriptor_sets,
    sampled_images,
    storage_images,
    no_workgroup_int64_atomics,
    f16_modes_tied_to_f64,
});
