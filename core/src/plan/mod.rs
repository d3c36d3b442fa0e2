//! Whole programs to kernels and dispatches. `planner` lists the passes, and docs/planner.md explains them.

mod bind;
mod dispatch;
mod dot;
mod entry;
mod evaluate;
mod fuse;
mod graph;
mod json;
mod kernel;
mod layout;
mod liveness;
mod nest;
mod options;
mod place;
mod planner;
mod precision;
mod product;
mod reduction;
mod saved;
mod schedule;

mod shape;
mod signature;
mod sizes;
mod split;
mod storage;
mod term;
mod view;
mod weights;

pub use options::{Input, PlanOptions};
pub use product::{BufferKind, BufferRange, Dispatch, Plan, PlanAssertion, PlanBuffer, SourceOp};
pub use signature::{Element, Port, ScalarKind, Signature};
pub(crate) use {
    dispatch::Lowering,
    entry::find_entry,
    graph::Setting,
    planner::{plan, signature},
    weights::write_weights,
};
