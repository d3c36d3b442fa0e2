//! SPIR-V's types. A scalar or vector is encoded in its handle; aggregates are interned.

use crate::base::{BrokenFlag, Handle, Interner, List, ListInterner, Result, collect_dimensions, pools};
use crate::target::{Capability, ImageFormat};
use spirv::{CooperativeMatrixUse, StorageClass};

/// What the lanes of a scalar or vector are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Void, or an aggregate.
    Other,
    Bool,
    /// Signless, which is all that arithmetic uses.
    Int,
    Signed,
    Unsigned,
    Float,
    BFloat,
}

/// Two types are the same exactly when their handles are.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ty(u32);

impl Ty {
    /// Below this, a handle is three bits of kind, two of width and two of lanes.
    const AGGREGATES: u32 = 128;

    pub const VOID: Self = Self(0);
    pub const BOOL: Self = Self::scalar(Kind::Bool, 8);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F16: Self = Self::float(16);
    pub const F32: Self = Self::float(32);
    pub const F64: Self = Self::float(64);

    /// `bits` is 8, 16, 32 or 64.
    pub const fn scalar(kind: Kind, bits: u32) -> Self {
        Self((kind as u32) << 4 | (bits.trailing_zeros().wrapping_sub(3) & 3) << 2)
    }

    pub const fn int(bits: u32) -> Self {
        Self::scalar(Kind::Int, bits)
    }

    pub const fn float(bits: u32) -> Self {
        Self::scalar(Kind::Float, bits)
    }

    pub fn kind(self) -> Kind {
        match self.0 >> 4 {
            1 => Kind::Bool,
            2 => Kind::Int,
            3 => Kind::Signed,
            4 => Kind::Unsigned,
            5 => Kind::Float,
            6 => Kind::BFloat,
            _ => Kind::Other,
        }
    }

    /// The width of one lane.
    pub fn bits(self) -> u32 {
        if self.0 >> 4 == Kind::Bool as u32 { 1 } else { 8 << (self.0 >> 2 & 3) }
    }

    /// All the bits of one lane.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// From 1 to 4. An aggregate has one.
    pub fn lanes(self) -> u32 {
        if self.0 < Self::AGGREGATES { (self.0 & 3) + 1 } else { 1 }
    }

    /// The width of all its lanes together.
    pub fn total_bits(self) -> u32 {
        self.bits() * self.lanes()
    }

    /// The same lane type, from 1 to 4 times.
    pub fn with_lanes(self, lanes: u32) -> Self {
        if self.0 < Self::AGGREGATES { Self(self.0 & !3 | lanes.wrapping_sub(1) & 3) } else { self }
    }

    pub fn lane(self) -> Self {
        self.with_lanes(1)
    }

    /// As many lanes, of another type.
    pub fn with_lane(self, lane: Self) -> Self {
        lane.with_lanes(self.lanes())
    }

    /// The signless integer with as many bits and lanes.
    pub fn as_int(self) -> Self {
        self.with_lane(Self::int(self.bits()))
    }

    /// The capability that computing with this type takes.
    pub fn capability(self) -> Option<Capability> {
        Some(match (self.kind(), self.bits()) {
            (Kind::Other | Kind::Bool, _) | (_, 32) => return None,
            (Kind::BFloat, _) => Capability::BFloat16TypeKHR,
            (Kind::Float, 16) => Capability::Float16,
            (Kind::Float, _) => Capability::Float64,
            (_, 8) => Capability::Int8,
            (_, 16) => Capability::Int16,
            (_, _) => Capability::Int64,
        })
    }

    /// The capability that keeping this type in a storage class takes.
    pub fn storage_capability(self, class: StorageClass) -> Option<Capability> {
        Some(match (class, self.bits()) {
            _ if self.kind() == Kind::Other => return None,
            (StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer, 8) => {
                Capability::StorageBuffer8BitAccess
            }
            (StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer, 16) => {
                Capability::StorageBuffer16BitAccess
            }
            (StorageClass::Uniform, 8) => Capability::UniformAndStorageBuffer8BitAccess,
            (StorageClass::Uniform, 16) => Capability::UniformAndStorageBuffer16BitAccess,
            (StorageClass::PushConstant, 8) => Capability::StoragePushConstant8,
            (StorageClass::PushConstant, 16) => Capability::StoragePushConstant16,
            (StorageClass::Input | StorageClass::Output, 16) => Capability::StorageInputOutput16,
            _ => return self.capability(),
        })
    }

    /// A small number for tables, below [`Types::count`].
    pub const fn number(self) -> u32 {
        self.0
    }

    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }
}

