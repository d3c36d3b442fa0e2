//! Changes to a program. A pass gives a function a new body through the rewriter, and copies nothing if it has no work.

mod dead_code;

pub(crate) use dead_code::remove_dead_code;

use crate::analysis::Uses;
use crate::base::{Pool, pools};
use crate::ir::rewrite;

pools! {
    /// The working memory of the passes.
    pub(crate) struct Scratch {
        rewriter: rewrite::Scratch,
        uses: Uses,
        /// For each operation of a function, by the distance from its first.
        is_dead: Pool<bool>,
    }
}
