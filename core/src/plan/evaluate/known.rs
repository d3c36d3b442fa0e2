//! Computes, on the host, the few numbers that shapes, launches and branches depend on.

use super::state::{Evaluator, Obstacle};
use crate::base::{Error, Failed, List, PerDimension, Pool, Result, fail};
use crate::ir::{DYNAMIC, OpKind, Type, Value, ops::CmpIPredicate};
use crate::plan::graph::Source;
use crate::plan::nest::Nest;
use crate::plan::shape::Shape;
use crate::plan::term::{Node, Operator, TensorId, Term};

/// How far the evaluator goes to know a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// It would be nice to know: only what is cheap, and only from inputs whose values the plan depends on already.
    Light,
    /// There is no plan without it.
    Full,
}

impl Effort {
    /// The most turns of a step's loops that it runs for one element.
    fn most_turns(self) -> i64 {
        if self == Self::Light { 64 } else { 1 << 14 }
    }

    /// The most terms that it looks at.
    fn most_terms(self) -> u64 {
        if self == Self::Light { 1 << 12 } else { u64::MAX }
    }
}

/// What it takes to know a term.
enum Need {
    /// This operand, first.
    Operand(Term),
    /// This term, which is equal to it.
    Equal(Term),
    Impossible,
}

impl Evaluator<'_, '_> {
    /// The value of an integer or a condition, if it can be known.
    pub fn try_integer(&mut self, term: Term, effort: Effort) -> Result<Option<i64>> {
        if let Some(value) = self.graph.terms.integer(term) {
            return Ok(Some(value));
        }
        // Each term that is wanted, with the one that it was found to equal.
        let mut stack: Pool<(Term, Option<Term>)> = Pool::new(self.graph.setting.heap);
        stack.push((term, None))?;
        for _ in 0..effort.most_terms() {
            let Some((wanted, equal)) = stack.pop() else { break };
            if effort == Effort::Full {
                self.spend(1)?;
            }
            let need = equal.map_or_else(|| self.need(wanted, effort), |equal| Ok(Need::Equal(equal)))?;
            let (equal, first) = match need {
                Need::Impossible => return Ok(None),
                Need::Operand(operand) => (None, operand),
                Need::Equal(equal) => (Some(equal), equal),
            };
            if let constant @ Some(_) = equal.and_then(|equal| self.constant_for(equal)) {
                self.known.resize(self.graph.terms.count(), None)?;
                self.known.set(wanted.0, constant);
            } else {
                stack.push((wanted, equal))?;
                stack.push((first, None))?;
            }
        }
        Ok(self.constant_for(term).and_then(|constant| self.graph.terms.integer(constant)))
    }

    /// The value of an integer that `what` depends on.
    pub fn integer(&mut self, term: Term, what: &str) -> Result<i64> {
        self.try_integer(term, Effort::Full)?.ok_or_else(|| self.refuse_unknown(what))
    }

    pub fn integer_of(&mut self, value: Value, what: &str) -> Result<i64> {
        let term = self.scalar(value)?;
        self.integer(term, what)
    }

    /// Refuses `what`, for the reason that the last value could not be known.
    pub fn refuse_unknown(&self, what: &str) -> Failed {
        match self.obstacle {
            Obstacle::Argument(n) => {
                let cause = "{} depends on the values of argument {}\ngive them with --input";
                self.reporter.fail(Error::Usage, cause, &[&what, &n])
            }
            Obstacle::Device(term) => {
                let name = self.graph.terms.kind(term).map_or("a kernel", OpKind::name);
                let cause =
                    "{} depends on what {} computes on the device\ncompute it outside the program, and pass it in";
                let refusal = self.reporter.fail(Error::Unsupported, cause, &[&what, &name]);
                self.reporter.note(self.graph.terms.span(term), "it is computed here", &[]);
                refusal
            }
        }
    }

    /// A list whose `DYNAMIC` entries are given by operands.
    pub fn mixed(&mut self, entries: &[i64], operands: &[Value]) -> Result<List<Term>> {
        let (start, mut operands) = (self.graph.terms.start_list(), operands.iter());
        for &entry in entries {
            let term = match (entry == DYNAMIC).then(|| operands.next()).flatten() {
                Some(&operand) => self.scalar(operand)?,
                None => self.graph.terms.number(entry)?,
            };
            self.graph.terms.push(term)?;
        }
        self.graph.terms.finish_point(start)
    }

    /// The same, as numbers.
    pub fn integers(&mut self, entries: &[i64], operands: &[Value]) -> Result<List<i64>> {
        let (terms, mut integers) = (self.mixed(entries, operands)?, PerDimension::new());
        for n in 0..terms.len {
            let integer = self.integer(self.graph.terms.item(terms, n), "this shape")?;
            self.graph.terms.append(&mut integers, integer)?;
        }
        self.graph.terms.ints.intern(&integers)
    }

    /// The same, as sizes.
    pub fn sizes(&mut self, entries: &[i64], operands: &[Value]) -> Result<Shape> {
        let sizes = self.integers(entries, operands)?;
        self.check_sizes(self.graph.terms.ints.list(sizes)).map(|()| sizes)
    }

    /// The shape with these sizes, if a tensor can have it.
    pub fn checked_shape(&mut self, sizes: &[i64]) -> Result<Shape> {
        self.check_sizes(sizes)?;
        self.graph.terms.ints.intern(sizes)
    }

