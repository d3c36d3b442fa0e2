//! Affine maps and sets, in postfix order and simplified as MLIR simplifies them.

use super::Parser;
use super::names::Use;
use crate::base::{Limits, PerDimension, Result, Span, fail};
use crate::ir::{AffineMap, AffineStep as Step, DYNAMIC, Strided, plus, times};

/// A finished part of an expression: the steps from `start` to the next term's.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    start: u32,
    has_dimension: bool,
}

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
    is_symbol: bool,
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
        self.list(b'(', &mut |p| p.expression(false))?;
        self.finish_map()
    }

    fn affine_set(&mut self) -> Result<AffineMap> {
        self.expect_word("affine_set").and_then(|()| self.expect(b'<'))?;
        self.map_head(":")?;
        self.list(b'(', &mut |p| {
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
            p.scratch.steps.push(if relation == b'=' { Step::Zero } else { Step::NotNegative })
        })?;
        self.expect(b'>')?;
        self.finish_map()
    }

    /// Takes `[%i + symbol(%n), …]`, and adds its values to the operands.
    pub fn subscripts(&mut self) -> Result<AffineMap> {
        self.start_map();
        self.list(b'[', &mut |p| p.expression(true))?;
        for is_symbol in [false, true] {
            for index in 0..self.scratch.inputs.count() {
                let input = self.scratch.inputs.at(index);
                if input.is_symbol == is_symbol {
                    self.add_operand(input.used)?;
                }
            }
        }
        self.finish_map()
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
        self.scratch.terms.clear();
        self.scratch.inputs.clear();
    }

    fn map_head(&mut self, separator: &str) -> Result {
        self.start_map();
        for (open, is_symbol) in [(b'(', false), (b'[', true)] {
            if !is_symbol || self.peek() == open {
                self.list(open, &mut |p| {
                    let used = p.input_name()?;
                    match p.find_input(used, None) {
                        Some(earlier) => Err(p.redefined(used.name.span, p.scratch.inputs.at(earlier).used.name.span)),
                        None => p.add_input(Input { used, is_symbol }).map(drop),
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

    fn find_input(&self, used: Use, is_symbol: Option<bool>) -> Option<u32> {
        let identity = |used: Use| (used.name.hash, used.number, self.text(used.name.span));
        let matches = |input: &Input| identity(input.used) == identity(used) && is_symbol != Some(!input.is_symbol);
        self.scratch.inputs.iter().position(matches).map(|index| index as u32)
    }

    fn add_input(&mut self, input: Input) -> Result<u32> {
        let (count, reporter) = (self.scratch.inputs.count(), self.reporter.on(input.used.name.span));
        Limits::enforce(reporter, "inputs of an affine map", u64::from(count) + 1, "nesting", self.limits.nesting)?;
        self.scratch.inputs.push(input).map(|()| count)
    }

    /// Numbers the inputs with the dimensions first, and interns the steps.
    fn finish_map(&mut self) -> Result<AffineMap> {
        let inputs = &self.scratch.inputs;
        let among = |count: u32, is_symbol| {
            inputs.iter().take(count as usize).filter(|input| input.is_symbol == is_symbol).count() as u32
        };
        let dimensions = among(inputs.count(), false);
        for step in self.scratch.steps.iter_mut() {
            if let Step::Input(n) = step {
                *n = if inputs.at(*n).is_symbol { dimensions + among(*n, true) } else { among(*n, false) };
            }
        }
        let steps = self.ir.affine_steps.intern(&self.scratch.steps)?;
        Ok(AffineMap { dimensions, symbols: inputs.count() - dimensions, results: self.scratch.terms.count(), steps })
    }

    /// Takes one expression by the shunting-yard method, and leaves a term for it.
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
            return self.push_term(Step::Constant(constant), false);
        }
        let index = if of_values {
            let is_symbol = self.eat_word("symbol") && self.expect(b'(').map(|()| true)?;
            let used = self.value_use()?;
            if is_symbol {
                self.expect(b')')?;
            }
            self.find_input(used, Some(is_symbol)).map_or_else(|| self.add_input(Input { used, is_symbol }), Ok)?
        } else {
            let used = self.input_name()?;
            let Some(index) = self.find_input(used, None) else {
                return fail!(
                    self.reporter.on(used.name.span),
                    Invalid,
                    "the map has no input `{}`",
                    self.text(used.name.span)
                );
            };
            index
        };
        self.push_term(Step::Input(index), !self.scratch.inputs.at(index).is_symbol)
    }

    fn push_term(&mut self, step: Step, has_dimension: bool) -> Result {
        self.scratch.terms.push(Term { start: self.scratch.steps.count(), has_dimension })?;
        self.scratch.steps.push(step)
    }

    /// Replaces the last terms with the operator's result on them.
    fn apply(&mut self, operator: Operator) -> Result {
        if let Operator::Negate | Operator::Subtract = operator {
            self.push_term(Step::Constant(-1), false)?;
            self.combine(Step::Mul)?;
        }
        match operator {
            Operator::Binary(step) => self.combine(step),
            Operator::Subtract => self.combine(Step::Add),
            _ => Ok(()),
        }
    }

    fn combine(&mut self, step: Step) -> Result {
        let (right, left) =
            (self.scratch.terms.pop().unwrap_or_default(), self.scratch.terms.pop().unwrap_or_default());
        if right.has_dimension && step != Step::Add && (left.has_dimension || step != Step::Mul) {
            let place = Span { start: (self.behind as u32).saturating_sub(1), end: self.behind as u32 };
            return fail!(
                self.reporter.on(place),
                Invalid,
                "this is not affine: only a symbol or a constant can multiply or divide"
            );
        }
        self.scratch.terms.push(Term { has_dimension: left.has_dimension || right.has_dimension, ..left })?;
        let steps = &mut self.scratch.steps;
        let both = steps.get_mut(left.start as usize..).unwrap_or_default();
        let (mut split, commutes) =
            (right.start.saturating_sub(left.start) as usize, matches!(step, Step::Add | Step::Mul));

        // Constants go to the right, and symbols to the right of dimensions.
        if commutes
            && (matches!(both.get(..split), Some([Step::Constant(_)])) || !left.has_dimension && right.has_dimension)
        {
            if let Some((left, right)) = both.split_at_mut_checked(split) {
                left.reverse();
                right.reverse();
                split = right.len();
            }
            both.reverse();
        }
        let (dropped, replacement): (usize, &[Step]) = match (both.split_at_checked(split).unwrap_or_default(), step) {
            (([Step::Constant(a)], [Step::Constant(b)]), _) if fold(step, *a, *b).is_some() => {
                (2, &[Step::Constant(fold(step, *a, *b).unwrap_or(0))])
            }
            ((_, [Step::Constant(0)]), Step::Add)
            | ((_, [Step::Constant(1)]), Step::Mul | Step::FloorDiv | Step::CeilDiv) => (1, &[]),
            ((_, [Step::Constant(0)]), Step::Mul) | ((_, [Step::Constant(1)]), Step::Mod) => {
                (both.len(), &[Step::Constant(0)])
            }
            (([.., Step::Constant(a), inner], [Step::Constant(b)]), _)
                if commutes && *inner == step && fold(step, *a, *b).is_some() =>
            {
                (3, &[Step::Constant(fold(step, *a, *b).unwrap_or(0)), step])
            }
            _ => (0, &[step]),
        };
        steps.truncate(steps.count().saturating_sub(dropped as u32));
        steps.extend(replacement).map(drop)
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

fn fold(step: Step, a: i64, b: i64) -> Option<i64> {
    let divisor = Some(b).filter(|&b| b > 0);
    match step {
        Step::Add => a.checked_add(b),
        Step::Mul => a.checked_mul(b),
        Step::Mod => a.checked_rem_euclid(divisor?),
        Step::FloorDiv => a.checked_div_euclid(divisor?),
        _ => a.checked_neg()?.checked_div_euclid(divisor?)?.checked_neg(),
    }
}
