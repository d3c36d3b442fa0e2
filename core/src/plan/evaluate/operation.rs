//! Sends each operation of the host's code to the file that evaluates it.

use super::scalar::changes_only_sign;
use super::state::{Evaluator, Item};
use crate::base::{Result, fail};
use crate::ir::{Op, OpId, OpKind, Type, Value, ops};
use crate::plan::shape::Shape;
use crate::plan::term::Term;
use crate::plan::view::View;

impl Evaluator<'_, '_> {
    /// Makes an operation the place of refusals and the origin of steps.
    pub fn enter_operation(&mut self, id: OpId) -> Result {
        self.reporter.at.set(self.ir.spans.at(id));
        self.graph.origin = self.graph.origins.extend(&[id])?;
        // An operation on tensors costs the plan far more than one on scalars.
        self.spend(if self.is_plain(self.ir.op(id)) { 1 } else { 16 })
    }

    /// Evaluates an operation that does not change where the host goes next.
    pub fn operation(&mut self, id: OpId) -> Result {
        let (ir, op) = (self.ir, self.ir.op(id));

        match op.kind {
            OpKind::Generic => self.generic(ops::Generic::of(ir, op)),
            OpKind::Softmax => self.softmax(ops::Softmax::of(ir, op)),
            OpKind::Pack => self.pack(ops::Pack::of(ir, op)),
            OpKind::Unpack => self.unpack(ops::Unpack::of(ir, op)),
            OpKind::TensorGather => self.gather(ops::TensorGather::of(ir, op)),
            OpKind::TensorScatter => self.scatter(ops::TensorScatter::of(ir, op)),
            OpKind::Launch => self.launch(ops::Launch::of(ir, op)),
            OpKind::LaunchFunc => self.launch_function(ops::LaunchFunc::of(ir, op)),
            OpKind::Select if self.gives_shaped(op) && ir.type_of(self.operand(op, 0)?) == Type::I1 => {
                let select = ops::Select::of(ir, op);
                let (condition, then, otherwise) =
                    (self.scalar(select.condition())?, select.true_value(), select.false_value());
                let item = self.choose(condition, self.item(then), self.item(otherwise))?;
                self.set(select.result(), item);
                Ok(())
            }
            OpKind::UnrealizedCast if self.gives_shaped(op) && ir.operands(op).len() == 1 && op.result_count == 1 => {
                self.cast_shaped(op)
            }
            _ if self.tensor_view(id)?
                || self.tensor_operation(id)?
                || self.memref_operation(id)?
                || self.memory_operation(id)? =>
            {
                Ok(())
            }
            _ => {
                self.scalar_operation(id)?;
                op.results().iter().try_for_each(|result| self.cut_long_term(result))
            }
        }
    }

    /// A cast between tensors whose integers differ in their sign, as front ends leave.
    fn cast_shaped(&mut self, op: &Op) -> Result {
        let (source, result) = (self.operand(op, 0)?, op.first_result);
        let view = self.view(source)?;
        let (old, new) = (self.graph.element(view), self.element_type(result));
        if old == new && self.is_memref(source) == self.is_memref(result) {
            return self.set_layout(result, source, view.layout);
        } else if self.is_memref(source) || self.is_memref(result) || !changes_only_sign(self.ir, op) {
            return fail!(
                self.reporter,
                Unsupported,
                "this cast has no meaning\nremove it with `mlir-opt --reconcile-unrealized-casts`"
            );
        }
        self.bitcast(result, view)
    }

    /// Each kernel that uses a scalar computes it again, unless it has grown long: then one kernel does, for all.
    fn cut_long_term(&mut self, value: Value) -> Result {
        const LONG: u32 = 1 << 10;
        if let Item::Scalar(term) = self.item(value)
            && self.graph.terms.weight(term) > LONG
            && self.graph.setting.can_store(self.graph.terms.ty(term))
        {
            let tensor = self.graph.elementwise(Shape::default(), term)?;
            self.set_first_element(value, tensor)?;
        }
        Ok(())
    }

    /// One of two items. Unless they are scalars, or tensors of one shape, the condition must be known.
    pub fn choose(&mut self, condition: Term, then: Item, otherwise: Item) -> Result<Item> {
        match (then, otherwise) {
            _ if then == otherwise => Ok(then),
            (Item::Scalar(then), Item::Scalar(otherwise)) => {
                self.graph.terms.select(condition, then, otherwise).map(Item::Scalar)
            }
            (Item::Tensor(then), Item::Tensor(otherwise))
                if self.graph.shape(then.layout) == self.graph.shape(otherwise.layout) =>
            {
                self.choose_elements(condition, then, otherwise).map(Item::Tensor)
            }
            _ => Ok(if self.integer(condition, "which memory this gives")? != 0 { then } else { otherwise }),
        }
    }

    pub fn choose_elements(&mut self, condition: Term, then: View, otherwise: View) -> Result<View> {
        let (one, other) = (self.graph.read_each(then)?, self.graph.read_each(otherwise)?);
        let value = self.graph.terms.select(condition, one, other)?;
        self.graph.generate(self.graph.shape(then.layout), value)
    }
}
