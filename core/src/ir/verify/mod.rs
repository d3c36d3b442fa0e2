//! The lowering's only guard: whatever passes here is well formed.

mod dominance;
mod elementwise;
mod memory;
mod regions;
mod signature;
mod vector;

use super::*;
use crate::base::{
    Error, Failed, Limits, PerDimension, Pool, Reporter, Result, Sentence, Show, Sink, fail, pools, write,
};

pools! {
    /// The verifier's working memory.
    pub(crate) struct Scratch {
        /// Operations that name a symbol or a resource, which may be defined later than they are.
        references: Pool<(FunctionId, OpId)>,
        graph: dominance::Graph,
    }
}

/// Checks a function whose body is the last in `ir`, and which is about to be appended to it.
///
/// `in_order` says that each value was defined before its uses, in a region of one block around them.
pub(crate) fn body(
    ir: &Ir,
    function: &Function,
    in_order: bool,
    scratch: &mut Scratch,
    limits: &Limits,
    reporter: &Reporter,
) -> Result {
    let mut checker = Checker { ir, reporter, op: &Op::NONE, id: OpId::NONE };
    reporter.at.set(function.span);
    checker.function_blocks(function)?;
    checker.id = ir.blocks.at(function.body).first_op;
    while let Some(id) = next_unusual(ir, checker.id) {
        (checker.op, checker.id) = (ir.op(id), id);
        checker.operation()?;
        if matches!(checker.op.kind, OpKind::Constant | OpKind::Call | OpKind::GetGlobal) {
            scratch.references.push((ir.functions.next(), id))?;
        }
        checker.id.0 += 1;
    }
    if in_order { Ok(()) } else { scratch.graph.check(ir, function.body, limits, reporter) }
}

/// Passes over the commonest operations while they are right. All else is left to the [`Checker`].
#[inline(never)]
fn next_unusual(ir: &Ir, mut id: OpId) -> Option<OpId> {
    loop {
        let op = ir.ops.get(id.0 as usize)?;
        let (operands, result) = (ir.operands.list(op.operands), ir.type_of(op.first_result));
        let is_right = match (op.kind, operands, op.result_count) {
            (OpKind::Constant, [], 1) => Domain::Any.has(result),
            (OpKind::Load, [memref, indices @ ..], 1) => accesses(ir, *memref, indices, result),
            (OpKind::Store, [value, memref, indices @ ..], 0) => accesses(ir, *memref, indices, ir.type_of(*value)),
            // A terminator's operands are checked with its block.
            (OpKind::Yield | OpKind::Return | OpKind::GpuReturn, _, 0) | (OpKind::Barrier, [], 0) => true,
            (kind, _, 1) => match kind.row().form {
                Form::Same(count) => {
                    operands.len() == count.into()
                        && operands.iter().all(|&operand| ir.type_of(operand) == result)
                        && kind.row().domain.has(result)
                }
                Form::Axis => operands.is_empty() && result == Type::INDEX,
                _ => false,
            },
            _ => false,
        };
        if !is_right || op.blocks != BlockId::NONE {
            return Some(id);
        }
        id.0 += 1;
    }
}

fn accesses(ir: &Ir, memref: Value, indices: &[Value], element: Type) -> bool {
    matches!(ir.types.at(ir.type_of(memref)), TypeData::MemRef(memref) if memref.element == element && memref.shape.len as usize == indices.len())
        && indices.iter().all(|&index| ir.type_of(index) == Type::INDEX)
}

/// Checks one operation that has no successors, ahead of the rest of its function.
pub(crate) fn operation(ir: &Ir, id: OpId, reporter: &Reporter) -> Result {
    Checker { ir, reporter, op: ir.op(id), id }.operation()
}

/// Checks what needs the whole program: calls, globals and the sizes of constants. A fault becomes a defect.
pub(crate) fn references(ir: &mut Ir, scratch: &Scratch, bytes: &mut Pool<u8>, reporter: &Reporter) -> Result {
    for id in (0..ir.globals.next().0).map(GlobalId) {
        let global = ir.globals.at(id);
        if let (None, Some(initial)) = (global.defect, global.initial) {
            let defect =
                ir.defer(elements(ir, ir.attr(initial), global.ty, reporter.on(global.span)), bytes, reporter)?;
            ir.globals.edit(id, |global| global.defect = defect);
        }
    }
    for &(owner, id) in scratch.references.iter() {
        let function = ir.functions.at(owner);
        if function.defect.is_none() {
            let outcome = Checker { ir, reporter, op: ir.op(id), id }.reference(function.scope);
            let defect = ir.defer(outcome, bytes, reporter)?;
            ir.functions.edit(owner, |function| function.defect = defect);
        }
    }
    Ok(())
}

