//! Arguments that may be the same memory, as they are when an engine runs a kernel in place.

use super::{Needs, Root, View};
use crate::base::Result;
use crate::ir::Value;
use crate::lower::state::Lowering;

/// What is known about the memory that a host binds to a memref argument.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Overlap {
    pub argument: Value,
    /// Its descriptor set and binding.
    pub place: (u32, u32),
    /// The source or the options promise that it overlaps no other argument.
    pub is_promised_apart: bool,
    /// The options except it from that promise.
    pub is_excepted: bool,
    /// A bit for each `memref.distinct_objects` that names it.
    pub distinct_groups: u32,
}

impl Root {
    fn may_overlap(&self, other: &Self) -> bool {
        let (Some(a), Some(b)) = (self.overlap, other.overlap) else { return false };
        let is_apart = a.is_promised_apart || b.is_promised_apart || a.distinct_groups & b.distinct_groups != 0;
        self.pointer != other.pointer && (!is_apart || a.place == b.place || a.is_excepted && b.is_excepted)
    }
}

impl Lowering<'_> {
    /// Honours a `memref.distinct_objects` for those of its operands that are whole arguments. One that may not run
    /// promises nothing.
    pub(super) fn note_distinct(&mut self, operands: &[Value]) -> Result {
        let Some(group) = 1u32.checked_shl(self.findings.distinct_groups).filter(|_| self.b.is_unconditional()) else {
            return Ok(());
        };
        self.findings.distinct_groups += 1;
        for &operand in operands {
            let ids = self.ids(operand)?;
            let number = self.root_number(self.val(ids, View::ROOT).id);
            let mut root = self.pools.roots.at(number);
            if let Some(overlap) = &mut root.overlap
                && self.pools.ids.list(self.ids(overlap.argument)?) == self.pools.ids.list(ids)
            {
                overlap.distinct_groups |= group;
                self.pools.roots.set(number, root);
            }
        }
        Ok(())
    }

    /// Notes that atomics write parts of a root's words. An argument of narrow elements that overlaps it may hold the
    /// other parts, and would race with them.
    pub(super) fn share_words(&mut self, number: u32) -> Result {
        let root = self.pools.roots.at(number);
        if root.patched || root.overlap.is_none() {
            return Ok(());
        }
        self.pools.roots.set(number, Root { patched: true, ..root });
        self.spend((self.pools.roots.count() / 8).into())?;
        for n in 0..self.pools.roots.count() {
            let other = self.pools.roots.at(n);
            if other.bits < 32 && other.may_overlap(&root) {
                self.require(n, Needs { shares_words: true, ..Needs::WORDS })?;
            }
        }
        Ok(())
    }

    /// Counts a write, if the host can see it.
    pub fn note_output(&mut self, root: &Root) {
        if root.binding.is_some() {
            let is_repeated = self.findings.outputs > 0 || self.b.is_in_loop();
            self.findings.outputs = if is_repeated { 2 } else { 1 };
        }
    }

    /// Marks the roots whose accesses a driver must keep in order. With one output and no barrier there are none:
    /// every load that matters feeds that store, and so comes before it anyway.
    pub fn find_aliased(&mut self) -> Result {
        let is_order_free = self.findings.outputs < 2 && !self.findings.has_barrier;
        for number in 0..self.pools.roots.count() {
            let writer = self.pools.roots.at(number);
            if !writer.written || writer.overlap.is_none() {
                continue;
            }
            self.spend((self.pools.roots.count() / 8).into())?;
            let mut has_partner = false;
            for other in self.pools.roots.iter_mut().filter(|other| other.may_overlap(&writer)) {
                let is_ordered = !is_order_free && (other.read || other.written);
                let is_racing = writer.patched && other.read_atomically;
                other.aliased |= is_ordered || is_racing;
                has_partner |= is_ordered || is_racing;
            }
            self.pools.roots.set(number, Root { aliased: writer.aliased || has_partner, ..writer });
        }
        Ok(())
    }
}
