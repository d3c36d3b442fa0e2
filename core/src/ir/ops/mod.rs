//! The operations. Each is defined once, in its dialect's file, with `operations!`.
//!
//! `ops::MaskedLoad::of(ir, op).mask()` reads an operation by the names in its definition.

pub(crate) mod attributes;
pub(crate) mod format;
mod macros;
mod mapping;
pub(crate) mod record;
mod slot;
mod view;

#[cfg(feature = "plan")]
pub(crate) use linalg_rows::{Body, ElementFn, TypeFn};
use macros::operation_kinds;
pub(crate) use mapping::{Axis, Level, Mapping};
pub(crate) use record::{Arity, AttrSlot, Effect, Record, Slot, Trait};
pub(crate) use view::OpView;

use crate::base::same_text;
use core::ops::Range;

/// Takes the files of the operations that are always there, and of those that only the planner needs.
macro_rules! dialects {
    ([$($always:ident)*] [$($planned:ident)*]) => {
        $(pub(crate) use $always::*;)*
        $(#[cfg(feature = "plan")] pub(crate) use $planned::*;)*
        #[cfg(feature = "plan")]
        operation_kinds! { [$($always)* $($planned)*] [] }
        #[cfg(not(feature = "plan"))]
        operation_kinds! { [$($always)*] [] }
    };
}

mod affine;
mod arith;
mod bufferization;
#[cfg(feature = "plan")]
mod buffers;
mod builtin;
mod cf;
mod complex;
mod func;
mod gpu;
mod gpu_host;
mod index;
#[cfg(feature = "plan")]
mod linalg;
#[cfg(feature = "plan")]
mod linalg_named;
#[cfg(feature = "plan")]
mod linalg_rows;
mod math;
mod memref;
mod memref_views;
mod parallel;
mod scf;
mod tensor;
#[cfg(feature = "plan")]
mod tensor_values;
#[cfg(feature = "plan")]
mod tensor_views;
mod ub;
mod vector;
mod vector_memory;

dialects! {
    [
        affine arith bufferization builtin cf complex func gpu gpu_host index math memref memref_views parallel scf
        tensor ub vector vector_memory
    ]
    [buffers linalg linalg_named tensor_values tensor_views]
}

impl OpKind {
    /// MLIR's name, with the dialect.
    pub fn name(self) -> &'static str {
        Self::JOINED_NAMES.get(self.name_range()).unwrap_or_default()
    }

    fn name_range(self) -> Range<usize> {
        NAME_STARTS
            .get(self as usize..)
            .and_then(<[u16]>::first_chunk)
            .map_or(0..0, |&[start, end]| start.into()..end.into())
    }

    pub fn has(self, wanted: Trait) -> bool {
        self.record().has(wanted)
    }

    pub fn effects(self) -> &'static [Effect] {
        self.record().extras.effects
    }

    pub fn has_regions(self) -> bool {
        !self.record().extras.regions.is_empty()
    }

    pub fn is_branch(self) -> bool {
        !self.record().extras.successors.is_empty()
    }

    /// The operation with MLIR's current name.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let mut bucket = first_bucket(name);
        loop {
            let kind = (*BY_NAME.get(bucket)?)?;
            if same_text(Self::JOINED_NAMES.as_bytes().get(kind.name_range())?, name) {
                return Some(kind);
            }
            bucket = (bucket + 1) % BUCKETS;
        }
    }
}

/// Where each name starts in `JOINED_NAMES`, and where the last ends. It is an eighth of a table of slices.
#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static NAME_STARTS: [u16; OpKind::ALL.len() + 1] = {
    let (mut starts, mut n) = ([0; OpKind::ALL.len() + 1], 0);
    while n < OpKind::ALL.len() {
        starts[n + 1] = starts[n] + OpKind::NAMES[n].len() as u16;
        n += 1;
    }
    starts
};

const BUCKETS: usize = (2 * OpKind::ALL.len()).next_power_of_two();

/// Hashes the length and the end of a name, which is where names differ most.
const fn first_bucket(name: &[u8]) -> usize {
    let end = match name.last_chunk() {
        Some(end) => u64::from_le_bytes(*end),
        None => 0,
    };
    (end.wrapping_add(name.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKETS.ilog2())) as usize
}

/// A hash table with linear probing, which is filled when the library is built.
#[allow(clippy::indexing_slicing, reason = "evaluated at compile time")]
static BY_NAME: [Option<OpKind>; BUCKETS] = {
    let (mut table, mut kinds) = ([None; BUCKETS], OpKind::ALL);
    while let [kind, rest @ ..] = kinds {
        let mut bucket = first_bucket(OpKind::NAMES[*kind as usize].as_bytes());
        while table[bucket].is_some() {
            bucket = (bucket + 1) % BUCKETS;
        }
        table[bucket] = Some(*kind);
        kinds = rest;
    }
    table
};