impl Handle for Ty {
    fn new(index: u32) -> Self {
        Self(index.wrapping_add(Self::AGGREGATES))
    }

    fn index(self) -> u32 {
        self.0.wrapping_sub(Self::AGGREGATES)
    }
}

/// A struct's member, or a function's parameter.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub ty: Ty,
    pub offset: u32,
}

/// How a struct is decorated. All but a plain one give their members' offsets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Block {
    Plain,
    Interface,
    /// A storage buffer from before the `StorageBuffer` class.
    Buffer,
    /// As `Interface`, with `Coherent` members: a buffer at a device address has no variable to decorate.
    Coherent,
}

/// The capability that pointers to a storage class take.
pub(crate) fn pointer_capability(class: StorageClass) -> Option<Capability> {
    match class {
        StorageClass::Generic => Some(Capability::GenericPointer),
        StorageClass::PhysicalStorageBuffer => Some(Capability::PhysicalStorageBufferAddresses),
        _ => None,
    }
}

/// An image that is neither arrayed nor multisampled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ImageType {
    /// The scalar that channels are read and written as. Vulkan wants it to have the format's sign.
    pub sampled_type: Ty,
    /// A storage image states its format. A sampled one needs none, and some would take a capability.
    pub format: Option<ImageFormat>,
    /// From 1 to 3.
    pub dimensions: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum TyData {
    /// Void, a scalar or a vector: the handle says which.
    #[default]
    Simple,
    /// Without a length it is a runtime array. A stride of 0 is no layout.
    Array {
        element: Ty,
        length: Option<u32>,
        stride: u32,
    },
    /// A vector that only MLIR's rules give, and only for printing: 8 or 16 lanes, or several dimensions.
    OddVector {
        element: Ty,
        /// The product of the sizes.
        length: u32,
        /// Each size is a member's `offset`.
        sizes: List<Member>,
    },
    Struct {
        members: List<Member>,
        block: Block,
    },
    Pointer {
        pointee: Ty,
        class: StorageClass,
    },
    Function {
        result: Ty,
        parameters: List<Member>,
    },
    /// A cooperative matrix of subgroup scope.
    Matrix {
        element: Ty,
        rows: u32,
        columns: u32,
        role: CooperativeMatrixUse,
    },
    Image(ImageType),
    /// An image with a sampler.
    SampledImage(Ty),
}

pools! {
    /// The aggregate types of a module.
    pub(crate) struct Types {
        aggregates: Interner<Ty, TyData>,
        members: ListInterner<Member>,
        broken: BrokenFlag,
    }
}

impl Types {
    pub fn intern(&mut self, data: TyData) -> Result<Ty> {
        self.aggregates.intern(data)
    }

    pub fn pointer(&mut self, pointee: Ty, class: StorageClass) -> Result<Ty> {
        self.intern(TyData::Pointer { pointee, class })
    }

    pub fn structure(&mut self, members: &[Member], block: Block) -> Result<Ty> {
        let members = self.members.intern(members)?;
        self.intern(TyData::Struct { members, block })
    }

    /// A pointer to a struct, with that struct made [`Block::Coherent`].
    pub fn coherent(&mut self, pointer: Ty) -> Result<Ty> {
        if let TyData::Pointer { pointee, class } = self.data(pointer)
            && let TyData::Struct { members, .. } = self.data(pointee)
        {
            let pointee = self.intern(TyData::Struct { members, block: Block::Coherent })?;
            return self.pointer(pointee, class);
        }
        Ok(self.broken.require(None, "only a struct can be coherent"))
    }

    pub fn odd_vector(&mut self, element: Ty, sizes: &[i64]) -> Result<Ty> {
        let members = collect_dimensions(sizes.iter().map(|&size| Member { ty: element, offset: size as u32 }));
        let members = self.broken.require(members, "a vector has too many dimensions");
        let length = members.iter().fold(1, |length, size| size.offset.saturating_mul(length));
        let sizes = self.members.intern(&members)?;
        self.intern(TyData::OddVector { element, length, sizes })
    }

    pub fn function(&mut self, result: Ty, parameters: &[Member]) -> Result<Ty> {
        let parameters = self.members.intern(parameters)?;
        self.intern(TyData::Function { result, parameters })
    }

    pub fn data(&self, ty: Ty) -> TyData {
        if ty.0 < Ty::AGGREGATES { TyData::Simple } else { self.aggregates.at(ty) }
    }

    pub fn members(&self, members: List<Member>) -> &[Member] {
        self.members.list(members)
    }

    pub fn count(&self) -> usize {
        Ty::AGGREGATES as usize + self.aggregates.len()
    }
}
