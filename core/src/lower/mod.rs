//! IR to SPIR-V.

mod scalar;

use crate::base::{Limits, Pool, Reporter, Result, fail, pools};
use crate::ir::Ir;
use crate::{Module, Options};

pools! {
    /// The lowering's working memory.
    pub(crate) struct Scratch {
        ids: Pool<u32>,
    }
}

pub(crate) fn lower(_: &Ir, _: &Options, _: &Limits, reporter: &Reporter, _: &mut Scratch, _: &mut Module) -> Result {
    fail!(reporter, Unsupported, "the lowering is not written yet")
}
