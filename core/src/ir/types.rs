//! MLIR's types. Scalars are spelled out in the handle; everything else is interned.

use super::{Ir, Name};
use crate::base::{List, PerDimension, Result, Show, Sink, handle, write};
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
#[inline(never)]
pub(crate) fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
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

macro_rules! floats {
    ($($kind:ident $name:literal $exponent:literal $mantissa:literal $bits:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum FloatKind { $($kind),* }

        impl FloatKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }

            pub fn exponent_bits(self) -> u32 {
                match self { $(Self::$kind => $exponent,)* }
            }

            /// Stored bits of the significand.
            pub fn mantissa_bits(self) -> u32 {
                match self { $(Self::$kind => $mantissa,)* }
            }

            pub fn bits(self) -> u32 {
                match self { $(Self::$kind => $bits,)* }
            }
        }
    };
}

floats! {
    F32 "f32" 8 23 32,
    F16 "f16" 5 10 16,
    BF16 "bf16" 8 7 16,
    F64 "f64" 11 52 64,
    F8E5M2 "f8E5M2" 5 2 8,
    F8E4M3 "f8E4M3" 4 3 8,
    F8E4M3FN "f8E4M3FN" 4 3 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 5 2 8,
    F8E4M3FNUZ "f8E4M3FNUZ" 4 3 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 4 3 8,
    F8E3M4 "f8E3M4" 3 4 8,
    F8E8M0FNU "f8E8M0FNU" 8 0 8,
    F6E2M3FN "f6E2M3FN" 2 3 6,
    F6E3M2FN "f6E3M2FN" 3 2 6,
    F4E2M1FN "f4E2M1FN" 2 1 4,
    TF32 "tf32" 8 10 19,
    F80 "f80" 15 64 80,
    F128 "f128" 15 112 128,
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
    const INT: u32 = 0x80 << 24;
    const FLOAT: u32 = 0x84 << 24;
    pub const INDEX: Self = Self(0x83 << 24);
    pub const I1: Self = Self::of(Scalar::Int(1, Sign::Signless));
    pub const I32: Self = Self::of(Scalar::Int(32, Sign::Signless));
    pub const I64: Self = Self::of(Scalar::Int(64, Sign::Signless));

    pub const fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Int(width, sign) => Self(Self::INT | (sign as u32) << 24 | width & 0xff_ffff),
            Scalar::Index => Self::INDEX,
            Scalar::Float(kind) => Self(Self::FLOAT | kind as u32),
        }
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn scalar(self) -> Option<Scalar> {
        let low = self.0 & 0xff_ffff;
        match (self.0 ^ Self::INT) >> 24 {
            0 => Some(Scalar::Int(low, Sign::Signless)),
            1 => Some(Scalar::Int(low, Sign::Signed)),
            2 => Some(Scalar::Int(low, Sign::Unsigned)),
            3 => Some(Scalar::Index),
            4 => FloatKind::ALL.get(low as usize).copied().map(Scalar::Float),
            _ => None,
        }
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

impl Ir {
    pub fn intern_type(&mut self, data: TypeData) -> Result<Type> {
        match data {
            TypeData::Scalar(scalar) => Ok(Type::of(scalar)),
            _ => self.types.intern(data),
        }
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> TypeData {
        ty.scalar().map_or_else(|| self.types.at(ty), TypeData::Scalar)
    }

    #[cfg_attr(small, inline(never))]
    pub fn memref(&self, ty: Type) -> Option<MemRef> {
        match *self.types.get(ty)? {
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
    pub fn strides(&self, memref: MemRef) -> (PerDimension<i64>, i64) {
        let mut strides = PerDimension::new();
        if let Some(layout) = memref.layout {
            let _ = self.ints.list(layout.strides).iter().try_for_each(|&stride| strides.push(stride));
            return (strides, layout.offset);
        }
        let _ = self.ints.list(memref.shape).iter().try_for_each(|&size| strides.push(size));
        strides.iter_mut().rfold(1, |inner, stride| times(inner, core::mem::replace(stride, inner)));
        (strides, 0)
    }

    /// A type as MLIR spells it.
    pub fn spell(&self, ty: Type) -> impl Show {
        Spelling { ir: self, ty, depth: 0 }
    }
}

impl Show for Scalar {
    fn show(&self, out: &mut dyn Sink) {
        match self {
            Self::Int(width, sign) => write(out, "{}{}", &[&sign.prefix(), width]),
            Self::Index => "index".show(out),
            Self::Float(kind) => kind.name().show(out),
        }
    }
}

#[derive(Clone, Copy)]
struct Spelling<'i> {
    ir: &'i Ir,
    ty: Type,
    depth: u8,
}

impl Spelling<'_> {
    /// No type that can be lowered is deeper, and the stack is small.
    const DEEPEST: u8 = 4;

    fn inner(&self, ty: Type) -> Self {
        Self { ty, depth: self.depth + 1, ..*self }
    }

    fn show_shaped(&self, keyword: &str, out: &mut dyn Sink) {
        write(out, "{}<", &[&keyword]);
        self.ir.shape(self.ty).iter().for_each(|&size| write(out, "{}x", &[&Size(size)]));
        self.inner(self.ir.element(self.ty)).show(out);
    }

    fn show_memref_tail(&self, memref: MemRef, out: &mut dyn Sink) {
        if let Some(Strided { strides, offset }) = memref.layout {
            out.put(b", strided<[");
            for (n, &stride) in self.ir.ints.list(strides).iter().enumerate() {
                write(out, if n == 0 { "{}" } else { ", {}" }, &[&Size(stride)]);
            }
            write(out, if offset == 0 { "]>" } else { "], offset: {}>" }, &[&Size(offset)]);
        }
        match memref.space {
            Space::Default => {}
            Space::Number(number) => write(out, ", {}", &[&number]),
            Space::GpuGlobal => out.put(b", #gpu.address_space<global>"),
            Space::GpuWorkgroup => out.put(b", #gpu.address_space<workgroup>"),
            Space::GpuPrivate => out.put(b", #gpu.address_space<private>"),
            Space::Class(class) => write(out, ", #spirv.storage_class<{}>", &[&class]),
            Space::Other(spelling) => write(out, ", {}", &[&self.ir.name(spelling)]),
        }
    }

    fn show_list(&self, types: List<Type>, out: &mut dyn Sink) {
        out.put(b"(");
        for (n, &ty) in self.ir.type_lists.list(types).iter().enumerate() {
            write(out, if n == 0 { "{}" } else { ", {}" }, &[&self.inner(ty)]);
        }
        out.put(b")");
    }
}

impl Show for Spelling<'_> {
    fn show(&self, out: &mut dyn Sink) {
        match self.ir.ty(self.ty) {
            _ if self.depth > Self::DEEPEST => return out.put(b"..."),
            TypeData::Scalar(scalar) => return scalar.show(out),
            TypeData::Opaque(spelling) => return self.ir.name(spelling).show(out),
            TypeData::Function { .. } if self.depth > 0 => return out.put(b"(...) -> (...)"),
            TypeData::Function { inputs, results } => {
                self.show_list(inputs, out);
                out.put(b" -> ");
                return self.show_list(results, out);
            }
            TypeData::Complex(_) => self.show_shaped("complex", out),
            TypeData::Vector { .. } => self.show_shaped("vector", out),
            TypeData::Tensor { .. } => self.show_shaped("tensor", out),
            TypeData::MemRef(memref) => {
                self.show_shaped("memref", out);
                self.show_memref_tail(memref, out);
            }
            TypeData::Matrix { rows, columns, element, role } => {
                let role = ["A", "B"].get(role as usize).unwrap_or(&"C");
                write(out, "!gpu.mma_matrix<{}x{}x{}, \"{}Op\"", &[&rows, &columns, &self.inner(element), role]);
            }
        }
        out.put(b">");
    }
}

pub(super) struct Size(pub i64);

impl Show for Size {
    fn show(&self, out: &mut dyn Sink) {
        if self.0 == DYNAMIC { out.put(b"?") } else { self.0.show(out) }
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

impl Show for StorageClass {
    fn show(&self, out: &mut dyn Sink) {
        Space::CLASSES.iter().filter(|(_, class)| class == self).for_each(|(name, _)| name.show(out));
    }
}
