//! Runs the host's side of a program on symbols: calls are inlined, loops unrolled and shapes settled, and what is
//! left for the device becomes the steps of a graph.

mod arguments;
mod batch;
mod control;
mod excerpt;
mod independence;
mod known;
mod launch;
mod loops;
mod memref;
mod operation;
mod relayout;
mod scalar;
mod state;
mod structured;
mod tensor;

pub(super) use arguments::evaluate;
