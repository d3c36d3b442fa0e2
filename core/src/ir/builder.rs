//! The write side of the IR, for the parser and the public builder. The verifier checks what it is given.

use super::*;
use crate::base::{List, Pool, Reporter, Result, Span, fail};

/// The blocks of one function or operation, as they are appended.
#[derive(Clone, Copy, Default)]
pub(crate) struct BlockChain {
    pub first: BlockId,
    pub last: BlockId,
    /// The region that new blocks go to.
    pub region: u32,
}

/// Where the pools that hold bodies ended at some time.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    op: OpId,
    value: Value,
    block: BlockId,
    operands: u32,
    named_attrs: u32,
}

impl Ir {
    /// Empties the program, and makes room for about so many operations.
    pub fn start(&mut self, operations: usize) -> Result<ScopeId> {
        self.clear();
        self.ops.reserve(operations)?;
        self.spans.reserve(operations)?;
        self.values.reserve(operations)?;
        self.operands.reserve(operations * 2)?;
        self.scopes.push(Scope::default())
    }

    #[inline]
    pub fn intern_attr(&mut self, data: AttrData) -> Result<Attr> {
        match data {
            AttrData::Number(number) => Attr::small(number).map_or_else(|| self.attrs.intern(data), Ok),
            _ => self.attrs.intern(data),
        }
    }

    /// Appends an operation that takes the operands pushed since `first_operand`. What it nests comes next.
    #[inline]
    pub fn begin_op(&mut self, kind: OpKind, span: Span, first_operand: u32) -> Result<OpId> {
        self.spans.push(span)?;
        self.ops.push(Op { kind, operands: self.operands.since(first_operand), ..Op::default() })
    }

    /// Completes an operation after what it nests. It has fewer than 2¹⁶ results, and each key at most once.
    pub fn end_op(&mut self, id: OpId, results: &[Type], attrs: &[NamedAttr], blocks: BlockId) -> Result<Values> {
        let Op { kind, operands, .. } = *self.op(id);
        let op = Op { kind, operands, blocks, end: self.ops.next(), ..self.outputs(id, results, attrs)? };
        self.ops.edit(id, |begun| *begun = op);
        Ok(op.results())
    }

    /// Begins and completes an operation that nests nothing.
    #[cfg_attr(not(small), inline(always))]
    pub fn add_leaf(
        &mut self,
        kind: OpKind,
        span: Span,
        first_operand: u32,
        results: &[Type],
        attrs: &[NamedAttr],
    ) -> Result<Values> {
        let (id, operands) = (self.ops.next(), self.operands.since(first_operand));
        let op = Op { kind, operands, end: OpId(id.0.wrapping_add(1)), ..self.outputs(id, results, attrs)? };
        self.spans.push(span)?;
        self.ops.push(op).map(|_| op.results())
    }

    /// Appends an operation's results and attributes, and gives the fields that refer to them.
    #[cfg_attr(not(small), inline(always))]
    fn outputs(&mut self, id: OpId, results: &[Type], attrs: &[NamedAttr]) -> Result<Op> {
        let first_attr = self.named_attrs.count();
        for &attr in attrs {
            self.named_attrs.push(attr)?;
        }
        let first_result = self.add_values(results, id)?.first;
        Ok(Op {
            attr_count: attrs.len() as u8,
            result_count: results.len() as u16,
            first_attr,
            first_result,
            ..Op::NONE
        })
    }

    #[cfg_attr(not(small), inline(always))]
    fn add_values(&mut self, types: &[Type], definition: OpId) -> Result<Values> {
        let first = self.values.next();
        for &ty in types {
            self.values.push(ValueData { ty, definition })?;
        }
        Ok(Values { first, count: types.len() as u32 })
    }

    /// Appends a block, whose operations come next.
    pub fn begin_block(&mut self, chain: &mut BlockChain, arguments: &[Type]) -> Result<Values> {
        let arguments = self.add_values(arguments, OpId::NONE)?;
        let block = Block { arguments, first_op: self.ops.next(), region: chain.region, ..Block::default() };
        let block = self.blocks.push(block)?;
        self.blocks.edit(chain.last, |last| last.next = block);
        (chain.first, chain.last) = (chain.first.min(block), block);
        Ok(arguments)
    }

    /// Completes the latest block of a chain. `last_op` is `NONE` if it is empty.
    pub fn end_block(&mut self, chain: &BlockChain, last_op: OpId) {
        self.blocks.edit(chain.last, |block| block.terminator = last_op);
    }

