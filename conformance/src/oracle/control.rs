//! Generates branches, loops, graphs of blocks and calls. Every loop ends within a few turns.

use super::builder::{BOOL, Builder, WORD};
use super::operations::Operation;
use super::optimizable::HINTS;
use super::program::{Action, Edge, Exit, Function, Id, Region, Type};
use crate::Element;

/// The types of counters and selectors. `cf.switch` takes all but the first.
const COUNTERS: [Element; 5] = [Element::Index, WORD, Element::Int(8), Element::Int(13), Element::Int(64)];

/// The types after a word that records which blocks ran.
fn traced(types: &[Type]) -> Vec<Type> {
    [&[Type::scalar(WORD)], types].concat()
}

/// The shape of a reducible graph: the edges of each block, and the blocks that dominate it, itself last.
struct Graph {
    successors: Vec<Vec<usize>>,
    dominators: Vec<Vec<usize>>,
}

impl Builder<'_> {
    pub fn control_flow(&mut self) {
        let results = self.some_types();
        let kinds =
            [Self::branch, Self::switch, Self::for_loop, Self::while_loop, Self::blocks, Self::blocks, Self::call];
        self.choices.pick(&kinds)(self, &results);
    }

    fn some_types(&mut self) -> Vec<Type> {
        let count = self.choices.between(1, 2);
        (0..count).map(|_| self.find(Type::is_data).map_or(Type::scalar(WORD), |id| self.ty(id))).collect()
    }

    fn obtain_all(&mut self, types: &[Type]) -> Vec<Id> {
        types.iter().map(|ty| self.obtain(ty)).collect()
    }

    /// A region of one block: some operations, and then what `finish` yields.
    pub fn region(&mut self, arguments: &[Type], finish: impl FnOnce(&mut Self, &[Id]) -> Vec<Id>) -> Region {
        let outer = self.scope.len();
        let block = self.block(arguments, |builder, arguments| {
            (0..builder.choices.below(3).min(builder.budget)).for_each(|_| builder.operation());
            builder.arithmetic();
            Exit::Yield(finish(builder, arguments))
        });
        self.scope.truncate(outer);
        vec![block]
    }

    fn alternatives(&mut self, action: Action, selector: Id, count: usize, results: &[Type]) {
        let regions = (0..count).map(|_| self.region(&[], |builder, _| builder.obtain_all(results))).collect();
        self.add(action, &[selector], results, regions);
    }

    fn branch(&mut self, results: &[Type]) {
        let condition = self.obtain(&Type::scalar(BOOL));
        self.alternatives(Action::If, condition, 2, results);
    }

    fn switch(&mut self, results: &[Type]) {
        let (selector, count) = (self.bounded(Element::Index, 4), self.choices.between(1, 4));
        self.alternatives(Action::Switch, selector, count, results);
    }

    fn for_loop(&mut self, carried: &[Type]) {
        let counter = Type::scalar(self.choices.pick(&COUNTERS));
        let [start, step] = [-(self.choices.below(3) as i64), self.choices.between(1, 2) as i64];
        let bounds =
            [self.splat(&counter, start as u64), self.bounded(counter.element, 4), self.splat(&counter, step as u64)];
        let operands = [&bounds[..], &self.obtain_all(carried)].concat();
        let body = self.region(&[&[counter], carried].concat(), |builder, _| builder.obtain_all(carried));
        let hint = self.choices.pick(&HINTS);
        self.add(Action::For(hint), &operands, carried, vec![body]);
    }

    /// Whether to go round again: while there is fuel, and perhaps only if something else holds.
    fn again(&mut self, fuel: Id) -> Id {
        let left = self.apply_with("cmpi sgt", fuel, 0);
        if self.choices.one_in(2) {
            return left;
        }
        let other = self.obtain(&Type::scalar(BOOL));
        self.apply(Operation::named("andi", BOOL), &[left, other])
    }

    fn while_loop(&mut self, results: &[Type]) {
        let (fuel, carried) = (Type::scalar(self.choices.pick(&COUNTERS)), self.some_types());
        let operands = [vec![self.bounded(fuel.element, 4)], self.obtain_all(&carried)].concat();
        let [taken, passed] = [&carried[..], results].map(|types| [std::slice::from_ref(&fuel), types].concat());
        let before = self.region(&taken, |builder, arguments| {
            [vec![builder.again(arguments[0]), arguments[0]], builder.obtain_all(results)].concat()
        });
        let after = self.region(&passed, |builder, arguments| {
            [vec![builder.apply_with("subi", arguments[0], 1)], builder.obtain_all(&carried)].concat()
        });
        self.add(Action::While, &operands, &passed, vec![before, after]);
    }

    fn blocks(&mut self, results: &[Type]) {
        let results = traced(results);
        let region = self.graph_region(&[], &results);
        self.add(Action::ExecuteRegion, &[], &results, vec![region]);
    }

    /// Makes a function and calls it, sometimes twice.
    fn call(&mut self, results: &[Type]) {
        let view: Vec<Id> = self.find(|ty| !ty.is_data()).filter(|_| self.choices.one_in(2)).into_iter().collect();
        let (data, results) = (self.some_types(), &traced(results)[..]);
        let parameters = [view.iter().map(|&id| self.ty(id)).collect(), data.clone()].concat();
        let caller = (std::mem::take(&mut self.scope), self.outputs.take());
        let body = match self.choices.one_in(2) {
            true => self.graph_region(&parameters, results),
            false => self.region(&parameters, |builder, _| builder.obtain_all(results)),
        };
        (self.scope, self.outputs) = caller;
        self.program.functions.push(Function { results: results.into(), body });
        let function = self.program.functions.len() - 1;
        for _ in 0..self.choices.between(1, 2) {
            let operands = [view.clone(), self.obtain_all(&data)].concat();
            self.add(Action::Call(function), &operands, results, Vec::new());
        }
    }

    /// Edges go forwards, or back to a dominator. A block with a back edge has one other.
    fn graph(&mut self) -> Graph {
        let count = self.choices.between(3, 7);
        let mut successors = vec![Vec::new(); count];
        let mut dominators = vec![vec![0]];
        for block in 1..count {
            let sources: Vec<usize> = (0..self.choices.between(1, 2))
                .map(|edge| block - 1 - self.choices.below(if edge == 0 { block.min(2) } else { block }))
                .collect();
            sources.iter().for_each(|&source| successors[source].push(block));
            let common = (0..block).filter(|other| sources.iter().all(|&source| dominators[source].contains(other)));
            dominators.push(common.chain([block]).collect());
        }
        for block in 1..count - 1 {
            if successors[block].is_empty() && !self.choices.one_in(3) {
                // The last block dominates no other, so only its own dominators change.
                successors[block].push(count - 1);
                let shared = dominators[block].clone();
                dominators[count - 1].retain(|other| *other == count - 1 || shared.contains(other));
            }
            if successors[block].len() == 1 && self.choices.one_in(2) {
                successors[block].push(self.choices.pick(&dominators[block][1..]));
            }
        }
        Graph { successors, dominators }
    }

    /// A region of several blocks, whose results are [`traced`]. All blocks but the first take the fuel that is left
    /// for back edges, the trace so far, and one more value.
    fn graph_region(&mut self, arguments: &[Type], results: &[Type]) -> Region {
        let Graph { successors, dominators } = self.graph();
        let passed = [Type::scalar(WORD), Type::scalar(WORD), results[1].clone()];
        let outer = self.scope.len();
        let (mut region, mut defined) = (Vec::new(), Vec::<Vec<Id>>::new());
        for (number, targets) in successors.iter().enumerate() {
            self.scope.extend(dominators[number].iter().filter_map(|&other| defined.get(other)).flatten());
            let inherited = self.scope.len();
            region.push(self.block(if number == 0 { arguments } else { &passed }, |builder, arguments| {
                if builder.budget > 0 && builder.choices.one_in(2) {
                    builder.operation();
                }
                let (fuel, trace) = if number == 0 {
                    (builder.splat(&passed[0], 3), builder.splat(&passed[1], 0))
                } else {
                    (arguments[0], arguments[1])
                };
                let shifted = builder.apply_with("muli", trace, 9);
                let trace = builder.apply_with("addi", shifted, number as u64);
                if targets.is_empty() {
                    return Exit::Yield([vec![trace], builder.obtain_all(&results[1..])].concat());
                }

                builder.jump(number, targets, [fuel, trace], &passed[2])
            }));
            defined.push(self.scope.split_off(inherited));
            self.scope.truncate(outer);
        }
        region
    }

    fn jump(&mut self, from: usize, targets: &[usize], [fuel, trace]: [Id; 2], passed: &Type) -> Exit {
        let mut edges: Vec<Edge> =
            targets.iter().map(|&block| Edge { block, operands: vec![fuel, trace, self.obtain(passed)] }).collect();
        let selector = match *targets {
            [_] => fuel,
            [_, back] if back <= from => {
                edges[1].operands[0] = self.apply_with("subi", fuel, 1);
                let again = self.again(fuel);
                if self.choices.one_in(2) {
                    edges.reverse();
                    self.apply_with("xori", again, 1)
                } else {
                    again
                }
            }
            [_, _] if !self.choices.one_in(4) => self.obtain(&Type::scalar(BOOL)),
            _ => {
                let element = self.choices.pick(&COUNTERS[1..]);
                self.bounded(element, 4)
            }
        };
        Exit::Branch { selector, edges }
    }
}
