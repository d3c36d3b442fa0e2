//! Operations on one element at a time.

use super::layer::Memory;
use super::view::{Subscript, View};
use crate::analysis::WIDEST_BITS;
use crate::base::{OrInternal, PerDimension, Result};
use crate::ir::ops::{self, OpView};
use crate::ir::{Type, Value};
use crate::lower::dispatch::lowers;
use crate::spv::{Loop, Val};

lowers! { Memory:
    Load => Memory::memref_load,
    AffineLoad => Memory::affine_load,
    TensorExtract => Memory::tensor_extract,
    Store => Memory::memref_store,
    AffineStore => Memory::affine_store,
    Copy => Memory::copy,
    Dealloc | Prefetch | AffinePrefetch => Memory::ignore,
}

impl<'a> Memory<'a> {
    fn memref_load(&self, op: ops::Load) -> Result {
        self.load_element(&Subscript::new(op.memref(), op.indices(), op.alignment()), op.result())
    }

    fn affine_load(&self, op: ops::AffineLoad) -> Result {
        self.load_element(&Subscript::affine(op.memref(), op.map(), op.indices()), op.result())
    }

    fn tensor_extract(&self, op: ops::TensorExtract) -> Result {
        self.load_element(&Subscript::new(op.tensor(), op.indices(), None), op.result())
    }

    fn memref_store(&self, op: ops::Store) -> Result {
        self.store_element(&Subscript::new(op.memref(), op.indices(), op.alignment()), op.value())
    }

    fn affine_store(&self, op: ops::AffineStore) -> Result {
        self.store_element(&Subscript::affine(op.memref(), op.map(), op.indices()), op.value())
    }

    fn load_element(&self, element: &Subscript, result: Value) -> Result {
        let place = &self.place(element)?;
        if self.ir.type_of(result) == Type::I64
            && self.survey.uses_low_half_only(self.values, result, 2)
            && let Some(low) = self.load_low_half(place)?
        {
            return self.values.define(result, low);
        }
        self.values.define_lanes(result, self.load(place, self.values.shape_of(result)?))
    }

    fn store_element(&self, element: &Subscript, value: Value) -> Result {
        self.store(&self.place(element)?, self.values.lanes(value)?)
    }

    /// Hints, and the freeing of memory that ends with the kernel anyway.
    fn ignore(&self, _: impl OpView<'a>) -> Result {
        Ok(())
    }

    /// A loop for each dimension, around the copy of one element, or of as many neighbours as can move together.
    fn copy(&self, op: ops::Copy) -> Result {
        let (from, to) = (self.view(op.source())?, self.view(op.target())?);
        let (mut source, mut destination) = (self.start_for(from, true)?, self.start_for(to, true)?);
        let mut moved = self.values.shape(from.element)?;
        let mut loops: PerDimension<(Loop, Val)> = PerDimension::new();
        for dimension in 0..from.rank {
            let size = self.part(from, from.size(dimension));
            let mut count = 1;
            let is_dense = |view: View| self.part(view, view.stride(dimension)).constant() == Some(1);
            if dimension + 1 == from.rank
                && is_dense(from)
                && is_dense(to)
                && (source.packed || destination.packed)
                && self.b.simplifies()
            {
                let most = WIDEST_BITS / self.values.divisor(source.bits.saturating_mul(moved.lanes))?;
                count = 1 << most.max(1).ilog2().min(size.known().trailing_zeros.into());
                moved.lanes *= count;
            }
            if size.constant() != Some(count.into()) {
                let size = if count > 1 { size / count } else { size };
                let repeat = self.b.begin_loop();
                let index = self.b.carry(self.address(0));
                self.b.loop_while(repeat, index.lt(size));
                // It counts up to a size, so its multiple does not wrap.
                index.assume_zeros(1 + count.trailing_zeros() as u8, 0);
                let first = if count > 1 { index << count.trailing_zeros() } else { index };
                self.step_along(&mut source, from, dimension, first);
                self.step_along(&mut destination, to, dimension, first);
                loops.push((repeat, index)).ok().or_internal(self.reporter)?;
            }
        }
        self.store(&destination, self.load(&source, moved)?)?;
        for &(repeat, index) in loops.iter().rev() {
            self.b.set_next(index.id, (index + 1).id);
            self.b.end_loop(repeat);
        }
        Ok(())
    }
}
