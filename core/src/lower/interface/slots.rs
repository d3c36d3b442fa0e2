//! Scalar arguments and dynamic layouts: slots in push constants, in a uniform block, or as OpenCL parameters.

use super::arguments::{Argument, Passing};
use crate::base::{Result, fail};
use crate::convert::Repr;
use crate::ir::{DYNAMIC, Type, Values};
use crate::lower::memory::View;
use crate::lower::state::Lowering;
use crate::options::Scalars;
use crate::reflect::{Binding, BindingKind, Reflection, Slot, SlotRole, TypeName};
use crate::spv::{Block, Kind, Member, Ty, Val, Variable};
use crate::target::Capability;
use spirv::{Op, StorageClass};

/// The bytes from the start of the block to the end of its last slot.
pub(super) fn extent(slots: &[Slot]) -> u32 {
    slots.last().map_or(0, |last| last.offset.saturating_add(last.bytes))
}

impl<'a> Lowering<'a> {
    pub(super) fn pushes_slots(&self) -> bool {
        !self.b.target.is_opencl() && self.options.scalars != Scalars::Uniform
    }

    /// Plans a slot for each part of a memref's layout that is not known. In Vulkan, the scalars follow.
    pub(super) fn plan_slots(&mut self, reflection: &mut Reflection) -> Result {
        for position in 0..self.pools.arguments.count() {
            let Argument { ty, sizes, .. } = self.pools.arguments.at(position);
            for dimension in 0..sizes.len {
                if self.pools.sizes.at(sizes.start + dimension) == DYNAMIC {
                    self.plan_slot(position, SlotRole::Size, dimension, Type::INDEX, reflection)?;
                }
            }
            let Some(layout) = self.ir.memref(ty).and_then(|memref| memref.layout) else { continue };
            for (role, parts) in
                [(SlotRole::Offset, [layout.offset].as_slice()), (SlotRole::Stride, self.ir.ints.list(layout.strides))]
            {
                for (dimension, _) in (0..).zip(parts).filter(|&(_, &part)| part == DYNAMIC) {
                    self.plan_slot(position, role, dimension, Type::INDEX, reflection)?;
                }
            }
        }
        for position in 0..self.pools.arguments.count() {
            let Argument { ty, passing, .. } = self.pools.arguments.at(position);
            if passing == Passing::Slot && !self.b.target.is_opencl() {
                self.plan_value(position, ty, reflection)?;
            }
        }
        Ok(())
    }

    pub(super) fn plan_value(&mut self, argument: u32, ty: Type, reflection: &mut Reflection) -> Result {
        let lanes = self.shape(ty)?.lanes;
        self.spend(lanes.into())?;
        (0..lanes).try_for_each(|lane| self.plan_slot(argument, SlotRole::Value, lane, self.ir.element(ty), reflection))
    }

    fn plan_slot(
        &mut self,
        argument: u32,
        role: SlotRole,
        dimension: u32,
        ty: Type,
        reflection: &mut Reflection,
    ) -> Result {
        const MAX_PARAMETERS: u32 = 255;
        const MAX_MEMBERS: u32 = 16383;
        let (repr, is_opencl) = (self.shape(ty)?.repr, self.b.target.is_opencl());
        let word = self.slot_word(repr);
        if self.pools.members.count() + repr.words() > if is_opencl { MAX_PARAMETERS } else { MAX_MEMBERS } {
            return fail!(self.reporter, Limit, "the kernel has more scalars than SPIR-V can pass");
        } else if is_opencl && repr.is_pair() {
            self.need("a 64-bit parameter", Capability::Int64)?;
        }
        let (members, bytes) = (&mut self.pools.members, word.bits() / 8 * repr.words());
        let end = members.last().map_or(0, |last| last.offset + last.ty.bits() / 8);
        let offset = if is_opencl { members.count() } else { (end + bytes - 1) & !(bytes - 1) };
        for n in 0..repr.words() {
            members.push(Member { ty: word, offset: if is_opencl { 0 } else { offset + 4 * n } })?;
        }
        reflection.slots.push(Slot { argument, role, dimension, offset, bytes, ty: TypeName::new(&self.ir.spell(ty)) })
    }

    /// Vulkan's slots are whole words. An OpenCL parameter is as narrow as its value, if the target has such a type.
    fn slot_word(&self, repr: Repr) -> Ty {
        let bits = repr.bits().max(8).checked_next_power_of_two().unwrap_or(64);
        match repr.container().kind() {
            _ if repr.is_pair() => Ty::I32,
            _ if bits < 32 && !self.b.target.is_opencl() => Ty::I32,
            Kind::Float if repr.container().bits() == bits => repr.container(),
            _ if self.b.computes(Ty::int(bits)) => Ty::int(bits),
            _ => Ty::I32,
        }
    }

    /// Completes the arguments with what the slots from `first` on hold.
    pub(super) fn read_slots(&mut self, arguments: Values, first: u32, reflection: &mut Reflection) -> Result {
        if first == reflection.slots.count() {
            return Ok(());
        }
        let (block, mut member) = (self.declare_block(first, reflection)?, 0);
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
            let stored_bits = if repr == Repr::BOOL { 8 } else { self.types.stored_bits(repr.element()) };
            let content = self.math.decode(repr, stored_bits, [word(0), word(repr.words() - 1)]);
            member += repr.words();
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
            if slot.role == SlotRole::Size && !repr.is_pair() {
                content.low().assume_zeros(1, 0);
            }
            self.set(view.ids, part, content.low());
        }
        arguments.iter().take(self.pools.arguments.len()).try_for_each(|argument| {
            self.refine(self.ids(argument)?, self.ir.type_of(argument)).map(|ids| self.bind(argument, ids))
        })
    }

    fn declare_block(&mut self, first: u32, reflection: &mut Reflection) -> Result<Option<(Val<'a>, StorageClass)>> {
        if self.b.target.is_opencl() {
            return Ok(None);
        }
        let mut variable = Variable::new(StorageClass::PushConstant);
        if !self.pushes_slots() {
            variable =
                Variable { binding: Some((0, self.pools.arguments.count())), ..Variable::new(StorageClass::Uniform) };
            reflection.bindings.push(Binding {
                binding: self.pools.arguments.count(),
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
