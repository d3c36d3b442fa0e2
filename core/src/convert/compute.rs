//! How values are computed.

use super::{Converter, EMULATION_IS_OFF};
use crate::base::{Result, fail};
use crate::ir::{DYNAMIC, FloatKind, Scalar, Type, TypeData};
use crate::options::TypeRules;
use crate::spv::Ty;
use crate::target::{Capability, Lacking};

/// What a scalar means, once `index` has a width and signedness is left to the operations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    Int(u32),
    Float(FloatKind),
}

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(kind) => kind.bits(),
        }
    }
}

/// How a scalar is held while it is computed with.
///
/// An `i1` is a bool. Another integer lies in the low bits of its container, and the rest are unspecified. A float that
/// the target lacks is an `f32` of the same value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Repr {
    pub element: Element,
    /// A scalar type.
    pub container: Ty,
    /// 2 for an integer in two 32-bit containers, the low one first; else 1.
    pub words: u32,
}

impl Repr {
    pub const BOOL: Self = Self { element: Element::Int(1), container: Ty::BOOL, words: 1 };
    pub const I32: Self = Self { element: Element::Int(32), container: Ty::I32, words: 1 };
    pub const F32: Self = Self { element: Element::Float(FloatKind::F32), container: Ty::F32, words: 1 };
}

/// A value as a flat, row-major run of lanes. A scalar has one lane, and a complex number two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub repr: Repr,
    pub lanes: u32,
}

impl Converter<'_> {
    /// The lanes of a scalar, complex number, vector or statically shaped tensor.
    pub fn shape(&self, ty: Type) -> Result<Shape> {
        if self.rules == TypeRules::Mlir {
            self.mlir_value(ty)?;
        }
        let (element, lanes) = self.lanes(ty)?;
        let repr = self.repr(element)?;
        if !self.emulate_narrow && self.rules == TypeRules::Default && repr.container.bits() != element.bits() {
            match element {
                Element::Int(8) => return self.lacks(ty, Capability::Int8, EMULATION_IS_OFF),
                Element::Int(16) => return self.lacks(ty, Capability::Int16, EMULATION_IS_OFF),
                Element::Float(FloatKind::F16) => return self.lacks(ty, Capability::Float16, EMULATION_IS_OFF),
                _ => {}
            }
        }
        Ok(Shape { repr, lanes })
    }

    /// The scalars that a type is a dense run of.
    pub fn lanes(&self, ty: Type) -> Result<(Element, u32)> {
        let (mut leaf, mut lanes) = (ty, Some(1u32));
        if let TypeData::Vector { element, .. } | TypeData::Tensor { element, .. } = self.ir.ty(ty) {
            let grow = |lanes: u32, &size: &i64| lanes.checked_mul(u32::try_from(size).ok().filter(|&size| size > 0)?);
            (leaf, lanes) = (element, self.ir.shape(ty).iter().try_fold(1, grow));
        }
        if let TypeData::Complex(part) = self.ir.ty(leaf) {
            (leaf, lanes) = (part, lanes.and_then(|lanes| lanes.checked_mul(2)));
        }
        match (leaf.scalar(), lanes) {
            (Some(Scalar::Int(width, _)), Some(lanes)) => Ok((Element::Int(width), lanes)),
            (Some(Scalar::Index), Some(lanes)) => Ok((Element::Int(self.index_bits), lanes)),
            (Some(Scalar::Float(kind)), Some(lanes)) => Ok((Element::Float(kind), lanes)),
            _ => self.refuse_kind(ty),
        }
    }

    /// Says why a type is not a run of scalars.
    #[cold]
    pub(super) fn refuse_kind<T>(&self, ty: Type) -> Result<T> {
        let sizes = self.ir.shape(ty);
        let rule = match self.ir.ty(ty) {
            TypeData::MemRef(_) | TypeData::Matrix { .. } => "it cannot be part of a value or of memory",
            TypeData::Function { .. } => "a function is not a value",
            TypeData::Opaque(_) => "it is unranked, scalable, not strided, or of another dialect",
            _ if sizes.contains(&DYNAMIC) => "a value needs a static shape",
            _ if sizes.contains(&0) => "a value cannot be empty",
            _ if self.ir.element(ty).scalar().is_some() => "a value has fewer than 2^32 scalars",
            _ => "a value is made of integers, floats or complex numbers",
        };
        self.refuse(ty, rule)
    }

    pub fn repr(&self, element: Element) -> Result<Repr> {
        let has = |ty: Ty| self.allows(ty.capability());
        let (container, words) = match element {
            Element::Int(1) => (Ty::BOOL, 1),
            Element::Int(width @ (8 | 16)) if has(Ty::int(width)) => (Ty::int(width), 1),
            Element::Int(2..=32) => (Ty::I32, 1),
            Element::Int(33..=64) if has(Ty::I64) => (Ty::I64, 1),
            Element::Int(33..=64) => (Ty::I32, 2),
            Element::Int(width) => {
                return fail!(self.reporter, Unsupported, "i{} cannot be lowered: integers have 1 to 64 bits", width);
            }
            Element::Float(FloatKind::F16) if has(Ty::F16) => (Ty::F16, 1),
            Element::Float(FloatKind::F64) if has(Ty::F64) => (Ty::F64, 1),
            Element::Float(FloatKind::F64) => {
                return fail!(self.reporter, Unsupported, "f64 needs {}", Lacking(self.target, Capability::Float64));
            }
            Element::Float(kind @ (FloatKind::F80 | FloatKind::F128 | FloatKind::TF32)) => {
                return fail!(self.reporter, Unsupported, "SPIR-V has no {}, and it is not emulated", kind.name());
            }
            Element::Float(_) => (Ty::F32, 1),
        };
        Ok(Repr { element, container, words })
    }
}
