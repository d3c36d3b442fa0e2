//! The target's stated limits.

use super::layer::Interface;
use crate::base::{Error, Result, Show, Sink, fail};
use crate::lower::values::ValueMap;
use crate::options::Scalars;
use crate::reflect::{Binding, BindingKind, EntryRow};
use crate::target::{Capability, Target};

const SIZE_OPTION: &str = "choose another with the option `workgroup_size` (--workgroup-size)";

pub(in crate::lower) fn check_workgroup_size(values: &ValueMap, kernel: &[u8], size: Option<[u32; 3]>) -> Result {
    let (reporter, target) = (values.reporter, &values.b.target);
    let Some(size) = size else {
        let cause = "the workgroup size of @{} is not known: set the option `workgroup_size` (--workgroup-size)\n\
                     or give the kernel a `known_block_size`";
        return if target.is_opencl() { Ok(()) } else { fail!(reporter, Unsupported, cause, kernel) };
    };
    let invocations = size.iter().fold(1u64, |all, &size| all.saturating_mul(size.into()));
    if invocations == 0 || invocations > i32::MAX as u64 {
        return fail!(reporter, Usage, "a workgroup cannot have {} invocations", invocations);
    }
    let axes = &["workgroup size in x", "workgroup size in y", "workgroup size in z"];
    for ((&size, &most), axis) in size.iter().zip(&target.limits.workgroup_size).zip(axes) {
        check_limit(values, axis, size.into(), most, SIZE_OPTION)?;
    }
    check_limit(values, "invocations per workgroup", invocations, target.limits.workgroup_invocations, SIZE_OPTION)
}

/// Checks that a pipeline can have subgroups of this size.
pub(in crate::lower) fn check_subgroup_size(values: &ValueMap, size: u32) -> Result {
    let (reporter, target) = (values.reporter, &values.b.target);
    let cause = "the kernel assumes subgroups of {}, but those of {} have {} {}";
    match (target.limits.min_subgroup_size, target.limits.max_subgroup_size) {
        _ if !size.is_power_of_two() => {
            fail!(reporter, Usage, "the size of a subgroup is a power of two, and {} is not", size)
        }
        (least, _) if size < least => fail!(reporter, Limit, cause, size, target, "at least", least),
        (_, most @ 1..) if size > most => fail!(reporter, Limit, cause, size, target, "at most", most),
        _ => Ok(()),
    }
}

/// A limit of 0 is not stated.
fn check_limit(values: &ValueMap, what: &str, needed: u64, limit: u32, way_out: &str) -> Result {
    if limit == 0 || needed <= limit.into() {
        return Ok(());
    }
    exceed(values, what, needed, limit, &way_out)
}

fn exceed(values: &ValueMap, what: &str, needed: u64, limit: u32, way_out: &dyn Show) -> Result {
    let cause = "{}: the kernel needs {}, and the limit of {} is {}\n{}";
    Err(values.reporter.fail(Error::Limit, cause, &[&what, &needed, &values.b.target, &limit, way_out]))
}

/// The ways to do with fewer storage buffers that are open to a kernel.
struct FewerBuffers<'t> {
    target: &'t Target,
    scalars: Scalars,
}

impl Show for FewerBuffers<'_> {
    fn show(&self, out: &mut dyn Sink) {
        if self.scalars == Scalars::Buffer {
            out.put(b"push the scalars with the option `scalars` (--scalars push); ");
        }
        if self.target.allows(Capability::PhysicalStorageBufferAddresses) {
            out.put(b"pass memrefs by address, in `#spirv.storage_class<PhysicalStorageBuffer>`; ");
        }
        out.put(
            b"make several memrefs a `memref.subview` or `memref.view` of one argument; \
              or put small ones that are only read in `#spirv.storage_class<Uniform>`",
        );
    }
}

impl Interface<'_> {
    pub(super) fn check_limits(&self, entry: &EntryRow) -> Result {
        let (values, limits) = (self.values, &self.b.target.limits);
        check_limit(values, "bytes of workgroup memory", entry.workgroup_memory_bytes, limits.workgroup_memory, "")?;
        let way_out = "put them in a uniform buffer with the option `scalars` (--scalars uniform)";
        check_limit(
            values,
            "bytes of push constants",
            entry.push_constant_bytes.into(),
            limits.push_constant_bytes,
            way_out,
        )?;
        self.check_bindings(self.reflection.bindings.list(entry.bindings))?;
        entry.subgroup_size.map_or(Ok(()), |size| check_subgroup_size(values, size))
    }

    fn check_bindings(&self, bindings: &[Binding]) -> Result {
        let (values, limits) = (self.values, &self.b.target.limits);
        let can_share = self.function.argument_abis.len > 0;
        let (mut storage, mut uniform, mut sampled_images, mut storage_images) = (0, 0, 0, 0);
        for (n, binding) in bindings.iter().enumerate() {
            // A size that comes with the dispatch is the host's to check.
            let (set, number, bytes) = (binding.set, binding.binding, binding.bytes.unwrap_or(0));
            let mut earlier = bindings.iter().take(if can_share { n } else { 0 });
            let sharer = earlier.find(|other| (other.set, other.binding) == (set, number));
            if let Some(other) = sharer.filter(|other| other.kind != binding.kind || other.image != binding.image) {
                let template = match other.image.or(binding.image) {
                    None => "a uniform buffer and a storage buffer are both at set {}, binding {}",
                    Some(_) => "an image and a memref of another type are both at set {}, binding {}",
                };
                return fail!(self.reporter, Invalid, template, set, number);
            }
            check_limit(
                values,
                "descriptor sets",
                u64::from(set) + 1,
                limits.descriptor_sets,
                "use a lower set number",
            )?;
            match binding.kind {
                BindingKind::StorageBuffer => {
                    storage += u64::from(sharer.is_none());
                    check_limit(values, "buffer range in bytes", bytes, limits.buffer_range, "")?;
                }
                BindingKind::UniformBuffer => {
                    uniform += u64::from(sharer.is_none());
                    let way_out = "make it a storage buffer";
                    check_limit(values, "uniform buffer range in bytes", bytes, limits.uniform_buffer_range, way_out)?;
                }
                BindingKind::CombinedImageSampler => sampled_images += u64::from(sharer.is_none()),
                BindingKind::StorageImage => storage_images += u64::from(sharer.is_none()),
                BindingKind::Pointer => {}
            }
        }
        if limits.storage_buffers != 0 && storage > limits.storage_buffers.into() {
            let ways_out = FewerBuffers { target: &self.b.target, scalars: self.options.scalars };
            return exceed(values, "storage buffers", storage, limits.storage_buffers, &ways_out);
        }
        check_limit(values, "sampled images", sampled_images, limits.sampled_images, "pass some as buffers")?;
        check_limit(values, "storage images", storage_images, limits.storage_images, "pass some as buffers")?;
        check_limit(values, "uniform buffers", uniform, limits.uniform_buffers, "")
    }
}
