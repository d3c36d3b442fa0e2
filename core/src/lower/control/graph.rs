//! Carries out the plan for a branch graph.
//!
//! Block arguments, the block to run next and the region's results are variables. Each construct logs those that
//! change inside it, and merges them when it ends.

use super::plan::{Edge, Step, successors};
use super::{Frame, State};
use crate::base::{List, Result};
use crate::ir::{BlockId, Key, OpId, OpKind, Value};
use crate::lower::state::Lowering;
use crate::lower::walk::Next;
use crate::spv::{Branch, Id, Loop, Val};

/// How far a graph has got.
#[derive(Clone, Copy)]
pub(super) struct Graph {
    first_step: u32,
    step: u32,
    /// The variable that says which block runs next.
    next: Value,
}

impl Graph {
    fn results(self) -> Value {
        Value(self.next.0 + 1)
    }
}

#[derive(Clone, Copy, Default)]
enum Construct {
    /// A selection that was decided, so nothing is emitted for it.
    #[default]
    Decided,
    Selection(Branch, Id),
    Loop(Loop),
}

/// An open construct of the plan.
#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct Nest {
    construct: Construct,
    /// Where the log of the innermost emitted construct starts, if there is one.
    log: Option<u32>,
}

/// A variable that changes inside a construct.
#[derive(Clone, Copy, Default)]
pub(in crate::lower) struct Change {
    variable: Value,
    before: List<Id>,
    /// Its value after the first arm of a selection, or as a loop carries it.
    other: List<Id>,
    is_carried: bool,
}

