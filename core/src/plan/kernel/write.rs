//! Turns a kernel's terms into operations, each in the outermost loop that it can be in.

use super::copy::{Copier, Copies};
use super::import::{Importer, Imports, MODULE};
use crate::base::{Heap, List, OrInternal, Pool, Result};
use crate::ir::ops::{CmpIPredicate, Dimension};
use crate::ir::{
    self, AttrData, DYNAMIC, Function, Ir, MemRef, OpKind, Scope, Space, Strided, Type, TypeData, Value, Values, ops,
};
use crate::plan::graph::Setting;
use crate::plan::place::ALIGNMENT;
use crate::plan::schedule::Kernel;
use crate::plan::term::{Attribute, Depends, Operator, Parameter, Term, Terms, Walk};

/// The writer's working memory, and the program that it last wrote.
pub(in crate::plan) struct Scratch {
    pub ir: Ir,
    state: ir::builder::State,
    imports: Imports,
    copies: Copies,
    /// How many excerpts and functions were copied.
    copy_count: u32,
    walk: Walk,
    /// By term: where its first value is in `values`.
    positions: Pool<u32>,
    values: Pool<Value>,
}

impl Scratch {
    pub fn new(heap: Heap) -> Self {
        Self {
            ir: Ir::new(heap),
            state: ir::builder::State::new(heap),
            imports: Imports::new(heap),
            copies: Copies::new(heap),
            copy_count: 0,
            walk: Walk::new(heap),
            positions: Pool::new(heap),
            values: Pool::new(heap),
        }
    }

    pub fn is_broken(&self) -> bool {
        self.ir.is_broken()
            || self.state.is_broken()
            || self.imports.is_broken()
            || self.copies.is_broken()
            || self.positions.is_broken()
            || self.values.is_broken()
    }
}

struct Writer<'w, 'a> {
    out: Importer<'w, 'a>,
    terms: &'w Terms<'a>,
    kernel: &'w Kernel,
    copies: &'w mut Copies,
    copy_count: &'w mut u32,
    positions: &'w mut Pool<u32>,
    values: &'w mut Pool<Value>,
    /// The memrefs, then the offsets, then the round.
    arguments: Values,
    /// The variables of the open loops, after the invocation's number.
    indices: Pool<Value>,
    /// The accumulators, or their totals once the loops have ended.
    carried: Values,
}

