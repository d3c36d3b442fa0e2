//! Values that emit instructions when they are combined: `(word >> shift) & 0xff`.

use super::known::Known;
use super::{Emitter, Flags, Id, Inst, Kind, Library, Ty, Val, fold};
use spirv::{GlslStd450Op as Gl, Op, OpenclStd100Op as Cl};

/// The right-hand side of an operation: a value, or a number that takes the type of the left-hand side.
pub(crate) trait Operand<'b>: Copy {
    fn like(self, model: Val<'b>) -> Val<'b>;
}

/// A scalar beside a vector goes to every lane.
impl<'b> Operand<'b> for Val<'b> {
    fn like(self, model: Val<'b>) -> Val<'b> {
        model.b.val(self.id).spread(model.lanes())
    }
}

impl<'b> Operand<'b> for u64 {
    fn like(self, model: Val<'b>) -> Val<'b> {
        model.literal(self)
    }
}

impl<'b> Operand<'b> for u32 {
    fn like(self, model: Val<'b>) -> Val<'b> {
        u64::from(self).like(model)
    }
}

impl<'b> Operand<'b> for i64 {
    fn like(self, model: Val<'b>) -> Val<'b> {
        (self as u64).like(model)
    }
}

impl<'b> Operand<'b> for i32 {
    fn like(self, model: Val<'b>) -> Val<'b> {
        i64::from(self).like(model)
    }
}

impl<'b> Operand<'b> for f64 {
    fn like(self, model: Val<'b>) -> Val<'b> {
        model.real(self)
    }
}

impl<'b> Val<'b> {
    pub fn inst(self) -> Inst {
        self.b.inspect(self.id, |_, inst| *inst)
    }

    pub fn ty(self) -> Ty {
        self.b.inspect(self.id, |_, inst| inst.ty)
    }

    /// The width of one lane.
    pub fn bits(self) -> u32 {
        self.ty().bits()
    }

    pub fn lanes(self) -> u32 {
        self.ty().lanes()
    }

    pub(super) fn has(self, flag: Flags) -> bool {
        self.b.inspect(self.id, |_, inst| inst.flags.contains(flag))
    }

    pub fn is(self, op: Op) -> bool {
        self.b.inspect(self.id, |_, inst| inst.is(op))
    }

    /// Whether this is a call of a GLSL function, whose arguments are operands 2 and up.
    pub fn is_glsl(self, function: Gl) -> bool {
        self.is(Op::ExtInst) && [0, 1].map(|n| self.operand(n).id.0) == [Library::Glsl as u32, function as u32]
    }

    /// An operand that the instruction must have.
    pub fn operand(self, n: usize) -> Self {
        self.b.val(self.b.inspect(self.id, |module, _| module.operand(self.id, n)))
    }

    /// The bits of a constant whose lanes are all the same.
    pub fn constant(self) -> Option<u64> {
        self.b.inspect(self.id, |module, _| module.splat(self.id))
    }

    /// As [`Val::constant`], read as a signed integer.
    pub fn signed_constant(self) -> Option<i64> {
        self.b.inspect(self.id, |module, inst| Some(fold::sign_extend(module.splat(self.id)?, inst.ty.bits())))
    }

    /// As [`Val::constant`], read as a float.
    pub fn real_constant(self) -> Option<f64> {
        Some(self.ty().float_kind().decode(self.constant()?))
    }

    /// A constant of this value's type with these bits in every lane.
    pub fn literal(self, bits: u64) -> Self {
        self.b.constant(self.ty(), bits)
    }

    /// A constant of this value's float type.
    pub fn real(self, value: f64) -> Self {
        self.b.real(self.ty(), value)
    }

    pub fn constant_lanes(self) -> Option<[u64; 4]> {
        self.b.inspect(self.id, |module, _| module.constant_lanes(self.id))
    }

    /// `(x, c)` if this is `op` of some `x` and the constant `c`.
    pub fn with_constant(self, op: Op) -> Option<(Self, u64)> {
        let (x, c) = self.b.inspect(self.id, |module, inst| match *module.operands(inst.is(op).then_some(inst)?) {
            [x, c, ..] => Some((x, module.splat(Id(c))?)),
            _ => None,
        })?;
        Some((self.b.val(Id(x)), c))
    }

    pub fn known(self) -> Known {
        self.b.inspect(self.id, |_, inst| inst.known)
    }

    /// Records zeros at both ends of an integer, where they cannot be seen from its operands.
    pub fn assume_zeros(self, leading_zeros: u8, trailing_zeros: u8) {
        let known = Known { leading_zeros, sign_copies: leading_zeros.saturating_sub(1), trailing_zeros };
        self.b.edit(|module| {
            module.insts.edit(self.id, |inst| inst.known = known);
            Ok(())
        });
    }

    /// An instruction with one operand and a result of as many lanes of type `lane`.
    pub fn convert(self, op: Op, lane: Ty) -> Self {
        self.b.pure(op, self.ty().with_lane(lane), &[self.id.0])
    }

