//! Integers as a multiple of something unknown, plus a constant.

use crate::base::{Interner, Result, handle};
use crate::ir::{OpKind, Value};

handle!(NodeId);

/// What the number of an unknown stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Source {
    #[default]
    None,
    Value,
    Node,
}

/// An operation whose result is not linear, as its kind and its operands.
pub(super) type Nodes = Interner<NodeId, (u16, Linear, Linear)>;

/// `symbol * factor + constant`, modulo the width of `index`, or of the integer if that is narrower.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    /// With `number`, the symbol: something unknown. Equal symbols have equal values.
    source: Source,
    number: u32,
    /// The symbol is a multiple of `1 << zeros`.
    zeros: u8,
    factor: i64,
    pub constant: i64,
}

impl Linear {
    pub(super) fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    /// An unknown multiple of `1 << zeros`, which is named after a value.
    pub(super) fn unknown(value: Value, zeros: u32) -> Self {
        Self::of(Source::Value, value.0, zeros)
    }

    /// What an operation gives for two operands: an unknown multiple of `1 << zeros`.
    pub(super) fn result_of(nodes: &mut Nodes, kind: OpKind, [left, right]: [Self; 2], zeros: u32) -> Result<Self> {
        Ok(Self::of(Source::Node, nodes.intern((kind as u16, left, right))?.0, zeros))
    }

    fn of(source: Source, number: u32, zeros: u32) -> Self {
        Self { source, number, zeros: zeros.min(64) as u8, factor: 1, constant: 0 }
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        (self.factor == 0).then_some(self.constant)
    }

    /// All but the constant.
    pub fn varying(&self) -> Self {
        Self { constant: 0, ..*self }
    }

    /// It is a multiple of 2 to this power.
    pub fn trailing_zeros(&self) -> u32 {
        (u32::from(self.zeros) + self.factor.trailing_zeros()).min(self.constant.trailing_zeros())
    }

    pub(super) fn times(&self, by: i64) -> Self {
        let (factor, constant) = (self.factor.wrapping_mul(by), self.constant.wrapping_mul(by));
        if factor == 0 { Self::constant(constant) } else { Self { factor, constant, ..*self } }
    }

    pub(super) fn add(self, other: Self, nodes: &mut Nodes) -> Result<Self> {
        let terms = [self.varying(), other.varying()];
        let varying = match terms {
            [only, Self { factor: 0, .. }] | [Self { factor: 0, .. }, only] => only,
            [left, right] if (left.source, left.number) == (right.source, right.number) => {
                Self { factor: 1, ..left }.times(left.factor.wrapping_add(right.factor))
            }
            [left, right] => {
                Self::result_of(nodes, OpKind::AddI, terms, left.trailing_zeros().min(right.trailing_zeros()))?
            }
        };
        Ok(Self { constant: self.constant.wrapping_add(other.constant), ..varying })
    }

    pub(super) fn multiply(self, other: Self, nodes: &mut Nodes) -> Result<Self> {
        match (self.as_constant(), other.as_constant()) {
            (_, Some(by)) => Ok(self.times(by)),
            (Some(by), _) => Ok(other.times(by)),
            _ => Self::result_of(nodes, OpKind::MulI, [self, other], self.trailing_zeros() + other.trailing_zeros()),
        }
    }
}
