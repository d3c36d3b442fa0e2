//! Writes a kernel's function and loops, and puts each term in the outermost loop that it can be in.

use super::copy::{Copier, Copies};
use super::import::{Importer, Imports, MODULE};
use crate::base::{Heap, List, Pool, Result};
use crate::ir::ops::{CmpIPredicate, Dimension};
use crate::ir::{Builder, DYNAMIC, Function, OpKind, Scope, Type, Value, Values};
use crate::plan::graph::Setting;
use crate::plan::place::ALIGNMENT;
use crate::plan::schedule::Kernel;
use crate::plan::term::{Depends, Operator, Parameter, Term, Terms, Walk};

/// The writer's working memory.
pub(in crate::plan) struct Scratch {
    imports: Imports,
    copies: Copies,
    /// How many excerpts and functions were copied.
    copy_count: u32,
    /// By term: where its first value is in `values`.
    positions: Pool<u32>,
    values: Pool<Value>,
}

impl Scratch {
    pub fn new(heap: Heap) -> Self {
        Self {
            imports: Imports::new(heap),
            copies: Copies::new(heap),
            copy_count: 0,
            positions: Pool::new(heap),
            values: Pool::new(heap),
        }
    }

    pub fn is_broken(&self) -> bool {
        self.imports.is_broken() || self.copies.is_broken() || self.positions.is_broken() || self.values.is_broken()
    }
}

pub(super) struct Writer<'w, 'a> {
    pub out: Importer<'w, 'a>,
    pub terms: &'w Terms<'a>,
    pub kernel: &'w Kernel,
    copies: &'w mut Copies,
    copy_count: &'w mut u32,
    pub positions: &'w mut Pool<u32>,
    pub values: &'w mut Pool<Value>,
    /// The memrefs, then the scalars.
    arguments: Values,
    /// The variables of the open loops, after the invocation's number.
    pub indices: Pool<Value>,
    /// The accumulators, or their totals once the loops have ended.
    pub carried: Values,
    /// The turn and the total of the open fold.
    pub folded: Values,
    fold_walk: &'w mut Walk,
}

