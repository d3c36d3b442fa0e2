//! Operations, values and blocks, and how an operation's parts are found by its record.

use super::ops::record::{Count, RegionDef};
use super::ops::{self, AttrSlot, Slot};
use super::{AttrData, Function, Ir, NamedAttr, OpKind, Type, dynamic_count};
use crate::base::{List, handle};
use core::ops::Range;

handle!(OpId);
handle!(Value);
handle!(BlockId);

/// Consecutive values: an operation's results or a block's arguments.
#[derive(Clone, Copy, Default)]
pub(crate) struct Values {
    pub first: Value,
    pub count: u32,
}

impl Values {
    pub fn nth(self, n: u32) -> Value {
        self.get(n).unwrap_or(Value::NONE)
    }

    pub fn get(self, n: u32) -> Option<Value> {
        (n < self.count).then_some(Value(self.first.0.wrapping_add(n)))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + Clone {
        (0..self.count).map(move |n| Value(self.first.0.wrapping_add(n)))
    }
}

/// Walks operands or consecutive values alike.
#[derive(Clone)]
pub(crate) enum Group<'ir> {
    Listed(core::slice::Iter<'ir, Value>),
    Consecutive(Range<u32>),
}

impl Iterator for Group<'_> {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        match self {
            Self::Listed(values) => values.next().copied(),
            Self::Consecutive(numbers) => numbers.next().map(Value),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Listed(values) => values.size_hint(),
            Self::Consecutive(numbers) => numbers.size_hint(),
        }
    }
}

impl Group<'_> {
    pub fn len(&self) -> usize {
        self.size_hint().0
    }
}

impl<'ir> From<&'ir [Value]> for Group<'ir> {
    fn from(values: &'ir [Value]) -> Self {
        Self::Listed(values.iter())
    }
}

