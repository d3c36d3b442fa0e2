//! Generates a program: the values in scope, chains of arithmetic on them, and stores that make them visible.

use std::collections::HashMap;
use std::rc::Rc;

use super::choices::Choices;
use super::operations::{Domain, Operation};
use super::program::{Action, Block, Exit, Function, Id, Program, Region, Space, Statement, Type};
use super::value::{Lane, Memory, Stop, Value};
use crate::{Element, Float};

pub const BOOL: Element = Element::Int(1);
pub const WORD: Element = Element::Int(32);

/// Enough for every choice of a program.
const SEED_BYTES: usize = 4096;
const OUTPUT_SLOTS: usize = 12;

impl Program {
    /// The program with this number.
    pub fn from_seed(seed: u64) -> Self {
        let mut bytes = [0; SEED_BYTES];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        Self::from_bytes(&bytes)
    }

    /// The program that a fuzzer's bytes choose. Any bytes give a valid one.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Builder::new(Choices::new(bytes)).kernel()
    }
}

pub struct Builder<'a> {
    pub choices: Choices<'a>,
    pub program: Program,
    /// The values that the next statement can use.
    pub scope: Vec<Id>,
    /// How many more operations to choose, so that programs stay quick to compile.
    pub budget: usize,
    pub depth: usize,
    /// A program keeps to a few types, so that its values feed each other.
    elements: Vec<Element>,
    shapes: Vec<Vec<usize>>,
    used: Vec<bool>,
    statements: Vec<Statement>,
    /// The views that integers and floats are stored to. A function has none.
    pub outputs: Option<[Id; 2]>,
    slots_taken: HashMap<Id, usize>,
}

impl<'a> Builder<'a> {
    fn new(mut choices: Choices<'a>) -> Self {
        let usual = Element::Int(choices.pick(&[8, 16, 64, 4, 8, 16, 64, 32, 1, 2]));
        let any = if choices.one_in(8) { Element::Index } else { Element::Int(choices.between(1, 64) as u32) };
        let mut elements = vec![usual, any];
        for _ in 0..choices.below(3) {
            let small = choices.pick(&Float::F8);
            elements.push(Element::Float(choices.pick(&[Float::F16, Float::F16, Float::BF16, Float::F32, small])));
        }
        let long = vec![choices.between(1, 9)];
        let deep = choices.pick(&[&[2, 2][..], &[2, 3], &[3, 2], &[1, 5], &[2, 1, 2], &[4]]).to_vec();
        let [one_bit_bools, no_alias] = [(); 2].map(|()| choices.one_in(2));
        Self {
            budget: choices.between(5, 13),
            choices,
            program: Program { types: Vec::new(), roots: Vec::new(), functions: Vec::new(), one_bit_bools, no_alias },
            scope: Vec::new(),
            depth: 0,
            elements,
            shapes: vec![Vec::new(), Vec::new(), Vec::new(), long, deep],
            used: Vec::new(),
            statements: Vec::new(),
            outputs: None,
            slots_taken: HashMap::new(),
        }
    }

    fn kernel(mut self) -> Program {
        let invocation = self.define(Type::scalar(Element::Index));
        let output = |element| self.root(invocation, element, [1, OUTPUT_SLOTS], Space::Buffer, |_| 0);
        self.outputs = Some([WORD, Element::Float(Float::F32)].map(output));
        self.scope.truncate(1);
        for element in self.elements.clone() {
            let shape = [self.choices.between(1, 3), self.choices.between(3, 6)];
            let input = self.root(invocation, element, shape, Space::Buffer, |choices| choices.value(element));
            self.load(input);
        }
        if self.choices.one_in(4) {
            self.scratch_memory(invocation);
        }
        if self.choices.one_in(6) {
            self.long_row(invocation);
        } else if self.choices.one_in(40) {
            self.large_contraction(invocation);
        }
        while self.budget > 0 {
            self.operation();
        }
        self.observe(1);
        let block = Block { arguments: vec![invocation], statements: self.statements, exit: Exit::Yield(Vec::new()) };
        self.program.functions.push(Function { results: Vec::new(), body: vec![block] });
        self.program
    }

