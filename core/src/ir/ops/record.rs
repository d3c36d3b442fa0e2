//! The record of an operation: all that readers, the verifier, the printer and the accessors know about it.

use super::OpKind;
use super::attributes::{AttributeDef, Presence};
use super::format::Format;
pub(crate) use super::slot::{AttrSlot, Slot, SuccessorSlot};
use crate::base::Result;
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;

/// The types that an operand or a result may have. `…Like` also admits a vector or a tensor of such scalars.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Constraint {
    Any,
    Index,
    I1,
    I32,
    AsyncToken,
    AnyScalar,
    IntegerOrIndex,
    SignlessIntegerOrIndex,
    /// Includes `index`.
    SignlessIntegerLike,
    FloatLike,
    ScalarLike,
    /// Of floats.
    AnyComplex,
    AnyMemRef,
    AnyTensor,
    MemRefOrTensor,
    AnyVector,
    IntegerVector,
    /// A vector of `i1`.
    AnyMask,
    MmaMatrix,
    /// The type of another. Two variadic groups are compared pair by pair.
    SameAs(Slot),
    ElementOf(Slot),
    /// `i1` for a scalar, or a vector or tensor of `i1` with the other's shape.
    BoolLike(Slot),
    /// A vector of any shape, with the other's element type.
    VectorOfElementsOf(Slot),
    /// The type that is written in the attribute that holds a constant's value.
    TypeOfValue,
}

/// How many values a variadic group has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Count {
    AnyNumber,
    /// One for each dimension of a memref or tensor, which must come before any variadic group.
    RankOf(Slot),
    /// One for each `?` in the shape of a memref, which must come before any variadic group.
    DynamicSizesOf(Slot),
    /// One for each value of an operand.
    LengthOf(Slot),
    /// One for each entry of a list.
    EntriesOf(AttrSlot),
    /// One for each entry of a list that is `DYNAMIC`.
    DynamicEntriesOf(AttrSlot),
    /// One for each dimension and symbol of an affine map or set.
    InputsOf(AttrSlot),
    /// One for each argument of a successor.
    ArgumentsOf(SuccessorSlot),
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Arity {
    One,
    Optional,
    Variadic(Count),
}

/// A named operand or result, which stands for a group of values.
#[derive(Clone, Copy)]
pub(crate) struct ValueDef {
    pub constraint: Constraint,
    pub arity: Arity,
}

/// A run of types in a region's signature.
#[derive(Clone, Copy)]
pub(crate) enum Types {
    /// Those of an operand or a result.
    Of(Slot),
    /// That of the value of an operand which this one of the variadic regions belongs to.
    OwnOf(Slot),
    /// An `index` for each entry of a list.
    IndexForEach(AttrSlot),
    /// An `index` for each dimension of a tensor.
    #[cfg_attr(not(feature = "plan"), expect(dead_code, reason = "only the planner's operations have it"))]
    IndicesOf(Slot),
    /// For each value, its element type if it is a tensor or a memref, and else its own.
    #[cfg_attr(not(feature = "plan"), expect(dead_code, reason = "only the planner's operations have it"))]
    ElementsOf(Slot),
    OneIndex,
    OneBool,
    /// Any further ones, which the operation checks itself.
    Unchecked,
}

/// How the blocks of a region end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It has one block, with its terminator written out.
    Explicit,
    /// It has one block, whose terminator may be left out if it has no operands.
    Implicit,
    /// It has one block. A terminator that is left out passes on the results of the operation before it.
    ImplicitWithResults,
    /// It has one block, which has no terminator in MLIR. The builder adds one, and the printer leaves it out.
    Unwritten,
    /// It may have several blocks, which branch to each other.
    Branching,
}

#[derive(Clone, Copy)]
pub(crate) struct RegionDef {
    pub terminator: OpKind,
    pub ending: Ending,
    /// Whether it may have no block.
    pub is_optional: bool,
    /// For a variadic region: how many there are.
    pub cases: Option<Count>,
    pub arguments: &'static [Types],
    /// The operands of its terminator.
    pub yields: &'static [Types],
}

impl RegionDef {
    pub const fn new(ending: Ending, terminator: OpKind) -> Self {
        Self { terminator, ending, is_optional: false, cases: None, arguments: &[], yields: &[] }
    }

    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub const fn one_for_each(self, cases: Count) -> Self {
        Self { cases: Some(cases), ..self }
    }

