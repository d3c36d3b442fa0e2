//! The program: MLIR's types, attributes and operations in append-only arenas.
//!
//! [`ops`] defines each operation. [`Builder`] is the one way to make a function, and has the verifier check it.
//!
//! The IR stores each operation's kind, and a kind's definition has accessors and rules that read the IR. So the data,
//! the definitions, and the `Checker` and `Completion` that those use are one layer. The rest stands on it.

pub(crate) mod advice;
pub(crate) mod affine;
mod attribute;
mod blob;
pub(crate) mod builder;
mod copy;
mod dominance;
mod elements;
mod foreign;
mod launch;
mod literal;
mod loc;
#[cfg(all(test, feature = "plan"))]
mod manual;
mod operation;
pub(crate) mod ops;
#[cfg(feature = "printer")]
pub(crate) mod print;
mod program;
pub(crate) mod rewrite;
mod spelling;
mod symbols;
mod types;
pub(crate) mod verify;

pub(crate) use crate::base::{FloatKind, Specials};
pub(crate) use affine::{AffineMap, AffineStep};
pub(crate) use attribute::{Attr, AttrData, NamedAttr, Symbol};
pub(crate) use blob::*;
pub(crate) use builder::Builder;
pub(crate) use dominance::{DominatorTree, Reach};
pub(crate) use elements::*;
pub(crate) use foreign::Foreign;
pub(crate) use launch::Launch;
pub(crate) use literal::{Literal, Magnitude};
pub(crate) use operation::*;
pub(crate) use ops::OpKind;
pub(crate) use program::*;
pub(crate) use spelling::Size;
pub(crate) use types::*;
