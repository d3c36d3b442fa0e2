//! Collectives that go through workgroup memory. A reduction of the whole workgroup is a tree, whose leaves are
//! subgroups where the target has them.

use super::convergence::Reason;
use super::reduce::Cluster;
use crate::base::{Result, fail};
use crate::convert::Repr;
use crate::ir::{Key, Op, OpKind};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::spv::{Branch, Id, Loop, Ty, TyData, Val, Variable};
use spirv::{BuiltIn, Op as Spv, Scope, StorageClass};

/// A reduction between [`Lowering::begin_tree`] and [`Lowering::end_tree`].
#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct Tree {
    repeat: Loop,
    branch: Branch,
    /// An array for each word.
    arrays: [Id; 2],
    leaf: Id,
    distance: Id,
}

/// Workgroup memory for one word of each invocation's value.
#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct ScratchArray {
    element: Ty,
    word: u32,
    variable: Id,
}

impl<'a> Lowering<'a> {
    pub fn all_reduce(&mut self, op: &Op) -> Result {
        self.check_reached_by_all(op)?;
        let (value, combiner) = (self.num(self.operand(op, 0))?, self.ir.combiner(op).unwrap_or_default());
        if let Some(total) = self.group_reduce(Scope::Workgroup, combiner, None, value)? {
            return self.define(op.first_result, total);
        }
        // Drivers disagree on how the subgroups of a workgroup of several dimensions are numbered.
        let is_line = matches!(self.workgroup_size, Some([_, 1, 1]));
        let partial = if is_line { self.group_reduce(Scope::Subgroup, combiner, None, value)? } else { None };
        let (tree, pair) = match partial {
            Some(partial) => {
                // Vulkan does not promise that lane 0 of a subgroup is in use.
                let lane = self.builtin(BuiltIn::SubgroupLocalInvocationId);
                let leads = lane.eq(self.least_active(lane));
                self.begin_tree_of(partial, self.builtin(BuiltIn::SubgroupId), self.device_subgroup_count(), leads)?
            }
            None => self.begin_tree(value)?,
        };
        let total = self.end_tree(tree, self.compute_with(combiner, self.modifiers(op), &pair)?);
        self.define(op.first_result, total)
    }

    pub fn check_reached_by_all(&mut self, all_reduce: &Op) -> Result {
        let is_promised = self.ir.attribute(all_reduce, Key::Uniform).is_some();
        if is_promised { Ok(()) } else { self.must_converge(Reason::WorkgroupReduction) }
    }