    pub const fn arguments(self, arguments: &'static [Types]) -> Self {
        Self { arguments, ..self }
    }

    pub const fn yields(self, yields: &'static [Types]) -> Self {
        Self { yields, ..self }
    }
}

/// What an operation does besides giving its results. One with regions also has the effects of what they hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads(Slot),
    Writes(Slot),
    Allocates(Slot),
    Frees(Slot),
    /// It waits for other invocations or exchanges values with them, so it must stay in its control flow.
    Convergent,
    /// It may do anything, as a call or output does.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trait {
    Terminator,
    /// Each lane of a result depends only on the same lane of the operands.
    Elementwise,
    ConstantLike,
    /// Its memref results are other views of its operands' memory.
    ViewLike,
    /// It runs on the host, so no kernel may reach it.
    Host,
}

/// The definition that one or more operations share. `operations!` makes these.
pub(crate) struct Record {
    pub operands: &'static [ValueDef],
    pub results: &'static [ValueDef],
    pub attributes: &'static [AttributeDef],
    pub extras: &'static Extras,
    /// A bit for each [`Trait`].
    pub traits: u8,
    /// A bit for each operand that is optional or variadic, and the same for the results.
    pub variable_operands: u16,
    pub variable_results: u16,
    /// A bit for each attribute that must be given.
    pub required_attributes: u16,
    pub format: Format,
}

/// The parts of a record that most operations lack. They lie apart, so that records can share them.
pub(crate) struct Extras {
    pub regions: &'static [RegionDef],
    /// Only the last may be variadic. Nearly all share one empty slice.
    pub successors: &'static &'static [Arity],
    pub effects: &'static [Effect],
    /// Adds the results that the custom form does not spell out and that no constraint determines.
    pub infer: Option<fn(&mut Completion) -> Result>,
    /// Fills in what may be left out, so that the IR has one form of the operation.
    pub normalize: Option<fn(&mut Completion) -> Result>,
    /// The rules about symbols and resources. They run once the whole program is known.
    pub verify_references: Option<fn(&Checker) -> Result>,
}

impl Record {
    pub const fn has(&self, wanted: Trait) -> bool {
        self.traits & 1 << wanted as u8 != 0
    }

    /// Whether the sizes of its operand groups are stored, which is MLIR's `AttrSizedOperandSegments`.
    pub fn has_segments(&self) -> bool {
        self.variable_operands != 0 && !self.variable_operands.is_power_of_two()
    }

    /// The attribute with MLIR's name.
    pub fn find_attribute(&self, name: &[u8]) -> Option<AttrSlot> {
        self.attributes.iter().position(|attribute| attribute.name.as_bytes() == name).map(|slot| AttrSlot(slot as u8))
    }

    pub fn attribute(&self, slot: AttrSlot) -> Option<&'static AttributeDef> {
        self.attributes.get(usize::from(slot.0))
    }

    pub fn value(&self, slot: Slot) -> Option<&'static ValueDef> {
        match slot {
            Slot::Operand(group) => self.operands.get(usize::from(group)),
            Slot::Result(group) => self.results.get(usize::from(group)),
        }
    }

    /// The definition of a region by its number. A variadic region is the last, and takes all higher numbers.
    pub fn region(&self, number: u32) -> Option<&'static RegionDef> {
        let regions = self.extras.regions;
        regions.get(number as usize).or(regions.last().filter(|last| last.cases.is_some()))
    }
}

/// The most operands that a record can name, and the most attributes.
pub(crate) const MOST_NAMES: usize = 16;
pub(crate) const MOST_RESULTS: usize = 4;

/// A bit for each attribute that must be given.
pub(crate) const fn required_attributes(attributes: &[AttributeDef]) -> u16 {
    assert!(attributes.len() <= MOST_NAMES);
    match attributes {
        [] => 0,
        [first, rest @ ..] => required_attributes(rest) << 1 | matches!(first.presence(), Presence::Required) as u16,
    }
}

/// A bit for each group that is optional or variadic.
pub(crate) const fn variable_groups(groups: &[ValueDef]) -> u16 {
    assert!(groups.len() <= MOST_NAMES);
    match groups {
        [] => 0,
        [first, rest @ ..] => variable_groups(rest) << 1 | !matches!(first.arity, Arity::One) as u16,
    }
}

/// The words that a record may use without a path.
pub(crate) mod vocabulary {
    pub(crate) use super::{Constraint::*, Count::*, Effect::*, Ending::*, RegionDef as Region, Types::*};
}
