//! Moves values between the lanes of a subgroup.

use crate::base::Result;
use crate::convert::Repr;
use crate::ir::{Key, Op, OpKind};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::spv::{Ty, Val, last_if};
use crate::target::Capability;
use spirv::{Op as Spv, Scope};

/// `gpu.shuffle`'s modes.
const XOR: u64 = 0;
const DOWN: u64 = 1;
const UP: u64 = 2;

impl<'a> Lowering<'a> {
    /// `gpu.shuffle` and `gpu.rotate`.
    pub(super) fn shuffle_lanes(&mut self, op: &Op) -> Result {
        let given = |key, n| match self.ir.number(op, key) {
            Some(number) => Ok(self.b.word(number as u32)),
            None => self.num(self.operand(op, n)).map(|operand| operand.low()),
        };
        let (offset, width) = (given(Key::ClusterStride, 1)?, given(Key::ClusterSize, 2)?);
        let lanes = match width.constant() {
            Some(width) => width.max(1) as u32,
            None if self.subgroups.promised.is_some() || width.id == self.subgroup_size().id => 0,
            // The device's subgroups may be narrower than a width that comes at run time.
            None => self.usual_subgroup_size(),
        };
        let is_rotation = op.kind == OpKind::Rotate;
        let turns_device_subgroup = is_rotation
            && self.b.target.allows(Capability::GroupNonUniformRotateKHR)
            && Some(lanes) == self.device_subgroup_size();
        let has_shuffles = self.b.target.allows(Capability::GroupNonUniformShuffle);
        self.ask_of_subgroups(lanes, 0, turns_device_subgroup || has_shuffles)?;

        let (lane, mode) = (self.lane_id(), self.ir.number(op, Key::Mode).unwrap_or(XOR));
        let source = match mode {
            _ if is_rotation => (lane + offset) % width,
            XOR => lane ^ offset,
            DOWN => lane + offset,
            UP => lane - offset,
            _ => offset,
        };
        let valid = if is_rotation { lane.ult(width) } else { lane.ult(width) & source.ult(width) };
        self.define(op.results().nth(1), Num::new(Repr::BOOL, valid))?;
        if self.subgroups.in_memory {
            self.fetch(op, source)
        } else if turns_device_subgroup {
            self.send_by(op, Spv::GroupNonUniformRotateKHR, Some(offset))
        } else if mode == XOR && !is_rotation {
            self.send_by(op, Spv::GroupNonUniformShuffleXor, Some(offset))
        } else {
            self.fetch(op, source)
        }
    }

    pub(super) fn subgroup_broadcast(&mut self, op: &Op) -> Result {
        let lane = self.operands_from(op, 1).first().map(|&lane| self.num(lane)).transpose()?.map(Num::low);
        let has_instruction = self.b.target.allows(Capability::GroupNonUniformBallot)
            && lane.is_none_or(|lane| lane.constant().is_some())
            && self.own_subgroup_size().is_none();
        self.ask_of_subgroups(0, 0, has_instruction || self.b.target.allows(Capability::GroupNonUniformShuffle))?;
        match lane {
            Some(lane) if has_instruction => self.send_by(op, Spv::GroupNonUniformBroadcast, Some(lane)),
            None if has_instruction => self.send_by(op, Spv::GroupNonUniformBroadcastFirst, None),
            Some(lane) => self.fetch(op, lane),
            None if self.subgroups.in_memory => self.fetch(op, self.b.word(0)),
            None => {
                let first = self.reduce_lanes(OpKind::MinUI, Num::new(Repr::I32, self.lane_id()), None, false)?;
                self.fetch(op, first.low())
            }
        }
    }

    /// Defines the first result as the first operand of another lane.
    fn fetch(&mut self, op: &Op, lane: Val<'a>) -> Result {
        let slot = self.slot_of(lane);
        if self.subgroups.in_memory {
            return self.map_chunks(op, &mut |this, chunk| this.fetch_through_memory(chunk, slot));
        }
        self.send_by(op, Spv::GroupNonUniformShuffle, Some(slot))
    }

    fn send_by(&mut self, op: &Op, instruction: Spv, argument: Option<Val<'a>>) -> Result {
        self.map_chunks(op, &mut |this, chunk| Ok(this.across_lanes(instruction, chunk, argument)))
    }

    /// Defines the first result from the first operand, chunk by chunk.
    pub(super) fn map_chunks(
        &mut self,
        op: &Op,
        change: &mut dyn FnMut(&mut Self, Num<'a>) -> Result<Num<'a>>,
    ) -> Result {
        let value = self.lanes(self.operand(op, 0))?;
        let result =
            self.build_chunks(value.shape, &mut |this, first, _| change(this, this.chunk(value, first / 4)))?;
        self.bind(op.first_result, result.ids);
        Ok(())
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