    pub fn unary(self, op: Op) -> Self {
        self.b.pure(op, self.ty(), &[self.id.0])
    }

    pub fn binary(self, op: Op, other: impl Operand<'b>) -> Self {
        self.with(op, self.ty(), other.like(self))
    }

    pub fn compare(self, op: Op, other: impl Operand<'b>) -> Self {
        self.compare_alike(op, other.like(self))
    }

    fn compare_alike(self, op: Op, other: Self) -> Self {
        self.with(op, self.ty().with_lane(Ty::BOOL), other)
    }

    fn with(self, op: Op, ty: Ty, other: Self) -> Self {
        self.b.pair(op, ty, self.id, other.id)
    }

    /// The same bits as lanes of another type of the same width.
    pub fn bitcast(self, lane: Ty) -> Self {
        if self.ty().lane() == lane.lane() { self } else { self.convert(Op::Bitcast, lane) }
    }

    /// Truncates an integer, or extends it with zeros, to lanes of type `lane`.
    pub fn resize(self, lane: Ty) -> Self {
        if self.bits() == lane.bits() { self } else { self.convert(Op::UConvert, lane) }
    }

    /// Truncates an integer, or extends it with its sign, to lanes of type `lane`.
    pub fn resize_signed(self, lane: Ty) -> Self {
        if self.bits() == lane.bits() { self } else { self.convert(Op::SConvert, lane) }
    }

    /// Clears the bits from `width` up, unless they are known to be clear.
    pub fn zero_extend_from(self, width: u32) -> Self {
        let spare = self.bits().saturating_sub(width);
        if u32::from(self.known().leading_zeros) >= spare { self } else { self & self.ty().mask().unbounded_shr(spare) }
    }

    /// Copies bit `width - 1` upwards, unless that is known to be so.
    pub fn sign_extend_from(self, width: u32) -> Self {
        let (ty, spare) = (self.ty(), self.bits().saturating_sub(width));
        match ty.bits() {
            _ if u32::from(self.known().sign_copies) >= spare => self,
            32 if !self.b.target.is_opencl() => {
                self.b.op(Op::BitFieldSExtract, ty, &[self, self.b.word(0), self.b.word(width)])
            }
            _ => (self << spare).sar(spare),
        }
    }

    /// Shifts right arithmetically; `>>` is the logical shift.
    pub fn sar(self, by: impl Operand<'b>) -> Self {
        self.binary(Op::ShiftRightArithmetic, by)
    }

    /// Equality of bools or integers, or ordered equality of floats.
    pub fn eq(self, other: impl Operand<'b>) -> Self {
        self.relation(other.like(self), &[Op::LogicalEqual, Op::IEqual, Op::FOrdEqual])
    }

    /// The negation of [`Val::eq`].
    pub fn ne(self, other: impl Operand<'b>) -> Self {
        self.relation(other.like(self), &[Op::LogicalNotEqual, Op::INotEqual, Op::FUnordNotEqual])
    }

    /// Signed for integers, ordered for floats.
    pub fn lt(self, other: impl Operand<'b>) -> Self {
        self.relation(other.like(self), &[Op::Nop, Op::SLessThan, Op::FOrdLessThan])
    }

    /// Signed for integers, ordered for floats.
    pub fn ge(self, other: impl Operand<'b>) -> Self {
        self.relation(other.like(self), &[Op::Nop, Op::SGreaterThanEqual, Op::FOrdGreaterThanEqual])
    }

    /// Signed for integers, ordered for floats.
    pub fn gt(self, other: impl Operand<'b>) -> Self {
        self.relation(other.like(self), &[Op::Nop, Op::SGreaterThan, Op::FOrdGreaterThan])
    }

    pub fn ult(self, other: impl Operand<'b>) -> Self {
        self.compare(Op::ULessThan, other)
    }

    /// `yes` where this is true, else `no`. Scalars among the three go to every lane.
    pub fn select(self, yes: Self, no: impl Operand<'b>) -> Self {
        let yes = yes.like(self);
        self.b.op(Op::Select, yes.ty(), &[self.like(yes), yes, no.like(yes)])
    }

    /// A function of the target's library.
    pub fn library(self, glsl: Gl, opencl: Cl) -> Self {
        self.b.library(glsl, opencl, &[self])
    }

    /// Signed for integers. For floats, only sure to be right on normal numbers and zero.
    pub fn abs(self) -> Self {
        if self.is_float() { self.library(Gl::FAbs, Cl::fabs) } else { self.library(Gl::SAbs, Cl::s_abs) }
    }

    /// Signed for integers. For floats, undefined if one is NaN.
    pub fn min(self, other: impl Operand<'b>) -> Self {
        let (glsl, opencl) = if self.is_float() { (Gl::FMin, Cl::fmin) } else { (Gl::SMin, Cl::s_min) };
        self.b.library(glsl, opencl, &[self, other.like(self)])
    }

