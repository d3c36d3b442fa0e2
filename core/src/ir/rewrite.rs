//! Changes a function by copying it through a map of values, since the IR is append-only.

use super::builder::Parts;
use super::ops::AttrSlot;
use super::{BlockId, Builder, FunctionId, OpId, Type, Value, Values};
use crate::base::{OrInternal, Pool, Result, pools};

/// What a pass wants done with an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Copy,
    /// Leave it out, with all that it nests. Its results are unused, or the pass has mapped them to other values.
    Skip,
}

/// What an old value has become.
#[derive(Clone, Copy, Default)]
enum Mapping {
    #[default]
    Unseen,
    /// It has been used, but its definition is in a block that comes later.
    Placeholder(Value),
    Value(Value),
}

/// An old block that is being copied.
#[derive(Clone, Copy)]
struct Cursor {
    /// `None` in the function's body.
    owner: Option<OpId>,
    block: BlockId,
    next: OpId,
}

pools! {
    pub(crate) struct Scratch {
        /// By the distance from the function's first value.
        values: Pool<Mapping>,
        /// The number that each block has in its region, by the distance from the function's first block.
        block_numbers: Pool<u32>,
        /// The blocks around the one that is being copied.
        outer: Pool<Cursor>,
        types: Pool<Type>,
        successors: Pool<BlockId>,
    }
}

/// Decides on each operation of the old body, in preorder. It may first build others with the rewriter's builder.
pub(crate) type Pass<'p> = &'p mut dyn FnMut(&mut Rewriter, OpId) -> Result<Action>;

pub(crate) struct Rewriter<'r, 'b> {
    pub builder: &'r mut Builder<'b>,
    scratch: &'r mut Scratch,
    first_value: Value,
    first_block: BlockId,
}

/// Gives a function a new body, which is a copy of its old one as far as `pass` asks for that, and is verified.
///
/// After a failure the function still has its old body.
pub(crate) fn rewrite(builder: &mut Builder, scratch: &mut Scratch, id: FunctionId, pass: Pass) -> Result {
    let (mut function, checkpoint) = (builder.ir.functions.at(id), builder.checkpoint());
    let (first_block, first_value) = (function.body, builder.ir.blocks.at(function.body).arguments.first);
    scratch.clear();
    let copied = Rewriter { builder, scratch, first_value, first_block }.copy_body(pass);
    copied.and_then(|()| builder.end_body(&mut function)).inspect_err(|_| builder.roll_back(checkpoint))?;
    builder.ir.functions.edit(id, |old| *old = function);
    Ok(())
}

impl Rewriter<'_, '_> {
    /// The value in the new body that stands for an old one.
    pub fn look_up(&mut self, old: Value) -> Result<Value> {
        let ty = self.builder.ir.type_of(old);
        match *self.mapping(old)? {
            Mapping::Value(new) | Mapping::Placeholder(new) => Ok(new),
            Mapping::Unseen => {
                let placeholder = self.builder.placeholder(ty)?;
                *self.mapping(old)? = Mapping::Placeholder(placeholder);
                Ok(placeholder)
            }
        }
    }

    /// Makes every use of an old value a use of `new`.
    pub fn map(&mut self, old: Value, new: Value) -> Result {
        match core::mem::replace(self.mapping(old)?, Mapping::Value(new)) {
            Mapping::Placeholder(placeholder) => self.builder.resolve(placeholder, new),
            Mapping::Unseen | Mapping::Value(_) => Ok(()),
        }
    }

    fn mapping(&mut self, old: Value) -> Result<&mut Mapping> {
        let (values, reporter) = (&mut self.scratch.values, self.builder.reporter);
        let index = old.0.checked_sub(self.first_value.0).or_internal(reporter)? as usize;
        values.resize(values.len().max(index + 1), Mapping::Unseen)?;
        values.get_mut(index).or_internal(reporter)
    }

    fn map_all(&mut self, old: Values, new: Values) -> Result {
        old.iter().zip(new.iter()).try_for_each(|(old, new)| {
            self.builder.ir.name_value(new, self.builder.ir.value_span(old))?;
            self.map(old, new)
        })
    }

