//! What the analysis found, and the questions that it answers.

use super::base::{Base, BaseData, BaseId, Usage};
use super::linear::{Linear, Nodes};
use crate::base::{Arena, Heap, Interner, List, Pool, pools};
use crate::ir::{FunctionId, OpId, Value};

/// The most that a device loads or stores at once.
pub(crate) const WIDEST_BITS: u32 = 128;

/// A load, a store or a transfer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    pub op: OpId,
    pub memref: Value,
    /// What is loaded or stored.
    pub value: Value,
    pub is_write: bool,
    /// It is one run of neighbouring scalars, with no mask and no check of bounds.
    pub is_plain: bool,
    pub(super) base: Option<BaseId>,
    /// The scalars of the base that lie before its first one.
    pub start: Linear,
    /// The scalars in each of its runs, and the bits of one.
    pub lanes: u32,
    pub bits: u32,
    /// The bytes that the operation says its address is a multiple of, or else 0.
    pub alignment: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    Never,
    /// They are plain, and access the same scalars.
    Exact,
    Maybe,
}

/// What is known about a value.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// An integer itself, or the scalars that lie before a memref's first one in its base.
    pub value: Linear,
    pub base: Option<BaseId>,
    /// In scalars.
    pub strides: List<Linear>,
    /// The offset in the memref's type counts from the start of the base.
    pub counts_from_base: bool,
    /// It is a constant or a bound value, or a comparison of those, so the lowering is sure to fold it.
    pub is_literal: bool,
}

impl Slot {
    pub fn of(value: Linear) -> Self {
        Self { value, base: None, strides: List::default(), counts_from_base: false, is_literal: false }
    }

    pub fn literal(constant: i64) -> Self {
        Self { is_literal: true, ..Self::of(Linear::constant(constant)) }
    }
}

/// Operations that are still to be walked, and where the slots of their function are.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub function: FunctionId,
    pub next: OpId,
    pub end: OpId,
    pub first_value: Value,
    pub first_slot: u32,
    pub first_stride: u32,
    /// How many calls lead to the function.
    pub depth: u32,
}

pools! {
    pub(super) struct Tables {
        /// By the distance from the function's first value. Those of a callee follow those of its caller.
        pub slots: Pool<Option<Slot>>,
        pub strides: Pool<Linear>,
        pub nodes: Nodes,
        pub names: Interner<BaseId, Base>,
        pub bases: Arena<BaseId, BaseData>,
        /// In the order of their operations.
        pub accesses: Pool<Access>,
        /// The cursors to return to.
        pub outer: Pool<Cursor>,
        /// The indices of one access, or the operands of an affine map's steps.
        pub stack: Pool<Linear>,
    }
}

/// The accesses of one function.
pub(crate) struct Accesses {
    pub(super) tables: Tables,
    pub(super) cursor: Cursor,
    pub(super) index_bits: u32,
    /// What is done through memrefs that have no known base.
    pub(super) stray_usage: Usage,
    /// A memref is used in a block that is written before its definition, so every base counts as escaped.
    pub(super) is_out_of_order: bool,
    /// Invocations may wait for one another, at a barrier or around a loop that they share.
    pub has_barrier: bool,
}

impl Accesses {
    pub fn new(heap: Heap) -> Self {
        let (cursor, stray_usage) = Default::default();
        Self {
            tables: Tables::new(heap),
            cursor,
            index_bits: 0,
            stray_usage,
            is_out_of_order: false,
            has_barrier: false,
        }
    }

    pub fn clear(&mut self) {
        self.tables.clear();
        (self.stray_usage, self.is_out_of_order, self.has_barrier) = Default::default();
    }

    pub fn is_broken(&self) -> bool {
        self.tables.is_broken()
    }

    pub(super) fn slot_number(&self, value: Value) -> usize {
        self.cursor.first_slot as usize + value.0.wrapping_sub(self.cursor.first_value.0) as usize
    }

    pub(super) fn known(&self, value: Value) -> Option<&Slot> {
        self.tables.slots.get(self.slot_number(value))?.as_ref()
    }

    pub(super) fn integer(&self, value: Value) -> Linear {
        self.known(value).map_or_else(|| Linear::unknown(value, 0), |slot| slot.value)
    }

    pub(super) fn literal(&self, value: Value) -> Option<i64> {
        self.known(value).filter(|slot| slot.is_literal).map(|slot| slot.value.constant)
    }

    /// The loads, stores and transfers of the function, in their order.
    pub fn all(&self) -> &[Access] {
        &self.tables.accesses
    }

