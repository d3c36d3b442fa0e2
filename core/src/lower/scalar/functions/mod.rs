//! The elementary functions, with a bounded error over all exponents and with C's special cases.
//!
//! Vulkan bounds the relative error of few of its functions. These use only `Sqrt`, `InverseSqrt`, `Exp`, `Exp2`, one
//! rough `Log2`, and arithmetic, each on finite operands. Whatever those give elsewhere is replaced after a test of the
//! bits. The polynomials are fits for `f32`, in which all but the square roots and `double` are computed.

mod common;
mod double;
mod elementary;
mod exponential;
mod logarithm;
mod root;
mod trigonometry;

pub(super) use common::finite_sqrt;
