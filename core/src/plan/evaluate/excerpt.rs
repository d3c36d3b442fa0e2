//! Finds what a piece of source code takes from outside and what it writes, so that a kernel can run it as it stands.

use super::known::Effort;
use super::state::{AllocationId, Evaluator, Item};
use crate::base::{List, Pool, Result, fail};
use crate::ir::ops::{self, AtomicRmwKind, Effect, Trait};
use crate::ir::{BlockId, Function, Ir, Op, OpId, OpKind, Type, Value};
use crate::plan::graph::{Literal, is_workgroup_memory};
use crate::plan::nest::Nest;
use crate::plan::term::{Depends, Excerpt, Node, Operator, TensorId, Term};
use core::ops::Range;

/// What some operations hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    /// Something that no kernel can run.
    pub needs_host: bool,
    pub has_loops: bool,
    pub has_parallel_loops: bool,
    /// Something for which there is no term, apart from branches.
    pub needs_excerpt: bool,
    pub writes: bool,
    pub has_float_atomics: bool,
    pub has_assertions: bool,
    pub needs_own_workgroup: bool,
}

/// An excerpt as a term.
pub(super) struct Captured {
    pub term: Term,
    /// The terms of its outputs.
    pub outputs: List<Term>,
    /// The new tensors of what it writes.
    pub updated: List<TensorId>,
    /// The allocation of each.
    allocations: Pool<AllocationId>,
}

pub(super) fn is_parallel_loop(kind: OpKind) -> bool {
    matches!(kind, OpKind::Parallel | OpKind::AffineParallel | OpKind::Forall)
}

pub(super) fn is_counted_loop(kind: OpKind) -> bool {
    is_parallel_loop(kind) || matches!(kind, OpKind::For | OpKind::AffineFor)
}

/// The numbers of a function's operations.
pub(super) fn operations_of(ir: &Ir, function: &Function) -> Range<u32> {
    let mut ids = ir.ops_of(function);
    ids.clone().next().map_or(0, |id| id.0)..ids.next_back().map_or(0, |id| id.0 + 1)
}

impl Evaluator<'_, '_> {
    /// What an operation is or holds, with the functions that it calls.
    pub fn survey(&mut self, id: OpId) -> Result<Contents> {
        self.survey_range(id, self.ir.op(id).end)
    }

    pub fn survey_range(&mut self, first: OpId, end: OpId) -> Result<Contents> {
        let (ir, mut contents) = (self.ir, Contents::default());
        let (mut callees, mut done) = (Pool::new(self.graph.setting.heap), 0);
        let mut next = Some((first.0..end.0, self.scope));
        while let Some((range, scope)) = next.take() {
            self.spend(range.len() as u64 / 8)?;
            for op in range.map(|id| ir.op(OpId(id))) {
                self.note(op, &mut contents);
                let callee = (op.kind == OpKind::Call).then(|| ir.find_function(scope, ops::Call::of(ir, op).callee()));
                if let Some(callee) = callee.flatten().filter(|callee| !callees.contains(callee)) {
                    self.spend(callees.len() as u64 / 8)?;
                    callees.push(callee)?;
                }
            }
            if let Some(callee) = callees.get(done).map(|&callee| ir.functions.at(callee)) {
                ir.check(callee.defect, self.reporter)?;
                (next, done) = (Some((operations_of(ir, &callee), callee.scope)), done + 1);
            }
        }
        Ok(contents)
    }

