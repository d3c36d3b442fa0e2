//! Changes a function by copying it through a map of values, since the IR is append-only.

use super::builder::Parts;
use super::ops::{AttrSlot, CmpIPredicate};
use super::{AttrData, BlockId, Builder, FunctionId, Op, OpId, OpKind, Type, Value, Values};
use crate::base::{OrInternal, Pool, Result, Span, pools};

/// What a pass wants done with an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Copy,
    /// Leave it out, with all that it nests. Its results are unused, or the pass has mapped them to other values.
    Skip,
    /// Leave it out, and go on with this operation, as if that were in the same block. So a pass inlines or repeats a
    /// region of one block: it goes to the first operation, and later decides on the terminator, which it must not copy.
    GoTo(OpId),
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
        operands: Pool<Value>,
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
    /// Of the operation that the pass is deciding on. New operations get it too.
    span: Span,
}

/// Gives a function a new body, which is a copy of its old one as far as `pass` asks for that.
///
/// After a failure the function still has its old body.
pub(crate) fn rewrite(builder: &mut Builder, scratch: &mut Scratch, id: FunctionId, pass: Pass) -> Result {
    let (mut function, checkpoint) = (builder.ir.functions.at(id), builder.checkpoint());
    let (first_block, first_value) = (function.body, builder.ir.blocks.at(function.body).arguments.first);
    scratch.clear();
    let copied = Rewriter { builder, scratch, first_value, first_block, span: Span::NONE }.copy_body(pass);
    copied.and_then(|()| builder.end_rewritten_body(&mut function)).inspect_err(|_| builder.roll_back(checkpoint))?;
    builder.ir.functions.edit(id, |old| *old = function);
    Ok(())
}

