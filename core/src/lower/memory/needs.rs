//! Chooses how each root is declared and accessed, from what the analysis of accesses found before the lowering.

use super::layer::Memory;
use super::root::{Needs, Root};
use super::survey::{self, scalar_width};
use crate::analysis::{Base, Usage};
use crate::base::{Result, fail};
use crate::convert::Words;
use crate::ir::Value;
use crate::options::TypeRules;
use crate::spv::{Kind, Ty};
use crate::target::Capability;
use spirv::StorageClass::{self, *};

impl Memory<'_> {
    /// What a base needs, whose whole view is `memref`.
    pub fn needs(&self, base: Base, memref: Value, class: StorageClass) -> Result<Needs> {
        let accesses = &self.survey.accesses;
        let (usage, bits) = (accesses.usage(base), scalar_width(self.values, memref));
        let atomics = (usage.float_sums || usage.other_atomics) && !self.is_exclusive_in(class);
        let are_integers = usage.retyped || atomics && (usage.other_atomics || !self.adds_floats(bits, class));
        let mut needs = Needs { atomics, skewed: usage.skewed, ..Needs::default() };
        needs.words.are_integers = are_integers;

        let mut may_change = usage.written;
        self.values.spend(accesses.argument_count(base) as u64 / 8)?;
        for (other, is_tied) in accesses.overlapping(base) {
            let theirs = accesses.usage(Base::Value(other));
            if (class == Image) == (survey::class(self.ir, other) == Some(Image)) {
                // A sampled image does not see stores, so it is apart unless it is said to overlap.
                may_change |= theirs.written && (is_tied || class != Image);
                // Atomics on the other's words would race with plain accesses to narrow parts of them.
                needs.words.are_integers |= bits < 32 && self.may_be_patched(other, theirs);
            }
        }
        needs.storage_image = may_change;
        needs.coherent =
            class == PhysicalStorageBuffer && may_change && accesses.has_barrier && !self.settings.vulkan_memory_model;

        if class == Workgroup && !(atomics || usage.skewed || usage.matrices || self.b.target.is_opencl()) {
            let fills_words = !usage.written_in_part;
            needs.words.are_integers |= bits < 32 && fills_words && usage.widest >= 32;
            needs.words.widest = if fills_words || !are_integers { usage.widest } else { 0 };
        }
        if self.values.types.rules == TypeRules::Mlir {
            needs.words = Words::default();
        }
        Ok(needs)
    }

    /// Whether stores to an argument may have to replace parts of 32-bit words.
    fn may_be_patched(&self, argument: Value, usage: Usage) -> bool {
        let bits = scalar_width(self.values, argument);
        let is_native =
            bits >= 8 && Ty::int(bits).storage_capability(StorageBuffer).is_none_or(|it| self.b.target.allows(it));
        let has_words = !is_native || usage.retyped || usage.float_sums || usage.other_atomics;
        bits < 32 && usage.written_in_part && has_words
    }

    /// Whether one instruction adds floats atomically. Vulkan has a separate feature for workgroup memory, which a
    /// target cannot state.
    pub(super) fn adds_floats(&self, bits: u32, class: StorageClass) -> bool {
        let needed = if bits == 32 { Capability::AtomicFloat32AddEXT } else { Capability::AtomicFloat64AddEXT };
        bits >= 32 && class != Workgroup && self.b.target.allows(needed)
    }

    /// Checks that a root is an array of integers of at least 32 bits, as its needs ask under the default rules.
    pub(super) fn require_words(&self, root: &Root) -> Result {
        if root.word().kind() == Kind::Int && root.word().bits() >= 32 {
            return Ok(());
        } else if self.values.types.rules == TypeRules::Default {
            return Err(self.reporter.internal("the analysis missed an access that needs words"));
        }
        let cause = "this access needs an array of 32-bit integers, and MLIR's type rules give another\n\
                     use the default type rules";
        fail!(self.reporter, Unsupported, cause)
    }
}