/// Writes a kernel called `main`, in a `gpu.module` with the given number, as `scratch.ir`.
pub(in crate::plan) fn write_kernel(
    setting: &Setting,
    terms: &Terms,
    kernel: &Kernel,
    number: u32,
    scratch: &mut Scratch,
) -> Result {
    let Scratch { ir, state, imports, copies, copy_count, walk, positions, values } = scratch;
    let span = setting.reporter.at.get();
    imports.clear();
    values.clear();
    positions.resize(terms.count(), u32::MAX)?;
    let mut out =
        Importer { builder: ir::Builder::new(ir, state, setting.limits, setting.reporter), setting, imports, span };
    let file = out.builder.begin_program(0)?;
    let name = out.numbered_name(b"kernel", number)?;
    out.builder.ir.scopes.push(Scope { name, parent: file, target: None, is_gpu: true })?;
    let (arguments, carried, indices) = (Values::default(), Values::default(), Pool::new(setting.heap));
    let mut writer = Writer { out, terms, kernel, copies, copy_count, positions, values, arguments, indices, carried };

    let mut function = writer.begin_kernel(walk)?;
    let is_guarded = writer.find_invocation()?;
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
    fn copier(&mut self) -> Result<Copier<'_, 'w, 'a>> {
        *self.copy_count += 1;
        Copier::new(&mut self.out, self.copies, *self.copy_count, self.kernel.invocations.is_none())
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
        for (term, Parameter { binding, offset, elements, .. }) in parameters() {
            let element = self.out.ty(terms.ty(term))?;
            types.set(
                binding,
                if offset.is_some() {
                    self.out.memref(&[DYNAMIC], Type::I8)?
                } else {
                    self.out.memref(&[elements.into()], element)?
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

    fn scalar_argument(&mut self, n: u32) -> Result<Value> {
        self.out.add(OpKind::IndexCastUI, &[self.arguments.nth(self.kernel.bindings + n)], &[Type::INDEX])
    }

    fn on_indices(&mut self, kind: OpKind, left: Value, right: Value) -> Result<Value> {
        self.out.add(kind, &[left, right], &[Type::INDEX])
    }

    fn with_number(&mut self, kind: OpKind, left: Value, right: i64) -> Result<Value> {
        self.out.number(right).and_then(|right| self.on_indices(kind, left, right))
    }

    fn below(&mut self, index: Value, size: i64) -> Result<Value> {
        let size = self.out.number(size)?;
        self.out.add_with(OpKind::CmpI, CmpIPredicate::Ult as u64, &[index, size], Type::I1)
    }

    /// Computes the invocation's number. If some invocations have no work, it opens a branch that leaves them out.
    fn find_invocation(&mut self) -> Result<bool> {
        let Some(count) = self.kernel.invocations else { return Ok(false) };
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
        let is_guarded = row_length * i64::from(rows) > count;
        if is_guarded {
            let has_work = self.below(number, count)?;
            self.begin_branch(has_work)?;
        }
        Ok(is_guarded)
    }

    fn begin_branch(&mut self, condition: Value) -> Result {
        self.out.start(OpKind::If, &[condition], &[])?;
        self.out.builder.begin_region()?;
        self.out.builder.begin_block(&[]).map(drop)
    }

    fn end_region(&mut self, yielded: &[Value]) -> Result<Values> {
        self.out.add(OpKind::Yield, yielded, &[])?;
        self.out.builder.end_region()?;
        self.out.finish()
    }

    /// Lists the terms of some roots that are not listed yet. All that effects read comes before the first of them.
    fn list(&self, walk: &mut Walk, values: List<Term>, effects: List<Term>) -> Result<List<Term>> {
        let (terms, start) = (self.terms, walk.order.count());
        let (values, effects) = (terms.lists.list(values).iter(), terms.lists.list(effects).iter());
        let operands = effects.clone().flat_map(|&effect| terms.operands(effect));
        operands.chain(values).chain(effects).try_for_each(|&term| walk.visit(terms, term, Depends::ANYTHING))?;
        Ok(walk.order.since(start))
    }

    fn loops(&mut self, walk: &mut Walk) -> Result {
        let (terms, nest, none) = (self.terms, self.kernel.nest, List::default());
        walk.start();
        let before = self.list(walk, nest.initial, none)?;
        walk.order.list(before).iter().try_for_each(|&term| self.term(term))?;
        let (inside, mut carried, mut types) =
            (self.list(walk, nest.next, nest.effects)?, self.values_of(nest.initial)?, Pool::new(self.out.heap()));
        types.push(Type::INDEX)?;
        self.out.builder.ir.types_of(&*carried).try_for_each(|ty| types.push(ty))?;
        let is_ordered =
            |term| terms.depends(term).meets(Depends::ACCUMULATORS.with(Depends::WRITTEN).with(Depends::ASSERTIONS));
        let depth_of =
            |term| if is_ordered(term) { nest.serial.len } else { terms.depends(term).last_loop().unwrap_or(0) };
        for depth in 0..=nest.serial.len {
            walk.order
                .list(inside)
                .iter()
                .filter(|&&term| depth_of(term) == depth)
                .try_for_each(|&term| self.term(term))?;
            let Some(&size) = terms.ints.list(nest.serial).get(depth as usize) else { break };
            let bounds = [self.out.number(0)?, self.turns(size)?, self.out.number(1)?];
            self.out.start(OpKind::For, &bounds, types.get(1..).unwrap_or_default())?;
            carried.iter().try_for_each(|&value| self.out.builder.add_operand(value))?;
            self.out.builder.begin_region()?;
            let arguments = self.out.builder.begin_block(&types)?;
            self.indices.push(arguments.first)?;
            self.carried = Values { first: arguments.nth(1), count: arguments.count - 1 };
            carried.iter_mut().zip(self.carried.iter()).for_each(|(slot, value)| *slot = value);
        }
        carried = self.values_of(nest.next)?;
        for _ in 0..nest.serial.len {
            self.carried = self.end_region(&carried)?;
            carried.iter_mut().zip(self.carried.iter()).for_each(|(slot, value)| *slot = value);
        }
        let after = self.list(walk, none, self.kernel.stores)?;
        walk.order.list(after).iter().try_for_each(|&term| self.term(term))
    }

    /// The turns of a loop in this dispatch. The last round may have fewer.
    fn turns(&mut self, size: i64) -> Result<Value> {
        let Some(all) = self.kernel.nest.all_turns else { return self.out.number(size) };
        let (round, all) = (self.round()?, self.out.number(all)?);
        let done = self.with_number(OpKind::MulI, round, size)?;
        let left = self.on_indices(OpKind::SubI, all, done)?;
        self.with_number(OpKind::MinUI, left, size)
    }

    fn round(&mut self) -> Result<Value> {
        self.scalar_argument(self.kernel.scalars.wrapping_sub(1))
    }

    fn value(&self, term: Term) -> Value {
        self.values.at(self.positions.at(term.0))
    }

    fn values_of(&self, terms: List<Term>) -> Result<Pool<Value>> {
        let mut values = Pool::new(self.out.heap());
        self.terms.lists.list(terms).iter().try_for_each(|&term| values.push(self.value(term))).map(|()| values)
    }

    fn record(&mut self, term: Term, values: &[Value]) -> Result {
        self.positions.set(term.0, self.values.count());
        self.values.extend(values).map(drop)
    }

    /// Writes a term whose operands are written.
    fn term(&mut self, term: Term) -> Result {
        let (terms, node) = (self.terms, self.terms.node(term));
        self.out.span = terms.span(term);
        let operand = |n| self.value(terms.operand(term, n));
        let value = match node.operator {
            Operator::Parameter(_) => return Ok(()),
            Operator::Tensor(_) | Operator::Turn { .. } => {
                return Err(terms.reporter.internal("a symbol has reached a kernel"));
            }
            Operator::Undefined => self.out.ty(node.ty).and_then(|ty| self.out.add(OpKind::Poison, &[], &[ty]))?,
            Operator::Constant(bits) => self.out.add_with(OpKind::Constant, bits, &[], node.ty)?,
            Operator::Index { number, .. } => self.indices.at(number),
            Operator::Round { .. } => self.round()?,
            Operator::Accumulator(n) | Operator::Total(n) => self.carried.nth(n),
            Operator::Sum { .. } => self.sum(term)?,
            Operator::Quotient(divisor) => self.with_number(OpKind::DivUI, operand(0), divisor)?,
            Operator::Remainder(divisor) => self.with_number(OpKind::RemUI, operand(0), divisor)?,
            Operator::Clamp(last) => self.with_number(OpKind::MinUI, operand(0), last)?,
            Operator::Below(size) => self.below(operand(0), size)?,
            Operator::Load => {
                let (operands, ty) = ([operand(0), operand(1)], self.out.ty(node.ty)?);
                self.out.add(OpKind::Load, &operands, &[ty])?
            }
            Operator::Store => return self.store(term),
            Operator::View { shape, strides } => {
                self.view(node.ty, [operand(0), operand(1)], terms.ints.list(shape), terms.ints.list(strides))?
            }
            Operator::Assert(id) => {
                let (source, holds) = (self.out.setting.ir, operand(0));
                let message = self.out.builder.ir.names.intern(ops::Assert::of(source, source.op(id)).msg())?;
                self.out.span = source.spans.at(id);
                self.out.start(OpKind::Assert, &[holds], &[])?;
                return self.out.set("msg", AttrData::String(message)).and_then(|()| self.out.finish()).map(drop);
            }
            Operator::Apply { kind, attributes } => return self.apply(term, kind, attributes, &[node.ty]),
            Operator::ApplyMany { kind, attributes, results } => {
                return self.apply(term, kind, attributes, terms.types.list(results));
            }
            Operator::Excerpt(_) => return self.excerpt(term),
            Operator::Result(n) => self.values.at(self.positions.at(terms.operand(term, 0).0) + n),
        };
        self.record(term, &[value])
    }

    /// Adds what the outer loops know first, so that a driver can move that out of the inner ones. The constant comes
    /// last, so that the points of a tile share all the rest.
    fn sum(&mut self, term: Term) -> Result<Value> {
        let (terms, mut total) = (self.terms, None);
        for depth in 0..=self.kernel.nest.serial.len {
            for (addend, coefficient) in
                terms.addends(term).0.filter(|addend| terms.depends(addend.0).last_loop().unwrap_or(0) == depth)
            {
                let value = if coefficient == 1 {
                    self.value(addend)
                } else {
                    self.with_number(OpKind::MulI, self.value(addend), coefficient)?
                };
                total = Some(total.map_or(Ok(value), |total| self.on_indices(OpKind::AddI, total, value))?);
            }
        }
        match (total.or_internal(terms.reporter)?, terms.addends(term).1) {
            (total, 0) => Ok(total),
            (total, constant) => self.with_number(OpKind::AddI, total, constant),
        }
    }

    fn store(&mut self, term: Term) -> Result {
        let (terms, operands) = (self.terms, self.values_of(self.terms.node(term).operands)?);
        let (&[memory, address, condition], values) = operands.split_first_chunk().or_internal(terms.reporter)?;
        let is_guarded = terms.integer(terms.operand(term, 2)) != Some(1);
        if is_guarded {
            self.begin_branch(condition)?;
        }
        if let &[value] = values {
            self.out.add(OpKind::Store, &[value, memory, address], &[])?;
        } else {
            let (ir, element) = (&mut *self.out.builder.ir, terms.ty(terms.operand(term, 0)));
            let shape = ir.ints.intern(&[values.len() as i64])?;
            let ty = ir.intern_type(TypeData::Vector { shape, element })?;
            let word = self.out.add(OpKind::FromElements, values, &[ty])?;
            self.out.start(OpKind::VectorStore, &[word, memory, address], &[])?;
            self.out.set("alignment", AttrData::Number(4))?;
            self.out.finish()?;
        }
        if is_guarded { self.end_region(&[]).map(drop) } else { Ok(()) }
    }

    /// A memref of the type that an excerpt expects. For a tensor, any memref of its shape will do.
    fn view(&mut self, expected: Type, [memory, offset]: [Value; 2], shape: &[i64], strides: &[i64]) -> Result<Value> {
        let (expected, ir) = (self.out.ty(expected)?, &mut *self.out.builder.ir);
        let layout = Some(Strided { strides: ir.ints.intern(strides)?, offset: DYNAMIC });
        let memref = ir.memref(expected).unwrap_or(MemRef {
            shape: ir.ints.intern(shape)?,
            element: ir.element(expected),
            layout,
            space: Space::Default,
        });
        let (ty, (stated_strides, stated_offset)) =
            (ir.intern_type(TypeData::MemRef(MemRef { space: Space::Default, ..memref }))?, ir.strides(memref));
        let stated = [
            ("static_offsets", ir.ints.intern(&[stated_offset])?),
            ("static_sizes", memref.shape),
            ("static_strides", ir.ints.intern(&stated_strides)?),
        ];
        let mut operands = Pool::new(self.out.heap());
        operands.push(memory)?;
        if stated_offset == DYNAMIC {
            operands.push(offset)?;
        }
        let entries =
            self.terms.collect(self.out.builder.ir.shape(ty).iter().copied())?.into_iter().chain(stated_strides);
        for (_, &actual) in entries.zip(shape.iter().chain(strides)).filter(|&(entry, _)| entry == DYNAMIC) {
            operands.push(self.out.number(actual)?)?;
        }
        self.out.start(OpKind::ReinterpretCast, &operands, &[ty])?;
        stated.into_iter().try_for_each(|(name, list)| self.out.set(name, AttrData::Ints(list)))?;
        let view = self.out.finish()?.first;
        if memref.space == Space::Default {
            Ok(view)
        } else {
            self.out.add(OpKind::MemorySpaceCast, &[view], &[expected])
        }
    }

    fn apply(&mut self, term: Term, kind: OpKind, attributes: List<Attribute>, results: &[Type]) -> Result {
        self.out.start(kind, &[], &[])?;
        self.terms
            .operands(term)
            .iter()
            .try_for_each(|&operand| self.out.builder.add_operand(self.values.at(self.positions.at(operand.0))))?;
        results.iter().try_for_each(|&ty| self.out.ty(ty).and_then(|ty| self.out.builder.add_result(ty)))?;
        for &(slot, data) in self.terms.attributes.list(attributes) {
            let data = self.out.attribute(data, results.first().copied().unwrap_or(Type::NONE))?;
            self.out.builder.set_attribute(slot, data)?;
        }
        self.positions.set(term.0, self.values.count());
        self.out.finish()?.iter().try_for_each(|result| self.values.push(result))
    }

    fn excerpt(&mut self, term: Term) -> Result {
        let (terms, excerpt) = (self.terms, self.terms.excerpt(term).or_internal(self.terms.reporter)?);
        let (inputs, mut outputs) = (self.values_of(terms.node(term).operands)?, Pool::new(self.out.heap()));
        let mut copier = self.copier()?;
        terms
            .values
            .list(excerpt.inputs)
            .iter()
            .zip(inputs.iter())
            .try_for_each(|(&old, &new)| copier.map(old, new))?;
        copier.excerpt(&excerpt)?;
        terms
            .values
            .list(excerpt.outputs)
            .iter()
            .try_for_each(|&output| copier.look_up(output).and_then(|value| outputs.push(value)))?;
        self.record(term, &outputs)
    }
}
