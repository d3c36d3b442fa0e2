//! Simplifies terms as they are made. Constants fold as far as shapes need; the lowering folds the rest.

use super::node::{Node, Operator, Term, Terms};
use crate::base::{List, MAX_RANK, Result};
use crate::ir::ops::{AttrSlot, CmpIPredicate};
use crate::ir::{AttrData, FloatKind, OpKind, Scalar, Type};

/// An integer constant, with both readings of its bits.
#[derive(Clone, Copy)]
struct Integer {
    signed: i64,
    unsigned: u64,
    width: u32,
}

impl Integer {
    fn new(bits: u64, ty: Type) -> Option<Self> {
        let width = ty.storage_bits();
        let unused = 64u32.checked_sub(width).filter(|_| width > 0 && !ty.is_float())?;
        Some(Self { signed: (bits << unused) as i64 >> unused, unsigned: bits << unused >> unused, width })
    }

    /// Its bits in an `Operator::Constant`.
    fn bits(self) -> u64 {
        if self.width == 1 { self.unsigned } else { self.signed as u64 }
    }
}

/// The formats that fold. They all round as IEEE 754 says.
fn float_kind(ty: Type) -> Option<FloatKind> {
    match ty.scalar()? {
        Scalar::Float(kind @ (FloatKind::F16 | FloatKind::BF16 | FloatKind::F32 | FloatKind::F64)) => Some(kind),
        _ => None,
    }
}

fn integer_binary(kind: OpKind, a: Integer, b: Integer, predicate: u64) -> Option<u64> {
    use OpKind::*;
    let shift = || u32::try_from(b.unsigned).ok().filter(|&amount| amount < a.width);
    let rounded = |up: bool| {
        let (quotient, rest) = (a.signed.checked_div(b.signed)?, a.signed.checked_rem(b.signed)?);
        let is_moved = rest != 0 && ((rest < 0) == (b.signed < 0)) == up;
        quotient.checked_add(if !is_moved {
            0
        } else if up {
            1
        } else {
            -1
        })
    };
    Some(match kind {
        AddI | IndexAdd => a.unsigned.wrapping_add(b.unsigned),
        SubI | IndexSub => a.unsigned.wrapping_sub(b.unsigned),
        MulI | IndexMul => a.unsigned.wrapping_mul(b.unsigned),
        AndI | IndexAnd => a.unsigned & b.unsigned,
        OrI | IndexOr => a.unsigned | b.unsigned,
        XOrI | IndexXOr => a.unsigned ^ b.unsigned,
        ShLI | IndexShl => a.unsigned << shift()?,
        ShRUI | IndexShrU => a.unsigned >> shift()?,
        ShRSI | IndexShrS => (a.signed >> shift()?) as u64,
        DivUI | IndexDivU => a.unsigned.checked_div(b.unsigned)?,
        RemUI | IndexRemU => a.unsigned.checked_rem(b.unsigned)?,
        CeilDivUI | IndexCeilDivU => {
            a.unsigned.checked_div(b.unsigned)? + u64::from(a.unsigned.checked_rem(b.unsigned)? != 0)
        }
        DivSI | IndexDivS => a.signed.checked_div(b.signed)? as u64,
        RemSI | IndexRemS => a.signed.checked_rem(b.signed)? as u64,
        CeilDivSI | IndexCeilDivS => rounded(true)? as u64,
        FloorDivSI | IndexFloorDivS => rounded(false)? as u64,
        MinUI | IndexMinU => a.unsigned.min(b.unsigned),
        MaxUI | IndexMaxU => a.unsigned.max(b.unsigned),
        MinSI | IndexMinS => a.signed.min(b.signed) as u64,
        MaxSI | IndexMaxS => a.signed.max(b.signed) as u64,
        IPowI => a.unsigned.wrapping_pow(b.signed.try_into().ok()?),
        CmpI | IndexCmp => {
            let (s, u) = (a.signed.cmp(&b.signed), a.unsigned.cmp(&b.unsigned));
            let all = [
                s.is_eq(),
                s.is_ne(),
                s.is_lt(),
                s.is_le(),
                s.is_gt(),
                s.is_ge(),
                u.is_lt(),
                u.is_le(),
                u.is_gt(),
                u.is_ge(),
            ];
            (*all.get(predicate as usize)?).into()
        }
        _ => return None,
    })
}

