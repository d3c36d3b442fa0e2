//! The one walk over a function's operations.

use super::scalar::Num;
use super::state::Lowering;
use crate::base::{List, Result, fail};
use crate::convert::Repr;
use crate::ir::{BlockId, Layer, Op, OpId, Recipe};
use crate::spv::Id;

/// Where the walk goes on.
#[derive(Clone, Copy)]
pub(super) enum Next {
    Op(OpId),
    /// The function returns these ids.
    Done(List<Id>),
}

impl<'a> Lowering<'a> {
    /// Lowers a body whose arguments are bound, and gives what it returns.
    pub fn walk(&mut self, body: BlockId) -> Result<List<Id>> {
        let mut next = self.enter(body)?;
        loop {
            let id = match next {
                Next::Op(id) => id,
                Next::Done(results) => return Ok(results),
            };
            let op = self.ir.op(id);
            self.reporter.at.set(self.ir.spans.at(id));
            self.spend(1)?;
            next = Next::Op(op.end);
            match op.kind.row().recipe {
                Recipe::Layer(Layer::Control) => {
                    next = self.control(id, op)?;
                    continue;
                }
                Recipe::Layer(Layer::Constant) => self.constant(op),
                Recipe::Layer(Layer::Affine) => self.affine(op),
                Recipe::Layer(Layer::View) => self.view_op(op),
                Recipe::Layer(Layer::Memory) => self.memory_op(op),
                Recipe::Layer(Layer::Transfer) => self.transfer(op),
                Recipe::Layer(Layer::Lanes) => self.rearrange(op),
                Recipe::Layer(Layer::Reduce) => self.reduce(op),
                Recipe::Layer(Layer::Gpu) => self.gpu(op),
                Recipe::Layer(Layer::Matrix) => self.matrix(op),
                Recipe::Layer(Layer::Host) => fail!(
                    self.reporter,
                    Unsupported,
                    "`{}` runs on the host, so a kernel cannot hold it\n\
                     `mlir-opt --gpu-kernel-outlining` makes a kernel of each `gpu.launch`; lower those",
                    op.kind.name()
                ),
                _ if op.result_count == 1 && self.result_type(op).scalar().is_some() => self.on_scalars(op),
                _ => self.on_chunks(op),
            }?;
            if self.standalone {
                self.keep_results(op);
            }
        }
    }

    /// Keeps an operation that nothing uses. Of a view, that is the memory behind it.
    pub fn keep_results(&self, op: &Op) {
        for result in op.results().iter() {
            let ids = self.pools.values.at(result.0);
            let count = if ids.len > 0 && self.is_pointer(self.val(ids, 0)) { 1 } else { ids.len };
            (0..count).for_each(|n| self.b.keep(self.val(ids, n).id));
        }
    }

    /// An elementwise operation that needs no loop over chunks, as most do not.
    #[inline]
    fn on_scalars(&mut self, op: &Op) -> Result {
        let (operands, ty) = (self.ir.operands(op), self.result_type(op));
        let mut unbound = operands.iter().filter(|operand| self.pools.values.at(operand.0).len == 0);
        if let Some(constant) = unbound.find_map(|&operand| self.wide_constant(operand)) {
            return self.on_wide_constant(op, constant);
        }
        if let (&[x, y], Some(word), false) = (operands, self.plain_word(ty), self.standalone) {
            let ids = [self.val(self.ids(x)?, 0).id, self.val(self.ids(y)?, 0).id];
            if let Some(result) = self.math.direct(op.kind, self.modifiers(op), word, ids) {
                return self.define_word(op.first_result, result);
            }
        }
        let mut parts = [self.num(self.operand(op, 0))?; 3];
        for (part, &operand) in parts.iter_mut().skip(1).zip(operands.iter().skip(1)) {
            *part = self.num(operand)?;
        }
        let [result, _] = self.apply(op, &parts, self.shape(ty)?.repr)?;
        self.define(op.first_result, result)
    }

    #[cfg_attr(not(small), inline(always))]
    fn apply(&self, op: &Op, parts: &[Num<'a>; 3], result: Repr) -> Result<[Num<'a>; 2]> {
        let operands = parts.get(..op.operands.len as usize).unwrap_or(parts);
        let apply = || self.math.apply(op.kind, self.modifiers(op), operands, result);
        if self.standalone { self.b.without_simplifying(apply) } else { apply() }
    }

    /// Applies an elementwise operation to each chunk of its operands.
    #[inline(never)]
    fn on_chunks(&mut self, op: &Op) -> Result {
        let operands = self.ir.operands(op);
        let first = self.lanes(self.operand(op, 0))?;
        let mut inputs = [first; 3];
        for (input, &operand) in inputs.iter_mut().zip(operands).skip(1) {
            *input = self.lanes(operand)?;
        }
        let mut outputs = [first; 2];
        for (output, result) in outputs.iter_mut().zip(op.results().iter()) {
            *output = self.blank(self.shape(self.ir.type_of(result))?)?;
            self.bind(result, output.ids);
        }
        let [main, _] = outputs;
        for chunk in 0..main.shape.lanes.div_ceil(4) {
            let results = self.apply(op, &inputs.map(|input| self.chunk(input, chunk)), main.shape.repr);
            for (&output, result) in outputs.iter().zip(results?).take(op.result_count.into()) {
                self.set_chunk(output, chunk, result);
            }
        }
        Ok(())
    }
}