impl From<Values> for Group<'_> {
    fn from(values: Values) -> Self {
        Self::Consecutive(values.first.0..values.first.0.wrapping_add(values.count))
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ValueData {
    pub ty: Type,
    /// The operation that gives it; `NONE` for a block's argument.
    pub definition: OpId,
    /// The block that holds that operation, or that it is an argument of.
    pub block: BlockId,
}

/// An operation. Its operands, results and regions are in the order of MLIR's generic form.
#[derive(Clone, Copy)]
pub(crate) struct Op {
    pub kind: OpKind,
    pub attr_count: u8,
    pub result_count: u16,
    pub operands: List<Value>,
    pub first_attr: u32,
    pub first_result: Value,
    /// The first block of its first region that has one.
    pub blocks: BlockId,
    /// The operation that follows all those nested in this one.
    pub end: OpId,
}

impl Default for Op {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Op {
    /// It has no operands, results, attributes or regions.
    pub const EMPTY: Self = Self {
        kind: OpKind::Unreachable,
        attr_count: 0,
        result_count: 0,
        operands: List::new(0, 0),
        first_attr: 0,
        first_result: Value::NONE,
        blocks: BlockId::NONE,
        end: OpId::NONE,
    };

    pub fn results(&self) -> Values {
        Values { first: self.first_result, count: self.result_count.into() }
    }

    pub fn attributes(&self) -> List<NamedAttr> {
        List::new(self.first_attr, self.attr_count.into())
    }

    /// The values of one named result.
    pub fn result_group(&self, group: u8) -> Values {
        let record = self.kind.record();
        let range = share(self.result_count.into(), record.results.len(), record.variable_results, group);
        Values { first: Value(self.first_result.0.wrapping_add(range.start)), count: range.len() as u32 }
    }
}

/// Where one of so many `groups` lies among `total` values. The `variable` groups share equally what the others leave.
fn share(total: u32, groups: usize, variable: u16, group: u8) -> Range<u32> {
    let (group, first_variable) = (u32::from(group), variable.trailing_zeros());
    if group < first_variable {
        return group..group + 1;
    } else if variable.is_power_of_two() {
        let end = (total + group + 1).saturating_sub(groups as u32);
        return if group == first_variable { group..end } else { end.saturating_sub(1)..end };
    }
    let sharing = variable.count_ones();
    let each = (total + sharing).saturating_sub(groups as u32) / sharing.max(1);
    let start_of = |group: u32| {
        let earlier = (u32::from(variable) & !u32::MAX.wrapping_shl(group)).count_ones();
        group - earlier + earlier * each
    };
    start_of(group)..start_of(group + 1)
}

/// A block always ends in a terminator, even one that the custom form leaves out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    pub arguments: Values,
    pub first_op: OpId,
    pub terminator: OpId,
    /// Which region of its operation holds it.
    pub region: u32,
    /// The next block of the same operation or function, in source order.
    pub next: BlockId,
}

impl Ir {
    pub fn op(&self, id: OpId) -> &Op {
        self.ops.get(id.0 as usize).unwrap_or_else(|| {
            self.broken::<()>();
            &Op::EMPTY
        })
    }

    /// The handle of one of this program's operations.
    pub fn id_of(&self, op: &Op) -> OpId {
        let offset = core::ptr::from_ref(op).addr().wrapping_sub(self.ops.as_ptr().addr());
        OpId((offset / size_of::<Op>()) as u32)
    }

    /// The sizes of a vector, tensor or memref. Other values have none.
    pub fn shape_of(&self, value: Value) -> &[i64] {
        self.shape(self.type_of(value))
    }

    /// The name that an operation was written with.
    pub fn op_name(&self, op: &Op) -> &'static str {
        let origin = self.stored(op, AttrSlot::ORIGIN).and_then(AttrData::number);
        origin.and_then(|kind| OpKind::ALL.get(kind as usize)).unwrap_or(&op.kind).name()
    }

    pub fn operands(&self, op: &Op) -> &[Value] {
        self.operands.list(op.operands)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.values.at(value).ty
    }

    pub fn types_of<'ir>(&'ir self, values: impl Into<Group<'ir>>) -> TypesOf<'ir> {
        TypesOf { ir: self, values: values.into() }
    }

    /// The values of one named operand.
    pub fn operand_group(&self, op: &Op, group: u8) -> &[Value] {
        let record = op.kind.record();
        let range = if record.has_segments() {
            let sizes = self.stored_ints(op, AttrSlot::SEGMENTS);
            let start_of = |group: usize| sizes.iter().take(group).sum::<i64>() as u32;
            start_of(group.into())..start_of(usize::from(group) + 1)
        } else {
            share(op.operands.len, record.operands.len(), record.variable_operands, group)
        };
        self.operands(op).get(range.start as usize..range.end as usize).unwrap_or_else(|| self.broken())
    }

    /// The values of a named operand or result.
    pub fn group(&self, op: &Op, slot: Slot) -> Group<'_> {
        match slot {
            Slot::Operand(group) => self.operand_group(op, group).into(),
            Slot::Result(group) => op.result_group(group).into(),
        }
    }

    /// A named operand or result that is neither optional nor variadic.
    pub fn single(&self, op: &Op, slot: Slot) -> Value {
        let value = match slot {
            Slot::Operand(0) => self.operands(op).first().copied(),
            Slot::Result(0) => op.results().get(0),
            _ => self.first_of_later_group(op, slot),
        };
        value.unwrap_or_else(|| self.broken())
    }

    fn first_of_later_group(&self, op: &Op, slot: Slot) -> Option<Value> {
        match slot {
            // Unless a variable group comes before it, its position is that of its name.
            Slot::Operand(n) if op.kind.record().variable_operands.trailing_zeros() >= n.into() => {
                self.operands(op).get(usize::from(n)).copied()
            }
            _ => self.group(op, slot).next(),
        }
    }

    /// An attribute, unless it is left out or has its default value.
    pub fn stored(&self, op: &Op, slot: AttrSlot) -> Option<AttrData> {
        let own = self.named_attrs.list(op.attributes());
        own.iter().find(|named| named.slot == slot).map(|named| self.attr(named.value))
    }

    /// A list of integers. One that is left out is empty.
    pub(super) fn stored_ints(&self, op: &Op, slot: AttrSlot) -> &[i64] {
        self.stored(op, slot).and_then(AttrData::ints).map_or(&[], |list| self.ints.list(list))
    }

    /// The blocks that a branch goes to, a switch's default first.
    pub fn successors(&self, op: &Op) -> impl ExactSizeIterator<Item = BlockId> + DoubleEndedIterator + Clone {
        self.stored_ints(op, AttrSlot::SUCCESSORS).iter().map(|&block| BlockId(block as u32))
    }

    /// The bits of an operation's `fastmath` attribute, or 0 if it has none.
    pub fn fastmath(&self, op: &Op) -> u32 {
        let is_fastmath =
            |named: &&NamedAttr| op.kind.record().attribute(named.slot).is_some_and(|def| def.name == "fastmath");
        let named = self.named_attrs.list(op.attributes()).iter().find(is_fastmath);
        named.and_then(|named| self.attr(named.value).number()).map_or(0, |bits| bits as u32)
    }

    /// How many values a variadic group should have, unless any number will do or what decides it is missing.
    pub(super) fn expected_count(&self, op: &Op, count: Count) -> Option<usize> {
        let shape_of = |slot| {
            let value = match slot {
                Slot::Operand(n) => self.operands(op).get(usize::from(n)).copied(),
                Slot::Result(n) => op.results().get(n.into()),
            };
            value.map(|value| self.shape(self.type_of(value)))
        };
        match count {
            Count::AnyNumber => None,
            Count::RankOf(shaped) => shape_of(shaped).map(<[i64]>::len),
            Count::DynamicSizesOf(memref) => shape_of(memref).map(dynamic_count),
            Count::LengthOf(slot) => Some(self.group(op, slot).len()),
            Count::EntriesOf(list) => Some(self.stored_ints(op, list).len()),
            Count::DynamicEntriesOf(list) => Some(dynamic_count(self.stored_ints(op, list))),
            Count::InputsOf(map) => {
                self.stored(op, map)?.map().map(|map| map.dimensions as usize + map.symbols as usize)
            }
            Count::ArgumentsOf(successor) => {
                self.successors(op).nth(successor.0.into()).map(|block| self.blocks.at(block).arguments.count as usize)
            }
        }
    }

    /// How many of an operation's regions have this definition.
    pub(super) fn region_count(&self, op: &Op, def: &RegionDef) -> usize {
        def.cases.and_then(|cases| self.expected_count(op, cases)).unwrap_or(1)
    }

    /// The operation that gives a value, unless it is a block's argument.
    pub fn definition(&self, value: Value) -> Option<&Op> {
        self.ops.get(self.values.at(value).definition.0 as usize)
    }

    /// The bits of a value that is a scalar constant.
    pub fn constant_of(&self, value: Value) -> Option<u64> {
        let op = self.definition(value)?;
        match op.kind {
            OpKind::Constant => ops::Constant::of(self, op).value().number(),
            OpKind::IndexConstant => ops::IndexConstant::of(self, op).value().number(),
            OpKind::IndexBool => ops::IndexBool::of(self, op).value().number(),
            _ => None,
        }
    }

    /// `first` and the blocks that follow it in its operation or function.
    pub fn blocks_from(&self, first: BlockId) -> impl Iterator<Item = BlockId> {
        let exists = |block: BlockId| (block != BlockId::NONE).then_some(block);
        core::iter::successors(exists(first), move |&block| exists(self.blocks.at(block).next))
    }

    /// The first block of one of an operation's regions, unless that region is empty.
    pub fn region(&self, op: &Op, region: u32) -> Option<BlockId> {
        self.blocks_from(op.blocks).find(|&block| self.blocks.at(block).region == region)
    }

    /// The operations that are directly in a block.
    pub fn ops_in(&self, block: BlockId) -> impl Iterator<Item = OpId> {
        let Block { first_op, terminator, .. } = self.blocks.at(block);
        let first = (terminator != OpId::NONE).then_some(first_op);
        core::iter::successors(first, move |&id| (id < terminator).then(|| self.op(id).end))
    }

    /// The operations in the regions of one, at any depth.
    pub fn nested_in(&self, id: OpId) -> &[Op] {
        self.ops.get(id.0 as usize + 1..self.op(id).end.0 as usize).unwrap_or_else(|| self.broken())
    }

    /// The operations that [`Ir::ops_of`] names.
    pub fn body_of(&self, function: &Function) -> &[Op] {
        let mut ids = self.ops_of(function).map(|id| id.0 as usize);
        let all = ids.clone().next().zip(ids.next_back()).and_then(|(first, last)| self.ops.get(first..last + 1));
        all.unwrap_or_default()
    }

    /// All operations of a function's body in preorder. Its blocks must not be empty.
    pub fn ops_of(&self, function: &Function) -> impl DoubleEndedIterator<Item = OpId> + Clone + use<> {
        let range = self.blocks_from(function.body).last().map_or(0..0, |last| {
            self.blocks.at(function.body).first_op.0..self.op(self.blocks.at(last).terminator).end.0
        });
        range.map(OpId)
    }
}

#[derive(Clone)]
pub(crate) struct TypesOf<'ir> {
    ir: &'ir Ir,
    values: Group<'ir>,
}

impl Iterator for TypesOf<'_> {
    type Item = Type;

    fn next(&mut self) -> Option<Type> {
        self.values.next().map(|value| self.ir.type_of(value))
    }
}

#[cfg(test)]
#[test]
fn an_operation_stays_small() {
    assert_eq!(size_of::<Op>(), 32);
}
