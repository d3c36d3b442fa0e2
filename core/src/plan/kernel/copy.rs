//! Copies excerpts and functions of the source into a kernel's program.

use super::import::{Importer, MODULE};
use crate::base::{OrInternal, Pool, Result, pools};
use crate::ir::builder::Parts;
use crate::ir::ops::AttrSlot;
use crate::ir::{AttrData, BlockId, Function, FunctionId, OpId, OpKind, ScopeId, Type, Value, Values, Visibility};
use crate::plan::graph::is_local;
use crate::plan::term::Excerpt;

/// What a value of the source has become.
#[derive(Clone, Copy, Default)]
struct Mapping {
    /// The copy that it belongs to. That of any earlier one is stale.
    copy: u32,
    value: Value,
    /// It has been used, but its definition is in a block that comes later.
    is_placeholder: bool,
}

/// A run of operations that is being copied.
#[derive(Clone, Copy)]
struct Cursor {
    next: OpId,
    end: OpId,
    /// The block that they are in, unless they are only a part of one.
    block: Option<BlockId>,
    /// The operation that holds the block, unless a function or a launch does.
    owner: Option<OpId>,
}

pools! {
    pub(super) struct Copies {
        values: Pool<Mapping>,
        /// By block: its number in its region.
        block_numbers: Pool<u32>,
        outer: Pool<Cursor>,
        types: Pool<Type>,
    }
}

pub(super) struct Copier<'c, 'i, 'a> {
    out: &'c mut Importer<'i, 'a>,
    pools: &'c mut Copies,
    copy: u32,
    scope: ScopeId,
    /// Whether the code is part of a launch, and so knows its workgroups.
    is_launched: bool,
}

impl<'c, 'i, 'a> Copier<'c, 'i, 'a> {
    /// `copy` is a number above 0 that no other copier of these pools has had.
    pub fn new(out: &'c mut Importer<'i, 'a>, pools: &'c mut Copies, copy: u32, is_launched: bool) -> Result<Self> {
        pools.values.resize(out.setting.ir.values.len(), Mapping::default())?;
        pools.block_numbers.resize(out.setting.ir.blocks.len(), 0)?;
        Ok(Self { out, pools, copy, scope: ScopeId::NONE, is_launched })
    }

    /// Copies an excerpt whose inputs are mapped.
    pub fn excerpt(&mut self, excerpt: &Excerpt) -> Result {
        let source = self.out.setting.ir;
        self.scope = excerpt.scope;
        let Some(body) = excerpt.launched else {
            return self.run(Cursor { next: excerpt.first, end: excerpt.end, block: None, owner: None });
        };
        // The arguments that a launch gives no value are its workgroup and private memory.
        for argument in source
            .blocks
            .at(body)
            .arguments
            .iter()
            .filter(|&it| source.memref(source.type_of(it)).is_some_and(|memref| is_local(memref.space)))
        {
            if self.mapped(argument).is_none() {
                let ty = self.out.ty(source.type_of(argument))?;
                let memory = self.out.add(OpKind::Alloca, &[], &[ty])?;
                self.map(argument, memory)?;
            }
        }
        let block = source.blocks.at(body);
        if block.next == BlockId::NONE {
            return self.run(Cursor { next: block.first_op, end: block.terminator, block: None, owner: None });
        }
        self.out.start(OpKind::ExecuteRegion, &[], &[])?;
        self.out.builder.begin_region()?;
        self.number_blocks(body);
        self.out.builder.begin_block(&[])?;
        self.run(self.cursor(None, body))?;
        self.out.builder.end_region()?;
        self.out.finish().map(drop)
    }

    pub fn function(&mut self, id: FunctionId) -> Result {
        let (source, reporter) = (self.out.setting.ir, self.out.setting.reporter);
        let old = source.functions.at(id);
        source.check(old.defect, reporter)?;
        let (name, span) = (self.out.name(old.name, id.0)?, old.span);
        let mut function = Function {
            name,
            span,
            scope: MODULE,
            has_signature: true,
            visibility: Visibility::Private,
            ..Function::default()
        };
        let mut import = |old| {
            self.import_types(source.type_lists.list(old).iter().copied())?;
            self.out.builder.ir.type_lists.intern(&self.pools.types)
        };
        (function.inputs, function.results) = (import(old.inputs)?, import(old.results)?);
        if old.body != BlockId::NONE {
            (self.scope, function.is_gpu) = (old.scope, old.is_gpu);
            self.out.builder.begin_body()?;
            self.number_blocks(old.body);
            let cursor = self.enter(None, old.body)?;
            self.run(cursor)?;
            self.out.builder.end_body(&mut function)?;
        }
        self.out.builder.ir.add_function(function, reporter)
    }

    fn mapped(&self, old: Value) -> Option<Mapping> {
        Some(self.pools.values.at(old.0)).filter(|mapping| mapping.copy == self.copy)
    }

    pub fn map(&mut self, old: Value, value: Value) -> Result {
        if let Some(earlier) = self.mapped(old).filter(|mapping| mapping.is_placeholder) {
            self.out.builder.resolve(earlier.value, value)?;
        }
        self.pools.values.set(old.0, Mapping { copy: self.copy, value, is_placeholder: false });
        Ok(())
    }

    pub fn look_up(&mut self, old: Value) -> Result<Value> {
        if let Some(mapping) = self.mapped(old) {
            return Ok(mapping.value);
        }
        let ty = self.out.ty(self.out.setting.ir.type_of(old))?;
        let value = self.out.builder.placeholder(ty)?;
        self.pools.values.set(old.0, Mapping { copy: self.copy, value, is_placeholder: true });
        Ok(value)
    }

