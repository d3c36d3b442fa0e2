//! The one way to make a function. Whatever its client is given, the IR gets one normal form, and is verified.
//!
//! An operation is drafted part by part between [`Builder::start`] and [`Builder::finish`]. Its operands come before
//! its regions; its results and attributes may come at any time. Nothing recurses: open regions wait on a stack.

mod complete;
mod copy;
mod draft;
#[cfg(feature = "plan")]
mod named_body;
mod parts;

pub(crate) use complete::Completion;
pub(crate) use parts::Parts;

use super::launch::{self, Launch};
use super::ops::record::{Ending, RegionDef};
use super::ops::{AttrSlot, Trait};
use super::{
    Attr, AttrData, Block, BlockId, Function, Ir, NamedAttr, Op, OpId, Scope, ScopeId, Type, Value, ValueData, Values,
};
use super::{DominatorTree, verify};
use crate::base::{Heap, Limits, OrInternal, Pool, Reporter, Result, Span, fail, pools};
use parts::Draft;

/// A function's body or an operation's region, while it is built.
#[derive(Clone, Copy, Default)]
struct OpenRegion {
    /// `None` for a function's body.
    def: Option<&'static RegionDef>,
    /// Which of its operation's regions it is.
    number: u32,
    entry: Option<BlockId>,
    blocks: u32,
    /// The latest block of this region or of an earlier one of the same operation.
    last_block: Option<BlockId>,
    last_op: Option<OpId>,
    first_successor: u32,
}

/// One successor of a branch, by its number in the region, since the block may not exist yet.
#[derive(Clone, Copy, Default)]
struct Successor {
    branch: OpId,
    number: u32,
}

/// Where the builder is.
#[derive(Clone, Copy, Default)]
struct Position {
    draft: Draft,
    region: OpenRegion,
}

impl Position {
    fn new(_: Heap) -> Self {
        Self::default()
    }

    fn is_broken(&self) -> bool {
        false
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

pools! {
    /// What a [`Builder`] remembers. It lasts as long as the program is being built.
    pub(crate) struct State {
        here: Position,
        /// For each open region, where the builder was when it opened.
        outer: Pool<Position>,
        /// The parts of the open drafts, outermost first.
        results: Pool<Type>,
        attributes: Pool<NamedAttr>,
        successors: Pool<Successor>,
        /// Each placeholder of the function, with the value that it stands for once that is known.
        forwards: Pool<(Value, Option<Value>)>,
        ints: Pool<i64>,
        attrs: Pool<Attr>,
        blocks: Pool<BlockId>,
        launches: Pool<Launch>,
        merged_launches: Pool<Option<Launch>>,
        dominators: DominatorTree,
    }
}

/// What [`Builder::roll_back`] goes back to.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    here: Position,
    ends: [u32; 9],
}

pub(crate) struct Builder<'b> {
    pub ir: &'b mut Ir,
    pub limits: &'b Limits,
    pub reporter: &'b Reporter,
    state: &'b mut State,
}

impl<'b> Builder<'b> {
    /// Goes on from where the last builder with this state stopped.
    pub fn new(ir: &'b mut Ir, state: &'b mut State, limits: &'b Limits, reporter: &'b Reporter) -> Self {
        Self { ir, limits, reporter, state }
    }

    /// Empties the program, makes room for about so many operations, and gives its outermost scope.
    pub fn begin_program(&mut self, operations: usize) -> Result<ScopeId> {
        self.state.clear();
        self.ir.clear();
        self.ir.ops.reserve(operations)?;
        self.ir.spans.reserve(operations)?;
        self.ir.values.reserve(operations)?;
        self.ir.operands.reserve(operations * 2)?;
        self.ir.scopes.push(Scope::default())
    }

    /// Prepares to add to a program that is complete, whatever was last built with this state.
    pub fn reopen_program(&mut self) {
        self.state.clear();
    }

    /// Takes note of a launch in code that does not become IR.
    pub fn note_launch(&mut self, launch: Launch) -> Result {
        self.state.launches.push(launch)
    }

    /// Does what needs the whole program: hands down targets and launch sizes, and checks symbols and resources.
    pub fn end_program(&mut self) -> Result {
        let ir = &mut *self.ir;
        for id in (1..ir.scopes.next().0).map(ScopeId) {
            let inherited = ir.scopes.at(ir.scopes.at(id).parent).target;
            ir.scopes.edit(id, |scope| scope.target = scope.target.or(inherited));
        }
        for function in ir.functions.iter_mut() {
            function.target = function.target.or(ir.scopes.at(function.scope).target);
        }
        launch::apply(ir, &mut self.state.launches, &mut self.state.merged_launches)?;
        verify::references(ir, self.reporter)
    }

    /// Opens a function's body, whose blocks come next.
    pub fn begin_body(&mut self) -> Result {
        self.state.forwards.clear();
        self.open(OpenRegion::default())
    }

