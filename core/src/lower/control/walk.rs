//! The one walk over a function's operations.

use super::frame::{Frame, State};
use super::walker::Walker;
use crate::base::{List, Result};
use crate::ir::ops::{self, OpView, for_view};
use crate::ir::{BlockId, Op, OpKind};
use crate::lower::dispatch::{HOST, Lower, Next, family, lowers};
use crate::lower::gpu::Gpu;
use crate::lower::memory::Memory;
use crate::lower::values::ValueMap;
use crate::spv::Id;

lowers! { Walker:
    Return | Yield | AffineYield | GpuYield | VectorYield | AtomicYield | AllocaScopeReturn | Unreachable => Walker::terminator,
    InParallel | ScfReduce => Walker::terminator,
    UnrealizedCast => Walker::unrealized_cast,
}

impl<'a, T: OpView<'a>> Lower<'a, HOST> for T {
    type Layer = Walker<'a>;

    fn lower(self, walker: &Walker<'a>) -> Result<Next> {
        Err(walker.refuse_host_operation(self.operation()))
    }
}

/// A layer that the walk can hand an operation to.
trait Layer<'a> {
    fn of<'w>(walker: &'w Walker<'a>) -> &'w Self;
}

macro_rules! layers {
    ($($layer:ident: |$walker:ident| $field:expr,)*) => {$(
        impl<'a> Layer<'a> for $layer<'a> {
            fn of<'w>($walker: &'w Walker<'a>) -> &'w Self {
                $field
            }
        }
    )*};
}

layers! {
    ValueMap: |walker| walker.values,
    Memory: |walker| walker.memory,
    Gpu: |walker| walker.gpu,
    Walker: |walker| walker,
}

fn lower_as<'a, View, const FAMILY: u8>(walker: &Walker<'a>, op: &'a Op) -> Result<Next>
where
    View: Lower<'a, FAMILY, Layer: Layer<'a>>,
{
    View::of(walker.ir, op).lower(Layer::of(walker))
}

impl<'a> Walker<'a> {
    /// Lowers a body whose arguments are bound, and gives what it returns.
    pub fn walk(&self, body: BlockId) -> Result<List<Id>> {
        self.walk_with(body, &|op| self.lower(op))
    }

    /// As [`Walker::walk`], with the caller's own way to lower each operation.
    pub fn walk_with(&self, body: BlockId, lower: &dyn Fn(&'a Op) -> Result<Next>) -> Result<List<Id>> {
        let mut next = self.enter(body)?;
        loop {
            next = match next {
                Next::Op(id) => {
                    let op = self.ir.op(id);
                    self.values.locate(self.ir.spans.at(id))?;
                    self.values.name_all(self.ir.operands(op));
                    self.values.spend(1)?;
                    self.begin_guard(op)?;
                    match lower(op)? {
                        Next::Following => self.end_guard(op).map(|()| Next::Op(op.end))?,
                        elsewhere => elsewhere,
                    }
                }
                Next::Following => return Err(self.reporter.internal("a region starts after no operation")),
                Next::Done => return Ok(self.returned.get()),
            };
        }
    }

    /// Lowers one operation, or starts on its first region.
    pub fn lower(&self, op: &'a Op) -> Result<Next> {
        macro_rules! lowering_of {
            ($view:ident) => {
                lower_as::<ops::$view, { family(ops::$view::RECORD) }>(self, op)
            };
        }
        for_view!(op.kind, lowering_of)
    }

    /// A cast between equal types is what a partial conversion leaves behind. Any other has no meaning.
    fn unrealized_cast(&self, op: ops::UnrealizedCast<'a>) -> Result {
        let (inputs, outputs) = (op.inputs(), op.operation().results());
        if !inputs.iter().map(|&input| self.ir.type_of(input)).eq(outputs.iter().map(|output| self.ir.type_of(output)))
        {
            return Err(self.refuse_host_operation(op.operation()));
        }
        self.memory.bind_all(outputs, self.values.flatten(inputs)?)
    }

    /// Ends a block that is the last of its region, or one of the exits of a graph.
    fn terminator(&self, op: impl OpView<'a>) -> Result<Next> {
        let yielded = self.values.flatten(self.ir.operands(op.operation()))?;
        match self.pools.frames.last() {
            Some(Frame { state: State::Graph(_), .. }) => {
                self.resume_graph((op.operation().kind != OpKind::Unreachable).then_some(yielded))
            }
            _ => self.leave(yielded),
        }
    }

    /// Ends the innermost region.
    pub(super) fn leave(&self, yielded: List<Id>) -> Result<Next> {
        let Some(Frame { op: id, state }) = self.pools.frames.pop() else {
            self.returned.set(yielded);
            return Ok(Next::Done);
        };
        let op = self.ir.op(id);
        self.values.locate(self.ir.spans.at(id))?;
        let results = match state {
            // A first region of `scf.while` that gets here never ends.
            State::Inline | State::Before(_) => yielded,
            State::Call { caller } => {
                self.switch_to(caller);
                yielded
            }
            State::Then(branch) => return self.begin_else(op, branch, yielded),
            State::Else { branch, first_arm } => {
                self.b.end_if(branch);
                self.values.merge(branch, first_arm, yielded)?
            }
            State::Case { branch, case, earlier, matched } => {
                self.b.end_if_without_else(branch);
                let merged = self.values.merge(branch, yielded, earlier)?;
                return self.next_case(ops::IndexSwitch::of(self.ir, op), case + 1, merged, self.b.val(matched));
            }
            State::Counted { repeat, counter, carried } => {
                self.advance(op, counter)?;
                self.end_loop(repeat, carried, yielded, carried)?
            }
            State::After(state, results) => self.end_while(state, yielded, results)?,
            State::Exchange(exchange) => self.end_atomic(ops::GenericAtomicRmw::of(self.ir, op), exchange, yielded)?,
            State::Tree(tree) => self.end_all_reduce(ops::AllReduce::of(self.ir, op), tree, yielded)?,
            State::Shared(shared) => self.end_shared(op, shared).map(|()| yielded)?,
            State::Graph(_) | State::Guarded(_) => return Err(self.reporter.internal("a frame ends out of turn")),
        };
        let next = self.finish(op, results)?;
        self.end_guard(op).map(|()| next)
    }
}
