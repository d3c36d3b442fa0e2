//! MLIR's rules, with their quirks. `docs/types.md` states them.

use super::Converter;
use super::converter::EMULATION_IS_OFF;
use crate::base::{Failed, Result};
use crate::ir::{DYNAMIC, FloatKind, MemRef, Scalar, Sign, Type, TypeData};
use crate::spv::{Kind, Ty, TyData, Types};
use crate::target::Capability;
use spirv::StorageClass;

/// The type of a value, before it is interned.
#[derive(Clone, Copy)]
pub(super) enum Value<'i> {
    Simple(Ty),
    /// Not one dimension of at most four lanes.
    Vector(Ty, &'i [i64]),
    Array(Ty, u32),
}

/// The array that holds a memref. Without a length, it is a runtime array.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Array<Word> {
    pub word: Word,
    pub length: Option<u32>,
}

impl Value<'_> {
    pub fn intern(self, types: &mut Types) -> Result<Ty> {
        match self {
            Self::Simple(ty) => Ok(ty),
            Self::Vector(lane, sizes) => types.odd_vector(lane, sizes),
            Self::Array(element, length) => types.intern(TyData::Array { element, length: Some(length), stride: 0 }),
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Simple(ty) => ty.total_bits(),
            Self::Vector(lane, sizes) => sizes.iter().fold(lane.bits(), |bits, &size| bits.saturating_mul(size as u32)),
            Self::Array(element, length) => element.bits().saturating_mul(length),
        }
    }
}

impl<'c> Converter<'c> {
    /// Ends the refusal of a type that only MLIR's rules refuse.
    fn offer_emulation(&self, refusal: Failed) -> Failed {
        self.reporter.help("the default type rules of `compile` emulate it");
        refusal
    }

    fn refuse_by_mlir(&self, ty: Type, rule: &str) -> Failed {
        self.offer_emulation(self.refuse(ty, rule))
    }

