//! The memory that each access reaches: its base, its offset, its alignment and its extent.
//!
//! The analysis is one forward walk. It follows a memref through views, and an index through sums, products, affine maps
//! and loop counters. A memref that a region, a branch or a select passes on has no known base, and may be any that has
//! *escaped* into such an operation.

mod base;
mod extents;
mod indices;
mod linear;
mod table;
mod views;
mod walk;

pub(crate) use base::{Base, Promises, Usage};
pub(crate) use indices::carried_indices;
pub(crate) use table::{Access, Accesses, Overlap, WIDEST_BITS};
pub(crate) use walk::Scope;
