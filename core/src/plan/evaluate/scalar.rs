//! Operations on scalars, on the host and in the bodies of other operations, become terms.

use super::known::Effort;
use super::state::Evaluator;
use crate::base::{List, OrInternal, PerDimension, Pool, Result, fail};
use crate::ir::ops::{self, CmpIPredicate, Trait};
use crate::ir::{AffineMap, AffineStep, BlockId, Ir, Op, OpId, OpKind, Scalar, Type, Value};
use crate::plan::shape::Shape;
use crate::plan::term::{Depends, Node, Operator, Term};

impl<'a> Evaluator<'_, 'a> {
    /// Evaluates an operation that gives no tensor or memref. What terms cannot say becomes an excerpt.
    pub fn scalar_operation(&mut self, id: OpId) -> Result {
        let (ir, op) = (self.ir, self.ir.op(id));
        let term = match op.kind {
            _ if op.result_count == 1 && ir.constant_of(op.first_result).is_some() => self.scalar(op.first_result)?,
            OpKind::LinalgIndex => {
                let dimension = ops::LinalgIndex::of(ir, op).dim() as usize;
                *self.graph.terms.lists.list(self.loop_indices).get(dimension).or_internal(self.reporter)?
            }
            OpKind::TensorExtract | OpKind::Load | OpKind::AffineLoad => {
                let (source, indices) = self.access(op)?;
                let view = self.view(source)?;
                self.graph.read(view, indices)?
            }
            OpKind::TensorDim | OpKind::Dim => self.dimension(op)?,
            OpKind::TensorRank | OpKind::Rank => {
                let rank = self.shape(self.operand(op, 0)?)?.len;
                self.graph.terms.number(rank.into())?
            }
            OpKind::AffineApply => {
                let apply = ops::AffineApply::of(ir, op);
                self.affine_extreme(OpKind::MinSI, apply.map(), apply.map_operands())?
            }
            OpKind::AffineMin | OpKind::AffineMax => {
                let (extreme, is_min) = (ops::AffineMin::of(ir, op), op.kind == OpKind::AffineMin);
                self.affine_extreme(
                    if is_min { OpKind::MinSI } else { OpKind::MaxSI },
                    extreme.map(),
                    extreme.operands(),
                )?
            }
            OpKind::UnrealizedCast if changes_only_sign(ir, op) => {
                let value = self.scalar(self.operand(op, 0)?)?;
                self.reinterpret(value, ir.type_of(op.first_result))?
            }
            OpKind::Assert => return self.assertion(id),
            _ if self.is_plain(op) => {
                let operands = self.scalars(ir.operands(op))?;
                let results = self.apply(op, operands)?;
                self.set_scalars(op.results(), results);
                return Ok(());
            }
            _ => return self.run_as_excerpt(id),
        };
        self.set_scalar(op.first_result, term);
        Ok(())
    }

    /// Whether it only computes scalars from scalars.
    pub fn is_plain(&self, op: &Op) -> bool {
        !op.kind.has_regions()
            && op.kind.effects().is_empty()
            && !op.kind.has(Trait::Host)
            && !op.kind.has(Trait::Terminator)
            && !op.kind.name().starts_with("gpu.")
            && !self.ir.operands(op).iter().any(|&operand| self.is_shaped(operand))
            && !self.gives_shaped(op)
    }

    /// Whether one of its results is a tensor or a memref.
    pub fn gives_shaped(&self, op: &Op) -> bool {
        op.results().iter().any(|result| self.is_shaped(result))
    }

    pub fn operand(&self, op: &Op, n: usize) -> Result<Value> {
        self.ir.operands(op).get(n).copied().or_internal(self.reporter)
    }

    /// Applies an operation to scalars, and gives the term of each result, or of each element of it.
    pub fn apply(&mut self, op: &Op, operands: List<Term>) -> Result<List<Term>> {
        let (ir, kind, mut attributes) = (self.ir, op.kind, PerDimension::new());
        for named in ir.named_attrs.list(op.attributes()) {
            self.graph.terms.append(&mut attributes, (named.slot, ir.attr(named.value)))?;
        }
        let attributes = self.graph.terms.attributes.intern(&attributes)?;
        let scalar_type = |ty| if ir.is_tensor(ty) { ir.element(ty) } else { ty };
        let (mut types, terms) = (Pool::new(self.graph.setting.heap), &mut self.graph.terms);
        if op.result_count == 1 {
            let ty = scalar_type(ir.type_of(op.first_result));
            let term = terms.make(Node { operator: Operator::Apply { kind, attributes }, ty, operands })?;
            return terms.list_of(term);
        }
        ir.types_of(op.results()).try_for_each(|ty| types.push(scalar_type(ty)))?;
        let operator = Operator::ApplyMany { kind, attributes, results: terms.types.intern(&types)? };
        let (all, start) = (terms.intern(Node { operator, ty: Type::NONE, operands })?, terms.start_list());
        for (n, &ty) in types.iter().enumerate() {
            let term = terms.term(Operator::Result(n as u32), ty, &[all])?;
            terms.push(term)?;
        }
        terms.finish_list(start)
    }

    /// The memref or tensor of a load or a store, and the indices.
    pub fn access(&mut self, op: &Op) -> Result<(Value, List<Term>)> {
        let (shaped, operands, map) = access_parts(self.ir, op).or_internal(self.reporter)?;
        let indices = match map {
            Some(map) => self.affine_of(map, operands)?,
            None => self.point(operands)?,
        };
        Ok((shaped, indices))
    }

    fn dimension(&mut self, op: &Op) -> Result<Term> {
        let (shape, which) = (self.shape(self.operand(op, 0)?)?, self.scalar(self.operand(op, 1)?)?);
        if let Some(which) = self.graph.terms.integer(which).filter(|&which| which as u64 >= shape.len.into()) {
            return fail!(self.reporter, Invalid, "a shape of rank {} has no dimension {}", shape.len, which);
        }
        let terms = &mut self.graph.terms;
        let mut size = terms.number(0)?;
        for dimension in (0..shape.len).rev() {
            let (is_reached, own) =
                (terms.below(which, i64::from(dimension) + 1)?, terms.number(terms.int(shape, dimension))?);
            size = terms.select(is_reached, own, size)?;
        }
        Ok(size)
    }

    /// Settles an assertion if its condition is known, and else leaves it for the device.
    fn assertion(&mut self, id: OpId) -> Result {
        let assert = ops::Assert::of(self.ir, self.ir.op(id));
        let mut holds = self.scalar(assert.arg())?;
        if let Some(guard) = self.guard {
            let always = self.graph.terms.boolean(true)?;
            holds = self.graph.terms.select(guard, holds, always)?;
        }
        if self.settles(id, holds)? {
            return Ok(());
        }
        let check = self.graph.terms.term(Operator::Assert(id), Type::NONE, &[holds])?;
        self.assertions.push(check)
    }

    /// Tries the host's assertions again, since shapes after them may have fixed the inputs that they are about.
    pub fn settle_assertions(&mut self) -> Result {
        for position in 0..self.graph.order.count() {
            let id = self.graph.order.at(position);
            let (nest, terms) = (self.graph.steps.at(id).nest, &self.graph.terms);
            let &[check] = terms.lists.list(nest.effects) else { continue };
            if let (Operator::Assert(assert), 0) = (terms.operator(check), nest.parallel.len + nest.serial.len)
                && self.settles(assert, terms.operand(check, 0))?
            {
                self.graph.steps.edit(id, |step| step.nest.effects = List::default());
            }
        }
        Ok(())
    }

    /// Whether an assertion is known to hold. One that is known to fail is refused.
    fn settles(&mut self, id: OpId, holds: Term) -> Result<bool> {
        let is_invariant = !self.graph.terms.depends(holds).meets(Depends::LOOPS.with(Depends::ACCUMULATORS));
        match if is_invariant { self.try_integer(holds, Effort::Light)? } else { None } {
            Some(0) => {
                let message = ops::Assert::of(self.ir, self.ir.op(id)).msg();
                fail!(self.reporter.on(self.ir.spans.at(id)), Invalid, "this assertion fails: {}", message)
            }
            known => Ok(known.is_some()),
        }
    }

    /// Makes a step that checks the pending assertions at each point of these loops.
    pub fn check_assertions(&mut self, shape: Shape) -> Result {
        if !self.assertions.is_empty() && !self.graph.terms.is_empty(shape) {
            self.graph.add_effects(shape, &self.assertions, List::default())?;
        }
        self.assertions.clear();
        Ok(())
    }

    /// Evaluates a block of scalar operations whose arguments are set, and gives the terms that it yields.
    pub fn body(&mut self, block: BlockId) -> Result<List<Term>> {
        let (ir, place, terminator) = (self.ir, self.reporter.at.get(), self.ir.blocks.at(block).terminator);
        for id in ir.ops_in(block).filter(|&id| id != terminator) {
            self.reporter.at.set(ir.spans.at(id));
            self.spend(1)?;
            let (op, contents) = (ir.op(id), self.survey(id)?);
            if contents.writes {
                return fail!(self.reporter, Unsupported, "this body cannot write memory\nuse `scf.parallel` for that");
            } else if !self.gives_shaped(op) {
                self.scalar_operation(id)?;
            } else if !(self.memref_operation(id)? || self.tensor_view(id)?) {
                return fail!(
                    self.reporter,
                    Unsupported,
                    "`{}` cannot be in a body that works on scalars",
                    ir.op_name(op)
                );
            }
        }
        self.reporter.at.set(place);
        self.scalars(ir.operands(ir.op(terminator)))
    }

    /// The one term that a block yields for these arguments.
    pub fn body_of(&mut self, block: Option<BlockId>, arguments: List<Term>) -> Result<Term> {
        let block = block.or_internal(self.reporter)?;
        self.set_scalars(self.ir.blocks.at(block).arguments, arguments);
        self.body(block).map(|yielded| self.graph.terms.item(yielded, 0))
    }

    pub fn affine_of(&mut self, map: AffineMap, operands: &[Value]) -> Result<List<Term>> {
        let inputs = self.point(operands)?;
        self.affine(map, inputs)
    }

    /// The least or the greatest of a map's results.
    pub fn affine_extreme(&mut self, kind: OpKind, map: AffineMap, operands: &[Value]) -> Result<Term> {
        let results = self.affine_of(map, operands)?;
        self.combine_all(kind, results)
    }

    pub fn combine_all(&mut self, kind: OpKind, list: List<Term>) -> Result<Term> {
        let terms = &mut self.graph.terms;
        let first = *terms.lists.list(list).first().or_internal(self.reporter)?;
        (1..list.len).try_fold(first, |all, n| terms.binary(kind, all, terms.item(list, n)))
    }

    /// The results of a map, or the constraints of a set.
    pub fn affine(&mut self, map: AffineMap, inputs: List<Term>) -> Result<List<Term>> {
        let start = self.graph.terms.start_list();
        for &step in self.ir.affine_steps.list(map.steps) {
            let terms = &mut self.graph.terms;
            let term = match step {
                AffineStep::Input(n) => *terms.lists.list(inputs).get(n as usize).or_internal(self.reporter)?,
                AffineStep::Constant(constant) => terms.number(constant)?,
                AffineStep::NotNegative | AffineStep::Zero => {
                    let predicate = if step == AffineStep::Zero { CmpIPredicate::Eq } else { CmpIPredicate::Sge };
                    let (value, zero) = (terms.pending.pop().or_internal(self.reporter)?, terms.number(0)?);
                    terms.compare(predicate, value, zero)?
                }
                _ => {
                    let (right, left) = terms.pending.pop().zip(terms.pending.pop()).or_internal(self.reporter)?;
                    self.affine_binary(step, left, right)?
                }
            };
            self.graph.terms.push(term)?;
        }
        self.graph.terms.finish_point(start)
    }

    fn affine_binary(&mut self, step: AffineStep, left: Term, right: Term) -> Result<Term> {
        let terms = &mut self.graph.terms;
        let divisor =
            terms.integer(right).filter(|&divisor| terms.range(left).is_some() && (1..1 << 30).contains(&divisor));
        match (step, divisor) {
            (AffineStep::FloorDiv, Some(divisor)) => terms.divide(left, divisor).map(|parts| parts.0),
            (AffineStep::Mod, Some(divisor)) => terms.divide(left, divisor).map(|parts| parts.1),
            (AffineStep::FloorDiv, None) => terms.binary(OpKind::FloorDivSI, left, right),
            (AffineStep::Mod, None) => {
                let quotient = terms.binary(OpKind::FloorDivSI, left, right)?;
                let multiple = terms.binary(OpKind::MulI, quotient, right)?;
                terms.binary(OpKind::SubI, left, multiple)
            }
            (AffineStep::CeilDiv, _) => terms.binary(OpKind::CeilDivSI, left, right),
            (AffineStep::Mul, _) => terms.binary(OpKind::MulI, left, right),
            _ => terms.binary(OpKind::AddI, left, right),
        }
    }
}

