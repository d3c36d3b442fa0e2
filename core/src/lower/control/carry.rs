//! The phis of loops, for values of any type. A view's pointer is never one of them.

use super::walker::Walker;
use crate::base::{List, Result};
use crate::ir::{Type, TypeData};
use crate::spv::{Id, Loop};

impl Walker<'_> {
    /// Variables of the loop that has just begun, which start as `first`.
    pub(super) fn carry(&self, first: List<Id>) -> Result<List<Id>> {
        self.values.map_ids(first, &|_, first| Ok(if first.is_pointer() { first } else { self.b.carry(first) }))
    }

    pub(super) fn set_next(&self, carried: List<Id>, next: List<Id>) -> Result {
        for n in 0..carried.len.min(next.len) {
            let (carried, next) = (self.values.val(carried, n), self.values.val(next, n));
            self.values.check_same_root(carried, next)?;
            if !carried.is_pointer() {
                self.b.set_next(carried.id, next.id);
            }
        }
        Ok(())
    }

    /// Closes a loop, and gives `results` as they are when it is left.
    pub(super) fn end_loop(
        &self,
        repeat: Loop,
        carried: List<Id>,
        next: List<Id>,
        results: List<Id>,
    ) -> Result<List<Id>> {
        let next = self
            .values
            .map_ids(next, &|n, next| Ok(self.b.guard_vector_phi(repeat, self.values.val(carried, n), next)))?;
        self.set_next(carried, next)?;
        self.b.end_loop(repeat);
        self.values.map_ids(results, &|_, result| Ok(self.b.exit(repeat, result.id)))
    }

    /// Takes `last` out of a loop that has ended, by way of the header's variables that were `carried` for it.
    pub(super) fn exit_through_header(&self, repeat: Loop, carried: List<Id>, last: List<Id>) -> Result<List<Id>> {
        self.values.map_ids(last, &|n, last| {
            let carried = self.values.val(carried, n);
            if last.is_pointer() {
                return self.values.check_same_root(carried, last).map(|()| last);
            }
            self.b.set_next(carried.id, last.id);
            Ok(self.b.exit(repeat, carried.id))
        })
    }

    /// A value that does not matter. A view's root is not a pointer yet.
    pub(super) fn undefined(&self, ty: Type) -> Result<List<Id>> {
        let part = match self.ir.ty(ty) {
            TypeData::MemRef(_) | TypeData::Tensor { .. } => self.values.index.container(),
            TypeData::Matrix { .. } => self.gpu.matrix_type(ty)?,
            _ => return Ok(self.values.poison(self.values.shape(ty)?)?.ids()),
        };
        let ids = self.values.reserve(self.values.width(ty)?)?;
        (0..ids.len).for_each(|n| self.values.set(ids, n, self.b.undef(part)));
        Ok(ids)
    }
}
