//! The source program: MLIR's types, attributes and operations in append-only arenas.

mod attribute;
mod program;
mod table;
mod types;

pub(crate) use attribute::{AffineMap, AffineStep, Attr, AttrData, Key, NamedAttr, Symbol};
pub(crate) use program::*;
pub(crate) use table::{Domain, Extend, Form, Layer, OpKind, Recipe};
pub(crate) use types::{DYNAMIC, FloatKind, MemRef, Scalar, Sign, Space, Strided, Type, TypeData};
