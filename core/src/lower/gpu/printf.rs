//! `gpu.printf`, by Vulkan's debug printf or by OpenCL's own.

use crate::base::{Result, fail};
use crate::convert::{Element, Repr};
use crate::ir::{AttrData, Key, Op, OpKind};
use crate::lower::state::Lowering;
use crate::spv::{Library, Ty, TyData, Val, Variable, put_text};
use crate::target::{Capability, Extension};
use spirv::{NonsemanticDebugprintfOp, Op as Spv, OpenclStd100Op, StorageClass};

impl<'a> Lowering<'a> {
    pub(super) fn printf(&mut self, op: &Op) -> Result {
        let text = if let Some(AttrData::String(text)) = self.ir.attribute(op, Key::Format) {
            self.ir.name(text)
        } else {
            &[]
        };
        let text = text.split(|&byte| byte == 0).next().unwrap_or_default();
        self.spend(text.len() as u64)?;
        self.pools.words.clear();
        let (ty, head) = if self.b.target.is_opencl() {
            (Ty::I32, [Library::OpenCl as u32, OpenclStd100Op::printf as u32, self.constant_string(text)?.id.0])
        } else if self.b.target.provides(Extension::NonSemanticInfo) {
            put_text(&mut self.pools.words, text)?;
            (
                Ty::VOID,
                [
                    Library::DebugPrintf as u32,
                    NonsemanticDebugprintfOp::DebugPrintf as u32,
                    self.b.string(&self.pools.words).id.0,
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
        self.pools.words.clear();
        self.pools.words.extend(&head)?;
        for &argument in self.ir.operands(op) {
            let value = self.num(argument)?;
            let promoted = match value.repr().element() {
                Element::Int(1) => self.cast(OpKind::ExtUI, value, Repr::I32)?,
                Element::Int(..=32) => self.cast(OpKind::ExtSI, value, Repr::I32)?,
                Element::Int(_) => {
                    self.need("printing 64 bits", Capability::Int64)?;
                    self.cast(OpKind::ExtSI, value, self.types.repr(Element::Int(64))?)?
                }
                float if float.bits() < 32 => self.cast(OpKind::ExtF, value, Repr::F32)?,
                _ => value,
            };
            self.pools.words.push(promoted.low().id.0)?;
        }
        self.findings.outputs = 2;
        self.b.effect(Spv::ExtInst, ty, &self.pools.words);
        Ok(())
    }

    /// A pointer to the first byte of a C string.
    fn constant_string(&mut self, text: &[u8]) -> Result<Val<'a>> {
        const CLASS: StorageClass = StorageClass::UniformConstant;
        const BYTE: Ty = Ty::int(8);
        self.need("gpu.printf", Capability::Int8)?;
        text.iter().chain(&[0]).try_for_each(|&byte| self.pools.words.push(self.b.constant(BYTE, byte.into()).id.0))?;
        let array = self.b.ty(|types| {
            types.intern(TyData::Array { element: BYTE, length: Some(self.pools.words.count()), stride: 0 })
        });
        let bytes = self.b.composite(array, &self.pools.words);
        let variable = self.b.variable(self.b.pointer_ty(array, CLASS), Variable::new(CLASS), Some(bytes.id));
        Ok(self.b.op(Spv::AccessChain, self.b.pointer_ty(BYTE, CLASS), &[variable, self.b.word(0)]))
    }
}
