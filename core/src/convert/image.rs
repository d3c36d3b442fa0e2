//! How memrefs are stored as images.

use super::{Converter, Element, ImageStorage, Storage};
use crate::base::{Result, fail};
use crate::ir::{FloatKind, MemRef, Scalar, Sign};
use crate::spv::{ImageType, Kind, Ty, TyData, Types};
use crate::target::{ImageFormat, Lacking, Numeric, Texel};
use spirv::StorageClass::UniformConstant;

impl Converter<'_> {
    /// How a memref is stored as a storage image, or else a sampled one, with `sizes` in place of its shape.
    pub fn image(&self, types: &mut Types, memref: &MemRef, sizes: &[i64], is_storage: bool) -> Result<Storage> {
        if !(1..=3).contains(&sizes.len()) {
            return Err(self.refuse_memref(memref, "an image has 1 to 3 dimensions"));
        } else if sizes.contains(&0) {
            return Err(self.refuse_memref(memref, "an image cannot be empty"));
        } else if memref.layout.is_some() {
            return Err(
                self.refuse_memref(memref, "an image has no layout\npass the whole image, and take a view of it")
            );
        }
        let format = self.format(memref)?;
        if let Some(capability) = format.storage_capability().filter(|&it| is_storage && !self.target.allows(it)) {
            let cause = "a storage image of {} needs {}\nuse texels of four lanes, or of one lane of 32 bits";
            let lacking = Lacking(self.target, capability);
            return fail!(self.reporter, Unsupported, cause, self.ir.spell(memref.element), lacking);
        }
        let Texel { channels, numeric, bits } = format.texel();
        let word = if numeric == Numeric::Float { Ty::F32 } else { Ty::I32 };
        let sampled_type = if numeric == Numeric::Signed { Ty::scalar(Kind::Signed, 32) } else { word };
        let image = ImageType { sampled_type, format: is_storage.then_some(format), dimensions: sizes.len() as u32 };
        let ty = types.intern(TyData::Image(image))?;
        let bound = if is_storage { ty } else { types.intern(TyData::SampledImage(ty))? };
        Ok(Storage {
            pointer: types.pointer(bound, UniformConstant)?,
            class: UniformConstant,
            word,
            bits,
            length: None,
            bytes: self.bytes(memref, sizes, (channels * bits).into()),
            image: Some(ImageStorage { format, is_storage, ty, sampled_type }),
        })
    }

    /// As in MLIR, signless integers have a signed format. Few devices have three channels, so three lanes take four.
    fn format(&self, memref: &MemRef) -> Result<ImageFormat> {
        let (element, lanes) = self.lanes(memref.element)?;
        let numeric = match (element, self.ir.element(memref.element).scalar()) {
            (_, Some(Scalar::Int(_, Sign::Unsigned))) => Some(Numeric::Unsigned),
            (Element::Int(_), _) => Some(Numeric::Signed),
            (Element::Float(kind), _) => matches!(kind, FloatKind::F16 | FloatKind::F32).then_some(Numeric::Float),
        };
        let (channels, bits) = (if lanes == 3 { 4 } else { lanes }, element.bits());
        let rule = "a texel has 1 to 4 lanes of f16, f32, or integers of 8, 16 or 32 bits\npass it as a buffer";
        numeric
            .and_then(|numeric| ImageFormat::with_texel(Texel { channels, numeric, bits }))
            .map_or_else(|| Err(self.refuse_memref(memref, rule)), Ok)
    }
}
