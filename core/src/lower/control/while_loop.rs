//! `scf.while`.

use super::frame::{Frame, Rotated, State, While};
use super::walker::Walker;
use crate::base::{List, OrInternal, Result};
use crate::ir::ops::{self, OpView};
use crate::ir::{BlockId, OpKind, Values};
use crate::lower::dispatch::{Next, lowers};
use crate::spv::Id;
use crate::target::Workaround;

lowers! { Walker:
    While => Walker::begin_while,
    Condition => Walker::loop_condition,
}

impl<'a> Walker<'a> {
    fn begin_while(&self, op: ops::While) -> Result<Next> {
        let (initial, before) = (self.values.flatten(op.inits())?, op.before().or_internal(self.reporter)?);
        let repeat = self.begin_loop();
        let mut state = While { repeat, carried: self.carry(initial)?, rotated: None };
        if self.b.target.needs(Workaround::LoopExitValues)
            && (self.forwards_computed(before) || op.results().count > 0 && self.has_effects(before)?)
        {
            let undefined = |result| self.undefined(self.ir.type_of(result)).map(drop);
            let results = self.carry(self.values.concatenate(&mut || op.results().iter().try_for_each(undefined))?)?;
            let again = self.b.carry(self.b.boolean(true));
            self.loop_while(repeat, again, Some(op.operation()))?;
            state.rotated = Some(Rotated { again: again.id, results, branch: None });
        }
        self.descend(op.operation(), State::Before(state), Some(before), state.carried)
    }

    /// Whether a loop's test passes on a value other than its own arguments.
    fn forwards_computed(&self, block: BlockId) -> bool {
        let block = self.ir.blocks.at(block);
        let Values { first, count } = block.arguments;
        let forwarded = self.ir.operands(self.ir.op(block.terminator));
        forwarded.iter().skip(1).any(|value| value.0.wrapping_sub(first.0) >= count)
    }

    /// Whether a block may compute something other than a function of its arguments.
    fn has_effects(&self, block: BlockId) -> Result<bool> {
        let block = self.ir.blocks.at(block);
        let ops = self.ir.ops.get(block.first_op.0 as usize..block.terminator.0 as usize).or_internal(self.reporter)?;
        self.values.spend(ops.len() as u64 / 8)?;
        // A tensor has no effects in MLIR, but lies in memory here.
        let is_impure =
            |kind: OpKind| !kind.effects().is_empty() || kind.has_regions() || kind == OpKind::TensorExtract;
        Ok(ops.iter().any(|op| is_impure(op.kind)))
    }

    fn loop_condition(&self, condition: ops::Condition) -> Result<Next> {
        let (results, again) = (self.values.flatten(condition.args())?, self.values.word(condition.condition())?);
        let Some(Frame { op, state: State::Before(mut state) }) = self.pools.frames.pop() else {
            return Err(self.reporter.internal("`scf.condition` is outside its loop"));
        };
        match &mut state.rotated {
            Some(rotated) => {
                self.b.set_next(rotated.again, again.id);
                rotated.branch = Some(self.b.begin_if(again));
            }
            None => self.loop_while(state.repeat, again, Some(self.ir.op(op)))?,
        }
        let op = self.ir.op(op);
        self.descend(op, State::After(state, results), ops::While::of(self.ir, op).after(), results)
    }

    pub(super) fn end_while(
        &self,
        While { repeat, carried, rotated }: While,
        next: List<Id>,
        results: List<Id>,
    ) -> Result<List<Id>> {
        let Some(rotated) = rotated else { return self.end_loop(repeat, carried, next, results) };
        let branch = rotated.branch.or_internal(self.reporter)?;
        self.b.end_if_without_else(branch);
        let next = self.values.merge(branch, next, List::default())?;
        self.end_loop(repeat, carried, next, List::default())?;
        self.exit_through_header(repeat, rotated.results, results)
    }
}