    /// As [`Val::min`].
    pub fn max(self, other: impl Operand<'b>) -> Self {
        let (glsl, opencl) = if self.is_float() { (Gl::FMax, Cl::fmax) } else { (Gl::SMax, Cl::s_max) };
        self.b.library(glsl, opencl, &[self, other.like(self)])
    }

    pub fn unsigned_min(self, other: impl Operand<'b>) -> Self {
        self.b.library(Gl::UMin, Cl::u_min, &[self, other.like(self)])
    }

    pub fn unsigned_max(self, other: impl Operand<'b>) -> Self {
        self.b.library(Gl::UMax, Cl::u_max, &[self, other.like(self)])
    }

    pub fn unsigned_clamp(self, least: impl Operand<'b>, most: impl Operand<'b>) -> Self {
        if self.b.target.is_opencl() {
            return self.unsigned_max(least).unsigned_min(most);
        }
        self.b.glsl(Gl::UClamp, self.ty(), &[self, least.like(self), most.like(self)])
    }

    pub fn floor(self) -> Self {
        self.library(Gl::Floor, Cl::floor)
    }

    pub fn ceil(self) -> Self {
        self.library(Gl::Ceil, Cl::ceil)
    }

    pub fn sqrt(self) -> Self {
        self.library(Gl::Sqrt, Cl::sqrt)
    }

    pub fn exp(self) -> Self {
        self.library(Gl::Exp, Cl::exp)
    }

    pub fn ln(self) -> Self {
        self.library(Gl::Log, Cl::log)
    }

    /// One lane of a vector. A scalar is its own only lane.
    pub fn lane(self, lane: u32) -> Self {
        let ty = self.ty();
        if ty.lanes() == 1 { self } else { self.b.pure(Op::CompositeExtract, ty.lane(), &[self.id.0, lane]) }
    }

    /// A scalar in each of so many lanes. A vector stays as it is.
    pub fn spread(self, lanes: u32) -> Self {
        if lanes > 1 && self.lanes() == 1 { self.b.vector(lanes, &mut |_| self) } else { self }
    }

    pub fn is_pointer(self) -> bool {
        self.b.pointee(self.ty()).is_some()
    }

    fn is_float(self) -> bool {
        self.ty().kind() == Kind::Float
    }

    fn operator(self, other: Self, &[boolean, integer, float]: &[Op; 3]) -> Self {
        self.with(self.by_kind(boolean, integer, float), self.ty(), other)
    }

    fn relation(self, other: Self, &[boolean, integer, float]: &[Op; 3]) -> Self {
        self.compare_alike(self.by_kind(boolean, integer, float), other)
    }

    fn by_kind(self, boolean: Op, integer: Op, float: Op) -> Op {
        match self.ty().kind() {
            Kind::Bool => boolean,
            Kind::Float => float,
            _ => integer,
        }
    }
}

impl Emitter {
    /// A vector of `lane(0)`, `lane(1)` and so on, or that scalar if there is one lane.
    pub fn vector<'b>(&'b self, lanes: u32, lane: &mut dyn FnMut(u32) -> Val<'b>) -> Val<'b> {
        let first = lane(0);
        let mut ids = [first.id.0; 4];
        (1..lanes).zip(ids.iter_mut().skip(1)).for_each(|(n, id)| *id = lane(n).id.0);
        match ids.get(..lanes as usize) {
            Some(ids @ [_, _, ..]) => fold::construct(self, first.ty().with_lanes(lanes), ids),
            _ => first,
        }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $boolean:ident $integer:ident $float:ident,)*) => {$(
        impl<'b, T: Operand<'b>> core::ops::$operator<T> for Val<'b> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.operator(other.like(self), &[Op::$boolean, Op::$integer, Op::$float])
            }
        }
    )*};
}

// Integer division and remainder are unsigned.
operators! {
    Add add Nop IAdd FAdd,
    Sub sub Nop ISub FSub,
    Mul mul Nop IMul FMul,
    Div div Nop UDiv FDiv,
    Rem rem Nop UMod Nop,
    BitAnd bitand LogicalAnd BitwiseAnd Nop,
    BitOr bitor LogicalOr BitwiseOr Nop,
    BitXor bitxor LogicalNotEqual BitwiseXor Nop,
    Shl shl Nop ShiftLeftLogical Nop,
    Shr shr Nop ShiftRightLogical Nop,
}

impl<'b> core::ops::Sub<Val<'b>> for f64 {
    type Output = Val<'b>;

    fn sub(self, other: Val<'b>) -> Val<'b> {
        other.real(self) - other
    }
}

impl<'b> core::ops::Div<Val<'b>> for f64 {
    type Output = Val<'b>;

    fn div(self, other: Val<'b>) -> Val<'b> {
        other.real(self) / other
    }
}

impl core::ops::Neg for Val<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(self.by_kind(Op::Nop, Op::SNegate, Op::FNegate))
    }
}

impl core::ops::Not for Val<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(self.by_kind(Op::LogicalNot, Op::Not, Op::Nop))
    }
}
