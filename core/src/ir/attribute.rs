//! Attributes, in one form however they were spelled. Only those that lowering reads are kept.

use super::{Ir, Name, Op, OpKind};
use crate::base::{List, handle};

handle! {
    /// Two attributes are the same exactly when their handles are.
    Attr
}

impl Attr {
    /// Marks a handle that spells out a small `Number`, which saves interning most constants.
    pub(super) const SMALL: u32 = 1 << 31;

    /// A number that the handle itself holds, if it is small enough.
    #[inline]
    pub fn small(number: u64) -> Option<Self> {
        (number < u64::from(Self::SMALL - 1)).then_some(Self(Self::SMALL | number as u32))
    }
}

/// One step of an affine map in postfix order. Running all steps leaves the results on the stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum AffineStep {
    /// A dimension, or a symbol counted on from the last dimension.
    Input(u32),
    Constant(i64),
    Add,
    /// Subtraction and negation are multiplications by -1.
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
    /// In an integer set: turns the top of the stack into the constraint that it is not negative.
    NotNegative,
    /// In an integer set: turns the top of the stack into the constraint that it is zero.
    Zero,
}

/// An affine map, or an integer set whose results are its constraints.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct AffineMap {
    pub dimensions: u32,
    pub symbols: u32,
    pub results: u32,
    pub steps: List<AffineStep>,
}

/// `@name`, or `@scope::@name`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol {
    pub scope: Option<Name>,
    pub name: Name,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum AttrData {
    #[default]
    Unit,
    /// An integer (sign-extended to 64 bits), an `i1` or bool (0 or 1), an enumerant, or a float's bits in its own format.
    Number(u64),
    /// Any array of integers, bools or enumerants.
    Ints(List<i64>),
    /// With its escapes resolved.
    String(Name),
    Symbol(Symbol),
    /// Little-endian scalars of [`AttrData::dense_bytes`] each: one element for a splat, else all of them.
    /// A complex element is two scalars, and an `i1` is a byte that is 0 or 1.
    Dense(Name),
    /// `dense_resource<name>`.
    Resource(Name),
    Map(AffineMap),
    Array(List<Attr>),
}

impl AttrData {
    /// The bytes of one scalar in a dense attribute, where an `index` has 64 bits.
    pub fn dense_bytes(bits: u32) -> u32 {
        bits.div_ceil(8)
    }
}

/// What an attribute means to its operation. Enumerants have MLIR's numbers. A default may be left out, except where noted.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Key {
    /// A constant's `Number`, `Dense` or `Resource`; `complex.constant` has a `Dense` of two scalars.
    #[default]
    Value,
    /// `Number`: `arith`'s integer or float predicate. `index.cmp` uses the integer numbering.
    Predicate,
    /// `Number`: the bits of `FastMath`.
    FastMath,
    /// `Number`: 1 for `nsw`, 2 for `nuw`.
    Overflow,
    /// `Number`: `arith`'s rounding mode.
    Rounding,
    /// `Number`: 0, 1 or 2 for a gpu axis; the reduced dimension of `vector.scan`.
    Dimension,
    /// `Number`: the [`OpKind`] that combines two elements, resolved for the element type, and never left out.
    /// It stands for a vector or gpu reduction kind, an atomic kind and a matrix's elementwise operation.
    /// Only `atomic_rmw assign` and a `gpu.all_reduce` with a body have none. A matrix's `negates` is `SubI`.
    Combiner,
    /// `Number`, in bytes.
    Alignment,
    /// `Ints`, with `DYNAMIC` where an operand gives the value.
    Offsets,
    /// As `Offsets`. Also `expand_shape`'s output shape, a `constant_mask`'s sizes and an index's basis.
    Sizes,
    /// As `Offsets`.
    Strides,
    /// `Ints`: the position of `vector.extract` and `insert`, with `DYNAMIC` where an operand gives the value;
    /// a shuffle's mask; `vector.transpose`'s permutation; the dimensions of a `multi_reduction`.
    Position,
    /// `Ints`: the length of each reassociation group.
    Groups,
    /// `Map`: of `affine` operations (the set of `affine.if`, the lower bound of `affine.for`), of `memref.transpose`,
    /// and the permutation map of a transfer, which is never left out.
    Map,
    /// `Map`: the upper bound of `affine.for`.
    UpperBound,
    /// `Number`: the step of `affine.for`, never left out.
    Step,
    /// `Unit`: `scf.for` compares its bounds as unsigned.
    Unsigned,
    /// `Ints`: the values of a switch's cases, sign-extended.
    Cases,
    /// `Ints`: the blocks that a branch goes to, a switch's default first. Each takes its arguments from the operands in turn.
    Successors,
    /// `Symbol`: a callee or a global.
    Symbol,
    /// `Ints`: 1 for each dimension of a transfer that is in bounds.
    InBounds,
    /// `Array` of three `Map`s: a contraction's indexing maps. Dimensions that the last one lacks are reduced.
    IndexingMaps,
    /// `Unit`: all invocations of a subgroup or workgroup reach its reduction together, or none does.
    Uniform,
    /// `Unit`: a scan is inclusive.
    Inclusive,
    /// `Number`: the lanes that `subgroup_reduce` reduces together; the width of `gpu.rotate`.
    ClusterSize,
    /// `Number`: the distance between a cluster's lanes; the offset of `gpu.rotate`.
    ClusterStride,
    /// `Number`: `gpu.shuffle`'s mode; `subgroup_broadcast`'s type.
    Mode,
    /// `String`: the format of `gpu.printf`.
    Format,
    /// `Number`: elements between a matrix's rows in memory.
    LeadDimension,
    /// `Unit`: a matrix is stored by columns, or an operand of `subgroup_mma_compute` is.
    Transpose,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct NamedAttr {
    pub key: Key,
    pub value: Attr,
}

impl Ir {
    pub fn attribute(&self, op: &Op, key: Key) -> Option<AttrData> {
        let named = self.named_attrs.list(List::new(op.first_attr, op.attr_count.into()));
        named.iter().find(|named| named.key == key).map(|named| self.attr(named.value))
    }

    pub fn attr(&self, attr: Attr) -> AttrData {
        attr.0.checked_sub(Attr::SMALL).map_or_else(|| self.attrs.at(attr), |small| AttrData::Number(small.into()))
    }

    pub fn number(&self, op: &Op, key: Key) -> Option<u64> {
        match self.attribute(op, key)? {
            AttrData::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn ints(&self, op: &Op, key: Key) -> &[i64] {
        match self.attribute(op, key) {
            Some(AttrData::Ints(list)) => self.ints.list(list),
            _ => &[],
        }
    }

    pub fn map(&self, op: &Op, key: Key) -> AffineMap {
        match self.attribute(op, key) {
            Some(AttrData::Map(map)) => map,
            _ => AffineMap::default(),
        }
    }

    pub fn symbol(&self, op: &Op) -> Symbol {
        match self.attribute(op, Key::Symbol) {
            Some(AttrData::Symbol(symbol)) => symbol,
            _ => Symbol::default(),
        }
    }

    pub fn combiner(&self, op: &Op) -> Option<OpKind> {
        OpKind::ALL.get(usize::try_from(self.number(op, Key::Combiner)?).ok()?).copied()
    }

    /// The scalars of a `Dense` attribute, or of the resource that a `Resource` names, if the file defines it.
    pub fn dense(&self, attribute: AttrData) -> Option<&[u8]> {
        match attribute {
            AttrData::Dense(bytes) => Some(self.name(bytes)),
            AttrData::Resource(name) => self.resource(name),
            _ => None,
        }
    }
}
