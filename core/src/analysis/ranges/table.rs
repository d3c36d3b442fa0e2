//! What the analysis found, and the questions that it answers.

use super::range::Range;
use crate::base::{Arena, List, Pool, handle, pools};
use crate::ir::{BlockId, DYNAMIC, FunctionId, Ir, OpId, Scalar, Value};

handle! {
    /// One run of a function's body: the analysed function's own, or that of a chain of calls from it.
    Activation
}

impl Activation {
    /// Of the function that was analysed.
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, Default)]
pub(super) struct ActivationData {
    pub function: FunctionId,
    pub caller: Activation,
    pub first_value: Value,
    /// One for each value of the function.
    pub slots: List<Slot>,
    pub first_op: OpId,
    /// One for each operation of the function: what it calls, or `NONE`.
    pub callees: List<Activation>,
}

/// An integer has one range, and a memref has one for each dimension. An empty list says nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub known: List<Range>,
    /// The union of what the branches and terminators so far pass to it.
    pub incoming: List<Range>,
}

/// How far the walk has got in the regions of one operation, or in a function's body.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub activation: Activation,
    /// The operation, or the call. The root's body has none.
    pub owner: Option<OpId>,
    pub block: BlockId,
    pub next: OpId,
    /// How many values had been narrowed before the block.
    pub narrowed: u32,
}

pools! {
    /// The ranges in a function, and in all that it calls.
    pub(crate) struct Ranges {
        pub(super) activations: Arena<Activation, ActivationData>,
        pub(super) slots: Pool<Slot>,
        pub(super) callees: Pool<Activation>,
        /// Lists of these are shared, and never change.
        pub(super) ranges: Pool<Range>,
        pub(super) cursors: Pool<Cursor>,
        /// The slots that conditions have narrowed, with what they knew before.
        pub(super) narrowed: Pool<(u32, List<Range>)>,
        /// For evaluating affine maps.
        pub(super) stack: Pool<Range>,
    }
}

/// The ranges of the values of one activation. Each holds wherever its value can be used.
#[derive(Clone, Copy)]
pub(crate) struct Facts<'r> {
    ranges: &'r Ranges,
    ir: &'r Ir,
    index_bits: u32,
    activation: Activation,
}

impl Ranges {
    /// Answers questions about the program that was analysed, with the width of `index` that was assumed.
    pub fn facts<'r>(&'r self, ir: &'r Ir, index_bits: u32, activation: Activation) -> Facts<'r> {
        Facts { ranges: self, ir, index_bits, activation }
    }

    /// Where a value's slot is.
    pub(super) fn slot(&self, activation: Activation, value: Value) -> u32 {
        let ActivationData { first_value, slots, .. } = self.activations.at(activation);
        let offset = value.0.wrapping_sub(first_value.0);
        if offset < slots.len { slots.start + offset } else { u32::MAX }
    }
}

impl Facts<'_> {
    /// The range of a scalar integer of up to 64 bits, or an `index`. Other values have none.
    pub fn of(&self, value: Value) -> Option<Range> {
        let bits = match self.ir.type_of(value).scalar()? {
            Scalar::Int(bits @ 1..=64, _) => bits,
            Scalar::Index => self.index_bits,
            Scalar::Int(..) | Scalar::Float(_) => return None,
        };
        Some(self.known(value, 0).unwrap_or(Range::full(bits)))
    }

    /// The range of one size of a memref.
    pub fn size(&self, memref: Value, dimension: usize) -> Range {
        let any = Range::natural(self.index_bits);
        match self.ir.shape_of(memref).get(dimension) {
            Some(&DYNAMIC) | None => self.known(memref, dimension).unwrap_or(any),
            Some(&size) => any.at_least(size).at_most(size),
        }
    }

    /// The ranges inside one of this activation's calls. There are none if it is recursive or its callee has no body.
    pub fn in_call(&self, call: OpId) -> Option<Self> {
        let ActivationData { first_op, callees, .. } = self.ranges.activations.at(self.activation);
        let activation = *self.ranges.callees.list(callees).get(call.0.wrapping_sub(first_op.0) as usize)?;
        (activation != Activation::NONE).then_some(Self { activation, ..*self })
    }

    fn known(&self, value: Value, n: usize) -> Option<Range> {
        let slot = self.ranges.slots.at(self.ranges.slot(self.activation, value));
        self.ranges.ranges.list(slot.known).get(n).copied()
    }
}
