//! The walk through regions, branches and calls. It keeps a stack of cursors, so nothing recurses.

use super::analyzer::{Analyzer, Assumptions, Visitor};
use super::range::Range;
use super::table::{Activation, ActivationData, Cursor, Ranges, Slot};
use crate::base::Result;
use crate::ir::ops::{self, Trait};
use crate::ir::{BlockId, FunctionId, Ir, Op, OpId, OpKind, Value, Values};
use crate::options::{Bind, Bound};

impl Ranges {
    /// Replaces the ranges with those of a function that has a body and no defect.
    ///
    /// The work is linear in the size that the function has once its calls are inlined. That can be far more than the
    /// source, so `spend` is told the steps beforehand, and may refuse them.
    pub fn compute(
        &mut self,
        ir: &Ir,
        function: FunctionId,
        assumed: Assumptions,
        spend: &dyn Fn(u64) -> Result,
    ) -> Result {
        Analyzer { ir, table: self, assumed, activation: Activation::NONE, spend, visitor: None }.run(function)
    }

    /// Analyses a function without those that it calls, and shows `visitor` each operation in turn.
    ///
    /// It sees the results of an operation without regions, and operands as the conditions around it narrow them.
    pub fn visit(&mut self, ir: &Ir, function: FunctionId, assumed: Assumptions, visitor: Visitor) -> Result {
        let (activation, spend) = (Activation::NONE, &|_| Ok(()));
        Analyzer { ir, table: self, assumed, activation, spend, visitor: Some(visitor) }.run(function)
    }
}

