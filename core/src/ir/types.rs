//! MLIR's types. Scalars are spelled out in the handle; everything else is interned.

use super::{Ir, Name};
use crate::base::{
    FloatKind, Limits, List, MAX_RANK, PerDimension, Reporter, Result, collect_dimensions, fail, handle,
};
use spirv::StorageClass;

/// A size, stride or offset that is known only at run time.
pub(crate) const DYNAMIC: i64 = i64::MIN;

/// The product of two sizes, which is [`DYNAMIC`] if it is unknown or too large.
pub(crate) fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

/// The sum of two sizes, which is [`DYNAMIC`] if it is unknown or too large.
pub(crate) fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
}

/// The bits that a scalar of this width takes in memory.
pub(crate) fn stored_bits(width: u32, bool_bits: u32) -> u32 {
    match width {
        1 => bool_bits,
        2 | 4 => width,
        _ => width.max(8).checked_next_power_of_two().unwrap_or(width),
    }
}

/// The elements of a shape, or [`DYNAMIC`].
pub(crate) fn element_count(shape: &[i64]) -> i64 {
    shape.iter().fold(1, |count, &size| times(count, size))
}

pub(crate) fn dynamic_count(entries: &[i64]) -> usize {
    entries.iter().filter(|&&entry| entry == DYNAMIC).count()
}

/// Whether two sizes, strides or offsets can be the same at run time.
pub(crate) fn compatible(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

pub(crate) fn all_compatible(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| compatible(a, b))
}

/// Whether a list names dimensions of so many, each at most once.
#[cfg(feature = "plan")]
pub(crate) fn are_distinct_dimensions(list: &[i64], rank: usize) -> bool {
    let is_new = |(n, dimension): (usize, &i64)| !list.iter().take(n).any(|earlier| earlier == dimension);
    list.iter().all(|dimension| (0..rank as i64).contains(dimension)) && list.iter().enumerate().all(is_new)
}

/// Refuses a shape of more dimensions than the limit.
pub(crate) fn check_rank(rank: usize, limits: &Limits, reporter: &Reporter) -> Result {
    Limits::enforce(reporter, "dimensions", rank as u64, "rank", limits.rank.min(MAX_RANK as u32))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sign {
    Signless,
    Signed,
    Unsigned,
}

impl Sign {
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Signless => "i",
            Self::Signed => "si",
            Self::Unsigned => "ui",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    /// The width is below 2²⁴, as in MLIR.
    Int(u32, Sign),
    Index,
    Float(FloatKind),
}

/// A memref's memory space, as it was written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    /// None, or the number 0.
    #[default]
    Default,
    Number(u32),
    GpuGlobal,
    GpuWorkgroup,
    GpuPrivate,
    Class(StorageClass),
    /// Any other attribute.
    Other(Name),
}