/// Checks that a dense value or a resource has the bytes of one element of `ty`, or of all.
fn elements(ir: &Ir, value: AttrData, ty: Type, reporter: &Reporter) -> Result {
    let Some(found) = ir.dense(value).map(|bytes| bytes.len() as u64) else { return Ok(()) };
    let element = if matches!(ir.ty(ty), TypeData::Complex(_)) { ty } else { ir.element(ty) };
    let scalar = ir.element(element);
    let one = u64::from(AttrData::dense_bytes(bits(scalar))) * if scalar == element { 1 } else { 2 };
    let all = one.saturating_mul(count(ir.shape(ty)) as u64);
    if found == all || found == one && matches!(value, AttrData::Dense(_)) {
        return Ok(());
    }
    fail!(reporter, Invalid, "`{}` needs {} bytes of data, found {}", ir.spell(ty), all, found)
}

/// The width of a scalar, 64 for an `index`, and 0 for any other type.
pub(crate) fn bits(ty: Type) -> u32 {
    ty.bits(64)
}

/// The elements of a shape, or [`DYNAMIC`].
pub(crate) fn count(shape: &[i64]) -> i64 {
    shape.iter().fold(1, |count, &size| times(count, size))
}

/// Looks at one operation.
struct Checker<'a> {
    ir: &'a Ir,
    reporter: &'a Reporter,
    op: &'a Op,
    id: OpId,
}

impl<'a> Checker<'a> {
    fn operation(&self) -> Result {
        if self.op.blocks != BlockId::NONE && !self.op.kind.has_regions() {
            return self.require(false, "cannot have a region");
        }
        match self.op.kind.row().form {
            Form::Custom | Form::Axis => self.signature().and_then(|()| self.own_rules()),
            form => self.elementwise(form),
        }
    }

    #[inline(never)]
    fn own_rules(&self) -> Result {
        use OpKind::*;
        match self.op.kind {
            Yield => Ok(()),
            kind if kind.has_regions() => self.regions(),
            Branch | CondBranch | Switch => self.successors(),
            ThreadId | BlockId | BlockDim | GridDim | GlobalId | Barrier | GpuReturn => Ok(()),
            _ => self.scalar_rules().and_then(|()| self.memory_rules()).and_then(|()| self.vector_rules()),
        }
    }

    fn reference(&self, scope: ScopeId) -> Result {
        let (ir, symbol) = (self.ir, self.ir.symbol(self.op));
        let missing = |what: &str| self.fail("names `@{}`, but there is no such {}", &[&ir.name(symbol.name), &what]);
        match self.op.kind {
            OpKind::Call => {
                let callee = ir.functions.at(ir.find_function(scope, symbol).ok_or_else(|| missing("function"))?);
                if !callee.has_signature {
                    return Ok(());
                }
                let inputs = ir.type_lists.list(callee.inputs).iter().copied();
                let results = ir.type_lists.list(callee.results).iter().copied();
                self.agree("argument", &mut self.operands_from(0), &mut { inputs })
                    .and_then(|()| self.agree("result", &mut self.results(), &mut { results }))
                    .inspect_err(|_| self.reporter.note(callee.span, "the function is defined here", &[]))
            }
            OpKind::GetGlobal => {
                let global = ir.globals.at(ir.find_global(scope, symbol).ok_or_else(|| missing("global"))?);
                if global.defect.is_some() { Ok(()) } else { self.result_is(0, global.ty) }
            }
            _ => {
                let value = ir.attribute(self.op, Key::Value).unwrap_or_default();
                elements(ir, value, self.result(0), self.reporter.on(ir.spans.at(self.id)))
            }
        }
    }

    fn value(&self, n: usize) -> Value {
        self.ir.operands(self.op).get(n).copied().unwrap_or_default()
    }

    fn operand(&self, n: usize) -> Type {
        self.type_of(self.value(n))
    }

    fn operand_count(&self) -> usize {
        self.op.operands.len as usize
    }

