//! MLIR text to IR.

use crate::base::{Limits, Pool, Reporter, Result, fail, pools};
use crate::ir::Ir;
use crate::target::Target;

pools! {
    /// The parser's working memory.
    pub(crate) struct Scratch {
        bytes: Pool<u8>,
    }
}

/// Replaces `ir` with the program in `source`.
pub(crate) fn parse(
    _source: &[u8],
    _ir: &mut Ir,
    _scratch: &mut Scratch,
    _limits: &Limits,
    reporter: &Reporter,
) -> Result {
    fail!(reporter, Unsupported, "the parser is not written yet")
}

/// Reads a preset's name or a `#spirv.target_env<…>`.
pub(crate) fn parse_target(
    text: &str,
    _ir: &mut Ir,
    _scratch: &mut Scratch,
    _limits: &Limits,
    reporter: &Reporter,
) -> Result<Target> {
    Target::preset(text).map_or_else(|| fail!(reporter, Usage, "unknown target"), Ok)
}