/// Writes a kernel called `main`, in a `gpu.module` with the given number, as the builder's program.
pub(in crate::plan) fn write_kernel(
    setting: &Setting,
    terms: &Terms,
    kernel: &Kernel,
    number: u32,
    scratch: &mut Scratch,
    [walk, fold_walk]: [&mut Walk; 2],
    builder: Builder,
) -> Result {
    let Scratch { imports, copies, copy_count, positions, values } = scratch;
    imports.clear();
    values.clear();
    positions.resize(terms.count(), u32::MAX)?;
    let mut out = Importer { builder, setting, imports, span: setting.reporter.at.get() };
    let file = out.builder.begin_program(0)?;
    let name = out.numbered_name(b"kernel", number)?;
    out.builder.ir.scopes.push(Scope { name, parent: file, target: None, is_gpu: true })?;
    let (arguments, carried, indices) = (Values::default(), Values::default(), Pool::new(setting.heap));
    let mut writer = Writer {
        out,
        terms,
        kernel,
        copies,
        copy_count,
        positions,
        values,
        arguments,
        indices,
        carried,
        folded: carried,
        fold_walk,
    };

    let mut function = writer.begin_kernel(walk)?;
    let is_guarded = writer.find_invocation(walk)?;
    writer.loops(walk)?;
    if is_guarded {
        writer.end_region(&[])?;
    }
    writer.out.add(OpKind::GpuReturn, &[], &[])?;
    writer.out.builder.end_body(&mut function)?;
    writer.out.builder.ir.add_function(function, setting.reporter)?;
    let mut done = 0;
    while let Some(&callee) = writer.out.imports.functions.get(done) {
        writer.copier()?.function(callee)?;
        done += 1;
    }
    writer.out.builder.end_program()
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn copier(&mut self) -> Result<Copier<'_, 'w, 'a>> {
        *self.copy_count += 1;
        Copier::new(&mut self.out, self.copies, *self.copy_count, self.kernel.nest.launch.is_some())
    }

    /// Opens the function, and makes a memref for each parameter.
    fn begin_kernel(&mut self, walk: &mut Walk) -> Result<Function> {
        let (terms, nest, launch) = (self.terms, &self.kernel.bound, self.kernel.launch);
        nest.visit(terms, walk, Depends::MEMORY)?;
        let parameter_of = |&term: &Term| {
            if let Operator::Parameter(parameter) = terms.operator(term) { Some((term, parameter)) } else { None }
        };
        let parameters = || walk.order.iter().filter_map(parameter_of);
        let mut types = Pool::new(self.out.heap());
        types.resize(self.kernel.bindings as usize, Type::NONE)?;
        for (term, Parameter { binding, offset, elements, is_dynamic, .. }) in parameters() {
            let element = self.out.ty(terms.ty(term))?;
            types.set(
                binding,
                if offset.is_some() {
                    self.out.memref(&[DYNAMIC], Type::I8)?
                } else {
                    self.out.memref(&[if is_dynamic { DYNAMIC } else { elements.into() }], element)?
                },
            );
        }
        types.resize(types.len() + self.kernel.scalars as usize, Type::I32)?;

        let ir = &mut *self.out.builder.ir;
        (0..self.kernel.bindings).try_for_each(|binding| ir.noalias.push(binding))?;
        let function = Function {
            name: ir.names.intern(b"main")?,
            scope: MODULE,
            span: self.out.span,
            is_gpu: true,
            is_kernel: true,
            has_signature: true,
            inputs: ir.type_lists.intern(&types)?,
            workgroup_size: Some(launch.workgroup_size),
            subgroup_size: launch.subgroup_size,
            dynamic_shared_memory: launch.dynamic_shared_memory,
            noalias: ir.noalias.since(0),
            ..Function::default()
        };
        self.out.builder.begin_body()?;
        self.arguments = self.out.builder.begin_block(&types)?;
        for (term, Parameter { binding, offset, elements, .. }) in parameters() {
            let mut memref = self.arguments.nth(binding);
            if let Some(offset) = offset {
                let (units, unit) = (self.scalar_argument(offset)?, self.out.number(ALIGNMENT as i64)?);
                let (shift, element) = (self.on_indices(OpKind::MulI, units, unit)?, self.out.ty(terms.ty(term))?);
                let ty = self.out.memref(&[elements.into()], element)?;
                memref = self.out.add(OpKind::View, &[memref, shift], &[ty])?;
            }
            self.record(term, &[memref])?;
        }
        Ok(function)
    }

    pub fn scalar_argument(&mut self, n: u32) -> Result<Value> {
        self.out.add(OpKind::IndexCastUI, &[self.arguments.nth(self.kernel.bindings + n)], &[Type::INDEX])
    }

    pub fn on_indices(&mut self, kind: OpKind, left: Value, right: Value) -> Result<Value> {
        self.out.add(kind, &[left, right], &[Type::INDEX])
    }

    pub fn with_number(&mut self, kind: OpKind, left: Value, right: i64) -> Result<Value> {
        self.out.number(right).and_then(|right| self.on_indices(kind, left, right))
    }

    pub fn below(&mut self, index: Value, size: Value) -> Result<Value> {
        self.out.add_with(OpKind::CmpI, CmpIPredicate::Ult as u64, &[index, size], Type::I1)
    }

    /// Computes the invocation's number. If some invocations have no work, it opens a branch that leaves them out.
    fn find_invocation(&mut self, walk: &mut Walk) -> Result<bool> {
        walk.start();
        if self.kernel.nest.launch.is_some() {
            return Ok(false);
        }
        let ([columns, rows, _], [size, ..]) = (self.kernel.launch.groups, self.kernel.launch.workgroup_size);
        let (mut number, row_length) = (
            self.out.add_with(OpKind::GlobalId, Dimension::X as u64, &[], Type::INDEX)?,
            i64::from(columns) * i64::from(size),
        );
        if rows > 1 {
            let row = self.out.add_with(OpKind::BlockId, Dimension::Y as u64, &[], Type::INDEX)?;
            let before = self.with_number(OpKind::MulI, row, row_length)?;
            number = self.on_indices(OpKind::AddI, before, number)?;
        }
        self.indices.push(number)?;
        let Some(count) = self.kernel.invocations else { return Ok(false) };
        self.write_now(walk, &[count])?;
        let has_work = self.below(number, self.value(count))?;
        self.begin_branch(has_work).map(|()| true)
    }

    pub fn begin_branch(&mut self, condition: Value) -> Result {
        self.out.start(OpKind::If, &[condition], &[])?;
        self.out.builder.begin_region()?;
        self.out.builder.begin_block(&[]).map(drop)
    }

    pub fn end_region(&mut self, yielded: &[Value]) -> Result<Values> {
        self.out.add(OpKind::Yield, yielded, &[])?;
        self.out.builder.end_region()?;
        self.out.finish()
    }

    /// Lists the terms of some roots that are not listed yet.
    fn list(&self, walk: &mut Walk, roots: &[Term]) -> Result<List<Term>> {
        let start = walk.order.count();
        roots.iter().try_for_each(|&term| walk.visit(self.terms, term, Depends::ANYTHING))?;
        Ok(walk.order.since(start))
    }

    fn write_now(&mut self, walk: &mut Walk, roots: &[Term]) -> Result {
        let list = self.list(walk, roots)?;
        walk.order.list(list).iter().try_for_each(|&term| self.write(term))
    }

    /// Opens an `scf.for`, and gives its turn and the values that it carries.
    fn begin_loop(&mut self, [first, end]: [Value; 2], step: i64, initial: &[Value]) -> Result<Values> {
        let (step, mut types) = (self.out.number(step)?, Pool::new(self.out.heap()));
        types.push(Type::INDEX)?;
        self.out.builder.ir.types_of(initial).try_for_each(|ty| types.push(ty))?;
        self.out.start(OpKind::For, &[first, end, step], types.get(1..).unwrap_or_default())?;
        initial.iter().try_for_each(|&value| self.out.builder.add_operand(value))?;
        self.out.builder.begin_region()?;
        self.out.builder.begin_block(&types)
    }

    fn loops(&mut self, walk: &mut Walk) -> Result {
        let (terms, &Kernel { ref nest, ends, share, .. }) = (self.terms, self.kernel);
        let list = |list| terms.lists.list(list);
        [list(nest.initial), list(ends), share.map(|share| share.0).as_slice()]
            .iter()
            .try_for_each(|roots| self.write_now(walk, roots))?;
        // All that effects read comes before the first of them.
        let start = walk.order.count();
        list(nest.effects).iter().try_for_each(|&effect| self.list(walk, terms.operands(effect)).map(drop))?;
        [nest.targets, nest.next, nest.effects]
            .iter()
            .try_for_each(|&roots| walk.visit_all(terms, roots, Depends::ANYTHING))?;
        let (inside, mut carried) = (walk.order.since(start), self.values_of(nest.initial)?);
        let is_ordered =
            |term| terms.depends(term).meets(Depends::ACCUMULATORS.with(Depends::WRITTEN).with(Depends::ASSERTIONS));
        let depth_of = |term| if is_ordered(term) { ends.len } else { terms.depends(term).last_loop().unwrap_or(0) };
        for depth in 0..ends.len + 1 {
            let mut here = walk.order.list(inside).iter().filter(|&&term| depth_of(term) == depth);
            here.try_for_each(|&term| self.write(term))?;
            let Some(&end) = list(ends).get(depth as usize) else { break };
            let (first, step) = match share {
                Some((first, step)) => (self.value(first), step),
                None => (self.out.number(0)?, 1),
            };
            let arguments = self.begin_loop([first, self.value(end)], step, &carried)?;
            self.indices.push(arguments.first)?;
            self.carried = Values { first: arguments.nth(1), count: arguments.count - 1 };
            carried.iter_mut().zip(self.carried.iter()).for_each(|(slot, value)| *slot = value);
        }
        carried = self.values_of(nest.next)?;
        for _ in 0..ends.len {
            self.carried = self.end_region(&carried)?;
            carried.iter_mut().zip(self.carried.iter()).for_each(|(slot, value)| *slot = value);
        }
        self.write_now(walk, list(nest.values))
    }

    /// Writes a term whose operands are written. One that changes with the turns of a fold waits for that fold.
    fn write(&mut self, term: Term) -> Result {
        let terms = self.terms;
        let (Operator::Fold { step }, &[first, end, initial, next]) = (terms.operator(term), terms.operands(term))
        else {
            return if terms.depends(term).meets(Depends::FOLD_TURN) { Ok(()) } else { self.term(term) };
        };
        self.folded = self.begin_loop([self.value(first), self.value(end)], step, &[self.value(initial)])?;
        self.fold_walk.start();
        self.fold_walk.visit(terms, next, Depends::FOLD_TURN)?;
        (0..self.fold_walk.order.count()).try_for_each(|n| self.term(self.fold_walk.order.at(n)))?;
        let total = self.end_region(&[self.value(next)])?;
        self.record(term, &[total.first])
    }

    pub fn value(&self, term: Term) -> Value {
        self.values.at(self.positions.at(term.0))
    }

    pub fn values_of(&self, terms: List<Term>) -> Result<Pool<Value>> {
        let mut values = Pool::new(self.out.heap());
        self.terms.lists.list(terms).iter().try_for_each(|&term| values.push(self.value(term))).map(|()| values)
    }

    pub fn record(&mut self, term: Term, values: &[Value]) -> Result {
        self.positions.set(term.0, self.values.count());
        self.values.extend(values).map(drop)
    }
}
