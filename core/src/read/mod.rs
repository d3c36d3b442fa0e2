//! The readers, which turn a file into IR as clients of [`Builder`](crate::ir::Builder).

pub(crate) mod text;

pub(crate) use text::{Scratch, parse};
