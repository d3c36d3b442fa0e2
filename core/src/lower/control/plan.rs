//! Plans how a reducible branch graph becomes nested selections and loops.
//!
//! A block with one way in is placed in its predecessor's arm. Any other block is placed after its immediate dominator,
//! or after the loop that it is an exit of, under a guard that asks whether it is the block to run next.

use crate::base::{Pool, Reporter, Result, fail, pools};
use crate::ir::{BlockId, Ir, Key, OpId, OpKind, Value};

/// One of a terminator's successors.
#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct Edge {
    pub terminator: OpId,
    pub successor: u32,
}

#[derive(Clone, Copy, Default)]
pub(in crate::lower) enum Step {
    /// Walks a block as far as its terminator.
    Block(BlockId),
    /// The value is used after its loop, so it has to be handed out of each construct on the way.
    Export(Value),
    /// Passes the arguments along an edge, and makes its target, which is so many loops deep, the block to run next.
    Jump(Edge, u32),
    /// Opens a selection on whether the edge is taken.
    If(Edge),
    /// Opens a selection on whether the block is the one to run next, which may be certain.
    Guard {
        block: BlockId,
        certain: bool,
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

/// No node. Nodes are numbered in reverse postorder from 1, so an outer header has a lower number than an inner one.
const NONE: u32 = 0;
const UNSEEN: u32 = 0;
const SEEN: u32 = u32::MAX;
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
    guarded: bool,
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
    pub(in crate::lower) struct Planner {
        nodes: Pool<Node>,
        /// For each block of the program, its node; zero between plans.
        numbers: Pool<u32>,
        /// For each value of the program, the loop that defines it; zero between plans.
        homes: Pool<u32>,
        path: Pool<(BlockId, u32)>,
        tasks: Pool<Task>,
        /// For each open construct, how many jumps were pending when it was entered.
        levels: Pool<u32>,
        /// For each block of the program, whether any jump to it was emitted.
        pub reached: Pool<bool>,
    }
}

impl Edge {
    pub(super) fn target(self, ir: &Ir) -> BlockId {
        targets(ir, self.terminator).get(self.successor as usize).map_or(BlockId::NONE, |&block| BlockId(block as u32))
    }
}

fn targets(ir: &Ir, terminator: OpId) -> &[i64] {
    ir.ints(ir.op(terminator), Key::Successors)
}

pub(super) fn successors(ir: &Ir, terminator: OpId) -> impl ExactSizeIterator<Item = BlockId> {
    targets(ir, terminator).iter().map(|&block| BlockId(block as u32))
}

impl Planner {
    /// Appends the steps for the region at `entry`, and gives a measure of the work that took.
    pub fn plan(
        &mut self,
        ir: &Ir,
        entry: BlockId,
        reporter: &Reporter,
        fuel: u64,
        steps: &mut Pool<Step>,
    ) -> Result<u64> {
        self.numbers.resize(ir.blocks.len(), UNSEEN)?;
        self.reached.resize(ir.blocks.len(), false)?;
        self.homes.resize(ir.values.len(), NONE)?;
        self.number(ir, entry)?;
        let work = self.find_dominators(ir, reporter, fuel)?;
        if work <= fuel {
            self.find_loops(ir);
            self.assign_places();
            self.mark_escaping_values(ir);
            self.emit(ir, steps)?;
        }
        self.nodes.iter().for_each(|node| self.numbers.set(node.block.0, UNSEEN));
        Ok(work)
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.nodes.iter().skip(1).map(|node| node.block)
    }

    fn number(&mut self, ir: &Ir, entry: BlockId) -> Result {
        self.nodes.clear();
        self.path.push((entry, 0))?;
        while let Some((block, visited)) = self.path.pop() {
            self.numbers.set(block.0, SEEN);
            let Some(&next) = targets(ir, ir.blocks.at(block).terminator).iter().nth_back(visited as usize) else {
                self.nodes.push(Node { block, ..Node::default() })?;
                continue;
            };
            let next = BlockId(next as u32);
            self.path.push((block, visited + 1))?;
            if self.numbers.at(next.0) == UNSEEN {
                self.path.push((next, 0))?;
            }
        }
        self.nodes.push(Node::default())?;
        // `reverse` would leave a bounds check in the build for size.
        let mut ends = self.nodes.iter_mut();
        while let (Some(first), Some(last)) = (ends.next(), ends.next_back()) {
            core::mem::swap(first, last);
        }
        (0..).zip(self.nodes.iter()).for_each(|(number, node)| self.numbers.set(node.block.0, number));
        Ok(())
    }

    fn edit(&mut self, number: u32, change: impl FnOnce(&mut Node)) {
        self.nodes.get_mut(number as usize).map(change);
    }