    fn map_all(&mut self, old: Values, new: Values) -> Result {
        old.iter().zip(new.iter()).try_for_each(|(old, new)| self.map(old, new))
    }

    fn import_types(&mut self, mut types: impl Iterator<Item = Type>) -> Result {
        self.pools.types.clear();
        types.try_for_each(|ty| self.out.ty(ty).and_then(|ty| self.pools.types.push(ty)))
    }

    fn cursor(&self, owner: Option<OpId>, id: BlockId) -> Cursor {
        let (source, block) = (self.out.setting.ir, self.out.setting.ir.blocks.at(id));
        Cursor { next: block.first_op, end: source.op(block.terminator).end, block: Some(id), owner }
    }

    fn enter(&mut self, owner: Option<OpId>, block: BlockId) -> Result<Cursor> {
        let (source, old) = (self.out.setting.ir, self.out.setting.ir.blocks.at(block).arguments);
        self.import_types(source.types_of(old))?;
        let new = self.out.builder.begin_block(&self.pools.types)?;
        self.map_all(old, new).map(|()| self.cursor(owner, block))
    }

    fn run(&mut self, mut cursor: Cursor) -> Result {
        let source = self.out.setting.ir;
        loop {
            let block = cursor.block.map(|block| source.blocks.at(block));
            if cursor.next < cursor.end {
                cursor = self.visit(cursor)?;
            } else if let Some(block) = block.filter(|block| block.next != BlockId::NONE) {
                self.skip_regions(source.blocks.at(block.next).region - block.region)?;
                cursor = self.enter(cursor.owner, block.next)?;
            } else if let Some(owner) = cursor.owner {
                self.out.builder.end_region()?;
                let results = self.out.finish()?;
                self.map_all(source.op(owner).results(), results)?;
                cursor = self.pools.outer.pop().or_internal(self.out.setting.reporter)?;
            } else {
                return Ok(());
            }
        }
    }

    fn skip_regions(&mut self, count: u32) -> Result {
        (0..count).try_for_each(|_| self.out.builder.end_region().and_then(|()| self.out.builder.begin_region()))
    }

    fn visit(&mut self, cursor: Cursor) -> Result<Cursor> {
        let (source, id) = (self.out.setting.ir, cursor.next);
        let (op, after) = (source.op(id), Cursor { next: source.op(id).end, ..cursor });
        // The host has evaluated it, and its result is an input.
        if op.result_count > 0 && self.mapped(op.first_result).is_some_and(|mapping| !mapping.is_placeholder) {
            return Ok(after);
        }
        self.start(id)?;
        if op.blocks == BlockId::NONE {
            let results = self.out.finish()?;
            return self.map_all(op.results(), results).map(|()| after);
        }
        self.pools.outer.push(after)?;
        self.number_blocks(op.blocks);
        self.out.builder.begin_region()?;
        self.skip_regions(source.blocks.at(op.blocks).region)?;
        self.enter(Some(id), op.blocks)
    }

    /// Drafts a copy of an operation, but for its regions.
    fn start(&mut self, id: OpId) -> Result {
        let (source, op) = (self.out.setting.ir, self.out.setting.ir.op(id));
        let first = source.operands(op).first().map(|&first| self.look_up(first)).transpose()?;
        let ir = &*self.out.builder.ir;
        // A tensor from outside is a memref here, and the body of a launch is a region.
        let kind = match op.kind {
            OpKind::TensorExtract if first.is_some_and(|first| ir.memref(ir.type_of(first)).is_some()) => OpKind::Load,
            OpKind::TensorDim => OpKind::Dim,
            OpKind::Return | OpKind::GpuReturn | OpKind::GpuTerminator if self.out.builder.region_def().is_some() => {
                OpKind::Yield
            }
            kind => kind,
        };
        self.out.span = source.spans.at(id);
        self.out.builder.start(kind, self.out.span, Parts::Flat);
        source
            .operands(op)
            .iter()
            .try_for_each(|&old| self.look_up(old).and_then(|new| self.out.builder.add_operand(new)))?;
        source
            .types_of(op.results())
            .try_for_each(|ty| self.out.ty(ty).and_then(|ty| self.out.builder.add_result(ty)))?;
        for named in source.named_attrs.list(op.attributes()).iter().filter(|named| named.slot != AttrSlot::SUCCESSORS)
        {
            // Outside a launch, the plan has spread the work already, and each invocation runs inner loops whole.
            if !self.is_launched && kind.record().find_attribute(b"mapping") == Some(named.slot) {
                continue;
            }
            let data = match source.attr(named.value) {
                AttrData::Symbol(symbol) => self.out.symbol(kind, self.scope, symbol)?,
                data => self.out.attribute(data, source.types_of(op.results()).next().unwrap_or(Type::NONE))?,
            };
            self.out.builder.set_attribute(named.slot, data)?;
        }
        source
            .successors(op)
            .try_for_each(|block| self.out.builder.add_successor(self.pools.block_numbers.at(block.0)).map(drop))
    }

    fn number_blocks(&mut self, first: BlockId) {
        let source = self.out.setting.ir;
        source.blocks_from(first).fold((None, 0), |(region, number), block| {
            let own = Some(source.blocks.at(block).region);
            let number = if own == region { number + 1 } else { 0 };
            self.pools.block_numbers.set(block.0, number);
            (own, number)
        });
    }
}
