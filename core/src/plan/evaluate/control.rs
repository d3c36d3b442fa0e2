//! Walks the host's code. Calls, branches and unrolled loops wait on a stack, so nothing recurses.

use super::batch::Batch;
use super::excerpt::{is_counted_loop, is_parallel_loop, operations_of};
use super::known::Effort;
use super::loops::Ranges;
use super::state::{AllocationId, Evaluator};

use crate::base::{Failed, Limits, OrInternal, Pool, Result, fail};
use crate::ir::ops::{self, Trait};
use crate::ir::{BlockId, Function, Op, OpId, OpKind, ScopeId, Type, Value};
use crate::plan::shape::Shape;
use crate::plan::term::{TensorId, Term};

/// What happens when a region ends.
#[derive(Clone, Copy)]
enum Resume {
    /// Its values are the results of its operation.
    Results,
    /// The same, back in the caller's scope.
    Return(ScopeId),
    /// The turn with this number comes next, if there is one.
    Turn(i64),
    /// It has stood for all turns. If it fails, the loop starts again from here, and is unrolled.
    Batch(Batch, Start),
    While,
    /// Both regions of a branch are evaluated, and the device chooses between their values.
    Then(Fork),
    Else(Fork),
}

#[derive(Clone, Copy)]
struct Start {
    scope: ScopeId,
    guard: Option<Term>,
    saved: u32,
}

#[derive(Clone, Copy)]
struct Fork {
    condition: Term,
    outer_guard: Option<Term>,
    /// Where its allocations' tensors start in `saved`.
    saved: u32,
}

pub(super) struct Machine<'m, 'e, 'a> {
    it: &'m mut Evaluator<'e, 'a>,
    /// The operations whose regions are open, and the block that each has entered.
    open: Pool<(OpId, BlockId, Resume)>,
    /// For each open fork, what every allocation holds on its other side.
    saved: Pool<TensorId>,
    next: OpId,
}

/// Loops of scalars with at most so many turns are unrolled, since shapes may depend on them. So are those that hold
/// other loops, which may be parallel.
const SHORT_LOOP: i64 = 64;

