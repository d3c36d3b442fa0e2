//! Where each load, store and transfer starts, and how far it reaches.

use super::base::Usage;
use super::linear::Linear;
use super::table::{Access, WIDEST_BITS};
use super::walk::{Scope, Walk};
use crate::base::Result;
use crate::ir::ops;
use crate::ir::{AffineMap, AffineStep, Op, OpId, OpKind, Value};

/// The parts that all these operations have, under their several names.
struct Parts<'ir> {
    value: Value,
    memref: Value,
    indices: &'ir [Value],
    /// If there is one, the indices are its inputs.
    map: Option<AffineMap>,
    alignment: Option<i64>,
    /// Of a transfer.
    permutation: Option<AffineMap>,
    /// A mask or a bound may leave lanes out.
    is_guarded: bool,
}

impl<'a> Walk<'a> {
    fn parts(&self, op: &'a Op) -> Option<Parts<'a>> {
        let ir = self.ir;
        let plain = |value, memref, indices, map, alignment| {
            Some(Parts { value, memref, indices, map, alignment, permutation: None, is_guarded: false })
        };
        let transfer = |value, memref, indices, permutation, mask: Option<Value>, in_bounds: &[i64]| {
            let is_in_mask = self.op.0.checked_sub(1).is_some_and(|before| ir.op(OpId(before)).kind == OpKind::Mask);
            let is_in_bounds = in_bounds.iter().filter(|&&flag| flag == 1).count() == ir.shape_of(value).len();
            let is_guarded = is_in_mask || mask.is_some() || !is_in_bounds;
            Some(Parts {
                value,
                memref,
                indices,
                map: None,
                alignment: None,
                permutation: Some(permutation),
                is_guarded,
            })
        };
        macro_rules! with {
            ($view:ident, |$it:ident| $parts:expr) => {{
                let $it = ops::$view::of(ir, op);
                $parts
            }};
        }
        match op.kind {
            OpKind::Load => with!(Load, |it| plain(it.result(), it.memref(), it.indices(), None, it.alignment())),
            OpKind::Store => with!(Store, |it| plain(it.value(), it.memref(), it.indices(), None, it.alignment())),
            OpKind::VectorLoad => {
                with!(VectorLoad, |it| plain(it.result(), it.base(), it.indices(), None, it.alignment()))
            }
            OpKind::VectorStore => {
                with!(VectorStore, |it| plain(it.value_to_store(), it.base(), it.indices(), None, it.alignment()))
            }
            OpKind::AffineLoad => {
                with!(AffineLoad, |it| plain(it.result(), it.memref(), it.indices(), Some(it.map()), None))
            }
            OpKind::AffineStore => {
                with!(AffineStore, |it| plain(it.value(), it.memref(), it.indices(), Some(it.map()), None))
            }
            OpKind::AffineVectorLoad => {
                with!(AffineVectorLoad, |it| plain(it.result(), it.memref(), it.indices(), Some(it.map()), None))
            }
            OpKind::AffineVectorStore => {
                with!(AffineVectorStore, |it| plain(it.value(), it.memref(), it.indices(), Some(it.map()), None))
            }
            OpKind::TransferRead => with!(TransferRead, |it| {
                transfer(it.vector(), it.base(), it.indices(), it.permutation_map(), it.mask(), it.in_bounds())
            }),
            OpKind::TransferWrite => with!(TransferWrite, |it| {
                transfer(it.value_to_store(), it.base(), it.indices(), it.permutation_map(), it.mask(), it.in_bounds())
            }),
            _ => None,
        }
    }

    /// Records an operation if it is an access, and says whether it is.
    pub fn record_access(&mut self, op: &'a Op) -> Result<bool> {
        let Some(parts @ Parts { value, memref, .. }) = self.parts(op) else { return Ok(false) };
        let (view, ty) = (self.view(memref)?, self.ir.type_of(value));
        parts.map.map_or(Ok(()), |map| self.evaluate(map, parts.indices))?;
        let mut start = view.value;
        for n in 0..view.strides.len {
            let index = match parts.indices.get(n as usize) {
                Some(&index) if parts.map.is_none() => self.found.integer(index),
                _ => self.found.tables.stack.at(n),
            };
            self.add_product(&mut start, &index, &self.found.tables.strides.at(view.strides.start + n))?;
        }
        let alignment = parts.alignment.map_or(0, |bytes| bytes.min(16) as u32);
        let promised = if alignment > 0 { self.scalar_zeros(alignment.trailing_zeros(), memref) } else { 0 };
        let (lanes, other_rows) = match ty.scalar() {
            Some(_) => (1, None),
            None => self.runs(&parts, self.found.tables.strides.list(view.strides)),
        };

        let zeros = start.trailing_zeros().max(promised).min(other_rows.unwrap_or(u32::MAX));
        let (bits, is_write) = (self.scalar_bits(ty), op.result_count == 0);
        let aligned_bits = bits.saturating_mul(1 << zeros.min(lanes.max(1).ilog2()).min(7)).min(WIDEST_BITS);
        let fills_words = aligned_bits >= 32 && lanes.wrapping_mul(bits) % 32 == 0 && !parts.is_guarded;
        let widest = if aligned_bits > bits { aligned_bits } else { 0 };
        self.note(
            view.base,
            Usage { written: is_write, written_in_part: is_write && !fills_words, widest, ..Usage::default() },
        );

        if !matches!(self.scope, Scope::Program { .. }) {
            let (is_plain, base) = (other_rows.is_none() && !parts.is_guarded, view.base);
            let access = Access { op: self.op, memref, value, is_write, is_plain, base, start, lanes, bits, alignment };
            self.found.tables.accesses.push(access)?;
        }
        Ok(true)
    }

    /// The scalars in each run of a vector. If it has several runs, also the trailing zeros of their distances.
    fn runs(&self, parts: &Parts, strides: &[Linear]) -> (u32, Option<u32>) {
        let (ir, element) = (self.ir, self.ir.element(self.ir.type_of(parts.memref)));
        let (shape, element_lanes) = (ir.shape_of(parts.value), self.lanes(element));
        let rank = shape.len().saturating_sub(ir.shape(element).len());
        let (mut lanes, mut other_rows) = (element_lanes, None);
        for (n, &size) in shape.iter().enumerate().take(rank).filter(|(_, size)| **size > 1) {
            let along = match parts.permutation.map(|map| ir.affine_steps.list(map.steps).get(n)) {
                None => (strides.len() + n).checked_sub(rank),
                Some(Some(&AffineStep::Input(along))) => Some(along as usize),
                Some(_) => None,
            };
            // A broadcast dimension has a stride of 0.
            let stride = along.and_then(|along| strides.get(along)).copied().unwrap_or_default();
            if lanes == element_lanes && stride.as_constant() == Some(element_lanes) {
                lanes = lanes.saturating_mul(size);
            } else {
                other_rows = Some(stride.trailing_zeros().min(other_rows.unwrap_or(u32::MAX)));
            }
        }
        (lanes as u32, other_rows)
    }
}
