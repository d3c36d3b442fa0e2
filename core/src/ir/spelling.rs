//! Types as MLIR spells them.

use super::{DYNAMIC, Ir, MemRef, Scalar, Space, Strided, Type, TypeData};
use crate::base::{List, Show, Sink, write};
use spirv::StorageClass;

impl Ir {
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

    fn show_memref_tail(&self, memref: &MemRef, out: &mut dyn Sink) {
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
                self.show_memref_tail(&memref, out);
            }
            TypeData::Matrix { rows, columns, element, role } => {
                let role = ["A", "B"].get(role as usize).unwrap_or(&"C");
                write(out, "!gpu.mma_matrix<{}x{}x{}, \"{}Op\"", &[&rows, &columns, &self.inner(element), role]);
            }
        }
        out.put(b">");
    }
}

/// A size, stride or offset as MLIR spells it.
pub(crate) struct Size(pub i64);

impl Show for Size {
    fn show(&self, out: &mut dyn Sink) {
        if self.0 == DYNAMIC { out.put(b"?") } else { self.0.show(out) }
    }
}

impl Show for StorageClass {
    fn show(&self, out: &mut dyn Sink) {
        Space::CLASSES.iter().filter(|(_, class)| class == self).for_each(|(name, _)| name.show(out));
    }
}
