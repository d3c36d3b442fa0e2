//! Scalars, addresses and dynamic layouts: slots in push constants, in a uniform block, or as OpenCL parameters.

use super::layer::{Argument, Interface, Passing};
use crate::base::{Result, fail};
use crate::convert::{Element, Repr};
use crate::ir::{DYNAMIC, Type, Values};
use crate::lower::memory::View;
use crate::options::Scalars;
use crate::reflect::{Binding, BindingKind, Slot, SlotRole, TypeName};
use crate::spv::{Block, Kind, Member, Ty, Val, Variable};
use crate::target::Capability;
use spirv::{Op, StorageClass};

/// The bytes from the start of the block to the end of its last slot.
pub(super) fn extent(slots: &[Slot]) -> u32 {
    slots.last().map_or(0, |last| last.offset.saturating_add(last.bytes))
}

impl<'a> Interface<'a> {
    pub(super) fn pushes_slots(&self) -> bool {
        !self.is_opencl() && self.options.scalars != Scalars::Uniform
    }

    /// Plans slots for a memref's address and the unknown parts of its layout. In Vulkan, the scalars follow.
    pub(super) fn plan_slots(&mut self) -> Result {
        for position in 0..self.pools.arguments.count() {
            let argument = self.pools.arguments.at(position);
            if argument.passing == Passing::Address {
                self.plan_slot(position, SlotRole::Address, 0, Type::I64)?;
            }
            let (sizes, (offset, strides)) = (self.sizes(argument)?, self.layout(argument)?);
            self.plan_dynamic(position, SlotRole::Size, &sizes)?;
            self.plan_dynamic(position, SlotRole::Offset, &[offset])?;
            self.plan_dynamic(position, SlotRole::Stride, &strides)?;
        }
        for position in 0..self.pools.arguments.count() {
            let argument = self.pools.arguments.at(position);
            if argument.passing == Passing::Slot && !self.is_opencl() {
                self.plan_value(argument)?;
            }
        }
        Ok(())
    }

    /// Gives a slot to each size, offset or stride of a memref that is not known now.
    fn plan_dynamic(&mut self, argument: u32, role: SlotRole, parts: &[i64]) -> Result {
        let mut dynamic = (0..).zip(parts).filter(|&(_, &part)| part == DYNAMIC);
        dynamic.try_for_each(|(dimension, _)| self.plan_slot(argument, role, dimension, Type::INDEX))
    }

    pub(super) fn plan_value(&mut self, Argument { position, ty, .. }: Argument) -> Result {
        let lanes = self.values.shape(ty)?.lanes;
        self.values.spend(lanes.into())?;
        (0..lanes).try_for_each(|lane| self.plan_slot(position, SlotRole::Value, lane, self.ir.element(ty)))
    }

    fn plan_slot(&mut self, argument: u32, role: SlotRole, dimension: u32, ty: Type) -> Result {
        const MAX_PARAMETERS: u32 = 255;
        const MAX_MEMBERS: u32 = 16383;
        let (repr, is_opencl) = (self.values.shape(ty)?.repr, self.is_opencl());
        let (word, words) = self.slot_words(repr);
        if self.pools.members.count() + words > if is_opencl { MAX_PARAMETERS } else { MAX_MEMBERS } {
            return fail!(self.reporter, Limit, "the kernel has more scalars than SPIR-V can pass");
        } else if is_opencl && words > 1 {
            self.values.types.require_capability("a 64-bit parameter", Capability::Int64)?;
        }
        let (members, bytes) = (&mut self.pools.members, word.bits() / 8 * words);
        let end = members.last().map_or(0, |last| last.offset + last.ty.bits() / 8);
        let offset = if is_opencl { members.count() } else { (end + bytes - 1) & !(bytes - 1) };
        for n in 0..words {
            members.push(Member { ty: word, offset: if is_opencl { 0 } else { offset + 4 * n } })?;
        }
        self.reflection.slots.push(Slot {
            argument,
            role,
            dimension,
            offset,
            bytes,
            ty: TypeName::new(&self.ir.spell(ty)),
            ..Slot::default()
        })
    }