/// Gives a variable's value after a construct, from its change and its last value inside.
type Outside<'s, 'a> = &'s mut dyn FnMut(&mut Lowering<'a>, Change, List<Id>) -> Result<List<Id>>;

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(super) fn begin_graph(&mut self, entry: BlockId) -> Result<Next> {
        let pools = &mut *self.pools;
        let graph =
            Graph { first_step: pools.steps.count(), step: pools.steps.count(), next: Value(pools.values.count()) };
        let work = pools.planner.plan(self.ir, entry, self.reporter, self.fuel, &mut pools.steps)?;
        for block in pools.planner.blocks().filter(|&block| block != entry) {
            self.ir
                .blocks
                .at(block)
                .arguments
                .iter()
                .for_each(|argument| pools.values.set(argument.0, List::default()));
        }
        for &step in pools.steps.iter().skip(graph.step as usize) {
            if let Step::Export(value) = step {
                pools.values.set(value.0, List::default());
            }
        }
        self.ir.blocks_from(entry).for_each(|block| pools.planner.reached.set(block.0, false));
        pools.values.extend(&[List::default(); 2])?;
        pools.nests.push(Nest::default())?;
        self.spend(work)?;
        self.push_frame(Frame { op: OpId::NONE, state: State::Graph(graph) })?;
        self.resume_graph(None)
    }

    /// Goes on after a block, which may have returned values from the region.
    pub(super) fn resume_graph(&mut self, returned: Option<List<Id>>) -> Result<Next> {
        let Some(Frame { op, state: State::Graph(mut graph) }) = self.pools.frames.pop() else {
            return Ok(Next::Done(List::default()));
        };
        if let Some(results) = returned {
            self.assign(graph.results(), results)?;
            self.head_for(graph, BlockId::NONE)?;
        }
        loop {
            let step = self.pools.steps.at(graph.step);
            graph.step += 1;
            self.spend(1)?;
            match step {
                Step::Block(block) => {
                    let block = self.ir.blocks.at(block);
                    for argument in block.arguments.iter() {
                        let refined = self.refine(self.pools.values.at(argument.0), self.ir.type_of(argument))?;
                        self.assign(argument, refined)?;
                    }
                    self.pools.frames.push(Frame { op, state: State::Graph(graph) })?;
                    return Ok(Next::Op(block.first_op));
                }
                Step::Export(value) => self.log(value, List::default())?,
                Step::Jump(edge, _) => self.jump(graph, edge)?,
                Step::If(edge) => self.is_taken(edge).and_then(|taken| self.open_selection(&mut graph, taken))?,
                Step::Guard { block, certain } => {
                    let reached = self.pools.planner.reached.at(block.0);
                    let condition =
                        if certain || !reached { self.b.boolean(reached) } else { self.is_next(graph, block) };
                    self.open_selection(&mut graph, condition)?;
                }
                Step::Else => self.switch_arms(&mut graph),
                Step::End => self.close_selection(graph)?,
                Step::Loop(header, depth) => self.open_loop(graph, header, depth)?,
                Step::Repeat(_) => self.close_loop()?,
                Step::Finish => {
                    let results = self.pools.values.at(graph.results().0);
                    self.pools.values.truncate(graph.next.0);
                    self.pools.steps.truncate(graph.first_step);
                    self.pools.nests.pop();
                    return self.leave(results);
                }
            }
        }
    }

    fn nest(&self) -> Nest {
        self.pools.nests.last().copied().unwrap_or_default()
    }

    /// Notes that a variable changes in the innermost construct, and what it was before.
    fn log(&mut self, variable: Value, before: List<Id>) -> Result {
        let Some(start) = self.nest().log else { return Ok(()) };
        let logged = self.pools.changes.since(start);
        if !self.pools.changes.list(logged).iter().any(|change| change.variable == variable) {
            self.pools.changes.push(Change { variable, before, other: before, is_carried: false })?;
        }
        self.spend((logged.len / 16).into())
    }

    fn assign(&mut self, variable: Value, ids: List<Id>) -> Result {
        self.log(variable, self.pools.values.at(variable.0))?;
        self.bind(variable, ids);
        Ok(())
    }

    fn assign_arguments(&mut self, block: BlockId, mut ids: List<Id>) -> Result {
        for argument in self.ir.blocks.at(block).arguments.iter() {
            let width = self.width(self.ir.type_of(argument))?;
            self.assign(argument, ids.slice(0, width))?;
            ids = ids.slice(width, u32::MAX);
        }
        Ok(())
    }

    fn head_for(&mut self, graph: Graph, block: BlockId) -> Result {
        self.pools.planner.reached.set(block.0, true);
        let number = self.pools.ids.extend(&[self.b.word(self.label(block)).id])?;
        self.assign(graph.next, number)
    }

    /// A number for a block that depends on its place in the function, and not on how the text was spelled.
    fn label(&self, block: BlockId) -> u32 {
        let start = |block| self.ir.blocks.at(block).first_op.0;
        if block == BlockId::NONE {
            0
        } else {
            start(block).wrapping_sub(start(self.ir.functions.at(self.function).body))
        }
    }

    fn is_next(&self, graph: Graph, block: BlockId) -> Val<'a> {
        match self.pools.values.at(graph.next.0) {
            next if next.len > 0 => self.val(next, 0).eq(self.label(block)),
            _ => self.b.boolean(false),
        }
    }

    fn jump(&mut self, graph: Graph, edge @ Edge { terminator, successor }: Edge) -> Result {
        let op = self.ir.op(terminator);
        let count = |block| self.ir.blocks.at(block).arguments.count as usize;
        let target = edge.target(self.ir);
        let earlier: usize = successors(self.ir, terminator).take(successor as usize).map(count).sum();
        let passed = self.operands_from(op, usize::from(op.kind != OpKind::Branch) + earlier).get(..count(target));
        self.reporter.at.set(self.ir.spans.at(terminator));
        self.spend((successor / 16).into())?;
        let ids = self.flatten(passed.unwrap_or_default())?;
        self.assign_arguments(target, ids)?;
        self.head_for(graph, target)
    }

    fn is_taken(&self, Edge { terminator, successor }: Edge) -> Result<Val<'a>> {
        let op = self.ir.op(terminator);
        let (selector, cases) = (self.num(self.operand(op, 0))?, self.ir.ints(op, Key::Cases));
        Ok(match (successor as usize).checked_sub(1).and_then(|case| cases.get(case)) {
            _ if op.kind == OpKind::CondBranch => selector.low(),
            Some(&case) => self.equals(selector, case),
            None => cases.iter().fold(self.b.boolean(true), |none, &case| none & !self.equals(selector, case)),
        })
    }

    fn open(&mut self, construct: Construct) -> Result {
        let log = if let Construct::Decided = construct { self.nest().log } else { Some(self.pools.changes.count()) };
        self.pools.nests.push(Nest { construct, log })
    }

    fn open_selection(&mut self, graph: &mut Graph, condition: Val) -> Result {
        match condition.constant() {
            Some(0) => graph.step = self.end_of_arm(graph.step) + 1,
            Some(_) => {}
            None => return self.open(Construct::Selection(self.b.begin_if(condition), condition.id)),
        }
        self.open(Construct::Decided)
    }

    /// The `Else` or `End` that ends the arm which starts at `first`.
    fn end_of_arm(&self, first: u32) -> u32 {
        let mut depth = 0u32;
        let is_end = |step: &Step| {
            let outermost = depth == 0;
            match step {
                Step::If(_) | Step::Guard { .. } => depth += 1,
                Step::End => depth = depth.saturating_sub(1),
                _ => {}
            }
            outermost && matches!(step, Step::Else | Step::End)
        };
        first + self.pools.steps.iter().skip(first as usize).position(is_end).unwrap_or_default() as u32
    }

    fn switch_arms(&mut self, graph: &mut Graph) {
        let Nest { construct: Construct::Selection(branch, _), log: Some(start) } = self.nest() else {
            return graph.step = self.end_of_arm(graph.step);
        };
        self.b.begin_else(branch);
        let pools = &mut *self.pools;
        for change in pools.changes.iter_mut().skip(start as usize) {
            change.other = pools.values.at(change.variable.0);
            pools.values.set(change.variable.0, change.before);
        }
    }

    fn close_selection(&mut self, graph: Graph) -> Result {
        let Some(Nest { construct: Construct::Selection(branch, condition), log: Some(start) }) =
            self.pools.nests.pop()
        else {
            return Ok(());
        };
        self.b.end_if(branch);
        let mut fixed_targets = None;
        self.hand_out(start, &mut |this, change, after| {
            let is_fixed = |ids: List<Id>| ids.len > 0 && this.val(ids, 0).constant().is_some();
            if change.variable == graph.next && is_fixed(change.other) && is_fixed(after) {
                fixed_targets = Some((this.val(change.other, 0), this.val(after, 0)));
                return Ok(after);
            }
            this.merge(branch, change.other, after)
        })?;
        // Unlike a phi, a select of constants folds into the guards that test it.
        if let Some((yes, no)) = fixed_targets {
            let next = self.pools.ids.extend(&[self.b.val(condition).select(yes, no).id])?;
            self.bind(graph.next, next);
        }
        Ok(())
    }

    /// Carries the block to run next, the header's arguments, and whatever has to outlast the loop.
    fn open_loop(&mut self, graph: Graph, header: BlockId, depth: u32) -> Result {
        let repeat = self.b.begin_loop();
        self.open(Construct::Loop(repeat))?;
        self.carry_variable(graph.next)?;
        self.ir.blocks.at(header).arguments.iter().try_for_each(|argument| self.carry_variable(argument))?;
        for step in graph.step.. {
            self.spend(1)?;
            match self.pools.steps.at(step) {
                Step::Export(value) => self.carry_variable(value)?,
                Step::Jump(edge, target_depth) if target_depth < depth => {
                    let arguments = self.ir.blocks.at(edge.target(self.ir)).arguments;
                    arguments.iter().try_for_each(|argument| self.carry_variable(argument))?;
                }
                Step::Repeat(block) if block == header => break,
                _ => {}
            }
        }
        self.b.loop_while(repeat, self.is_next(graph, header));
        self.head_for(graph, header)
    }

    fn carry_variable(&mut self, variable: Value) -> Result {
        let (before, logged) = (self.pools.values.at(variable.0), self.pools.changes.count());
        self.log(variable, before)?;
        if self.pools.changes.count() > logged {
            let first = if before.len > 0 { before } else { self.undefined(self.ir.type_of(variable))? };
            let carried = self.carry(first)?;
            self.pools.changes.set(logged, Change { variable, before, other: carried, is_carried: true });
            self.bind(variable, if before.len > 0 { carried } else { before });
        }
        Ok(())
    }

    fn close_loop(&mut self) -> Result {
        let Some(Nest { construct: Construct::Loop(repeat), log: Some(start) }) = self.pools.nests.pop() else {
            return Ok(());
        };
        self.b.end_loop(repeat);
        self.hand_out(start, &mut |this, change, last| match change.is_carried && last.len > 0 {
            true => this.carry_out(repeat, change.other, last),
            false => Ok(change.before),
        })
    }

    /// Gives each variable of a construct that has ended its value outside, and logs it there.
    fn hand_out(&mut self, start: u32, outside: Outside<'_, 'a>) -> Result {
        let (outer, mut kept) = (self.nest().log, start);
        for n in start..self.pools.changes.count() {
            let change = self.pools.changes.at(n);
            let value = outside(self, change, self.pools.values.at(change.variable.0))?;
            self.bind(change.variable, value);
            let logged = outer.map(|outer| List::new(outer, start - outer));
            self.spend(logged.map_or(0, |logged| logged.len / 16).into())?;
            if logged
                .is_some_and(|logged| self.pools.changes.list(logged).iter().all(|old| old.variable != change.variable))
            {
                self.pools.changes.set(kept, Change { other: change.before, is_carried: false, ..change });
                kept += 1;
            }
        }
        self.pools.changes.truncate(kept);
        Ok(())
    }
}
