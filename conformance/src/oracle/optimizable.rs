//! Generates the patterns that the optimiser looks for, with random operations among them that may stand in its way.

use super::builder::{Builder, WORD};
use super::operations::Operation;
use super::program::{Action, Id, Space, Type};
use super::value::{Lane, Value};
use crate::Element;

/// The attributes of a loop.
pub const HINTS: [&str; 6] = [
    "",
    "",
    "",
    "{llvm.loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}",
    "{llvm.loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}",
    "{spirv.loop_control = #spirv.loop_control<DontUnroll>}",
];

const INDEX: Element = Element::Index;

impl Builder<'_> {
    pub fn optimizable(&mut self) {
        let patterns =
            [Self::in_small_ranges, Self::in_small_ranges, Self::along_a_row, Self::at_one_place, Self::at_one_place];
        self.choices.pick(&patterns[..if self.depth < 2 { 5 } else { 2 }])(self);
    }

    /// Adds a buffer whose row is too long to be unrolled in full.
    pub fn long_row(&mut self, invocation: Id) {
        let (element, columns) = (self.element(), self.choices.pick(&[18, 20, 24]));
        self.root(invocation, element, [1, columns], Space::Buffer, |choices| choices.value(element));
    }

    /// Adds a buffer, and the sum of the squares of its elements, as a contraction that is large enough to become a loop.
    /// One element may change between the loads of the two factors, or after them.
    pub fn large_contraction(&mut self, invocation: Id) {
        let (element, shape) = (self.choices.pick(&[WORD, Element::Int(16)]), [4, 128]);
        let (scalar, whole) = (Type::scalar(element), Type::new(element, &shape));
        let (start, visible) = (self.obtain(&scalar), self.scope.len());
        let view = self.root(invocation, element, shape, Space::Buffer, |choices| choices.value(element));
        let [left, right] = [(); 2].map(|()| {
            let origin = [self.index(0); 2];
            let factor = self.load_at(view, whole.clone(), &origin);
            if self.choices.one_in(3) {
                self.store(start, view, &origin);
            }
            factor
        });
        // Other operations on such vectors would take a driver long to compile.
        self.scope.truncate(visible);
        let maps = ["(i, j)", "(i, j)", "()"].map(|results| format!("affine_map<(i, j) -> {results}>")).join(", ");
        let template = format!(
            "$r = vector.contract {{indexing_maps = [{maps}], iterator_types = [\"reduction\", \"reduction\"]}} \
             $0, $1, $2 : {whole}, {whole} into {scalar}"
        );
        self.compute(template, &[left, right, start], scalar, move |values, _| {
            let mut pairs = values[0].lanes().iter().zip(values[1].lanes());
            let add = |sum: u64, (&x, &y): (&Lane, &Lane)| Some(sum.wrapping_add(x?.wrapping_mul(y?)) & element.mask());
            Ok(Value::Lanes(vec![values[2].lanes()[0].and_then(|start| pairs.try_fold(start, add))]))
        });
    }

    /// A loop over `index` that carries a value, and whose body ends with what `finish` makes of its counter and that.
    fn counted(&mut self, bounds: [Id; 3], carried: &Type, finish: impl FnOnce(&mut Self, Id, Id) -> Id) {
        let operands = [&bounds[..], &[self.obtain(carried)]].concat();
        let body = self.region(&[Type::scalar(INDEX), carried.clone()], |builder, arguments| {
            vec![finish(builder, arguments[0], arguments[1])]
        });
        let hint = self.choices.pick(&HINTS);
        self.add(Action::For(hint), &operands, std::slice::from_ref(carried), vec![body]);
    }

    fn index(&mut self, value: usize) -> Id {
        self.splat(&Type::scalar(INDEX), value as u64)
    }

    /// Loads from a place, and stores there what it combines with another value. Gives what it loaded.
    fn update(&mut self, view: Id, position: &[Id], other: Id) -> Id {
        let data = self.ty(other);
        let old = self.load_at(view, data.clone(), position);
        if self.choices.one_in(3) {
            self.memory_operation();
        }
        let name = if matches!(data.element, Element::Float(_)) { "maximumf" } else { "subi" };
        let new = self.apply(Operation::named(name, data.element), &[old, other]);
        if !self.choices.one_in(4) {
            self.store(new, view, position);
        }
        old
    }

    /// A loop with known trips, each of which accesses the next element.
    fn along_a_row(&mut self) {
        let Some(view) = self.find(|ty| !ty.is_data()) else { return };
        let ty = self.ty(view);
        let (mut position, columns) = (self.position(&ty, &[]), ty.shape[ty.shape.len() - 1]);
        let bounds = [self.choices.pick(&[0, 0, 1, 2]), columns, self.choices.pick(&[1, 1, 1, 2])];
        let bounds = bounds.map(|bound| self.index(bound));
        self.counted(bounds, &Type::scalar(ty.element), |builder, counter, carried| {
            position[ty.shape.len() - 1] = counter;
            builder.update(view, &position, carried)
        });
    }

    /// A loop, or two nested ones, that may not run at all, and whose trips all access one place.
    fn at_one_place(&mut self) {
        let Some(view) = self.find(|ty| !ty.is_data()) else { return };
        let data = self.held_type(&self.ty(view));
        let (position, is_nested) = (self.position(&self.ty(view), &data.shape), self.choices.one_in(3));
        let bounds = |builder: &mut Self| [builder.index(0), builder.bounded(INDEX, 4), builder.index(1)];
        let outer = bounds(self);
        self.counted(outer, &data, |builder, _, carried| {
            if !is_nested {
                return builder.update(view, &position, carried);
            }
            let inner = bounds(builder);
            builder.counted(inner, &data, |builder, _, carried| builder.update(view, &position, carried));
            builder.obtain(&data)
        });
    }

    /// An integer whose range ends at or near a power of two, such as the bounds of a word.
    fn small(&mut self, element: Element) -> Id {
        let any = self.obtain(&Type::scalar(element));
        let bits = self.choices.pick(&[3, 7, 16, 30, 31, 32, 33]).min(element.bits() - 1);
        let cut = match self.choices.one_in(2) {
            true => self.apply_with("andi", any, (1 << bits) - 1),
            false => self.apply_with("shrsi", any, (element.bits() - 1 - bits).into()),
        };
        let offset = self.choices.pick(&[0, 0, 1, -1, 100i64]);
        self.apply_with("addi", cut, offset as u64)
    }

    /// Arithmetic on such integers, which a condition may narrow further.
    fn in_small_ranges(&mut self) {
        let element = self.choices.pick(&[Element::Int(64), Element::Int(64), WORD, INDEX]);
        let [x, y] = [(); 2].map(|()| self.small(element));
        let compute = |builder: &mut Self| {
            let binary = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"];
            let name = builder.choices.pick(&binary);
            let combined = builder.apply(Operation::named(name, element), &[x, y]);
            let first = builder.choices.pick(&[x, combined]);
            let with_constant = ["divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui", "minsi"];
            let (name, constant) = match builder.choices.one_in(4) {
                true => (builder.choices.pick(&["shli", "shrsi", "shrui"]), builder.choices.pick(&[1, 9, 31])),
                false => (builder.choices.pick(&with_constant), builder.choices.pick(&[3, 8, 48, 200, -7i64])),
            };
            builder.apply_with(name, first, constant as u64)
        };
        let predicate = format!("cmpi {}", self.choices.pick(&["slt", "sge", "sgt", "ult", "uge", "eq"]));
        let bound = self.splat(&Type::scalar(element), 0);
        let other = self.choices.pick(&[y, bound]);
        let condition = self.apply(Operation::named(&predicate, element), &[x, other]);
        if self.depth < 2 && self.choices.one_in(2) {
            let regions = [(); 2].map(|()| self.region(&[], |builder, _| vec![compute(builder)]));
            self.add(Action::If, &[condition], &[Type::scalar(element)], regions.into());
        } else {
            compute(self);
        }
    }
}
