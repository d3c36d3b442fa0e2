//! Schedules a reducible control-flow graph as nested selections and loops.
//!
//! A block with one way in is placed in its predecessor's arm. Any other block is placed after its immediate dominator,
//! or after the loop that it is an exit of, under a guard that asks whether it is the block to run next.

use crate::base::{OrInternal, Pool, Result, SharedPool, fail, pools};
use crate::ir::{BlockId, DominatorTree, Ir, OpId, OpKind, Reach, Value};
use crate::lower::values::ValueMap;

/// One of a terminator's successors.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub terminator: OpId,
    pub successor: u32,
    pub target: BlockId,
}

impl Edge {
    /// The values that go to the target's arguments. Those of all successors are the terminator's last operands.
    pub fn operands(self, ir: &Ir) -> Option<&[Value]> {
        let (op, count) = (ir.op(self.terminator), |block| ir.blocks.at(block).arguments.count as usize);
        let earlier: usize = ir.successors(op).take(self.successor as usize).map(count).sum();
        ir.operands(op).get(usize::from(op.kind != OpKind::Branch) + earlier..)?.get(..count(self.target))
    }
}

fn edges(ir: &Ir, block: BlockId) -> impl ExactSizeIterator<Item = Edge> {
    let terminator = ir.blocks.at(block).terminator;
    let successors = ir.successors(ir.op(terminator)).enumerate();
    successors.map(move |(successor, target)| Edge { terminator, successor: successor as u32, target })
}

#[derive(Clone, Copy, Default)]
pub(super) enum Step {
    /// Walks a block as far as its terminator.
    Block(BlockId),
    /// The value is used after its loop, so it has to be handed out of each construct on the way.
    Export(Value),
    /// Passes the arguments along an edge, and makes its target, which is `depth` loops deep, the block to run next.
    Jump {
        edge: Edge,
        depth: u32,
        /// The step that guards the target, if one does.
        guard: Option<u32>,
    },
    /// Opens a selection on whether the edge is taken.
    If(Edge),
    /// Opens a selection on whether the block is the one to run next.
    Guard {
        block: BlockId,
        /// No other block can be next here.
        is_certain: bool,
        /// Some jump to it has been emitted, and not folded away.
        is_reached: bool,
    },
    Else,
    End,
    /// Opens the loop of a header, which is so many loops deep.
    Loop(BlockId, u32),
    /// Closes a loop, which goes round again if its header is the block to run next.
    Repeat(BlockId),
    #[default]
    Finish,
}

impl Step {
    pub fn mark_reached(&mut self) {
        if let Self::Guard { is_reached, .. } = self {
            *is_reached = true;
        }
    }
}

/// No node. Nodes are numbered in reverse postorder from 1, so an outer header has a lower number than an inner one.
const NONE: u32 = 0;
/// In place of the loop that defines a value: it is used outside that loop.
const ESCAPES: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Node {
    block: BlockId,
    dominator: u32,
    forward_edges: u32,
    back_edges: u32,
    /// The header of the innermost loop around it, other than its own.
    outer: u32,
    /// The loops around it, its own included.
    depth: u32,
    /// The guarded blocks that follow it, and those that follow its loop, as lists through `sibling`.
    merges: u32,
    exits: u32,
    sibling: u32,
    is_guarded: bool,
    /// The step that guards it, once there is one.
    guard: Option<u32>,
}

#[derive(Clone, Copy)]
enum Task {
    Place(u32),
    Follow(u32, Edge),
    /// Places a guarded node and its later siblings.
    Guard(u32),
    Emit(Step),
}

pools! {
    pub(super) struct Scheduler {
        dominators: DominatorTree,
        nodes: Pool<Node>,
        /// For each block of the program, its node in the latest graph that had it.
        numbers: Pool<u32>,
        /// For each value of the program, the loop that defines it; `NONE` between schedules.
        homes: Pool<u32>,
        tasks: Pool<Task>,
        /// For each open construct, how many jumps were pending when it was entered.
        levels: Pool<u32>,
    }
}

impl Scheduler {
    /// Appends the steps for the region at `entry`.
    pub fn schedule(&mut self, values: &ValueMap, entry: BlockId, steps: &SharedPool<Step>) -> Result {
        let (ir, first_step) = (values.ir, steps.count());
        self.number_blocks(values, entry)?;
        self.count_edges(values)?;
        self.find_loops(values)?;
        self.assign_places(values)?;
        self.homes.resize(ir.values.len(), NONE)?;
        self.mark_escaping_values(ir);
        self.emit(values, steps)?;
        for step in first_step..steps.count() {
            steps.edit(step, |step| {
                if let Step::Jump { edge, guard, .. } = step {
                    *guard = self.nodes.at(self.numbers.at(edge.target.0)).guard;
                }
            });
        }
        Ok(())
    }

