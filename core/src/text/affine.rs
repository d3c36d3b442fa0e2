//! Affine maps and sets, and the strides of a layout that is given by a map.

use super::Parser;
use super::names::Use;
use super::sum::SYMBOL;
use crate::base::{Limits, PerDimension, Result, fail};
use crate::ir::{AffineMap, AffineStep as Step, DYNAMIC, Strided, plus, times};

/// An operator that waits for its right side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Parenthesis,
    Binary(Step),
    Subtract,
    Negate,
}

impl Operator {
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
#[derive(Clone, Copy, Default)]
pub(super) struct Input {
    used: Use,
    /// Its position among the dimensions, or among the symbols with [`SYMBOL`] added.
    number: u32,
}

impl Parser<'_> {
    /// Takes an `affine_map<…>` or an `affine_set<…>`, or an alias of one.
    pub fn map_attribute(&mut self, is_set: bool) -> Result<AffineMap> {
        let mut map = AffineMap::default();
        self.attribute(&mut |p| if is_set { p.affine_set() } else { p.affine_map() }.map(|read| map = read))?;
        Ok(map)
    }

    pub fn affine_map(&mut self) -> Result<AffineMap> {
        self.expect_word("affine_map").and_then(|()| self.expect(b'<'))?;
        let map = self.bare_map()?;
        self.expect(b'>').map(|()| map)
    }

    /// Takes `(d0)[s0] -> (…)`.
    pub fn bare_map(&mut self) -> Result<AffineMap> {
        self.map_head("->")?;
        let results = self.results(b'(')?;
        self.finish_map(results)
    }

    fn affine_set(&mut self) -> Result<AffineMap> {
        self.expect_word("affine_set").and_then(|()| self.expect(b'<'))?;
        self.map_head(":")?;
        let mut results = 0;
        self.list(b'(', &mut |p| {
            results += 1;
            p.expression(false)?;
            let Some(relation) = [b'>', b'<', b'='].into_iter().find(|&relation| p.eat(relation)) else {
                return Err(p.expected(&"`>=`, `<=` or `==`"));
            };
            p.expect(b'=')?;
            if relation == b'<' {
                p.apply(Operator::Negate)?;
            }
            p.expression(false)?;
            p.apply(if relation == b'<' { Operator::Binary(Step::Add) } else { Operator::Subtract })?;
            p.scratch.sums.pop_into(&mut p.scratch.steps)?;
            p.scratch.steps.push(if relation == b'=' { Step::Zero } else { Step::NotNegative })
        })?;
        self.expect(b'>')?;
        self.finish_map(results)
    }

    /// Takes `[%i + symbol(%n), …]`, and adds its values to the operands.
    pub fn subscripts(&mut self) -> Result<AffineMap> {
        self.start_map();
        let results = self.results(b'[')?;
        for is_symbol in [false, true] {
            for index in 0..self.scratch.inputs.count() {
                let input = self.scratch.inputs.at(index);
                if (input.number >= SYMBOL) == is_symbol {
                    self.add_operand(input.used)?;
                }
            }
        }
        self.finish_map(results)
    }

    /// A map whose every result is one step.
    pub fn simple_map(
        &mut self,
        dimensions: u32,
        symbols: u32,
        results: &mut dyn Iterator<Item = Step>,
    ) -> Result<AffineMap> {
        self.scratch.steps.clear();
        for step in results {
            self.scratch.steps.push(step)?;
        }
        let steps = self.ir.affine_steps.intern(&self.scratch.steps)?;
        Ok(AffineMap { dimensions, symbols, results: steps.len, steps })
    }

    fn start_map(&mut self) {
        self.scratch.steps.clear();
        self.scratch.sums.clear();
        self.scratch.inputs.clear();
    }

    fn map_head(&mut self, separator: &str) -> Result {
        self.start_map();
        for (open, is_symbol) in [(b'(', false), (b'[', true)] {
            if !is_symbol || self.peek() == open {
                self.list(open, &mut |p| {
                    let used = p.input_name()?;
                    match p.find_input(used, None) {
                        Some(earlier) => Err(p.redefined(used.name.span, earlier.used.name.span)),
                        None => p.add_input(used, is_symbol).map(drop),
                    }
                })?;
            }
        }
        self.expect_word(separator)
    }

    fn input_name(&mut self) -> Result<Use> {
        let name = self.peek_hashed();
        if !self.peek().is_ascii_alphabetic() && self.peek() != b'_' {
            return Err(self.expected(&"a dimension or symbol"));
        }
        self.take(name.span.len() as usize);
        Ok(Use { name, number: 0 })
    }

    fn find_input(&self, used: Use, is_symbol: Option<bool>) -> Option<Input> {
        let identity = |used: Use| (used.name.hash, used.number, self.text(used.name.span));
        let matches =
            |input: &&Input| identity(input.used) == identity(used) && is_symbol != Some(input.number < SYMBOL);
        self.scratch.inputs.iter().find(matches).copied()
    }

    fn add_input(&mut self, used: Use, is_symbol: bool) -> Result<Input> {
        let (inputs, reporter) = (&mut self.scratch.inputs, self.reporter.on(used.name.span));
        Limits::enforce(reporter, "inputs of an affine map", inputs.len() as u64 + 1, "nesting", self.limits.nesting)?;
        let previous = inputs.iter().rfind(|input| (input.number >= SYMBOL) == is_symbol);
        let input =
            Input { used, number: previous.map_or(if is_symbol { SYMBOL } else { 0 }, |previous| previous.number + 1) };
        inputs.push(input).map(|()| input)
    }

