//! `gpu.printf`, by Vulkan's debug printf or by OpenCL's own.

use super::layer::Gpu;
use crate::base::{Result, fail};
use crate::convert::{Element, Repr};
use crate::ir::{OpKind, ops};
use crate::lower::dispatch::lowers;
use crate::spv::{Library, Ty, TyData, Val, Variable};
use crate::target::{Capability, Extension};
use spirv::{NonsemanticDebugprintfOp, Op as Spv, OpenclStd100Op, StorageClass};

lowers!(Gpu: Printf => Gpu::printf);

impl<'a> Gpu<'a> {
    fn printf(&self, op: ops::Printf) -> Result {
        let (format, words) = (op.format(), self.values.words);
        let text = format.split(|&byte| byte == 0).next().unwrap_or(format);
        self.values.spend(text.len() as u64)?;
        let (ty, head) = if self.b.target.is_opencl() {
            (Ty::I32, [Library::OpenCl as u32, OpenclStd100Op::printf as u32, self.constant_string(text)?.id.0])
        } else if self.b.target.provides(Extension::NonSemanticInfo) {
            (
                Ty::VOID,
                [
                    Library::DebugPrintf as u32,
                    NonsemanticDebugprintfOp::DebugPrintf as u32,
                    self.values.string(text)?.id.0,
                ],
            )
        } else {
            return fail!(
                self.reporter,
                Unsupported,
                "gpu.printf needs {}, which {} lacks",
                Extension::NonSemanticInfo.name(),
                self.b.target
            );
        };
        words.clear();
        words.extend(&head)?;
        for &argument in op.args() {
            let value = self.values.num(argument)?;
            let promoted = match value.repr().element() {
                Element::Int(1) => self.math.cast(OpKind::ExtUI, value, Repr::I32)?,
                Element::Int(..=32) => self.math.cast(OpKind::ExtSI, value, Repr::I32)?,
                Element::Int(_) => {
                    self.values.types.require_capability("printing 64 bits", Capability::Int64)?;
                    self.math.cast(OpKind::ExtSI, value, self.values.types.repr(Element::Int(64))?)?
                }
                float if float.bits() < 32 => self.math.cast(OpKind::ExtF, value, Repr::F32)?,
                _ => value,
            };
            words.push(promoted.low().id.0)?;
        }
        self.memory.note_output(true);
        self.b.effect(Spv::ExtInst, ty, &words.borrow()?);
        Ok(())
    }

    /// A pointer to the first byte of a C string.
    fn constant_string(&self, text: &[u8]) -> Result<Val<'a>> {
        const CLASS: StorageClass = StorageClass::UniformConstant;
        const BYTE: Ty = Ty::int(8);
        let words = self.values.words;
        words.clear();
        self.values.types.require_capability("gpu.printf", Capability::Int8)?;
        text.iter().chain(&[0]).try_for_each(|&byte| words.push(self.b.constant(BYTE, byte.into()).id.0))?;
        let array = self.b.intern_ty(TyData::Array { element: BYTE, length: Some(words.count()), stride: 0 });
        let bytes = self.b.composite(array, &words.borrow()?);
        let variable = self.b.variable(self.b.pointer_ty(array, CLASS), Variable::new(CLASS), Some(bytes.id));
        Ok(self.b.op(Spv::AccessChain, self.b.pointer_ty(BYTE, CLASS), &[variable, self.b.word(0)]))
    }
}