    /// Adds one random operation, and what it needs.
    pub fn operation(&mut self) {
        self.budget = self.budget.saturating_sub(1);
        match self.choices.below(23) {
            0..8 => (0..self.choices.between(1, 3)).for_each(|_| self.arithmetic()),
            8..11 => self.cast(),
            11..14 => self.vector_operation(),
            14..17 => self.memory_operation(),
            17..20 => self.optimizable(),
            _ if self.depth < 2 => self.control_flow(),
            _ => self.arithmetic(),
        }
    }

    pub fn ty(&self, id: Id) -> Type {
        self.program.types[id].clone()
    }

    pub fn define(&mut self, ty: Type) -> Id {
        self.program.types.push(ty);
        self.used.push(false);
        self.scope.push(self.used.len() - 1);
        self.used.len() - 1
    }

    pub fn mark_used(&mut self, ids: &[Id]) {
        ids.iter().for_each(|&id| self.used[id] = true);
    }

    /// Adds a statement, and returns its results.
    pub fn add(&mut self, action: Action, operands: &[Id], results: &[Type], regions: Vec<Region>) -> Vec<Id> {
        self.mark_used(operands);
        let results: Vec<Id> = results.iter().map(|ty| self.define(ty.clone())).collect();
        self.statements.push(Statement { results: results.clone(), operands: operands.into(), action, regions });
        results
    }

    /// Adds an operation with one result.
    pub fn compute(
        &mut self,
        template: String,
        operands: &[Id],
        result: Type,
        meaning: impl Fn(&[Value], &mut Memory) -> Result<Value, Stop> + 'static,
    ) -> Id {
        self.add(Action::Simple { template, meaning: Rc::new(meaning) }, operands, &[result], Vec::new())[0]
    }

    /// Builds a block with arguments of these types. Its values stay in scope until the caller drops them.
    pub fn block(&mut self, types: &[Type], fill: impl FnOnce(&mut Self, &[Id]) -> Exit) -> Block {
        let outer = std::mem::take(&mut self.statements);
        let start = self.scope.len();
        let arguments: Vec<Id> = types.iter().map(|ty| self.define(ty.clone())).collect();
        self.depth += 1;
        let exit = fill(self, &arguments);
        self.depth -= 1;
        match &exit {
            Exit::Yield(ids) => self.mark_used(ids),
            Exit::Branch { selector, edges } => {
                self.mark_used(&[*selector]);
                edges.iter().for_each(|edge| self.mark_used(&edge.operands));
            }
        }
        self.observe(start + arguments.len());
        Block { arguments, statements: std::mem::replace(&mut self.statements, outer), exit }
    }

    pub fn element(&mut self) -> Element {
        if self.choices.one_in(6) { self.choices.pick(&[BOOL, WORD]) } else { self.choices.pick(&self.elements) }
    }

    pub fn data_type(&mut self) -> Type {
        Type::new(self.element(), &self.choices.pick(&self.shapes))
    }

    pub fn vector_type(&mut self) -> Type {
        Type::new(self.element(), &self.choices.pick(&self.shapes[3..]))
    }

    /// A value in scope whose type fits, more likely one that nothing uses yet or a recent one.
    pub fn find(&mut self, fits: impl Fn(&Type) -> bool) -> Option<Id> {
        let found: Vec<Id> = self.scope.iter().rev().copied().filter(|&id| fits(&self.program.types[id])).collect();
        match found.iter().find(|&&id| !self.used[id]) {
            Some(&unused) if !self.choices.one_in(4) => Some(unused),
            _ if found.is_empty() => None,
            _ => Some(self.choices.pick(&found[..found.len().min(6)])),
        }
    }

    /// A scalar or vector of any type.
    pub fn any_value(&mut self) -> Id {
        match self.find(Type::is_data) {
            Some(id) if !self.choices.one_in(4) => id,
            _ => {
                let ty = self.data_type();
                self.obtain(&ty)
            }
        }
    }

