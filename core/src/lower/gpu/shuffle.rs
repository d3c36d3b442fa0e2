//! Moves values between the lanes of a subgroup.

use super::layer::Gpu;
use crate::base::{OrInternal, Result};
use crate::convert::Repr;
use crate::ir::ops::{self, ShuffleMode};
use crate::ir::{OpKind, Value};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::Num;
use crate::spv::{Ty, Val, last_if};
use crate::target::Capability;
use spirv::{Op as Spv, Scope};

lowers! { Gpu:
    GpuShuffle => Gpu::shuffle,
    Rotate => Gpu::rotate,
    SubgroupBroadcast => Gpu::subgroup_broadcast,
}

/// A value, and the result that it becomes in another lane.
#[derive(Clone, Copy)]
struct Move {
    value: Value,
    result: Value,
}

impl<'a> Gpu<'a> {
    fn shuffle(&self, op: ops::GpuShuffle) -> Result {
        let (offset, width) = (self.values.word(op.offset())?, self.values.word(op.width())?);
        self.ask_of_subgroups(self.lanes_for(width)?, 0, self.has_shuffles())?;
        let lane = self.lane_id()?;
        let source = match op.mode() {
            ShuffleMode::Xor => lane ^ offset,
            ShuffleMode::Down => lane + offset,
            ShuffleMode::Up => lane - offset,
            ShuffleMode::Idx => offset,
        };
        self.values.define_word(op.valid(), lane.ult(width) & source.ult(width))?;
        let moved = Move { value: op.value(), result: op.shuffle_result() };
        if op.mode() == ShuffleMode::Xor && !self.is_in_memory() {
            return self.move_by(moved, Spv::GroupNonUniformShuffleXor, Some(offset));
        }
        self.fetch(moved, source)
    }

    fn rotate(&self, op: ops::Rotate) -> Result {
        let [offset, width] = match *op.offset_and_width() {
            [offset, width] => [self.values.word(offset)?, self.values.word(width)?],
            _ => {
                let (offset, width) = op.offset().zip(op.width()).or_internal(self.reporter)?;
                [offset, width].map(|number| self.b.word(number as u32))
            }
        };
        let lanes = self.lanes_for(width)?;
        let turns_device_subgroup =
            self.b.target.allows(Capability::GroupNonUniformRotateKHR) && Some(lanes) == self.device_subgroup_size();
        self.ask_of_subgroups(lanes, 0, turns_device_subgroup || self.has_shuffles())?;
        let lane = self.lane_id()?;
        let (source, moved) = ((lane + offset) % width, Move { value: op.value(), result: op.rotate_result() });
        self.values.define_word(op.valid(), lane.ult(width))?;
        if turns_device_subgroup && !self.is_in_memory() {
            return self.move_by(moved, Spv::GroupNonUniformRotateKHR, Some(offset));
        }
        self.fetch(moved, source)
    }

    pub(super) fn has_shuffles(&self) -> bool {
        self.b.target.allows(Capability::GroupNonUniformShuffle)
    }

    /// The lanes that an operation of this width needs, or 0 if any subgroup will do.
    fn lanes_for(&self, width: Val) -> Result<u32> {
        Ok(match width.constant() {
            Some(width) => width.max(1) as u32,
            None if self.subgroups.get().promised.is_some() || width.id == self.subgroup_size()?.id => 0,
            // The device's subgroups may be narrower than a width that comes at run time.
            None => self.usual_subgroup_size(),
        })
    }

    fn subgroup_broadcast(&self, op: ops::SubgroupBroadcast) -> Result {
        let lane = op.lane().map(|lane| self.values.word(lane)).transpose()?;
        let has_instruction = self.b.target.allows(Capability::GroupNonUniformBallot)
            && lane.is_none_or(|lane| lane.constant().is_some())
            && self.own_subgroup_size().is_none();
        self.ask_of_subgroups(0, 0, has_instruction || self.has_shuffles())?;
        let moved = Move { value: op.src(), result: op.result() };
        match lane {
            Some(lane) if has_instruction => self.move_by(moved, Spv::GroupNonUniformBroadcast, Some(lane)),
            None if has_instruction => self.move_by(moved, Spv::GroupNonUniformBroadcastFirst, None),
            Some(lane) => self.fetch(moved, lane),
            None if self.is_in_memory() => self.fetch(moved, self.b.word(0)),
            None => {
                let first = self.reduce_lanes(OpKind::MinUI, Num::new(Repr::I32, self.lane_id()?), None, false)?;
                self.fetch(moved, first.low())
            }
        }
    }

    /// Takes the value of any lane.
    fn fetch(&self, moved: Move, lane: Val<'a>) -> Result {
        let slot = self.slot_of(lane)?;
        if self.is_in_memory() {
            return self.move_chunks(moved, &|chunk| self.fetch_through_memory(chunk, slot));
        }
        self.move_by(moved, Spv::GroupNonUniformShuffle, Some(slot))
    }

    fn move_by(&self, moved: Move, instruction: Spv, argument: Option<Val<'a>>) -> Result {
        self.move_chunks(moved, &|chunk| Ok(self.across_lanes(instruction, chunk, argument)))
    }

    fn move_chunks(&self, Move { value, result }: Move, change: &dyn Fn(Num<'a>) -> Result<Num<'a>>) -> Result {
        let value = self.values.lanes(value)?;
        self.values.define_lanes(result, self.values.map_chunks(value, value.shape(), change))
    }

    /// Only 32-bit values cross lanes: Vulkan makes others a separate feature.
    pub(super) fn across_lanes(&self, instruction: Spv, value: Num<'a>, argument: Option<Val>) -> Num<'a> {
        let send = |word: Val<'a>| {
            let operands =
                [self.b.word(Scope::Subgroup as u32).id.0, word.id.0, argument.map_or(0, |argument| argument.id.0)];
            self.b.read(instruction, word.ty(), last_if(argument.is_some(), &operands))
        };
        if matches!(value.repr().container().bits(), 1 | 32) {
            return value.map(send);
        }
        let ([low, high], bits) = (self.math.encode(value, Ty::I32), value.repr().container().bits());
        let low = send(low);
        self.math.decode(value.repr(), bits, [low, if bits > 32 { send(high) } else { low }])
    }
}
