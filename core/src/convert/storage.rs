//! How memrefs are stored.

use super::converter::EMULATION_IS_OFF;
use super::mlir::{Array, Value};
use super::{Converter, Element, Layout};
use crate::base::{Error, Failed, OrInternal, Result};
use crate::ir::{DYNAMIC, FloatKind, MemRef, Space, Type, TypeData, stored_bits};
use crate::options::TypeRules;
use crate::spv::{Block, Member, Ty, TyData, Types};
use crate::target::{Capability, Extension, ImageFormat};
use spirv::StorageClass::{self, *};

/// The array or image that holds a memref. Its scalars are dense, whatever the words that they lie in.
#[derive(Clone, Copy)]
pub(crate) struct Storage {
    /// The type of the variable or parameter.
    pub pointer: Ty,
    /// The storage class of that pointer.
    pub class: StorageClass,
    /// The array's element: a scalar or vector. It is a signless integer wherever its width is not `bits`, except
    /// when only printing: MLIR keeps signedness, and packs narrow floats in `f32`s.
    pub word: Ty,
    /// The bits that one scalar takes.
    pub bits: u32,
    /// The array's length, unless it is known only at run time.
    pub length: Option<u32>,
    /// The bytes that the memref spans, padded to four.
    pub bytes: Option<u64>,
    /// Set if it is an image, whose channels are read and written as `word`s.
    pub image: Option<ImageStorage>,
}

/// What a memref's accesses ask of its array.
#[derive(Clone, Copy, Default)]
pub(crate) struct Words {
    /// They are integers of at least 32 bits, whatever the memref's elements.
    pub are_integers: bool,
    /// Up to so many bits of them form a vector, as far as the memref's size is a multiple of that.
    pub widest: u32,
}

/// The image that holds a memref.
#[derive(Clone, Copy)]
pub(crate) struct ImageStorage {
    pub format: ImageFormat,
    /// Otherwise it is sampled.
    pub is_storage: bool,
    /// Its type, without the sampler that it may be bound with.
    pub ty: Ty,
    /// The scalar that its channels are read and written as.
    pub sampled_type: Ty,
}

const ONLY_ARGUMENTS_ARE_IMAGES: &str = "the type of an image depends on what a kernel does with it\n\
                                         `compile` lowers the kernel, and its reflection has the image's format";

/// Whether arrays and structs in the class state their strides and offsets.
fn is_laid_out(class: StorageClass) -> bool {
    matches!(class, StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer)
}

/// The storage class that MLIR maps a memory space to, for OpenCL or for Vulkan.
pub(crate) fn class_of(space: Space, opencl: bool) -> Option<StorageClass> {
    Some(match space {
        Space::Class(class) => class,
        Space::Default | Space::GpuGlobal if opencl => CrossWorkgroup,
        Space::Default | Space::GpuGlobal => StorageBuffer,
        Space::Number(1) => Generic,
        Space::Number(3) | Space::GpuWorkgroup => Workgroup,
        Space::Number(4) if opencl => UniformConstant,
        Space::Number(4) => Uniform,
        Space::Number(5) | Space::GpuPrivate => Private,
        Space::Number(6) => Function,
        Space::Number(7) if opencl => Image,
        Space::Number(7) => PushConstant,
        Space::Number(8) if !opencl => UniformConstant,
        Space::Number(9) if !opencl => Input,
        Space::Number(10) if !opencl => Output,
        Space::Number(11) if !opencl => PhysicalStorageBuffer,
        Space::Number(12) if !opencl => Image,
        _ => return None,
    })
}

