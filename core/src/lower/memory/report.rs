//! The word that failed assertions are reported in.

use super::layer::Memory;
use super::root::{Needs, Origin};
use crate::base::Result;
use crate::ir::{MemRef, Type};
use crate::spv::{Ty, Variable};
use spirv::{Op, StorageClass};

impl Memory<'_> {
    /// Declares the word, and gives its root. The interface chooses its binding.
    pub(in crate::lower) fn declare_report(&self) -> Result<u32> {
        const CLASS: StorageClass = StorageClass::StorageBuffer;
        let storage =
            self.storage(Needs::default(), &MemRef { element: Type::I32, ..MemRef::default() }, &[], CLASS)?;
        let (pointer, number) =
            (self.b.variable(storage.pointer, Variable::new(storage.class), None), self.roots.count());
        if self.values.debug_info {
            self.b.name(pointer.id, &"failed_assertion");
        }
        self.add_root(pointer, storage, Needs::default(), CLASS, Origin::Local).map(|()| number)
    }

    /// Stores an assertion's number, unless a failure has been reported before: later ones may only follow from it.
    pub(in crate::lower) fn report(&self, root: u32, number: u32) {
        let (root, zero) = (self.roots.at(root), self.b.word(0));
        let (word, [scope, relaxed]) = (self.pointer_to(&root, zero, None), self.atomic_operands(&root));
        let operands = [word.id.0, scope, relaxed, relaxed, self.b.word(number).id.0, zero.id.0];
        self.b.effect(Op::AtomicCompareExchange, Ty::I32, &operands);
    }
}