    /// One pass is enough, because in a reducible graph a back edge changes no dominator.
    fn find_dominators(&mut self, ir: &Ir, reporter: &Reporter, fuel: u64) -> Result<u64> {
        let mut work = 0;
        for from in 1..self.nodes.count() {
            let terminator = ir.blocks.at(self.nodes.at(from).block).terminator;
            for to in successors(ir, terminator) {
                let to = self.numbers.at(to.0);
                let is_back = to <= from;
                let (mut one, mut other) = (from, if is_back { to } else { self.nodes.at(to).dominator });
                while other != NONE && one != other {
                    (one, other, work) = (self.nodes.at(one.max(other)).dominator, one.min(other), work + 1);
                }
                if work > fuel {
                    return Ok(work);
                } else if !is_back {
                    self.edit(to, |node| (node.dominator, node.forward_edges) = (one, node.forward_edges + 1));
                } else if one == to {
                    self.edit(to, |header| header.back_edges += 1);
                } else {
                    reporter.at.set(ir.spans.at(terminator));
                    return fail!(
                        reporter,
                        Unsupported,
                        "this branch closes an irreducible loop, which can be entered at several blocks\n`mlir-opt --lift-cf-to-scf` removes it from a `func.func`, which the kernel can call"
                    );
                }
            }
        }
        Ok(work)
    }

    /// A block is in every loop that one of its successors is in, other than the loop that a successor starts.
    fn find_loops(&mut self, ir: &Ir) {
        for from in (1..self.nodes.count()).rev() {
            for to in successors(ir, ir.blocks.at(self.nodes.at(from).block).terminator) {
                let to = self.numbers.at(to.0);
                let (mut inner, mut header) = (from, if to <= from { to } else { self.nodes.at(to).outer });
                // Weaves `header` and the loops around it into the sorted chain of those around `from`.
                while header != NONE && header != inner {
                    let known = self.nodes.at(inner).outer;
                    self.edit(inner, |node| node.outer = known.max(header));
                    (inner, header) = (known.max(header), known.min(header));
                }
            }
        }
    }

    fn loop_of(&self, number: u32) -> u32 {
        let node = self.nodes.at(number);
        if node.back_edges > 0 { number } else { node.outer }
    }

    fn assign_places(&mut self) {
        for number in 1..self.nodes.count() {
            let around = self.nodes.at(self.nodes.at(number).outer).depth;
            self.edit(number, |node| node.depth = around + u32::from(node.back_edges > 0));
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
                NONE => self.edit(node.dominator, |owner| sibling = core::mem::replace(&mut owner.merges, number)),
                header => self.edit(header, |owner| sibling = core::mem::replace(&mut owner.exits, number)),
            }
            self.edit(number, |node| (node.sibling, node.guarded) = (sibling, true));
        }
    }

    /// Definitions come before their uses in reverse postorder, so one pass sees both.
    fn mark_escaping_values(&mut self, ir: &Ir) {
        for number in 1..self.nodes.count() {
            let (block, own_loop) = (self.nodes.at(number).block, self.loop_of(number));
            values_of(ir, block).for_each(|value| self.homes.set(value.0, own_loop));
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
    fn emit(&mut self, ir: &Ir, steps: &mut Pool<Step>) -> Result {
        let mut pending = 0u32;
        self.tasks.push(Task::Place(1))?;
        while let Some(task) = self.tasks.pop() {
            let level = self.levels.last().copied().unwrap_or_default();
            match task {
                Task::Place(number) => pending += self.place(ir, number, pending, steps)?,
                Task::Follow(from, edge) => {
                    let to = self.numbers.at(edge.target(ir).0);
                    let inside = if to <= from { to } else { self.nodes.at(to).outer };
                    steps.push(Step::Jump(edge, self.nodes.at(inside).depth))?;
                    if to <= from || self.nodes.at(to).guarded {
                        pending += 1
                    } else {
                        self.tasks.push(Task::Place(to))?
                    }
                }
                Task::Guard(NONE) => {}
                Task::Guard(number) => {
                    let node = self.nodes.at(number);
                    pending = pending.saturating_sub(node.forward_edges);
                    steps.push(Step::Guard { block: node.block, certain: pending == level })?;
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
    fn place(&mut self, ir: &Ir, number: u32, pending: u32, steps: &mut Pool<Step>) -> Result<u32> {
        let node = self.nodes.at(number);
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
        let terminator = ir.blocks.at(node.block).terminator;
        let edge = |successor| Edge { terminator, successor };
        let (follow, open) = (|n| Task::Follow(number, edge(n)), |n| Task::Emit(Step::If(edge(n))));
        let (otherwise, end) = (Task::Emit(Step::Else), Task::Emit(Step::End));
        match (ir.op(terminator).kind, successors(ir, terminator).len() as u32) {
            (kind, 0) => return Ok((kind != OpKind::Unreachable).into()),
            (_, 1) => self.tasks.push(follow(0))?,
            (OpKind::CondBranch, _) => self.tasks.extend(&[end, follow(1), otherwise, follow(0), open(0)]).map(drop)?,
            (_, count) => {
                (0..count).try_for_each(|n| self.tasks.extend(&[end, otherwise, follow(n), open(n)]).map(drop))?
            }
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
