//! How values are computed.

use super::{Converter, EMULATION_IS_OFF};
use crate::base::{Failed, Result, fail};
use crate::ir::{DYNAMIC, FloatKind, Scalar, Type, TypeData};
use crate::options::TypeRules;
use crate::spv::Ty;
use crate::target::{Capability, Lacking};
use core::num::NonZeroU16;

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
pub(crate) struct Repr(NonZeroU16);

impl Repr {
    pub const BOOL: Self = Self::new(Element::Int(1), Ty::BOOL);
    pub const I32: Self = Self::new(Element::Int(32), Ty::I32);
    pub const F32: Self = Self::new(Element::Float(FloatKind::F32), Ty::F32);

    /// The low byte is the container. The high one is an integer's width, or this plus a float's kind.
    const FLOAT: u16 = 128;

    /// `element` has at most 64 bits, and `container` is a scalar type.
    pub const fn new(element: Element, container: Ty) -> Self {
        let element = match element {
            Element::Int(width) => width as u16,
            Element::Float(kind) => Self::FLOAT | kind as u16,
        };
        Self::from_bits(element << 8 | container.number() as u16)
    }

    pub const fn from_bits(bits: u16) -> Self {
        match NonZeroU16::new(bits) {
            Some(bits) => Self(bits),
            None => Self(NonZeroU16::MIN),
        }
    }

    pub fn to_bits(self) -> u16 {
        self.0.get()
    }

    pub fn element(self) -> Element {
        let code = self.to_bits() >> 8;
        let kind = code.checked_sub(Self::FLOAT).and_then(|kind| FloatKind::ALL.get(usize::from(kind)));
        kind.map_or(Element::Int(code.into()), |&kind| Element::Float(kind))
    }

    /// The width of the element.
    pub fn bits(self) -> u32 {
        match self.to_bits() >> 8 {
            width @ ..Self::FLOAT => width.into(),
            _ => self.float_bits(),
        }
    }

    fn float_bits(self) -> u32 {
        self.element().bits()
    }

    pub fn container(self) -> Ty {
        Ty::simple(self.to_bits() as u8)
    }

    /// Whether it is an integer in two 32-bit containers, the low one first.
    pub fn is_pair(self) -> bool {
        self.container() == Ty::I32 && (33..Self::FLOAT).contains(&(self.to_bits() >> 8))
    }

    /// The containers that one scalar takes.
    pub fn words(self) -> u32 {
        1 + u32::from(self.is_pair())
    }
}

/// A value as a flat, row-major run of lanes. A scalar has one lane, and a complex number two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub repr: Repr,
    pub lanes: u32,
}

impl Shape {
    /// How many ids hold a value: one for each word of each chunk of up to four lanes.
    #[allow(dead_code)]
    pub fn width(self) -> u32 {
        self.lanes.div_ceil(4).saturating_mul(self.repr.words())
    }
}

impl Converter<'_> {
    /// The lanes of a scalar, complex number, vector or statically shaped tensor.
    pub fn shape(&self, ty: Type) -> Result<Shape> {
        if self.rules == TypeRules::Mlir {
            self.mlir_value(ty)?;
        }
        let (element, lanes) = self.lanes(ty)?;
        let repr = self.repr(element)?;
        if !self.emulate_narrow && self.rules == TypeRules::Default && repr.container().bits() != element.bits() {
            match element {
                Element::Int(8) => return Err(self.lacks(ty, Capability::Int8, EMULATION_IS_OFF)),
                Element::Int(16) => return Err(self.lacks(ty, Capability::Int16, EMULATION_IS_OFF)),
                Element::Float(FloatKind::F16) => return Err(self.lacks(ty, Capability::Float16, EMULATION_IS_OFF)),
                _ => {}
            }
        }
        Ok(Shape { repr, lanes })
    }

    /// The scalars that a type is a dense run of.
    pub fn lanes(&self, ty: Type) -> Result<(Element, u32)> {
        ty.scalar().map_or_else(|| self.many_lanes(ty), |scalar| Ok((self.element(scalar), 1)))
    }

    fn element(&self, scalar: Scalar) -> Element {
        match scalar {
            Scalar::Int(width, _) => Element::Int(width),
            Scalar::Index => Element::Int(self.index_bits),
            Scalar::Float(kind) => Element::Float(kind),
        }
    }

    fn many_lanes(&self, ty: Type) -> Result<(Element, u32)> {
        let (mut leaf, mut lanes) = (ty, Some(1u32));
        if let Some(&(TypeData::Vector { element, .. } | TypeData::Tensor { element, .. })) = self.ir.types.get(ty) {
            let grow = |lanes: u32, &size: &i64| lanes.checked_mul(u32::try_from(size).ok().filter(|&size| size > 0)?);
            (leaf, lanes) = (element, self.ir.shape(ty).iter().try_fold(1, grow));
        }
        if let Some(&TypeData::Complex(part)) = self.ir.types.get(leaf) {
            (leaf, lanes) = (part, lanes.and_then(|lanes| lanes.checked_mul(2)));
        }
        leaf.scalar().map(|scalar| self.element(scalar)).zip(lanes).ok_or_else(|| self.refuse_kind(ty))
    }

    /// Says why a type is not a run of scalars.
    #[cold]
    pub(super) fn refuse_kind(&self, ty: Type) -> Failed {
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
        let container = match element {
            Element::Int(1) => Ty::BOOL,
            Element::Int(width @ (8 | 16)) if has(Ty::int(width)) => Ty::int(width),
            Element::Int(33..=64) if has(Ty::I64) => Ty::I64,
            Element::Int(2..=64) => Ty::I32,
            Element::Int(width) => {
                return fail!(self.reporter, Unsupported, "i{} cannot be lowered: integers have 1 to 64 bits", width);
            }
            Element::Float(FloatKind::F16) if has(Ty::F16) => Ty::F16,
            Element::Float(FloatKind::F64) if has(Ty::F64) => Ty::F64,
            Element::Float(FloatKind::F64) => {
                return fail!(self.reporter, Unsupported, "f64 needs {}", Lacking(self.target, Capability::Float64));
            }
            Element::Float(kind @ (FloatKind::F80 | FloatKind::F128 | FloatKind::TF32)) => {
                return fail!(self.reporter, Unsupported, "SPIR-V has no {}, and it is not emulated", kind.name());
            }
            Element::Float(_) => Ty::F32,
        };
        Ok(Repr::new(element, container))
    }
}
