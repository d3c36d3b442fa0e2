//! Lists of terms and of integers. They are interned, so a shape or a point is as cheap to pass around as a term.

use super::node::{Term, Terms};
use crate::base::{List, MAX_RANK, PerDimension, Result, collect_dimensions, fail};

/// The product of sizes, or a huge number if that overflows.
pub(in crate::plan) fn product(sizes: &[i64]) -> i64 {
    sizes.iter().fold(1, |count, &size| size.saturating_mul(count))
}

impl Terms<'_> {
    /// Where the list starts that the next terms are pushed to.
    pub fn start_list(&self) -> u32 {
        self.pending.count()
    }

    pub fn push(&mut self, term: Term) -> Result {
        self.pending.push(term)
    }

    pub fn push_all(&mut self, list: List<Term>) -> Result {
        self.pending.extend(self.lists.list(list)).map(drop)
    }

    /// Makes a list of what was pushed since `start`.
    pub fn finish_list(&mut self, start: u32) -> Result<List<Term>> {
        let list = self.lists.intern(self.pending.list(self.pending.since(start)));
        self.pending.truncate(start);
        list
    }

    /// The same for a list with an item for each dimension or loop.
    pub fn finish_point(&mut self, start: u32) -> Result<List<Term>> {
        self.check_rank(self.pending.since(start).len)?;
        self.finish_list(start)
    }

    pub fn list_of(&mut self, only: Term) -> Result<List<Term>> {
        self.lists.intern(&[only])
    }

    /// The indices of some dimensions, and then those of others.
    pub fn join_points(&mut self, outer: List<Term>, inner: List<Term>) -> Result<List<Term>> {
        let start = self.start_list();
        self.push_all(outer)?;
        self.push_all(inner)?;
        self.finish_point(start)
    }

    /// The constant indices with these values.
    pub fn numbers(&mut self, values: List<i64>) -> Result<List<Term>> {
        let start = self.start_list();
        for n in 0..values.len {
            let number = self.number(self.int(values, n))?;
            self.push(number)?;
        }
        self.finish_list(start)
    }

    /// A list like another, with `item` at a position.
    pub fn with_item(&mut self, list: List<Term>, position: u32, item: Term) -> Result<List<Term>> {
        let start = self.start_list();
        self.push_all(list)?;
        self.pending.set(start + position, item);
        self.finish_list(start)
    }

    /// A size or a stride that the list must have.
    pub fn int(&self, list: List<i64>, n: u32) -> i64 {
        self.broken.require(self.ints.list(list).get(n as usize).copied(), "a shape lacks a dimension")
    }

    /// The last of some sizes, or 1.
    pub fn innermost(&self, shape: List<i64>) -> i64 {
        self.ints.list(shape).last().copied().unwrap_or(1)
    }

    /// A copy of a list of sizes or strides.
    pub fn sizes(&self, list: List<i64>) -> PerDimension<i64> {
        self.broken.require(collect_dimensions(self.ints.list(list).iter().copied()), "a shape has too many dimensions")
    }

    /// The shape with one dimension.
    pub fn shape_of(&mut self, size: i64) -> Result<List<i64>> {
        self.ints.intern(&[size])
    }

    /// The shape with the dimensions of two.
    pub fn join_shapes(&mut self, outer: List<i64>, inner: List<i64>) -> Result<List<i64>> {
        let mut sizes = self.sizes(outer);
        self.ints.list(inner).iter().try_for_each(|&size| self.append(&mut sizes, size))?;
        self.ints.intern(&sizes)
    }

    /// The strides of a dense, row-major shape.
    pub fn dense_strides(&mut self, shape: List<i64>) -> Result<List<i64>> {
        let mut strides = self.sizes(shape);
        strides.iter_mut().rfold(1i64, |inner, size| inner.saturating_mul(core::mem::replace(size, inner)));
        self.ints.intern(&strides)
    }

    /// The elements of a shape, or a huge number if that overflows.
    pub fn product(&self, shape: List<i64>) -> i64 {
        product(self.ints.list(shape))
    }

    pub fn is_empty(&self, shape: List<i64>) -> bool {
        self.product(shape) == 0
    }

    /// Appends to a list that has an item for each dimension or loop.
    pub fn append<T>(&self, list: &mut PerDimension<T>, item: T) -> Result {
        list.push(item).or_else(|_| self.refuse_rank())
    }

    /// Refuses more dimensions or loops than a term can depend on.
    pub fn check_rank(&self, rank: u32) -> Result {
        if rank as usize > MAX_RANK { self.refuse_rank() } else { Ok(()) }
    }

    fn refuse_rank(&self) -> Result {
        fail!(self.reporter, Limit, "more than {} dimensions or loops", MAX_RANK)
    }
}
