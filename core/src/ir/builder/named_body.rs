//! The body of a named `linalg` operation, which its custom form leaves out.

use super::{Builder, Parts};
use crate::base::{Error, Failed, OrInternal, Pool, Result, Show, Span, fail};
use crate::ir::ops::attributes::AttrType;
use crate::ir::ops::{AttrSlot, Body, ElementFn, TypeFn};
use crate::ir::{AttrData, FloatKind, Literal, Magnitude, OpKind, Scalar, Type, Value, Values};

const F32: Type = Type::of(Scalar::Float(FloatKind::F32));
const F64: Type = Type::of(Scalar::Float(FloatKind::F64));

impl Builder<'_> {
    /// Opens the region of the drafted operation, with an argument for an element of each operand.
    ///
    /// `types` is working memory.
    pub fn begin_element_region(&mut self, types: &mut Pool<Type>) -> Result<Values> {
        types.clear();
        self.ir.types_of(self.operands()).try_for_each(|ty| types.push(self.ir.entry_type(ty)))?;
        self.begin_region()?;
        self.begin_block(types).inspect(|_| types.clear())
    }

    /// Closes such a region, which yields one value.
    pub fn end_element_region(&mut self, value: Value, span: Span) -> Result {
        self.start(OpKind::LinalgYield, span, Parts::Flat);
        self.add_operand(value)?;
        self.finish()?;
        self.end_region()
    }

    /// Gives the drafted operation the body that its row describes.
    pub fn add_named_body(&mut self, types: &mut Pool<Type>) -> Result {
        let (kind, span) = (self.kind(), self.span());
        let attribute = |name: &str| self.attribute(kind.record().find_attribute(name.as_bytes())?);
        let function = ElementFn::decode(self.ir, attribute("kind"));
        let is_unsigned = TypeFn::decode(self.ir, attribute("cast")) == Some(TypeFn::CastUnsigned);
        let body = kind.named_row().or_internal(self.reporter)?.body;
        // Completion refuses an operation with other operands.
        if body.arity(function).map(|inputs| inputs + 1) != Some(self.operands().len()) {
            return Ok(());
        }
        let arguments = self.begin_element_region(types)?;
        let value = Writer { builder: self, kind, span, is_unsigned }.body(body, function, arguments)?;
        self.end_element_region(value, span)
    }
}

struct Writer<'w, 'b> {
    builder: &'w mut Builder<'b>,
    /// The named operation.
    kind: OpKind,
    span: Span,
    /// Whether conversions take integers as unsigned.
    is_unsigned: bool,
}

