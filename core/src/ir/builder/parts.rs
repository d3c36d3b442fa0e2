//! What is known of an operation while it is drafted.

use crate::base::{List, Pool, Result, Span};
use crate::ir::ops::Record;
use crate::ir::ops::record::{MOST_NAMES, MOST_RESULTS};
use crate::ir::{BlockId, Op, OpId, OpKind, Type, Value};

/// How a client gives an operation's operands and results.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Parts {
    /// All of them, in the order of the generic form.
    #[default]
    Flat,
    /// By their names in the record, in any order. Results that follow from the rest may be left out.
    Named,
}

#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub kind: OpKind,
    pub record: &'static Record,
    pub span: Span,
    pub parts: Parts,
    /// It enters the IR when its first region opens, since the IR is in preorder.
    pub id: Option<OpId>,
    /// How many of its regions are closed, and their latest block.
    pub regions: u32,
    pub last_block: Option<BlockId>,
    /// The type in the attribute that holds a constant's value.
    pub value_type: Option<Type>,
    /// They go straight into the IR, since they come before any region.
    pub operands: Groups<Value, MOST_NAMES>,
    /// These and the rest wait on the builder's stacks.
    pub results: Groups<Type, MOST_RESULTS>,
    pub first_attribute: u32,
    pub first_successor: u32,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            kind: Op::EMPTY.kind,
            record: Op::EMPTY.kind.record(),
            span: Span::NONE,
            parts: Parts::Flat,
            id: None,
            regions: 0,
            last_block: None,
            value_type: None,
            operands: Groups::EMPTY,
            results: Groups::EMPTY,
            first_attribute: 0,
            first_successor: 0,
        }
    }
}

/// A draft's operands or results: a run of some pool, sorted by the numbers of their groups.
#[derive(Clone, Copy)]
pub(super) struct Groups<T, const N: usize> {
    pub all: List<T>,
    /// The highest group that has been added to. Those above it are empty.
    last: u8,
    /// Where each group up to that one starts in the run.
    starts: [u32; N],
}

impl<T: Copy + Default, const N: usize> Groups<T, N> {
    const EMPTY: Self = Self { all: List::new(0, 0), last: 0, starts: [0; N] };

    /// Empties the run, and puts it at the end of its pool.
    pub fn start(&mut self, pool: &Pool<T>) {
        (self.all, self.last) = (List::new(pool.count(), 0), 0);
    }

    /// Adds an item at the end of its group.
    pub fn add(&mut self, pool: &mut Pool<T>, group: u8, item: T) -> Result {
        debug_assert_eq!(self.all.range().end, pool.len(), "only the run at the end of a pool can grow");
        while self.last < group {
            self.last += 1;
            if let Some(start) = self.starts.get_mut(usize::from(self.last)) {
                *start = self.all.len;
            }
        }
        pool.push(item)?;
        self.all.len += 1;
        if group < self.last {
            self.move_last_to(pool, group);
        }
        Ok(())
    }

    /// Few formats have their groups in another order than the record's.
    #[cold]
    fn move_last_to(&mut self, pool: &mut Pool<T>, group: u8) {
        let (place, item) = (self.all.start + self.start_of(group + 1), pool.at(pool.count() - 1));
        (place..pool.count() - 1).rev().for_each(|position| pool.set(position + 1, pool.at(position)));
        pool.set(place, item);
        self.starts.iter_mut().skip(usize::from(group) + 1).for_each(|start| *start = start.wrapping_add(1));
    }

    fn start_of(&self, group: u8) -> u32 {
        self.starts.get(usize::from(group)).filter(|_| group <= self.last).map_or(self.all.len, |&start| start)
    }

    pub fn group(&self, group: u8) -> List<T> {
        let start = self.start_of(group);
        List::new(self.all.start + start, self.start_of(group + 1) - start)
    }
}
