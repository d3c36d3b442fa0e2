//! Carries out the schedule of a control-flow graph.
//!
//! Block arguments, the block to run next and the region's results are variables. Each construct logs those that
//! change inside it, and merges them when it ends.

use super::frame::{Change, Construct, Frame, Graph, Nest, State};
use super::schedule::{Edge, Step};
use super::walker::Walker;
use crate::base::{List, OrInternal, Result};
use crate::ir::ops::{self, OpView};
use crate::ir::{BlockId, OpKind, Value};
use crate::lower::dispatch::{Next, lowers};
use crate::spv::{Id, Val};

lowers!(Walker: Branch | CondBranch | Switch => Walker::branch);

/// Gives a variable's value after a construct, from its change and its last value inside.
type Outside<'s> = &'s mut dyn FnMut(Change, List<Id>) -> Result<List<Id>>;

impl<'a> Walker<'a> {
    pub(super) fn begin_graph(&self, entry: BlockId) -> Result<Next> {
        let (steps, runs) = (&self.pools.steps, self.values.runs);
        let graph = Graph { first_step: steps.count(), step: steps.count(), next: Value(runs.count()) };
        let mut scheduler = self.pools.scheduler.0.try_borrow_mut().ok().or_internal(self.reporter)?;
        scheduler.schedule(self.values, entry, steps)?;
        // An earlier call of the same function may have left values in these.
        let arguments = scheduler.blocks().skip(1).flat_map(|block| self.ir.blocks.at(block).arguments.iter());
        let exported = steps.items(steps.since(graph.step)).filter_map(|step| match step {
            Step::Export(value) => Some(value),
            _ => None,
        });
        arguments.chain(exported).for_each(|variable| self.values.bind(variable, List::default()));
        drop(scheduler);
        runs.extend(&[List::default(); 2])?;
        self.pools.nests.push(Nest::default())?;
        self.push_frame(self.ir.op(self.ir.blocks.at(entry).terminator), State::Graph(graph))?;
        self.resume_graph(None)
    }

    /// The schedule says where a branch leads.
    fn branch(&self, _: impl OpView<'a>) -> Result<Next> {
        self.resume_graph(None)
    }

    /// Goes on after a block, which may have returned values from the region.
    pub(super) fn resume_graph(&self, returned: Option<List<Id>>) -> Result<Next> {
        let Some(Frame { op, state: State::Graph(mut graph) }) = self.pools.frames.pop() else {
            return Err(self.reporter.internal("a branch is outside its graph"));
        };
        if let Some(results) = returned {
            self.assign(graph.results(), results)?;
            self.head_for(graph, None)?;
        }
        loop {
            let step = self.pools.steps.at(graph.step);
            graph.step += 1;
            self.values.spend(1)?;
            match step {
                Step::Block(block) => {
                    let block = self.ir.blocks.at(block);
                    for argument in block.arguments.iter() {
                        let ids =
                            self.memory.with_static_parts(self.values.run(argument), self.ir.type_of(argument))?;
                        self.assign(argument, ids)?;
                    }
                    self.pools.frames.push(Frame { op, state: State::Graph(graph) })?;
                    return Ok(Next::Op(block.first_op));
                }
                Step::Export(value) => self.log(value, List::default())?,
                Step::Jump { edge, guard, .. } => {
                    self.jump(graph, edge)?;
                    if let Some(guard) = guard {
                        self.pools.steps.edit(guard, Step::mark_reached);
                    }
                }
                Step::If(edge) => self.open_selection(&mut graph, self.is_taken(edge)?)?,
                Step::Guard { block, is_certain, is_reached } => {
                    let condition =
                        if is_certain || !is_reached { self.b.boolean(is_reached) } else { self.is_next(graph, block) };
                    self.open_selection(&mut graph, condition)?;
                }
                Step::Else => self.switch_arms(&mut graph)?,
                Step::End => self.close_selection(graph)?,
                Step::Loop(header, depth) => self.open_loop(graph, header, depth)?,
                Step::Repeat(_) => self.close_loop()?,
                Step::Finish => {
                    let results = self.values.run(graph.results());
                    self.values.runs.truncate(graph.next.0);
                    self.pools.steps.truncate(graph.first_step);
                    self.pools.nests.pop();
                    return self.leave(results);
                }
            }
        }
    }