    /// A value of this type: one in scope, one made from others, or a constant.
    pub fn obtain(&mut self, ty: &Type) -> Id {
        if !self.choices.one_in(8) {
            if let Some(id) = self.find(|other| other == ty).filter(|_| !self.choices.one_in(4)) {
                return id;
            }
            if let Some(id) = self.choices.one_in(2).then(|| self.load_as(ty)).flatten() {
                return id;
            }
            let castable = |other: &Type| !Operation::casts(other.element, ty.element).is_empty();
            // Casts from floats are often out of range, so integers come from integers.
            let safe = |other: &Type| !matches!((other.element, ty.element), (Element::Float(_), Element::Int(_)));
            if let Some(id) =
                self.find(|other| other.is_data() && other.shape == ty.shape && castable(other) && safe(other))
            {
                return self.convert(id, ty.element);
            }
            if ty.is_vector() {
                return self.assemble(ty);
            }
        }
        let lanes = (0..ty.lanes()).map(|_| self.choices.value(ty.element)).collect();
        self.constant(ty, lanes)
    }

    /// Constants are left out of scope, or most operations would fold.
    pub fn constant(&mut self, ty: &Type, lanes: Vec<u64>) -> Id {
        let id = self.define(ty.clone());
        self.scope.pop();
        self.statements.push(Statement::constant(id, ty, lanes));
        id
    }

    pub fn splat(&mut self, ty: &Type, value: u64) -> Id {
        self.constant(ty, vec![value & ty.element.mask(); ty.lanes()])
    }

    pub fn apply(&mut self, operation: Operation, operands: &[Id]) -> Id {
        let ty = Type::new(operation.result, &self.ty(operands[0]).shape);
        self.compute(operation.template(&ty.shape), operands, ty, move |values, _| {
            let lanes = (0..values[0].lanes().len()).map(|lane| {
                let operands: Vec<Lane> = values.iter().map(|value| value.lanes()[lane]).collect();
                evaluate(&operation, &operands)
            });
            lanes.collect::<Result<_, _>>().map(Value::Lanes)
        })
    }

    /// Applies the `arith` operation with this name to a value and a constant.
    pub fn apply_with(&mut self, name: &str, value: Id, constant: u64) -> Id {
        let ty = self.ty(value);
        let constant = self.splat(&ty, constant);
        self.apply(Operation::named(name, ty.element), &[value, constant])
    }

    /// Any cast of a value to `element`, or the value itself if there is none.
    pub fn convert(&mut self, value: Id, element: Element) -> Id {
        let casts = Operation::casts(self.ty(value).element, element);
        if casts.is_empty() {
            return value;
        }
        let cast = self.choices.pick(&casts);
        self.apply(cast, &[value])
    }

    /// An integer of at least 8 bits from 0 up to `bound`, exclusive.
    pub fn bounded(&mut self, element: Element, bound: usize) -> Id {
        let ty = Type::scalar(element);
        if self.choices.one_in(3) {
            let value = self.choices.below(bound);
            return self.splat(&ty, value as u64);
        }
        let (visible, used) = (self.scope.len(), self.used.clone());
        let any = match self.find(|ty| ty.is_data() && ty.shape.is_empty() && !matches!(ty.element, Element::Float(_)))
        {
            Some(integer) => self.convert(integer, element),
            None => self.obtain(&ty),
        };
        let limited = self.limit(any, bound as u64);
        // So small a value tests little. Hide it from later statements, and do not count its source as used.
        self.scope.truncate(visible);
        self.used[..used.len()].copy_from_slice(&used);
        limited
    }

    fn limit(&mut self, value: Id, bound: u64) -> Id {
        let masked = self.apply_with("andi", value, bound.next_power_of_two() - 1);
        if bound.is_power_of_two() { masked } else { self.apply_with("minui", masked, bound - 1) }
    }