impl Rewriter<'_, '_> {
    /// The value in the new body that stands for an old one.
    pub fn look_up(&mut self, old: Value) -> Result<Value> {
        match *self.mapping(old)? {
            Mapping::Value(new) | Mapping::Placeholder(new) => Ok(new),
            Mapping::Unseen => {
                let placeholder = self.builder.placeholder(self.builder.ir.type_of(old))?;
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

    /// Replaces each old value with the one that stands for it.
    pub fn look_up_all(&mut self, values: &mut [Value]) -> Result {
        values.iter_mut().try_for_each(|value| self.look_up(*value).map(|new| *value = new))
    }

    pub fn map_each(&mut self, old: Values, new: &[Value]) -> Result {
        old.iter().zip(new).try_for_each(|(old, &new)| self.map(old, new))
    }

    /// Copies an operation that has no regions and no successors to this place, and maps its results.
    pub fn copy(&mut self, id: OpId) -> Result {
        self.copy_with_first(id, None)
    }

    /// As [`Rewriter::copy`], perhaps with a value of the new body in place of the first operand.
    pub fn copy_with_first(&mut self, id: OpId, mut first: Option<Value>) -> Result {
        let old = *self.builder.ir.op(id);
        self.scratch.operands.clear();
        for slot in old.operands.range() {
            let operand = first.take().map_or_else(|| self.look_up(self.builder.ir.operands.at(slot as u32)), Ok)?;
            self.scratch.operands.push(operand)?;
        }
        let new = self.builder.append_copy(id, &self.scratch.operands)?;
        self.map_all(old.results(), new.results())
    }

    /// Starts to draft a new operation. As in all that follows, its operands are values of the new body.
    pub fn start_new(&mut self, kind: OpKind, operands: &[Value]) -> Result {
        self.builder.start(kind, self.span, Parts::Flat);
        operands.iter().try_for_each(|&operand| self.builder.add_operand(operand))
    }

    /// As [`Rewriter::start_new`], with the kind and the attributes of another operation. Its groups of operands may
    /// have other sizes.
    pub fn start_like(&mut self, model: &Op, operands: &[Value]) -> Result {
        self.start_new(model.kind, operands).and_then(|()| self.copy_attributes(model, AttrSlot::SEGMENTS))
    }

    fn copy_attributes(&mut self, model: &Op, except: AttrSlot) -> Result {
        for index in model.attributes().range() {
            let named = self.builder.ir.named_attrs.at(index as u32);
            if named.slot != except {
                self.builder.set_attribute(named.slot, self.builder.ir.attr(named.value))?;
            }
        }
        Ok(())
    }

    /// Completes the draft with one result.
    pub fn finish_new(&mut self, result: Type) -> Result<Value> {
        self.builder.add_result(result)?;
        self.builder.finish().map(|id| self.builder.ir.op(id).first_result)
    }

    /// A new operation with one result and no attributes.
    pub fn build(&mut self, kind: OpKind, operands: &[Value], result: Type) -> Result<Value> {
        self.start_new(kind, operands).and_then(|()| self.finish_new(result))
    }

    /// A new constant of a scalar integer type.
    pub fn constant(&mut self, ty: Type, number: i64) -> Result<Value> {
        let bits = number as u64 & !u64::MAX.unbounded_shl(ty.storage_bits());
        self.start_new(OpKind::Constant, &[])?;
        self.builder.set_value(AttrSlot(0), AttrData::Number(bits), ty)?;
        self.finish_new(ty)
    }

    /// A new comparison of two scalar integers.
    pub fn compare(&mut self, predicate: CmpIPredicate, operands: &[Value]) -> Result<Value> {
        self.start_new(OpKind::CmpI, operands)?;
        self.builder.set_attribute(AttrSlot(0), AttrData::Number(predicate as u64))?;
        self.finish_new(Type::I1)
    }

    /// Starts to draft an `scf.for` with constant bounds and step.
    pub fn start_counting(&mut self, counter: Type, [first, end, step]: [i64; 3]) -> Result {
        let bounds = [self.constant(counter, first)?, self.constant(counter, end)?, self.constant(counter, step)?];
        self.start_new(OpKind::For, &bounds)
    }

    /// Opens the body of a drafted loop that has its bounds, and gives its counter. The loop carries `values`, which are
    /// replaced with the body's arguments.
    pub fn begin_loop(&mut self, counter: Type, values: &mut [Value]) -> Result<Value> {
        self.scratch.types.copy_from(&[counter])?;
        for &value in &*values {
            self.builder.add_operand(value)?;
            self.scratch.types.push(self.builder.ir.type_of(value))?;
        }
        self.builder.begin_region()?;
        let arguments = self.builder.begin_block(&self.scratch.types)?;
        values.iter_mut().zip(arguments.iter().skip(1)).for_each(|(value, argument)| *value = argument);
        Ok(arguments.first)
    }

    /// Opens a region of the draft whose block has no arguments.
    pub fn begin_region(&mut self) -> Result {
        self.builder.begin_region().and_then(|()| self.builder.begin_block(&[])).map(drop)
    }

    /// Ends the open region by yielding `values`.
    pub fn end_region(&mut self, terminator: OpKind, values: &[Value]) -> Result {
        self.start_new(terminator, values)?;
        self.builder.finish().and_then(|_| self.builder.end_region())
    }

    /// Ends the last region by yielding `values`, and completes its operation. They are replaced with its results.
    pub fn end_last_region(&mut self, terminator: OpKind, values: &mut [Value]) -> Result {
        self.end_region(terminator, values)?;
        values.iter().try_for_each(|&value| self.builder.add_result(self.builder.ir.type_of(value)))?;
        let results = self.builder.finish().map(|id| self.builder.ir.op(id).results())?;
        values.iter_mut().zip(results.iter()).for_each(|(value, result)| *value = result);
        Ok(())
    }

    fn mapping(&mut self, old: Value) -> Result<&mut Mapping> {
        let (values, reporter) = (&mut self.scratch.values, self.builder.reporter);
        let index = old.0.checked_sub(self.first_value.0).or_internal(reporter)? as usize;
        if index >= values.len() {
            values.resize(index + 1, Mapping::Unseen)?;
        }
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
        self.span = self.builder.ir.spans.at(id);
        match pass(self, id)? {
            Action::Skip => return Ok(after),
            Action::GoTo(next) => return Ok(Cursor { next, ..cursor }),
            Action::Copy if op.blocks == BlockId::NONE && !op.kind.is_branch() => return self.copy(id).map(|()| after),
            Action::Copy => {}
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
    pub fn start(&mut self, id: OpId) -> Result {
        let op = *self.builder.ir.op(id);
        self.builder.start(op.kind, self.builder.ir.spans.at(id), Parts::Flat);
        for slot in op.operands.range() {
            let operand = self.look_up(self.builder.ir.operands.at(slot as u32))?;
            self.builder.add_operand(operand)?;
        }
        op.results().iter().try_for_each(|result| self.builder.add_result(self.builder.ir.type_of(result)))?;
        self.copy_attributes(&op, AttrSlot::SUCCESSORS)?;
        self.scratch.successors.clear();
        self.builder.ir.successors(&op).try_for_each(|block| self.scratch.successors.push(block))?;
        self.scratch.successors.iter().try_for_each(|block| {
            self.builder.add_successor(self.scratch.block_numbers.at(block.0 - self.first_block.0)).map(drop)
        })
    }

    /// Completes the draft, which stands for an old operation.
    pub fn finish(&mut self, old: OpId) -> Result {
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