    fn note(&self, op: &Op, contents: &mut Contents) {
        use OpKind::*;
        let (ir, kind, effects) = (self.ir, op.kind, op.kind.effects());
        let is_branch = matches!(kind, If | AffineIf | Yield | AffineYield);
        let is_read =
            matches!(kind, TensorExtract | Load | AffineLoad | TensorDim | Dim | Constant | Assert | LinalgIndex);
        let is_loop_part =
            is_parallel_loop(kind) || matches!(kind, ScfReduce | ReduceReturn | InParallel | UnrealizedCast);
        let gives_tensor = kind != Constant && ir.types_of(op.results()).any(|ty| self.ir.is_tensor(ty));
        let passes_shaped =
            (kind.has(Trait::Terminator) || kind == Select) && ir.operands(op).iter().any(|&it| self.is_shaped(it));
        let calls_on_tensor = kind == Call && ir.types_of(ir.operands(op)).any(|ty| self.ir.is_tensor(ty));
        contents.needs_host |=
            kind.has(Trait::Host) && !is_read && !is_loop_part || gives_tensor || passes_shaped || calls_on_tensor;
        contents.has_loops |= is_counted_loop(kind) || kind == While;
        contents.has_parallel_loops |= is_parallel_loop(kind);
        contents.needs_excerpt |= !(is_branch || is_read || self.is_plain(op));
        contents.writes |= effects.iter().any(|effect| matches!(effect, Effect::Writes(_)));
        contents.has_assertions |= kind == Assert;
        contents.has_float_atomics |= kind == GenericAtomicRmw && ir.type_of(op.first_result).is_float()
            || kind == AtomicRmw
                && matches!(ops::AtomicRmw::of(ir, op).kind(), AtomicRmwKind::AddF | AtomicRmwKind::MulF);
        contents.needs_own_workgroup |=
            effects.contains(&Effect::Convergent) || op.results().iter().any(|it| self.is_in_workgroup(it));
    }

    pub fn is_in_workgroup(&self, value: Value) -> bool {
        self.ir.memref(self.ir.type_of(value)).is_some_and(|memref| is_workgroup_memory(memref.space))
    }

    /// Whether a value comes from these operations or the blocks that they hold.
    pub fn is_defined_in(&self, value: Value, first: OpId, end: OpId) -> bool {
        let data = self.ir.values.at(value);
        match data.definition {
            OpId::NONE => (OpId(first.0 + 1)..end).contains(&self.ir.blocks.at(data.block).first_op),
            definition => (first..end).contains(&definition),
        }
    }

    /// Marks the memrefs through which these operations may write, with their views. [`Self::is_written`] then tells.
    pub fn mark_writes(&mut self, first: OpId, end: OpId) -> Result {
        self.spend(u64::from(end.0 - first.0))?;
        self.excerpts += 1;
        for op in (first.0..end.0).rev().map(|id| self.ir.op(OpId(id))) {
            let effects = op.kind.effects();
            let passes_on =
                op.kind.has(Trait::Terminator) || op.kind.has_regions() || effects.contains(&Effect::Unknown);
            let may_write_all = passes_on || op.results().iter().any(|result| self.is_written(result));
            for &operand in self.ir.operands(op) {
                let writes =
                    |effect: &Effect| matches!(*effect, Effect::Writes(slot) if self.ir.single(op, slot) == operand);
                if self.is_memref(operand) && (may_write_all || effects.iter().any(writes)) {
                    self.marks.edit(operand.0, |[_, written]| *written = self.excerpts);
                }
            }
        }
        Ok(())
    }

    pub fn is_written(&self, value: Value) -> bool {
        matches!(self.marks.at(value.0), [_, written] if written == self.excerpts)
    }

    /// Runs one operation on one invocation. If it writes nothing, it is only a term.
    pub fn run_as_excerpt(&mut self, id: OpId) -> Result {
        let op = self.ir.op(id);
        if self.gives_shaped(op) || self.survey(id)?.needs_host {
            return fail!(self.reporter, Unsupported, "`{}` cannot be planned here", self.ir.op_name(op));
        }
        let mut results = Pool::new(self.graph.setting.heap);
        op.results().iter().try_for_each(|result| results.push(result))?;
        let captured = self.capture(id, op.end, None, &results)?;
        let mut outputs = captured.outputs;
        if captured.updated.len > 0 {
            let first = self.run_captured(&captured, &mut Nest { values: outputs, ..Nest::default() })?;
            outputs = self.first_elements(first, outputs.len)?;
        } else if self.graph.terms.depends(captured.term).meets(Depends::ASSERTIONS) {
            self.assertions.push(captured.term)?;
        }
        self.set_scalars(op.results(), outputs);
        Ok(())
    }

    /// The first element of each of some consecutive tensors.
    pub fn first_elements(&mut self, first: TensorId, count: u32) -> Result<List<Term>> {
        let (start, address) = (self.graph.terms.start_list(), self.graph.terms.number(0)?);
        for tensor in (first.0..first.0 + count).map(TensorId) {
            let element = self.graph.load(tensor, address)?;
            self.graph.terms.push(element)?;
        }
        self.graph.terms.finish_list(start)
    }

    pub fn set_first_element(&mut self, value: Value, tensor: TensorId) -> Result {
        let element = self.first_elements(tensor, 1)?;
        self.set_scalar(value, self.graph.terms.item(element, 0));
        Ok(())
    }

