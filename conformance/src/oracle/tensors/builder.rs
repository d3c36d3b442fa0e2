//! The values in scope, new arguments, and arithmetic on scalars.

use std::collections::HashSet;
use std::slice::Chunks;

use super::array::{Array, Block, Cell, Form, Id, Type, Values};
use crate::oracle::choices::Choices;
use crate::oracle::operations::{Domain, Operation};
use crate::{Element, Float};

pub const WORD: Element = Element::Int(32);
const F32: Element = Element::Float(Float::F32);

/// Keeps the interpreter quick.
pub const MOST_ELEMENTS: usize = 3000;

pub struct Argument {
    pub id: Id,
    pub data: Array,
    /// Its type has a `?` for each size, and is cast on entry.
    pub is_dynamic: bool,
}

pub struct Builder<'a> {
    /// Each step has bytes of its own, so that one can be deleted without changing the choices of the others.
    pub steps: Chunks<'a, u8>,
    pub choices: Choices<'a>,
    pub types: Vec<Type>,
    pub arguments: Vec<Argument>,
    pub block: Block,
    /// The values in scope, the latest last.
    pub visible: Vec<Id>,
    pub used: HashSet<Id>,
    /// The induction variables in scope, each with its number of turns.
    pub counters: Vec<(Id, usize)>,
    pub on_memrefs: bool,
    /// A program keeps to a few sizes and elements, so that its values fit together often.
    pub sizes: [usize; 3],
    elements: [Element; 2],
}

pub fn name(id: Id) -> String {
    format!("%v{id}")
}