    fn nest(&self) -> Result<Nest> {
        self.pools.nests.last().or_internal(self.reporter)
    }

    fn is_logged(&self, variable: Value, log: List<Change>) -> Result<bool> {
        self.values.spend((log.len / 16).into())?;
        Ok(self.pools.changes.items(log).any(|change| change.variable == variable))
    }

    /// Notes that a variable changes in the innermost construct, and what it was before.
    fn log(&self, variable: Value, before: List<Id>) -> Result {
        match self.nest()?.log {
            Some(start) if !self.is_logged(variable, self.pools.changes.since(start))? => {
                self.pools.changes.push(Change { variable, before, other: before, is_carried: false })
            }
            _ => Ok(()),
        }
    }

    fn assign(&self, variable: Value, ids: List<Id>) -> Result {
        self.log(variable, self.values.run(variable)).map(|()| self.values.bind(variable, ids))
    }

    /// Makes a block the one to run next, or with `None` ends the region.
    fn head_for(&self, graph: Graph, block: Option<BlockId>) -> Result {
        self.assign(graph.next, self.values.run_of(self.b.word(block.map_or(0, |block| self.label(block))))?)
    }

    /// A number for a block that depends on its place in the function, and not on how the text was spelled.
    fn label(&self, block: BlockId) -> u32 {
        let start = |block| self.ir.blocks.at(block).first_op.0;
        start(block).wrapping_sub(start(self.ir.functions.at(self.function.get()).body))
    }