    /// Makes a step that runs an excerpt at each point of a nest, and gives the first of its tensors.
    pub fn run_captured(&mut self, captured: &Captured, nest: &mut Nest) -> Result<TensorId> {
        nest.effects = self.graph.terms.list_of(captured.term)?;
        let first = self.graph.add_step(nest, captured.updated)?;
        for (n, &allocation) in captured.allocations.iter().enumerate() {
            self.set_contents(allocation, self.graph.updated.at(captured.updated.start + n as u32))?;
        }
        Ok(first)
    }

    /// The operations from `first` up to `end`, which give `outputs`.
    pub fn capture(
        &mut self,
        first: OpId,
        end: OpId,
        launched: Option<BlockId>,
        outputs: &[Value],
    ) -> Result<Captured> {
        if self.guard.is_some() {
            return Err(self.refuse_unknown("the branch around this"));
        }
        let (contents, turns) = (self.survey_range(first, end)?, self.count_turns(first, end)?);
        self.mark_writes(first, end)?;
        let inputs = self.find_inputs(first, end, launched.is_some(), outputs)?;
        let allocations = self.written_allocations(&inputs)?;
        // Reading a view of bytes may add a step, which must come before the tensors of this one.
        inputs
            .iter()
            .filter(|&&input| self.ir.memref(self.ir.type_of(input)).is_some())
            .try_for_each(|&input| self.view(input).map(drop))?;
        let start = self.graph.updated.count();
        allocations
            .iter()
            .try_for_each(|&allocation| self.graph.add_version(self.allocations.at(allocation).current).map(drop))?;
        let updated = self.graph.updated.since(start);

        let start = self.graph.terms.start_list();
        for &input in inputs.iter() {
            let version = match self.item(input) {
                Item::MemRef(allocation, _) => allocations.iter().position(|&written| written == allocation),
                _ => None,
            };
            let term = self.input_term(input, version.map(|n| self.graph.updated.at(updated.start + n as u32)))?;
            self.graph.terms.push(term)?;
        }
        let terms = &mut self.graph.terms;
        let operands = terms.finish_list(start)?;
        let Contents { has_assertions, needs_own_workgroup, .. } = contents;
        let (inputs, listed) = (terms.values.intern(&inputs)?, terms.values.intern(outputs)?);
        let excerpt = Excerpt {
            first,
            end,
            launched,
            scope: self.scope,
            inputs,
            outputs: listed,
            has_assertions,
            needs_own_workgroup,
            turns,
        };
        let operator = Operator::Excerpt(terms.excerpts.intern(excerpt)?);
        let term = terms.intern(Node { operator, ty: Type::NONE, operands })?;
        for (n, &output) in outputs.iter().enumerate() {
            let result = terms.term(Operator::Result(n as u32), self.ir.type_of(output), &[term])?;
            terms.push(result)?;
        }
        Ok(Captured { term, outputs: terms.finish_list(start)?, updated, allocations })
    }

    /// What an excerpt gets for a value from outside. If it writes there, that is in a new `version` of the tensor.
    fn input_term(&mut self, input: Value, version: Option<TensorId>) -> Result<Term> {
        if let Item::Scalar(_) | Item::Nothing = self.item(input) {
            return self.scalar(input);
        }
        let view = self.view(input)?;
        let (memory, layout) = (self.graph.memory(version.unwrap_or(view.tensor))?, self.graph.layouts.at(view.layout));
        let operator = Operator::View { shape: layout.shape, strides: layout.strides };
        self.graph.terms.term(operator, self.ir.type_of(input), &[memory, layout.offset])
    }

