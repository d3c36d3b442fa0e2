//! The readers, which turn a file into IR as clients of [`Builder`].

pub(crate) mod bytecode;
pub(crate) mod text;

use crate::base::{Limits, Reporter, Result, pools};
use crate::ir::{Builder, Ir, builder};

pools! {
    /// The readers' working memory.
    pub(crate) struct Scratch {
        pub builder: builder::State,
        pub text: text::Scratch,
        pub bytecode: bytecode::Scratch,
    }
}

/// Replaces `ir` with the program in `source`, which is MLIR text or bytecode.
pub(crate) fn parse(source: &[u8], ir: &mut Ir, scratch: &mut Scratch, limits: &Limits, reporter: &Reporter) -> Result {
    scratch.clear();
    let builder = Builder::new(ir, &mut scratch.builder, limits, reporter);
    if bytecode::is_bytecode(source) {
        bytecode::parse(source, builder, &mut scratch.bytecode).map(drop)
    } else {
        text::parse(source, builder, &mut scratch.text)
    }
}
