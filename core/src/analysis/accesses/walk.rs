//! The walk over a function, and over what it calls.

use super::base::{Base, BaseId, Promises, Usage};
use super::table::{Accesses, Cursor, Slot};
use crate::base::Result;
use crate::ir::ops::{self, Effect, Trait};
use crate::ir::{BlockId, FunctionId, Ir, Op, OpId, OpKind, Value};
use crate::options::{Bound, Options};

/// What is analysed.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    /// A function that may be called, so that nothing is known about its arguments.
    Callee,
    /// A kernel's own body, for which the options' promises and bound values hold.
    Kernel,
    /// All that a kernel may run, for [`Accesses::usage`] alone: its calls too, but no arm of an `scf.if` that a constant
    /// rules out. Calls are followed as deep as they may nest, and `spend` accounts for work before it is done.
    Program { nesting: u32, spend: &'a dyn Fn(u64) -> Result },
}

pub(super) struct Walk<'a> {
    pub ir: &'a Ir,
    pub options: &'a Options<'a>,
    pub scope: Scope<'a>,
    pub found: &'a mut Accesses,
    pub op: OpId,
    /// How many `memref.distinct_objects` have been honoured.
    pub distinct_groups: u32,
}

impl Accesses {
    /// Replaces what is known with the facts of a function that has a body and no defect.
    pub fn compute(&mut self, ir: &Ir, function: FunctionId, options: &Options, scope: Scope) -> Result {
        self.clear();
        self.index_bits = options.index_bits.width();
        self.cursor = start_of(ir, function);
        let mut walk = Walk { ir, options, scope, found: self, op: OpId::NONE, distinct_groups: 0 };
        if !matches!(scope, Scope::Callee) {
            walk.define_arguments(function)?;
        }
        loop {
            let found = &mut *walk.found;
            if found.cursor.next < found.cursor.end {
                walk.op = found.cursor.next;
                found.cursor.next.0 += 1;
                walk.visit(ir.op(walk.op))?;
                continue;
            }
            let Some(outer) = found.tables.outer.pop() else { return Ok(()) };
            if outer.function != found.cursor.function {
                found.tables.slots.truncate(found.cursor.first_slot);
                found.tables.strides.truncate(found.cursor.first_stride);
            }
            found.cursor = outer;
        }
    }
}

fn start_of(ir: &Ir, id: FunctionId) -> Cursor {
    let function = ir.functions.at(id);
    let body = ir.blocks.at(function.body);
    let end = OpId(body.first_op.0 + ir.body_of(&function).len() as u32);
    Cursor { function: id, next: body.first_op, end, first_value: body.arguments.first, ..Cursor::default() }
}

impl<'a> Walk<'a> {
    pub fn define(&mut self, value: Value, slot: Slot) -> Result {
        let number = self.found.slot_number(value);
        let slots = &mut self.found.tables.slots;
        if number >= slots.len() {
            slots.resize(number + 1, None)?;
        }
        slots.set(number as u32, Some(slot));
        Ok(())
    }

    pub fn note(&mut self, base: Option<BaseId>, usage: Usage) {
        match base {
            Some(base) => self.found.tables.bases.edit(base, |data| data.usage = data.usage.union(usage)),
            None => self.found.stray_usage = self.found.stray_usage.union(usage),
        }
    }

    fn define_arguments(&mut self, id: FunctionId) -> Result {
        let function = self.ir.functions.at(id);
        for (position, value) in (0..).zip(self.ir.blocks.at(function.body).arguments.iter()) {
            let memref = self.ir.memref(self.ir.type_of(value));
            let (mut entries, mut offset): (&[i64], _) = (&[], None);
            for bind in self.options.bound.iter().filter(|bind| bind.argument == position) {
                match (&bind.value, memref.map(|memref| memref.layout.is_some())) {
                    (Bound::Shape(given), Some(false)) | (Bound::Strides(given), Some(true)) => entries = given,
                    (&Bound::Offset(given @ 0..), _) => offset = Some(given),
                    (&Bound::Integer(number), None) => self.define(value, Slot::literal(number))?,
                    _ => {}
                }
            }
            if memref.is_some() {
                let base = self.define_base(value, Base::Value(value), entries, offset)?;
                let promises =
                    (position < function.inputs.len).then(|| Promises::of(self.ir, &function, self.options, position));
                self.found.tables.bases.edit(base, |data| data.promises = promises);
            }
        }
        Ok(())
    }

