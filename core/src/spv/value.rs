//! Values that emit instructions when they are combined: `(word >> shift) & 0xff`.

use super::known::Known;
use super::{Emitter, Id, Inst, Kind, Ty, fold};
use spirv::Op;

/// A value in the module that is being built.
#[derive(Clone, Copy)]
pub(crate) struct Val<'b> {
    pub b: &'b Emitter,
    pub id: Id,
}

/// The right-hand side of an operation: a value, or a number that takes the type of the left-hand side.
pub(crate) trait Operand<'b>: Copy {
    fn like(self, model: Val<'b>) -> Val<'b>;
}

/// A scalar beside a vector goes to every lane.
impl<'b> Operand<'b> for Val<'b> {
    fn like(self, model: Val<'b>) -> Val<'b> {
        self.spread(model.ty().lanes())
    }
}

impl<'b> Operand<'b> for u64 {
    fn like(self, model: Val<'b>) -> Val<'b> {
        model.b.constant(model.ty(), self)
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
        model.b.real(model.ty(), self)
    }
}

impl<'b> Val<'b> {
    #[inline]
    pub fn inst(self) -> Inst {
        self.b.view(|module| module.insts.at(self.id))
    }

    #[inline]
    pub fn ty(self) -> Ty {
        self.b.view(|module| module.insts.get(self.id.0 as usize).map_or(Ty::VOID, |inst| inst.ty))
    }

    #[inline]
    pub fn is(self, op: Op) -> bool {
        self.b.view(|module| module.insts.get(self.id.0 as usize).is_some_and(|inst| inst.is(op)))
    }

    pub fn operand(self, n: usize) -> Self {
        self.b.val(self.b.view(|module| module.operand(self.id, n)))
    }

    /// The bits of a constant whose lanes are all the same.
    pub fn constant(self) -> Option<u64> {
        self.b.view(|module| module.splat(self.id))
    }

    /// As [`Val::constant`], read as a signed integer.
    pub fn signed_constant(self) -> Option<i64> {
        Some(fold::sign_extend(self.constant()?, self.ty().bits()))
    }

    pub fn constant_lanes(self) -> Option<[u64; 4]> {
        self.b.view(|module| module.constant_lanes(self.id))
    }

    /// `(x, c)` if this is `op` of some `x` and the constant `c`.
    pub fn with_constant(self, op: Op) -> Option<(Self, u64)> {
        if self.is(op) { Some((self.operand(0), self.operand(1).constant()?)) } else { None }
    }

    pub fn known(self) -> Known {
        self.inst().known
    }

    /// Records that an integer is a multiple of `1 << trailing_zeros`, where that cannot be seen from its operands.
    pub fn assume_trailing_zeros(self, trailing_zeros: u8) {
        self.b.edit(|module| {
            module.insts.edit(self.id, |inst| inst.known.trailing_zeros = trailing_zeros);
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
        self.b.pure(op, self.ty(), &[self.id.0, other.like(self).id.0])
    }

    pub fn compare(self, op: Op, other: impl Operand<'b>) -> Self {
        self.b.pure(op, self.ty().with_lane(Ty::BOOL), &[self.id.0, other.like(self).id.0])
    }

    /// The same bits as lanes of another type of the same width.
    pub fn bitcast(self, lane: Ty) -> Self {
        if self.ty().lane() == lane.lane() { self } else { self.convert(Op::Bitcast, lane) }
    }

    /// Truncates an integer, or extends it with zeros, to lanes of type `lane`.
    pub fn resize(self, lane: Ty) -> Self {
        if self.ty().bits() == lane.bits() { self } else { self.convert(Op::UConvert, lane) }
    }

    /// Truncates an integer, or extends it with its sign, to lanes of type `lane`.
    pub fn resize_signed(self, lane: Ty) -> Self {
        if self.ty().bits() == lane.bits() { self } else { self.convert(Op::SConvert, lane) }
    }

    /// Clears the bits from `width` up, unless they are known to be clear.
    pub fn zero_extend_from(self, width: u32) -> Self {
        let spare = self.ty().bits().saturating_sub(width);
        if u32::from(self.known().leading_zeros) >= spare { self } else { self & self.ty().mask().unbounded_shr(spare) }
    }

    /// Copies bit `width - 1` upwards, unless that is known to be so.
    pub fn sign_extend_from(self, width: u32) -> Self {
        let (ty, spare) = (self.ty(), self.ty().bits().saturating_sub(width));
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
        self.compare(self.by_kind(Op::LogicalEqual, Op::IEqual, Op::FOrdEqual), other)
    }

    /// The negation of [`Val::eq`].
    pub fn ne(self, other: impl Operand<'b>) -> Self {
        self.compare(self.by_kind(Op::LogicalNotEqual, Op::INotEqual, Op::FUnordNotEqual), other)
    }

    /// Signed for integers, ordered for floats.
    pub fn lt(self, other: impl Operand<'b>) -> Self {
        self.compare(self.by_kind(Op::Nop, Op::SLessThan, Op::FOrdLessThan), other)
    }

    /// Signed for integers, ordered for floats.
    pub fn ge(self, other: impl Operand<'b>) -> Self {
        self.compare(self.by_kind(Op::Nop, Op::SGreaterThanEqual, Op::FOrdGreaterThanEqual), other)
    }

    /// Signed for integers, ordered for floats.
    pub fn gt(self, other: impl Operand<'b>) -> Self {
        self.compare(self.by_kind(Op::Nop, Op::SGreaterThan, Op::FOrdGreaterThan), other)
    }

    pub fn ult(self, other: impl Operand<'b>) -> Self {
        self.compare(Op::ULessThan, other)
    }

    /// `yes` where this is true, else `no`. Scalars among the three go to every lane.
    pub fn select(self, yes: Self, no: impl Operand<'b>) -> Self {
        let yes = yes.like(self);
        self.b.op(Op::Select, yes.ty(), &[self.like(yes), yes, no.like(yes)])
    }

    /// One lane of a vector. A scalar is its own only lane.
    pub fn lane(self, lane: u32) -> Self {
        let ty = self.ty();
        if ty.lanes() == 1 { self } else { self.b.pure(Op::CompositeExtract, ty.lane(), &[self.id.0, lane]) }
    }

    /// A scalar in each of so many lanes. A vector stays as it is.
    pub fn spread(self, lanes: u32) -> Self {
        if lanes > 1 && self.ty().lanes() == 1 { self.b.vector(lanes, &mut |_| self) } else { self }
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

            #[inline(never)]
            fn $method(self, other: T) -> Self {
                self.binary(self.by_kind(Op::$boolean, Op::$integer, Op::$float), other)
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
