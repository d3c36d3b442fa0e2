//! Affine maps and integer sets.

use super::lexer::{Lexer, ValueUse};
use super::names::redefined;
use crate::base::{Limits, Pool, Result, fail, pools};
use crate::ir::affine::{SYMBOL, Sums};
use crate::ir::{AffineMap, AffineStep as Step, Ir};

/// An operator that waits for its right side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Parenthesis,
    Binary(Step),
    Subtract,
    Negate,
}

impl Operator {
    const BINARY: [(&str, Self); 6] = [
        ("+", Self::Binary(Step::Add)),
        ("-", Self::Subtract),
        ("*", Self::Binary(Step::Mul)),
        ("mod", Self::Binary(Step::Mod)),
        ("floordiv", Self::Binary(Step::FloorDiv)),
        ("ceildiv", Self::Binary(Step::CeilDiv)),
    ];

    fn precedence(self) -> u8 {
        match self {
            Self::Parenthesis => 0,
            Self::Binary(Step::Add) | Self::Subtract => 1,
            Self::Binary(_) => 2,
            Self::Negate => 3,
        }
    }
}

/// A dimension or symbol, named in a map's head or by a value.
#[derive(Clone, Copy)]
struct Input {
    used: ValueUse,
    /// Its position among the dimensions, or among the symbols with [`SYMBOL`] added.
    number: u32,
}

impl Input {
    fn is_symbol(self) -> bool {
        self.number >= SYMBOL
    }
}

pools! {
    pub(super) struct Scratch {
        steps: Pool<Step>,
        sums: Sums,
        operators: Pool<Operator>,
        inputs: Pool<Input>,
    }
}

pub(super) struct AffineParser<'a, 's> {
    pub lexer: &'a mut Lexer<'s>,
    pub ir: &'a mut Ir,
    pub scratch: &'a mut Scratch,
}

impl AffineParser<'_, '_> {
    /// Takes `affine_map<…>`.
    pub fn map(&mut self) -> Result<AffineMap> {
        self.lexer.expect_words(&["affine_map", "<"])?;
        let map = self.bare_map()?;
        self.lexer.expect(b'>').map(|()| map)
    }

    /// Takes `(d0)[s0] -> (…)`.
    pub fn bare_map(&mut self) -> Result<AffineMap> {
        self.head("->")?;
        let results = self.results(b'(', false)?;
        self.finish(results)
    }

    /// Takes `affine_set<…>`.
    pub fn set(&mut self) -> Result<AffineMap> {
        self.lexer.expect_words(&["affine_set", "<"])?;
        self.head(":")?;
        let (mut items, mut constraints) = (self.lexer.list(b'(')?, 0);
        while self.lexer.next_item(&mut items)? {
            self.constraint()?;
            constraints += 1;
        }
        self.lexer.expect(b'>')?;
        self.finish(constraints)
    }

    /// Takes `[%i + symbol(%n), …]`, and appends the values that the map is applied to.
    pub fn subscripts(&mut self, operands: &mut Pool<ValueUse>) -> Result<AffineMap> {
        self.scratch.clear();
        let results = self.results(b'[', true)?;
        self.finish_with_operands(results, operands)
    }

    /// Takes `(%i, keyword(%j, 2), …)` as `subscripts` does, and appends the number of results in each item.
    pub fn grouped(
        &mut self,
        keyword: &str,
        operands: &mut Pool<ValueUse>,
        sizes: &mut Pool<i64>,
    ) -> Result<AffineMap> {
        self.scratch.clear();
        let (mut items, mut results) = (self.lexer.list(b'(')?, 0);
        while self.lexer.next_item(&mut items)? {
            let size =
                if self.lexer.eat_word(keyword) { self.results(b'(', true) } else { self.result(true).map(|()| 1) }?;
            sizes.push(size.into())?;
            results += size;
        }
        self.finish_with_operands(results, operands)
    }

