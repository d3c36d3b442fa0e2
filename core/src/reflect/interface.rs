//! The parts of a kernel's interface: buffers, images, scalars and matrix shapes.

use crate::base::{Show, utf8};
use crate::target::ImageFormat;

/// A short type as MLIR spells it, such as `f16` or `vector<4xi8>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TypeName(pub(super) [u8; 32]);

impl TypeName {
    pub(crate) fn new(spelling: &dyn Show) -> Self {
        let mut name = Self::default();
        let [room @ .., _nul] = &mut name.0;
        let mut room = room.iter_mut();
        spelling.show(&mut |bytes: &[u8]| bytes.iter().zip(&mut room).for_each(|(byte, slot)| *slot = *byte));
        name
    }

    /// The spelling. A NUL follows it in memory.
    pub fn as_str(&self) -> &str {
        self.0.split(|&byte| byte == 0).next().map(utf8).unwrap_or_default()
    }
}

/// How a buffer or an image reaches the kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingKind {
    /// As a Vulkan storage buffer.
    #[default]
    StorageBuffer,
    /// As a Vulkan uniform buffer.
    UniformBuffer,
    /// As the OpenCL kernel parameter whose position is [`Binding::binding`].
    Pointer,
    /// As a Vulkan combined image sampler. Texels are fetched from the first level, and not filtered.
    CombinedImageSampler,
    /// As a Vulkan storage image.
    StorageImage,
}

/// The image that a host must bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// The format of its view.
    pub format: ImageFormat,
    /// From 1 to 3.
    pub dimensions: u32,
    /// Its width, height and depth: the memref's sizes from the last to the first, then 1. A dynamic size is 0.
    pub extent: [u32; 3],
}

impl Image {
    pub(crate) fn new(format: ImageFormat, sizes: &[i64]) -> Self {
        let mut extent = [1; 3];
        extent
            .iter_mut()
            .zip(sizes.iter().rev())
            .for_each(|(axis, &size)| *axis = size.clamp(0, u32::MAX.into()) as u32);
        Self { format, dimensions: sizes.len() as u32, extent }
    }
}

/// A buffer or an image that the host binds.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Binding {
    /// The kernel's argument; `None` for the block of [`Scalars::Uniform`](crate::Scalars::Uniform), and for the word
    /// that [`Assertion`]s are reported in.
    pub argument: Option<u32>,
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// How it is bound.
    pub kind: BindingKind,
    /// The type of one element.
    pub element: TypeName,
    /// The bits that one element takes.
    pub element_bits: u32,
    /// The bytes that the buffer needs, padded to four; `None` if that depends on sizes given at dispatch.
    pub bytes: Option<u64>,
    /// Whether the kernel may read it.
    pub read: bool,
    /// Whether the kernel may write it.
    pub written: bool,
    /// Set for an image. `element_bits` and `bytes` then describe its texels, tightly packed.
    pub image: Option<Image>,
}

/// What a [`Slot`] says about its argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotRole {
    /// A scalar's value, or one lane of a vector or complex number.
    #[default]
    Value,
    /// A memref's size along one dimension.
    Size,
    /// A memref's offset, in elements.
    Offset,
    /// A memref's stride along one dimension, in elements.
    Stride,
    /// A memref's `VkDeviceAddress`.
    Address,
}

/// One value in the push constants, or in the uniform block that replaces them.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Slot {
    /// The kernel's argument.
    pub argument: u32,
    /// What it says about that argument.
    pub role: SlotRole,
    /// The dimension of a size or stride, or the lane of a value.
    pub dimension: u32,
    /// Its offset in bytes. For OpenCL, the position of its kernel parameter.
    pub offset: u32,
    /// 4 or 8; a narrower value is in the low bits. For OpenCL, the size of its kernel parameter.
    pub bytes: u32,
    /// The value's type.
    pub ty: TypeName,
    /// For an address, whether the kernel may read the memory there.
    pub read: bool,
    /// For an address, whether the kernel may write the memory there.
    pub written: bool,
}

/// A `cf.assert` that a kernel may report.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Assertion<'a> {
    /// What an invocation that fails it stores in the kernel's last binding.
    pub number: u32,
    /// Its message. A NUL follows it in memory.
    pub message: &'a str,
    /// The file that its `loc` names, or empty if the place is in the MLIR text. A NUL follows it in memory.
    pub file: &'a str,
    /// The line, from 1; 0 if it is not known.
    pub line: u32,
    /// The column, from 1; 0 if it is not known.
    pub column: u32,
}

/// Cooperative matrices that a device must support: an `m` by `k` matrix A times a `k` by `n` matrix B, plus C.
///
/// A matrix that takes part in no product has only its own two sizes and its element. The rest are 0 or empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatrixShape {
    /// The rows of A and C.
    pub m: u32,
    /// The columns of B and C.
    pub n: u32,
    /// The columns of A, and the rows of B.
    pub k: u32,
    /// The element of A, such as `f16` or `si8`. A signless integer such as `i32` may have either sign.
    pub a: TypeName,
    /// The element of B.
    pub b: TypeName,
    /// The element of C and of the result.
    pub c: TypeName,
}
