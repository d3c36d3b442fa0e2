//! The flags that set the limits on input.

use spvlower_core::Limits;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// How deeply regions, calls, types, attributes and expressions may nest
    #[arg(long, value_name = "N", default_value_t = Limits::default().nesting)]
    max_nesting: u32,

    /// Dimensions of a shape, up to 32
    #[arg(long, value_name = "N", default_value_t = Limits::default().rank)]
    max_rank: u32,

    /// Lanes of one vector
    #[arg(long, value_name = "N", default_value_t = Limits::default().lanes)]
    max_lanes: u32,

    /// Bytes of source, not counting those of large constants
    #[arg(long, value_name = "N", default_value_t = Limits::default().input_bytes)]
    max_input_bytes: u32,

    /// Steps that unrolling, inlining and splats may add
    #[arg(long, value_name = "N", default_value_t = Limits::default().expansion)]
    max_expansion: u32,
}

impl LimitFlags {
    pub fn apply(&self, limits: &mut Limits) {
        limits.nesting = self.max_nesting;
        limits.rank = self.max_rank;
        limits.lanes = self.max_lanes;
        limits.input_bytes = self.max_input_bytes;
        limits.expansion = self.max_expansion;
    }
}
