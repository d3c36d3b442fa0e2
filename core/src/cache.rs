//! Names for modules and plans that are kept on disk.

use crate::base::{Enumerated, Persist, Sink, Writer};
use crate::target::Workaround;
use crate::{Bound, Entry, Options, Target};
use blake2::Blake2sVarCore;
use blake2::digest::core_api::{Buffer, UpdateCore, VariableOutputCore};
#[cfg(feature = "plan")]
use core::sync::atomic::{AtomicBool, AtomicU8, Ordering};

/// Identifies this build of the library. It changes with any change to the code that lowers, plans, saves or loads.
pub const BUILD_ID: u64 = match u64::from_str_radix(env!("SPVLOWER_BUILD_ID"), 16) {
    Ok(id) => id,
    Err(_) => panic!("build.rs gives a hexadecimal number"),
};

/// The name of a module or a plan in a cache.
pub type CacheKey = [u8; 32];

/// A digest of the source, the options with their target, and [`BUILD_ID`]: equal keys mean equal modules.
///
/// It is BLAKE2s-256, so that a downloaded kernel cannot be made to take another's place in a cache.
pub fn cache_key(source: &[u8], options: &Options) -> CacheKey {
    key_of(source, &[0; 32], options)
}

/// The key of a program that `history` has made of `source`.
pub(crate) fn key_of(source: &[u8], history: &[u8; 32], options: &Options) -> CacheKey {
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
    let mut key = Digest::default();
    key.number(BUILD_ID);
    key.text(source);
    key.put(history);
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
    key.finish()
}

/// Whatever varies in length starts with its length, so that different requests never give the same bytes.
pub(crate) struct Digest {
    state: Blake2sVarCore,
    /// What is not hashed yet. The last block is hashed differently, so it waits here even if it is full. The crate has
    /// such a buffer too, but the optimiser cannot always remove its checks, which could panic.
    pending: heapless::Vec<u8, BLOCK>,
}

const BLOCK: usize = 64;

impl Default for Digest {
    fn default() -> Self {
        Self { state: Blake2sVarCore::new_with_params(&[], &[], 0, 32), pending: heapless::Vec::new() }
    }
}

impl Sink for Digest {
    fn put(&mut self, mut bytes: &[u8]) {
        while let [byte, rest @ ..] = bytes {
            if let Some(block) = self.pending.first_chunk::<BLOCK>() {
                self.state.update_blocks(&[(*block).into()]);
                self.pending.clear();
            }
            bytes = match bytes.split_first_chunk::<BLOCK>().filter(|_| self.pending.is_empty()) {
                Some((block, rest)) => {
                    self.pending = heapless::Vec::from_array(*block);
                    rest
                }
                None => {
                    let _ = self.pending.push(*byte);
                    rest
                }
            };
        }
    }
}

impl Digest {
    pub fn finish(mut self) -> [u8; 32] {
        let (mut last, mut buffer, mut digest) = ([0; BLOCK], Buffer::<Blake2sVarCore>::default(), Default::default());
        last.iter_mut().zip(&self.pending).for_each(|(slot, &byte)| *slot = byte);
        buffer.set(last.into(), self.pending.len().min(BLOCK));
        self.state.finalize_variable_core(&mut buffer, &mut digest);
        digest.into()
    }

    pub fn number(&mut self, number: u64) {
        self.put(&number.to_le_bytes());
    }

    pub fn text(&mut self, text: &[u8]) {
        self.number(text.len() as u64);
        self.put(text);
    }

    pub fn list(&mut self, numbers: &[u32]) {
        self.number(numbers.len() as u64);
        numbers.iter().for_each(|&number| self.number(number.into()));
    }

    fn bind(&mut self, argument: u32, value: Bound) {
        let (kind, number, sizes) = match value {
            Bound::Shape(sizes) => (0, sizes.len() as u64, sizes),
            Bound::Integer(integer) => (1, integer as u64, &[][..]),
            Bound::Float(float) => (2, float.to_bits(), &[][..]),
            Bound::Offset(offset) => (3, offset as u64, &[][..]),
            Bound::Strides(strides) => (4, strides.len() as u64, strides),
            Bound::Address(address) => (5, address, &[][..]),
        };
        self.list(&[argument, kind]);
        self.number(number);
        sizes.iter().for_each(|&size| self.number(size as u64));
    }

    fn target(&mut self, target: &Target) {
        Writer::write(self, &|out| (target.version(), target.limits).save(out));
        Workaround::VARIANTS.iter().for_each(|&workaround| self.number(target.needs(workaround).into()));
        target.features().capabilities().for_each(|capability| self.text(capability.name().as_bytes()));
        target.features().extensions().for_each(|extension| self.text(extension.name().as_bytes()));
        self.text(b"");
    }
}

/// A digest that is computed when it is first needed. If several threads do that at once, they store the same bytes.
#[cfg(feature = "plan")]
#[derive(Default)]
pub(crate) struct OnceDigest {
    bytes: [AtomicU8; 32],
    is_known: AtomicBool,
}

#[cfg(feature = "plan")]
impl OnceDigest {
    pub fn get_or_compute(&self, compute: &dyn Fn() -> [u8; 32]) -> [u8; 32] {
        if !self.is_known.load(Ordering::Acquire) {
            self.bytes.iter().zip(compute()).for_each(|(kept, byte)| kept.store(byte, Ordering::Relaxed));
            self.is_known.store(true, Ordering::Release);
        }
        self.bytes.each_ref().map(|byte| byte.load(Ordering::Relaxed))
    }

    pub fn forget(&mut self) {
        *self.is_known.get_mut() = false;
    }
}

#[cfg(test)]
mod tests {
    use super::{Digest, Sink};

    #[test]
    fn a_digest_is_blake2s_however_its_input_is_cut() {
        let bytes: [u8; 200] = core::array::from_fn(|n| n as u8);
        for length in 0..=bytes.len() {
            let wanted = <blake2::Blake2s256 as blake2::Digest>::digest(&bytes[..length]);
            for piece in [1, 7, 63, 64, 65, 200] {
                let mut digest = Digest::default();
                bytes[..length].chunks(piece).for_each(|piece| digest.put(piece));
                assert_eq!(digest.finish(), wanted[..], "{length} bytes in pieces of {piece}");
            }
        }
    }
}
