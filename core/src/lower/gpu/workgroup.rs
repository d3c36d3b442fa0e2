//! Reductions over a whole workgroup: a tree in workgroup memory, whose leaves are subgroups where the target has them.

use crate::base::{Result, fail};
use crate::convert::Repr;
use crate::ir::Op;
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

impl<'a> Lowering<'a> {
    pub fn all_reduce(&mut self, op: &Op) -> Result {
        let (value, combiner) = (self.num(self.operand(op, 0))?, self.ir.combiner(op).unwrap_or_default());
        if let Some(total) = self.group_reduce(Scope::Workgroup, combiner, None, value)? {
            return self.define(op.first_result, total);
        }
        // Drivers disagree on how the subgroups of a workgroup of several dimensions are numbered.
        let is_line = matches!(self.workgroup_size, Some([_, 1, 1]));
        let partial = if is_line { self.group_reduce(Scope::Subgroup, combiner, None, value)? } else { None };
        let (tree, pair) = match partial {
            Some(partial) => {
                let leads = self.builtin(BuiltIn::SubgroupLocalInvocationId).eq(0);
                self.begin_tree_of(partial, self.builtin(BuiltIn::SubgroupId), self.subgroup_count()?, leads)?
            }
            None => self.begin_tree(value)?,
        };
        let total = self.end_tree(tree, self.compute_with(combiner, self.modifiers(op), &pair)?);
        self.define(op.first_result, total)
    }

    /// Starts to reduce one value from each invocation, and gives two partial results to combine.
    pub fn begin_tree(&mut self, value: Num<'a>) -> Result<(Tree, [Num<'a>; 2])> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.thread_id(axis).resize(Ty::I32));
        let [width, height, _] = self.workgroup_size.unwrap_or_default();
        self.begin_tree_of(
            value,
            (z * height + y) * width + x,
            self.b.word(self.leaf_capacity()?),
            self.b.boolean(true),
        )
    }

    fn leaf_capacity(&self) -> Result<u32> {
        match self.invocations() {
            Some(invocations) => Ok(invocations),
            None => fail!(
                self.reporter,
                Unsupported,
                "this reduction needs the size of the workgroup\ngive it with --workgroup-size"
            ),
        }
    }

    /// An invocation that `leads` brings in leaf number `leaf`. Neighbours are combined, so the order is kept.
    fn begin_tree_of(
        &mut self,
        value: Num<'a>,
        leaf: Val<'a>,
        leaves: Val<'a>,
        leads: Val<'a>,
    ) -> Result<(Tree, [Num<'a>; 2])> {
        let (element, length) = (leaf_type(value), self.leaf_capacity()?);
        let array = self.b.ty(|types| types.intern(TyData::Array { element, length: Some(length), stride: 0 }));
        let pointer = self.b.pointer_ty(array, StorageClass::Workgroup);
        let arrays = value.map(|_| self.b.variable(pointer, Variable::new(StorageClass::Workgroup), None));
        let word_bytes = element.bits() / 8 * element.lanes();
        self.findings.scratch_bytes += u64::from(length) * u64::from(word_bytes * value.repr().words());
        let mut tree = Tree { arrays: [arrays.low().id, arrays.high().id], leaf: leaf.id, ..Tree::default() };
        self.b.when(leads, &mut || self.set_leaf(tree, value));
        self.barrier(false);
        tree.repeat = self.b.begin_loop();
        let distance = self.b.carry(self.b.word(1));
        self.b.loop_while(tree.repeat, distance.ult(leaves));
        let (is_left, partner) = ((leaf & ((distance << 1) - 1)).eq(0), leaf + distance);
        (tree.distance, tree.branch) = (distance.id, self.b.begin_if(leads & is_left & partner.ult(leaves)));
        Ok((tree, [leaf, partner].map(|leaf| self.leaf(tree, leaf, value))))
    }

    /// Takes the combination of the two partial results, and gives the total.
    pub fn end_tree(&self, tree: Tree, combined: Num<'a>) -> Num<'a> {
        self.set_leaf(tree, combined);
        self.b.end_if_without_else(tree.branch);
        self.barrier(false);
        self.b.set_next(tree.distance, (self.b.val(tree.distance) << 1).id);
        self.b.end_loop(tree.repeat);
        let total = self.leaf(tree, self.b.word(0), combined);
        // In a loop, the next round must not overwrite the total before everyone has it.
        self.barrier(false);
        total
    }

    fn leaf(&self, tree: Tree, leaf: Val<'a>, model: Num<'a>) -> Num<'a> {
        let [low, high] = tree.arrays.map(|array| self.b.val(array));
        Num::of_words(model.repr(), low, high).map(|array| {
            let word = self.b.load(leaf_type(model), self.leaf_pointer(array, leaf, model), self.vulkan_memory_model);
            if model.repr() == Repr::BOOL { word.ne(0) } else { word }
        })
    }

    fn set_leaf(&self, tree: Tree, value: Num<'a>) {
        for (array, word) in
            tree.arrays.into_iter().zip([value.low(), value.high()]).take(value.repr().words() as usize)
        {
            let pointer = self.leaf_pointer(self.b.val(array), self.b.val(tree.leaf), value);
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