    pub fn arithmetic(&mut self) {
        let first = self.any_value();
        let Type { element, shape, .. } = self.ty(first);
        let mut operations = Operation::all(element);
        // The only signed divisor of `i1` is -1, which can overflow.
        operations.retain(|operation| element != BOOL || operation.domain != Domain::SignedDivisor);
        if !self.choices.one_in(3) {
            operations.retain(|operation| operation.result == element);
        }
        let operation = self.choices.pick(&operations);
        self.mark_used(&[first]);
        let mut first = Some(first);
        let mut operands: Vec<Id> = (operation.operands.iter())
            .map(|&wanted| {
                first.take_if(|_| wanted == element).unwrap_or_else(|| self.obtain(&Type::new(wanted, &shape)))
            })
            .collect();
        if operation.domain != Domain::Any {
            let visible = self.scope.len();
            operands[1] = self.confine(operands[1], operation.domain);
            self.scope.truncate(visible);
        }
        self.apply(operation, &operands);
    }

    /// Replaces the lanes of a second operand on which an operation could be undefined.
    fn confine(&mut self, value: Id, domain: Domain) -> Id {
        let ty = self.ty(value);
        let allowed = match domain {
            Domain::Shift => return self.limit(value, ty.element.bits().into()),
            Domain::SignedDivisor => {
                let raised = self.apply_with("addi", value, 1);
                self.apply_with("cmpi ugt", raised, 1)
            }
            _ => self.apply_with("cmpi ne", value, 0),
        };
        let one = self.splat(&ty, 1);
        self.apply(Operation::named("select", ty.element), &[allowed, value, one])
    }

    fn cast(&mut self) {
        let (value, element) = (self.any_value(), self.element());
        self.convert(value, element);
    }

    /// Stores the unused values from this position of the scope on. Stores are what a driver is slow to compile, so
    /// integers share them.
    fn observe(&mut self, start: usize) {
        let Some([integer_output, float_output]) = self.outputs else { return };
        let visible = self.scope.len();
        let unused = self.scope[start..].iter().copied().filter(|&id| !self.used[id] && self.ty(id).is_data());
        let (floats, integers): (Vec<Id>, Vec<Id>) =
            unused.partition(|&id| matches!(self.ty(id).element, Element::Float(_)));
        for float in floats {
            let flat = self.flatten(float);
            let single = self.convert(flat, Element::Float(Float::F32));
            self.output(single, float_output);
        }
        for group in integers.chunks(3) {
            let mut hash = self.digest(group[0]);
            for &other in &group[1..] {
                let terms = [self.apply_with("muli", hash, 31), self.digest(other)];
                hash = self.apply(Operation::named("addi", WORD), &terms);
            }
            self.output(hash, integer_output);
        }
        self.scope.truncate(visible);
    }

    /// One word that depends on every bit of an integer or a vector of them.
    fn digest(&mut self, mut value: Id) -> Id {
        let ty = self.ty(value);
        if ty.element.bits() > 32 {
            let high = self.apply_with("shrui", value, 32);
            let scrambled = self.apply_with("muli", high, 77);
            value = self.apply(Operation::named("xori", ty.element), &[value, scrambled]);
        }
        value = self.convert(value, WORD);
        if ty.is_vector() { self.checksum(value) } else { value }
    }

    /// Stores a value in the next slots of a view, while there is room.
    fn output(&mut self, value: Id, view: Id) {
        let lanes = self.ty(value).lanes();
        let taken = self.slots_taken.entry(view).or_default();
        let first = *taken;
        if first + lanes <= OUTPUT_SLOTS {
            *taken += lanes;
            let position = [0, first].map(|index| self.splat(&Type::scalar(Element::Index), index as u64));
            self.store(value, view, &position);
        }
    }
}

/// An operation on lanes that may be unspecified.
pub fn evaluate(operation: &Operation, operands: &[Lane]) -> Result<Lane, Stop> {
    match operands.iter().copied().collect::<Option<Vec<u64>>>() {
        Some(known) if !operation.allows(&known) => Err(Stop::Undefined),
        known => Ok(known.and_then(|known| operation.evaluate(&known))),
    }
}
