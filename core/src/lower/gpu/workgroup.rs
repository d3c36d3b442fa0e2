//! Collectives that go through workgroup memory. A reduction of the whole workgroup is a tree, whose leaves are
//! subgroups where the target has them.

use super::findings::{Cluster, Reason, ScratchArray};
use super::layer::Gpu;
use crate::base::{Result, fail};
use crate::convert::Repr;
use crate::ir::OpKind;
use crate::ir::ops::{self, CombiningKind, OpView};
use crate::lower::scalar::{Modifiers, Num};
use crate::spv::{Branch, Id, Loop, Ty, TyData, Val, Variable};
use crate::target::Workaround;
use spirv::{BuiltIn, Op as Spv, Scope, StorageClass};

/// A reduction between [`Gpu::begin_tree`] and [`Gpu::end_tree`].
#[derive(Clone, Copy)]
pub(in crate::lower) struct Tree {
    repeat: Loop,
    branch: Branch,
    /// An array for each word.
    arrays: [Id; 2],
    leaf: Id,
    distance: Id,
}

impl<'a> Gpu<'a> {
    /// A `gpu.all_reduce` that names its operation, and has no body.
    pub(in crate::lower) fn all_reduce(&self, op: ops::AllReduce<'a>, kind: CombiningKind) -> Result {
        let (value, combiner) = (self.values.num(op.value())?, kind.combiner(self.ir.type_of(op.value())));
        if let Some(total) = self.group_reduce(Scope::Workgroup, combiner, None, value)? {
            return self.values.define(op.result(), total);
        }
        let is_line = matches!(self.workgroup_size, Some([_, 1, 1]));
        let trusts_numbers = is_line || !self.b.target.needs(Workaround::SubgroupNumbering);
        let partial = if trusts_numbers { self.group_reduce(Scope::Subgroup, combiner, None, value)? } else { None };
        let (tree, pair) = match partial {
            Some(partial) => {
                // Vulkan does not promise that lane 0 of a subgroup is in use.
                let lane = self.builtin(BuiltIn::SubgroupLocalInvocationId)?;
                let leads = lane.eq(self.least_active(lane));
                self.begin_tree_of(partial, self.builtin(BuiltIn::SubgroupId)?, self.device_subgroup_count()?, leads)?
            }
            None => self.begin_tree(value)?,
        };
        let total = self.end_tree(tree, self.math.compute(combiner, self.values.modifiers(op.operation()), &pair)?);
        self.values.define(op.result(), total)
    }

    pub(in crate::lower) fn check_reached_by_all(&self, op: ops::AllReduce) -> Result {
        if op.uniform() { Ok(()) } else { self.must_converge(Reason::WorkgroupReduction) }
    }