pub fn join(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub fn names(ids: &[Id]) -> String {
    join(ids.iter().copied().map(name))
}

impl<'a> Builder<'a> {
    /// The first step chooses what the whole program keeps to.
    pub fn new(mut steps: Chunks<'a, u8>) -> Self {
        use Element::Int;
        let mut choices = Choices::new(steps.next().unwrap_or_default());
        let elements =
            [WORD, F32, WORD, F32, Element::Float(Float::F16), Int(8), Int(1), Int(4), Int(16), Int(64), Int(2)];
        Self {
            on_memrefs: choices.one_in(3),
            sizes: [&[2, 1, 3, 4][..], &[4, 3, 5, 6, 8], &[2, 7, 9, 12, 16, 33, 70, 300]]
                .map(|sizes| choices.pick(sizes)),
            elements: [(); 2].map(|()| choices.pick(&elements)),
            steps,
            choices,
            types: Vec::new(),
            arguments: Vec::new(),
            block: Block::default(),
            visible: Vec::new(),
            used: HashSet::new(),
            counters: Vec::new(),
        }
    }

    pub fn size(&mut self) -> usize {
        self.choices.pick(&self.sizes)
    }

    pub fn element(&mut self) -> Element {
        self.choices.pick(&self.elements)
    }

    pub fn shape(&mut self, rank: usize) -> Vec<usize> {
        let mut shape = Vec::new();
        for _ in 0..rank {
            let size = self.size();
            shape.push(if shape.iter().product::<usize>() * size <= MOST_ELEMENTS { size } else { 1 });
        }
        shape
    }

    pub fn ty(&self, id: Id) -> Type {
        self.types[id].clone()
    }

    /// `%a, %b : T, U`.
    pub fn typed(&self, ids: &[Id]) -> String {
        format!("{} : {}", names(ids), join(ids.iter().map(|&id| &self.types[id])))
    }

    /// A value that is not in scope.
    pub fn declare(&mut self, ty: Type) -> Id {
        self.types.push(ty);
        self.types.len() - 1
    }

    pub fn define(&mut self, ty: Type) -> Id {
        let id = self.declare(ty);
        self.visible.push(id);
        id
    }

    /// The type of the next value, if that is an array of its own.
    pub fn array_type(&self, element: Element, shape: &[usize]) -> Type {
        let form = if self.on_memrefs { Form::MemRef { root: self.types.len(), layout: None } } else { Form::Tensor };
        Type { element, shape: shape.into(), form }
    }

    pub fn add_scalar(&mut self, element: Element, text: &str, meaning: impl Fn(&Values) -> Cell + 'static) -> Id {
        let id = self.define(Type::scalar(element));
        self.block.push(&text.replace("$r", &name(id)), move |values| values.scalars[id] = meaning(values));
        id
    }

    /// In `text`, `$t` stands for the type.
    pub fn add_array(&mut self, ty: Type, text: &str, meaning: impl Fn(&mut Values) -> Array + 'static) -> Id {
        let (text, id) = (text.replace("$t", &ty.to_string()), self.define(ty));
        self.block.push(&format!("{} = {text}", name(id)), move |values| values.arrays[id] = meaning(values));
        id
    }

    /// Builds a nested block, whose values go out of scope after it.
    pub fn nested<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = (std::mem::take(&mut self.block), self.visible.clone(), self.counters.clone());
        let (outcome, inner) = (fill(self), std::mem::take(&mut self.block));
        (self.block, self.visible, self.counters) = outer;
        (inner, outcome)
    }

    /// Takes the memrefs that may overlap one out of scope while `action` runs.
    pub fn without_aliases_of<T>(&mut self, id: Id, action: impl FnOnce(&mut Self) -> T) -> T {
        let (root, hidden): (_, Vec<_>);
        root = self.types[id].root();
        (hidden, self.visible) =
            self.visible.iter().partition(|&&own| root.is_some() && self.types[own].root() == root);
        let outcome = action(self);
        self.visible.extend(hidden);
        self.visible.sort();
        outcome
    }

    /// A value in scope that fits, and most often the latest.
    pub fn find(&mut self, fits: impl Fn(&Type) -> bool) -> Option<Id> {
        let found: Vec<_> = self.visible.iter().rev().copied().filter(|&id| fits(&self.types[id])).take(8).collect();
        let id = if found.is_empty() || !self.choices.one_in(2) { *found.first()? } else { self.choices.pick(&found) };
        self.used.insert(id);
        Some(id)
    }

    pub fn find_array(&mut self, fits: impl Fn(&Type) -> bool) -> Option<Id> {
        self.find(|ty| ty.form != Form::Scalar && fits(ty))
    }

    /// An array whose rank is in a range: one in scope, or else a new argument.
    pub fn any_array(&mut self, least: usize, most: usize) -> Id {
        self.find_array(|ty| (least..=most).contains(&ty.shape.len())).unwrap_or_else(|| {
            let (element, rank) = (self.element(), self.choices.between(least, most));
            let shape = self.shape(rank);
            self.argument(self.array_type(element, &shape))
        })
    }

    /// Small whole numbers, and for a quarter of the integer arrays any bits.
    pub fn data(&mut self, element: Element, shape: &[usize]) -> Array {
        let is_wild = self.choices.one_in(4);
        let mut random = fastrand::Rng::with_seed(self.choices.value(Element::Int(64)) ^ self.types.len() as u64);
        Array::new(shape, |_| match element {
            Element::Float(format) => Some(format.encode(random.i32(-5..6).into())),
            _ => Some(element.mask() & if is_wild { random.u64(..) } else { random.i64(-8..8) as u64 }),
        })
    }

    pub fn argument(&mut self, ty: Type) -> Id {
        let (data, is_dynamic) = (self.data(ty.element, &ty.shape), self.choices.one_in(4) && !ty.shape.is_empty());
        let id = self.define(ty);
        self.arguments.push(Argument { id, data, is_dynamic });
        id
    }

    pub fn constant(&mut self, element: Element, number: i64) -> Id {
        let bits = match element {
            Element::Float(format) => format.encode(number as f64),
            _ => number as u64 & element.mask(),
        };
        self.add_scalar(element, &format!("$r = arith.constant {} : {element}", element.spell(bits)), move |_| {
            Some(bits)
        })
    }

    pub fn apply(&mut self, operation: Operation, operands: &[Id]) -> Id {
        let (text, operands) = (spell(&operation.template(&[]), operands), operands.to_vec());
        self.add_scalar(operation.result, &text, move |values| {
            operation.evaluate(&operands.iter().map(|&id| values.scalars[id]).collect::<Option<Vec<_>>>()?)
        })
    }

    /// Applies the operation of `arith` that is the first for integers and the second for floats.
    pub fn arith(&mut self, [on_integers, on_floats]: [&str; 2], a: Id, b: Id) -> Id {
        let element = self.types[a].element;
        let name = if matches!(element, Element::Float(_)) { on_floats } else { on_integers };
        self.apply(Operation::named(name, element), &[a, b])
    }

    /// Converts as `linalg`'s named operations do, where they can.
    pub fn convert(&mut self, id: Id, to: Element) -> Id {
        match (self.types[id].element, to) {
            (from, _) if from == to => id,
            (Element::Float(_) | Element::Index, _) if to != WORD && !matches!(to, Element::Float(_)) => {
                let word = self.convert(id, WORD);
                self.convert(word, to)
            }
            (Element::Index, Element::Float(_)) => {
                let word = self.convert(id, WORD);
                self.convert(word, to)
            }
            (from, _) => self.apply(Operation::casts(from, to).remove(0), &[id]),
        }
    }

    /// An operation on this element that is defined for all operands, and that keeps floats whole.
    pub fn operation(&mut self, element: Element) -> Operation {
        let mut all = Operation::all(element);
        all.retain(|operation| operation.domain == Domain::Any && operation.name != "math.copysign");
        let is_common = |operation: &Operation| operation.result == element && operation.operands.len() > 1;
        if !self.choices.one_in(4) {
            all.retain(|operation| is_common(operation) && !operation.name.ends_with("extended"));
        }
        self.choices.pick(&all)
    }

    /// A scalar in scope, a constant or a new argument, converted.
    pub fn scalar(&mut self, element: Element) -> Id {
        let id = match self.choices.below(8) {
            0..6 => self.find(|ty| ty.form == Form::Scalar),
            6 => Some(self.argument(Type::scalar(element))),
            _ => None,
        };
        let number = self.choices.below(7) as i64;
        match id {
            Some(id) => self.convert(id, element),
            None => self.constant(element, if number > 4 { 4 - number } else { number }),
        }
    }

    /// A scalar that depends on each of `sources`.
    pub fn expression(&mut self, element: Element, sources: &[Id]) -> Id {
        let Some((&first, others)) = sources.split_first() else { return self.scalar(element) };
        let mut value = self.convert(first, element);
        for &other in others {
            let (other, how) = (self.convert(other, element), [["addi", "addf"], ["subi", "subf"], ["xori", "mulf"]]);
            let how = self.choices.pick(&how);
            value = self.arith(how, value, other);
        }
        for _ in 0..self.choices.below(3) {
            let operation = self.operation(element);
            let mut operands: Vec<_> = operation.operands[1..].iter().map(|&own| self.scalar(own)).collect();
            operands.insert(0, self.convert(value, operation.operands[0]));
            let result = self.apply(operation, &operands);
            value = self.convert(result, element);
        }
        value
    }
}

/// Puts names in place of `$0`, `$1` and `$2`.
pub fn spell(template: &str, operands: &[Id]) -> String {
    operands.iter().enumerate().fold(template.into(), |text, (n, &id)| text.replace(&format!("${n}"), &name(id)))
}
