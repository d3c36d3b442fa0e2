//! Names a kernel and its arguments for debuggers, if the options ask for that.

use super::layer::Interface;
use crate::base::Sentence;
use crate::lower::values::ValueName;
use crate::reflect::{Slot, SlotRole};
use crate::spv::Val;

impl<'a> Interface<'a> {
    fn argument_name(&self, position: u32) -> ValueName<'a> {
        let argument = self.ir.blocks.at(self.function.body).arguments.nth(position);
        self.values.value_name(argument).unwrap_or(ValueName::Argument(position))
    }

    pub(super) fn name_buffer(&self, position: u32, pointer: Val) {
        if self.values.debug_info {
            self.b.name(pointer.id, &self.argument_name(position));
        }
    }

    /// Names the members of the block that hold a slot, from `first` on. A wide integer may take two `words`.
    pub(super) fn name_slot(&self, block: Val, slot: &Slot, first: u32, words: u32) {
        let Some(ty) = self.b.pointee(block.ty()).filter(|_| self.values.debug_info) else { return };
        let input = self.ir.type_lists.list(self.function.inputs).get(slot.argument as usize);
        let template = match slot.role {
            SlotRole::Value if input.is_some_and(|ty| ty.scalar().is_some()) => "{}",
            SlotRole::Value => "{}_{}",
            SlotRole::Size => "{}_size{}",
            SlotRole::Offset => "{}_offset",
            SlotRole::Stride => "{}_stride{}",
            SlotRole::Address => "{}_address",
        };
        let name = Sentence(template, &[&self.argument_name(slot.argument), &slot.dimension]);
        self.b.name(block.id, &"arguments");
        if words == 1 {
            self.b.name_member(ty, first, &name);
        } else {
            self.b.name_member(ty, first, &Sentence("{}_low", &[&name]));
            self.b.name_member(ty, first + 1, &Sentence("{}_high", &[&name]));
        }
    }
}