fn integer_unary(kind: OpKind, a: Integer, ty: Type) -> Option<u64> {
    use OpKind::*;
    // An integer that an f64 holds exactly is rounded only once.
    let to_float = |value: f64| float_kind(ty).filter(|_| libm::fabs(value) < 9e15).map(|format| format.encode(value));
    match kind {
        ExtSI | TruncI | IndexCast | IndexCastS => Some(a.signed as u64),
        ExtUI | IndexCastUI | IndexCastU | Bitcast => Some(a.unsigned),
        AbsI => Some(a.signed.unsigned_abs()),
        SIToFP => to_float(a.signed as f64),
        UIToFP => to_float(a.unsigned as f64),
        _ => None,
    }
}

/// Operations on floats that are not NaN, with a result that is exactly rounded.
fn real(kind: OpKind, operands: &[f64], ty: Type, predicate: u64) -> Option<u64> {
    use OpKind::*;
    let value = match (kind, operands) {
        (CmpF, &[a, b]) => {
            // The ordered predicates, then the unordered ones, which mean the same without NaN.
            let outcomes = [false, a == b, a > b, a >= b, a < b, a <= b, a != b, true];
            let outcome = match predicate as usize {
                unordered @ 8..=13 => outcomes.get(unordered - 7),
                14 => Some(&false),
                15 => Some(&true),
                ordered => outcomes.get(ordered),
            };
            return outcome.map(|&holds| holds.into());
        }
        (FPToSI, &[a]) => {
            return Integer::new(a as i64 as u64, ty).filter(|it| it.signed == a as i64).map(Integer::bits);
        }
        (FPToUI, &[a]) => {
            return Integer::new(a as u64, ty).filter(|it| a > -1.0 && it.unsigned == a as u64).map(Integer::bits);
        }
        (ExtF | TruncF, &[a]) => a,
        (NegF, &[a]) => -a,
        (AbsF, &[a]) => libm::fabs(a),
        (Floor, &[a]) => libm::floor(a),
        (Ceil, &[a]) => libm::ceil(a),
        (Trunc, &[a]) => libm::trunc(a),
        (Round, &[a]) => libm::round(a),
        (RoundEven, &[a]) => libm::rint(a),
        (Sqrt, &[a]) => libm::sqrt(a),
        (AddF, &[a, b]) => a + b,
        (SubF, &[a, b]) => a - b,
        (MulF, &[a, b]) => a * b,
        (DivF, &[a, b]) => a / b,
        (MinimumF | MinNumF, &[a, b]) => {
            if a.total_cmp(&b).is_le() {
                a
            } else {
                b
            }
        }
        (MaximumF | MaxNumF, &[a, b]) => {
            if a.total_cmp(&b).is_ge() {
                a
            } else {
                b
            }
        }
        _ => return None,
    };
    float_kind(ty).filter(|_| !value.is_nan()).map(|format| format.encode(value))
}

