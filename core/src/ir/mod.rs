//! The source program: MLIR's types, attributes and operations in append-only arenas.

mod attribute;
mod builder;
mod float;
#[cfg(test)]
mod manual;
mod program;
mod table;
mod types;
pub(crate) mod verify;

pub(crate) use attribute::{AffineMap, AffineStep, Attr, AttrData, Key, NamedAttr, Symbol};
pub(crate) use builder::BlockChain;
pub(crate) use float::Specials;
pub(crate) use program::*;
pub(crate) use table::{Domain, Extend, Form, Layer, OpKind, Recipe};
pub(crate) use types::{DYNAMIC, FloatKind, MemRef, Scalar, Sign, Space, Strided, Type, TypeData, plus, times};