/// Whether a cast is between integers of one width, as front ends leave to say that one is unsigned.
pub(super) fn changes_only_sign(ir: &Ir, cast: &Op) -> bool {
    let width = |value| {
        if let Some(Scalar::Int(width, _)) = ir.element(ir.type_of(value)).scalar() { Some(width) } else { None }
    };
    let (&[input], 1) = (ir.operands(cast), cast.result_count) else { return false };
    width(input).is_some() && width(input) == width(cast.first_result) && !ir.is_vector(ir.type_of(input))
}

/// For a load or a store of one element: what it reaches, the operands that say where, and the map that they go through.
pub(super) fn access_parts<'ir>(ir: &'ir Ir, op: &'ir Op) -> Option<(Value, &'ir [Value], Option<AffineMap>)> {
    let (skipped, map) = match op.kind {
        OpKind::TensorExtract | OpKind::Load => (0, None),
        OpKind::TensorInsert | OpKind::Store => (1, None),
        OpKind::AffineLoad => (0, Some(ops::AffineLoad::of(ir, op).map())),
        OpKind::AffineStore => (1, Some(ops::AffineStore::of(ir, op).map())),
        _ => return None,
    };
    let (&shaped, indices) = ir.operands(op).get(skipped..)?.split_first()?;
    Some((shaped, indices, map))
}
