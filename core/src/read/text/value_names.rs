//! Finds a value by its name. The IR keeps each value's name, so the table holds only the value.

use super::lexer::Lexer;
use super::names::{redefined, undefined};
use super::token::expected_operations;
use crate::base::{Failed, Index, Pool, Result, Span, pools, same_text};
use crate::ir::{Ir, Value, Values};

/// A table that has come this far is that of one long function.
const MANY_NAMES: usize = 800;

pools! {
    pub(super) struct ValueNames {
        /// The latest value with each name, which may be out of scope.
        latest: Index,
        /// The values that are out of scope, as rising ranges. Those of one region are consecutive.
        closed: Pool<(Value, Value)>,
    }
}

impl ValueNames {
    /// Takes all values from `first` on out of scope.
    pub fn leave(&mut self, ir: &Ir, mut first: Value) -> Result {
        while let Some(&(start, _)) = self.closed.last().filter(|&&(_, end)| end >= first) {
            first = first.min(start);
            self.closed.pop();
        }
        self.closed.push((first, ir.values.next()))
    }

    /// The value in scope that has a name.
    pub fn find(&self, lexer: &Lexer, ir: &Ir, name: Span) -> Option<Value> {
        let text = lexer.text(name);
        let latest = self.latest.find(self.latest.hash_text(text), |value| is_named(lexer, ir, Value(value), text))?;
        is_in_scope(&self.closed, Value(latest)).then_some(Value(latest))
    }

    /// Gives a name to one or more values, unless it stands for another.
    pub fn define(&mut self, lexer: &Lexer, ir: &mut Ir, name: Span, values: Values) -> Result {
        if self.latest.len() == MANY_NAMES {
            self.make_room(lexer)?;
        }
        let (text, first) = (lexer.text(name), values.first.0);
        let has_name = |other| is_named(lexer, ir, Value(other), text);
        if let Some(latest) = self.latest.find_or_insert(self.latest.hash_text(text), has_name, first)? {
            if is_in_scope(&self.closed, Value(*latest)) {
                return Err(redefined(lexer, name, ir.value_span(Value(*latest))));
            }
            *latest = first;
        }
        values.iter().try_for_each(|value| ir.name_value(value, name))
    }

    /// Grows the table once for the rest of the text, and not step by step.
    #[cold]
    fn make_room(&mut self, lexer: &Lexer) -> Result {
        self.latest.reserve(expected_operations(lexer.rest()))
    }

    /// Forgets the values from `first` on, before the IR gives their numbers to others.
    #[cold]
    pub fn forget(&mut self, lexer: &Lexer, ir: &Ir, first: Value) {
        for value in first.0..ir.values.next().0 {
            self.latest.remove(self.latest.hash_text(lexer.text(ir.value_span(Value(value)))), value);
        }
        self.closed.clear();
    }

    /// Refuses a name that is not in scope, and suggests one that is.
    #[cold]
    pub fn undefined(&self, lexer: &Lexer, ir: &Ir, name: Span) -> Failed {
        let (mut next, mut closed) = (ir.values.next(), &*self.closed);
        let in_scope = core::iter::from_fn(|| {
            if let [earlier @ .., (start, end)] = closed
                && *end == next
            {
                (next, closed) = (*start, earlier);
            }
            next = Value(next.0.checked_sub(1)?);
            Some(ir.value_span(next))
        });
        undefined(lexer, "value", name, &mut { in_scope })
    }
}

fn is_named(lexer: &Lexer, ir: &Ir, value: Value, name: &[u8]) -> bool {
    same_text(lexer.text(ir.value_span(value)), name)
}

fn is_in_scope(closed: &[(Value, Value)], value: Value) -> bool {
    match closed {
        [.., (_, end)] if value < *end => {
            let nearest = closed.get(closed.partition_point(|&(_, end)| end <= value));
            nearest.is_none_or(|&(start, _)| value < start)
        }
        _ => true,
    }
}
