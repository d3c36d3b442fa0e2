//! Control flow. A region is entered by pushing a frame, and its terminator hands its values to that frame.

mod call;
mod graph;
mod plan;
mod structured;

pub(super) use graph::{Change, Nest};
pub(super) use plan::{Planner, Step};

use super::gpu::Tree;
use super::memory::Exchange;
use super::scalar::Num;
use super::state::Lowering;
use super::vector::Lanes;
use super::walk::Next;
use crate::base::{List, Result, fail};
use crate::ir::{BlockId, FunctionId, Op, OpId, OpKind, Type, TypeData};
use crate::spv::{Branch, Id, Loop, Val};

/// An operation whose region is being walked.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    op: OpId,
    state: State,
}

#[derive(Clone, Copy, Default)]
enum State {
    /// What the region yields is the result.
    #[default]
    Inline,
    Call {
        caller: FunctionId,
    },
    Then(Branch),
    Else {
        branch: Branch,
        first_arm: List<Id>,
    },
    /// One arm of a switch, with the results of those before it and whether one of them is taken.
    Case {
        branch: Branch,
        case: u32,
        earlier: List<Id>,
        matched: Id,
    },
    Counted {
        repeat: Loop,
        counter: structured::Counter,
        carried: List<Id>,
    },
    Before(structured::While),
    /// With the values that the condition passed on.
    After(structured::While, List<Id>),
    Exchange(Exchange),
    Tree(Tree),
    Graph(graph::Graph),
}

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub fn control(&mut self, id: OpId, op: &Op) -> Result<Next> {
        use OpKind::*;
        match op.kind {
            If | AffineIf => self.begin_if(id, op),
            For | AffineFor => self.begin_counted(id, op),
            While => self.begin_while(id, op),
            Condition => self.loop_condition(op),
            IndexSwitch => self.next_case(id, op, 0, List::default(), self.b.boolean(false)),
            Call => self.call(id, op),
            ExecuteRegion | AllocaScope => self.descend(id, State::Inline, op.blocks, List::default()),
            Mask => {
                self.mask = Some(self.operand(op, 0));
                self.descend(id, State::Inline, op.blocks, List::default())
            }
            GenericAtomicRmw => {
                let (exchange, old) = self.place_of(op, 0).and_then(|place| self.begin_exchange(place))?;
                let old = self.single(old)?;
                self.descend(id, State::Exchange(exchange), op.blocks, old.ids)
            }
            AllReduce if self.ir.combiner(op).is_some() => self.all_reduce(op).map(|()| Next::Op(op.end)),
            AllReduce => {
                self.check_reached_by_all(op)?;
                let (tree, pair) = self.begin_tree(self.num(self.operand(op, 0))?)?;
                let start = self.pools.ids.count();
                pair.into_iter().try_for_each(|operand| self.single(operand).map(drop))?;
                self.descend(id, State::Tree(tree), op.blocks, self.pools.ids.since(start))
            }
            Branch | CondBranch | Switch => self.resume_graph(None),
            _ => {
                let yielded = self.flatten(self.ir.operands(op))?;
                match self.pools.frames.last() {
                    Some(Frame { state: State::Graph(_), .. }) => {
                        self.resume_graph((op.kind != Unreachable).then_some(yielded))
                    }
                    _ => self.leave(yielded),
                }
            }
        }
    }

    /// Starts on a region whose arguments are bound.
    pub fn enter(&mut self, entry: BlockId) -> Result<Next> {
        let block = self.ir.blocks.at(entry);
        match self.ir.op(block.terminator).kind {
            OpKind::Branch | OpKind::CondBranch | OpKind::Switch => self.begin_graph(entry),
            _ => Ok(Next::Op(block.first_op)),
        }
    }

    fn descend(&mut self, op: OpId, state: State, entry: BlockId, arguments: List<Id>) -> Result<Next> {
        self.push_frame(Frame { op, state })?;
        self.bind_all(self.ir.blocks.at(entry).arguments, arguments)?;
        self.enter(entry)
    }

    fn push_frame(&mut self, frame: Frame) -> Result {
        if self.pools.frames.count() >= self.limits.nesting {
            return fail!(
                self.reporter,
                Limit,
                "regions and calls nest deeper than the limit of {}\nraise it with --max-nesting",
                self.limits.nesting
            );
        }
        self.pools.frames.push(frame)
    }

    /// Ends the innermost region.
    fn leave(&mut self, yielded: List<Id>) -> Result<Next> {
        let Some(Frame { op: id, state }) = self.pools.frames.pop() else { return Ok(Next::Done(yielded)) };
        let op = self.ir.op(id);
        self.reporter.at.set(self.ir.spans.at(id));
        let results = match state {
            State::Inline if op.kind == OpKind::Mask => self.end_mask(op, yielded)?,
            State::Inline | State::Graph(_) | State::Before(_) => yielded,
            State::Call { caller } => {
                self.function = caller;
                yielded
            }
            State::Then(branch) => return self.begin_else(id, op, branch, yielded),
            State::Else { branch, first_arm } => {
                self.b.end_if(branch);
                self.merge(branch, first_arm, yielded)?
            }
            State::Case { branch, case, earlier, matched } => {
                self.b.end_if_without_else(branch);
                let merged = self.merge(branch, yielded, earlier)?;
                return self.next_case(id, op, case + 1, merged, self.b.val(matched));
            }
            State::Counted { repeat, counter, carried } => {
                self.advance(op, counter)?;
                self.end_loop(repeat, carried, yielded, carried)?
            }
            State::After(state, results) => self.end_while(state, yielded, results)?,
            State::Exchange(exchange) => {
                let (place, new) = (self.place_of(op, 0)?, self.result_chunk(op, yielded)?);
                self.end_exchange(place, exchange, new).and_then(|old| self.single(old))?.ids
            }
            State::Tree(tree) => {
                self.result_chunk(op, yielded).and_then(|combined| self.single(self.end_tree(tree, combined)))?.ids
            }
        };
        self.finish(op, results)
    }

    /// Gives an operation its results and goes on after it. A region that never ends yields none.
    fn finish(&mut self, op: &Op, results: List<Id>) -> Result<Next> {
        if results.len > 0 {
            self.bind_all(op.results(), results)?;
        } else {
            for result in op.results().iter() {
                let poison = self.poison(self.shape(self.ir.type_of(result))?)?;
                self.bind(result, poison.ids);
            }
        }
        Ok(Next::Op(op.end))
    }

    fn result_chunk(&self, op: &Op, ids: List<Id>) -> Result<Num<'a>> {
        Ok(self.chunk(Lanes { shape: self.shape(self.result_type(op))?, ids }, 0))
    }

    fn end_mask(&mut self, op: &Op, yielded: List<Id>) -> Result<List<Id>> {
        let masked = self.ir.blocks.at(op.blocks);
        if self.mask.take().is_some() && masked.first_op != masked.terminator {
            let name = self.ir.op(masked.first_op).kind.name();
            return fail!(self.reporter, Invalid, "`{}` cannot be masked", name);
        }
        let Some(&passthru) = self.operands_from(op, 1).first() else { return Ok(yielded) };
        let (mask, passthru) = (self.lanes(self.operand(op, 0))?, self.lanes(passthru)?);
        Ok(self.blend(mask, Lanes { ids: yielded, ..passthru }, passthru)?.ids)
    }

    /// The results of a selection that has just ended. An empty run stands for values that do not matter.
    pub fn merge(&mut self, branch: Branch, yes: List<Id>, no: List<Id>) -> Result<List<Id>> {
        self.map_ids(if yes.len > 0 { yes } else { no }, &mut |this, n, model| {
            let [yes, no] = [yes, no].map(|arm| if arm.len > 0 { this.val(arm, n) } else { this.b.undef(model.ty()) });
            this.check_same_root(yes, no)?;
            Ok(this.b.merge(branch, yes.id, no.id))
        })
    }

    /// `yes` if the condition holds, else `no`, for values of any type.
    pub fn choose(&mut self, condition: Val, yes: List<Id>, no: List<Id>) -> Result<List<Id>> {
        let branch = self.b.begin_if(condition);
        self.b.end_if_without_else(branch);
        self.merge(branch, yes, no)
    }

    fn carry(&mut self, first: List<Id>) -> Result<List<Id>> {
        self.map_ids(first, &mut |this, _, first| Ok(if this.is_pointer(first) { first } else { this.b.carry(first) }))
    }

    fn set_next(&self, carried: List<Id>, next: List<Id>) -> Result {
        (0..carried.len.min(next.len)).map(|n| (self.val(carried, n), self.val(next, n))).try_for_each(
            |(carried, next)| {
                if !self.is_pointer(carried) {
                    self.b.set_next(carried.id, next.id);
                }
                self.check_same_root(carried, next)
            },
        )
    }

    /// Closes a loop, and gives `results` as they are when it is left.
    fn end_loop(&mut self, repeat: Loop, carried: List<Id>, next: List<Id>, results: List<Id>) -> Result<List<Id>> {
        let next =
            self.map_ids(next, &mut |this, n, next| Ok(this.b.guard_vector_phi(repeat, this.val(carried, n), next)))?;
        self.set_next(carried, next)?;
        self.b.end_loop(repeat);
        self.exit(repeat, results)
    }

    /// Hands `last` out of a loop that has ended, by way of the variables that were `carried` for it.
    ///
    /// Some drivers lose a value that depends on memory when invocations leave a loop at different times, unless the
    /// loop's header carries it.
    fn carry_out(&mut self, repeat: Loop, carried: List<Id>, last: List<Id>) -> Result<List<Id>> {
        self.map_ids(last, &mut |this, n, last| {
            let carried = this.val(carried, n);
            if this.is_pointer(last) {
                return this.check_same_root(carried, last).map(|()| last);
            }
            this.b.set_next(carried.id, last.id);
            Ok(this.b.exit(repeat, carried.id))
        })
    }

    /// A value that does not matter. A view's root is not a pointer yet.
    fn undefined(&mut self, ty: Type) -> Result<List<Id>> {
        let part = match self.ir.ty(ty) {
            TypeData::MemRef(_) | TypeData::Tensor { .. } => self.index.container(),
            TypeData::Matrix { .. } => self.matrix_type(ty)?,
            _ => return Ok(self.poison(self.shape(ty)?)?.ids),
        };
        let ids = self.reserve(self.width(ty)?)?;
        (0..ids.len).for_each(|n| self.set(ids, n, self.b.undef(part)));
        Ok(ids)
    }

    fn exit(&mut self, repeat: Loop, results: List<Id>) -> Result<List<Id>> {
        self.map_ids(results, &mut |this, _, result| Ok(this.b.exit(repeat, result.id)))
    }

    fn check_same_root(&self, one: Val, other: Val) -> Result {
        if one.id != other.id && [one, other].iter().all(|&root| self.is_pointer(root) && !root.is(spirv::Op::Undef)) {
            return fail!(
                self.reporter,
                Unsupported,
                "this chooses between different buffers at run time, which takes variable pointers\nchoose between views of one buffer"
            );
        }
        Ok(())
    }
}
