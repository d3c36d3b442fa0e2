//! The elementwise operations that are one instruction, or the same as another.

use crate::ir::OpKind;
use spirv::{GlslStd450Op as Gl, Op as Spv, OpenclStd100Op as Cl};

/// What an instruction needs in the bits above a narrow integer's width.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extend {
    Any,
    Zero,
    Sign,
}

/// How an elementwise operation is lowered.
#[derive(Clone, Copy)]
pub(super) enum Recipe {
    /// One integer instruction on extended operands.
    Integer(Spv, Extend),
    /// One integer instruction of the target's library, on extended operands.
    IntegerLibrary(Gl, Cl, Extend),
    /// One float instruction.
    Real(Spv),
    /// One float instruction of the target's library.
    RealLibrary(Gl, Cl),
    /// A formula of its own.
    Expand,
}

impl OpKind {
    pub(super) fn recipe(self) -> Recipe {
        use self::Extend::{Sign, Zero};
        use OpKind::*;
        use Recipe::*;
        match self {
            AddI => Integer(Spv::IAdd, Extend::Any),
            SubI => Integer(Spv::ISub, Extend::Any),
            MulI => Integer(Spv::IMul, Extend::Any),
            AndI => Integer(Spv::BitwiseAnd, Extend::Any),
            OrI => Integer(Spv::BitwiseOr, Extend::Any),
            XOrI => Integer(Spv::BitwiseXor, Extend::Any),
            DivUI => Integer(Spv::UDiv, Zero),
            DivSI => Integer(Spv::SDiv, Sign),
            RemUI => Integer(Spv::UMod, Zero),
            ShLI => Integer(Spv::ShiftLeftLogical, Extend::Any),
            ShRUI => Integer(Spv::ShiftRightLogical, Zero),
            ShRSI => Integer(Spv::ShiftRightArithmetic, Sign),
            MinUI => IntegerLibrary(Gl::UMin, Cl::u_min, Zero),
            MaxUI => IntegerLibrary(Gl::UMax, Cl::u_max, Zero),
            MinSI => IntegerLibrary(Gl::SMin, Cl::s_min, Sign),
            MaxSI => IntegerLibrary(Gl::SMax, Cl::s_max, Sign),
            AbsI => IntegerLibrary(Gl::SAbs, Cl::s_abs, Sign),
            AddF => Real(Spv::FAdd),
            SubF => Real(Spv::FSub),
            MulF => Real(Spv::FMul),
            DivF => Real(Spv::FDiv),
            NegF => Real(Spv::FNegate),
            AbsF => RealLibrary(Gl::FAbs, Cl::fabs),
            Floor => RealLibrary(Gl::Floor, Cl::floor),
            Ceil => RealLibrary(Gl::Ceil, Cl::ceil),
            Sqrt => RealLibrary(Gl::Sqrt, Cl::sqrt),
            Rsqrt => RealLibrary(Gl::InverseSqrt, Cl::rsqrt),
            Fma => RealLibrary(Gl::Fma, Cl::fma),
            Exp => RealLibrary(Gl::Exp, Cl::exp),
            Exp2 => RealLibrary(Gl::Exp2, Cl::exp2),
            Log => RealLibrary(Gl::Log, Cl::log),
            Log2 => RealLibrary(Gl::Log2, Cl::log2),
            Sin => RealLibrary(Gl::Sin, Cl::sin),
            Cos => RealLibrary(Gl::Cos, Cl::cos),
            Tan => RealLibrary(Gl::Tan, Cl::tan),
            Asin => RealLibrary(Gl::Asin, Cl::asin),
            Acos => RealLibrary(Gl::Acos, Cl::acos),
            Atan => RealLibrary(Gl::Atan, Cl::atan),
            Sinh => RealLibrary(Gl::Sinh, Cl::sinh),
            Cosh => RealLibrary(Gl::Cosh, Cl::cosh),
            Asinh => RealLibrary(Gl::Asinh, Cl::asinh),
            Acosh => RealLibrary(Gl::Acosh, Cl::acosh),
            Atanh => RealLibrary(Gl::Atanh, Cl::atanh),
            _ => Expand,
        }
    }
}
