//! The names of a function's values and blocks. Both may be used before they are defined.

use super::lexer::{Lexer, ValueUse};
use super::names::NameTable;
use crate::base::{Error, Failed, OrInternal, Pool, Result, Span, fail, pools};
use crate::ir::{BlockId, Builder, Ir, Type, Value, ValueData, Values};

/// A name that is about to stand for so many values.
#[derive(Clone, Copy, Default)]
pub(super) struct Binding {
    pub name: Span,
    pub count: u32,
}

#[derive(Clone, Copy, Default)]
struct Label {
    /// The block's number in its region.
    number: u32,
    arguments: u32,
}

/// A use of a value that comes before its definition.
#[derive(Clone, Copy, Default)]
struct ForwardUse {
    used: ValueUse,
    placeholder: Value,
    /// Whether the text gave its type. Until then it counts as an `index`, as most operands without one are.
    is_typed: bool,
    is_resolved: bool,
}

#[derive(Clone, Copy)]
struct LabelUse {
    name: Span,
    /// The builder's key for the successor.
    successor: u32,
    /// How many operands go to it, if the text shows that here.
    operands: Option<u32>,
}

/// Where a region's names and uses start.
#[derive(Clone, Copy, Default)]
pub(super) struct RegionScope {
    values: u32,
    labels: u32,
    forward_uses: u32,
    label_uses: u32,
}

pools! {
    pub(super) struct Locals {
        values: NameTable<Values>,
        labels: NameTable<Label>,
        forward_uses: Pool<ForwardUse>,
        label_uses: Pool<LabelUse>,
    }
}

impl Locals {
    /// Forgets the last function, in time that does not depend on the functions before it.
    pub fn start_function(&mut self) {
        self.values.leave(0);
        self.labels.leave(0);
        self.forward_uses.clear();
        self.label_uses.clear();
    }

    pub fn enter_region(&self) -> RegionScope {
        RegionScope {
            values: self.values.mark(),
            labels: self.labels.mark(),
            forward_uses: self.forward_uses.count(),
            label_uses: self.label_uses.count(),
        }
    }

    /// Resolves what the region used before defining it, and forgets its names.
    pub fn leave_region(&mut self, lexer: &Lexer, builder: &mut Builder, scope: RegionScope) -> Result {
        self.resolve_labels(lexer, builder, scope)?;
        for index in scope.forward_uses..self.forward_uses.count() {
            self.resolve_forward_use(lexer, builder, index)?;
        }
        self.values.leave(scope.values);
        self.labels.leave(scope.labels);
        Ok(())
    }

    /// Gives names to values, of which there must be as many as the names are for.
    pub fn bind(&mut self, lexer: &Lexer, ir: &mut Ir, names: &[Binding], values: Values) -> Result {
        let mut named = 0u32;
        for &Binding { name, count } in names {
            let first = Value(values.first.0.wrapping_add(named));
            self.values.define(lexer, name, Values { first, count }, 0)?;
            let start = named;
            named = named.saturating_add(count);
            (start..named.min(values.count)).try_for_each(|n| ir.name_value(values.nth(n), name))?;
        }
        match names.first() {
            Some(first) if named != values.count => Err(wrong_count(lexer, first.name, named, values.count)),
            _ => Ok(()),
        }
    }

    /// The value that a name stands for, or a placeholder if it is not defined yet.
    #[inline(always)]
    pub fn value(&mut self, lexer: &Lexer, builder: &mut Builder, name: Span, number: u32) -> Result<Value> {
        self.look_up(lexer, name, number)?.map_or_else(|| self.use_forward(builder, ValueUse { name, number }), Ok)
    }

    #[cold]
    fn use_forward(&mut self, builder: &mut Builder, used: ValueUse) -> Result<Value> {
        let placeholder = builder.placeholder(Type::INDEX)?;
        self.forward_uses.push(ForwardUse { used, placeholder, ..ForwardUse::default() }).map(|()| placeholder)
    }

    /// Checks a value against the type that the text gives for it, from `start` on.
    pub fn check_type(&mut self, lexer: &Lexer, ir: &mut Ir, value: Value, ty: Type, start: u32) -> Result {
        match ir.values.at(value) {
            ValueData { block: BlockId::NONE, .. } => self.type_forward_use(lexer, ir, value, ty),
            defined if defined.ty == ty => Ok(()),
            _ => Err(self.wrong_type(lexer, ir, value, ty, lexer.since(start))),
        }
    }

