//! Names for modules that are kept on disk.

use crate::base::Enumerated;
use crate::target::Workaround;
use crate::{Bound, DeviceLimits, Entry, Options, Target};
use blake2::{Blake2s256, digest::FixedOutput, digest::Update};

/// Identifies this build of the library. It changes whenever the bytes of a module can.
pub const BUILD_ID: u64 = match u64::from_str_radix(env!("SPVLOWER_BUILD_ID"), 16) {
    Ok(id) => id,
    Err(_) => panic!("build.rs gives a hexadecimal number"),
};

/// A digest of the source, the options with their target, and [`BUILD_ID`]: equal keys mean equal modules.
///
/// It is BLAKE2s-256, so that a downloaded kernel cannot be made to take another's place in a cache.
pub fn cache_key(source: &[u8], options: &Options) -> [u8; 32] {
    // Without `..`, so that a new option cannot be left out.
    let Options {
        target,
        entry,
        workgroup_size,
        bound,
        scalars,
        no_alias,
        may_alias,
        subgroup_size,
        fastmath,
        narrow_floats,
        f64,
        asserts,
        dynamic_shared_memory,
        debug_info,
        bool_bits,
        index_bits,
        type_rules,
        no_narrow_emulation,
        assertions_before,
    } = *options;
    let mut key = Key::default();
    key.number(BUILD_ID);
    key.text(source);
    key.number(target.is_some().into());
    target.inspect(|target| key.target(target));
    match entry {
        Entry::All => key.number(0),
        Entry::Only => key.number(1),
        Entry::Named(name) => {
            key.number(2);
            key.text(name.as_bytes());
        }
    }
    key.list(workgroup_size.as_slice().as_flattened());
    key.number(bound.len() as u64);
    bound.iter().for_each(|bind| key.bind(bind.argument, bind.value));
    key.list(may_alias);
    key.list(&[scalars as u32, fastmath.bits(), narrow_floats as u32, bool_bits as u32, index_bits as u32]);
    key.list(&[type_rules as u32, no_narrow_emulation.into(), no_alias.into()]);
    key.list(&[f64 as u32, asserts as u32, debug_info.into(), assertions_before]);
    key.list(subgroup_size.as_slice());
    key.list(dynamic_shared_memory.as_slice());
    key.0.finalize_fixed().into()
}

/// Whatever varies in length starts with its length, so that different requests never give the same bytes.
#[derive(Default)]
struct Key(Blake2s256);

impl Key {
    fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn number(&mut self, number: u64) {
        self.bytes(&number.to_le_bytes());
    }

    fn text(&mut self, text: &[u8]) {
        self.number(text.len() as u64);
        self.bytes(text);
    }

    fn list(&mut self, numbers: &[u32]) {
        self.number(numbers.len() as u64);
        numbers.iter().for_each(|&number| self.number(number.into()));
    }

    fn bind(&mut self, argument: u32, value: Bound) {
        let (kind, number, sizes) = match value {
            Bound::Shape(sizes) => (0, sizes.len() as u64, sizes),
            Bound::Integer(integer) => (1, integer as u64, &[][..]),
            Bound::Float(float) => (2, float.to_bits(), &[][..]),
        };
        self.list(&[argument, kind]);
        self.number(number);
        sizes.iter().for_each(|&size| self.number(size as u64));
    }

    fn target(&mut self, target: &Target) {
        let DeviceLimits {
            workgroup_memory,
            workgroup_invocations,
            workgroup_size: [x, y, z],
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
        } = target.limits;
        self.list(&[target.version().minor(), workgroup_memory, workgroup_invocations, x, y, z, push_constant_bytes]);
        self.list(&[storage_buffers, buffer_range, min_subgroup_size, max_subgroup_size]);
        self.list(&[uniform_buffers, uniform_buffer_range, descriptor_sets, sampled_images, storage_images]);
        self.list(&[no_workgroup_int64_atomics.into(), f16_modes_tied_to_f64.into()]);
        Workaround::VARIANTS.iter().for_each(|&workaround| self.number(target.needs(workaround).into()));
        target.features().capabilities().for_each(|capability| self.text(capability.name().as_bytes()));
        target.features().extensions().for_each(|extension| self.text(extension.name().as_bytes()));
        self.text(b"");
    }
}