    /// The blocks of the latest graph that can be reached, from its entry on.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.dominators.reverse_postorder()
    }

    fn number_blocks(&mut self, values: &ValueMap, entry: BlockId) -> Result {
        self.dominators.compute(values.ir, entry, Reach::Region, values.limits, values.reporter)?;
        self.numbers.resize(values.ir.blocks.len(), NONE)?;
        self.nodes.clear();
        self.nodes.push(Node::default())?;
        for block in self.dominators.reverse_postorder() {
            let dominator = self.dominators.immediate_dominator(block).map_or(NONE, |above| self.numbers.at(above.0));
            self.numbers.set(block.0, self.nodes.count());
            self.nodes.push(Node { block, dominator, ..Node::default() })?;
        }
        Ok(())
    }

    /// In a reducible graph, every edge that leads backwards leads to a dominator, which is a loop's header.
    fn count_edges(&mut self, values: &ValueMap) -> Result {
        for from in 1..self.nodes.count() {
            let block = self.nodes.at(from).block;
            for edge in edges(values.ir, block) {
                match self.numbers.at(edge.target.0) {
                    to if to > from => self.nodes.edit(to, |node| node.forward_edges += 1),
                    to if self.dominators.dominates(edge.target, block) => {
                        self.nodes.edit(to, |header| header.back_edges += 1)
                    }
                    _ => {
                        let cause = "this branch closes an irreducible loop, which can be entered at several blocks\n\
                                     `mlir-opt --lift-cf-to-scf` removes it from a `func.func`, which the kernel can call";
                        return fail!(values.reporter.on(values.ir.spans.at(edge.terminator)), Unsupported, cause);
                    }
                }
            }
        }
        Ok(())
    }

    /// A block is in every loop that one of its successors is in, other than the loop that a successor starts.
    fn find_loops(&mut self, values: &ValueMap) -> Result {
        for from in (1..self.nodes.count()).rev() {
            for edge in edges(values.ir, self.nodes.at(from).block) {
                let to = self.numbers.at(edge.target.0);
                let (mut inner, mut header) = (from, if to <= from { to } else { self.nodes.at(to).outer });
                // Weaves `header` and the loops around it into the sorted chain of those around `from`.
                while header != NONE && header != inner {
                    values.spend(1)?;
                    let known = self.nodes.at(inner).outer;
                    self.nodes.edit(inner, |node| node.outer = known.max(header));
                    (inner, header) = (known.max(header), known.min(header));
                }
            }
        }
        Ok(())
    }

    fn loop_of(&self, number: u32) -> u32 {
        let node = self.nodes.at(number);
        if node.back_edges > 0 { number } else { node.outer }
    }

    fn assign_places(&mut self, values: &ValueMap) -> Result {
        for number in 1..self.nodes.count() {
            let around = self.nodes.at(self.nodes.at(number).outer).depth;
            // Later steps climb from a node through all the loops around it.
            values.spend(around.into())?;
            self.nodes.edit(number, |node| node.depth = around + u32::from(node.back_edges > 0));
        }
        for number in (2..self.nodes.count()).rev() {
            let node = self.nodes.at(number);
            let (mut left, mut around) = (NONE, self.loop_of(node.dominator));
            while around > node.outer {
                (left, around) = (around, self.nodes.at(around).outer);
            }
            let mut sibling = NONE;
            match left {
                NONE if node.forward_edges == 1 => continue,
                NONE => {
                    self.nodes.edit(node.dominator, |owner| sibling = core::mem::replace(&mut owner.merges, number))
                }
                header => self.nodes.edit(header, |owner| sibling = core::mem::replace(&mut owner.exits, number)),
            }
            self.nodes.edit(number, |node| (node.sibling, node.is_guarded) = (sibling, true));
        }
        Ok(())
    }

    /// Definitions come before their uses in reverse postorder, so one pass sees both.
    fn mark_escaping_values(&mut self, ir: &Ir) {
        for number in 1..self.nodes.count() {
            let (block, own_loop) = (self.nodes.at(number).block, self.loop_of(number));
            for value in values_of(ir, block) {
                self.homes.set(value.0, own_loop);
            }
            let block = ir.blocks.at(block);
            for value in (block.first_op.0..=block.terminator.0).flat_map(|op| ir.operands(ir.op(OpId(op)))) {
                let (home, mut around) = (self.homes.at(value.0), own_loop);
                while home != NONE && around > home {
                    around = self.nodes.at(around).outer;
                }
                if home != NONE && around != home {
                    self.homes.set(value.0, ESCAPES);
                }
            }
        }
    }

    /// Counts the jumps that have been made and have not arrived: when all go to one block, its guard is certain.
    fn emit(&mut self, values: &ValueMap, steps: &SharedPool<Step>) -> Result {
        let mut pending = 0u32;
        self.tasks.push(Task::Place(1))?;
        while let Some(task) = self.tasks.pop() {
            let level = self.levels.last().map_or(0, |&level| level);
            match task {
                Task::Place(number) => pending += self.place(values, number, pending, steps)?,
                Task::Follow(from, edge) => {
                    let to = self.numbers.at(edge.target.0);
                    let inside = if to <= from { to } else { self.nodes.at(to).outer };
                    steps.push(Step::Jump { edge, depth: self.nodes.at(inside).depth, guard: None })?;
                    if to <= from || self.nodes.at(to).is_guarded {
                        pending += 1
                    } else {
                        self.tasks.push(Task::Place(to))?
                    }
                }
                Task::Guard(NONE) => {}
                Task::Guard(number) => {
                    let node = self.nodes.at(number);
                    pending = pending.saturating_sub(node.forward_edges);
                    self.nodes.edit(number, |node| node.guard = Some(steps.count()));
                    steps.push(Step::Guard { block: node.block, is_certain: pending == level, is_reached: false })?;
                    self.levels.push(pending)?;
                    self.tasks.extend(&[
                        Task::Guard(node.sibling),
                        Task::Emit(Step::End),
                        Task::Emit(Step::Else),
                        Task::Place(number),
                    ])?;
                }
                Task::Emit(step) => {
                    steps.push(step)?;
                    if let Step::Repeat(header) = step {
                        pending = pending.saturating_sub(self.nodes.at(self.numbers.at(header.0)).back_edges);
                    }
                    if !matches!(step, Step::If(_)) {
                        self.levels.pop();
                    }
                    if matches!(step, Step::If(_) | Step::Else) {
                        self.levels.push(pending)?;
                    }
                }
            }
        }
        steps.push(Step::Finish)
    }

    /// Emits a node's own code and queues what follows it. Gives 1 if it returns, which is a jump that never arrives.
    fn place(&mut self, values: &ValueMap, number: u32, pending: u32, steps: &SharedPool<Step>) -> Result<u32> {
        let (ir, node) = (values.ir, self.nodes.at(number));
        if node.back_edges > 0 {
            steps.push(Step::Loop(node.block, node.depth))?;
            self.levels.push(pending)?;
            self.tasks.extend(&[Task::Guard(node.exits), Task::Emit(Step::Repeat(node.block))])?;
        }
        steps.push(Step::Block(node.block))?;
        for value in values_of(ir, node.block) {
            if self.homes.at(value.0) == ESCAPES {
                steps.push(Step::Export(value))?;
            }
            self.homes.set(value.0, NONE);
        }
        self.tasks.push(Task::Guard(node.merges))?;
        let (kind, mut edges) = (ir.op(ir.blocks.at(node.block).terminator).kind, edges(ir, node.block));
        let (follow, open) = (|edge| Task::Follow(number, edge), |edge| Task::Emit(Step::If(edge)));
        let (otherwise, end) = (Task::Emit(Step::Else), Task::Emit(Step::End));
        // Tasks are taken from the end.
        match (kind, edges.len()) {
            (_, 0) => return Ok((kind != OpKind::Unreachable).into()),
            (_, 1) => edges.try_for_each(|only| self.tasks.push(follow(only)))?,
            (OpKind::CondBranch, _) => {
                let mut next = || edges.next().or_internal(values.reporter);
                let (yes, no) = (next()?, next()?);
                self.tasks.extend(&[end, follow(no), otherwise, follow(yes), open(yes)])?;
            }
            _ => edges.try_for_each(|edge| self.tasks.extend(&[end, otherwise, follow(edge), open(edge)]).map(drop))?,
        }
        Ok(0)
    }
}

/// A block's arguments and the results of its own operations.
fn values_of(ir: &Ir, block: BlockId) -> impl Iterator<Item = Value> {
    let block = ir.blocks.at(block);
    let ops = core::iter::successors(Some(block.first_op), |&op| Some(ir.op(op).end));
    let results = ops.take_while(move |&op| op < block.terminator).flat_map(|op| ir.op(op).results().iter());
    block.arguments.iter().chain(results)
}