impl Writer<'_, '_> {
    fn body(&mut self, body: Body, kind: Option<ElementFn>, arguments: Values) -> Result<Value> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|n| arguments.nth(n));
        let out = arguments.iter().next_back().or_internal(self.builder.reporter)?;
        let ty = self.type_of(out);
        match (body, kind) {
            (Body::Pass, _) => Ok(a),
            (Body::Convert, _) => self.convert(a, ty),
            (Body::Apply(function), _) | (Body::ApplyKind, Some(function)) => match function.arity() {
                1 => self.unary(function, a),
                2 => self.binary(function, a, b),
                _ => self.op(OpKind::Select, &[a, b, c], self.type_of(b)),
            },
            (Body::MultiplyAdd, _) => {
                let (a, b) = (self.convert(a, ty)?, self.convert(b, ty)?);
                self.add_product(out, a, b)
            }
            (Body::Quantized, _) => {
                let (a, b) = (self.difference(a, c, ty)?, self.difference(b, d, ty)?);
                self.add_product(out, a, b)
            }
            (Body::Pool(function), _) => {
                self.is_unsigned = matches!(function, ElementFn::MaxUnsigned | ElementFn::MinUnsigned);
                let a = self.convert(a, ty)?;
                self.binary(function, out, a)
            }
            (Body::Random, _) => self.random(a, b, c).and_then(|number| self.convert(number, ty)),
            (Body::Written | Body::ApplyKind, _) => Err(self.builder.reporter.internal("a row has no body")),
        }
    }

    fn add_product(&mut self, sum: Value, a: Value, b: Value) -> Result<Value> {
        let product = self.binary(ElementFn::Mul, a, b)?;
        self.binary(ElementFn::Add, sum, product)
    }

    fn difference(&mut self, a: Value, b: Value, ty: Type) -> Result<Value> {
        let (a, b) = (self.convert(a, ty)?, self.convert(b, ty)?);
        self.binary(ElementFn::Sub, a, b)
    }

    /// A linear congruential generator takes in each index in turn. The constants are MLIR's.
    fn random(&mut self, least: Value, most: Value, seed: Value) -> Result<Value> {
        let mut state = seed;
        for dimension in 0..2 {
            self.builder.start(OpKind::LinalgIndex, self.span, Parts::Flat);
            self.builder.set_attribute(AttrSlot(0), AttrData::Number(dimension))?;
            let index = self.finish(Type::INDEX).and_then(|index| self.convert(index, Type::I32))?;
            state = self.binary(ElementFn::Add, index, state)?;
            for (function, operand) in [(ElementFn::Mul, 1_103_515_245), (ElementFn::Add, 12_345)] {
                let operand = self.constant(operand, Type::I32)?;
                state = self.binary(function, state, operand)?;
            }
        }
        let (offset, state) = (self.float(i32::MAX.into(), F64)?, self.convert(state, F64)?);
        let positive = self.binary(ElementFn::Add, offset, state)?;
        let (range, unit) = (self.binary(ElementFn::Sub, most, least)?, self.float(2.328_306_4e-10, F64)?);
        let scale = self.binary(ElementFn::Mul, range, unit)?;
        let scaled = self.binary(ElementFn::Mul, positive, scale)?;
        self.binary(ElementFn::Add, scaled, least)
    }

    fn unary(&mut self, function: ElementFn, a: Value) -> Result<Value> {
        use {ElementFn as F, OpKind::*};
        let ty = self.type_of(a);
        let kind = match function {
            _ if !ty.is_float() => return Err(self.refuse(a, a)),
            F::Square => return self.binary(F::Mul, a, a),
            F::Reciprocal => return self.float(1.0, ty).and_then(|one| self.binary(F::Div, one, a)),
            F::Abs => AbsF,
            F::NegF => NegF,
            F::Exp => Exp,
            F::Log => Log,
            F::Ceil => Ceil,
            F::Floor => Floor,
            F::Round => Round,
            F::Sqrt => Sqrt,
            F::Rsqrt => Rsqrt,
            F::Tanh => Tanh,
            F::Erf => Erf,
            F::Sin => Sin,
            F::Cos => Cos,
            F::Tan => Tan,
            F::Acos => Acos,
            F::Acosh => Acosh,
            F::Asin => Asin,
            F::Asinh => Asinh,
            F::Atan => Atan,
            F::Atanh => Atanh,
            F::Log10 => Log10,
            F::Log1p => Log1p,
            F::Log2 => Log2,
            _ => return Err(self.builder.reporter.internal("a function is not unary")),
        };
        self.op(kind, &[a], ty)
    }

    fn binary(&mut self, function: ElementFn, a: Value, b: Value) -> Result<Value> {
        use {ElementFn as F, OpKind::*};
        let (on_floats, on_integers, on_complex) = match function {
            F::Add => (Some(AddF), Some(AddI), Some(ComplexAdd)),
            F::Sub => (Some(SubF), Some(SubI), Some(ComplexSub)),
            F::Mul => (Some(MulF), Some(MulI), Some(ComplexMul)),
            F::Div => (Some(DivF), Some(DivSI), Some(ComplexDiv)),
            F::DivUnsigned => (None, Some(DivUI), None),
            F::MaxSigned => (Some(MaximumF), Some(MaxSI), None),
            F::MinSigned => (Some(MinimumF), Some(MinSI), None),
            F::MaxUnsigned => (Some(MaximumF), Some(MaxUI), None),
            F::MinUnsigned => (Some(MinimumF), Some(MinUI), None),
            F::PowF => (Some(PowF), None, None),
            _ => return Err(self.builder.reporter.internal("a function is not binary")),
        };
        let ty = self.type_of(a);
        let kind = match (ty.scalar(), function) {
            _ if ty != self.type_of(b) => None,
            (Some(Scalar::Int(1, _)), F::Add) => Some(OrI),
            (Some(Scalar::Int(1, _)), F::Mul) => Some(AndI),
            (Some(Scalar::Float(_)), _) => on_floats,
            (Some(_), _) => on_integers,
            (None, _) => on_complex,
        };
        let kind = kind.ok_or_else(|| self.refuse(a, b))?;
        self.op(kind, &[a, b], ty)
    }

    fn convert(&mut self, mut value: Value, to: Type) -> Result<Value> {
        use {OpKind::*, Scalar::*};
        let from = self.type_of(value);
        let (by_sign, (old, new)) = (
            |signed, unsigned| if self.is_unsigned { unsigned } else { signed },
            (from.storage_bits(), to.storage_bits()),
        );
        let kind = match (from.scalar(), to.scalar()) {
            _ if from == to => return Ok(value),
            (Some(Index), Some(Int(..))) | (Some(Int(..)), Some(Index)) => IndexCast,
            (Some(Int(..)), Some(Int(..))) if old < new => by_sign(ExtSI, ExtUI),
            (Some(Int(..)), Some(Int(..))) if old > new => TruncI,
            (Some(Int(..)), Some(Float(_))) => by_sign(SIToFP, UIToFP),
            (Some(Float(_)), Some(Int(..))) => by_sign(FPToSI, FPToUI),
            (Some(Float(_)), Some(Float(_))) if old < new => ExtF,
            (Some(Float(_)), Some(Float(_))) => {
                if old == new {
                    value = self.op(ExtF, &[value], F32)?;
                }
                TruncF
            }
            _ => {
                let (ir, reporter) = (&*self.builder.ir, self.builder.reporter.on(self.span));
                let (name, from, to) = (self.kind.name(), ir.spell(from), ir.spell(to));
                return fail!(reporter, Unsupported, "`{}` cannot convert `{}` to `{}`", name, from, to);
            }
        };
        self.op(kind, &[value], to)
    }

    fn float(&mut self, value: f64, ty: Type) -> Result<Value> {
        let literal = Literal { negative: false, magnitude: Magnitude::Real(value) };
        self.constant(literal.bits(ty, self.builder.ir, self.builder.reporter.on(self.span))?, ty)
    }

    fn constant(&mut self, bits: u64, ty: Type) -> Result<Value> {
        self.builder.start(OpKind::Constant, self.span, Parts::Flat);
        self.builder.set_value(AttrSlot(0), AttrData::Number(bits), ty)?;
        self.finish(ty)
    }

    fn op(&mut self, kind: OpKind, operands: &[Value], result: Type) -> Result<Value> {
        self.builder.start(kind, self.span, Parts::Flat);
        operands.iter().try_for_each(|&operand| self.builder.add_operand(operand))?;
        self.finish(result)
    }

    fn finish(&mut self, result: Type) -> Result<Value> {
        self.builder.add_result(result)?;
        self.builder.finish().map(|id| self.builder.ir.op(id).first_result)
    }

    fn type_of(&self, value: Value) -> Type {
        self.builder.ir.type_of(value)
    }

    fn refuse(&self, a: Value, b: Value) -> Failed {
        let (ir, [a, b]) = (&*self.builder.ir, [a, b].map(|value| self.type_of(value)));
        let template = if a == b { "`{}` does not work on `{}`" } else { "`{}` cannot combine `{}` with `{}`" };
        let arguments: [&dyn Show; 3] = [&self.kind.name(), &ir.spell(a), &ir.spell(b)];
        self.builder.reporter.on(self.span).fail(Error::Invalid, template, &arguments)
    }
}