    fn check_sizes(&self, sizes: &[i64]) -> Result {
        match sizes.iter().find(|&&size| size < 0) {
            Some(size) => fail!(self.reporter, Invalid, "this shape has the size {}", size),
            None => sizes.iter().try_for_each(|&size| self.graph.check_count(size, "elements in a dimension")),
        }
    }

    fn constant_for(&self, term: Term) -> Option<Term> {
        self.graph.terms.integer(term).map(|_| term).or_else(|| *self.known.get(term.0 as usize)?)
    }

    fn need(&mut self, term: Term, effort: Effort) -> Result<Need> {
        let (terms, node) = (&self.graph.terms, self.graph.terms.node(term));
        let operands = terms.operands(term);
        // A selection needs only the value that it takes, and a load only its address.
        let needed = match node.operator {
            Operator::Load => operands.get(1..),
            Operator::Apply { kind: OpKind::Select, .. } => operands.get(..1),
            Operator::Excerpt(_) => None,
            _ => Some(operands),
        };
        if let Some(&operand) = needed.unwrap_or_default().iter().find(|&&operand| self.constant_for(operand).is_none())
        {
            return Ok(Need::Operand(operand));
        }
        let start = terms.start_list();
        for n in 0..node.operands.len {
            let operand = self.graph.terms.item(node.operands, n);
            self.graph.terms.push(self.constant_for(operand).unwrap_or(operand))?;
        }
        let operands = self.graph.terms.finish_list(start)?;
        self.obstacle = Obstacle::Device(term);
        let equal = match self.graph.terms.tensor_of(term).filter(|_| matches!(node.operator, Operator::Load)) {
            Some(tensor) => self.element(tensor, self.graph.terms.item(operands, 1), effort)?,
            None => Some(self.graph.terms.make(Node { operands, ..node })?),
        };
        Ok(equal.filter(|&equal| equal != term).map_or(Need::Impossible, Need::Equal))
    }

    /// The element at a constant address, as a term that does not read this tensor.
    fn element(&mut self, id: TensorId, address: Term, effort: Effort) -> Result<Option<Term>> {
        let tensor = self.graph.tensors.at(id);
        let step = match tensor.source {
            Source::Argument(n) => return self.input_element(n, tensor.element, address, effort),
            Source::Step(step) => self.graph.steps.at(step),
            _ => return self.graph.setting.fold_load(&mut self.graph.terms, &tensor, address),
        };
        let (points, turns) = (step.nest.points(&self.graph.terms), step.nest.turns(&self.graph.terms));
        let work = if tensor.base.is_some() { points } else { turns };
        if work > effort.most_turns() || (tensor.base.is_some() && turns > 1) {
            return Ok(None);
        }
        self.spend(work as u64)?;
        match tensor.base {
            Some(base) => self.stored_element(&step.nest, id, base, address),
            None => {
                let position = self.graph.outputs(&step).position(|output| output == id).unwrap_or(usize::MAX);
                self.computed_element(&step.nest, position as u32, address).map(Some)
            }
        }
    }

    fn input_element(&mut self, argument: u32, ty: Type, address: Term, effort: Effort) -> Result<Option<Term>> {
        let element = self.graph.setting.element(ty)?;
        let (true, Some(at), Some(is_fixed)) =
            (ty.scalar().is_some(), self.graph.terms.integer(address), self.fixed.get_mut(argument as usize))
        else {
            return Ok(None);
        };
        self.obstacle = Obstacle::Argument(argument);
        let bytes = self.inputs.get(argument as usize).and_then(|input| input.values);
        let Some(bits) =
            bytes.filter(|_| *is_fixed || effort == Effort::Full).and_then(|bytes| element.read(bytes, at as u64))
        else {
            return Ok(None);
        };
        *is_fixed = true;
        self.graph.terms.constant_of_bits(ty, bits).map(Some)
    }

    /// Unrolls the serial loops of one parallel point.
    fn computed_element(&mut self, nest: &Nest, position: u32, address: Term) -> Result<Term> {
        let (terms, walk) = (&mut self.graph.terms, &mut self.graph.walk);
        let point = terms.delinearize(address, nest.parallel)?;
        let mut carried = walk.substitute_list(terms, nest.initial, point, List::default())?;
        for turn in 0..nest.turns(terms) {
            let turn = terms.number(turn)?;
            let indices = nest.variables(terms, point, turn)?;
            carried = walk.substitute_list(terms, nest.next, indices, carried)?;
        }
        let values = walk.substitute_list(terms, nest.values, point, carried)?;
        Ok(terms.item(values, position))
    }

    /// Looks for the store that reaches an address.
    fn stored_element(&mut self, nest: &Nest, tensor: TensorId, base: TensorId, address: Term) -> Result<Option<Term>> {
        let mut element = self.graph.load(base, address)?;
        let (terms, walk) = (&mut self.graph.terms, &mut self.graph.walk);
        let Some(store) = terms.store_to(tensor, nest.effects) else { return Ok(None) };
        for point in 0..nest.points(terms) {
            let indices = terms.point_at(point, nest.parallel)?;
            let store = walk.instantiate(terms, store, indices)?;
            let is_here = terms.compare(CmpIPredicate::Eq, terms.operand(store, 1), address)?;
            element = terms.select(is_here, terms.operand(store, 3), element)?;
        }
        Ok(Some(element))
    }
}
