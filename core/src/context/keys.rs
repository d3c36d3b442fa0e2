//! The cache keys of programs that were parsed or built.

use super::Program;
use crate::Options;
use crate::base::Sink;
use crate::cache::{CacheKey, Digest, key_of};

impl Program<'_> {
    /// The key of the module that [`Context::lower`](crate::Context::lower) makes with these options.
    ///
    /// For a program that was only parsed, it is the [`cache_key`](crate::cache_key) of its source. One from a
    /// [`Builder`](crate::Builder) has the same key whenever it is built by the same calls.
    pub fn cache_key(&self, options: &Options) -> CacheKey {
        key_of(self.source(), &self.history, options)
    }

    /// Gives the program other keys, since a pass changes it.
    pub(super) fn record_change(&mut self, pass: &str) {
        let mut digest = Digest::default();
        digest.put(&self.history);
        digest.text(pass.as_bytes());
        self.history = digest.finish();
        #[cfg(feature = "plan")]
        self.fingerprint.forget();
    }
}

#[cfg(feature = "plan")]
impl Program<'_> {
    /// The key of the plan that [`Context::plan`](crate::Context::plan) makes with these options.
    ///
    /// It covers every value that the options give, whether the plan depends on it or not. Large constants count by a
    /// checksum that is about as quick as reading them: it notices a change, but not one that was made to deceive it.
    pub fn plan_cache_key(&self, options: &crate::PlanOptions) -> CacheKey {
        // Without `..`, so that a new option cannot be left out.
        let crate::PlanOptions { compile, inputs, groups, keep_mlir, f16_tensors } = *options;
        let mut key = Digest::default();
        key.put(&key_of(&[], &self.fingerprint(), &compile));
        key.list(groups.as_slice().as_flattened());
        key.list(&[keep_mlir.into(), f16_tensors.into()]);
        for &crate::Input { shape, values } in inputs {
            key.list(&[shape.is_some().into(), values.is_some().into(), shape.map_or(0, <[_]>::len) as u32]);
            shape.unwrap_or(&[]).iter().for_each(|&size| key.number(size as u64));
            key.text(values.unwrap_or(&[]));
        }
        key.finish()
    }

    /// Tells this program from any other.
    pub(super) fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint.get_or_compute(&|| self.digest())
    }

    /// Large constants get a checksum, since BLAKE2s would take far longer over a model's weights than planning does.
    fn digest(&self) -> [u8; 32] {
        let (mut digest, source, mut done) = (Digest::default(), self.source(), 0);
        digest.put(&self.history);
        for blob in self.ir.blobs.iter().chain(self.ir.resources.iter().map(|resource| &resource.blob)) {
            let place = blob.place();
            // A blob that is out of order is digested with the text around it.
            if let (Some(before), Some(constant)) = (source.get(done..place.start), source.get(place.clone())) {
                let (blocks, rest) = constant.as_chunks();
                digest.text(before);
                digest.number(blocks.len() as u64);
                checksum(blocks).into_iter().for_each(|lane| digest.number(lane));
                digest.text(rest);
                done = place.end;
            }
        }
        digest.text(source.get(done..).unwrap_or_default());
        digest.finish()
    }
}

/// Four lanes, so that the multiplications need not wait for one another.
#[cfg(feature = "plan")]
fn checksum(blocks: &[[u8; 32]]) -> [u64; 4] {
    let mut lanes = [0x243f_6a88_85a3_08d3; 4];
    for block in blocks {
        for (lane, word) in lanes.iter_mut().zip(block.as_chunks().0) {
            *lane = crate::base::mix(*lane, u64::from_le_bytes(*word));
        }
    }
    lanes
}
