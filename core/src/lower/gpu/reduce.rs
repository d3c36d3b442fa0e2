//! Reductions within a subgroup.

use super::findings::{Cluster, Reason};
use super::layer::Gpu;
use crate::base::Result;
use crate::convert::{Element, Repr};
use crate::ir::{OpKind, ops};
use crate::lower::dispatch::lowers;
use crate::lower::scalar::{Modifiers, Num};
use crate::options::FastMath;
use crate::spv::{Loop, Ty, Val, last_if};
use crate::target::Capability;
use spirv::{BuiltIn, GroupOperation, Op as Spv, Scope};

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

lowers!(Gpu: SubgroupReduce => Gpu::subgroup_reduce);

impl<'a> Gpu<'a> {
    fn subgroup_reduce(&self, op: ops::SubgroupReduce) -> Result {
        let (value, stride) = (self.values.lanes(op.value())?, op.cluster_stride() as u32);
        let combiner = op.op().combiner(self.ir.element(self.ir.type_of(op.value())));
        let cluster = op.cluster_size().map(|size| Cluster { span: (size as u32).saturating_mul(stride), stride });
        let reduce = |chunk| self.reduce_lanes(combiner, chunk, cluster, op.uniform());
        self.values.define_lanes(op.result(), self.values.map_chunks(value, value.shape(), &reduce))
    }

    /// Unless it `is_uniform`, some lanes may be missing, and must not count.
    pub(super) fn reduce_lanes(
        &self,
        combiner: OpKind,
        value: Num<'a>,
        cluster: Option<Cluster>,
        is_uniform: bool,
    ) -> Result<Num<'a>> {
        let span = cluster.map_or(0, |cluster| cluster.span);
        self.ask_of_subgroups(0, span, true)?;
        let or_all = || cluster.or(self.own_subgroup_size().map(|span| Cluster { span, stride: 1 }));
        let may_diverge = !is_uniform && self.subgroups.get().may_diverge;
        if !self.is_in_memory() {
            let cluster = or_all();
            if cluster.is_none_or(|cluster| cluster.stride == 1)
                && let Some(total) = self.group_reduce(Scope::Subgroup, combiner, cluster.map(|it| it.span), value)?
            {
                return Ok(total);
            }
            let has_operations =
                self.has_shuffles() && (!may_diverge || self.b.target.allows(Capability::GroupNonUniformArithmetic));
            self.ask_of_subgroups(0, span, has_operations)?;
        }
        match or_all() {
            Some(cluster) if self.is_in_memory() => self.reduce_through_memory(combiner, value, cluster),
            cluster if !may_diverge => {
                if !is_uniform {
                    self.must_converge(Reason::Butterfly)?;
                }
                self.butterfly(combiner, value, cluster)
            }
            cluster => self.reduce_active_lanes(combiner, value, cluster),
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
            self.values.types.repr(if wide == Repr::I32 { Element::Int(64) } else { value.repr().element() })?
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
        let operand = self.math.cast(widen, value, wide)?.low();
        let is_extreme = matches!(combiner, OpKind::MinimumF | OpKind::MaximumF | OpKind::MinNumF | OpKind::MaxNumF);
        let total = if !is_extreme || self.math.fastmath.contains(FastMath::NNAN | FastMath::NSZ) {
            reduce(instruction, operand)
        } else {
            let is_minimum = matches!(combiner, OpKind::MinimumF | OpKind::MinNumF);
            let on_keys = match (is_minimum, instruction == uniform) {
                (true, true) => Spv::GroupSMin,
                (true, false) => Spv::GroupNonUniformSMin,
                (false, true) => Spv::GroupSMax,
                (false, false) => Spv::GroupNonUniformSMax,
            };
            // The instructions for floats promise nothing about NaN and the sign of zero. So integers in the same order
            // are reduced, with NaN at the end that wins, or for `minnumf` and `maxnumf` at the one that loses.
            let keys = order_key(operand.bitcast(operand.ty().as_int()));
            let greatest = keys.literal(keys.ty().mask() >> 1);
            let nan_is_least = matches!(combiner, OpKind::MinimumF | OpKind::MaxNumF);
            let keys = operand.is_nan().select(if nan_is_least { !greatest } else { greatest }, keys);
            order_key(reduce(on_keys, keys)).bitcast(operand.ty())
        };
        self.math.cast(narrow, Num::new(wide, total), value.repr()).map(Some)
    }

