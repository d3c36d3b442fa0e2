//! Checks regions, their blocks and terminators, and what branches pass to their successors.

use super::Checker;
use crate::base::Result;
use crate::ir::ops::record::{Ending, RegionDef, Types};
use crate::ir::ops::{Arity, Trait};
use crate::ir::{BlockId, Function, OpId, OpKind, Type, Values};

type Expected<'a> = &'a mut dyn Iterator<Item = Type>;

impl Checker<'_> {
    pub(super) fn function_blocks(&self, function: &Function) -> Result {
        let ir = self.ir;
        let declared = |types| ir.type_lists.list(types).iter().copied();
        let arguments = ir.blocks.at(function.body).arguments;
        let attributions = if function.is_gpu { arguments.count.saturating_sub(function.inputs.len) } else { 0 };
        let inputs = Values { count: arguments.count - attributions, ..arguments };
        self.agree("argument", &mut ir.types_of(inputs), &mut declared(function.inputs))?;
        let are_memrefs = ir.types_of(arguments).skip(inputs.count as usize).all(|ty| ir.memref(ty).is_some());
        let are_enough = function.workgroup_attributions <= attributions;
        self.require(are_memrefs && are_enough, "needs a memref for each attribution")?;

        let exit = if function.is_gpu { OpKind::GpuReturn } else { OpKind::Return };
        ir.blocks_from(function.body)
            .try_for_each(|block| self.block(block, exit, &mut declared(function.results), true))
    }

    pub(super) fn regions(&self) -> Result {
        let ir = self.ir;
        let (mut blocks, mut number) = (ir.blocks_from(self.op.blocks), 0);
        // `Peekable::next_if` would do, but it keeps a path to a panic.
        let mut ahead = blocks.next();
        for def in self.op.kind.record().extras.regions {
            for case in 0..ir.region_count(self.op, def) {
                let mut next = || {
                    let is_own = ir.blocks.at(ahead?).region == number;
                    if is_own { core::mem::replace(&mut ahead, blocks.next()) } else { None }
                };
                match next() {
                    Some(entry) => self.region(def, case, entry, &mut core::iter::from_fn(next))?,
                    None => self.require(def.is_optional, "lacks a region, or has an empty one")?,
                }
                number += 1;
            }
        }
        self.require(ahead.is_none(), "has too many regions")
    }

    fn region(
        &self,
        def: &RegionDef,
        case: usize,
        entry: BlockId,
        others: &mut dyn Iterator<Item = BlockId>,
    ) -> Result {
        if !matches!(def.arguments, [Types::Unchecked]) {
            let arguments = self.ir.blocks.at(entry).arguments;
            self.agree("block argument", &mut self.ir.types_of(arguments), &mut self.types(def.arguments, case))?;
        }
        let may_branch = def.ending == Ending::Branching;
        for block in core::iter::once(entry).chain(others) {
            self.require(block == entry || may_branch, "needs one block in each region")?;
            self.block(block, def.terminator, &mut self.types(def.yields, case), may_branch)?;
        }
        Ok(())
    }

    /// The types in a region's signature. `case` is its place among the variadic regions.
    fn types(&self, runs: &'static [Types], case: usize) -> impl Iterator<Item = Type> {
        runs.iter().flat_map(move |run| {
            let (ir, none) = (self.ir, Values::default().into());
            let (values, ty, count) = match *run {
                Types::Of(slot) | Types::ElementsOf(slot) => (ir.group(self.op, slot), None, 0),
                Types::OwnOf(slot) => (none, ir.types_of(ir.group(self.op, slot)).nth(case), 1),
                Types::IndexForEach(list) => (none, Some(Type::INDEX), ir.stored_ints(self.op, list).len()),
                Types::IndicesOf(slot) => (none, Some(Type::INDEX), self.shape(ir.single(self.op, slot)).len()),
                Types::OneIndex => (none, Some(Type::INDEX), 1),
                Types::OneBool => (none, Some(Type::I1), 1),
                Types::Unchecked => (none, None, 0),
            };
            let are_elements = matches!(run, Types::ElementsOf(_));
            let types = ir.types_of(values).map(move |ty| if are_elements { ir.entry_type(ty) } else { ty });
            types.chain(core::iter::repeat_n(ty, count).flatten())
        })
    }

    /// Checks that a block ends in `exit` with these operands, or in a branch where it may.
    fn block(&self, block: BlockId, exit: OpKind, operands: Expected, may_branch: bool) -> Result {
        let (ir, last) = (self.ir, self.ir.blocks.at(block).terminator);
        if last == OpId::NONE {
            return Err(self.fail("has an empty block\nend it with `{}`", &[&exit.name()]));
        }
        if let Some(early) = ir.ops_in(block).find(|&id| id != last && ir.op(id).kind.has(Trait::Terminator)) {
            return self.at(early).require(false, "must be the last operation of its block");
        }
        let last = self.at(last);
        match last.op.kind {
            kind if kind == exit => last.agree("operand", &mut ir.types_of(ir.operands(last.op)), operands),
            kind if may_branch && (kind.is_branch() || kind == OpKind::Unreachable) => Ok(()),
            _ => Err(last.fail("cannot end this block\nend it with `{}`", &[&exit.name()])),
        }
    }

    /// A branch's variadic operands are the arguments of its successors, one after another.
    pub(super) fn successor_operands(&self) -> Result {
        let ir = self.ir;
        let own = self.op.kind.record().operands.iter().filter(|def| def.arity == Arity::One).count();
        let mut arguments = ir.successors(self.op).flat_map(|block| ir.types_of(ir.blocks.at(block).arguments));
        self.agree("block argument", &mut ir.types_of(ir.operands(self.op)).skip(own), &mut arguments)
    }
}
