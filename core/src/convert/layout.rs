//! The layout query: the SPIR-V type of an MLIR type, and its bytes in memory.

use super::Converter;
use crate::base::{Buffer, Result, Show};
use crate::ir::{Type, TypeData};
use crate::spv::{Ty, TyData, Types, pointer_capability};
use crate::target::{Capability, Extension, Features};
use spirv::StorageClass;

/// The SPIR-V type of an MLIR type on one target, and how it lies in memory.
///
/// Only the SPIR-V type and its words depend on the target. The bytes are the same on every device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout<'c> {
    /// The type, as MLIR's `spirv` dialect spells it.
    pub spirv_type: &'c str,
    /// The bits from one element of a memref to the next. Any other type is one element.
    pub element_bits: u64,
    /// The bytes of a word: one element of the SPIR-V array that holds a memref. 0 for any other type.
    pub word_bytes: u32,
    /// The whole elements in one word. 0 if an element is larger than a word, or if there is no array.
    pub elements_per_word: u32,
    /// The words in the array, if it has a fixed length.
    pub length: Option<u32>,
    /// The bytes to allocate, padded to four, if the type says.
    pub bytes: Option<u64>,
    /// The capabilities that the type takes, and the extensions that the target's version has not absorbed.
    pub features: Features,
}

impl Layout<'_> {
    /// The bytes to allocate for a dense buffer of these elements, padded to four. `None` if that overflows.
    pub fn bytes_for(&self, shape: &[u64]) -> Option<u64> {
        Self::dense_bytes(self.element_bits, shape)
    }

    /// [`Layout::bytes_for`], for elements of this many bits.
    pub fn dense_bytes(element_bits: u64, shape: &[u64]) -> Option<u64> {
        let bits = shape.iter().try_fold(element_bits, |bits, &size| bits.checked_mul(size));
        bits.or(shape.contains(&0).then_some(0)).map(|bits| bits.div_ceil(32) * 4)
    }
}

impl Converter<'_> {
    /// Spells the SPIR-V type into `text`, and gives the rest of the layout.
    pub fn layout(&self, types: &mut Types, ty: Type, text: &mut Buffer) -> Result<Layout<'static>> {
        let converted = self.signature(types, ty)?;
        types.spell(converted).show(text);
        let mut layout = Layout::default();
        let bits = |ty| self.lanes(ty).map(|(element, lanes)| u64::from(self.stored_bits(element)) * u64::from(lanes));
        let (word, length) = innermost(types, converted);
        match self.ir.ty(ty) {
            TypeData::MemRef(ref memref) => {
                let class = self.class(ty)?;
                layout.element_bits = bits(memref.element)?;
                let word_bits = match types.data(word) {
                    TyData::OddVector { element, length, .. } => element.bits() * length,
                    _ => word.total_bits(),
                };
                layout.word_bytes = word_bits / 8;
                layout.elements_per_word = u64::from(word_bits).checked_div(layout.element_bits).unwrap_or(0) as u32;
                (layout.length, layout.bytes) = (length, self.bytes(memref, self.ir.shape(ty), layout.element_bits));
                self.add_capability(&mut layout.features, lane_of(types, word).storage_capability(class));
                if let TyData::Pointer { class: StorageClass::StorageBuffer, .. } = types.data(converted) {
                    self.add_extension(&mut layout.features, Extension::StorageBufferStorageClass);
                }
                self.add_capability(&mut layout.features, pointer_capability(class));
                return Ok(layout);
            }
            TypeData::Matrix { rows, columns, element, .. } => {
                layout.element_bits = bits(element)?.saturating_mul(u64::from(rows) * u64::from(columns));
                self.add_capability(&mut layout.features, Some(Capability::CooperativeMatrixKHR));
            }
            _ => layout.element_bits = bits(ty)?,
        }
        layout.bytes = layout.bytes_for(&[]);
        self.add_capability(&mut layout.features, lane_of(types, word).capability());
        Ok(layout)
    }

    fn add_capability(&self, features: &mut Features, capability: Option<Capability>) {
        let Some(capability) = capability else { return };
        features.add_capability(capability);
        capability.extension().into_iter().for_each(|extension| self.add_extension(features, extension));
    }

    fn add_extension(&self, features: &mut Features, extension: Extension) {
        if self.target.version() < extension.since() {
            features.add_extension(extension);
        }
    }
}

/// What is left of a type without its pointer, struct and array, and the length of that array.
fn innermost(types: &Types, mut ty: Ty) -> (Ty, Option<u32>) {
    loop {
        ty = match types.data(ty) {
            TyData::Pointer { pointee, .. } => pointee,
            TyData::Struct { members, .. } => types.members(members).first().map_or(Ty::VOID, |member| member.ty),
            TyData::Array { element, length, .. } => return (element, length),
            _ => return (ty, None),
        };
    }
}

fn lane_of(types: &Types, ty: Ty) -> Ty {
    match types.data(ty) {
        TyData::OddVector { element, .. } | TyData::Matrix { element, .. } => element,
        _ => ty.lane(),
    }
}
