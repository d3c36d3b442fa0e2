//! Memory. A memref is a compile-time [`View`] of a [`Root`], which is a variable or a pointer parameter.

mod access;
mod address;
mod allocate;
mod atomic;
mod overlap;
mod root;
mod sum;
mod transfer;
mod view;

pub(super) use address::{Place, View};
pub(super) use atomic::Exchange;
pub(super) use overlap::Overlap;
pub(super) use root::{Needs, Root};

use super::state::Lowering;
use crate::base::{PerDimension, Result};
use crate::ir::{Key, Op, OpKind};
use crate::spv::{Loop, Val};

impl<'a> Lowering<'a> {
    pub fn memory_op(&mut self, op: &Op) -> Result {
        match op.kind {
            OpKind::Load | OpKind::AffineLoad => self.load_element(op),
            OpKind::Store | OpKind::AffineStore => {
                let (value, place) = (self.lanes(self.operand(op, 0))?, self.place_of(op, 1)?);
                self.store(place, value)
            }
            OpKind::Alloc | OpKind::Alloca => self.allocate_op(op),
            OpKind::GetGlobal => self.get_global(op),
            OpKind::AtomicRmw => self.atomic_rmw(op),
            OpKind::Copy => self.copy(self.view(self.operand(op, 0))?, self.view(self.operand(op, 1))?),
            OpKind::Dealloc | OpKind::Prefetch | OpKind::AffinePrefetch => Ok(()),
            _ => self.transfer(op),
        }
    }

    pub fn load_element(&mut self, op: &Op) -> Result {
        let place = self.place_of(op, 0)?;
        if self.plain_word(self.result_type(op)) == Some(self.pools.roots.at(place.root).word) && place.skew.is_none() {
            let word = self.read_word(place.root, place.position, false);
            return self.define_word(op.first_result, word);
        }
        let loaded = self.load(place, self.shape(self.result_type(op))?)?;
        self.bind(op.first_result, loaded.ids);
        Ok(())
    }

    /// The element that an operation names: operand `memref`, then its indices, through the operation's map if it has one.
    pub fn place_of(&mut self, op: &Op, memref: usize) -> Result<Place<'a>> {
        let (view, indices) = (self.view(self.operand(op, memref))?, self.operands_from(op, memref + 1));
        let is_affine = matches!(
            op.kind,
            OpKind::AffineLoad | OpKind::AffineStore | OpKind::AffineVectorLoad | OpKind::AffineVectorStore
        );
        let mapped = if is_affine { Some(self.evaluate(self.ir.map(op, Key::Map), indices)?) } else { None };
        let mut place = self.start_of(view)?;
        for dimension in 0..view.rank {
            let index = match mapped {
                Some(results) => self.map_result(results, dimension).low(),
                None => self.val(self.ids(indices.get(dimension as usize).copied().unwrap_or_default())?, 0),
            };
            place = place.step(index, self.val(view.ids, view.stride(dimension)));
        }
        Ok(self.ir.number(op, Key::Alignment).map_or(place, |bytes| place.aligned_to(bytes)))
    }

    /// A loop for each dimension, around one element's copy.
    fn copy(&mut self, from: View, to: View) -> Result {
        let (mut source, mut destination) = (self.start_of(from)?, self.start_of(to)?);
        let mut loops: PerDimension<(Loop, Val)> = PerDimension::new();
        for dimension in 0..from.rank {
            let size = self.val(from.ids, from.size(dimension));
            if size.constant() != Some(1) {
                let repeat = self.b.begin_loop();
                let index = self.b.carry(self.address(0));
                self.b.loop_while(repeat, index.lt(size));
                source = source.step(index, self.val(from.ids, from.stride(dimension)));
                destination = destination.step(index, self.val(to.ids, to.stride(dimension)));
                let _ = loops.push((repeat, index));
            }
        }
        let element = self.load(source, self.shape(from.element)?)?;
        self.store(destination, element)?;
        for &(repeat, index) in loops.iter().rev() {
            self.b.set_next(index.id, (index + 1).id);
            self.b.end_loop(repeat);
        }
        Ok(())
    }
}