    fn visit(&mut self, op: &'a Op) -> Result {
        use OpKind::*;
        let (ir, result) = (self.ir, op.first_result);
        if is_arithmetic(op.kind) && op.result_count == 1 && ir.type_of(result).scalar().is_some() {
            return self.define_integer(op);
        }
        match (op.kind, self.scope) {
            (Dim | Rank | Dealloc, _) => return Ok(()),
            (Constant, _) if !ir.is_tensor(ir.type_of(result)) => return Ok(()),
            (Alloc | Alloca | Constant, _) => {
                return self.define_base(result, Base::Value(result), &[], None).map(drop);
            }
            (GetGlobal | DynamicSharedMemory, _) => return self.define_global(op),
            (ToBuffer, _) => return self.define_view(op),
            _ if op.kind.has(Trait::ViewLike) => return self.define_view(op),
            _ if self.record_access(op)? => return Ok(()),
            (Barrier | Forall | Parallel, _) => self.found.has_barrier = true,
            (For | AffineFor, _) => self.define_counter(op)?,
            (Call, Scope::Program { nesting, spend }) if self.found.cursor.depth < nesting => {
                return self.enter_call(ops::Call::of(ir, op), spend);
            }
            (If, Scope::Program { .. }) => return self.skip_dead_arm(op),
            _ => {}
        }
        self.note_other(op)
    }

    /// Notes the effects of an operation whose accesses have no known extent, or the memrefs that it passes on.
    fn note_other(&mut self, op: &Op) -> Result {
        let (ir, effects) = (self.ir, op.kind.effects());
        let mut is_access = false;
        for &effect in effects {
            let (Effect::Reads(slot) | Effect::Writes(slot)) = effect else { continue };
            let written = effect == Effect::Writes(slot);
            let is_sum = op.kind == OpKind::AtomicRmw && ops::AtomicRmw::of(ir, op).kind() == ops::AtomicRmwKind::AddF;
            let usage = Usage {
                written,
                written_in_part: written,
                float_sums: is_sum,
                other_atomics: !is_sum && matches!(op.kind, OpKind::AtomicRmw | OpKind::GenericAtomicRmw),
                matrices: matches!(op.kind, OpKind::MatrixLoad | OpKind::MatrixStore),
                ..Usage::default()
            };
            for memref in ir.group(op, slot) {
                let base = self.view(memref)?.base;
                self.note(base, usage);
            }
            is_access = true;
        }
        let is_shaped = |&&value: &&Value| ir.memref(ir.type_of(value)).is_some() || ir.is_tensor(ir.type_of(value));
        for &memref in ir.operands(op).iter().filter(|_| !is_access).filter(is_shaped) {
            let base = self.view(memref)?.base;
            base.into_iter().for_each(|base| self.found.tables.bases.edit(base, |data| data.escapes = true));
        }
        Ok(())
    }

    /// A call that cannot be inlined is left for the lowering to refuse.
    fn enter_call(&mut self, call: ops::Call, spend: &dyn Fn(u64) -> Result) -> Result {
        let (ir, caller) = (self.ir, self.found.cursor);
        let Some(id) = ir.find_function(ir.functions.at(caller.function).scope, call.callee()) else { return Ok(()) };
        let (callee, outer) = (ir.functions.at(id), &self.found.tables.outer);
        let is_recursive = caller.function == id || outer.iter().any(|cursor| cursor.function == id);
        if callee.defect.is_some() || callee.body == BlockId::NONE || is_recursive {
            return Ok(());
        }
        spend(1 + (ir.body_of(&callee).len() + outer.len() + call.operands().len()) as u64 / 4)?;
        let views = call.operands().iter().filter(|&&operand| ir.memref(ir.type_of(operand)).is_some());
        views.copied().try_for_each(|memref| self.view(memref).map(drop))?;
        // The callee's first values are its arguments.
        let first_slot = self.found.tables.slots.count();
        for &operand in call.operands() {
            let slot = self.found.known(operand).copied();
            self.found.tables.slots.push(slot)?;
        }
        self.found.cursor = Cursor {
            depth: caller.depth + 1,
            first_slot,
            first_stride: self.found.tables.strides.count(),
            ..start_of(ir, id)
        };
        self.found.tables.outer.push(caller)
    }

    fn skip_dead_arm(&mut self, op: &Op) -> Result {
        let condition = self.ir.operands(op).first().and_then(|&condition| self.found.literal(condition));
        let Some(condition) = condition else { return Ok(()) };
        self.found.cursor.next = op.end;
        let Some(arm) = self.ir.region(op, u32::from(condition & 1 == 0)) else { return Ok(()) };
        let (arm, after) = (self.ir.blocks.at(arm), self.found.cursor);
        self.found.cursor = Cursor { next: arm.first_op, end: self.ir.op(arm.terminator).end, ..after };
        self.found.tables.outer.push(after)
    }
}

fn is_arithmetic(kind: OpKind) -> bool {
    let computes_index = matches!(kind, OpKind::AffineApply | OpKind::Linearize);
    computes_index || kind.has(Trait::Elementwise) || kind.has(Trait::ConstantLike)
}
