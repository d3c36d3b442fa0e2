//! What is known of an operation while it is drafted.

use crate::base::{Heap, List, Pool, Result, Span};
use crate::ir::ops::Record;
use crate::ir::{BlockId, Op, OpId, OpKind, Type};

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
    /// Where its parts start on the builder's stacks.
    pub first_operand: u32,
    pub first_result: u32,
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
            first_operand: 0,
            first_result: 0,
            first_attribute: 0,
            first_successor: 0,
        }
    }
}

/// A stack of operands or results, each with the number of its group. Those of one draft are sorted by group.
pub(super) struct Grouped<T: Copy> {
    items: Pool<T>,
    groups: Pool<u8>,
}

impl<T: Copy + Default> Grouped<T> {
    pub fn new(heap: Heap) -> Self {
        Self { items: Pool::new(heap), groups: Pool::new(heap) }
    }

    pub fn is_broken(&self) -> bool {
        self.items.is_broken() || self.groups.is_broken()
    }

    pub fn clear(&mut self) {
        self.truncate(0);
    }

    pub fn count(&self) -> u32 {
        self.items.count()
    }

    pub fn truncate(&mut self, count: u32) {
        self.items.truncate(count);
        self.groups.truncate(count);
    }

    /// Adds an item at the end of its group, among the items from `first` on.
    pub fn insert(&mut self, first: u32, group: u8, item: T) -> Result {
        let mut position = self.count();
        self.groups.push(group)?;
        self.items.push(item)?;
        while position > first && self.groups.at(position - 1) > group {
            self.groups.set(position, self.groups.at(position - 1));
            self.items.set(position, self.items.at(position - 1));
            position -= 1;
            self.groups.set(position, group);
            self.items.set(position, item);
        }
        Ok(())
    }

    pub fn all(&self, first: u32) -> &[T] {
        self.items.list(self.items.since(first))
    }

    pub fn group(&self, first: u32, group: u8) -> &[T] {
        // A binary search keeps a switch with many cases, each of which asks for the same group, from taking long.
        let groups = self.groups.list(self.groups.since(first));
        let start = groups.partition_point(|&other| other < group) as u32;
        let end = groups.partition_point(|&other| other <= group) as u32;
        self.items.list(List::new(first + start, end - start))
    }
}