impl Terms<'_> {
    /// The simplest term that is equal to a node.
    pub fn make(&mut self, node: Node) -> Result<Term> {
        let first = self.item(node.operands, 0);
        match node.operator {
            Operator::Sum { coefficients, constant } if node.operands.len as usize <= MAX_RANK => {
                self.dot(node.operands, coefficients, constant)
            }
            Operator::Quotient(divisor) => self.divide(first, divisor).map(|parts| parts.0),
            Operator::Remainder(divisor) => self.divide(first, divisor).map(|parts| parts.1),
            Operator::Clamp(last) => self.clamp(first, last + 1),
            Operator::Below(size) => self.below(first, size),
            Operator::Apply { kind, .. } => match self.fold(kind, node) {
                Some(bits) => self.constant_of_bits(node.ty, bits),
                None => self.simplify(kind, node),
            },
            _ => self.intern(node),
        }
    }

    /// A constant with these bits, whatever lies above its width.
    pub fn constant_of_bits(&mut self, ty: Type, bits: u64) -> Result<Term> {
        self.constant(ty, Integer::new(bits, ty).map_or(bits, Integer::bits))
    }

    /// An operation without attributes.
    pub fn apply(&mut self, kind: OpKind, ty: Type, operands: &[Term]) -> Result<Term> {
        let operands = self.lists.intern(operands)?;
        self.make(Node { operator: Operator::Apply { kind, attributes: List::default() }, ty, operands })
    }

    /// An operation whose first attribute is a number, such as a predicate or a dimension.
    pub fn apply_with(&mut self, kind: OpKind, number: u8, ty: Type, operands: &[Term]) -> Result<Term> {
        let attributes = self.attributes.intern(&[(AttrSlot(0), AttrData::Number(number.into()))])?;
        let operands = self.lists.intern(operands)?;
        self.make(Node { operator: Operator::Apply { kind, attributes }, ty, operands })
    }

    pub fn compare(&mut self, predicate: CmpIPredicate, left: Term, right: Term) -> Result<Term> {
        self.apply_with(OpKind::CmpI, predicate as u8, Type::I1, &[left, right])
    }

    /// A conversion, unless the value has that type already.
    pub fn convert(&mut self, kind: OpKind, ty: Type, value: Term) -> Result<Term> {
        if self.ty(value) == ty { Ok(value) } else { self.apply(kind, ty, &[value]) }
    }

    /// An operation whose result has the type of its operands.
    pub fn binary(&mut self, kind: OpKind, left: Term, right: Term) -> Result<Term> {
        self.apply(kind, self.ty(left), &[left, right])
    }

    pub fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Result<Term> {
        self.apply(OpKind::Select, self.ty(then), &[condition, then, otherwise])
    }

    fn fold(&self, kind: OpKind, node: Node) -> Option<u64> {
        let Operator::Apply { attributes, .. } = node.operator else { return None };
        let first_attribute = self.attributes.list(attributes).iter().find(|attribute| attribute.0 == AttrSlot(0));
        let predicate = first_attribute.and_then(|attribute| attribute.1.number());
        let integer = |term| Integer::new(self.integer(term)? as u64, self.ty(term));
        let float =
            |term| Some(float_kind(self.ty(term))?.decode(self.integer(term)? as u64)).filter(|it| !it.is_nan());
        match *self.lists.list(node.operands) {
            // Its first attribute is a rounding mode.
            _ if kind == OpKind::TruncF && predicate.is_some() => None,
            [a] if self.ty(a).is_float() => real(kind, &[float(a)?], node.ty, 0),
            [a, b] if self.ty(a).is_float() => real(kind, &[float(a)?, float(b)?], node.ty, predicate.unwrap_or(0)),
            [a] => integer_unary(kind, integer(a)?, node.ty).filter(|_| (1..=64).contains(&node.ty.storage_bits())),
            [a, b] => integer_binary(kind, integer(a)?, integer(b)?, predicate.unwrap_or(0)),
            _ => None,
        }
    }

    fn simplify(&mut self, kind: OpKind, node: Node) -> Result<Term> {
        use OpKind::*;
        let operand = |n| self.item(node.operands, n);
        let integer = |term| if term == Term::NONE { None } else { self.integer(term) };
        let (a, b, c) = (operand(0), operand(1), operand(2));
        let (left, right) = (integer(a), integer(b));
        let (is_index, is_bool) = (node.ty == Type::INDEX, node.ty == Type::I1);
        match (kind, left, right) {
            (Select, Some(condition), _) => Ok(if condition != 0 { b } else { c }),
            (Select, ..) if b == c => Ok(b),
            (AndI, Some(1), _) | (OrI, Some(0), _) | (AndI, _, Some(0)) | (OrI, _, Some(1)) if is_bool => Ok(b),
            (AndI, _, Some(1)) | (OrI, _, Some(0)) | (AndI, Some(0), _) | (OrI, Some(1), _) if is_bool => Ok(a),
            (AddI | IndexAdd, ..) if is_index => self.scale_and_add(b, 1, a),
            (SubI | IndexSub, ..) if is_index => self.scale_and_add(b, -1, a),
            (MinSI | IndexMinS | MaxSI | IndexMaxS, ..) => {
                let is_at_most = |a, b| self.range(a).zip(self.range(b)).is_some_and(|(a, b)| a.1 <= b.0);
                match (is_at_most(a, b), is_at_most(b, a), matches!(kind, MinSI | IndexMinS)) {
                    (false, false, _) => self.intern(node),
                    (is_in_order, _, is_min) => Ok(if is_in_order == is_min { a } else { b }),
                }
            }
            (MulI | IndexMul, Some(factor), _) if is_index => self.scale(b, factor, 0),
            (MulI | IndexMul, _, Some(factor)) if is_index => self.scale(a, factor, 0),
            _ => self.intern(node),
        }
    }
}