    /// The span and stride of a cluster, which by default is the device's whole subgroup.
    fn cluster_shape(&self, cluster: Option<Cluster>) -> Result<(Val<'a>, u32)> {
        cluster
            .map_or_else(|| Ok((self.builtin(BuiltIn::SubgroupSize)?, 1)), |it| Ok((self.b.word(it.span), it.stride)))
    }

    /// In a subgroup that is not full only the first lane of a cluster is sure to be right, so all fetch its total.
    fn butterfly(&self, combiner: OpKind, value: Num<'a>, cluster: Option<Cluster>) -> Result<Num<'a>> {
        let (lane, (span, stride)) = (self.slot()?, self.cluster_shape(cluster)?);
        let lanes_left = match self.group_reduce(Scope::Subgroup, OpKind::MaxUI, None, Num::new(Repr::I32, lane))? {
            Some(last_lane) => last_lane.low() + 1,
            None => {
                let invocations = (self.block_size(0)? * self.block_size(1)? * self.block_size(2)?).resize(Ty::I32);
                invocations - self.builtin(BuiltIn::SubgroupId)? * self.builtin(BuiltIn::SubgroupSize)?
            }
        };
        let repeat = self.b.begin_loop();
        let (distance, total) = (self.b.carry(self.b.word(stride)), value.carry());
        self.b.loop_while(repeat, distance.ult(span));
        let other = self.across_lanes(Spv::GroupNonUniformShuffleXor, total, Some(distance));
        let next = self
            .math
            .combine(combiner, Modifiers::default(), total, other)?
            .if_else((lane ^ distance).ult(lanes_left), total);
        self.b.set_next(distance.id, (distance << 1).id);
        let total = self.end_fold(repeat, total, next);
        Ok(self.across_lanes(Spv::GroupNonUniformShuffle, total, Some(lane & !(span - stride))))
    }

    /// Visits the active lanes in turn, and combines those of the invocation's own cluster.
    fn reduce_active_lanes(&self, combiner: OpKind, value: Num<'a>, cluster: Option<Cluster>) -> Result<Num<'a>> {
        let (lane, (span, stride)) = (self.slot()?, self.cluster_shape(cluster)?);
        let (none, identity) = (self.b.word(u32::MAX), self.math.identity(combiner, value.repr(), FastMath::NONE));
        let first = self.least_active(lane);
        let start = identity.spread(value.low().lanes());
        let repeat = self.b.begin_loop();
        let (visited, total) = (self.b.carry(first), start.carry());
        self.b.loop_while(repeat, visited.ne(none));
        let other = self.across_lanes(Spv::GroupNonUniformShuffle, value, Some(visited));
        let is_member = ((visited ^ lane) & !(span - stride)).eq(0);
        let next = self.math.combine(combiner, Modifiers::default(), total, other)?.if_else(is_member, total);
        self.b.set_next(visited.id, self.least_active(visited.ult(lane).select(lane, none)).id);
        Ok(self.end_fold(repeat, total, next))
    }

    /// The least of a word over the active lanes of the device's subgroup.
    pub(super) fn least_active(&self, word: Val<'a>) -> Val<'a> {
        let operands = [self.b.word(Scope::Subgroup as u32).id.0, GroupOperation::Reduce as u32, word.id.0];
        let is_core = self.b.target.allows(Capability::GroupNonUniformArithmetic);
        self.b.read(if is_core { Spv::GroupNonUniformUMin } else { Spv::GroupUMin }, Ty::I32, &operands)
    }

    /// Closes a loop that carries `total`, and gives its last value.
    pub(super) fn end_fold(&self, repeat: Loop, total: Num<'a>, next: Num<'a>) -> Num<'a> {
        total.set_next(next);
        self.b.end_loop(repeat);
        total.after(repeat)
    }
}

/// Turns the bits of a float into a signed integer that sorts as the float does, and back.
fn order_key(bits: Val) -> Val {
    bits ^ (bits.sar(bits.bits() - 1) >> 1)
}
