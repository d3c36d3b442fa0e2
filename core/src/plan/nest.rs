//! A nest of loops over terms, which is what a step computes and what becomes a kernel.

use super::shape::{Shape, divide_up};
use super::term::{Depends, Operator, Rule, Term, Terms, Walk};
use crate::base::{List, Result};

/// The workgroups of a kernel that the source wrote.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Launch {
    pub groups: [u32; 3],
    pub workgroup_size: [u32; 3],
    pub subgroup_size: Option<u32>,
    pub dynamic_shared_memory: Option<u32>,
}

/// A nest of loops. Each point of the parallel ones does this, independently of the others:
///
/// ```text
/// accumulators = initial
/// for each point of the serial loops, in order:  effects;  accumulators = next
/// targets[the parallel point, in row-major order] = values
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Nest {
    /// The loops are numbered from 0, the parallel ones first. None is empty.
    pub parallel: Shape,
    pub serial: Shape,
    pub initial: List<Term>,
    pub next: List<Term>,
    pub effects: List<Term>,
    pub targets: List<Term>,
    pub values: List<Term>,
    /// If its one serial loop is spread over several dispatches: the turns of them all.
    pub all_turns: Option<i64>,
    /// If it has no loops, and its one effect is the body of a launch.
    pub launch: Option<Launch>,
}

impl Nest {
    fn lists(&mut self) -> [&mut List<Term>; 5] {
        [&mut self.initial, &mut self.next, &mut self.effects, &mut self.values, &mut self.targets]
    }

    fn roots(&self) -> [List<Term>; 5] {
        [self.initial, self.next, self.effects, self.values, self.targets]
    }

    /// Lists in `walk` the terms that depend on `wanted`.
    pub fn visit(&self, terms: &Terms, walk: &mut Walk, wanted: Depends) -> Result {
        walk.start();
        self.roots().iter().try_for_each(|&roots| walk.visit_all(terms, roots, wanted))
    }

    /// Rewrites the parts of its terms that depend on `wanted`, from the leaves up.
    pub fn rewrite<'a>(
        &mut self,
        terms: &mut Terms<'a>,
        walk: &mut Walk,
        wanted: Depends,
        rule: Rule<'_, 'a>,
    ) -> Result {
        walk.start();
        for list in &mut self.lists() {
            **list = walk.rewrite_list(terms, **list, wanted, rule)?;
        }
        Ok(())
    }

    /// Moves it to another table of terms.
    pub fn transfer(&mut self, from: &Terms, to: &mut Terms, walk: &mut Walk) -> Result {
        walk.start();
        for list in &mut self.lists() {
            **list = walk.transfer(from, **list, to)?;
        }
        Ok(())
    }

    /// Puts `indices` in place of the loops' variables.
    pub fn instantiate(&mut self, terms: &mut Terms, walk: &mut Walk, indices: List<Term>) -> Result {
        for list in &mut self.lists() {
            **list = walk.substitute_list(terms, **list, indices, List::default())?;
        }
        Ok(())
    }

    /// The variables of all its loops at a parallel point and a turn, which counts through the serial loops.
    pub fn variables(&self, terms: &mut Terms, point: List<Term>, turn: Term) -> Result<List<Term>> {
        let inner = terms.delinearize(turn, self.serial)?;
        terms.join_points(point, inner)
    }

    pub fn depends(&self, terms: &Terms) -> Depends {
        self.roots().iter().fold(Depends::default(), |all, &roots| all.with(terms.depends_of(roots)))
    }

    /// The loops that its folds depend on. The points that differ only in the others are a row.
    pub fn rows(&self, terms: &Terms, walk: &mut Walk) -> Result<Depends> {
        self.visit(terms, walk, Depends::FOLDS)?;
        let folds = walk.order.iter().filter(|&&term| matches!(terms.operator(term), Operator::Fold { .. }));
        Ok(folds.fold(Depends::default(), |all, &fold| all.with(terms.depends(fold))).among(Depends::LOOPS))
    }

    /// The number of the parallel point, in row-major order.
    pub fn point_number(&self, terms: &mut Terms) -> Result<Term> {
        let (start, point) = (terms.number(0)?, terms.indices(self.parallel)?);
        let strides = terms.dense_strides(self.parallel)?;
        terms.linearize(start, point, strides)
    }

    pub fn points(&self, terms: &Terms) -> i64 {
        terms.product(self.parallel)
    }

    pub fn turns(&self, terms: &Terms) -> i64 {
        terms.product(self.serial)
    }

    /// How many dispatches it takes.
    pub fn rounds(&self, terms: &Terms) -> i64 {
        self.all_turns.map_or(1, |all| divide_up(all, self.turns(terms)))
    }

    /// Whether it only gives each element of one tensor by a formula.
    pub fn is_elementwise(&self) -> bool {
        self.serial.len == 0 && self.effects.len == 0 && self.values.len == 1
    }

    pub fn has_assertions(&self, terms: &Terms) -> bool {
        self.depends(terms).meets(Depends::ASSERTIONS)
    }
}
