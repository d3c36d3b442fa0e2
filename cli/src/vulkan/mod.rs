//! Runs plans on a Vulkan device.
//!
//! ```no_run
//! use spvlower_cli::vulkan::{self, Gpu};
//! use spvlower_core::{Context, PlanOptions};
//!
//! let gpu = Gpu::open(None)?;
//! let (mut context, target, mut options) = (Context::default(), gpu.target(), PlanOptions::default());
//! options.compile.target = Some(&target);
//! let program = context.parse(&std::fs::read("model.mlir")?)?;
//! let plan = context.plan(&program, &options)?;
//! let outputs = vulkan::run(&gpu, &mut context, &program, &plan, &[2.5f32.to_le_bytes()])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
mod error;
mod features;
mod fit;
mod gpu;
mod launch;
mod memory;
mod pipeline;
mod queue;
mod runner;
mod target;

pub use device::Device;
pub use error::Error;
pub use fit::SubgroupRequest;
pub use gpu::Gpu;
pub use runner::{Progress, Runner, Stage, run};
