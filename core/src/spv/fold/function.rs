//! Names core and extended instructions alike.

use crate::spv::Library;
use spirv::{GlslStd450Op, Op, OpenclStd100Op};

/// What an instruction computes.
#[derive(Clone, Copy)]
pub(super) enum Function {
    Core(Op),
    /// A [`Library`], and a number in it.
    Extended(u32, u32),
}

impl Function {
    pub fn is(self, glsl: GlslStd450Op, opencl: OpenclStd100Op) -> bool {
        let Self::Extended(library, number) = self else { return false };
        number == if library == Library::Glsl as u32 { glsl as u32 } else { opencl as u32 }
    }
}
