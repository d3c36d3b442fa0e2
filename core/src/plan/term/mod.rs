//! Terms: the scalar expressions that say what each element of a tensor is.
//!
//! Terms are interned and simplified as they are made, so equal expressions are one handle. Fusion, tiling and the
//! folding of shapes are all substitution.

mod fold;
mod index;
mod lists;
mod node;
mod walk;

pub(super) use index::greatest_common_divisor;
pub(super) use lists::product;
pub(super) use node::{Attribute, Depends, Excerpt, Node, Operator, Parameter, TensorId, Term, Terms};
pub(super) use walk::{Rule, Walk};
