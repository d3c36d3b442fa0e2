//! Hands each elementwise operation to the code for its type.

use super::math::contracted;
use super::recipe::{Extend, Recipe};
use super::{Arithmetic, Modifiers, Num, boolean, cast, float, integer};
use crate::base::{Result, fail};
use crate::convert::{Element, Repr};
use crate::ir::OpKind;
use crate::options::FastMath;
use crate::spv::{Id, Ty, Val};

impl<'b> Arithmetic<'b> {
    /// Any elementwise operation but `arith.select`. `result` is the repr of its first result; if it has no second one,
    /// the first is given twice. A cast may be between any two widths, equal ones too.
    pub fn apply(
        &self,
        kind: OpKind,
        modifiers: Modifiers,
        operands: &[Num<'b>],
        result: Repr,
    ) -> Result<[Num<'b>; 2]> {
        if let ([x, y], Repr::I32 | Repr::F32) = (operands, result)
            && let Some(value) = self.direct(kind, modifiers, x.low().ty(), [x.low().id, y.low().id])
        {
            return Ok([Num::new(result, value); 2]);
        }
        self.expand(kind, modifiers, operands, result)
    }

    /// A binary operation whose result is `i32`s or `f32`s, of type `ty`, if it is one instruction.
    pub fn direct(&self, kind: OpKind, modifiers: Modifiers, ty: Ty, [x, y]: [Id; 2]) -> Option<Val<'b>> {
        match kind.recipe() {
            Recipe::Integer(op, _) => Some(self.b.pair(op, ty, x, y)),
            Recipe::Real(op) => Some(contracted(self.b, modifiers.fastmath, || self.b.pair(op, ty, x, y))),
            _ => None,
        }
    }

    /// What is not one instruction on an `i32` or an `f32`.
    fn expand(&self, kind: OpKind, modifiers: Modifiers, operands: &[Num<'b>], result: Repr) -> Result<[Num<'b>; 2]> {
        use OpKind::*;
        let kind = kind.canonical();
        let (Some(&x), Some(&last)) = (operands.first(), operands.last()) else { return self.not_elementwise(kind) };
        let y = *operands.get(1).unwrap_or(&x);
        let value = match kind {
            ExtUI => x.resize(Extend::Zero, result),
            ExtSI | TruncI => x.resize(Extend::Sign, result),
            ExtF | TruncF => self.float_to_float(x, result, modifiers),
            UIToFP => self.integer_to_float(x, Extend::Zero, result, modifiers.fastmath),
            SIToFP => self.integer_to_float(x, Extend::Sign, result, modifiers.fastmath),
            FPToUI => cast::float_to_integer(x, Extend::Zero, result),
            FPToSI => cast::float_to_integer(x, Extend::Sign, result),
            Bitcast => self.bitcast(x, result),
            ScalingExtF | ScalingTruncF => self.scale(kind, x, y, result, modifiers),
            CmpI => Num::new(result, compare(modifiers.predicate, x, y)),
            ComplexCreate => Num::new(result, float::join(x.low(), y.low())),
            _ => {
                let results = match x.repr().element() {
                    Element::Int(1) => boolean::apply(kind, x.low(), y.low()),
                    Element::Int(_) => integer::apply(kind, x, y),
                    Element::Float(_) => self.on_floats(kind, modifiers, [x, y, last], result)?,
                };
                return results.map_or_else(|| self.not_elementwise(kind), Ok);
            }
        };
        Ok([value; 2])
    }

    fn not_elementwise(&self, kind: OpKind) -> Result<[Num<'b>; 2]> {
        fail!(self.reporter, Unsupported, "{} is not an elementwise operation", kind.name())
    }

    /// A constant from each lane's bits in its source type. Bits above its width are ignored.
    pub fn constant(&self, repr: Repr, lanes: u32, bits: [u64; 4]) -> Num<'b> {
        match repr {
            Repr::I32 | Repr::F32 => Num::new(repr, self.b.constant_lanes(repr.container().with_lanes(lanes), bits)),
            _ => Num::of_bits(self.b, repr, lanes, bits),
        }
    }

    /// The one lane that `combiner` leaves every value unchanged with, under these flags.
    pub fn identity(&self, combiner: OpKind, repr: Repr, fastmath: FastMath) -> Num<'b> {
        use OpKind::*;
        if let Element::Int(_) = repr.element() {
            let sign = 1u64.unbounded_shl(repr.width().wrapping_sub(1));
            let bits = match combiner {
                MulI => 1,
                AndI | MinUI => u64::MAX,
                MinSI => !sign,
                MaxSI => sign,
                _ => 0,
            };
            return self.constant(repr, 1, [bits; 4]);
        }
        let value = match combiner {
            MulF => 1.0,
            MinNumF | MaxNumF if !fastmath.contains(FastMath::NNAN) => f64::NAN,
            MinimumF | MinNumF => f64::INFINITY,
            MaximumF | MaxNumF => f64::NEG_INFINITY,
            _ => -0.0,
        };
        Num::new(repr, self.b.real(repr.container(), value))
    }
}

/// Compares bools or integers by one of `arith.cmpi`'s predicates.
pub(crate) fn compare<'b>(predicate: u8, x: Num<'b>, y: Num<'b>) -> Val<'b> {
    if x.is_bool() { boolean::compare(predicate, x.low(), y.low()) } else { integer::compare(predicate, x, y) }
}
