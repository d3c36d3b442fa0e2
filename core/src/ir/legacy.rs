//! Reads operations by `Key` and by row, for the parts of the lowering that do not use their accessors.

use super::ops::record::Constraint;
use super::ops::{self, AttrSlot};
use super::{AffineMap, AttrData, Ir, Op, OpKind, Symbol};
pub(crate) use crate::lower::recipe::{Extend, Layer, Recipe};

#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)]
pub(crate) enum Key {
    Value,
    Predicate,
    FastMath,
    Overflow,
    Rounding,
    Dimension,
    Alignment,
    Offsets,
    Sizes,
    Strides,
    Position,
    Groups,
    Map,
    UpperBound,
    Step,
    Unsigned,
    Cases,
    Successors,
    Symbol,
    InBounds,
    IndexingMaps,
    Uniform,
    Inclusive,
    ClusterSize,
    ClusterStride,
    Mode,
    Format,
    LeadDimension,
    Transpose,
}

fn key_of(kind: OpKind, slot: AttrSlot) -> Option<Key> {
    if slot == AttrSlot::SUCCESSORS {
        return Some(Key::Successors);
    }
    Some(match kind.record().attribute(slot)?.name {
        "value" => Key::Value,
        "predicate" | "pred" => Key::Predicate,
        "fastmath" => Key::FastMath,
        "overflowFlags" => Key::Overflow,
        "roundingmode" => Key::Rounding,
        "dimension" | "reduction_dim" => Key::Dimension,
        "alignment" => Key::Alignment,
        "static_offsets" | "offsets" => Key::Offsets,
        "static_sizes" | "sizes" | "static_output_shape" | "mask_dim_sizes" | "static_basis" => Key::Sizes,
        "static_strides" | "strides" => Key::Strides,
        "permutation" if kind == OpKind::MemRefTranspose => Key::Map,
        "static_position" | "mask" | "permutation" | "reduction_dims" => Key::Position,
        "reassociation" => Key::Groups,
        "map" | "condition" | "lowerBoundMap" | "permutation_map" => Key::Map,
        "upperBoundMap" => Key::UpperBound,
        "step" => Key::Step,
        "unsignedCmp" => Key::Unsigned,
        "cases" | "case_values" => Key::Cases,
        "callee" | "name" => Key::Symbol,
        "in_bounds" => Key::InBounds,
        "indexing_maps" => Key::IndexingMaps,
        "uniform" => Key::Uniform,
        "inclusive" => Key::Inclusive,
        "cluster_size" | "width" => Key::ClusterSize,
        "cluster_stride" | "offset" => Key::ClusterStride,
        "mode" | "broadcast_type" => Key::Mode,
        "format" => Key::Format,
        "leadDimension" => Key::LeadDimension,
        "transpose" | "a_transpose" | "b_transpose" => Key::Transpose,
        _ => return None,
    })
}

impl Ir {
    pub fn attribute(&self, op: &Op, key: Key) -> Option<AttrData> {
        let named = self.named_attrs.list(op.attributes());
        named.iter().find(|named| key_of(op.kind, named.slot) == Some(key)).map(|named| self.attr(named.value))
    }

    pub fn number(&self, op: &Op, key: Key) -> Option<u64> {
        self.attribute(op, key)?.number()
    }

    pub fn ints(&self, op: &Op, key: Key) -> &[i64] {
        self.attribute(op, key).and_then(AttrData::ints).map_or(&[], |list| self.ints.list(list))
    }

    pub fn map(&self, op: &Op, key: Key) -> AffineMap {
        self.attribute(op, key).and_then(AttrData::map).unwrap_or_default()
    }

    pub fn symbol(&self, op: &Op) -> Symbol {
        if let Some(AttrData::Symbol(symbol)) = self.attribute(op, Key::Symbol) { symbol } else { self.broken() }
    }

    pub fn combiner(&self, op: &Op) -> Option<OpKind> {
        let kind = match op.kind {
            OpKind::AtomicRmw => return ops::AtomicRmw::of(self, op).kind().combiner(),
            OpKind::MatrixElementwise => return Some(ops::MatrixElementwise::of(self, op).op_type().scalar_op()),
            OpKind::Reduction => ops::Reduction::of(self, op).kind(),
            OpKind::MultiReduction => ops::MultiReduction::of(self, op).kind(),
            OpKind::Scan => ops::Scan::of(self, op).kind(),
            OpKind::OuterProduct => ops::OuterProduct::of(self, op).kind(),
            OpKind::Contract => ops::Contract::of(self, op).kind(),
            OpKind::SubgroupReduce => ops::SubgroupReduce::of(self, op).op(),
            OpKind::AllReduce => ops::AllReduce::of(self, op).op()?,
            _ => return None,
        };
        Some(kind.combiner(self.element(self.type_of(op.first_result))))
    }
}

#[allow(clippy::derivable_impls)]
impl Default for OpKind {
    fn default() -> Self {
        Self::Poison
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)]
pub(crate) enum Form {
    /// So many operands.
    Same(u8),
    Custom,
}

/// The elements of an operation's first operand.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)]
pub(crate) enum Domain {
    Int,
    Index,
    Float,
    Complex,
    Any,
}

pub(crate) struct Row {
    pub form: Form,
    pub domain: Domain,
    pub recipe: Recipe,
}

impl OpKind {
    pub fn row(self) -> Row {
        let operands = self.record().operands;
        let domain = match operands.first().map(|def| def.constraint) {
            Some(Constraint::SignlessIntegerLike) => Domain::Int,
            Some(Constraint::FloatLike) => Domain::Float,
            Some(Constraint::AnyComplex) => Domain::Complex,
            _ => Domain::Any,
        };
        Row { form: Form::Same(operands.len() as u8), domain, recipe: self.recipe() }
    }
}