impl Analyzer<'_> {
    fn run(&mut self, function: FunctionId) -> Result {
        let (ir, body) = (self.ir, self.ir.functions.at(function).body);
        self.table.clear();
        self.activate(function)?;
        self.enter(Activation::ROOT, None, body)?;
        self.assumed.bound.iter().try_for_each(|bind| self.bind(ir.blocks.at(body).arguments, bind))?;
        while let Some(cursor) = self.table.cursors.pop() {
            self.step(cursor)?;
        }
        Ok(())
    }

    /// Adds an activation that the current one calls, and makes room for its values.
    fn activate(&mut self, id: FunctionId) -> Result<Activation> {
        let (ir, function) = (self.ir, self.ir.functions.at(id));
        let (mut least, mut end, mut op_count) = (u32::MAX, 0, 0);
        let mut include = |values: Values| {
            if values.count > 0 {
                (least, end) = (least.min(values.first.0), end.max(values.first.0 + values.count));
            }
        };
        ir.blocks_from(function.body).for_each(|block| include(ir.blocks.at(block).arguments));
        let mut operand_count = 0;
        for op in ir.ops_of(&function).map(|op| ir.op(op)) {
            include(op.results());
            ir.blocks_from(op.blocks).for_each(|block| include(ir.blocks.at(block).arguments));
            (op_count, operand_count) = (op_count + 1, operand_count + u64::from(op.operands.len));
        }
        let value_count = end.saturating_sub(least) as usize;
        (self.spend)(op_count as u64 + (value_count as u64 + operand_count) / 4)?;
        let Ranges { activations, slots, callees, .. } = self.table;
        let (first_slot, first_callee, activation) = (slots.count(), callees.count(), activations.next());
        slots.resize(slots.len().saturating_add(value_count), Slot::default())?;
        callees.resize(callees.len().saturating_add(op_count), Activation::NONE)?;
        activations.push(ActivationData {
            function: id,
            caller: self.activation,
            first_value: Value(least),
            slots: slots.since(first_slot),
            first_op: ir.blocks.at(function.body).first_op,
            callees: callees.since(first_callee),
        })?;
        let caller = core::mem::replace(&mut self.activation, activation);
        ir.ops_of(&function).try_for_each(|op| self.widen_at_back_edges(op))?;
        self.activation = caller;
        Ok(activation)
    }

    /// A block that is branched to from later in the source is entered before all its arguments' values are known.
    /// Nothing is known about the arguments yet, so passing them to themselves lets them be anything.
    fn widen_at_back_edges(&mut self, id: OpId) -> Result {
        let ir = self.ir;
        for block in ir.successors(ir.op(id)).map(|block| ir.blocks.at(block)).filter(|block| block.first_op <= id) {
            block.arguments.iter().try_for_each(|argument| self.pass(argument, self.slot(argument)))?;
        }
        Ok(())
    }

    fn bind(&mut self, arguments: Values, bind: &Bind) -> Result {
        let Some(argument) = arguments.iter().nth(bind.argument as usize) else { return Ok(()) };
        let sizes = match (&bind.value, self.range(argument)) {
            (&Bound::Integer(number), Some(any)) => return self.define(argument, &[Range::constant(number, any.bits)]),
            (Bound::Integer(size), None) => core::slice::from_ref(size),
            (Bound::Shape(sizes), _) => sizes,
            _ => return Ok(()),
        };
        self.define_sizes(argument, &mut |this, dimension| match sizes.get(dimension) {
            Some(&size @ 0..) => this.stated(size),
            _ => this.any_index(),
        })
    }

    /// Starts on a block.
    fn enter(&mut self, activation: Activation, owner: Option<OpId>, id: BlockId) -> Result {
        let (block, narrowed) = (self.ir.blocks.at(id), self.table.narrowed.count());
        self.activation = activation;
        self.table.cursors.push(Cursor { activation, owner, block: id, next: block.first_op, narrowed })?;
        self.receive(block.arguments);
        match owner.map(|owner| self.ir.op(owner)) {
            Some(op) if op.kind == OpKind::If => self.assume(ops::If::of(self.ir, op).condition(), block.region == 0),
            Some(op) if op.blocks == id => self.define_counters(op, block.arguments),
            _ => Ok(()),
        }
    }

    /// Visits a cursor's next operation, or leaves its block.
    fn step(&mut self, cursor: Cursor) -> Result {
        let block = self.ir.blocks.at(cursor.block);
        self.activation = cursor.activation;
        if cursor.next > block.terminator {
            self.forget_since(cursor.narrowed);
            if block.next != BlockId::NONE {
                return self.enter(cursor.activation, cursor.owner, block.next);
            } else if let Some((owner, outer)) = cursor.owner.zip(self.table.cursors.last()) {
                self.activation = outer.activation;
                self.receive(self.ir.op(owner).results());
            }
            return Ok(());
        }
        let (id, op) = (cursor.next, self.ir.op(cursor.next));
        if op.kind.is_branch() {
            self.branch(op)?;
        } else if op.kind.has(Trait::Terminator) {
            self.terminator(op, cursor)?;
        }
        self.table.cursors.push(Cursor { next: op.end, ..cursor })?;
        match op.kind {
            OpKind::Call if self.visitor.is_none() => self.call(id, ops::Call::of(self.ir, op)),
            _ if op.blocks != BlockId::NONE => self.enter(self.activation, Some(id), op.blocks),
            _ => self.visit_plain(op),
        }?;
        if self.visitor.is_some() && !self.has_too_wide_operand(op) {
            let facts = &self.table.facts(self.ir, self.assumed.index_bits, self.activation);
            self.visitor.iter_mut().for_each(|visitor| visitor(id, facts));
        }
        Ok(())
    }

    fn call(&mut self, id: OpId, op: ops::Call) -> Result {
        let (ir, caller) = (self.ir, self.table.activations.at(self.activation));
        let Some(callee) = ir.find_function(ir.functions.at(caller.function).scope, op.callee()) else { return Ok(()) };
        let function = ir.functions.at(callee);
        (self.spend)((self.table.cursors.count() / 16).into())?;
        let outer = |inner: &ActivationData| self.table.activations.get(inner.caller.0 as usize).copied();
        let is_recursive = core::iter::successors(Some(caller), outer).any(|active| active.function == callee);
        if is_recursive || function.defect.is_some() || function.body == BlockId::NONE {
            return Ok(());
        }
        let activation = self.activate(callee)?;
        self.table.callees.set(caller.callees.start + (id.0 - caller.first_op.0), activation);
        self.pass_all(op.operands(), activation, ir.blocks.at(function.body).arguments)?;
        self.enter(activation, Some(id), function.body)
    }

    /// A branch's last operands go to its successors.
    fn branch(&mut self, op: &Op) -> Result {
        let mut rest = self.ir.operands(op);
        for (n, successor) in self.ir.successors(op).enumerate().rev() {
            let arguments = self.ir.blocks.at(successor).arguments;
            let split = rest.len().checked_sub(arguments.count as usize).and_then(|at| rest.split_at_checked(at));
            let (earlier, passed) = split.unwrap_or_else(|| self.ir.broken());
            let pass = |this: &mut Self| this.pass_all(passed, this.activation, arguments);
            match op.kind {
                OpKind::CondBranch => self.when(ops::CondBranch::of(self.ir, op).condition(), n == 0, &pass)?,
                _ => pass(self)?,
            }
            rest = earlier;
        }
        Ok(())
    }

    /// Passes a terminator's operands to the results of the operation that it ends, where they become those results.
    fn terminator(&mut self, op: &Op, cursor: Cursor) -> Result {
        let Some((owner, outer)) = cursor.owner.zip(self.table.cursors.last().copied()) else { return Ok(()) };
        let (ir, owner) = (self.ir, self.ir.op(owner));
        let give = |this: &mut Self, values: &[Value]| this.pass_all(values, outer.activation, owner.results());
        match owner.kind {
            OpKind::If if !self.can_be(ops::If::of(ir, owner).condition(), ir.blocks.at(cursor.block).region == 0) => {
                Ok(())
            }
            OpKind::If | OpKind::AffineIf | OpKind::IndexSwitch | OpKind::ExecuteRegion | OpKind::AllocaScope => {
                give(self, ir.operands(op))
            }
            OpKind::Call => give(self, ir.operands(op)),
            OpKind::For => give(self, ir.operands(op)).and_then(|()| give(self, ops::For::of(ir, owner).init_args())),
            OpKind::AffineFor => {
                give(self, ir.operands(op)).and_then(|()| give(self, ops::AffineFor::of(ir, owner).inits()))
            }
            OpKind::While if op.kind == OpKind::Condition => {
                let test = ops::Condition::of(ir, op);
                let after = ir.region(owner, 1).map(|after| ir.blocks.at(after).arguments).unwrap_or_default();
                self.when(test.condition(), true, &|this| this.pass_all(test.args(), this.activation, after))?;
                self.when(test.condition(), false, &|this| give(this, test.args()))
            }
            _ => Ok(()),
        }
    }
}