    #[cold]
    fn type_forward_use(&mut self, lexer: &Lexer, ir: &mut Ir, placeholder: Value, ty: Type) -> Result {
        let index = self.forward_uses.binary_search_by_key(&placeholder, |forward| forward.placeholder);
        self.forward_uses.edit(index.ok().or_internal(lexer.reporter)? as u32, |forward| forward.is_typed = true);
        ir.values.edit(placeholder, |placeholder| placeholder.ty = ty);
        Ok(())
    }

    /// Names the block that is about to start.
    pub fn define_label(
        &mut self,
        lexer: &Lexer,
        name: Span,
        number: u32,
        arguments: u32,
        scope: RegionScope,
    ) -> Result {
        self.labels.define(lexer, name, Label { number, arguments }, scope.labels)
    }

    /// Gives the branch that is drafted a successor.
    pub fn add_successor(&mut self, builder: &mut Builder, name: Span, operands: Option<u32>) -> Result {
        self.label_uses.push(LabelUse { name, successor: builder.add_successor(0)?, operands })
    }

    #[inline(always)]
    fn look_up(&self, lexer: &Lexer, name: Span, number: u32) -> Result<Option<Value>> {
        match self.values.find(lexer, name, 0) {
            Some((values, _)) if number < values.count => Ok(Some(values.nth(number))),
            Some((values, definition)) => {
                Err(no_such_result(lexer, ValueUse { name, number }, values.count, definition))
            }
            None => Ok(None),
        }
    }

    #[cold]
    fn wrong_type(&self, lexer: &Lexer, ir: &Ir, value: Value, written: Type, place: Span) -> Failed {
        let Some(name) = self.values.name_of(|values| value.0.wrapping_sub(values.first.0) < values.count) else {
            return lexer.reporter.internal("an operand has no name");
        };
        let error = lexer.reporter.on(place).fail(
            Error::Invalid,
            "`{}` is used as `{}`, but its type is `{}`",
            &[&lexer.text(name), &ir.spell(written), &ir.spell(ir.type_of(value))],
        );
        lexer.reporter.note(name, "defined here", &[]);
        error
    }

    /// Resolves a use if its name is in scope. A region around this one may still define it, unless there is none.
    fn resolve_forward_use(&mut self, lexer: &Lexer, builder: &mut Builder, index: u32) -> Result {
        let forward = self.forward_uses.at(index);
        if forward.is_resolved {
            return Ok(());
        }
        let (name, written) = (forward.used.name, builder.ir.type_of(forward.placeholder));
        match self.look_up(lexer, name, forward.used.number)? {
            Some(value) if forward.is_typed && written != builder.ir.type_of(value) => {
                Err(self.wrong_type(lexer, builder.ir, value, written, name))
            }
            Some(value) => {
                self.forward_uses.set(index, ForwardUse { is_resolved: true, ..forward });
                builder.resolve(forward.placeholder, value)
            }
            None if builder.depth() == 1 => Err(self.values.undefined(lexer, "value", name, 0)),
            None => Ok(()),
        }
    }

    fn resolve_labels(&mut self, lexer: &Lexer, builder: &mut Builder, scope: RegionScope) -> Result {
        for &LabelUse { name, successor, operands } in self.label_uses.list(self.label_uses.since(scope.label_uses)) {
            let Some((Label { number, arguments }, definition)) = self.labels.find(lexer, name, scope.labels) else {
                return Err(self.labels.undefined(lexer, "block", name, scope.labels));
            };
            let reporter = lexer.reporter.on(name);
            if number == 0 {
                return fail!(reporter, Invalid, "nothing can branch to the first block of a region");
            } else if let Some(found) = operands.filter(|&found| found != arguments) {
                let template = "expected as many values as the block has arguments, {}, found {}";
                let refusal = fail!(reporter, Invalid, template, arguments, found);
                reporter.note(definition, "defined here", &[]);
                return refusal;
            }
            builder.set_successor(successor, number);
        }
        self.label_uses.truncate(scope.label_uses);
        Ok(())
    }
}

#[cold]
fn wrong_count(lexer: &Lexer, name: Span, named: u32, given: u32) -> Failed {
    let template = "the names are for {} values, but the operation gives {}";
    lexer.reporter.on(name).fail(Error::Invalid, template, &[&named, &given])
}

#[cold]
fn no_such_result(lexer: &Lexer, used: ValueUse, count: u32, definition: Span) -> Failed {
    let (reporter, name) = (lexer.reporter.on(used.name), lexer.text(used.name));
    let error =
        reporter.fail(Error::Invalid, "`{}` has no result #{}: it has {} in all", &[&name, &used.number, &count]);
    reporter.note(definition, "defined here", &[]);
    error
}