    fn is_next(&self, graph: Graph, block: BlockId) -> Val<'a> {
        match self.values.run(graph.next) {
            next if next.len > 0 => self.values.val(next, 0).eq(self.label(block)),
            _ => self.b.boolean(false),
        }
    }

    fn jump(&self, graph: Graph, edge: Edge) -> Result {
        self.values.locate(self.ir.spans.at(edge.terminator))?;
        self.values.spend((edge.successor / 16).into())?;
        let mut ids = self.values.flatten(edge.operands(self.ir).or_internal(self.reporter)?)?;
        for argument in self.ir.blocks.at(edge.target).arguments.iter() {
            let width = self.values.width(self.ir.type_of(argument))?;
            self.assign(argument, ids.slice(0, width))?;
            ids = ids.slice(width, u32::MAX);
        }
        self.head_for(graph, Some(edge.target))
    }

    fn is_taken(&self, edge: Edge) -> Result<Val<'a>> {
        let op = self.ir.op(edge.terminator);
        if op.kind == OpKind::CondBranch {
            return self.values.word(ops::CondBranch::of(self.ir, op).condition());
        }
        let switch = ops::Switch::of(self.ir, op);
        let (selector, cases) = (self.values.num(switch.flag())?, switch.case_values());
        Ok(match (edge.successor as usize).checked_sub(1).and_then(|case| cases.get(case)) {
            Some(&case) => self.equals(selector, case),
            None => cases.iter().fold(self.b.boolean(true), |none, &case| none & !self.equals(selector, case)),
        })
    }

    fn open(&self, construct: Construct) -> Result {
        let log = if let Construct::Folded = construct { self.nest()?.log } else { Some(self.pools.changes.count()) };
        self.pools.nests.push(Nest { construct, log })
    }

    fn open_selection(&self, graph: &mut Graph, condition: Val) -> Result {
        match condition.constant() {
            Some(0) => graph.step = self.end_of_arm(graph.step)? + 1,
            Some(_) => {}
            None => return self.open(Construct::Selection(self.b.begin_if(condition), condition.id)),
        }
        self.open(Construct::Folded)
    }

    /// The `Else` or `End` that ends the arm which starts at `first`.
    fn end_of_arm(&self, first: u32) -> Result<u32> {
        let mut depth = 0u32;
        let is_end = |step: Step| {
            let outermost = depth == 0;
            match step {
                Step::If(_) | Step::Guard { .. } => depth += 1,
                Step::End => depth = depth.saturating_sub(1),
                _ => {}
            }
            outermost && matches!(step, Step::Else | Step::End)
        };
        let length = self.pools.steps.items(self.pools.steps.since(first)).position(is_end);
        Ok(first + length.or_internal(self.reporter)? as u32)
    }

    fn switch_arms(&self, graph: &mut Graph) -> Result {
        let Nest { construct: Construct::Selection(branch, _), log: Some(start) } = self.nest()? else {
            return self.end_of_arm(graph.step).map(|end| graph.step = end);
        };
        self.b.begin_else(branch);
        for n in start..self.pools.changes.count() {
            let change = self.pools.changes.at(n);
            self.pools.changes.set(n, Change { other: self.values.run(change.variable), ..change });
            self.values.bind(change.variable, change.before);
        }
        Ok(())
    }

    fn close_selection(&self, graph: Graph) -> Result {
        let nest = self.pools.nests.pop().or_internal(self.reporter)?;
        let Nest { construct: Construct::Selection(branch, condition), log: Some(start) } = nest else { return Ok(()) };
        self.b.end_if(branch);
        let mut fixed_targets = None;
        self.propagate(start, &mut |change, after| {
            let is_fixed = |ids: List<Id>| ids.len > 0 && self.values.val(ids, 0).constant().is_some();
            if change.variable == graph.next && is_fixed(change.other) && is_fixed(after) {
                fixed_targets = Some((self.values.val(change.other, 0), self.values.val(after, 0)));
                return Ok(after);
            }
            self.values.merge(branch, change.other, after)
        })?;
        // Unlike a phi, a select of constants folds into the guards that test it.
        fixed_targets
            .map_or(Ok(()), |(yes, no)| self.values.define_word(graph.next, self.b.val(condition).select(yes, no)))
    }

    /// Carries the block to run next, the header's arguments, and whatever has to outlast the loop.
    fn open_loop(&self, graph: Graph, header: BlockId, depth: u32) -> Result {
        let repeat = self.begin_loop();
        self.open(Construct::Loop(repeat))?;
        self.carry_variable(graph.next)?;
        let carry_arguments =
            |block| self.ir.blocks.at(block).arguments.iter().try_for_each(|value| self.carry_variable(value));
        carry_arguments(header)?;
        for step in self.pools.steps.items(self.pools.steps.since(graph.step)) {
            self.values.spend(1)?;
            match step {
                Step::Export(value) => self.carry_variable(value)?,
                Step::Jump { edge, depth: target_depth, .. } if target_depth < depth => carry_arguments(edge.target)?,
                Step::Repeat(block) if block == header => break,
                _ => {}
            }
        }
        self.loop_while(repeat, self.is_next(graph, header), None)?;
        self.head_for(graph, Some(header))
    }

    fn carry_variable(&self, variable: Value) -> Result {
        let (before, logged) = (self.values.run(variable), self.pools.changes.count());
        self.log(variable, before)?;
        if self.pools.changes.count() > logged {
            let carried =
                self.carry(if before.len > 0 { before } else { self.undefined(self.ir.type_of(variable))? })?;
            self.pools.changes.set(logged, Change { variable, before, other: carried, is_carried: true });
            self.values.bind(variable, if before.len > 0 { carried } else { before });
        }
        Ok(())
    }

    fn close_loop(&self) -> Result {
        let Some(Nest { construct: Construct::Loop(repeat), log: Some(start) }) = self.pools.nests.pop() else {
            return Err(self.reporter.internal("a schedule closes a loop that it did not open"));
        };
        self.b.end_loop(repeat);
        self.propagate(start, &mut |change, last| match change.is_carried && last.len > 0 {
            true => self.exit_through_header(repeat, change.other, last),
            false => Ok(change.before),
        })
    }

    /// Gives each variable of a construct that has ended its value outside, and logs it there.
    fn propagate(&self, start: u32, outside: Outside) -> Result {
        let (changes, outer, mut kept) = (&self.pools.changes, self.nest()?.log, start);
        for change in changes.items(changes.since(start)) {
            self.values.bind(change.variable, outside(change, self.values.run(change.variable))?);
            if let Some(outer) = outer
                && !self.is_logged(change.variable, List::new(outer, start - outer))?
            {
                changes.set(kept, Change { other: change.before, is_carried: false, ..change });
                kept += 1;
            }
        }
        changes.truncate(kept);
        Ok(())
    }
}
