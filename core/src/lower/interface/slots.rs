//! Scalar arguments and dynamic layouts: slots in push constants, in a uniform block, or as OpenCL parameters.

use super::kernel::Passing;
use crate::base::{Result, fail};
use crate::convert::Repr;
use crate::ir::{Function, Type};
use crate::lower::memory::View;
use crate::lower::state::Lowering;
use crate::options::Scalars;
use crate::reflect::{Binding, BindingKind, Reflection, Slot, SlotRole, TypeName};
use crate::spv::{Block, Kind, Member, Ty, Val, Variable};
use spirv::{Op, StorageClass};

/// The bytes from the start of the block to the end of its last slot.
pub(super) fn extent(slots: &[Slot]) -> u32 {
    slots.last().map_or(0, |last| last.offset.saturating_add(last.bytes))
}

impl<'a> Lowering<'a> {
    pub(super) fn pushes_slots(&self) -> bool {
        !self.b.target.is_opencl() && self.options.scalars != Scalars::Uniform
    }

    /// Plans a Vulkan kernel's block: the layouts of its memrefs, then its scalars.
    pub(super) fn plan_block(&mut self, function: &Function, reflection: &mut Reflection) -> Result {
        self.plan_layouts(function, reflection)?;
        for (argument, &ty) in (0..).zip(self.ir.type_lists.list(function.inputs)) {
            if self.passing(function, argument, ty)? == Passing::Slot {
                self.plan_value(argument, ty, reflection)?;
            }
        }
        Ok(())
    }

    pub(super) fn plan_value(&mut self, argument: u32, ty: Type, reflection: &mut Reflection) -> Result {
        let lanes = self.shape(ty)?.lanes;
        self.spend(lanes.into())?;
        (0..lanes).try_for_each(|lane| self.plan_slot(argument, SlotRole::Value, lane, self.ir.element(ty), reflection))
    }

    pub(super) fn plan_slot(
        &mut self,
        argument: u32,
        role: SlotRole,
        dimension: u32,
        ty: Type,
        reflection: &mut Reflection,
    ) -> Result {
        let repr = self.shape(ty)?.repr;
        let (word, members) = (self.slot_word(repr), self.pools.members.count());
        let bytes = word.bits() / 8 * repr.words;
        let end = self.pools.members.last().map_or(0, |last| last.offset + last.ty.bits() / 8);
        let offset = if self.b.target.is_opencl() { 0 } else { end.next_multiple_of(bytes.max(1)) };
        if members >= if self.b.target.is_opencl() { 254 } else { 16382 }
            || self.b.target.is_opencl() && repr.words == 2
        {
            return fail!(
                self.reporter,
                Unsupported,
                "argument {} does not fit among the scalars that {} can pass to a kernel",
                argument,
                self.b.target
            );
        }
        for n in 0..repr.words {
            let offset = if self.b.target.is_opencl() { 0 } else { offset + 4 * n };
            self.pools.members.push(Member { ty: word, offset })?;
        }
        let (offset, ty) =
            (if self.b.target.is_opencl() { members } else { offset }, TypeName::new(&self.ir.spell(ty)));
        reflection.slots.push(Slot { argument, role, dimension, offset, bytes, ty })
    }

    /// Vulkan's slots are whole words. An OpenCL parameter is as narrow as its value, if the target has such a type.
    fn slot_word(&self, repr: Repr) -> Ty {
        let bits = repr.element.bits().max(8).checked_next_power_of_two().unwrap_or(64);
        match repr.container.kind() {
            _ if repr.words == 2 => Ty::I32,
            _ if bits < 32 && !self.b.target.is_opencl() => Ty::I32,
            Kind::Float if repr.container.bits() == bits => repr.container,
            _ if self.b.computes(Ty::int(bits)) => Ty::int(bits),
            _ => Ty::I32,
        }
    }

    /// Completes the arguments with what the slots from `first` on hold.
    pub(super) fn read_slots(&mut self, function: &Function, first: u32, reflection: &mut Reflection) -> Result {
        let block = self.declare_block(function, first, reflection)?;
        let (arguments, mut member) = (self.ir.blocks.at(function.body).arguments, 0);
        for slot in reflection.slots.iter().skip(first as usize) {
            let value = arguments.nth(slot.argument);
            let repr = if slot.role == SlotRole::Value { self.shape(self.ir.type_of(value))?.repr } else { self.index };
            let word = |n: u32| match block {
                Some((block, class)) => {
                    let ty = self.pools.members.at(member + n).ty;
                    let pointer =
                        self.b.op(Op::AccessChain, self.b.pointer_ty(ty, class), &[block, self.b.word(member + n)]);
                    self.b.pure(Op::Load, ty, &[pointer.id.0])
                }
                None => self.b.val(self.pools.parameters.at(slot.offset)),
            };
            let stored_bits = if repr == Repr::BOOL { 8 } else { self.types.stored_bits(repr.element) };
            let content = self.math.decode(repr, stored_bits, [word(0), word(repr.words - 1)]);
            member += repr.words;
            if slot.role == SlotRole::Value {
                let whole = self.lanes(value)?;
                let (chunk, filled) = (slot.dimension / 4, slot.dimension % 4);
                let grown = self.join(0, filled + 1, &mut |this, n| {
                    Ok(if n == filled { content } else { this.lane(whole, chunk * 4 + n) })
                })?;
                self.set_chunk(whole, chunk, grown);
                continue;
            }
            let view = self.view(value)?;
            let part = match slot.role {
                SlotRole::Size => view.size(slot.dimension),
                SlotRole::Stride => view.stride(slot.dimension),
                _ => View::OFFSET,
            };
            self.set(view.ids, part, content.low);
        }
        arguments.iter().take(function.inputs.len as usize).try_for_each(|argument| {
            self.refine(self.ids(argument)?, self.ir.type_of(argument)).map(|ids| self.bind(argument, ids))
        })
    }

    fn declare_block(
        &mut self,
        function: &Function,
        first: u32,
        reflection: &mut Reflection,
    ) -> Result<Option<(Val<'a>, StorageClass)>> {
        if self.b.target.is_opencl() || self.pools.members.is_empty() {
            return Ok(None);
        }
        let mut variable = Variable::new(StorageClass::PushConstant);
        if !self.pushes_slots() {
            variable = Variable { binding: Some((0, function.inputs.len)), ..Variable::new(StorageClass::Uniform) };
            reflection.bindings.push(Binding {
                binding: function.inputs.len,
                kind: BindingKind::UniformBuffer,
                element: TypeName::new(&"i32"),
                element_bits: 32,
                bytes: Some(extent(reflection.slots.list(reflection.slots.since(first))).into()),
                read: true,
                ..Binding::default()
            })?;
        }
        let block = self.b.ty(|types| types.structure(&self.pools.members, Block::Interface));
        Ok(Some((self.b.variable(self.b.pointer_ty(block, variable.class), variable, None), variable.class)))
    }
}