    fn finish_with_operands(&mut self, results: u32, operands: &mut Pool<ValueUse>) -> Result<AffineMap> {
        for is_symbol in [false, true] {
            let mut inputs = self.scratch.inputs.iter().filter(|input| input.is_symbol() == is_symbol);
            inputs.try_for_each(|input| operands.push(input.used))?;
        }
        self.finish(results)
    }

    fn head(&mut self, separator: &str) -> Result {
        self.scratch.clear();
        self.declare_inputs(b'(', false)?;
        if self.lexer.peek() == b'[' {
            self.declare_inputs(b'[', true)?;
        }
        self.lexer.expect_word(separator)
    }

    fn declare_inputs(&mut self, open: u8, are_symbols: bool) -> Result {
        let mut items = self.lexer.list(open)?;
        while self.lexer.next_item(&mut items)? {
            let used = self.input_name()?;
            if let Some(earlier) = self.inputs_named(used).next() {
                return Err(redefined(self.lexer, used.name, earlier.used.name));
            }
            self.add_input(used, are_symbols)?;
        }
        Ok(())
    }

    fn input_name(&mut self) -> Result<ValueUse> {
        let start = self.lexer.offset();
        if !self.lexer.peek().is_ascii_alphabetic() && self.lexer.peek() != b'_' {
            return Err(self.lexer.expected(&"a dimension or symbol"));
        }
        self.lexer.word();
        Ok(ValueUse { name: self.lexer.since(start), number: 0 })
    }

    fn inputs_named(&self, used: ValueUse) -> impl Iterator<Item = Input> {
        self.scratch.inputs.iter().copied().filter(move |input| self.is_same(input.used, used))
    }

    fn is_same(&self, one: ValueUse, other: ValueUse) -> bool {
        one.number == other.number && self.lexer.text(one.name) == self.lexer.text(other.name)
    }

    fn add_input(&mut self, used: ValueUse, is_symbol: bool) -> Result<Input> {
        let (inputs, reporter) = (&mut self.scratch.inputs, self.lexer.reporter.on(used.name));
        let most = self.lexer.limits.nesting;
        Limits::enforce(reporter, "inputs of an affine map", inputs.len() as u64 + 1, "nesting", most)?;
        let earlier = inputs.iter().filter(|input| input.is_symbol() == is_symbol).count() as u32;
        let input = Input { used, number: if is_symbol { SYMBOL + earlier } else { earlier } };
        inputs.push(input).map(|()| input)
    }

    /// Numbers the symbols on from the dimensions, and interns the steps.
    fn finish(&mut self, results: u32) -> Result<AffineMap> {
        let Scratch { steps, inputs, .. } = self.scratch;
        let dimensions = inputs.iter().filter(|input| !input.is_symbol()).count() as u32;
        for step in steps.iter_mut() {
            if let Step::Input(symbol @ SYMBOL..) = step {
                *symbol = *symbol - SYMBOL + dimensions;
            }
        }
        let steps = self.ir.affine_steps.intern(steps)?;
        Ok(AffineMap { dimensions, symbols: inputs.count() - dimensions, results, steps })
    }

    /// Takes expressions as the map's results, and counts them.
    fn results(&mut self, open: u8, of_values: bool) -> Result<u32> {
        let (mut items, mut count) = (self.lexer.list(open)?, 0);
        while self.lexer.next_item(&mut items)? {
            self.result(of_values)?;
            count += 1;
        }
        Ok(count)
    }

    fn result(&mut self, of_values: bool) -> Result {
        self.expression(of_values)?;
        self.scratch.sums.pop_into(&mut self.scratch.steps)
    }

