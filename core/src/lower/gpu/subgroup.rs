//! Exchanges and reductions within a subgroup. Only 32-bit values cross lanes: Vulkan makes others a separate feature.

use crate::base::{Result, fail};
use crate::convert::{Element, Repr};
use crate::ir::{Key, Op, OpKind};
use crate::lower::scalar::Num;
use crate::lower::state::Lowering;
use crate::options::FastMath;
use crate::spv::{Ty, Val, last_if};
use crate::target::Capability;
use spirv::{BuiltIn, GroupOperation, Op as Spv, Scope};

/// `gpu.shuffle`'s modes.
const XOR: u64 = 0;
const DOWN: u64 = 1;
const UP: u64 = 2;

/// A combiner's instruction in a subgroup, and the one that OpenCL's `Groups` has, if any.
const REDUCTIONS: [(OpKind, Spv, Spv); 15] = [
    (OpKind::AddI, Spv::GroupNonUniformIAdd, Spv::GroupIAdd),
    (OpKind::AddF, Spv::GroupNonUniformFAdd, Spv::GroupFAdd),
    (OpKind::MulI, Spv::GroupNonUniformIMul, Spv::Nop),
    (OpKind::MulF, Spv::GroupNonUniformFMul, Spv::Nop),
    (OpKind::MinSI, Spv::GroupNonUniformSMin, Spv::GroupSMin),
    (OpKind::MinUI, Spv::GroupNonUniformUMin, Spv::GroupUMin),
    (OpKind::MaxSI, Spv::GroupNonUniformSMax, Spv::GroupSMax),
    (OpKind::MaxUI, Spv::GroupNonUniformUMax, Spv::GroupUMax),
    (OpKind::MinNumF, Spv::GroupNonUniformFMin, Spv::GroupFMin),
    (OpKind::MaxNumF, Spv::GroupNonUniformFMax, Spv::GroupFMax),
    (OpKind::MinimumF, Spv::GroupNonUniformFMin, Spv::GroupFMin),
    (OpKind::MaximumF, Spv::GroupNonUniformFMax, Spv::GroupFMax),
    (OpKind::AndI, Spv::GroupNonUniformBitwiseAnd, Spv::Nop),
    (OpKind::OrI, Spv::GroupNonUniformBitwiseOr, Spv::Nop),
    (OpKind::XOrI, Spv::GroupNonUniformBitwiseXor, Spv::Nop),
];

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(super) fn subgroup_op(&mut self, op: &Op) -> Result {
        let value = self.lanes(self.operand(op, 0))?;
        let (instruction, argument) = match op.kind {
            OpKind::SubgroupReduce => (Spv::Nop, None),
            OpKind::SubgroupBroadcast if op.operands.len == 1 => {
                self.need(op.kind.name(), Capability::GroupNonUniformBallot)?;
                (Spv::GroupNonUniformBroadcastFirst, None)
            }
            _ => self.route(op).map(|(instruction, lane)| (instruction, Some(lane)))?,
        };
        let result = self.build_chunks(value.shape, &mut |this, first, _| match this.chunk(value, first / 4) {
            chunk if op.kind == OpKind::SubgroupReduce => this.subgroup_reduce(op, chunk),
            chunk => Ok(this.across_lanes(instruction, chunk, argument)),
        })?;
        self.bind(op.first_result, result.ids);
        Ok(())
    }

    /// The instruction that moves a value between lanes and its argument. Also defines whether the result is valid.
    fn route(&mut self, op: &Op) -> Result<(Spv, Val<'a>)> {
        let given = |key, n| match self.ir.number(op, key) {
            Some(number) => Ok(self.b.word(number as u32)),
            None => self.num(self.operand(op, n)).map(|operand| operand.low()),
        };
        let offset = given(Key::ClusterStride, 1)?;
        if op.kind == OpKind::SubgroupBroadcast {
            if offset.constant().is_some() && self.b.target.allows(Capability::GroupNonUniformBallot) {
                return Ok((Spv::GroupNonUniformBroadcast, offset));
            }
            return self
                .need(op.kind.name(), Capability::GroupNonUniformShuffle)
                .map(|()| (Spv::GroupNonUniformShuffle, offset));
        }
        let (width, lane) = (given(Key::ClusterSize, 2)?, self.builtin(BuiltIn::SubgroupLocalInvocationId));
        let source = match self.ir.number(op, Key::Mode).unwrap_or(XOR) {
            _ if op.kind == OpKind::Rotate => (lane + offset) % width,
            XOR => lane ^ offset,
            DOWN => lane + offset,
            UP => lane - offset,
            _ => offset,
        };
        let valid = if op.kind == OpKind::Rotate { lane } else { source }.ult(width);
        self.define(op.results().nth(1), Num::new(Repr::BOOL, valid))?;
        if let Some(width) = width.constant() {
            self.assume_subgroup_size(width as u32)?;
            if op.kind == OpKind::Rotate && self.b.target.allows(Capability::GroupNonUniformRotateKHR) {
                return Ok((Spv::GroupNonUniformRotateKHR, offset));
            }
        }
        self.need(op.kind.name(), Capability::GroupNonUniformShuffle)?;
        let is_butterfly = op.kind == OpKind::GpuShuffle && self.ir.number(op, Key::Mode).unwrap_or(XOR) == XOR;
        Ok(if is_butterfly { (Spv::GroupNonUniformShuffleXor, offset) } else { (Spv::GroupNonUniformShuffle, source) })
    }

    /// Records the width that the kernel was written for, which is then what it has to run with.
    pub fn assume_subgroup_size(&mut self, width: u32) -> Result {
        let (target, size) = (&self.b.target, self.findings.subgroup_size.unwrap_or(1).max(width));
        let size = size.checked_next_power_of_two().unwrap_or(size);
        self.findings.subgroup_size = Some(size);
        match target.limits.max_subgroup_size {
            most @ 1.. if size > most => fail!(
                self.reporter,
                Limit,
                "this assumes subgroups of {}, but those of {} have at most {}",
                size,
                target,
                most
            ),
            _ => Ok(()),
        }
    }

    fn across_lanes(&self, instruction: Spv, value: Num<'a>, argument: Option<Val>) -> Num<'a> {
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

    fn subgroup_reduce(&mut self, op: &Op, value: Num<'a>) -> Result<Num<'a>> {
        let combiner = self.ir.combiner(op).unwrap_or_default();
        let size = self.ir.number(op, Key::ClusterSize).map(|size| size as u32);
        let stride = self.ir.number(op, Key::ClusterStride).unwrap_or(1) as u32;
        let span = size.map(|size| size.saturating_mul(stride));
        if let Some(span) = span.filter(|&span| span > self.b.target.limits.min_subgroup_size) {
            self.assume_subgroup_size(span)?;
        }
        match self.group_reduce(Scope::Subgroup, combiner, size, value)? {
            Some(total) if stride == 1 => Ok(total),
            _ => self.reduce_by_shuffles(combiner, value, span, stride),
        }
    }

    /// A reduction by one instruction, if the target has it.
    pub(super) fn group_reduce(
        &self,
        scope: Scope,
        combiner: OpKind,
        cluster: Option<u32>,
        value: Num<'a>,
    ) -> Result<Option<Num<'a>>> {
        let Some(&(_, non_uniform, uniform)) = REDUCTIONS.iter().find(|row| row.0 == combiner) else { return Ok(None) };
        let (target, is_wide) = (&self.b.target, value.repr().bits() > 32);
        let capability = if cluster.is_some() {
            Capability::GroupNonUniformClustered
        } else {
            Capability::GroupNonUniformArithmetic
        };
        let has_groups =
            target.is_opencl() && target.allows(Capability::Groups) && cluster.is_none() && uniform != Spv::Nop;
        let instruction = match scope {
            _ if is_wide && (value.repr().is_pair() || !target.is_opencl()) => return Ok(None),
            Scope::Subgroup if target.allows(capability) => non_uniform,
            _ if has_groups => uniform,
            _ => return Ok(None),
        };
        let (widen, narrow, wide) = match (value.repr().element(), combiner) {
            (Element::Float(_), _) => (OpKind::ExtF, OpKind::TruncF, Repr::F32),
            (_, OpKind::MinSI | OpKind::MaxSI) => (OpKind::ExtSI, OpKind::TruncI, Repr::I32),
            _ => (OpKind::ExtUI, OpKind::TruncI, Repr::I32),
        };
        let wide = if is_wide {
            self.types.repr(if wide == Repr::I32 { Element::Int(64) } else { value.repr().element() })?
        } else {
            wide
        };
        let reduce = |instruction, operand: Val<'a>| {
            let operation = if cluster.is_some() { GroupOperation::ClusteredReduce } else { GroupOperation::Reduce };
            let operands = [
                self.b.word(scope as u32).id.0,
                operation as u32,
                operand.id.0,
                self.b.word(cluster.unwrap_or(0)).id.0,
            ];
            self.b.read(instruction, operand.ty(), last_if(cluster.is_some(), &operands))
        };
        let operand = self.cast(widen, value, wide)?.low();
        let mut total = reduce(instruction, operand);
        if matches!(combiner, OpKind::MinimumF | OpKind::MaximumF) && !self.options.fastmath.contains(FastMath::NNAN) {
            let greatest = if instruction == uniform { Spv::GroupUMax } else { Spv::GroupNonUniformUMax };
            let any_nan = reduce(greatest, operand.convert(Spv::IsNan, Ty::BOOL).select(self.b.word(1), 0));
            total = any_nan.eq(0).select(total, f64::NAN);
        }
        self.cast(narrow, Num::new(wide, total), value.repr()).map(Some)
    }

    /// A butterfly. In a subgroup that is not full only the first lane of a cluster is sure to be right, so all fetch its total.
    fn reduce_by_shuffles(&self, combiner: OpKind, value: Num<'a>, span: Option<u32>, stride: u32) -> Result<Num<'a>> {
        if !self.b.target.allows(Capability::GroupNonUniformShuffle) {
            let is_plain = span.is_none() && value.repr().bits() <= 32;
            self.need(
                "this reduction",
                if is_plain { Capability::GroupNonUniformArithmetic } else { Capability::GroupNonUniformShuffle },
            )?;
        }
        let (lane, size) = (self.builtin(BuiltIn::SubgroupLocalInvocationId), self.builtin(BuiltIn::SubgroupSize));
        let span = span.map_or(size, |span| self.b.word(span));
        let invocations = (self.block_size(0)? * self.block_size(1)? * self.block_size(2)?).resize(Ty::I32);
        let lanes_left = match self.group_reduce(Scope::Subgroup, OpKind::MaxUI, None, Num::new(Repr::I32, lane))? {
            Some(last_lane) => last_lane.low() + 1,
            None => invocations - self.builtin(BuiltIn::SubgroupId) * size,
        };
        let repeat = self.b.begin_loop();
        let (distance, total) = (self.b.carry(self.b.word(stride)), value.map(|word| self.b.carry(word)));
        self.b.loop_while(repeat, distance.ult(span));
        let partner = lane ^ distance;
        let combined =
            self.compute(combiner, &[total, self.across_lanes(Spv::GroupNonUniformShuffleXor, total, Some(distance))])?;
        let next = combined.if_else(partner.ult(lanes_left), total);
        [(distance, distance << 1), (total.low(), next.low()), (total.high(), next.high())]
            .iter()
            .for_each(|(carried, next)| self.b.set_next(carried.id, next.id));
        self.b.end_loop(repeat);
        let total = total.map(|word| self.b.exit(repeat, word.id));
        Ok(self.across_lanes(Spv::GroupNonUniformShuffle, total, Some(lane & !(span - stride))))
    }
}
