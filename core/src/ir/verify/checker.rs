//! Looks at one operation, and words what is wrong with it.

use crate::base::{Error, Failed, OrInternal, PerDimension, Reporter, Result, Sentence, Show, Sink, Span, write};
use crate::ir::{Function, Ir, MemRef, Op, OpId, ScopeId, Size, Symbol, Type, TypeData, Value, ValueData};

#[derive(Clone, Copy)]
pub(crate) struct Checker<'ir> {
    pub ir: &'ir Ir,
    pub op: &'ir Op,
    /// Where its symbols are looked up.
    pub scope: ScopeId,
    pub reporter: &'ir Reporter,
    /// `None` while the function itself is checked, which `op` then stands for.
    id: Option<OpId>,
    function: Span,
}

impl<'ir> Checker<'ir> {
    pub fn of_function(ir: &'ir Ir, function: &Function, reporter: &'ir Reporter) -> Self {
        Self { ir, op: &Op::EMPTY, scope: function.scope, reporter, id: None, function: function.span }
    }

    /// A checker of another operation in the same function.
    pub fn at(&self, id: OpId) -> Self {
        Self { op: self.ir.op(id), id: Some(id), ..*self }
    }

    /// The reporter, with the operation as the place of any refusal.
    pub fn reporter_here(&self) -> &'ir Reporter {
        self.reporter.on(self.id.map_or(self.function, |id| self.ir.spans.at(id)))
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.ir.type_of(value)
    }

    pub fn shape(&self, value: Value) -> &'ir [i64] {
        self.ir.shape(self.type_of(value))
    }

    pub fn element(&self, value: Value) -> Type {
        self.ir.element(self.type_of(value))
    }

    /// The type of a value whose constraint makes it a memref.
    pub fn memref(&self, value: Value) -> Result<&'ir MemRef> {
        self.ir.memref(self.type_of(value)).or_internal(self.reporter)
    }

    /// Refuses the operation. The template goes on from its name.
    #[cold]
    pub fn fail(&self, template: &str, arguments: &[&dyn Show]) -> Failed {
        let (ir, reporter) = (self.ir, self.reporter_here());
        let name = if self.id.is_some() { ir.op_name(self.op) } else { "func" };
        // The operation may well be valid on a type whose parts are not known here.
        let mut types = ir.types_of(ir.operands(self.op)).chain(ir.types_of(self.op.results()));
        match types.find(|&ty| matches!(ir.ty(ty), TypeData::Opaque(_)) && !ir.is_async_token(ty)) {
            Some(ty) => reporter.fail(Error::Unsupported, "`{}` cannot be lowered on `{}`", &[&name, &ir.spell(ty)]),
            None => reporter.fail(Error::Invalid, "`{}` {}", &[&name, &Sentence(template, arguments)]),
        }
    }

    pub fn require(&self, holds: bool, rule: &str) -> Result {
        if holds { Ok(()) } else { Err(self.fail(rule, &[])) }
    }

    /// Refuses an operand or a result for not being what is `expected`.
    #[cold]
    pub fn mismatch(&self, value: Value, expected: &dyn Show) -> Failed {
        let ValueData { ty, definition, .. } = self.ir.values.at(value);
        let (role, n) = match self.ir.operands(self.op).iter().position(|&operand| operand == value) {
            Some(n) => ("operand", n as u32),
            None => ("result", value.0.wrapping_sub(self.op.first_result.0)),
        };
        let error = self.fail("expects {} as {} {}, found `{}`", &[expected, &role, &n, &self.ir.spell(ty)]);
        if definition != OpId::NONE && Some(definition) != self.id {
            self.reporter.note(self.ir.spans.at(definition), "the operand is defined here", &[]);
        }
        error
    }

    /// Refuses the operation for naming a symbol that the program lacks.
    #[cold]
    pub fn undefined(&self, what: &str, symbol: Symbol) -> Failed {
        self.fail("names `@{}`, but there is no such {}", &[&self.ir.name(symbol.name), &what])
    }

    pub fn counts(&self, what: &str, found: usize, expected: usize) -> Result {
        if found == expected {
            return Ok(());
        }
        Err(self.fail("expects {} {}{}, found {}", &[&expected, &what, &if expected == 1 { "" } else { "s" }, &found]))
    }

    pub fn has_type(&self, value: Value, ty: Type) -> Result {
        if self.type_of(value) == ty {
            return Ok(());
        }
        Err(self.mismatch(value, &Sentence("`{}`", &[&self.ir.spell(ty)])))
    }

    /// Checks that a value's sizes are those of the parts, one after another.
    pub fn has_shape(&self, value: Value, parts: &[&[i64]]) -> Result {
        let mut sizes = PerDimension::new();
        let fits = parts.iter().all(|part| part.iter().all(|&size| sizes.push(size).is_ok()));
        if fits && *sizes == *self.shape(value) {
            return Ok(());
        }
        Err(self.mismatch(value, &Sentence("the shape [{}]", &[&Sizes(&sizes)])))
    }

    pub fn has_shape_of(&self, value: Value, other: Value) -> Result {
        self.has_shape(value, &[self.shape(other)])
    }

    /// Checks that two lists of types are the same.
    pub fn agree(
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
                    return self.counts(what, found, n + usize::from(other.is_some()) + expected.count());
                }
            }
        }
    }
}

struct Sizes<'a>(&'a [i64]);

impl Show for Sizes<'_> {
    fn show(&self, out: &mut dyn Sink) {
        for (n, &size) in self.0.iter().enumerate() {
            write(out, if n == 0 { "{}" } else { ", {}" }, &[&Size(size)]);
        }
    }
}
