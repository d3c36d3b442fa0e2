//! Arguments that may be the same memory, as they are when an engine runs a kernel in place.

use super::layer::Memory;
use super::root::{Origin, Root};
use crate::base::Result;
use crate::ir::ops::{self, OpView};
use crate::lower::dispatch::lowers;

lowers!(Memory: DistinctObjects => Memory::distinct_objects);

impl Memory<'_> {
    /// It is honoured for those of its operands that are whole arguments. One that may not run promises nothing.
    fn distinct_objects(&self, op: ops::DistinctObjects) -> Result {
        if let Some(group) = 1u32.checked_shl(self.distinct_groups.get()).filter(|_| self.b.is_unconditional()) {
            self.distinct_groups.set(self.distinct_groups.get() + 1);
            for &operand in op.operands() {
                let number = self.root_number(self.values.word(operand)?)?;
                let mut root = self.roots.at(number);
                if let Origin::Buffer { overlap: Some(overlap), .. } = &mut root.origin
                    && self.values.have_same_ids(self.values.ids(overlap.argument)?, self.values.ids(operand)?)
                {
                    overlap.promises.distinct_groups |= group;
                    self.roots.set(number, root);
                }
            }
        }
        self.bind_all(op.operation().results(), self.values.flatten(op.operands())?)
    }

    /// Notes that atomics write parts of a root's words. Plain loads of the other parts would race with them, even
    /// through an argument that overlaps it, so those become atomic. Loads of whole words have nothing to race with.
    pub(super) fn share_words(&self, number: u32) -> Result {
        let root = self.roots.at(number);
        if root.usage.patched {
            return Ok(());
        }
        self.roots.edit(number, |root| root.usage.patched = true);
        self.values.spend(u64::from(self.roots.count() + self.partial_loads.count()) / 8)?;
        let is_sharer = |other: &Root| other.number == number || other.storage.bits < 32 && other.may_overlap(&root);
        for other in self.roots().filter(is_sharer) {
            self.roots.edit(other.number, |other| other.usage.shares_words = true);
        }
        for (reader, load) in self.partial_loads.iter() {
            let reader = self.roots.at(reader);
            if reader.usage.shares_words {
                self.b.make_atomic(load, self.atomic_operands(&reader));
                self.roots.edit(reader.number, |reader| reader.usage.read_atomically = true);
            }
        }
        Ok(())
    }

    /// Counts an effect that the host can see. One that `is_in_parts`, or in a loop, counts as several.
    pub(in crate::lower) fn note_output(&self, is_in_parts: bool) {
        self.outputs.set(if is_in_parts || self.outputs.get() > 0 || self.b.is_in_loop() { 2 } else { 1 });
    }

    /// Marks the roots whose accesses a driver must keep in order. With one output and no barrier there are none:
    /// every load that matters feeds that store, and so comes before it anyway.
    pub(in crate::lower) fn find_aliased(&self, has_barrier: bool) -> Result {
        let is_order_free = self.outputs.get() < 2 && !has_barrier;
        for writer in self.roots().filter(|root| root.usage.written && root.overlap().is_some()) {
            self.values.spend((self.roots.count() / 8).into())?;
            for other in self.roots().filter(|other| other.may_overlap(&writer)) {
                let is_ordered = !is_order_free && (other.usage.read || other.usage.written);
                if is_ordered || writer.usage.patched && other.usage.read_atomically {
                    for number in [writer.number, other.number] {
                        self.roots.edit(number, |root| root.usage.aliased = true);
                    }
                }
            }
        }
        Ok(())
    }

    /// Without `Coherent`, the older memory model lets a barrier leave the accesses to an argument unordered.
    pub(in crate::lower) fn is_coherent(&self, root: &Root, has_barrier: bool) -> bool {
        (root.usage.written || root.usage.aliased) && has_barrier && !self.settings.vulkan_memory_model
    }
}
