//! Decides whether the turns of a sequential loop may run in parallel.

use super::scalar::access_parts;
use super::state::{Evaluator, Item};
use crate::base::Result;
use crate::ir::{AffineMap, AffineStep, Ir, OpId, OpKind, Value};
use crate::plan::view::is_injective;

/// A bit for each dimension of an access whose index is just `variable`.
fn dimensions_indexed_by(ir: &Ir, variable: Value, operands: &[Value], map: Option<AffineMap>) -> u64 {
    // The bits are a stack, which has the last dimension lowest.
    let push = |bits: u64, operand: Option<&Value>| bits << 1 | u64::from(operand == Some(&variable));
    let Some(map) = map else { return operands.iter().map(Some).fold(0, push) };
    ir.affine_steps.list(map.steps).iter().fold(0, |bits, &step| match step {
        AffineStep::Input(n) => push(bits, operands.get(n as usize)),
        AffineStep::Constant(_) => push(bits, None),
        _ => push(bits >> 2, None),
    })
}

impl Evaluator<'_, '_> {
    /// The turns are independent if, for each allocation that the loop writes, all accesses are loads and stores through
    /// one memref, and have the loop's variable as the index of one and the same dimension.
    pub fn has_independent_turns(&mut self, id: OpId, variable: Value) -> Result<bool> {
        let (ir, end) = (self.ir, self.ir.op(id).end);
        let all = || (id.0..end.0).map(|id| ir.op(OpId(id)));
        if all().any(|op| matches!(op.kind, OpKind::GetGlobal | OpKind::Call | OpKind::Printf)) {
            return Ok(false);
        }
        self.mark_writes(id, end)?;
        for &memref in all().flat_map(|op| ir.operands(op)) {
            let Item::MemRef(allocation, layout) = self.item(memref) else { continue };
            if self.is_defined_in(memref, id, end) || !self.is_written(memref) {
                continue;
            }
            // It is unmarked, so that it is looked at only once.
            self.marks.set(memref.0, [0; 2]);
            self.spend(u64::from(end.0 - id.0))?;
            let shares = |value: Value| {
                !self.is_defined_in(value, id, end)
                    && matches!(self.item(value), Item::MemRef(other, _) if other == allocation)
            };
            let users = all().filter(|op| op.kind != OpKind::Dim && ir.operands(op).iter().copied().any(shares));
            let common = users.fold(u64::MAX, |common, op| match access_parts(ir, op) {
                Some((reached, operands, map)) if reached == memref => {
                    common & dimensions_indexed_by(ir, variable, operands, map)
                }
                _ => 0,
            });
            if common == 0 || !is_injective(self.graph.sizes(layout), self.graph.strides(layout)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