    /// The values that come from outside. Globals and large tables count as such, wherever they are named.
    fn find_inputs(&mut self, first: OpId, end: OpId, is_launch: bool, outputs: &[Value]) -> Result<Pool<Value>> {
        let (ir, place, mut inputs) = (self.ir, self.reporter.at.get(), Pool::new(self.graph.setting.heap));
        let mut take = |this: &mut Self, value: Value| {
            let [taken, written] = this.marks.at(value.0);
            this.marks.set(value.0, [this.excerpts, written]);
            if taken == this.excerpts || this.item(value) == Item::Nothing { Ok(()) } else { inputs.push(value) }
        };
        for id in (first.0..end.0).map(OpId) {
            let op = ir.op(id);
            self.reporter.at.set(ir.spans.at(id));
            let is_hoisted = match op.kind {
                OpKind::GetGlobal if !self.is_in_workgroup(op.first_result) => self.memref_operation(id)?,
                OpKind::Constant if self.is_large_table(op)? => self.tensor_view(id)?,
                OpKind::ToBuffer if self.item(self.operand(op, 0)?) != Item::Nothing => self.memory_operation(id)?,
                OpKind::ThreadId | OpKind::BlockId | OpKind::BlockDim | OpKind::GridDim | OpKind::GlobalId
                    if !is_launch =>
                {
                    let cause = "`{}` is outside any launch\nto run this function as a kernel, give --groups";
                    return fail!(self.reporter, Unsupported, cause, op.kind.name());
                }
                _ => false,
            };
            if is_hoisted {
                take(self, op.first_result)?;
                continue;
            }
            for &operand in ir.operands(op) {
                if !self.is_defined_in(operand, first, end) {
                    take(self, operand)?;
                }
            }
        }
        for &output in outputs {
            if !self.is_defined_in(output, first, end) {
                take(self, output)?;
            }
        }
        self.reporter.at.set(place);
        Ok(inputs)
    }

    /// Whether a constant is better read from the weights than built into a kernel.
    fn is_large_table(&self, constant: &Op) -> Result<bool> {
        const LARGE: u64 = 1 << 10;
        let literal =
            Literal::new(ops::Constant::of(self.ir, constant).value(), self.ir.type_of(constant.first_result));
        if !self.ir.is_tensor(literal.ty) {
            return Ok(false);
        }
        let elements = self.graph.setting.elements(literal, self.reporter.at.get())?;
        Ok(!elements.is_splat() && elements.byte_count() > LARGE)
    }

    fn written_allocations(&mut self, inputs: &[Value]) -> Result<Pool<AllocationId>> {
        let mut written = Pool::new(self.graph.setting.heap);
        let allocation_of =
            |&input: &Value| if let Item::MemRef(allocation, _) = self.item(input) { Some(allocation) } else { None };
        for allocation in inputs.iter().filter(|&&input| self.is_written(input)).filter_map(allocation_of) {
            if inputs
                .iter()
                .filter_map(allocation_of)
                .any(|other| other != allocation && self.overlap(allocation, other))
            {
                return fail!(
                    self.reporter,
                    Unsupported,
                    "this writes a `memref.view` of bytes that it also reaches another way"
                );
            } else if !written.contains(&allocation) {
                written.push(allocation)?;
            }
        }
        self.spend((inputs.len() * written.len()) as u64 / 8).map(|()| written)
    }

    /// Whether two allocations share bytes.
    fn overlap(&self, one: AllocationId, other: AllocationId) -> bool {
        let extent = |id| {
            let own = self.allocations.at(id);
            let tensor = self.graph.tensors.at(own.current);
            let size = tensor.count.saturating_mul((tensor.element.storage_bits() / 8).into());
            own.bytes.map_or((id, 0..i64::MAX), |bytes| (bytes.allocation, bytes.offset..bytes.offset + size))
        };
        let (one, other) = (extent(one), extent(other));
        one.0 == other.0 && one.1.start < other.1.end && other.1.start < one.1.end
    }

    /// How many turns the loops among these operations take together. One whose bounds are not known counts as one.
    fn count_turns(&mut self, first: OpId, end: OpId) -> Result<i64> {
        // The loops around the operation at hand: where each ends, and how often its body runs.
        let (mut open, mut turns) = (Pool::<(OpId, i64)>::new(self.graph.setting.heap), 0i64);
        for id in (first.0..end.0).map(OpId).filter(|&id| is_counted_loop(self.ir.op(id).kind)) {
            while open.last().is_some_and(|&(end, _)| end <= id) {
                open.pop();
            }
            let is_known =
                |value: Value| self.ir.constant_of(value).is_some() || !self.is_defined_in(value, first, end);
            let are_known = self.bound_operands(self.ir.op(id)).iter().copied().all(is_known);
            let own = if are_known { self.ranges(id, Effort::Light)? } else { None };
            let runs = own.map_or(1, |ranges| ranges.count).saturating_mul(open.last().map_or(1, |outer| outer.1));
            turns = turns.saturating_add(runs);
            open.push((self.ir.op(id).end, runs))?;
        }
        Ok(turns)
    }
}