    /// Takes a comparison, and keeps it as a difference that is zero or not negative.
    fn constraint(&mut self) -> Result {
        self.expression(false)?;
        let Some(relation) = [b'>', b'<', b'='].into_iter().find(|&relation| self.lexer.eat(relation)) else {
            return Err(self.lexer.expected(&"`>=`, `<=` or `==`"));
        };
        self.lexer.expect(b'=')?;
        if relation == b'<' {
            self.apply(Operator::Negate)?;
        }
        self.expression(false)?;
        self.apply(if relation == b'<' { Operator::Binary(Step::Add) } else { Operator::Subtract })?;
        self.scratch.sums.pop_into(&mut self.scratch.steps)?;
        self.scratch.steps.push(if relation == b'=' { Step::Zero } else { Step::NotNegative })
    }

    /// Takes one expression by the shunting-yard method, and leaves it on the stack of sums.
    fn expression(&mut self, of_values: bool) -> Result {
        self.scratch.operators.clear();
        loop {
            if let prefix @ (b'(' | b'-') = self.lexer.peek() {
                self.lexer.check_depth(self.scratch.operators.len() + 1)?;
                self.scratch.operators.push(if prefix == b'(' { Operator::Parenthesis } else { Operator::Negate })?;
                self.lexer.advance(1);
                continue;
            }
            self.primary(of_values)?;
            let next = loop {
                let next = Operator::BINARY.iter().find(|(word, _)| self.lexer.eat_word(word)).map(|entry| entry.1);
                self.apply_waiting(next.map_or(1, Operator::precedence))?;
                match next {
                    Some(next) => break next,
                    None if self.scratch.operators.pop().is_some() => self.lexer.expect(b')')?,
                    None => return Ok(()),
                }
            };
            self.scratch.operators.push(next)?;
        }
    }

    fn apply_waiting(&mut self, least_precedence: u8) -> Result {
        while let Some(&waiting) = self.scratch.operators.last().filter(|last| last.precedence() >= least_precedence) {
            self.scratch.operators.pop();
            self.apply(waiting)?;
        }
        Ok(())
    }

    fn primary(&mut self, of_values: bool) -> Result {
        if self.lexer.peek().is_ascii_digit() {
            return self.scratch.sums.push_constant(self.lexer.integer()?);
        }
        let input = if of_values { self.value_input()? } else { self.declared_input()? };
        self.scratch.sums.push_input(input.number)
    }

    /// Takes `%value` or `symbol(%value)`.
    fn value_input(&mut self) -> Result<Input> {
        let is_symbol = self.lexer.eat_word("symbol");
        if is_symbol {
            self.lexer.expect(b'(')?;
        }
        let used = self.lexer.value_use()?;
        if is_symbol {
            self.lexer.expect(b')')?;
        }
        let known = self.inputs_named(used).find(|input| input.is_symbol() == is_symbol);
        known.map_or_else(|| self.add_input(used, is_symbol), Ok)
    }

    fn declared_input(&mut self) -> Result<Input> {
        let used = self.input_name()?;
        match self.inputs_named(used).next() {
            Some(input) => Ok(input),
            None => fail!(
                self.lexer.reporter.on(used.name),
                Invalid,
                "the map has no input `{}`",
                self.lexer.text(used.name)
            ),
        }
    }

    /// Replaces the last sums with the operator's result on them.
    fn apply(&mut self, operator: Operator) -> Result {
        if let Operator::Negate | Operator::Subtract = operator {
            self.scratch.sums.push_constant(-1)?;
            self.combine(Step::Mul)?;
        }
        match operator {
            Operator::Binary(step) => self.combine(step),
            Operator::Subtract => self.combine(Step::Add),
            Operator::Negate | Operator::Parenthesis => Ok(()),
        }
    }

    fn combine(&mut self, step: Step) -> Result {
        let place = self.lexer.since(self.lexer.previous_end().saturating_sub(1));
        let Some(work) = self.scratch.sums.combine(step)? else {
            let reporter = self.lexer.reporter.on(place);
            return fail!(reporter, Invalid, "this is not affine: only a symbol or a constant can multiply or divide");
        };
        self.lexer.spend(work, place)
    }
}
