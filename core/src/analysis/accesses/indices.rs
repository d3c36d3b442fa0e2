//! The integers that indices are made of.

use super::linear::Linear;
use super::table::Slot;
use super::walk::Walk;
use crate::base::Result;
use crate::ir::ops::{self, CmpIPredicate};
use crate::ir::{AffineMap, AffineStep, DYNAMIC, Ir, Op, OpKind, Value};

impl Walk<'_> {
    fn width(&self, value: Value) -> u32 {
        self.ir.type_of(value).bits(self.found.index_bits)
    }

    pub fn add(&mut self, left: Linear, right: Linear) -> Result<Linear> {
        left.add(right, &mut self.found.tables.nodes)
    }

    /// Adds `left * right` to a sum.
    pub fn add_product(&mut self, sum: &mut Linear, left: &Linear, right: &Linear) -> Result {
        let product = self.multiply(*left, *right)?;
        self.add(*sum, product).map(|added| *sum = added)
    }

    pub fn multiply(&mut self, left: Linear, right: Linear) -> Result<Linear> {
        left.multiply(right, &mut self.found.tables.nodes)
    }

    /// An entry of one of MLIR's mixed lists: the number itself, or if that is dynamic the next of its operands.
    pub fn mixed(&self, entry: i64, operands: &mut dyn Iterator<Item = &Value>) -> Linear {
        if entry != DYNAMIC {
            return Linear::constant(entry);
        }
        operands.next().map_or_else(|| self.ir.broken(), |&operand| self.found.integer(operand))
    }

    /// Defines the scalar result of an operation without effects.
    pub fn define_integer(&mut self, op: &Op) -> Result {
        let (ir, result) = (self.ir, op.first_result);
        if ir.type_of(result).is_float() {
            return Ok(());
        }
        let unknown = |zeros| Linear::unknown(result, zeros);
        let value = match (op.kind, ir.operands(op)) {
            (OpKind::AffineApply, inputs) => {
                self.evaluate(ops::AffineApply::of(ir, op).map(), inputs).map(|()| self.pop())?
            }
            (OpKind::Linearize, _) => self.linearize(ops::Linearize::of(ir, op))?,
            (_, []) => {
                return ir.constant_of(result).map_or(Ok(()), |bits| self.define(result, Slot::literal(bits as i64)));
            }
            (kind, &[source]) if is_resize(kind) => match self.found.integer(source) {
                same if self.width(source) >= self.width(result).min(self.found.index_bits) => same,
                extended => unknown(extended.trailing_zeros()),
            },
            (OpKind::CmpI, &[left, right]) => {
                let truth = self.compare(ops::CmpI::of(ir, op).predicate(), left, right);
                return truth.map_or(Ok(()), |truth| self.define(result, Slot::literal(truth.into())));
            }
            (kind, &[left, right]) if ir.type_of(left) == ir.type_of(result) => {
                self.combine(kind, result, [self.found.integer(left), self.found.integer(right)])?
            }
            (OpKind::Select, &[_, yes, no]) => {
                unknown(self.found.integer(yes).trailing_zeros().min(self.found.integer(no).trailing_zeros()))
            }
            _ => return Ok(()),
        };
        self.define(result, Slot::of(value))
    }

    fn combine(&mut self, kind: OpKind, result: Value, [left, right]: [Linear; 2]) -> Result<Linear> {
        use OpKind::*;
        let (left_zeros, right_zeros) = (left.trailing_zeros(), right.trailing_zeros());
        let zeros = match (kind, right.as_constant()) {
            (AddI | IndexAdd, _) => return self.add(left, right),
            (SubI | IndexSub, _) => return self.add(left, right.times(-1)),
            (MulI | IndexMul, _) => return self.multiply(left, right),
            (ShLI | IndexShl, Some(by @ 0..64)) => return Ok(left.times(1 << by)),
            (OrI | IndexOr, Some(low @ 0..)) if 64 - low.leading_zeros() <= left_zeros => return self.add(left, right),
            (AndI | IndexAnd, _) => left_zeros.max(right_zeros),
            (OrI | XOrI | RemUI | RemSI | MinUI | MinSI | MaxUI | MaxSI, _) => left_zeros.min(right_zeros),
            _ => 0,
        };
        // Of a wider integer only the low bits are known, which do not decide the result.
        if self.width(result) != self.found.index_bits {
            return Ok(Linear::unknown(result, zeros));
        }
        Linear::result_of(&mut self.found.tables.nodes, kind, [left, right], zeros)
    }

    /// The result of a comparison of literals that are not negative.
    fn compare(&self, predicate: CmpIPredicate, left: Value, right: Value) -> Option<bool> {
        use CmpIPredicate::*;
        let sign_bit = self.width(left).checked_sub(1)?.min(63);
        let natural = |value| self.found.literal(value).filter(|&literal| literal >> sign_bit == 0);
        let order = natural(left)?.cmp(&natural(right)?);
        Some(match predicate {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Slt | Ult => order.is_lt(),
            Sle | Ule => order.is_le(),
            Sgt | Ugt => order.is_gt(),
            Sge | Uge => order.is_ge(),
        })
    }

    fn linearize(&mut self, op: ops::Linearize) -> Result<Linear> {
        let (mut sizes, mut dynamic) = (op.static_basis().iter().rev(), op.dynamic_basis().iter().rev());
        let (mut sum, mut stride) = (Linear::constant(0), Linear::constant(1));
        for &coordinate in op.multi_index().iter().rev() {
            self.add_product(&mut sum, &self.found.integer(coordinate), &stride)?;
            if let Some(&size) = sizes.next() {
                stride = self.multiply(stride, self.mixed(size, &mut dynamic))?;
            }
        }
        Ok(sum)
    }

    pub fn pop(&mut self) -> Linear {
        self.found.tables.stack.pop().unwrap_or_else(|| self.ir.broken())
    }

    /// Leaves the results of a map on the stack, and nothing else.
    pub fn evaluate(&mut self, map: AffineMap, inputs: &[Value]) -> Result {
        self.found.tables.stack.clear();
        for &step in self.ir.affine_steps.list(map.steps) {
            let value = match step {
                AffineStep::Input(n) => {
                    inputs.get(n as usize).map_or_else(|| self.ir.broken(), |&it| self.found.integer(it))
                }
                AffineStep::Constant(constant) => Linear::constant(constant),
                operator => {
                    let (right, left) = (self.pop(), self.pop());
                    let nodes = &mut self.found.tables.nodes;
                    let common_zeros = left.trailing_zeros().min(right.trailing_zeros());
                    match operator {
                        AffineStep::Add => left.add(right, nodes),
                        AffineStep::Mul => left.multiply(right, nodes),
                        AffineStep::FloorDiv => Linear::result_of(nodes, OpKind::FloorDivSI, [left, right], 0),
                        AffineStep::CeilDiv => Linear::result_of(nodes, OpKind::CeilDivSI, [left, right], 0),
                        // No operation of `arith` is `mod`.
                        _ => Linear::result_of(nodes, OpKind::AffineApply, [left, right], common_zeros),
                    }?
                }
            };
            self.found.tables.stack.push(value)?;
        }
        Ok(())
    }

    /// A counter is its lower bound plus an unknown multiple of its step.
    pub fn define_counter(&mut self, op: &Op) -> Result {
        let ir = self.ir;
        let (lower, step) = if op.kind == OpKind::For {
            let counted = ops::For::of(ir, op);
            (self.found.integer(counted.lower_bound()), self.found.integer(counted.step()))
        } else {
            let counted = ops::AffineFor::of(ir, op);
            if counted.lower_bound_map().results != 1 {
                return Ok(());
            }
            self.evaluate(counted.lower_bound_map(), counted.lower_bound_operands())?;
            (self.pop(), Linear::constant(counted.step()))
        };
        let counter = ir.blocks.at(op.blocks).arguments.first;
        let value = self.add(lower, Linear::unknown(counter, step.trailing_zeros()))?;
        self.define(counter, Slot::of(value))?;
        for (argument, first, step) in carried_indices(ir, op) {
            let value = self.add(self.found.integer(first), Linear::unknown(argument, step.trailing_zeros()))?;
            self.define(argument, Slot::of(value))?;
        }
        Ok(())
    }
}

/// The integers that an `scf.for` or `affine.for` carries and adds a constant to: each argument, its first value and that step.
pub(crate) fn carried_indices<'ir>(ir: &'ir Ir, op: &Op) -> impl Iterator<Item = (Value, Value, u64)> + use<'ir> {
    let body = ir.blocks.at(op.blocks);
    let (firsts, nexts) = (ir.operands(op).iter().rev(), ir.operands(ir.op(body.terminator)).iter().rev());
    body.arguments.iter().rev().zip(firsts.zip(nexts)).filter_map(|(argument, (&first, &next))| {
        let sum = ir.definition(next).filter(|op| matches!(op.kind, OpKind::AddI | OpKind::IndexAdd))?;
        let &[left, right] = ir.operands(sum) else { return None };
        (left == argument || right == argument).then_some(())?;
        Some((argument, first, ir.constant_of(left).or(ir.constant_of(right))?))
    })
}

fn is_resize(kind: OpKind) -> bool {
    use OpKind::*;
    matches!(kind, ExtUI | ExtSI | TruncI | IndexCast | IndexCastUI | IndexCastS | IndexCastU)
}
