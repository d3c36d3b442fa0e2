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
        let (mut blocks, mut number) = (ir.blocks_from(self.op.blocks).peekable(), 0);
        for def in self.op.kind.record().regions {
            for _ in 0..def.cases.map_or(1, |cases| ir.stored_ints(self.op, cases).len()) {
                let mut next = || blocks.next_if(|&block| ir.blocks.at(block).region == number);
                match next() {
                    Some(entry) => self.region(def, entry, &mut core::iter::from_fn(next))?,
                    None => self.require(def.is_optional, "lacks a region, or has an empty one")?,
                }
                number += 1;
            }
        }
        self.require(blocks.next().is_none(), "has too many regions")
    }

    fn region(&self, def: &RegionDef, entry: BlockId, others: &mut dyn Iterator<Item = BlockId>) -> Result {
        if !matches!(def.arguments, [Types::Unchecked]) {
            let arguments = self.ir.blocks.at(entry).arguments;
            self.agree("block argument", &mut self.ir.types_of(arguments), &mut self.types(def.arguments))?;
        }
        let may_branch = def.ending == Ending::Branching;
        for block in core::iter::once(entry).chain(others) {
            self.require(block == entry || may_branch, "needs one block in each region")?;
            self.block(block, def.terminator, &mut self.types(def.yields), may_branch)?;
        }
        Ok(())
    }

    /// The types in a region's signature.
    fn types(&self, runs: &'static [Types]) -> impl Iterator<Item = Type> {
        runs.iter().flat_map(|run| {
            let (values, one) = match *run {
                Types::Of(slot) => (self.ir.group(self.op, slot), None),
                Types::OneIndex => (Values::default().into(), Some(Type::INDEX)),
                Types::OneBool => (Values::default().into(), Some(Type::I1)),
                Types::Unchecked => (Values::default().into(), None),
            };
            self.ir.types_of(values).chain(one)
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
