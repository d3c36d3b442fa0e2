//! The operations of the `vector` dialect that touch no memory.

mod contract;
mod dot;
mod make;
mod position;
mod rearrange;
mod reduce;

pub(super) use contract::{contract, multi_reduction, outer_product};
pub(super) use reduce::reduction;