    /// Closes a function's body, makes it the body of `function`, and verifies that.
    pub fn end_body(&mut self, function: &mut Function) -> Result {
        function.body = self.close()?.entry.or_internal(self.reporter)?;
        self.replace_placeholders(function.body)?;
        verify::body(self.ir, function, &mut self.state.dominators, self.limits, self.reporter)
    }

    /// How many regions are open, counting the function's body.
    pub fn depth(&self) -> u32 {
        self.state.outer.count()
    }

    /// Opens the next region of the operation that is drafted. It stays empty unless it is given a block.
    pub fn begin_region(&mut self) -> Result {
        let Draft { kind, record, span, regions, last_block, .. } = self.state.here.draft;
        let Some(def) = record.region(regions) else {
            return fail!(self.reporter.on(span), Invalid, "`{}` has too many regions", kind.name());
        };
        if self.state.here.draft.id.is_none() {
            self.store_segments()?;
            let operands = self.state.here.draft.operands.all;
            self.state.here.draft.id = Some(self.append(Op { kind, operands, ..Op::EMPTY })?);
        }
        self.open(OpenRegion { def: Some(def), number: regions, last_block, ..OpenRegion::default() })
    }

    /// Closes a region, and goes back to drafting its operation.
    pub fn end_region(&mut self) -> Result {
        if self.region_def().is_some_and(|def| def.ending == Ending::Unwritten) {
            self.add_implicit_terminator(self.state.outer.last().or_internal(self.reporter)?.draft.span)?;
        }
        let region = self.close()?;
        let draft = &mut self.state.here.draft;
        (draft.regions, draft.last_block) = (region.number + 1, region.last_block);
        Ok(())
    }

