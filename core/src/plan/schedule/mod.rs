//! Maps a nest onto invocations. `kernel` has the steps, in order.

mod kernel;
mod loops;
mod runs;
mod state;
mod team;
mod tile;

pub(super) use {kernel::Kernel, state::Scheduler};