    /// Numbers the symbols on from the dimensions, and interns the steps.
    fn finish_map(&mut self, results: u32) -> Result<AffineMap> {
        let inputs = &self.scratch.inputs;
        let dimensions = inputs.iter().filter(|input| input.number < SYMBOL).count() as u32;
        for step in self.scratch.steps.iter_mut() {
            if let Step::Input(symbol @ SYMBOL..) = step {
                *symbol = *symbol - SYMBOL + dimensions;
            }
        }
        let steps = self.ir.affine_steps.intern(&self.scratch.steps)?;
        Ok(AffineMap { dimensions, symbols: inputs.count() - dimensions, results, steps })
    }

    /// Takes expressions in these brackets as the map's results, and counts them.
    fn results(&mut self, open: u8) -> Result<u32> {
        let mut count = 0;
        self.list(open, &mut |p| {
            count += 1;
            p.expression(open == b'[')?;
            p.scratch.sums.pop_into(&mut p.scratch.steps)
        })?;
        Ok(count)
    }

    /// Takes one expression by the shunting-yard method, and leaves it on the stack of sums.
    fn expression(&mut self, of_values: bool) -> Result {
        self.scratch.operators.clear();
        loop {
            if matches!(self.peek(), b'(' | b'-') {
                self.nest(self.scratch.operators.len() + 1)?;
                self.scratch.operators.push(if self.peek() == b'(' {
                    Operator::Parenthesis
                } else {
                    Operator::Negate
                })?;
                self.take(1);
                continue;
            }
            self.primary(of_values)?;
            let next = loop {
                let next = self.binary_operator();
                while let Some(&waiting) = self
                    .scratch
                    .operators
                    .last()
                    .filter(|waiting| waiting.precedence() >= next.map_or(1, Operator::precedence))
                {
                    self.scratch.operators.pop();
                    self.apply(waiting)?;
                }
                match next {
                    Some(next) => break next,
                    None if self.scratch.operators.pop().is_some() => self.expect(b')')?,
                    None => return Ok(()),
                }
            };
            self.scratch.operators.push(next)?;
        }
    }

    fn binary_operator(&mut self) -> Option<Operator> {
        use Operator::*;
        let operators = [
            ("+", Binary(Step::Add)),
            ("-", Subtract),
            ("*", Binary(Step::Mul)),
            ("mod", Binary(Step::Mod)),
            ("floordiv", Binary(Step::FloorDiv)),
            ("ceildiv", Binary(Step::CeilDiv)),
        ];
        operators.iter().find(|(word, _)| self.eat_word(word)).map(|&(_, operator)| operator)
    }

    fn primary(&mut self, of_values: bool) -> Result {
        if self.peek().is_ascii_digit() {
            let constant = self.integer()?;
            return self.scratch.sums.push_constant(constant);
        }
        let input = if of_values {
            let is_symbol = self.eat_word("symbol") && self.expect(b'(').map(|()| true)?;
            let used = self.value_use()?;
            if is_symbol {
                self.expect(b')')?;
            }
            self.find_input(used, Some(is_symbol)).map_or_else(|| self.add_input(used, is_symbol), Ok)?
        } else {
            let used = self.input_name()?;
            let Some(input) = self.find_input(used, None) else {
                return fail!(
                    self.reporter.on(used.name.span),
                    Invalid,
                    "the map has no input `{}`",
                    self.text(used.name.span)
                );
            };
            input
        };
        self.scratch.sums.push_input(input.number)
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
            _ => Ok(()),
        }
    }

    fn combine(&mut self, step: Step) -> Result {
        let place = self.since(self.behind.saturating_sub(1));
        match self.scratch.sums.combine(step)? {
            Some(work) => self.spend(work, place),
            None => fail!(
                self.reporter.on(place),
                Invalid,
                "this is not affine: only a symbol or a constant can multiply or divide"
            ),
        }
    }

    pub fn is_identity(&self, map: AffineMap) -> bool {
        self.ir.affine_steps.list(map.steps).iter().copied().eq((0..map.dimensions).map(Step::Input))
    }

    /// The strides and offset of a layout, if it is linear.
    pub fn strides_of(&mut self, map: AffineMap) -> Result<Option<Strided>> {
        let (mut strides, mut offset) = (PerDimension::new(), 0);
        // One run for each dimension, and one for the offset. Each entry is a constant part and a coefficient.
        for dimension in 0..=map.dimensions {
            let stack = &mut self.scratch.ints;
            let base = stack.count();
            for &step in self.ir.affine_steps.list(map.steps) {
                let mut pop = || stack.pop().unwrap_or(0);
                let entry = match step {
                    Step::Input(n) if n < map.dimensions => [0, i64::from(n == dimension)],
                    Step::Input(_) => [DYNAMIC, 0],
                    Step::Constant(constant) => [constant, 0],
                    _ => match (step, pop(), pop(), pop(), pop()) {
                        (Step::Add, b_slope, b, a_slope, a) => [plus(a, b), plus(a_slope, b_slope)],
                        (Step::Mul, b_slope, b, a_slope, a) => {
                            [times(a, b), plus(times(a_slope, b), times(b_slope, a))]
                        }
                        (_, 0, _, 0, _) => [DYNAMIC, 0],
                        _ => {
                            stack.truncate(base);
                            return Ok(None);
                        }
                    },
                };
                stack.extend(&entry)?;
            }
            offset = stack.at(base);
            if dimension < map.dimensions {
                let _ = strides.push(stack.at(base + 1));
            }
            stack.truncate(base);
        }
        let strides = self.ir.ints.intern(&strides)?;
        Ok((map.results == 1).then_some(Strided { strides, offset }))
    }
}