/// A layout in elements. Any entry may be [`DYNAMIC`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Strided {
    pub strides: List<i64>,
    pub offset: i64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct MemRef {
    pub shape: List<i64>,
    pub element: Type,
    /// `None` is row-major from offset 0. An affine map that is strided is stored as its strides.
    pub layout: Option<Strided>,
    pub space: Space,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TypeData {
    Scalar(Scalar),
    Complex(Type),
    Vector {
        shape: List<i64>,
        element: Type,
    },
    Tensor {
        shape: List<i64>,
        element: Type,
    },
    MemRef(MemRef),
    Function {
        inputs: List<Type>,
        results: List<Type>,
    },
    /// `!gpu.mma_matrix`.
    Matrix {
        rows: u32,
        columns: u32,
        element: Type,
        role: spirv::CooperativeMatrixUse,
    },
    /// A type that nothing lowers, by its spelling: unranked, scalable, not strided, or of another dialect.
    Opaque(Name),
}

impl Default for TypeData {
    fn default() -> Self {
        Self::Opaque(Name::default())
    }
}

handle! {
    /// Two types are the same exactly when their handles are.
    Type
}

impl Type {
    /// The scalars are consecutive: the floats, `index`, then the integers by sign and by width.
    const FLOATS: u32 = 1 << 31;
    pub const INDEX: Self = Self(Self::FLOATS + FloatKind::ALL.len() as u32);
    const INTEGERS: u32 = Self::INDEX.0 + 1;
    const WIDTHS: u32 = 1 << 24;
    /// The floats, `index`, and the signless integers of up to 64 bits have a [`Type::scalar_number`] below this.
    pub const USUAL_SCALARS: usize = Self::I64.scalar_number() + 1;
    pub const I1: Self = Self::of(Scalar::Int(1, Sign::Signless));
    pub const I8: Self = Self::of(Scalar::Int(8, Sign::Signless));
    pub const I32: Self = Self::of(Scalar::Int(32, Sign::Signless));
    pub const I64: Self = Self::of(Scalar::Int(64, Sign::Signless));

    pub const fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Int(width, sign) => Self(Self::INTEGERS + sign as u32 * Self::WIDTHS + width % Self::WIDTHS),
            Scalar::Index => Self::INDEX,
            Scalar::Float(kind) => Self(Self::FLOATS + kind as u32),
        }
    }

    pub fn scalar(self) -> Option<Scalar> {
        let Some(integer) = self.0.checked_sub(Self::INTEGERS) else {
            let float = FloatKind::ALL.get(self.scalar_number()).copied();
            return if self == Self::INDEX { Some(Scalar::Index) } else { float.map(Scalar::Float) };
        };
        let sign = *[Sign::Signless, Sign::Signed, Sign::Unsigned].get((integer / Self::WIDTHS) as usize)?;
        Some(Scalar::Int(integer % Self::WIDTHS, sign))
    }

    /// The position of a scalar among all scalars, for tables. That of any other type is beyond them.
    pub const fn scalar_number(self) -> usize {
        self.0.wrapping_sub(Self::FLOATS) as usize
    }

    pub fn is_scalar(self) -> bool {
        (Self::FLOATS..Self::INTEGERS + 3 * Self::WIDTHS).contains(&self.0)
    }

    pub fn is_float(self) -> bool {
        (Self::FLOATS..Self::INDEX.0).contains(&self.0)
    }

    pub fn is_signless_integer_or_index(self) -> bool {
        (Self::INDEX.0..Self::INTEGERS + Self::WIDTHS).contains(&self.0)
    }

    /// The width of a scalar in a constant, where an `index` has 64 bits, and 0 for any other type.
    pub fn storage_bits(self) -> u32 {
        self.bits(64)
    }

    /// The width of a scalar, and 0 for any other type.
    pub fn bits(self, index_bits: u32) -> u32 {
        match self.scalar() {
            Some(Scalar::Int(width, _)) => width,
            Some(Scalar::Float(kind)) => kind.bits(),
            Some(Scalar::Index) => index_bits,
            None => 0,
        }
    }
}

const ASYNC_TOKEN: &[u8] = b"!gpu.async.token";

impl Ir {
    pub fn intern_type(&mut self, data: TypeData) -> Result<Type> {
        match data {
            TypeData::Scalar(scalar) => Ok(Type::of(scalar)),
            _ => self.types.intern(data),
        }
    }

    /// Interns a type that comes from outside, unless its shape is invalid or beyond a limit.
    pub fn checked_type(&mut self, data: TypeData, limits: &Limits, reporter: &Reporter) -> Result<Type> {
        /// With elements of up to 128 bits, sizes in bits then fit in 63.
        const MOST_ELEMENTS: i64 = 1 << 55;
        let ty = self.intern_type(data)?;
        let sizes = self.shape(ty);
        check_rank(sizes.len(), limits, reporter)?;
        if self.is_vector(ty) {
            if sizes.iter().any(|&size| size <= 0) {
                return fail!(reporter, Invalid, "a vector's sizes must be static and positive");
            }
            Limits::enforce(reporter, "lanes in a vector", element_count(sizes) as u64, "lanes", limits.lanes)?;
        }
        let times = |count: i64, &size: &i64| count.saturating_mul(size.max(1));
        if self.shape(self.element(ty)).iter().fold(sizes.iter().fold(1, times), times) > MOST_ELEMENTS {
            return fail!(reporter, Limit, "the size of this type overflows: the limit is {} elements", MOST_ELEMENTS);
        }
        Ok(ty)
    }

    /// `i1` for each lane of a type.
    pub fn bool_like(&mut self, ty: Type) -> Result<Type> {
        match self.ty(ty) {
            TypeData::Vector { shape, .. } => self.intern_type(TypeData::Vector { shape, element: Type::I1 }),
            TypeData::Tensor { shape, .. } => self.intern_type(TypeData::Tensor { shape, element: Type::I1 }),
            _ => Ok(Type::I1),
        }
    }

    /// Whether a type is what [`Ir::bool_like`] gives for another.
    pub fn is_bool_like(&self, ty: Type, other: Type) -> bool {
        self.lane(ty) == Type::I1 && self.is_shaped_like(ty, other)
    }

    /// Whether both are vectors of one shape, both are tensors of one shape, or neither is either.
    pub fn is_shaped_like(&self, ty: Type, other: Type) -> bool {
        let container = |ty| match self.types.get(ty) {
            Some(&TypeData::Vector { shape, .. }) => Some((true, shape)),
            Some(&TypeData::Tensor { shape, .. }) => Some((false, shape)),
            _ => None,
        };
        container(ty) == container(other)
    }