    /// The definition of the open region, unless that is a function's body.
    pub fn region_def(&self) -> Option<&'static RegionDef> {
        self.state.here.region.def
    }

    /// How many blocks the open region has, which is the number of its next one.
    pub fn block_count(&self) -> u32 {
        self.state.here.region.blocks
    }

    /// Starts a block in the open region, and gives its arguments.
    pub fn begin_block(&mut self, arguments: &[Type]) -> Result<Values> {
        self.end_block();
        let (ir, region) = (&mut *self.ir, &mut self.state.here.region);
        let (block, first) = (ir.blocks.next(), ir.values.next());
        for &ty in arguments {
            ir.values.push(ValueData { ty, definition: OpId::NONE, block })?;
        }
        let arguments = Values { first, count: arguments.len() as u32 };
        ir.blocks.push(Block { arguments, first_op: ir.ops.next(), region: region.number, ..Block::default() })?;
        match (region.last_block, self.state.outer.last().and_then(|outer| outer.draft.id)) {
            (Some(previous), _) => ir.blocks.edit(previous, |previous| previous.next = block),
            (None, Some(owner)) if region.def.is_some() => ir.ops.edit(owner, |owner| owner.blocks = block),
            (None, _) => {}
        }
        (region.entry, region.last_block) = (region.entry.or(Some(block)), Some(block));
        (region.blocks, region.last_op) = (region.blocks + 1, None);
        Ok(arguments)
    }

    /// Ends the open block with the terminator that its region may leave out, if it was left out.
    pub fn add_implicit_terminator(&mut self, span: Span) -> Result {
        let OpenRegion { def: Some(def), entry: Some(_), last_op, .. } = self.state.here.region else { return Ok(()) };
        let last = last_op.map(|id| *self.ir.op(id));
        let may_be_left_out = matches!(def.ending, Ending::Implicit | Ending::ImplicitWithResults | Ending::Unwritten);
        if !may_be_left_out || last.is_some_and(|last| last.kind.has(Trait::Terminator)) {
            return Ok(());
        }
        self.start(def.terminator, span, Parts::Flat);
        if let (Some(last), Ending::ImplicitWithResults) = (last, def.ending) {
            last.results().iter().try_for_each(|result| self.add_operand(result))?;
        }
        self.finish().map(drop)
    }

    /// Adds a successor by its number in the region, and gives a key for [`Builder::set_successor`].
    pub fn add_successor(&mut self, number: u32) -> Result<u32> {
        self.state.successors.push(Successor { branch: self.ir.ops.next(), number })?;
        Ok(self.state.successors.count() - 1)
    }

    /// Changes a successor's number, before its region is closed.
    pub fn set_successor(&mut self, key: u32, number: u32) {
        self.state.successors.set(key, Successor { number, ..self.state.successors.at(key) });
    }

    /// A value to use before its definition. It must be resolved before the function's body ends.
    pub fn placeholder(&mut self, ty: Type) -> Result<Value> {
        let value = self.ir.values.push(ValueData { ty, ..ValueData::default() })?;
        self.state.forwards.push((value, None)).map(|()| value)
    }

    pub fn resolve(&mut self, placeholder: Value, value: Value) -> Result {
        let index = self.find_placeholder(placeholder).or_internal(self.reporter)?;
        self.state.forwards.set(index, (placeholder, Some(value)));
        Ok(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let (ir, state) = (&*self.ir, &*self.state);
        let ends = [
            ir.ops.next().0,
            ir.values.next().0,
            ir.blocks.next().0,
            ir.operands.count(),
            ir.named_attrs.count(),
            state.outer.count(),
            state.results.count(),
            state.attributes.count(),
            state.successors.count(),
        ];
        Checkpoint { here: state.here, ends }
    }

    /// Forgets what was built since a checkpoint. A block that was open then must still be open.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        let (ir, state) = (&mut *self.ir, &mut *self.state);
        let [op, value, block, operands, stored_attributes, outer, results, attributes, successors] = checkpoint.ends;
        ir.ops.truncate(OpId(op));
        ir.spans.truncate(OpId(op));
        ir.values.truncate(Value(value));
        ir.value_spans.truncate(value);
        ir.blocks.truncate(BlockId(block));
        ir.operands.truncate(operands);
        ir.named_attrs.truncate(stored_attributes);
        state.outer.truncate(outer);
        state.results.truncate(results);
        state.attributes.truncate(attributes);
        state.successors.truncate(successors);
        state.here = checkpoint.here;
    }

    fn append(&mut self, op: Op) -> Result<OpId> {
        self.ir.spans.push(self.state.here.draft.span)?;
        self.ir.ops.push(op)
    }

    fn open(&mut self, region: OpenRegion) -> Result {
        let depth = u64::from(self.depth()) + 1;
        Limits::enforce(self.reporter, "levels of nesting", depth, "nesting", self.limits.nesting)?;
        self.state.outer.push(self.state.here)?;
        self.state.here.region = OpenRegion { first_successor: self.state.successors.count(), ..region };
        Ok(())
    }

    fn close(&mut self) -> Result<OpenRegion> {
        self.end_block();
        let region = self.state.here.region;
        if self.state.successors.count() > region.first_successor {
            self.complete_branches(region)?;
        }
        self.state.here = self.state.outer.pop().or_internal(self.reporter)?;
        Ok(region)
    }

    fn end_block(&mut self) {
        if let OpenRegion { last_block: Some(block), last_op: Some(last), .. } = self.state.here.region {
            self.ir.blocks.edit(block, |block| block.terminator = last);
        }
    }

    /// Gives a region's branches their successors, now that all its blocks exist.
    fn complete_branches(&mut self, region: OpenRegion) -> Result {
        let Self { ir, limits, reporter, state: State { successors, blocks, ints, attrs, .. } } = self;
        blocks.clear();
        ir.blocks_from(region.entry.or_internal(reporter)?).try_for_each(|block| blocks.push(block))?;
        let mut rest = successors.list(successors.since(region.first_successor));
        // `chunk_by` would do, but it keeps a path to a panic.
        while let Some(&Successor { branch: id, .. }) = rest.first() {
            let count = rest.iter().take_while(|successor| successor.branch == id).count();
            let group;
            (group, rest) = rest.split_at_checked(count).or_internal(reporter)?;
            reporter.at.set(ir.spans.at(id));
            ints.clear();
            for &Successor { number, .. } in group {
                let Some(block) = blocks.get(number as usize).filter(|_| number > 0) else {
                    return fail!(
                        reporter,
                        Invalid,
                        "successor {} is not a block of its region, or is the first",
                        number
                    );
                };
                ints.push(block.0.into())?;
            }
            let (op, targets) = (*ir.op(id), AttrData::Ints(ir.ints.intern(ints)?));
            let mut branch = Completion { ir, op, ints, attrs, reporter, limits, id, block: BlockId::NONE };
            branch.store(AttrSlot::SUCCESSORS, targets)?;
            branch.run(false)?;
            let op = branch.op;
            ir.ops.edit(id, |branch| *branch = op);
        }
        successors.truncate(region.first_successor);
        Ok(())
    }

    fn find_placeholder(&self, value: Value) -> Option<u32> {
        self.state.forwards.binary_search_by_key(&value, |forward| forward.0).ok().map(|index| index as u32)
    }

    fn replace_placeholders(&mut self, body: BlockId) -> Result {
        if self.state.forwards.is_empty() {
            return Ok(());
        }
        for slot in self.ir.op(self.ir.blocks.at(body).first_op).operands.start..self.ir.operands.count() {
            if let Some(index) = self.find_placeholder(self.ir.operands.at(slot)) {
                self.ir.operands.set(slot, self.state.forwards.at(index).1.or_internal(self.reporter)?);
            }
        }
        Ok(())
    }
}
