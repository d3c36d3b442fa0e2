//! The builder's calls for passes, whose input is already in the normal form and verified.

use super::Builder;
use crate::base::{OrInternal, Result};
use crate::ir::{Function, Op, OpId, Value, ValueData};

impl Builder<'_> {
    /// Appends a copy of an operation that has no regions and no successors. Its new operands have the old types.
    pub fn append_copy(&mut self, model: OpId, operands: &[Value]) -> Result<Op> {
        let (ir, region) = (&mut *self.ir, &mut self.state.here.region);
        let (old, id, block) = (*ir.op(model), ir.ops.next(), region.last_block.or_internal(self.reporter)?);
        let operands = ir.operands.extend(operands)?;
        let new = Op { operands, first_result: ir.values.next(), end: OpId(id.0 + 1), ..old };
        for result in old.results().iter() {
            ir.values.push(ValueData { ty: ir.type_of(result), definition: id, block })?;
        }
        ir.spans.push(ir.spans.at(model))?;
        region.last_op = Some(ir.ops.push(new)?);
        Ok(new)
    }

    /// As [`Builder::end_body`], but only tests and fuzzers verify it: a fault would be the pass's, not the input's.
    pub fn end_rewritten_body(&mut self, function: &mut Function) -> Result {
        if cfg!(any(debug_assertions, fuzzing)) {
            return self.end_body(function);
        }
        function.body = self.close()?.entry.or_internal(self.reporter)?;
        self.replace_placeholders(function.body)
    }
}
