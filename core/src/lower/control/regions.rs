//! Operations whose one region is not control flow.

use super::frame::State;
use super::walker::Walker;
use crate::base::{List, OrInternal, Result, fail};
use crate::ir::ops::{self, OpView};
use crate::ir::{OpKind, Value};
use crate::lower::dispatch::{Next, lowers};
use crate::lower::gpu::Tree;
use crate::lower::memory::{Exchange, Place, Subscript};
use crate::lower::scalar::Num;
use crate::lower::values::Lanes;
use crate::lower::vector;
use crate::spv::Id;

lowers! { Walker:
    ExecuteRegion | AllocaScope => Walker::inline_region,
    Mask => Walker::mask,
    GenericAtomicRmw => Walker::begin_atomic,
    AllReduce => Walker::begin_all_reduce,
}

impl<'a> Walker<'a> {
    fn inline_region(&self, op: impl OpView<'a>) -> Result<Next> {
        self.descend(op.operation(), State::Inline, self.ir.region(op.operation(), 0), List::default())
    }

    /// The region holds at most one operation, which is given the mask.
    fn mask(&self, op: ops::Mask) -> Result {
        let (ir, values) = (self.ir, self.values);
        let (body, mask) = (ir.blocks.at(op.body().or_internal(self.reporter)?), values.lanes(op.mask())?);
        let inner = ir.op(body.first_op);
        match inner.kind {
            _ if body.first_op == body.terminator => Ok(()),
            _ if inner.end != body.terminator => fail!(self.reporter, Invalid, "only one operation can be masked"),
            OpKind::Reduction => vector::reduction(values, ops::Reduction::of(ir, inner), Some(mask)),
            OpKind::MultiReduction => vector::multi_reduction(values, ops::MultiReduction::of(ir, inner), Some(mask)),
            OpKind::Contract => vector::contract(values, ops::Contract::of(ir, inner), Some(mask)),
            OpKind::OuterProduct => vector::outer_product(values, ops::OuterProduct::of(ir, inner), Some(mask)),
            OpKind::TransferRead => self.memory.transfer_read(ops::TransferRead::of(ir, inner), Some(mask)),
            OpKind::TransferWrite => self.memory.transfer_write(ops::TransferWrite::of(ir, inner), Some(mask)),
            OpKind::Gather => self.memory.gather(ops::Gather::of(ir, inner), Some(mask)),
            other => fail!(self.reporter, Invalid, "`{}` cannot be masked", other.name()),
        }?;
        let mut results = values.flatten(ir.operands(ir.op(body.terminator)))?;
        if let Some(passthru) = values.optional_lanes(op.passthru())? {
            results = values.blend(mask, Lanes::new(passthru.shape(), results), passthru)?.ids();
        }
        self.memory.bind_all(op.results(), results)
    }

    fn atomic_place(&self, op: ops::GenericAtomicRmw) -> Result<Place<'a>> {
        self.memory.place(&Subscript::new(op.memref(), op.indices(), None))
    }

    fn begin_atomic(&self, op: ops::GenericAtomicRmw) -> Result<Next> {
        let (exchange, old) = self.memory.begin_exchange(&self.atomic_place(op)?)?;
        self.descend(op.operation(), State::Exchange(exchange), op.body(), self.values.ids_of(old)?)
    }

    pub(super) fn end_atomic(
        &self,
        op: ops::GenericAtomicRmw,
        exchange: Exchange,
        yielded: List<Id>,
    ) -> Result<List<Id>> {
        let (place, new) = (&self.atomic_place(op)?, self.scalar_like(op.result(), yielded)?);
        self.values.ids_of(self.memory.end_exchange(place, exchange, new)?)
    }

    fn begin_all_reduce(&self, op: ops::AllReduce<'a>) -> Result<Next> {
        self.gpu.check_reached_by_all(op)?;
        self.gpu.check_doubted_barrier()?;
        if let Some(kind) = op.op() {
            return self.gpu.all_reduce(op, kind).map(Into::into);
        }
        let (tree, pair) = self.gpu.begin_tree(self.values.num(op.value())?)?;
        let arguments =
            self.values.concatenate(&mut || pair.iter().try_for_each(|&part| self.values.ids_of(part).map(drop)))?;
        self.descend(op.operation(), State::Tree(tree), op.body(), arguments)
    }

    pub(super) fn end_all_reduce(&self, op: ops::AllReduce, tree: Tree, yielded: List<Id>) -> Result<List<Id>> {
        self.values.ids_of(self.gpu.end_tree(tree, self.scalar_like(op.result(), yielded)?))
    }

    /// The scalar of `model`'s type that has these ids.
    pub(super) fn scalar_like(&self, model: Value, ids: List<Id>) -> Result<Num<'a>> {
        Ok(self.values.chunk(Lanes::new(self.values.shape_of(model)?, ids), 0))
    }
}
