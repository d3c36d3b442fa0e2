//! The elements of constants. A large constant stays in the source, and is decoded only where it is read.

use super::{AttrData, Blob, Encoding, Ir, MOST_COPIED, Type, TypeData, element_count};
use crate::base::{OrInternal, Pool, Reporter, Result, fail};

/// The elements of a constant, as bytes.
///
/// They are row-major and little-endian. A scalar is zero-extended to whole bytes, an `index` has eight, and a complex
/// number is two scalars.
#[derive(Clone, Copy)]
pub(crate) struct Elements<'a> {
    /// The source, or the bytes that the IR holds.
    bytes: &'a [u8],
    blob: Blob,
    byte_count: u64,
    scalar_bits: u32,
}

impl<'a> Elements<'a> {
    /// The elements of a constant of type `ty`, in a program that was read from `source`.
    pub fn new(ir: &'a Ir, source: &'a [u8], data: AttrData, ty: Type, reporter: &Reporter) -> Result<Self> {
        let Some(blob) = ir.blob_of(data) else {
            let AttrData::Resource(name) = data else { return Err(reporter.internal("a constant has no elements")) };
            let help = "write the file again without eliding its constants or resources";
            return match ir.name(name) {
                b"__elided__" => fail!(reporter, Invalid, "the data of this constant was elided\n{}", help),
                name => {
                    fail!(reporter, Invalid, "the file does not hold the data of the resource `{}`\n{}", name, help)
                }
            };
        };
        ir.check_data_size(data, ty, reporter)?;
        Ok(Self::located(ir, if let AttrData::Dense(bytes) = data { ir.name(bytes) } else { source }, blob, ty))
    }

    fn located(ir: &Ir, bytes: &'a [u8], blob: Blob, ty: Type) -> Self {
        Self { bytes, blob, byte_count: ir.dense_sizes(ty).1, scalar_bits: ir.dense_scalar(ty).storage_bits() }
    }

    #[cfg(any(feature = "plan", feature = "printer"))]
    pub fn byte_count(&self) -> u64 {
        self.byte_count
    }

    pub fn scalar_bytes(&self) -> u32 {
        AttrData::dense_bytes(self.scalar_bits)
    }

    /// Whether one element is stored for several.
    pub fn is_splat(&self) -> bool {
        !self.blob.is_packed && self.blob.len < self.byte_count
    }

    /// The bits of one scalar.
    pub fn scalar(&self, n: u64, reporter: &Reporter) -> Result<u64> {
        let (mut word, size) = ([0; 8], self.scalar_bytes());
        self.read(n.saturating_mul(size.into()), word.get_mut(..size as usize).or_internal(reporter)?, reporter)?;
        Ok(u64::from_le_bytes(word))
    }

    /// Fills `out` with the bytes from `offset` on, all of which must exist.
    pub fn read(&self, offset: u64, out: &mut [u8], reporter: &Reporter) -> Result {
        let Self { blob, byte_count, scalar_bits, .. } = *self;
        offset.checked_add(out.len() as u64).filter(|&end| end <= byte_count).or_internal(reporter)?;
        if blob.is_packed {
            for (n, byte) in (offset..byte_count).zip(out.iter_mut()) {
                blob.read(self.bytes, n / 8, core::slice::from_mut(byte), reporter)?;
                *byte >>= n % 8;
            }
        } else if self.is_splat() {
            // An element is at most a complex number of 64-bit parts.
            let mut element = [0; 16];
            let element = element.get_mut(..blob.len as usize).or_internal(reporter)?;
            blob.read(self.bytes, 0, element, reporter)?;
            let skipped = offset.checked_rem(blob.len).or_internal(reporter)? as usize;
            out.iter_mut().zip(element.iter().cycle().skip(skipped)).for_each(|(byte, &part)| *byte = part);
        } else {
            blob.read(self.bytes, offset, out, reporter)?;
        }
        if scalar_bits < 8 {
            out.iter_mut().for_each(|byte| *byte &= (1 << scalar_bits) - 1);
        }
        Ok(())
    }
}

