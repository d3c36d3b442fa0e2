//! Visits and rewrites terms without recursion, and each shared term once.

use super::node::{Depends, Node, Operator, Term, Terms};
use crate::base::{Heap, List, Pool, Result};

/// What a rewrite makes of a term, given that term and its copy with rewritten operands.
pub(in crate::plan) type Rule<'r, 'a> = &'r mut dyn FnMut(&mut Terms<'a>, Term, Term) -> Result<Term>;

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The walk that last reached the term.
    walk: u32,
    replacement: Term,
}

pub(in crate::plan) struct Walk {
    number: u32,
    marks: Pool<Mark>,
    /// Terms whose operands are being visited, each with how many of those are done.
    stack: Pool<(Term, u32)>,
    /// The terms that were visited, each after its operands.
    pub order: Pool<Term>,
}

impl Walk {
    pub fn new(heap: Heap) -> Self {
        Self { number: 1, marks: Pool::new(heap), stack: Pool::new(heap), order: Pool::new(heap) }
    }

    /// Forgets what was visited.
    pub fn start(&mut self) {
        self.number = self.number.wrapping_add(1);
        self.order.clear();
    }

    /// Appends to `order` the parts of `root` that depend on `wanted`, unless they were visited before.
    pub fn visit(&mut self, terms: &Terms, root: Term, wanted: Depends) -> Result {
        self.marks.resize(terms.count(), Mark::default())?;
        self.stack.clear();
        let mut next = Some(root);
        loop {
            if let Some(term) = next.filter(|&term| terms.depends(term).meets(wanted) && !self.has_seen(term)) {
                self.marks.set(term.0, Mark { walk: self.number, replacement: term });
                self.stack.push((term, 0))?;
            }
            let Some((term, done)) = self.stack.pop() else { return Ok(()) };
            next = terms.operands(term).get(done as usize).copied();
            if next.is_some() { self.stack.push((term, done + 1)) } else { self.order.push(term) }?;
        }
    }

    pub fn visit_all(&mut self, terms: &Terms, roots: List<Term>, wanted: Depends) -> Result {
        terms.lists.list(roots).iter().try_for_each(|&root| self.visit(terms, root, wanted))
    }

    pub fn has_seen(&self, term: Term) -> bool {
        self.marks.get(term.0 as usize).is_some_and(|mark| mark.walk == self.number)
    }

    /// Rewrites the parts of `root` that depend on `wanted`, from the leaves up.
    pub fn rewrite<'a>(
        &mut self,
        terms: &mut Terms<'a>,
        root: Term,
        wanted: Depends,
        rule: Rule<'_, 'a>,
    ) -> Result<Term> {
        let (first, place) = (self.order.count(), terms.reporter.at.get());
        self.visit(terms, root, wanted)?;
        for position in first..self.order.count() {
            let old = self.order.at(position);
            let node = terms.node(old);
            terms.reporter.at.set(terms.span(old));
            let start = terms.start_list();
            terms.push_all(node.operands)?;
            let operands = self.finish_copy(terms, start)?;
            let copy = if operands == node.operands { old } else { terms.make(Node { operands, ..node })? };
            let replacement = rule(terms, old, copy)?;
            self.marks.set(old.0, Mark { walk: self.number, replacement });
        }
        terms.reporter.at.set(place);
        Ok(self.replacement(root))
    }

    /// The same for each term of a list.
    pub fn rewrite_list<'a>(
        &mut self,
        terms: &mut Terms<'a>,
        list: List<Term>,
        wanted: Depends,
        rule: Rule<'_, 'a>,
    ) -> Result<List<Term>> {
        let start = terms.start_list();
        for n in 0..list.len {
            let new = self.rewrite(terms, terms.item(list, n), wanted, rule)?;
            terms.push(new)?;
        }
        terms.finish_list(start)
    }

    /// Makes a list of the replacements of the terms that are pending from `start` on.
    fn finish_copy(&self, terms: &mut Terms, start: u32) -> Result<List<Term>> {
        terms.pending.iter_mut().skip(start as usize).for_each(|term| *term = self.replacement(*term));
        terms.finish_list(start)
    }

    /// Copies a list of terms to another table, which holds the lists of their operators.
    pub fn transfer(&mut self, from: &Terms, list: List<Term>, to: &mut Terms) -> Result<List<Term>> {
        let (first, place) = (self.order.count(), to.reporter.at.get());
        self.visit_all(from, list, Depends::ANYTHING)?;
        let copy = |this: &Self, list, to: &mut Terms| {
            let start = to.pending.extend(from.lists.list(list))?.start;
            this.finish_copy(to, start)
        };
        for position in first..self.order.count() {
            let old = self.order.at(position);
            to.reporter.at.set(from.span(old));
            let operands = copy(self, from.node(old).operands, to)?;
            let replacement = to.make(Node { operands, ..from.node(old) })?;
            self.marks.set(old.0, Mark { walk: self.number, replacement });
        }
        to.reporter.at.set(place);
        copy(self, list, to)
    }

    fn replacement(&self, term: Term) -> Term {
        if self.has_seen(term) { self.marks.at(term.0).replacement } else { term }
    }

    /// Puts `indices` in place of the loops' variables, and `carried` in place of accumulators and totals, as far as
    /// they go.
    ///
    /// Until the next [`Walk::start`], every call must make the same substitution.
    pub fn substitute(
        &mut self,
        terms: &mut Terms,
        root: Term,
        indices: List<Term>,
        carried: List<Term>,
    ) -> Result<Term> {
        self.rewrite(terms, root, Depends::LOOPS.with(Depends::ACCUMULATORS), &mut |terms, old, copy| {
            let new = match terms.operator(old) {
                Operator::Index { number, .. } => terms.lists.list(indices).get(number as usize),
                Operator::Accumulator(n) | Operator::Total(n) => terms.lists.list(carried).get(n as usize),
                _ => None,
            };
            Ok(new.copied().unwrap_or(copy))
        })
    }

    /// The same for each term of a list, in a walk of its own.
    pub fn substitute_list(
        &mut self,
        terms: &mut Terms,
        list: List<Term>,
        indices: List<Term>,
        carried: List<Term>,
    ) -> Result<List<Term>> {
        self.start();
        let start = terms.start_list();
        for n in 0..list.len {
            let new = self.substitute(terms, terms.item(list, n), indices, carried)?;
            terms.push(new)?;
        }
        terms.finish_list(start)
    }

    /// A term with `indices` in place of the loops' variables.
    pub fn instantiate(&mut self, terms: &mut Terms, root: Term, indices: List<Term>) -> Result<Term> {
        self.start();
        self.substitute(terms, root, indices, List::default())
    }
}