    fn copy_body(&mut self, pass: Pass) -> Result {
        self.builder.begin_body()?;
        self.number_blocks(self.first_block)?;
        let mut cursor = self.enter(None, self.first_block)?;
        loop {
            let block = self.builder.ir.blocks.at(cursor.block);
            if cursor.next <= block.terminator {
                cursor = self.visit(cursor, pass)?;
            } else if block.next != BlockId::NONE {
                self.skip_to_region(block.region, self.builder.ir.blocks.at(block.next).region)?;
                cursor = self.enter(cursor.owner, block.next)?;
            } else if let Some(owner) = cursor.owner {
                self.builder.end_region()?;
                self.finish(owner)?;
                cursor = self.scratch.outer.pop().or_internal(self.builder.reporter)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Handles the operation at the cursor, and gives the cursor to go on with.
    fn visit(&mut self, cursor: Cursor, pass: Pass) -> Result<Cursor> {
        let (id, op) = (cursor.next, *self.builder.ir.op(cursor.next));
        let after = Cursor { next: op.end, ..cursor };
        if pass(self, id)? == Action::Skip {
            return Ok(after);
        }
        self.start(id)?;
        if op.blocks == BlockId::NONE {
            return self.finish(id).map(|()| after);
        }
        self.scratch.outer.push(after)?;
        self.number_blocks(op.blocks)?;
        self.builder.begin_region()?;
        self.skip_to_region(0, self.builder.ir.blocks.at(op.blocks).region)?;
        self.enter(Some(id), op.blocks)
    }

    /// Drafts a copy of an operation, but for its regions.
    fn start(&mut self, id: OpId) -> Result {
        let op = *self.builder.ir.op(id);
        self.builder.start(op.kind, self.builder.ir.spans.at(id), Parts::Flat);
        for slot in op.operands.range() {
            let operand = self.look_up(self.builder.ir.operands.at(slot as u32))?;
            self.builder.add_operand(operand)?;
        }
        op.results().iter().try_for_each(|result| self.builder.add_result(self.builder.ir.type_of(result)))?;
        for index in op.attributes().range() {
            let named = self.builder.ir.named_attrs.at(index as u32);
            if named.slot != AttrSlot::SUCCESSORS {
                self.builder.set_attribute(named.slot, self.builder.ir.attr(named.value))?;
            }
        }
        self.scratch.successors.clear();
        self.builder.ir.successors(&op).try_for_each(|block| self.scratch.successors.push(block))?;
        self.scratch.successors.iter().try_for_each(|block| {
            self.builder.add_successor(self.scratch.block_numbers.at(block.0 - self.first_block.0)).map(drop)
        })
    }

    fn finish(&mut self, old: OpId) -> Result {
        let new = self.builder.finish()?;
        self.map_all(self.builder.ir.op(old).results(), self.builder.ir.op(new).results())
    }

    fn skip_to_region(&mut self, open: u32, wanted: u32) -> Result {
        (open..wanted).try_for_each(|_| self.builder.end_region().and_then(|()| self.builder.begin_region()))
    }

    fn enter(&mut self, owner: Option<OpId>, block: BlockId) -> Result<Cursor> {
        let old = self.builder.ir.blocks.at(block);
        self.scratch.types.clear();
        self.builder.ir.types_of(old.arguments).try_for_each(|ty| self.scratch.types.push(ty))?;
        let arguments = self.builder.begin_block(&self.scratch.types)?;
        self.map_all(old.arguments, arguments)?;
        Ok(Cursor { owner, block, next: old.first_op })
    }

    /// Numbers the blocks of all regions of one operation or function.
    fn number_blocks(&mut self, first: BlockId) -> Result {
        let (ir, numbers) = (&*self.builder.ir, &mut self.scratch.block_numbers);
        let (mut region, mut number) = (None, 0);
        for block in ir.blocks_from(first) {
            let own = Some(ir.blocks.at(block).region);
            number = if core::mem::replace(&mut region, own) == own { number + 1 } else { 0 };
            let index = block.0 - self.first_block.0;
            numbers.resize(numbers.len().max(index as usize + 1), 0)?;
            numbers.set(index, number);
        }
        Ok(())
    }
}