impl Ir {
    /// Refuses a type that dense elements cannot have here.
    pub fn check_dense_type(&self, ty: Type, reporter: &Reporter) -> Result {
        let is_shaped = matches!(self.ty(ty), TypeData::Vector { .. } | TypeData::Tensor { .. });
        if is_shaped && element_count(self.shape(ty)) >= 0 && (1..=64).contains(&self.dense_scalar(ty).storage_bits()) {
            return Ok(());
        }
        fail!(reporter, Unsupported, "dense elements of `{}` cannot be lowered", self.spell(ty))
    }

    /// The attribute for an inline constant of type `ty`, whose bytes are as MLIR stores them.
    ///
    /// A large one stays in the source if that `lasts` as long as the program. Any other is decoded, through `bytes`.
    pub fn add_elements(
        &mut self,
        (source, lasts): (&[u8], bool),
        mut blob: Blob,
        ty: Type,
        bytes: &mut Pool<u8>,
        reporter: &Reporter,
    ) -> Result<AttrData> {
        let (element, (one, all)) = (self.element(ty), self.dense_sizes(ty));
        blob.is_packed = element.storage_bits() == 1 && blob.len == all.div_ceil(8);
        if !blob.is_packed && blob.len != one && blob.len != all {
            return fail!(reporter, Invalid, "expected {} bytes, found {}", all, blob.len);
        }
        let needed = if !blob.is_packed && blob.repeats(source, one) { one.min(all) } else { all };
        if lasts && needed > MOST_COPIED {
            return self.blobs.push(blob).map(AttrData::Blob);
        }
        bytes.clear();
        bytes.resize(needed as usize, 0)?;
        Elements::located(self, source, blob, ty).read(0, bytes, reporter)?;
        self.intern_dense(bytes, element)
    }

    /// Checks that a constant has the bytes of all elements of `ty`, or of one if it is a splat.
    ///
    /// A resource that is missing is no fault until it is read.
    pub fn check_data_size(&self, data: AttrData, ty: Type, reporter: &Reporter) -> Result {
        let Some(blob) = self.blob_of(data) else { return Ok(()) };
        let (one, all) = self.dense_sizes(ty);
        if blob.len == all || blob.is_packed || blob.len == one && matches!(data, AttrData::Dense(_)) {
            return Ok(());
        }
        fail!(reporter, Invalid, "`{}` needs {} bytes of data, found {}", self.spell(ty), all, blob.len)
    }

    /// Whether the program has this constant, given handles that may be anything.
    #[cfg(feature = "plan")]
    pub fn has_constant(&self, data: AttrData, ty: Type) -> bool {
        let exists = match data {
            AttrData::Dense(bytes) | AttrData::Resource(bytes) => self.names.holds(bytes),
            AttrData::Blob(id) => (id.0 as usize) < self.blobs.len(),
            _ => false,
        };
        let fits = |blob: Blob| !blob.is_packed || blob.len == self.dense_sizes(ty).1.div_ceil(8);
        exists
            && self.types.get(ty).is_some()
            && (1..=64).contains(&self.dense_scalar(ty).storage_bits())
            && self.blob_of(data).is_none_or(fits)
    }

    /// Where a constant's bytes are, if it has any. Those of a `Dense` are counted from their own start.
    fn blob_of(&self, data: AttrData) -> Option<Blob> {
        match data {
            AttrData::Dense(bytes) => Some(Blob::new(0, bytes.len as usize, Encoding::Binary)),
            AttrData::Blob(id) => Some(self.blobs.at(id)),
            AttrData::Resource(name) => self.resource(name),
            _ => None,
        }
    }

    /// The scalar that a constant's type is made of.
    fn dense_scalar(&self, ty: Type) -> Type {
        self.element(self.element(ty))
    }

    /// The bytes of one element of a constant's type, and of all.
    fn dense_sizes(&self, ty: Type) -> (u64, u64) {
        let element = if matches!(self.ty(ty), TypeData::Complex(_)) { ty } else { self.element(ty) };
        let one = u64::from(self.dense_element_bytes(element));
        (one, one.saturating_mul(element_count(self.shape(ty)) as u64))
    }
}
