//! Saves modules and plans, and loads them again.
//!
//! The saved bytes are the data and then a seal: a digest of the build, the kind of data, the key and the data. So one
//! comparison finds bytes of another build, bytes under another key, and damage.

use super::Context;
use crate::base::{Error, Failed, Fault, Persist, Reader, Result, Sink, Span, Writer, fail};
use crate::cache::{BUILD_ID, CacheKey, Digest};
use crate::reflect::Module;

const MODULE: u64 = 0;
#[cfg(feature = "plan")]
const PLAN: u64 = 1;

fn start_seal(kind: u64, key: &CacheKey) -> Digest {
    let mut seal = Digest::default();
    seal.number(BUILD_ID);
    seal.number(kind);
    seal.put(key);
    seal
}

fn write_sealed(kind: u64, key: &CacheKey, save: &dyn Fn(&mut Writer), out: &mut dyn FnMut(&[u8])) {
    let mut seal = start_seal(kind, key);
    let mut both = |piece: &[u8]| {
        seal.put(piece);
        out(piece);
    };
    Writer::write(&mut both, save);
    out(&seal.finish());
}

/// The data, if its seal is right.
fn unseal<'b>(kind: u64, key: &CacheKey, bytes: &'b [u8]) -> Option<&'b [u8]> {
    let ((data, stated), mut seal) = (bytes.split_last_chunk()?, start_seal(kind, key));
    seal.put(data);
    (seal.finish() == *stated).then_some(data)
}

impl Module<'_> {
    /// Writes the module and its reflection, piece by piece, for [`Context::load_module`].
    ///
    /// `key` is its [`cache_key`](crate::cache_key), or any other name that changes whenever its source or options do.
    pub fn save(&self, key: &CacheKey, out: &mut dyn FnMut(&[u8])) {
        write_sealed(MODULE, key, &|out| Persist::save(self, out), out);
    }
}

impl<'m> Context<'m> {
    /// The module that this build of the library saved under `key`.
    ///
    /// Any other bytes are a miss, which is `None`: those of another build or key, and those that were cut short or
    /// damaged. Bytes that someone edited and sealed again are [`Error::Invalid`] if they contradict themselves.
    ///
    /// ```
    /// use spvlower_core::{Context, Options, cache_key};
    ///
    /// let source = b"gpu.module @m {
    ///   gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} { gpu.return }
    /// }";
    /// let (mut context, options, mut saved) = (Context::default(), Options::default(), Vec::new());
    /// let key = cache_key(source, &options);
    /// context.compile(source, &options)?.save(&key, &mut |piece| saved.extend(piece));
    ///
    /// assert!(context.load_module(&key, &saved)?.is_some());
    /// assert!(context.load_module(&key, &saved[1..])?.is_none());
    /// # Ok::<(), spvlower_core::Error>(())
    /// ```
    pub fn load_module(&mut self, key: &CacheKey, bytes: &[u8]) -> Result<Option<Module<'m>>, Error> {
        let Some(data) = unseal(MODULE, key, bytes) else { return Ok(None) };
        let mut input = Reader::new(data, &self.lease);
        let module = Module::load(&mut input);
        self.conclude_load(input.finish()).map(|()| Some(module))
    }

    fn conclude_load(&mut self, fault: Option<Fault>) -> Result<(), Error> {
        let done = match fault {
            None => Ok(()),
            Some(Fault::OutOfMemory) => Err(Failed),
            Some(Fault::Malformed) => {
                fail!(self.reporter.on(Span::NONE), Invalid, "the saved bytes contradict themselves\nsave them again")
            }
        };
        self.conclude(done, &[])
    }
}

#[cfg(feature = "plan")]
impl<'m> Context<'m> {
    /// Writes a plan with its modules, piece by piece, for [`Context::load_plan`]. The weights stay in the source of
    /// `program`, which must be the one that was planned.
    ///
    /// `key` is its [`plan_cache_key`](crate::Program::plan_cache_key), or any other name that changes whenever the
    /// options do.
    pub fn save_plan(
        &mut self,
        plan: &crate::Plan,
        program: &super::Program,
        key: &CacheKey,
        out: &mut dyn FnMut(&[u8]),
    ) -> Result<(), Error> {
        self.check_planned(plan, program)?;
        write_sealed(PLAN, key, &|out| plan.save(out), out);
        Ok(())
    }

    /// The plan of `program` that this build of the library saved under `key`.
    ///
    /// A miss is as for [`Context::load_module`]. A plan of another program is a miss too, even if only a weight differs.
    pub fn load_plan(
        &mut self,
        program: &super::Program,
        key: &CacheKey,
        bytes: &[u8],
    ) -> Result<Option<crate::Plan<'m>>, Error> {
        let Some(data) = unseal(PLAN, key, bytes) else { return Ok(None) };
        let mut input = Reader::new(data, &self.lease);
        let plan = crate::Plan::load(&mut input);
        let is_its_plan = plan.program == program.fingerprint();
        input.require(!is_its_plan || plan.finds_weights_in(&program.ir));
        self.conclude_load(input.finish()).map(|()| is_its_plan.then_some(plan))
    }
}
