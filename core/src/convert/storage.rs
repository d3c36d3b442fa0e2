//! How memrefs are stored.

use super::{Converter, Element};
use crate::base::{Result, fail};
use crate::ir::{DYNAMIC, FloatKind, MemRef, Space, Type};
use crate::spv::{Block, Member, Ty, TyData, Types};
use crate::target::Extension;
use spirv::StorageClass;

/// The array that holds a memref. Its scalars are dense, whatever the words that they lie in.
#[derive(Clone, Copy)]
pub(crate) struct Storage {
    /// The type of the variable or parameter.
    pub pointer: Ty,
    /// The storage class of that pointer.
    pub class: StorageClass,
    /// The array's element: a scalar or vector. It is an integer wherever its width is not `bits`.
    pub word: Ty,
    /// The bits that one scalar takes.
    pub bits: u32,
    /// The array's length, unless it is known only at run time.
    pub length: Option<u32>,
    /// The bytes that the memref spans, padded to four.
    pub bytes: Option<u64>,
}

impl Converter<'_> {
    /// The storage class that a memory space stands for.
    pub fn class(&self, ty: Type) -> Result<StorageClass> {
        use StorageClass::*;
        let opencl = self.target.is_opencl();
        Ok(match self.ir.memref(ty).unwrap_or_default().space {
            Space::Class(class) => class,
            Space::Default | Space::GpuGlobal if opencl => CrossWorkgroup,
            Space::Default | Space::GpuGlobal => StorageBuffer,
            Space::Number(1) => Generic,
            Space::Number(3) | Space::GpuWorkgroup => Workgroup,
            Space::Number(4) if opencl => UniformConstant,
            Space::Number(4) => Uniform,
            Space::Number(5) | Space::GpuPrivate => Private,
            Space::Number(6) => Function,
            Space::Number(7) => PushConstant,
            Space::Number(8) => UniformConstant,
            Space::Number(9) => Input,
            Space::Number(10) => Output,
            Space::Number(11) => PhysicalStorageBuffer,
            _ => return fail!(self.reporter, Unsupported, "{} is in no SPIR-V storage class", self.ir.spell(ty)),
        })
    }

    /// The bits that a scalar takes in memory.
    pub fn stored_bits(&self, element: Element) -> u32 {
        match element.bits() {
            1 => self.bool_bits,
            bits @ (2 | 4) => bits,
            bits => bits.max(8).checked_next_power_of_two().unwrap_or(bits),
        }
    }

    /// How a memref is stored in `class`. With `as_words`, in integers that atomics can work on, whatever its elements.
    pub fn storage(&self, types: &mut Types, memref: MemRef, class: StorageClass, as_words: bool) -> Result<Storage> {
        let (element, lanes) = self.lanes(memref.element)?;
        let bits = self.stored_bits(element);
        let stores = |ty: Ty| ty.storage_capability(class).is_none_or(|capability| self.target.allows(capability));
        let native = match element {
            Element::Float(FloatKind::F16 | FloatKind::F32 | FloatKind::F64) if !as_words => Ty::float(bits),
            _ if as_words => Ty::int(bits.max(32)),
            _ => Ty::int(bits),
        };
        self.repr(element)?;
        let word = match lanes {
            _ if class == StorageClass::Uniform => Ty::I32.with_lanes(4),
            _ if bits < 8 || !stores(native) => Ty::I32,
            2 | 4 if !as_words && bits >= 32 => native.with_lanes(lanes),
            _ => native,
        };
        let word_bytes = word.bits() / 8 * word.lanes();
        let total_bits =
            self.extent(memref).and_then(|elements| elements.checked_mul(u64::from(lanes) * u64::from(bits)));
        let length =
            total_bits.and_then(|total| u32::try_from(total.div_ceil(u64::from(word_bytes * 8).max(1)).max(1)).ok());
        let laid_out =
            matches!(class, StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::PushConstant);
        let array =
            types.intern(TyData::Array { element: word, length, stride: if laid_out { word_bytes } else { 0 } })?;
        let legacy =
            class == StorageClass::StorageBuffer && !self.target.provides(Extension::StorageBufferStorageClass);
        let (class, block) = match laid_out {
            true if legacy => (StorageClass::Uniform, Block::Buffer),
            true => (class, Block::Interface),
            false => (class, Block::Plain),
        };
        let pointee = match length {
            _ if !self.target.is_opencl() => types.structure(&[Member { ty: array, offset: 0 }], block)?,
            Some(_) => array,
            None => word,
        };
        let bytes = total_bits.map(|total| total.div_ceil(32) * 4);
        Ok(Storage { pointer: types.pointer(pointee, class)?, class, word, bits, length, bytes })
    }

    /// The elements from the start of the buffer to the end of the memref, if its type says.
    fn extent(&self, memref: MemRef) -> Option<u64> {
        let known = |number: i64| u64::try_from(number).ok().filter(|_| number != DYNAMIC);
        let mut sizes = self.ir.ints.list(memref.shape).iter().copied().map(known);
        let Some(layout) = memref.layout else { return sizes.try_fold(1u64, |all, size| all.checked_mul(size?)) };
        sizes
            .zip(self.ir.ints.list(layout.strides))
            .try_fold(known(layout.offset)?.checked_add(1)?, |end, (size, &stride)| {
                end.checked_add(size?.saturating_sub(1).checked_mul(known(stride)?)?)
            })
    }
}
