//! Gives out ids, and declares each type, constant and variable when it is first used.

use super::writer::{Writer, finish, put};
use crate::base::{List, OrInternal, Result, fail};
use crate::spv::{Block, Code, Flags, Id, ImageType, Inst, Kind, Member, Ty, TyData, pointer_capability};
use crate::target::{Capability, Extension, ImageFormat};
use spirv::{BuiltIn, Decoration, Dim, FPEncoding, Op, Scope, StorageClass};

impl Writer<'_> {
    /// The binary's id for a value.
    pub(super) fn id(&mut self, id: Id) -> Result<u32> {
        match self.ids.at(id.0) {
            0 => self.first_use(id),
            known => Ok(known),
        }
    }

    /// Gives a value its id, and declares it if it is hoisted. Recursion is as deep as constants nest: an array of vectors.
    fn first_use(&mut self, mut id: Id) -> Result<u32> {
        let module = self.module;
        while self.ids.get(id.0 as usize).copied().or_internal(self.reporter)? == 0 {
            let inst = &module.insts.at(id);
            match inst.code {
                Code::Exit => id = module.operand(id, 1),
                Code::Op(Op::Function) => return self.out.callees.push(id).map(|()| self.result(id)),
                _ => {
                    let result = self.result(id);
                    if inst.flags.contains(Flags::HOISTED) {
                        self.declare(result, inst)?;
                    }
                }
            }
        }
        Ok(self.ids.at(id.0))
    }

    /// The id of an instruction that is being written. A phi may have needed it earlier.
    pub(super) fn result(&mut self, id: Id) -> u32 {
        let mut result = self.ids.at(id.0);
        if result == 0 {
            result = self.fresh();
            self.ids.set(id.0, result);
        }
        result
    }

    fn declare(&mut self, result: u32, inst: &Inst) -> Result {
        let operands = self.module.operands(inst);
        if inst.is(Op::String) {
            let start = self.out.strings.count();
            put(&mut self.out.strings, Op::String, &[result])?;
            self.out.strings.extend(operands)?;
            return finish(&mut self.out.strings, start, self.reporter);
        }
        let (ty, [low, high, _]) = (self.ty(inst.ty)?, inst.inline);
        match inst.code {
            Code::Op(Op::Variable) => self.variable(ty, result, operands),
            Code::Op(Op::Constant) => match (inst.ty.bits(), low) {
                (1, 0) => self.global(Op::ConstantFalse, &[ty, result]),
                (1, _) => self.global(Op::ConstantTrue, &[ty, result]),
                (64, _) => self.global(Op::Constant, &[ty, result, low, high]),
                _ => self.global(Op::Constant, &[ty, result, low]),
            },
            Code::Op(op) => {
                operands.iter().try_for_each(|&member| self.id(Id(member)).map(drop))?;
                let start = self.out.globals.count();
                self.global(op, &[ty, result])?;
                operands.iter().try_for_each(|&member| self.out.globals.push(self.ids.at(member)))?;
                finish(&mut self.out.globals, start, self.reporter)
            }
            _ => Err(self.reporter.internal("a marker is hoisted")),
        }
    }

    fn variable(&mut self, ty: u32, result: u32, operands: &[u32]) -> Result {
        let variable = self.module.variables.at(*operands.first().or_internal(self.reporter)?);
        let initialiser = operands.get(1).map(|&constant| self.id(Id(constant))).transpose()?;
        let words: &[u32] = match initialiser {
            Some(constant) => &[ty, result, variable.class as u32, constant],
            None => &[ty, result, variable.class as u32],
        };
        let section = if variable.class == StorageClass::Function { &mut *self.code } else { &mut self.out.globals };
        put(section, Op::Variable, words)?;
        if let Some((set, binding)) = variable.binding {
            self.decorate(&[result, Decoration::DescriptorSet as u32, set])?;
            self.decorate(&[result, Decoration::Binding as u32, binding])?;
        }
        if let Some(builtin) = variable.builtin {
            self.decorate(&[result, Decoration::BuiltIn as u32, builtin as u32])?;
            let of_subgroups = builtin as u32 >= BuiltIn::SubgroupSize as u32;
            if of_subgroups && !self.environment.target.is_opencl() {
                self.features.add_capability(Capability::GroupNonUniform);
            }
        }
        let flags = [
            (variable.non_writable, Decoration::NonWritable),
            (variable.aliased, Decoration::Aliased),
            (variable.coherent, Decoration::Coherent),
        ];
        flags.iter().filter(|flag| flag.0).try_for_each(|flag| self.decorate(&[result, flag.1 as u32]))
    }

    /// The binary's id for a type.
    pub(super) fn ty(&mut self, ty: Ty) -> Result<u32> {
        match self.type_ids.at(ty.number()) {
            0 => self.declare_type(ty),
            known => Ok(known),
        }
    }

    /// Recursion here is as deep as types nest: a function of pointers to structs of arrays of vectors.
    #[inline(never)]
    fn declare_type(&mut self, ty: Ty) -> Result<u32> {
        let types = &self.module.types;
        let result = self.fresh();
        self.type_ids.set(ty.number(), result);
        match types.data(ty) {
            TyData::Simple => self.declare_simple(ty, result)?,
            TyData::OddVector { .. } => {
                return fail!(self.reporter, Unsupported, "{} can be printed, but has no binary form", types.spell(ty));
            }
            TyData::Array { element, length, stride } => {
                let element = self.ty(element)?;
                match length.map(|length| self.literal(length)).transpose()? {
                    Some(length) => self.global(Op::TypeArray, &[result, element, length])?,
                    None => self.global(Op::TypeRuntimeArray, &[result, element])?,
                }
                if stride != 0 {
                    self.decorate(&[result, Decoration::ArrayStride as u32, stride])?;
                }
            }
            TyData::Struct { members, block } => {
                self.declare_list(Op::TypeStruct, result, None, members)?;
                if block != Block::Plain {
                    let kind = if block == Block::Buffer { Decoration::BufferBlock } else { Decoration::Block };
                    self.decorate(&[result, kind as u32])?;
                    for (n, member) in (0..).zip(types.members(members)) {
                        let offset = [result, n, Decoration::Offset as u32, member.offset];
                        put(&mut self.out.decorations, Op::MemberDecorate, &offset)?;
                        if block == Block::Coherent {
                            let coherent = [result, n, Decoration::Coherent as u32];
                            put(&mut self.out.decorations, Op::MemberDecorate, &coherent)?;
                        }
                    }
                }
            }
            TyData::Pointer { pointee, class } => {
                let operands = [result, class as u32, self.ty(pointee)?];
                self.global(Op::TypePointer, &operands)?;
                self.require_for_pointer(pointee, class);
            }
            TyData::Function { result: returned, parameters } => {
                self.declare_list(Op::TypeFunction, result, Some(returned), parameters)?;
            }
            TyData::Image(image) => self.declare_image(image, result)?,
            TyData::SampledImage(image) => {
                let operands = [result, self.ty(image)?];
                self.global(Op::TypeSampledImage, &operands)?;
            }
            TyData::Matrix { element, rows, columns, role } => {
                let mut operands = [result, self.ty(element)?, Scope::Subgroup as u32, rows, columns, role as u32];
                operands
                    .iter_mut()
                    .skip(2)
                    .try_for_each(|word| self.literal(*word).map(|constant| *word = constant))?;
                self.global(Op::TypeCooperativeMatrixKHR, &operands)?;
                self.features.add_capability(Capability::CooperativeMatrixKHR);
                if element.kind() == Kind::BFloat {
                    self.features.add_capability(Capability::BFloat16CooperativeMatrixKHR);
                }
            }
        }
        Ok(result)
    }

    fn declare_simple(&mut self, ty: Ty, result: u32) -> Result {
        if ty.lanes() > 1 {
            let lane = self.ty(ty.lane())?;
            return self.global(Op::TypeVector, &[result, lane, ty.lanes()]);
        }
        // Without the capability, the type is only stored, and its pointers say so.
        if let Some(capability) = ty.capability().filter(|&capability| self.environment.target.allows(capability)) {
            self.features.add_capability(capability);
        }
        match ty.kind() {
            Kind::Other => self.global(Op::TypeVoid, &[result]),
            Kind::Bool => self.global(Op::TypeBool, &[result]),
            Kind::Int | Kind::Unsigned => self.global(Op::TypeInt, &[result, ty.bits(), 0]),
            Kind::Signed => self.global(Op::TypeInt, &[result, ty.bits(), 1]),
            Kind::Float => self.global(Op::TypeFloat, &[result, ty.bits()]),
            Kind::BFloat => self.global(Op::TypeFloat, &[result, ty.bits(), FPEncoding::BFloat16KHR as u32]),
        }
    }

    fn declare_image(&mut self, ImageType { sampled_type, format, dimensions }: ImageType, result: u32) -> Result {
        const SAMPLED: u32 = 1;
        const STORAGE: u32 = 2;
        let (usage, linear) =
            if format.is_some() { (STORAGE, Capability::Image1D) } else { (SAMPLED, Capability::Sampled1D) };
        let needed = [(dimensions == 1).then_some(linear), format.and_then(ImageFormat::storage_capability)];
        needed.into_iter().flatten().for_each(|capability| self.features.add_capability(capability));
        let dim = Dim::Dim1D as u32 + dimensions - 1;
        let format = format.map_or(spirv::ImageFormat::Unknown as u32, ImageFormat::code);
        let (is_depth, is_arrayed, is_multisampled) = (0, 0, 0);
        let operands = [result, self.ty(sampled_type)?, dim, is_depth, is_arrayed, is_multisampled, usage, format];
        self.global(Op::TypeImage, &operands)
    }

    fn declare_list(&mut self, op: Op, result: u32, first: Option<Ty>, rest: List<Member>) -> Result {
        let mut all = first.into_iter().chain(self.module.types.members(rest).iter().map(|member| member.ty));
        all.clone().try_for_each(|ty| self.ty(ty).map(drop))?;
        let start = self.out.globals.count();
        self.global(op, &[result])?;
        all.try_for_each(|ty| self.out.globals.push(self.type_ids.at(ty.number())))?;
        finish(&mut self.out.globals, start, self.reporter)
    }

    fn require_for_pointer(&mut self, pointee: Ty, class: StorageClass) {
        let types = &self.module.types;
        let (mut leaf, mut judged_as) = (pointee, class);
        loop {
            leaf = match types.data(leaf) {
                TyData::Array { element, .. } => element,
                TyData::Struct { members, block } => {
                    if block == Block::Buffer {
                        judged_as = StorageClass::StorageBuffer;
                    }
                    types.members(members).first().map_or(Ty::VOID, |member| member.ty)
                }
                _ => break,
            };
        }
        let is_whole = leaf != pointee || self.environment.target.is_opencl();
        if let Some(capability) = leaf.storage_capability(judged_as).filter(|_| is_whole) {
            self.features.add_capability(capability);
        }
        pointer_capability(class).into_iter().for_each(|capability| self.features.add_capability(capability));
        if class == StorageClass::StorageBuffer {
            self.features.add_extension(Extension::StorageBufferStorageClass);
        }
    }

    /// A 32-bit constant that a type needs: the module's own if it has one.
    fn literal(&mut self, value: u32) -> Result<u32> {
        if let Some(constant) = self.module.find_word(value) {
            return self.id(constant);
        }
        let (ty, result) = (self.ty(Ty::I32)?, self.fresh());
        self.global(Op::Constant, &[ty, result, value])?;
        Ok(result)
    }

    fn global(&mut self, op: Op, operands: &[u32]) -> Result {
        put(&mut self.out.globals, op, operands)
    }

    fn decorate(&mut self, operands: &[u32]) -> Result {
        put(&mut self.out.decorations, Op::Decorate, operands)
    }
}
