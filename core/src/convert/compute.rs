//! How values are computed.

use super::converter::EMULATION_IS_OFF;
use super::{Converter, Element, Repr, Shape};
use crate::base::{Error, Failed, Result, fail};
use crate::ir::{DYNAMIC, FloatKind, Scalar, Type, TypeData};
use crate::options::TypeRules;
use crate::spv::Ty;
use crate::target::{Capability, Lacking};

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

    #[cold]
    pub fn refuse_double(&self) -> Failed {
        let cause = "f64 needs {}\ncompute it in f32: set the option `f64` to narrow (--f64 narrow)";
        self.reporter.fail(Error::Unsupported, cause, &[&Lacking(self.target, Capability::Float64)])
    }

    pub fn repr(&self, element: Element) -> Result<Repr> {
        let has = |ty: Ty| self.allows(ty.capability());
        let container = match element {
            Element::Int(1) => Ty::BOOL,
            Element::Int(8) if self.widens_bytes => Ty::I32,
            Element::Int(width @ (8 | 16)) if has(Ty::int(width)) => Ty::int(width),
            Element::Int(33..=64) if has(Ty::I64) => Ty::I64,
            Element::Int(2..=64) => Ty::I32,
            Element::Int(width) => {
                return fail!(self.reporter, Unsupported, "i{} cannot be lowered: integers have 1 to 64 bits", width);
            }
            Element::Float(FloatKind::F16) if has(Ty::F16) => Ty::F16,
            Element::Float(FloatKind::F64) if has(Ty::F64) => Ty::F64,
            Element::Float(FloatKind::F64) => self.double_without_float64.ok_or_else(|| self.refuse_double())?,
            Element::Float(kind @ (FloatKind::F80 | FloatKind::F128 | FloatKind::TF32)) => {
                return fail!(self.reporter, Unsupported, "SPIR-V has no {}, and it is not emulated", kind.name());
            }
            Element::Float(_) => Ty::F32,
        };
        Ok(Repr::new(element, container))
    }
}