    /// Starts to reduce one value from each invocation, and gives two partial results to combine.
    pub(in crate::lower) fn begin_tree(&self, value: Num<'a>) -> Result<(Tree, [Num<'a>; 2])> {
        self.begin_tree_of(value, self.invocation_index()?, self.b.word(self.scratch_length()?), self.b.boolean(true))
    }

    /// The value that the invocation with this index has.
    pub(super) fn fetch_through_memory(&self, value: Num<'a>, index: Val<'a>) -> Result<Num<'a>> {
        let arrays = self.publish(value)?;
        let fetched = self.leaf(arrays, index.unsigned_min(self.scratch_length()? - 1), value);
        self.barrier();
        Ok(fetched)
    }

    /// Each invocation combines the values of its cluster, in their order.
    pub(super) fn reduce_through_memory(&self, combiner: OpKind, value: Num<'a>, cluster: Cluster) -> Result<Num<'a>> {
        let (arrays, Cluster { span, stride }) = (self.publish(value)?, cluster);
        let first = self.invocation_index()? & !(span - stride);
        let (second, end) = (first + stride, (first + span).unsigned_min(self.scratch_length()?));
        let start = self.leaf(arrays, first, value);
        let repeat = self.b.begin_loop();
        let (index, total) = (self.b.carry(second), start.carry());
        self.b.loop_while(repeat, index.ult(end));
        let next = self.math.combine(combiner, Modifiers::default(), total, self.leaf(arrays, index, value))?;
        self.b.set_next(index.id, (index + stride).id);
        let total = self.end_fold(repeat, total, next);
        self.barrier();
        Ok(total)
    }

    /// Lets all invocations read each one's value, until the next barrier.
    fn publish(&self, value: Num<'a>) -> Result<[Id; 2]> {
        self.must_converge(Reason::SubgroupInMemory)?;
        let arrays = self.scratch_arrays(value)?;
        self.set_leaf(arrays, self.invocation_index()?, value);
        self.barrier();
        Ok(arrays)
    }

    pub(super) fn scratch_length(&self) -> Result<u32> {
        let cause = "this goes through workgroup memory, which needs the size of the workgroup\nset the option `workgroup_size` (--workgroup-size)";
        self.invocations().map_or_else(|| fail!(self.reporter, Unsupported, cause), Ok)
    }

    /// An array for each word of a value, with an element for each invocation. Every use ends in a barrier, so all
    /// uses of one type share them.
    fn scratch_arrays(&self, value: Num<'a>) -> Result<[Id; 2]> {
        let (element, length) = (leaf_type(value), self.scratch_length()?);
        let mut arrays = [Id::NONE; 2];
        for (array, word) in arrays.iter_mut().zip(0..value.repr().words()) {
            let known = self.pools.scratch_arrays.iter().find(|it| (it.element, it.word) == (element, word));
            *array = match known {
                Some(known) => known.variable,
                None => {
                    let ty = self.b.intern_ty(TyData::Array { element, length: Some(length), stride: 0 });
                    let pointer = self.b.pointer_ty(ty, StorageClass::Workgroup);
                    let variable = self.b.variable(pointer, Variable::new(StorageClass::Workgroup), None).id;
                    self.scratch_bytes
                        .update(|bytes| bytes + u64::from(length) * u64::from(element.bits() / 8 * element.lanes()));
                    self.pools.scratch_arrays.push(ScratchArray { element, word, variable })?;
                    variable
                }
            };
        }
        Ok(arrays)
    }

    /// An invocation that `leads` brings in leaf number `leaf`. Neighbours are combined, so the order is kept.
    fn begin_tree_of(
        &self,
        value: Num<'a>,
        leaf: Val<'a>,
        leaves: Val<'a>,
        leads: Val<'a>,
    ) -> Result<(Tree, [Num<'a>; 2])> {
        let arrays = self.scratch_arrays(value)?;
        self.b.when(leads, &mut || self.set_leaf(arrays, leaf, value));
        self.barrier();
        let repeat = self.b.begin_loop();
        let distance = self.b.carry(self.b.word(1));
        self.b.loop_while(repeat, distance.ult(leaves));
        let (is_left, partner) = ((leaf & ((distance << 1) - 1)).eq(0), leaf + distance);
        let branch = self.b.begin_if(leads & is_left & partner.ult(leaves));
        let tree = Tree { repeat, branch, arrays, leaf: leaf.id, distance: distance.id };
        Ok((tree, [self.leaf(arrays, leaf, value), self.leaf(arrays, partner, value)]))
    }

    /// Takes the combination of the two partial results, and gives the total.
    pub(in crate::lower) fn end_tree(&self, tree: Tree, combined: Num<'a>) -> Num<'a> {
        self.set_leaf(tree.arrays, self.b.val(tree.leaf), combined);
        self.b.end_if_without_else(tree.branch);
        self.barrier();
        self.b.set_next(tree.distance, (self.b.val(tree.distance) << 1).id);
        self.b.end_loop(tree.repeat);
        let total = self.leaf(tree.arrays, self.b.word(0), combined);
        // In a loop, the next round must not overwrite the total before everyone has it.
        self.barrier();
        total
    }

    fn leaf(&self, [low, high]: [Id; 2], leaf: Val<'a>, model: Num<'a>) -> Num<'a> {
        let load = |array| {
            let word =
                self.b.load(leaf_type(model), self.leaf_pointer(array, leaf, model), self.has_vulkan_memory_model());
            if is_kept_as_word(model) { word.ne(0) } else { word }
        };
        Num::by_words(model.repr(), load(low), || load(high))
    }

    fn set_leaf(&self, [low, high]: [Id; 2], leaf: Val, value: Num<'a>) {
        let store = |array, word: Val<'a>| {
            let pointer = self.leaf_pointer(array, leaf, value);
            let word = if is_kept_as_word(value) { word.select(self.b.word(1), 0) } else { word };
            self.b.store(pointer, word, self.has_vulkan_memory_model());
        };
        store(low, value.low());
        if value.repr().is_pair() {
            store(high, value.high());
        }
    }

    fn leaf_pointer(&self, array: Id, leaf: Val, model: Num) -> Val<'a> {
        self.b.pair(Spv::AccessChain, self.b.pointer_ty(leaf_type(model), StorageClass::Workgroup), array, leaf.id)
    }
}

fn is_kept_as_word(value: Num) -> bool {
    value.repr() == Repr::BOOL && value.low().b.target.needs(Workaround::WorkgroupBools)
}

fn leaf_type(value: Num) -> Ty {
    if is_kept_as_word(value) { value.low().ty().with_lane(Ty::I32) } else { value.low().ty() }
}