    /// The access of an operation that is a load, a store or a transfer.
    pub fn of(&self, op: OpId) -> Option<&Access> {
        self.all().get(self.all().partition_point(|access| access.op < op)).filter(|access| access.op == op)
    }

    /// Whether two memrefs of the function may share memory.
    pub fn may_alias(&self, one: Value, other: Value) -> bool {
        let base = |memref| self.known(memref).and_then(|slot| slot.base);
        self.bases_may_alias(base(one), base(other))
    }

    fn bases_may_alias(&self, one: Option<BaseId>, other: Option<BaseId>) -> bool {
        let data = |base| self.tables.bases.at(base);
        match (one, other) {
            (Some(one), Some(other)) if one != other => {
                data(one).promises.zip(data(other).promises).is_some_and(|(one, other)| one.may_overlap(&other))
            }
            (Some(base), None) | (None, Some(base)) => {
                data(base).escapes || data(base).promises.is_some() || self.is_out_of_order
            }
            _ => true,
        }
    }

    /// How many scalars `to` starts after `from`, if that is the same whenever both run with the same operands.
    pub fn distance(&self, from: &Access, to: &Access) -> Option<i64> {
        let is_comparable = from.start.varying() == to.start.varying() && (from.base, from.bits) == (to.base, to.bits);
        let spare = 64 - self.index_bits;
        is_comparable
            .then(|| to.start.constant.wrapping_sub(from.start.constant).wrapping_shl(spare).wrapping_shr(spare))
    }

    /// How two accesses of one invocation lie to each other, while the values that they share stay the same.
    pub fn overlap(&self, one: &Access, other: &Access) -> Overlap {
        match self.distance(one, other).filter(|_| one.is_plain && other.is_plain) {
            Some(0) if one.lanes == other.lanes => Overlap::Exact,
            Some(distance) if distance >= one.lanes.into() || distance <= -i64::from(other.lanes) => Overlap::Never,
            _ if self.bases_may_alias(one.base, other.base) => Overlap::Maybe,
            _ => Overlap::Never,
        }
    }

    /// Whether an access is of an argument that nothing changes while the kernel runs.
    pub fn is_read_only(&self, access: &Access) -> bool {
        const MOST_ARGUMENTS: usize = 64;
        let is_unchanged = |base| self.data(base).is_some_and(|data| !data.escapes && !self.usage(base).written);
        access.base.map(|id| self.tables.names.at(id)).is_some_and(|base| {
            (1..=MOST_ARGUMENTS).contains(&self.argument_count(base))
                && is_unchanged(base)
                && self.overlapping(base).all(|(other, _)| is_unchanged(Base::Value(other)))
        })
    }

    /// Whether the aligned block of so many `lanes` around an access is sure to end within its buffer, which is padded to
    /// 32 bits.
    pub fn holds_block(&self, access: &Access, lanes: u32) -> bool {
        let scalars = access.base.and_then(|base| self.tables.bases.at(base).scalars);
        let is_own_type = access.base.is_some_and(|base| !self.tables.bases.at(base).usage.retyped);
        lanes * access.bits <= 32 || is_own_type && scalars.is_some_and(|all| all.checked_rem(lanes.into()) == Some(0))
    }

    fn data(&self, base: Base) -> Option<&BaseData> {
        self.tables.bases.get(self.tables.names.find(&base)?.0 as usize)
    }

    /// What may be done to a base, or to a memref that has none.
    pub fn usage(&self, base: Base) -> Usage {
        match self.data(base) {
            Some(data) if data.escapes || self.is_out_of_order => data.usage.union(self.stray_usage),
            Some(data) => data.usage,
            None => self.stray_usage,
        }
    }

    /// How many arguments [`Accesses::overlapping`] looks at for a base. They are the first bases.
    pub fn argument_count(&self, base: Base) -> usize {
        let is_argument = self.data(base).is_some_and(|data| data.promises.is_some());
        if is_argument { self.tables.bases.partition_point(|data| data.promises.is_some()) } else { 0 }
    }

    /// The other arguments that an argument may overlap, and for each whether it is said to.
    pub fn overlapping(&self, base: Base) -> impl Iterator<Item = (Value, bool)> {
        let own = self.data(base).and_then(|data| data.promises);
        (0..self.argument_count(base) as u32).map(BaseId).filter_map(move |id| {
            let (own, other) = (own?, self.tables.bases.at(id).promises?);
            match self.tables.names.at(id) {
                name @ Base::Value(argument) if name != base && own.may_overlap(&other) => {
                    Some((argument, own.ties_to(&other)))
                }
                _ => None,
            }
        })
    }
}