    fn operands_from(&self, n: usize) -> Types<'a> {
        Types { ir: self.ir, listed: self.ir.operands(self.op).get(n..).unwrap_or_default().iter(), numbered: 0..0 }
    }

    fn result(&self, n: u32) -> Type {
        self.type_of(self.op.results().nth(n))
    }

    #[inline(never)]
    fn types(&self, values: Values) -> Types<'a> {
        Types { ir: self.ir, listed: [].iter(), numbered: values.first.0..values.first.0.wrapping_add(values.count) }
    }

    #[inline(never)]
    fn results(&self) -> Types<'a> {
        self.types(self.op.results())
    }

    fn ty(&self, ty: Type) -> TypeData {
        self.ir.ty(ty)
    }

    fn shape(&self, ty: Type) -> &'a [i64] {
        self.ir.shape(ty)
    }

    fn element(&self, ty: Type) -> Type {
        self.ir.element(ty)
    }

    fn ints(&self, key: Key) -> &'a [i64] {
        self.ir.ints(self.op, key)
    }

    /// Refuses the operation. The template goes on from its name.
    #[cold]
    #[inline(never)]
    fn fail(&self, template: &str, arguments: &[&dyn Show]) -> Failed {
        let reporter = if self.id == OpId::NONE { self.reporter } else { self.reporter.on(self.ir.spans.at(self.id)) };
        let name = if self.id == OpId::NONE { "func" } else { self.op.kind.name() };
        // The operation may well be valid on a type whose parts are not known here.
        let mut types = self.operands_from(0).chain(self.results());
        match types.find(|&ty| matches!(self.ty(ty), TypeData::Opaque(_))) {
            Some(ty) => {
                reporter.fail(Error::Unsupported, "`{}` cannot be lowered on `{}`", &[&name, &self.ir.spell(ty)])
            }
            None => reporter.fail(Error::Invalid, "`{}` {}", &[&name, &Sentence(template, arguments)]),
        }
    }

    fn require(&self, holds: bool, rule: &str) -> Result {
        if holds { Ok(()) } else { Err(self.fail(rule, &[])) }
    }

    /// Refuses an operand or a result for not being what is `expected`.
    #[cold]
    #[inline(never)]
    fn mismatch(&self, value: Value, expected: &dyn Show) -> Failed {
        let ValueData { ty, definition } = self.ir.values.at(value);
        let (role, n) = match self.ir.operands(self.op).iter().position(|&operand| operand == value) {
            Some(n) => ("operand", n as u32),
            None => ("result", value.0.wrapping_sub(self.op.first_result.0)),
        };
        let error = self.fail("expects {} as {} {}, found `{}`", &[expected, &role, &n, &self.ir.spell(ty)]);
        if definition != self.id {
            self.reporter.note(self.ir.spans.at(definition), "the operand is defined here", &[]);
        }
        error
    }

    fn type_of(&self, value: Value) -> Type {
        self.ir.type_of(value)
    }

    fn has_type(&self, value: Value, ty: Type) -> Result {
        if self.type_of(value) == ty { Ok(()) } else { Err(self.wrong_type(value, ty)) }
    }

    #[cold]
    #[inline(never)]
    fn wrong_type(&self, value: Value, ty: Type) -> Failed {
        self.mismatch(value, &Sentence("`{}`", &[&self.ir.spell(ty)]))
    }

    fn result_is(&self, n: u32, ty: Type) -> Result {
        self.has_type(self.op.results().nth(n), ty)
    }

    /// Checks that a value has this shape.
    fn has_shape(&self, value: Value, mut shape: &mut dyn Iterator<Item = i64>) -> Result {
        let mut sizes = PerDimension::new();
        let fits = (&mut shape).all(|size| sizes.push(size).is_ok());
        if fits && *sizes == *self.shape(self.type_of(value)) {
            return Ok(());
        }
        Err(self.mismatch(value, &Sentence("the shape [{}]", &[&Sizes(&sizes)])))
    }

    fn shaped_like(&self, value: Value, ty: Type) -> Result {
        self.has_shape(value, &mut self.shape(ty).iter().copied())
    }

    /// Checks that two lists of types are the same.
    fn agree(
        &self,
        what: &str,
        found: &mut dyn Iterator<Item = Type>,
        expected: &mut dyn Iterator<Item = Type>,
    ) -> Result {
        let mut n = 0usize;
        loop {
            match (found.next(), expected.next()) {
                (None, None) => return Ok(()),
                (Some(found), Some(expected)) if found == expected => n += 1,
                (Some(found), Some(expected)) => {
                    let (found, expected) = (self.ir.spell(found), self.ir.spell(expected));
                    return Err(self.fail("expects `{}` as {} {}, found `{}`", &[&expected, &what, &n, &found]));
                }
                (one, other) => {
                    let found = n + usize::from(one.is_some()) + found.count();
                    return Err(self.miscount(what, found, n + usize::from(other.is_some()) + expected.count()));
                }
            }
        }
    }

    #[cold]
    fn miscount(&self, what: &str, found: usize, expected: usize) -> Failed {
        self.fail("expects {} {}{}, found {}", &[&expected, &what, &if expected == 1 { "" } else { "s" }, &found])
    }

    fn counts(&self, what: &str, found: usize, expected: usize) -> Result {
        if found == expected { Ok(()) } else { Err(self.miscount(what, found, expected)) }
    }
}

/// The types of some values.
struct Types<'a> {
    ir: &'a Ir,
    listed: core::slice::Iter<'a, Value>,
    numbered: core::ops::Range<u32>,
}

impl Iterator for Types<'_> {
    type Item = Type;

    fn next(&mut self) -> Option<Type> {
        self.listed.next().copied().or_else(|| self.numbered.next().map(Value)).map(|value| self.ir.type_of(value))
    }
}

struct Sizes<'a>(&'a [i64]);

impl Show for Sizes<'_> {
    fn show(&self, out: &mut dyn Sink) {
        for (n, &size) in self.0.iter().enumerate() {
            write(out, if n == 0 { "{}" } else { ", {}" }, &[&types::Size(size)]);
        }
    }
}