    /// The type and the number of the members that hold a scalar. Vulkan's are whole words. An OpenCL parameter is as
    /// narrow as its value, if the target has such a type.
    fn slot_words(&self, repr: Repr) -> (Ty, u32) {
        let bits = repr.bits().clamp(8, 64).next_power_of_two();
        let word = match repr.container().kind() {
            _ if repr.is_pair() => Ty::I32,
            _ if bits < 32 && !self.is_opencl() => Ty::I32,
            Kind::Float if repr.container().bits() == bits && self.b.computes(repr.container()) => repr.container(),
            _ if self.b.computes(Ty::int(bits)) => Ty::int(bits),
            _ => Ty::I32,
        };
        (word, if bits > word.bits() { 2 } else { 1 })
    }

    /// Completes the arguments with what the slots from `first` on hold.
    pub(super) fn read_slots(&mut self, arguments: Values, first: u32) -> Result {
        if first == self.reflection.slots.count() {
            return Ok(());
        }
        let (block, mut member) = (self.declare_block(first)?, 0);
        for (row, slot) in (first..).zip(self.reflection.slots.list(self.reflection.slots.since(first))) {
            let value = arguments.nth(slot.argument);
            let repr = match slot.role {
                SlotRole::Value => self.values.shape(self.ir.type_of(value))?.repr,
                SlotRole::Address => self.values.types.repr(Element::Int(64))?,
                _ => self.values.index,
            };
            let (_, words) = self.slot_words(repr);
            let word = |n: u32| match block {
                Some((block, class)) => {
                    let ty = self.pools.members.at(member + n).ty;
                    let pointer =
                        self.b.op(Op::AccessChain, self.b.pointer_ty(ty, class), &[block, self.b.word(member + n)]);
                    self.b.pure(Op::Load, ty, &[pointer.id.0])
                }
                None => self.b.val(self.pools.parameters.at(slot.offset)),
            };
            let stored_bits = if repr == Repr::BOOL { 8 } else { self.values.types.stored_bits(repr.element()) };
            let content = self.values.math.decode(repr, stored_bits, [word(0), word(words - 1)]);
            if let Some((block, _)) = block {
                self.name_slot(block, slot, member, words);
            }
            member += words;
            if slot.role == SlotRole::Address {
                self.declare_address(self.pools.arguments.at(slot.argument), value, content, row)?;
                continue;
            } else if slot.role == SlotRole::Value {
                let whole = self.values.lanes(value)?;
                let (chunk, filled) = (slot.dimension / 4, slot.dimension % 4);
                let grown = self.values.join(0, filled + 1, &mut |n| {
                    Ok(if n == filled { content } else { self.values.lane(whole, chunk * 4 + n) })
                })?;
                self.values.set_chunk(whole, chunk, grown);
                continue;
            }
            let view = self.memory.view(value)?;
            let part = match slot.role {
                SlotRole::Size => view.size(slot.dimension),
                SlotRole::Stride => view.stride(slot.dimension),
                _ => View::OFFSET,
            };
            if slot.role == SlotRole::Size && !repr.is_pair() {
                content.low().assume_zeros(1, 0);
            }
            self.memory.set_part(view, part, content.low());
        }
        arguments.iter().take(self.pools.arguments.len()).try_for_each(|argument| {
            self.memory
                .with_static_parts(self.values.ids(argument)?, self.ir.type_of(argument))
                .map(|ids| self.values.bind(argument, ids))
        })
    }

    fn declare_block(&mut self, first: u32) -> Result<Option<(Val<'a>, StorageClass)>> {
        if self.is_opencl() {
            return Ok(None);
        }
        let mut variable = Variable::new(StorageClass::PushConstant);
        if !self.pushes_slots() {
            variable =
                Variable { binding: Some((0, self.pools.arguments.count())), ..Variable::new(StorageClass::Uniform) };
            self.reflection.bindings.push(Binding {
                binding: self.pools.arguments.count(),
                kind: BindingKind::UniformBuffer,
                element: TypeName::new(&"i32"),
                element_bits: 32,
                bytes: Some(extent(self.reflection.slots.list(self.reflection.slots.since(first))).into()),
                read: true,
                ..Binding::default()
            })?;
        }
        let block = self.b.ty(|types| types.structure(&self.pools.members, Block::Interface));
        Ok(Some((self.b.variable(self.b.pointer_ty(block, variable.class), variable, None), variable.class)))
    }
}
