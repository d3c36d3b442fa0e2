//! Whole programs. The functions exist in every build, so that all builds have one ABI.
#![cfg_attr(not(feature = "plan"), allow(unused))]

/// The body of a call that needs the planner. Without the planner, the call fails.
macro_rules! with_planner {
    ($body:expr) => {{
        #[cfg(feature = "plan")]
        let done = $body;
        #[cfg(not(feature = "plan"))]
        let done = Err($crate::status::failure!(SPVL_ERROR_UNSUPPORTED, "this library was built without the planner"));
        done
    }};
}

mod cache;
mod create;
mod query;
mod signature;
mod text;

pub use cache::*;
pub use create::*;
pub use query::*;
pub use signature::*;
pub use text::*;
