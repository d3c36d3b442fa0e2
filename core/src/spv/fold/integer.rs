//! The values of integer and logical instructions on constants.

use super::function::Function;
use crate::spv::{Library, Ty};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let spare = 64u32.wrapping_sub(width);
    (bits as i64).wrapping_shl(spare).wrapping_shr(spare)
}

/// One lane of the result, with any high bits, from operands of type `from`. What is undefined is not folded.
pub(super) fn evaluate(function: Function, from: Ty, [a, b, c]: [u64; 3]) -> Option<u64> {
    let (signed_a, signed_b) = (sign_extend(a, from.bits()), sign_extend(b, from.bits()));
    let op = match function {
        Function::Core(op) => op,
        Function::Extended(library, number) => {
            let is = |glsl, opencl| function.is(glsl, opencl);
            return Some(match () {
                () if is(Gl::UMin, Cl::u_min) => a.min(b),
                () if is(Gl::UMax, Cl::u_max) => a.max(b),
                () if is(Gl::SMin, Cl::s_min) => signed_a.min(signed_b) as u64,
                () if is(Gl::SMax, Cl::s_max) => signed_a.max(signed_b) as u64,
                () if is(Gl::SAbs, Cl::s_abs) => signed_a.unsigned_abs(),
                () if is(Gl::UClamp, Cl::u_clamp) => a.max(b).min(c),
                () if library != Library::Glsl as u32 => return None,
                () if number == Gl::FindUMsb as u32 => a.checked_ilog2().map_or(u64::MAX, u64::from),
                () if number == Gl::FindILsb as u32 && a != 0 => a.trailing_zeros().into(),
                () => return None,
            });
        }
    };
    let shift = (b < from.bits().into()).then_some(b as u32);
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)? as u64,
        Op::SNegate => a.wrapping_neg(),
        Op::Not | Op::LogicalNot => !a,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::ShiftLeftLogical => a.wrapping_shl(shift?),
        Op::ShiftRightLogical => a.wrapping_shr(shift?),
        Op::ShiftRightArithmetic => signed_a.wrapping_shr(shift?) as u64,
        Op::BitCount => a.count_ones().into(),
        Op::BitFieldSExtract if c > 0 => sign_extend(a.wrapping_shr(shift?), c as u32) as u64,
        Op::BitFieldUExtract => a.wrapping_shr(shift?) & !u64::MAX.unbounded_shl(c as u32),
        Op::UConvert | Op::Bitcast => a,
        Op::SConvert => signed_a as u64,
        Op::Select if a != 0 => b,
        Op::Select => c,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}