    /// Starts to reduce one value from each invocation, and gives two partial results to combine.
    pub fn begin_tree(&mut self, value: Num<'a>) -> Result<(Tree, [Num<'a>; 2])> {
        self.begin_tree_of(value, self.invocation_index(), self.b.word(self.scratch_length()?), self.b.boolean(true))
    }

    /// The value that the invocation with this index has.
    pub(super) fn fetch_through_memory(&mut self, value: Num<'a>, index: Val<'a>) -> Result<Num<'a>> {
        let arrays = self.publish(value)?;
        let fetched = self.leaf(arrays, index.unsigned_min(self.scratch_length()? - 1), value);
        self.barrier(false);
        Ok(fetched)
    }

    /// Each invocation combines the values of its cluster, in their order.
    pub(super) fn reduce_through_memory(
        &mut self,
        combiner: OpKind,
        value: Num<'a>,
        cluster: Cluster,
    ) -> Result<Num<'a>> {
        let (arrays, Cluster { span, stride }) = (self.publish(value)?, cluster);
        let first = self.invocation_index() & !(span - stride);
        let (second, end) = (first + stride, (first + span).unsigned_min(self.scratch_length()?));
        let start = self.leaf(arrays, first, value);
        let repeat = self.b.begin_loop();
        let (index, total) = (self.b.carry(second), start.map(|word| self.b.carry(word)));
        self.b.loop_while(repeat, index.ult(end));
        let next = self.compute(combiner, &[total, self.leaf(arrays, index, value)])?;
        self.b.set_next(index.id, (index + stride).id);
        let total = self.end_fold(repeat, total, next);
        self.barrier(false);
        Ok(total)
    }

    /// Lets all invocations read each one's value, until the next barrier.
    fn publish(&mut self, value: Num<'a>) -> Result<[Id; 2]> {
        self.must_converge(Reason::SubgroupInMemory)?;
        let arrays = self.scratch_arrays(value)?;
        self.set_leaf(arrays, self.invocation_index(), value);
        self.barrier(false);
        Ok(arrays)
    }

    pub(super) fn scratch_length(&self) -> Result<u32> {
        let cause =
            "this goes through workgroup memory, which needs the size of the workgroup\ngive it with --workgroup-size";
        self.invocations().map_or_else(|| fail!(self.reporter, Unsupported, cause), Ok)
    }

    /// An array for each word of a value, with an element for each invocation. Every use ends in a barrier, so all
    /// uses of one type share them.
    fn scratch_arrays(&mut self, value: Num<'a>) -> Result<[Id; 2]> {
        let (element, length) = (leaf_type(value), self.scratch_length()?);
        let mut arrays = [Id::NONE; 2];
        for (word, array) in (0..value.repr().words()).zip(&mut arrays) {
            let known = self.pools.scratch_arrays.iter().find(|it| (it.element, it.word) == (element, word));
            *array = match known {
                Some(known) => known.variable,
                None => {
                    let ty =
                        self.b.ty(|types| types.intern(TyData::Array { element, length: Some(length), stride: 0 }));
                    let pointer = self.b.pointer_ty(ty, StorageClass::Workgroup);
                    let variable = self.b.variable(pointer, Variable::new(StorageClass::Workgroup), None).id;
                    self.findings.scratch_bytes += u64::from(length) * u64::from(element.bits() / 8 * element.lanes());
                    self.pools.scratch_arrays.push(ScratchArray { element, word, variable })?;
                    variable
                }
            };
        }
        Ok(arrays)
    }

    /// An invocation that `leads` brings in leaf number `leaf`. Neighbours are combined, so the order is kept.
    fn begin_tree_of(
        &mut self,
        value: Num<'a>,
        leaf: Val<'a>,
        leaves: Val<'a>,
        leads: Val<'a>,
    ) -> Result<(Tree, [Num<'a>; 2])> {
        let mut tree = Tree { arrays: self.scratch_arrays(value)?, leaf: leaf.id, ..Tree::default() };
        self.b.when(leads, &mut || self.set_leaf(tree.arrays, leaf, value));
        self.barrier(false);
        tree.repeat = self.b.begin_loop();
        let distance = self.b.carry(self.b.word(1));
        self.b.loop_while(tree.repeat, distance.ult(leaves));
        let (is_left, partner) = ((leaf & ((distance << 1) - 1)).eq(0), leaf + distance);
        (tree.distance, tree.branch) = (distance.id, self.b.begin_if(leads & is_left & partner.ult(leaves)));
        Ok((tree, [leaf, partner].map(|leaf| self.leaf(tree.arrays, leaf, value))))
    }

    /// Takes the combination of the two partial results, and gives the total.
    pub fn end_tree(&self, tree: Tree, combined: Num<'a>) -> Num<'a> {
        self.set_leaf(tree.arrays, self.b.val(tree.leaf), combined);
        self.b.end_if_without_else(tree.branch);
        self.barrier(false);
        self.b.set_next(tree.distance, (self.b.val(tree.distance) << 1).id);
        self.b.end_loop(tree.repeat);
        let total = self.leaf(tree.arrays, self.b.word(0), combined);
        // In a loop, the next round must not overwrite the total before everyone has it.
        self.barrier(false);
        total
    }

    fn leaf(&self, arrays: [Id; 2], leaf: Val<'a>, model: Num<'a>) -> Num<'a> {
        let [low, high] = arrays.map(|array| self.b.val(array));
        Num::of_words(model.repr(), low, high).map(|array| {
            let word = self.b.load(leaf_type(model), self.leaf_pointer(array, leaf, model), self.vulkan_memory_model);
            if model.repr() == Repr::BOOL { word.ne(0) } else { word }
        })
    }

    fn set_leaf(&self, arrays: [Id; 2], leaf: Val, value: Num<'a>) {
        for (array, word) in arrays.into_iter().zip([value.low(), value.high()]).take(value.repr().words() as usize) {
            let pointer = self.leaf_pointer(self.b.val(array), leaf, value);
            let word = if value.repr() == Repr::BOOL { word.select(self.b.word(1), 0) } else { word };
            self.b.store(pointer, word, self.vulkan_memory_model);
        }
    }

    fn leaf_pointer(&self, array: Val, leaf: Val, model: Num) -> Val<'a> {
        self.b.op(Spv::AccessChain, self.b.pointer_ty(leaf_type(model), StorageClass::Workgroup), &[array, leaf])
    }
}

/// Bools are kept as words, because drivers disagree with themselves about their size in workgroup memory.
fn leaf_type(value: Num) -> Ty {
    if value.repr() == Repr::BOOL { value.low().ty().with_lane(Ty::I32) } else { value.low().ty() }
}