impl<'m, 'e, 'a> Machine<'m, 'e, 'a> {
    /// Runs a function whose arguments are set, and gives the values that it returns.
    pub fn run(it: &'m mut Evaluator<'e, 'a>, function: &Function) -> Result<&'a [Value]> {
        let (ir, heap) = (it.ir, it.graph.setting.heap);
        let mut machine =
            Self { it, open: Pool::new(heap), saved: Pool::new(heap), next: ir.blocks.at(function.body).first_op };
        loop {
            let (id, op) = (machine.next, ir.op(machine.next));
            machine.it.enter_operation(id)?;
            if op.kind == OpKind::Return && machine.open.is_empty() {
                return Ok(ir.operands(op));
            }
            machine.next = op.end;
            let done = machine.step(id, op).and_then(|()| machine.it.check_assertions(Shape::default()));
            done.or_else(|failure| machine.unroll_batch(failure))?;
        }
    }

    /// After a refusal, goes back to the innermost batch and unrolls its loop. A true fault is then met again.
    fn unroll_batch(&mut self, failure: Failed) -> Result {
        while let Some((id, _, resume)) = self.open.pop() {
            let Resume::Batch(batch, Start { scope, guard, saved }) = resume else { continue };
            self.it.reporter.recover(failure)?;
            self.it.abandon_batch(batch);
            self.saved.truncate(saved);
            (self.it.scope, self.it.guard) = (scope, guard);
            return self.it.start_results(self.it.ir.op(id)).and_then(|()| self.turn(id, 0));
        }
        Err(failure)
    }

    fn step(&mut self, id: OpId, op: &'a Op) -> Result {
        match op.kind {
            kind if kind.is_branch() => self.jump(op),
            OpKind::Unreachable => fail!(self.it.reporter, Invalid, "the program reaches `ub.unreachable`"),
            kind if kind.has(Trait::Terminator) => self.leave(op),
            kind if is_counted_loop(kind) => self.counted_loop(id, op),
            OpKind::Call => self.call(id, op),
            OpKind::If | OpKind::AffineIf => self.branch(id, op),
            OpKind::IndexSwitch => self.switch(id, op),
            OpKind::While if self.it.survey(id)?.needs_host => {
                self.it.pass(self.it.ir.operands(op), self.it.ir.blocks.at(op.blocks).arguments)?;
                self.enter(id, op.blocks, Resume::While)
            }
            OpKind::ExecuteRegion | OpKind::AllocaScope => self.enter(id, op.blocks, Resume::Results),
            _ => self.it.operation(id),
        }
    }

    fn enter(&mut self, owner: OpId, block: BlockId, resume: Resume) -> Result {
        let depth = self.open.len() as u64 + 1;
        Limits::enforce(self.it.reporter, "levels of nesting", depth, "nesting", self.it.graph.setting.limits.nesting)?;
        self.next = self.it.ir.blocks.at(block).first_op;
        self.open.push((owner, block, resume))
    }

    fn leave(&mut self, terminator: &'a Op) -> Result {
        let (ir, (id, _, resume)) = (self.it.ir, *self.open.last().or_internal(self.it.reporter)?);
        if let Resume::Batch(batch, _) = resume {
            self.insert_slices(ir.op(id), terminator, Evaluator::insert_from_each_turn)?;
            self.it.end_batch(batch)?;
        }
        self.open.pop();
        let (owner, values) = (ir.op(id), ir.operands(terminator));
        self.next = owner.end;
        match resume {
            Resume::Results => self.it.pass(values, owner.results()),
            Resume::Batch(..) => Ok(()),
            Resume::Return(scope) => {
                self.it.scope = scope;
                self.it.pass(values, owner.results())
            }
            Resume::Turn(turn) => self.end_turn(owner, terminator).and_then(|()| self.turn(id, turn)),
            Resume::While if terminator.kind == OpKind::Condition => {
                let passed = values.get(1..).or_internal(self.it.reporter)?;
                let after = ir.region(owner, 1).or_internal(self.it.reporter)?;
                if self.it.integer_of(self.it.operand(terminator, 0)?, "whether this loop goes on")? == 0 {
                    return self.it.pass(passed, owner.results());
                }
                self.it.pass(passed, ir.blocks.at(after).arguments)?;
                self.enter(id, after, resume)
            }
            Resume::While => {
                self.it.pass(values, ir.blocks.at(owner.blocks).arguments)?;
                self.enter(id, owner.blocks, resume)
            }
            Resume::Then(fork) => {
                self.it.pass(values, owner.results())?;
                self.other_side(id, fork)
            }
            Resume::Else(fork) => self.join(owner, values, fork),
        }
    }

    fn call(&mut self, id: OpId, op: &'a Op) -> Result {
        let (ir, reporter) = (self.it.ir, self.it.reporter);
        let callee =
            ir.functions.at(ir.find_function(self.it.scope, ops::Call::of(ir, op).callee()).or_internal(reporter)?);
        ir.check(callee.defect, reporter)?;
        if callee.body == BlockId::NONE {
            return fail!(
                reporter,
                Unsupported,
                "`{}` has no body, and a plan can call nothing else",
                ir.name(callee.name)
            );
        } else if operations_of(ir, &callee).contains(&id.0) || self.open.iter().any(|open| open.1 == callee.body) {
            return fail!(
                reporter,
                Unsupported,
                "`{}` calls itself\nwrite the recursion as a loop",
                ir.name(callee.name)
            );
        }
        self.it.pass(ir.operands(op), ir.blocks.at(callee.body).arguments)?;
        let caller = core::mem::replace(&mut self.it.scope, callee.scope);
        self.enter(id, callee.body, Resume::Return(caller))
    }

    /// A branch of the `cf` dialect, whose last operands go to its successors in turn.
    fn jump(&mut self, op: &'a Op) -> Result {
        let (ir, chooses) = (self.it.ir, op.kind != OpKind::Branch);
        let chosen = match if chooses { self.it.integer_of(self.it.operand(op, 0)?, "this branch")? } else { 1 } {
            flag if op.kind == OpKind::Switch => {
                let flag = if ir.type_of(self.it.operand(op, 0)?) == Type::I1 { -flag } else { flag };
                ops::Switch::of(ir, op).case_values().iter().position(|&case| case == flag).map_or(0, |case| case + 1)
            }
            flag => usize::from(flag == 0),
        };
        let skipped: usize =
            ir.successors(op).take(chosen).map(|block| ir.blocks.at(block).arguments.count as usize).sum();
        let block = ir.blocks.at(ir.successors(op).nth(chosen).or_internal(self.it.reporter)?);
        self.next = block.first_op;
        let passed = ir.operands(op).get(usize::from(chooses) + skipped..).or_internal(self.it.reporter)?;
        self.it.pass(passed, block.arguments)
    }

    /// The selector of a branch, if it is known, or if the branch needs the host and so its inputs may be asked for.
    fn selector(&mut self, id: OpId, selector: Term) -> Result<Option<i64>> {
        match self.it.try_integer(selector, Effort::Light)? {
            None if self.it.survey(id).map(|inside| inside.needs_host || inside.has_parallel_loops)? => {
                self.it.try_integer(selector, Effort::Full)
            }
            known => Ok(known),
        }
    }

    fn switch(&mut self, id: OpId, op: &'a Op) -> Result {
        let switch = ops::IndexSwitch::of(self.it.ir, op);
        let selector = self.it.scalar(switch.arg())?;
        match self.selector(id, selector)? {
            Some(value) => {
                let region = switch.cases().iter().position(|&case| case == value).map_or(0, |case| case as u32 + 1);
                self.enter(id, self.it.ir.region(op, region).or_internal(self.it.reporter)?, Resume::Results)
            }
            None if self.it.survey(id)?.needs_host => Err(self.it.refuse_unknown("this branch")),
            None => self.it.run_as_excerpt(id),
        }
    }

    fn branch(&mut self, id: OpId, op: &'a Op) -> Result {
        let ir = self.it.ir;
        let condition = if op.kind == OpKind::If {
            self.it.scalar(ops::If::of(ir, op).condition())?
        } else {
            let constraints = self.it.affine_of(ops::AffineIf::of(ir, op).condition(), ir.operands(op))?;
            let always = self.it.graph.terms.boolean(true)?;
            let always = self.it.graph.terms.list_of(always)?;
            let constraints = self.it.graph.terms.join_points(constraints, always)?;
            self.it.combine_all(OpKind::AndI, constraints)?
        };
        if let Some(holds) = self.selector(id, condition)? {
            return ir.region(op, u32::from(holds == 0)).map_or(Ok(()), |block| self.enter(id, block, Resume::Results));
        }
        let inside = self.it.survey(id)?;
        if inside.needs_excerpt && !inside.needs_host {
            return self.it.run_as_excerpt(id);
        }
        let fork = Fork { condition, outer_guard: self.it.guard, saved: self.saved.count() };
        self.it.spend(self.it.allocations.len() as u64)?;
        self.it.allocations.iter().try_for_each(|allocation| self.saved.push(allocation.current))?;
        self.guard(fork, true)?;
        self.enter(id, op.blocks, Resume::Then(fork))
    }

    fn guard(&mut self, fork: Fork, side: bool) -> Result {
        let terms = &mut self.it.graph.terms;
        let (always, flip) = (terms.boolean(true)?, terms.boolean(!side)?);
        let is_taken = terms.binary(OpKind::XOrI, fork.condition, flip)?;
        self.it.guard = Some(terms.binary(OpKind::AndI, fork.outer_guard.unwrap_or(always), is_taken)?);
        Ok(())
    }

    fn other_side(&mut self, id: OpId, fork: Fork) -> Result {
        let saved = self.saved.iter_mut().skip(fork.saved as usize);
        saved
            .zip(self.it.allocations.iter_mut())
            .for_each(|(saved, allocation)| core::mem::swap(saved, &mut allocation.current));
        self.guard(fork, false)?;
        match self.it.ir.region(self.it.ir.op(id), 1) {
            Some(block) => self.enter(id, block, Resume::Else(fork)),
            None => self.join(self.it.ir.op(id), &[], fork),
        }
    }

    /// The results hold the values of the first side, and `saved` its tensors.
    fn join(&mut self, op: &Op, others: &[Value], fork: Fork) -> Result {
        self.it.guard = fork.outer_guard;
        for (result, &other) in op.results().iter().zip(others) {
            let item = self.it.choose(fork.condition, self.it.item(result), self.it.item(other))?;
            self.it.set(result, item);
        }
        for (allocation, slot) in (0..u32::MAX).map(AllocationId).zip(fork.saved..self.saved.count()) {
            let (then, otherwise) = (self.saved.at(slot), self.it.allocations.at(allocation).current);
            if then != otherwise && self.it.allocations.at(allocation).bytes.is_none() {
                let count = self.it.graph.tensors.at(then).count;
                let (then, otherwise) = (self.it.graph.flat(then, count)?, self.it.graph.flat(otherwise, count)?);
                let chosen = self.it.choose_elements(fork.condition, then, otherwise)?;
                self.it.set_contents(allocation, chosen.tensor)?;
            }
        }
        self.saved.truncate(fork.saved);
        Ok(())
    }

    fn counted_loop(&mut self, id: OpId, op: &'a Op) -> Result {
        let (inside, body) = (self.it.survey(id)?, self.it.survey_range(OpId(id.0 + 1), op.end)?);
        let is_parallel = !inside.needs_host && self.it.is_parallel(id)?;
        let needs_bounds = inside.needs_host || inside.has_parallel_loops || is_parallel;
        let Some(ranges) = self.it.ranges(id, if needs_bounds { Effort::Full } else { Effort::Light })? else {
            return if inside.needs_host {
                Err(self.it.refuse_unknown("this loop's number of turns"))
            } else {
                self.it.run_as_excerpt(id)
            };
        };
        let has_reductions = op.kind != OpKind::Forall && op.result_count > 0;
        let may_batch = is_parallel_loop(op.kind) && !has_reductions && !inside.has_float_atomics;
        if inside.needs_host && may_batch && (2..=i32::MAX.into()).contains(&ranges.count) {
            return self.batch(id, op, ranges);
        }
        let is_short = ranges.count <= SHORT_LOOP && (!inside.writes || body.has_loops);
        if ranges.count == 0 || inside.needs_host || !is_parallel && (is_short || body.has_parallel_loops) {
            return self.it.start_results(op).and_then(|()| self.turn(id, 0));
        }
        self.it.run_nest(id, ranges)
    }

    fn batch(&mut self, id: OpId, op: &'a Op, ranges: Ranges) -> Result {
        for (result, &initial) in op.results().iter().zip(self.it.initial_operands(op)) {
            let view = self.it.view(initial).and_then(|view| self.it.graph.own_tensor(view))?;
            self.it.define(result, view)?;
        }
        let start = Start { scope: self.it.scope, guard: self.it.guard, saved: self.saved.count() };
        let batch = self.it.begin_batch(ranges.count)?;
        self.enter_turn(id, ranges, batch.turn, Resume::Batch(batch, start))
    }

    /// Starts a turn of an unrolled loop, whose results hold what it has carried so far.
    fn turn(&mut self, id: OpId, turn: i64) -> Result {
        let ranges = self.it.ranges(id, Effort::Full)?.or_internal(self.it.reporter)?;
        if turn >= ranges.count {
            return Ok(());
        }
        let number = self.it.graph.terms.number(turn)?;
        self.enter_turn(id, ranges, number, Resume::Turn(turn + 1))
    }

    fn enter_turn(&mut self, id: OpId, ranges: Ranges, turn: Term, resume: Resume) -> Result {
        let (op, indices) = (self.it.ir.op(id), self.it.graph.terms.delinearize(turn, ranges.trips)?);
        let carried = self.it.set_variables(op, ranges, indices)?;
        self.it.pass(op.results(), carried)?;
        self.enter(id, op.blocks, resume)
    }

    fn end_turn(&mut self, op: &'a Op, terminator: &'a Op) -> Result {
        let (ir, it) = (self.it.ir, &mut *self.it);
        if !is_parallel_loop(op.kind) {
            return it.pass(ir.operands(terminator), op.results());
        }
        for (number, &value) in (0..u32::MAX).zip(ir.operands(terminator)) {
            let (total, value) = (it.scalar(op.results().nth(number))?, it.scalar(value)?);
            let total = it.reduce(op, number, total, value)?;
            it.set_scalar(op.results().nth(number), total);
        }
        self.insert_slices(op, terminator, |it, insert, result| {
            let insert = ops::ParallelInsertSlice::of(it.ir, insert);
            it.insert_slice(insert.source(), result, insert.op).and_then(|view| it.define(result, view))
        })
    }

    /// Gives `insert` each operation of an `scf.forall.in_parallel`, with the result that it inserts into.
    fn insert_slices(
        &mut self,
        op: &'a Op,
        terminator: &'a Op,
        insert: fn(&mut Evaluator<'e, 'a>, &Op, Value) -> Result,
    ) -> Result {
        let (ir, it) = (self.it.ir, &mut *self.it);
        let (OpKind::Forall, Some(block)) = (op.kind, ir.region(terminator, 0)) else { return Ok(()) };
        for id in ir.ops_in(block).filter(|&id| ir.op(id).kind == OpKind::ParallelInsertSlice) {
            it.enter_operation(id)?;
            let (destination, arguments) =
                (ops::ParallelInsertSlice::of(ir, ir.op(id)).dest(), ir.blocks.at(op.blocks).arguments);
            // The last arguments stand for the results.
            let first = (arguments.first.0 + arguments.count).wrapping_sub(op.result_count.into());
            let Some(result) = op.results().get(destination.0.wrapping_sub(first)) else {
                return fail!(it.reporter, Invalid, "this must insert into one of the loop's `shared_outs`");
            };
            insert(it, ir.op(id), result)?;
        }
        Ok(())
    }
}