    /// The type of anything but a memref.
    pub(super) fn mlir_value(&self, ty: Type) -> Result<Value<'c>> {
        let TypeData::Tensor { element, .. } = self.ir.ty(ty) else { return self.mlir_element(ty, None) };
        if !self.is_addressable(element) {
            return Err(self.refuse_by_mlir(ty, "in MLIR, a tensor holds scalars of whole bytes"));
        }
        Ok(Value::Array(self.mlir_lane(element, None)?, self.lanes(ty)?.1))
    }

    /// A scalar, vector or complex number, which is kept in `class` or else computed with.
    fn mlir_element(&self, ty: Type, class: Option<StorageClass>) -> Result<Value<'c>> {
        match self.ir.ty(ty) {
            // MLIR asks for no capability for these, unless they are part of a vector or tensor.
            TypeData::Scalar(Scalar::Index) => self.mlir_native(ty).map(Value::Simple),
            TypeData::Scalar(Scalar::Float(kind)) if kind.bits() == 8 => self.mlir_native(ty).map(Value::Simple),
            TypeData::Scalar(_) => self.mlir_lane(ty, class).map(Value::Simple),
            TypeData::Complex(part) => {
                let lane = self.mlir_native(part)?;
                match needed(lane, class).filter(|&capability| !self.target.allows(capability)) {
                    Some(capability) => {
                        Err(self.offer_emulation(self.lacks(ty, capability, ", and MLIR does not widen complex parts")))
                    }
                    None if lane.bits() != part.bits(0) => {
                        Err(self.refuse_by_mlir(ty, "MLIR does not widen complex parts"))
                    }
                    None => Ok(Value::Simple(lane.with_lanes(2))),
                }
            }
            TypeData::Vector { element, .. } => {
                let (lane, sizes) = (self.mlir_lane(element, class)?, self.ir.shape(ty));
                let is_sub_byte = matches!(element.bits(self.index_bits), 2 | 4);
                match (sizes, self.lanes(ty)?.1) {
                    ([] | [_], lanes @ ..=4) => Ok(Value::Simple(lane.with_lanes(lanes))),
                    (_, ..=4) if is_sub_byte => Ok(Value::Vector(lane, sizes)),
                    ([8 | 16], _) if !is_sub_byte => Ok(Value::Vector(lane, sizes)),
                    _ if is_sub_byte => {
                        Err(self.refuse_by_mlir(ty, "in MLIR, a vector of i2 or i4 has at most 4 lanes"))
                    }
                    _ => {
                        Err(self.refuse_by_mlir(ty, "in MLIR, a vector has one dimension of 1, 2, 3, 4, 8 or 16 lanes"))
                    }
                }
            }
            _ => Err(self.refuse_kind(ty)),
        }
    }

    /// A scalar as the target has it, or else widened to 32 bits.
    fn mlir_lane(&self, ty: Type, class: Option<StorageClass>) -> Result<Ty> {
        let native = self.mlir_native(ty)?;
        match needed(native, class).filter(|&capability| !self.target.allows(capability)) {
            None => Ok(native),
            Some(capability) if native.kind() == Kind::Float && native.bits() == 64 => {
                Err(self.lacks(ty, capability, ""))
            }
            Some(capability) if native.bits() == 64 => Err(self.offer_emulation(self.lacks(ty, capability, ""))),
            Some(capability) if !self.emulate_narrow => Err(self.lacks(ty, capability, EMULATION_IS_OFF)),
            Some(_) if native.kind() == Kind::BFloat => Ok(Ty::F32),
            Some(_) => Ok(Ty::scalar(native.kind(), 32)),
        }
    }

    /// The SPIR-V scalar for an MLIR scalar on a target that has every width.
    fn mlir_native(&self, ty: Type) -> Result<Ty> {
        let kind = |sign| match sign {
            Sign::Signed if self.is_unchecked => Kind::Signed,
            Sign::Unsigned if self.is_unchecked => Kind::Unsigned,
            _ => Kind::Int,
        };
        match ty.scalar() {
            Some(Scalar::Index) => Ok(Ty::int(self.index_bits)),
            Some(Scalar::Int(1, _)) => Ok(Ty::BOOL),
            Some(Scalar::Int(2 | 4, sign)) => Ok(Ty::scalar(kind(sign), 32)),
            Some(Scalar::Int(width @ (8 | 16 | 32 | 64), sign)) => Ok(Ty::scalar(kind(sign), width)),
            Some(Scalar::Int(1..=64, _)) => Err(self.refuse_by_mlir(ty, "in MLIR, a width is a power of two")),
            Some(Scalar::Int(..)) => Err(self.refuse(ty, "integers have 1 to 64 bits")),
            Some(Scalar::Float(kind @ (FloatKind::F16 | FloatKind::F32 | FloatKind::F64))) => {
                Ok(Ty::float(kind.bits()))
            }
            Some(Scalar::Float(FloatKind::BF16)) => match self.target.allows(Capability::BFloat16TypeKHR) {
                true => Ok(Ty::scalar(Kind::BFloat, 16)),
                false => Err(self.offer_emulation(self.lacks(ty, Capability::BFloat16TypeKHR, ""))),
            },
            Some(Scalar::Float(kind)) if kind.bits() == 8 && self.emulate_floats => Ok(Ty::int(8)),
            Some(Scalar::Float(kind)) if kind.bits() == 8 => Err(self
                .refuse(ty, "floats have 16, 32 or 64 bits\nemulate it: drop emulate-unsupported-float-types=false")),
            Some(Scalar::Float(kind)) if kind.bits() < 8 => {
                Err(self.refuse_by_mlir(ty, "in MLIR, a float has whole bytes"))
            }
            _ => Err(self.refuse(ty, "the floats are f16, bf16, f32 and f64")),
        }
    }

    fn is_addressable(&self, scalar: Type) -> bool {
        scalar.bits(self.index_bits) >= 8
    }

    /// The array that holds a memref.
    pub(super) fn mlir_array(&self, memref: &MemRef, sizes: &[i64], class: StorageClass) -> Result<Array<Value<'c>>> {
        let element = memref.element;
        let refuse = |rule| Err(self.refuse_memref(memref, rule));
        let emulated = |rule| Err(self.offer_emulation(self.refuse_memref(memref, rule)));
        let (word, packed_bits) = match self.ir.ty(element) {
            TypeData::Scalar(Scalar::Int(1, _)) if self.bool_bits != 8 => {
                return emulated("MLIR stores an i1 in 8 bits only");
            }
            TypeData::Scalar(Scalar::Int(1, _)) => {
                (Value::Simple(self.mlir_lane(Type::of(Scalar::Int(8, Sign::Signless)), Some(class))?), Some(8))
            }
            TypeData::Scalar(Scalar::Int(width @ (2 | 4), _)) => (self.mlir_element(element, None)?, Some(width)),
            TypeData::Vector { element: lane, .. } | TypeData::Complex(lane)
                if lane.bits(0) == 1 || lane.bits(0) < 8 && !sizes.contains(&DYNAMIC) =>
            {
                return emulated("MLIR cannot size a vector of index, or of less than bytes");
            }
            _ => (self.mlir_element(element, Some(class))?, None),
        };
        if sizes.contains(&DYNAMIC) {
            return Ok(Array { word, length: None });
        }
        let (scalar, lanes) = self.lanes(element)?;
        // MLIR overlooks the layout of packed elements.
        let memref = &MemRef { layout: memref.layout.filter(|_| packed_bits.is_none()), ..*memref };
        let Some(elements) = self.mlir_extent(memref, sizes) else {
            return emulated("in MLIR, a static shape needs a static offset and strides");
        };
        let bits = elements.saturating_mul(u64::from(packed_bits.unwrap_or(scalar.bits())) * u64::from(lanes));
        match u32::try_from(bits.div_ceil(word.bits().max(1).into())) {
            Ok(0) => emulated("MLIR has no empty array"),
            Ok(length) => Ok(Array { word, length: Some(length) }),
            Err(_) => refuse("an array has fewer than 2^32 elements"),
        }
    }

    /// The elements that MLIR allots to a static memref: the offset, and the largest product of a size and its stride.
    pub(super) fn mlir_extent(&self, memref: &MemRef, sizes: &[i64]) -> Option<u64> {
        let known = |number: i64| (number != DYNAMIC).then_some(number);
        let mut sizes = sizes.iter().copied().map(known);
        let extent = match memref.layout.filter(|_| sizes.len() > 0) {
            None => sizes.try_fold(1i64, |all, size| Some(all.saturating_mul(size?)))?,
            Some(layout) => sizes
                .zip(self.ir.ints.list(layout.strides))
                .try_fold(-1, |most, (size, &stride)| Some(size?.saturating_mul(known(stride)?).max(most)))?
                .saturating_add(known(layout.offset)?),
        };
        Some(extent.max(0).unsigned_abs())
    }
}

/// The capability that it takes to keep a scalar in `class`, or else to compute with it.
fn needed(scalar: Ty, class: Option<StorageClass>) -> Option<Capability> {
    class.map_or(scalar.capability(), |class| scalar.storage_capability(class))
}