    pub fn async_token(&mut self) -> Result<Type> {
        let spelling = self.names.intern(ASYNC_TOKEN)?;
        self.intern_type(TypeData::Opaque(spelling))
    }

    pub fn is_async_token(&self, ty: Type) -> bool {
        matches!(self.types.get(ty), Some(&TypeData::Opaque(spelling)) if self.name(spelling) == ASYNC_TOKEN)
    }

    pub fn is_tensor(&self, ty: Type) -> bool {
        matches!(self.types.get(ty), Some(TypeData::Tensor { .. }))
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.types.get(ty), Some(TypeData::Vector { .. }))
    }

    /// Whether it is a tensor or a memref.
    pub fn is_array(&self, ty: Type) -> bool {
        self.is_tensor(ty) || self.memref(ty).is_some()
    }

    /// The element of a tensor or a memref. Any other type is its own entry.
    pub fn entry_type(&self, ty: Type) -> Type {
        if self.is_array(ty) { self.element(ty) } else { ty }
    }

    /// The rank of a tensor or a memref, and 0 for any other type.
    #[cfg(feature = "plan")]
    pub fn array_rank(&self, ty: Type) -> usize {
        if self.is_array(ty) { self.shape(ty).len() } else { 0 }
    }

    /// Whether it is a complex number of floats.
    pub fn is_complex(&self, ty: Type) -> bool {
        matches!(self.types.get(ty), Some(TypeData::Complex(part)) if part.is_float())
    }

    /// The type of each lane of a vector or tensor. Any other type is its own lane.
    pub fn lane(&self, ty: Type) -> Type {
        match self.types.get(ty) {
            Some(&(TypeData::Vector { element, .. } | TypeData::Tensor { element, .. })) => element,
            _ => ty,
        }
    }

    /// The bytes that a scalar or a complex number takes in a dense attribute.
    pub fn dense_element_bytes(&self, element: Type) -> u32 {
        let scalar = self.element(element);
        super::AttrData::dense_bytes(scalar.storage_bits()) * if scalar == element { 1 } else { 2 }
    }

    pub fn ty(&self, ty: Type) -> TypeData {
        ty.scalar().map_or_else(|| self.types.at(ty), TypeData::Scalar)
    }

    pub fn memref(&self, ty: Type) -> Option<&MemRef> {
        match self.types.get(ty)? {
            TypeData::MemRef(memref) => Some(memref),
            _ => None,
        }
    }

    /// The sizes of a vector, tensor or memref. Other types have none.
    pub fn shape(&self, ty: Type) -> &[i64] {
        match self.types.get(ty) {
            Some(
                &(TypeData::Vector { shape, .. }
                | TypeData::Tensor { shape, .. }
                | TypeData::MemRef(MemRef { shape, .. })),
            ) => self.ints.list(shape),
            _ => &[],
        }
    }

    /// What a type is made of, one level down. A scalar is made of itself.
    pub fn element(&self, ty: Type) -> Type {
        let Some(&data) = self.types.get(ty) else { return ty };
        match data {
            TypeData::Complex(element)
            | TypeData::Vector { element, .. }
            | TypeData::Tensor { element, .. }
            | TypeData::Matrix { element, .. }
            | TypeData::MemRef(MemRef { element, .. }) => element,
            _ => ty,
        }
    }

    /// The strides and offset that a memref's type states, or that its shape implies.
    pub fn strides(&self, memref: &MemRef) -> (PerDimension<i64>, i64) {
        let copy = |list| collect_dimensions(self.ints.list(list).iter().copied()).unwrap_or_else(|| self.broken());
        if let Some(layout) = memref.layout {
            return (copy(layout.strides), layout.offset);
        }
        let mut strides = copy(memref.shape);
        strides.iter_mut().rfold(1, |inner, stride| times(inner, core::mem::replace(stride, inner)));
        (strides, 0)
    }
}

impl Space {
    /// The storage classes that a memref can name.
    pub const CLASSES: &[(&str, StorageClass)] = &[
        ("StorageBuffer", StorageClass::StorageBuffer),
        ("Workgroup", StorageClass::Workgroup),
        ("Function", StorageClass::Function),
        ("Private", StorageClass::Private),
        ("Uniform", StorageClass::Uniform),
        ("UniformConstant", StorageClass::UniformConstant),
        ("PushConstant", StorageClass::PushConstant),
        ("Input", StorageClass::Input),
        ("Output", StorageClass::Output),
        ("CrossWorkgroup", StorageClass::CrossWorkgroup),
        ("Generic", StorageClass::Generic),
        ("Image", StorageClass::Image),
        ("PhysicalStorageBuffer", StorageClass::PhysicalStorageBuffer),
    ];
}
