//! The names of a function's values and blocks. Both may be used before they are defined.

use super::lexer::{Lexer, ValueUse};
use super::names::NameTable;
use super::value_names::ValueNames;
use crate::base::{Error, Failed, OrInternal, Pool, Result, Span, fail, pools};
use crate::ir::{BlockId, Builder, Ir, Type, Value, Values};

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
    first_value: Value,
    labels: u32,
    forward_uses: u32,
    label_uses: u32,
}

pools! {
    pub(super) struct Locals {
        values: ValueNames,
        labels: NameTable<Label>,
        forward_uses: Pool<ForwardUse>,
        label_uses: Pool<LabelUse>,
    }
}

impl Locals {
    /// Forgets the last function, in time that does not depend on the functions before it.
    pub fn start_function(&mut self, ir: &Ir) -> Result {
        self.labels.leave(0);
        self.forward_uses.clear();
        self.label_uses.clear();
        self.values.leave(ir, Value(0))
    }

    /// Forgets the values from `first` on, which the builder is about to roll back.
    pub fn abandon_function(&mut self, lexer: &Lexer, ir: &Ir, first: Value) {
        self.values.forget(lexer, ir, first);
    }

    pub fn enter_region(&self, ir: &Ir) -> RegionScope {
        RegionScope {
            first_value: ir.values.next(),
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
        self.labels.leave(scope.labels);
        self.values.leave(builder.ir, scope.first_value)
    }

    /// Gives names to values, of which there must be as many as the names are for.
    pub fn bind(&mut self, lexer: &Lexer, ir: &mut Ir, names: &[Binding], values: Values) -> Result {
        let mut named = 0u32;
        for &Binding { name, count } in names {
            let first = Value(values.first.0.wrapping_add(named));
            named = named.saturating_add(count);
            if named <= values.count {
                self.values.define(lexer, ir, name, Values { first, count })?;
            }
        }
        match names.first() {
            Some(first) if named != values.count => Err(wrong_count(lexer, first.name, named, values.count)),
            _ => Ok(()),
        }
    }

    /// The value that a name stands for, or a placeholder if it is not defined yet.
    pub fn value(&mut self, lexer: &Lexer, builder: &mut Builder, used: ValueUse) -> Result<Value> {
        match self.values.find(lexer, builder.ir, used.name) {
            Some(first) if used.number == 0 => Ok(first),
            Some(first) => numbered_result(lexer, builder.ir, first, used),
            None => self.use_forward(builder, used),
        }
    }

    #[cold]
    fn use_forward(&mut self, builder: &mut Builder, used: ValueUse) -> Result<Value> {
        let placeholder = builder.placeholder(Type::INDEX)?;
        self.forward_uses.push(ForwardUse { used, placeholder, ..ForwardUse::default() }).map(|()| placeholder)
    }

    /// Checks a value against the type that the text gives for it, from `start` on.
    pub fn check_type(&mut self, lexer: &Lexer, ir: &mut Ir, value: Value, ty: Type, start: u32) -> Result {
        match ir.values.get(value.0 as usize) {
            Some(defined) if defined.ty == ty && defined.block != BlockId::NONE => Ok(()),
            _ => self.type_forward_use(lexer, ir, value, ty, start),
        }
    }

    /// Gives a placeholder its type. Any other value that comes here has the wrong one.
    #[cold]
    fn type_forward_use(&mut self, lexer: &Lexer, ir: &mut Ir, placeholder: Value, ty: Type, start: u32) -> Result {
        if ir.values.at(placeholder).block != BlockId::NONE {
            return Err(wrong_type(lexer, ir, placeholder, ty, lexer.since(start)));
        }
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

    /// Resolves a use if its name is in scope. A region around this one may still define it, unless there is none.
    fn resolve_forward_use(&mut self, lexer: &Lexer, builder: &mut Builder, index: u32) -> Result {
        let forward = self.forward_uses.at(index);
        if forward.is_resolved {
            return Ok(());
        }
        let (name, written) = (forward.used.name, builder.ir.type_of(forward.placeholder));
        let first = self.values.find(lexer, builder.ir, name);
        match first.map(|first| numbered_result(lexer, builder.ir, first, forward.used)).transpose()? {
            Some(value) if forward.is_typed && written != builder.ir.type_of(value) => {
                Err(wrong_type(lexer, builder.ir, value, written, name))
            }
            Some(value) => {
                self.forward_uses.set(index, ForwardUse { is_resolved: true, ..forward });
                builder.resolve(forward.placeholder, value)
            }
            None if builder.depth() == 1 => Err(self.values.undefined(lexer, builder.ir, name)),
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

/// `%name#number`, where `first` is the first of the values with that name.
#[cold]
fn numbered_result(lexer: &Lexer, ir: &Ir, first: Value, ValueUse { name, number }: ValueUse) -> Result<Value> {
    let definition = ir.value_span(first);
    let nth = |n| first.0.checked_add(n).map(Value).filter(|&value| ir.value_span(value) == definition);
    nth(number).ok_or_else(|| {
        let (reporter, count) = (lexer.reporter.on(name), (0..number).map_while(nth).count());
        let template = "`{}` has no result #{}: it has {} in all";
        let error = reporter.fail(Error::Invalid, template, &[&lexer.text(name), &number, &count]);
        reporter.note(definition, "defined here", &[]);
        error
    })
}

#[cold]
fn wrong_count(lexer: &Lexer, name: Span, named: u32, given: u32) -> Failed {
    let template = "the names are for {} values, but the operation gives {}";
    lexer.reporter.on(name).fail(Error::Invalid, template, &[&named, &given])
}

#[cold]
fn wrong_type(lexer: &Lexer, ir: &Ir, value: Value, written: Type, place: Span) -> Failed {
    let name = ir.value_span(value);
    let error = lexer.reporter.on(place).fail(
        Error::Invalid,
        "`{}` is used as `{}`, but its type is `{}`",
        &[&lexer.text(name), &ir.spell(written), &ir.spell(ir.type_of(value))],
    );
    lexer.reporter.note(name, "defined here", &[]);
    error
}