    /// Gives a branch its successors, once those blocks exist. It has a placeholder for them.
    pub fn set_successors(&mut self, branch: OpId, blocks: &[i64]) -> Result {
        let blocks = self.ints.intern(blocks)?;
        let value = self.attrs.intern(AttrData::Ints(blocks))?;
        let op = self.ops.at(branch);
        let attrs = self.named_attrs.get_mut(List::<NamedAttr>::new(op.first_attr, op.attr_count.into()).range());
        attrs.into_iter().flatten().filter(|attr| attr.key == Key::Successors).for_each(|attr| attr.value = value);
        Ok(())
    }

    pub fn mark(&self) -> Mark {
        Mark {
            op: self.ops.next(),
            value: self.values.next(),
            block: self.blocks.next(),
            operands: self.operands.count(),
            named_attrs: self.named_attrs.count(),
        }
    }

    /// Forgets the operations, values and blocks that came after `mark`.
    pub fn roll_back(&mut self, mark: Mark) {
        self.ops.truncate(mark.op);
        self.spans.truncate(mark.op);
        self.values.truncate(mark.value);
        self.blocks.truncate(mark.block);
        self.operands.truncate(mark.operands);
        self.named_attrs.truncate(mark.named_attrs);
    }

    /// Lets symbols name a scope, once its name is known.
    pub fn publish_scope(&mut self, id: ScopeId) -> Result {
        let place = (self.scopes.at(id).parent, self.scopes.at(id).name);
        if self.scope_in(place).is_some() {
            Ok(())
        } else {
            self.scope_index.insert(self.scope_index.hash(&place), id.0)
        }
    }

    /// Appends a function. If its scope has a namesake, both get a defect.
    pub fn add_function(&mut self, function: &mut Function, bytes: &mut Pool<u8>, reporter: &Reporter) -> Result {
        let place = (function.scope, function.name);
        match self.function_in(place).map(FunctionId) {
            Some(first) => {
                function.defect = self.redefinition(function.span, self.functions.at(first).span, bytes, reporter)?;
                self.functions.edit(first, |first| first.defect = function.defect);
            }
            None => self.function_index.insert(self.function_index.hash(&place), self.functions.next().0)?,
        }
        self.functions.push(*function).map(drop)
    }

    /// Appends a global. If its scope has a namesake, that gets a defect.
    pub fn add_global(&mut self, global: Global, bytes: &mut Pool<u8>, reporter: &Reporter) -> Result {
        let place = (global.scope, global.name);
        if let Some(first) = self.global_in(place).map(GlobalId) {
            let defect = self.redefinition(global.span, self.globals.at(first).span, bytes, reporter)?;
            self.globals.edit(first, |first| first.defect = defect);
            return Ok(());
        }
        self.global_index.insert(self.global_index.hash(&place), self.globals.next().0)?;
        self.globals.push(global).map(drop)
    }

    pub fn add_resource(&mut self, resource: Resource) -> Result {
        if self.resource(resource.name).is_none() {
            self.resource_index.insert(self.resource_index.hash(&resource.name), self.resources.count())?;
            self.resources.push(resource)?;
        }
        Ok(())
    }

    fn redefinition(
        &mut self,
        span: Span,
        first: Span,
        bytes: &mut Pool<u8>,
        reporter: &Reporter,
    ) -> Result<Option<Defect>> {
        let refusal = fail!(reporter.on(span), Invalid, "this module already has a symbol of this name");
        reporter.note(first, "first defined here", &[]);
        self.defer(refusal, bytes, reporter)
    }

    /// Turns a refusal into a defect, which waits until a kernel reaches it. Running out of memory cannot wait.
    pub fn defer(&mut self, outcome: Result, bytes: &mut Pool<u8>, reporter: &Reporter) -> Result<Option<Defect>> {
        let Err(failure) = outcome else { return Ok(None) };
        let draft = reporter.recover(failure)?;
        bytes.clear();
        for part in [draft.message(), "\n", draft.help().unwrap_or_default()] {
            bytes.extend(part.as_bytes())?;
        }
        let (note, note_span) = draft.note().map(|(note, place)| (note, place.span())).unwrap_or_default();
        let span = draft.location().map(|place| place.span()).unwrap_or_default();
        let (message, note) = (self.names.intern(bytes)?, self.names.intern(note.as_bytes())?);
        Ok(Some(Defect { error: draft.error(), span, message, note, note_span }))
    }
}