impl Converter<'_> {
    /// The storage class of a memref, if the target can have one there.
    pub fn class(&self, ty: Type) -> Result<StorageClass> {
        let space = self.ir.memref(ty).or_internal(self.reporter)?.space;
        if !self.map_spaces && !matches!(space, Space::Class(_)) {
            return Err(self.refuse(ty, "its memory space is not a storage class\nadd -map-memref-spirv-storage-class"));
        }
        let Some(class) = class_of(space, self.opencl_spaces) else {
            return Err(self.refuse(ty, "its memory space stands for no storage class"));
        };
        match (class, self.target.is_opencl()) {
            (Image, true) => Err(self.refuse(ty, "images are only lowered for Vulkan")),
            _ if self.is_unchecked => Ok(class),
            (PhysicalStorageBuffer, false) => {
                self.require(ty, Capability::PhysicalStorageBufferAddresses).map(|()| class)
            }
            (Private, true) => Ok(Function),
            (Generic, true) => self.require(ty, Capability::GenericPointer).map(|()| class),
            (CrossWorkgroup | UniformConstant, true)
            | (StorageBuffer | Uniform | PushConstant | Private | Image, false)
            | (Workgroup | Function, _) => Ok(class),
            (_, true) => Err(self.refuse(ty, "an OpenCL kernel has no array in that storage class")),
            (_, false) => Err(self.refuse(ty, "a Vulkan kernel has no array in that storage class")),
        }
    }

    /// The bits that a scalar takes in memory.
    pub fn stored_bits(&self, element: Element) -> u32 {
        stored_bits(element.bits(), self.bool_bits)
    }

    /// How a memref is stored in `class`, with `sizes` in place of its shape.
    pub fn storage(
        &self,
        types: &mut Types,
        memref: &MemRef,
        sizes: &[i64],
        class: StorageClass,
        words: Words,
    ) -> Result<Storage> {
        let Array { word, length } = match self.rules {
            _ if class == Image => return Err(self.refuse_memref(memref, ONLY_ARGUMENTS_ARE_IMAGES)),
            TypeRules::Default => self.default_array(memref, sizes, class, words)?,
            TypeRules::Mlir => match self.mlir_array(memref, sizes, class)? {
                Array { word: Value::Simple(word), length }
                    if self.is_unchecked
                        || self.default_array(memref, sizes, class, Words::default())? == (Array { word, length }) =>
                {
                    Array { word, length }
                }
                _ => {
                    let rule = "MLIR's array for it cannot be loaded and stored in a valid module\nset the option `type_rules` to its default (drop --type-rules mlir)";
                    return Err(self.refuse_memref(memref, rule));
                }
            },
        };
        let (element, lanes) = self.lanes(memref.element)?;
        let bits = self.stored_bits(element);
        let bytes = self.bytes(memref, sizes, u64::from(lanes) * u64::from(bits));
        let (pointer, class) = self.point_at(types, Array { word: Value::Simple(word), length }, class)?;
        Ok(Storage { pointer, class, word, bits, length, bytes, image: None })
    }

    /// The type of another variable for a storage buffer: an array of as many whole `word`s as the buffer holds.
    pub fn alias(&self, types: &mut Types, buffer: Storage, word: Ty) -> Result<Ty> {
        let words = buffer.bytes.and_then(|bytes| bytes.checked_div((word.bits() / 8 * word.lanes()).into()));
        let length = words.and_then(|words| u32::try_from(words.max(1)).ok());
        Ok(self.point_at(types, Array { word: Value::Simple(word), length }, StorageBuffer)?.0)
    }

    /// The bytes that a memref spans, padded to four, if its type says.
    pub(super) fn bytes(&self, memref: &MemRef, sizes: &[i64], element_bits: u64) -> Option<u64> {
        Layout::dense_bytes(element_bits, &[self.extent(memref, sizes)?])
    }

    /// The type of a memref parameter.
    pub(super) fn pointer(&self, types: &mut Types, memref: &MemRef, class: StorageClass) -> Result<Ty> {
        let sizes = self.ir.ints.list(memref.shape);
        if self.rules == TypeRules::Mlir && self.is_unchecked && class != Image {
            return Ok(self.point_at(types, self.mlir_array(memref, sizes, class)?, class)?.0);
        }
        Ok(self.storage(types, memref, sizes, class, Words::default())?.pointer)
    }

    fn point_at(&self, types: &mut Types, array: Array<Value>, class: StorageClass) -> Result<(Ty, StorageClass)> {
        let (element, length) = (array.word.intern(types)?, array.length);
        let stride = if is_laid_out(class) { array.word.bits() / 8 } else { 0 };
        let array = types.intern(TyData::Array { element, length, stride })?;
        let predates_class =
            self.rules == TypeRules::Default && !self.target.provides(Extension::StorageBufferStorageClass);
        let (class, block) = match class {
            StorageBuffer if predates_class => (Uniform, Block::Buffer),
            _ if is_laid_out(class) => (class, Block::Interface),
            _ => (class, Block::Plain),
        };
        let pointee = match length {
            _ if !self.target.is_opencl() => types.structure(&[Member { ty: array, offset: 0 }], block)?,
            Some(_) => array,
            None => element,
        };
        Ok((types.pointer(pointee, class)?, class))
    }

    /// The default rules: MLIR's array where a valid module can load and store it, and otherwise one that it can.
    fn default_array(&self, memref: &MemRef, sizes: &[i64], class: StorageClass, words: Words) -> Result<Array<Ty>> {
        let as_words = words.are_integers;
        let (element, lanes) = self.lanes(memref.element)?;
        self.repr(element)?;
        let bits = self.stored_bits(element);
        let integer = Ty::int(if as_words { bits.max(32) } else { bits });
        // A device that only stores halves converts them itself, and may flush their subnormals.
        let converts_halves = self.rules == TypeRules::Default && !self.target.allows(Capability::Float16);
        let native = match element {
            Element::Float(FloatKind::F16) if converts_halves => integer,
            Element::Float(FloatKind::F16 | FloatKind::F32 | FloatKind::F64) if !as_words => Ty::float(bits),
            _ => integer,
        };
        let stores = |ty: &Ty| bits >= 8 && self.allows(ty.storage_capability(class));
        if let (false, 8 | 16, Some(capability)) = (self.emulate_narrow, bits, native.storage_capability(class))
            && !stores(&native)
        {
            return Err(self.lacks(memref.element, capability, EMULATION_IS_OFF));
        }
        let lane = [native, integer].iter().copied().find(stores).unwrap_or(Ty::I32);
        let is_plain = !as_words && lane.bits() == element.bits();
        let word = match lanes {
            // The stride of a uniform array is a multiple of 16.
            _ if class == Uniform && lane.bits() < 32 => Ty::I32.with_lanes(4),
            _ if class == Uniform && (lane.bits() == 32 || lanes % 4 == 0) => lane.with_lanes(4),
            _ if class == Uniform => lane.with_lanes(2),
            _ if is_plain && lanes % 4 == 0 => lane.with_lanes(4),
            2 if is_plain => lane.with_lanes(2),
            // Wherever the host sees the bytes, three lanes would be aligned like four.
            3 if is_plain && !is_laid_out(class) && !self.target.is_opencl() => lane.with_lanes(3),
            _ => lane,
        };
        // Atomics replace the parts of emulated words, and those are best left as scalars.
        let can_widen = |&wider: &Ty| {
            let (width, bytes) = (wider.total_bits(), || self.bytes(memref, sizes, u64::from(lanes) * u64::from(bits)));
            let is_wanted = width <= words.widest && wider.lanes() > word.lanes() && word.lanes() != 3;
            is_wanted
                && (as_words || lane.bits() <= bits)
                && bytes().is_some_and(|bytes| bytes.is_multiple_of((width / 8).into()))
        };
        let word = [lane.with_lanes(4), lane.with_lanes(2)].iter().copied().find(can_widen).unwrap_or(word);
        let allotted = self.mlir_extent(memref, sizes).filter(|_| element.bits() >= 8).unwrap_or(0);
        let length = self.extent(memref, sizes).and_then(|elements| {
            let total = elements.max(allotted).checked_mul(u64::from(lanes) * u64::from(bits))?;
            u32::try_from(total.div_ceil(u64::from(word.total_bits()).max(1)).max(1)).ok()
        });
        if length.is_none() && !matches!(class, StorageBuffer | PhysicalStorageBuffer) && !self.target.is_opencl() {
            let rule = "only a storage buffer can have a dynamic size, offset or stride, or 2^32 words";
            return Err(self.refuse_memref(memref, rule));
        }
        Ok(Array { word, length })
    }

    /// The elements from the start of the buffer to the end of the memref, if its type says.
    fn extent(&self, memref: &MemRef, sizes: &[i64]) -> Option<u64> {
        let known = |number: i64| (number != DYNAMIC).then_some(number.max(0).unsigned_abs());
        let mut sizes = sizes.iter().copied().map(known);
        let count = sizes.clone().try_fold(1u64, |all, size| all.checked_mul(size?));
        let Some(layout) = memref.layout.filter(|_| count != Some(0)) else { return count };
        let mut strides = self.ir.ints.list(layout.strides).iter().copied().map(known);
        sizes.try_fold(known(layout.offset)?.checked_add(1)?, |end, size| {
            end.checked_add(size?.saturating_sub(1).checked_mul(strides.next()??)?)
        })
    }

    #[cold]
    pub(super) fn refuse_memref(&self, memref: &MemRef, rule: &str) -> Failed {
        match self.ir.types.find(&TypeData::MemRef(*memref)) {
            Some(ty) => self.refuse(ty, rule),
            None => {
                let template = "a memref of {} has no SPIR-V type: {}";
                self.reporter.fail(Error::Unsupported, template, &[&self.ir.spell(memref.element), &rule])
            }
        }
    }
}
