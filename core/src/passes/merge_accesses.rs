//! Merges neighbouring loads, and neighbouring stores, into vector accesses.
//!
//! Accesses of one block are grouped by the aligned *window* of up to 128 bits that they lie in. The loads of a group
//! move up to its first, and the stores down to its last, so a group closes at whatever they could not pass. Each run of
//! neighbours in a window then becomes one access, which touches just the scalars that they did. Only in a
//! buffer that nothing changes does a load also take in the scalars between and around them.

use super::subject::Subject;
use crate::analysis::{Access, Accesses, Scope, WIDEST_BITS};
use crate::base::{OrInternal, Pool, Result, pools};
use crate::ir::ops::{AttrSlot, Effect, Trait};
use crate::ir::rewrite::{Action, Rewriter};
use crate::ir::{AffineMap, AffineStep, AttrData, Ir, Op, OpId, OpKind, Space, Type, TypeData, Value};
use crate::options::TypeRules;
use spirv::StorageClass;

/// Each access is compared with every open group, so the oldest closes beyond this many.
const MOST_OPEN: usize = 32;

/// A bit for each scalar of a window.
type Mask = u64;

#[derive(Clone, Copy, Default)]
struct Group {
    /// Its first access, and the lane of the window at which that starts.
    first: Access,
    first_lane: u32,
    lanes: u32,
    /// How many regions lie around it.
    depth: u32,
    filled: Mask,
    /// The lanes that have been stored to since its first load.
    overwritten: Mask,
    /// While it is rewritten: where its lanes are in [`MergePools::values`], and which of them are set.
    values: Option<u32>,
    seen: Mask,
}

#[derive(Clone, Copy, Default)]
struct Member {
    access: u32,
    group: u32,
    lane: u32,
}

pools! {
    struct Grouping {
        groups: Pool<Group>,
        /// In the order of their operations.
        members: Pool<Member>,
        open: Pool<u32>,
        /// The ends of the operations around the current one.
        enclosing: Pool<OpId>,
    }
}

pools! {
    pub(super) struct MergePools {
        grouping: Grouping,
        /// The scalars that wait to be stored. A merged load is at the first lane of its run.
        values: Pool<Value>,
        operands: Pool<Value>,
        steps: Pool<AffineStep>,
    }
}

pub(super) fn merge_accesses(subject: &mut Subject, accesses: &mut Accesses, pools: &mut MergePools) -> Result {
    let (ir, options) = (subject.ir(), subject.setting.options);
    let body = ir.body_of(&subject.function());
    // MLIR's rules have no type for most long vectors.
    if options.type_rules == TypeRules::Mlir || !may_have_neighbours(ir, body, subject.is_entry) {
        return Ok(());
    }
    accesses.compute(ir, subject.id, options, if subject.is_entry { Scope::Kernel } else { Scope::Callee })?;
    pools.clear();
    pools.grouping.group(ir, body, accesses, subject.is_entry)?;
    pools.grouping.groups.iter_mut().for_each(|group| group.fill_gaps(accesses));

    let Grouping { groups, members, .. } = &pools.grouping;
    let is_merged = |member: &Member| {
        accesses
            .all()
            .get(member.access as usize)
            .is_some_and(|access| groups.at(member.group).run(member.lane).1 > access.lanes)
    };
    if !members.iter().any(is_merged) {
        return Ok(());
    }
    let mut next = 0;
    subject.rewrite(&mut |rewriter, op| {
        let member = pools.grouping.members.get(next).copied();
        let found = member.and_then(|member| Some((member, accesses.all().get(member.access as usize)?)));
        let Some((member, access)) = found.filter(|(_, access)| access.op == op) else { return Ok(Action::Copy) };
        next += 1;
        pools.replace(rewriter, member, access)
    })
}

/// Whether two loads, or two stores, may be of one base and aligned. It spares most kernels the analysis.
fn may_have_neighbours(ir: &Ir, body: &[Op], is_entry: bool) -> bool {
    use OpKind::*;
    let (mut loaded, mut stored, mut has_promise) = (0u64, 0u64, false);
    body.iter().any(|op| {
        let (seen, position) = match op.kind {
            Load | AffineLoad | VectorLoad | AffineVectorLoad | TransferRead => (&mut loaded, 0),
            Store | AffineStore | VectorStore | AffineVectorStore | TransferWrite => (&mut stored, 1),
            _ => return false,
        };
        let Some(&[memref, ref indices @ ..]) = ir.operands(op).get(position..) else { return false };
        has_promise |= op.attr_count > 0;
        if is_entry && !has_promise && indices.last().is_some_and(|&index| is_unaligned(ir, index)) {
            return false;
        }
        let is_view = ir.definition(memref).is_some_and(|op| op.kind.has(Trait::ViewLike));
        let bits = if is_view { u64::MAX } else { 1 << (memref.0 % 64) };
        core::mem::replace(seen, *seen | bits) & bits != 0
    })
}

/// Whether an index is plainly an id or a loaded number, plus any constant, so that it can have any remainder.
fn is_unaligned(ir: &Ir, index: Value) -> bool {
    let mut source = ir.definition(index);
    if let Some(sum) = source.filter(|op| matches!(op.kind, OpKind::AddI | OpKind::SubI))
        && let &[left, right] = ir.operands(sum)
        && ir.definition(right).is_some_and(|op| op.kind == OpKind::Constant)
    {
        source = ir.definition(left);
    }
    source.is_some_and(|op| matches!(op.kind, OpKind::GlobalId | OpKind::ThreadId | OpKind::BlockId | OpKind::Load))
}

/// The `lanes` from `first` on, as far as they lie in a window.
fn mask(first: i64, lanes: u32) -> Mask {
    let below = |lane: i64| !Mask::MAX.unbounded_shl(lane.clamp(0, Mask::BITS.into()) as u32);
    below(first.saturating_add(lanes.into())) & !below(first)
}

/// Whether a `vector.load` or `vector.store` can stand for an access, and gains anything in its memory.
fn can_merge(ir: &Ir, access: &Access) -> bool {
    use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
    let Some(memref) = ir.memref(ir.type_of(access.memref)) else { return false };
    let has_rows = memref.layout.map_or(memref.shape.len > 0, |it| ir.ints.list(it.strides).last() == Some(&1));
    let is_shared = matches!(
        memref.space,
        Space::Default
            | Space::GpuGlobal
            | Space::GpuWorkgroup
            | Space::Number(1 | 3 | 11)
            | Space::Class(StorageBuffer | PhysicalStorageBuffer | Workgroup)
    );
    let is_flat = ir.type_of(access.value) == memref.element || ir.shape_of(access.value).len() == 1;
    access.is_plain && has_rows && is_shared && is_flat && memref.element.scalar().is_some()
}

impl Group {
    /// The group that an access starts, if it lies in a window that has room for more.
    ///
    /// A callee's alignment shows only when it is inlined, so its windows are as wide as can be.
    fn new(access: &Access, depth: u32, knows_alignment: bool) -> Option<Self> {
        let widest = WIDEST_BITS.checked_div(access.bits)?.min(Mask::BITS);
        let zeros = if knows_alignment { access.start.varying().trailing_zeros() } else { u32::MAX };
        let (known, promised) = (widest.min(1 << zeros.min(7)), widest.min(access.alignment * 8 / access.bits));
        let (lanes, first_lane) = if promised > known {
            (promised, 0)
        } else {
            (known, access.start.constant as u32 & known.wrapping_sub(1))
        };
        let has_room = access.lanes < lanes && first_lane + access.lanes <= lanes;
        has_room.then(|| Self { first: *access, first_lane, lanes, depth, ..Self::default() })
    }

    /// The lane of the window at which a plain access starts, which may lie outside it.
    fn lane_of(&self, access: &Access, accesses: &Accesses) -> Option<i64> {
        accesses.distance(&self.first, access).filter(|_| access.is_plain)?.checked_add(self.first_lane.into())
    }

    /// Widens loads to the least aligned block that holds them all, or at least joins them, if nothing can race with that.
    fn fill_gaps(&mut self, accesses: &Accesses) {
        let (lowest, highest) = (self.filled.trailing_zeros(), self.filled.checked_ilog2().unwrap_or(0));
        let lanes = ((lowest ^ highest) + 1).next_power_of_two();
        let block = mask((lowest & !(lanes - 1)).into(), lanes);
        if self.filled != block && !self.first.is_write && accesses.is_read_only(&self.first) {
            let fits = accesses.holds_block(&self.first, lanes);
            self.filled = if fits { block } else { mask(lowest.into(), highest + 1 - lowest) };
        }
    }

    /// The first lane and the length of the run of neighbours around a lane.
    fn run(&self, lane: u32) -> (u32, u32) {
        let before = self.filled.unbounded_shl(Mask::BITS - lane).leading_ones();
        (lane - before, before + self.filled.unbounded_shr(lane).trailing_ones())
    }
}

impl Grouping {
    fn group(&mut self, ir: &Ir, body: &[Op], accesses: &Accesses, is_entry: bool) -> Result {
        let mut numbered = (0..).zip(accesses.all()).peekable();
        for op in body {
            let id = ir.id_of(op);
            while self.enclosing.last().is_some_and(|&end| end <= id) {
                self.enclosing.pop();
            }
            if let Some((number, access)) = numbered.next_if(|(_, access)| access.op == id) {
                self.add(ir, number, access, accesses, is_entry)?;
            } else if !self.open.is_empty() {
                self.pass_other(ir, op, accesses);
            }
            if op.end.0 > id.0 + 1 {
                self.enclosing.push(op.end)?;
            }
        }
        Ok(())
    }

    /// Keeps open the groups for which `stays` holds. It may change them.
    fn retain(&mut self, stays: &mut dyn FnMut(u32, &mut Group) -> bool) {
        let mut kept = 0;
        for n in 0..self.open.count() {
            let number = self.open.at(n);
            if self.groups.get_mut(number as usize).is_some_and(|group| stays(number, group)) {
                self.open.set(kept, number);
                kept += 1;
            }
        }
        self.open.truncate(kept);
    }

    /// Closes the groups whose accesses cannot move past an operation that is not a load, a store or a transfer.
    fn pass_other(&mut self, ir: &Ir, op: &Op, accesses: &Accesses) {
        let depth = self.enclosing.count();
        if op.kind.has(Trait::Terminator) {
            self.retain(&mut |_, group| group.depth < depth);
        }
        for &effect in op.kind.effects() {
            self.retain(&mut |_, Group { first, .. }| {
                let is_apart = |slot| ir.group(op, slot).all(|memref| !accesses.may_alias(memref, first.memref));
                match effect {
                    // Other invocations may wait for an atomic.
                    _ if matches!(op.kind, OpKind::AtomicRmw | OpKind::GenericAtomicRmw) => false,
                    Effect::Reads(slot) => !first.is_write || is_apart(slot),
                    Effect::Writes(slot) | Effect::Frees(slot) => is_apart(slot),
                    Effect::Allocates(_) => true,
                    Effect::Convergent | Effect::Unknown => false,
                }
            });
        }
    }

    fn add(&mut self, ir: &Ir, number: u32, access: &Access, accesses: &Accesses, is_entry: bool) -> Result {
        let depth = self.enclosing.count();
        let lane_in = |&number: &u32| {
            let group = self.groups.get(number as usize)?;
            let is_alike = (group.depth, group.first.is_write) == (depth, access.is_write);
            let lane = u32::try_from(group.lane_of(access, accesses).filter(|_| is_alike)?).ok()?;
            let taken = if access.is_write { group.filled } else { group.overwritten };
            let fits = lane < group.lanes && access.lanes <= group.lanes - lane;
            let has_type = ir.element(ir.type_of(group.first.memref)) == ir.element(ir.type_of(access.memref));
            (fits && has_type && taken & mask(lane.into(), access.lanes) == 0).then_some((number, lane))
        };
        let (existing, new) = (self.open.iter().rev().find_map(lane_in), Group::new(access, depth, is_entry));
        let home = match (existing, new) {
            (None, None) => None,
            _ if !can_merge(ir, access) => None,
            (Some(_), _) => existing,
            (None, Some(group)) => {
                let oldest = self.open.first().copied().filter(|_| self.open.len() >= MOST_OPEN);
                self.retain(&mut |number, _| Some(number) != oldest);
                self.open.push(self.groups.count())?;
                self.groups.push(group).map(|()| Some((self.groups.count() - 1, group.first_lane)))?
            }
        };
        // What happens at this place: the access, and with a store all that would move down to it.
        let (mut before, mut lanes) = (0, access.lanes);
        if let Some((group, lane)) = home {
            self.members.push(Member { access: number, group, lane })?;
            self.groups.edit(group, |group| {
                group.filled |= mask(lane.into(), access.lanes);
                if access.is_write {
                    let lowest = group.filled.trailing_zeros();
                    (before, lanes) = (lane - lowest, Mask::BITS - group.filled.leading_zeros() - lowest);
                }
            });
        }
        self.retain(&mut |number, group| {
            if home.is_some_and(|(own, _)| own == number) {
                return !access.is_write || group.filled.count_ones() < group.lanes;
            } else if !access.is_write && !group.first.is_write {
                return true;
            }
            match group.lane_of(access, accesses) {
                Some(lane) if group.first.is_write => group.filled & mask(lane, access.lanes) == 0,
                Some(lane) => {
                    group.overwritten |= mask(lane.saturating_sub(before.into()), lanes);
                    true
                }
                None => !accesses.may_alias(group.first.memref, access.memref),
            }
        });
        Ok(())
    }
}

impl MergePools {
    /// Rewrites one access of a group.
    fn replace(
        &mut self,
        rewriter: &mut Rewriter,
        Member { group: number, lane, .. }: Member,
        access: &Access,
    ) -> Result<Action> {
        let mut group = self.grouping.groups.at(number);
        let (first, lanes) = group.run(lane);
        if lanes == access.lanes {
            return Ok(Action::Copy);
        }
        let values = *group.values.get_or_insert(self.values.count());
        self.values.resize(self.values.len().max((values + group.lanes) as usize), Value::NONE)?;
        let ir = &mut *rewriter.builder.ir;
        let (own, element) = (ir.type_of(access.value), ir.element(ir.type_of(access.memref)));
        let shape = ir.ints.intern(&[lanes.into()])?;
        let merged = ir.intern_type(TypeData::Vector { shape, element })?;
        let (run, back) = (mask(first.into(), lanes), lane - first);
        // An access at the start of the run has the right indices already, and its alignment holds for the run.
        let (anchor, distance) = if group.first_lane == first { (&group.first, 0) } else { (access, back) };

        if access.is_write {
            let value = rewriter.look_up(access.value)?;
            for n in 0..access.lanes {
                let scalar = if own == element { value } else { extract(rewriter, value, n, element)? };
                self.values.set(values + lane + n, scalar);
            }
            group.seen |= mask(lane.into(), access.lanes);
            if group.seen & run == run {
                let scalars = self.values.list(self.values.since(values + first).slice(0, lanes));
                let vector = rewriter.build(OpKind::FromElements, scalars, merged)?;
                self.start_access(rewriter, anchor, distance, Some(vector))?;
                rewriter.builder.finish()?;
            }
        } else {
            if group.seen & run == 0 {
                self.start_access(rewriter, anchor, distance, None)?;
                self.values.set(values + first, rewriter.finish_new(merged)?);
                group.seen |= run;
            }
            let part = extract(rewriter, self.values.at(values + first), back, own)?;
            rewriter.map(access.value, part)?;
        }
        self.grouping.groups.set(number, group);
        Ok(Action::Skip)
    }

    /// Drafts a load, or a store of a vector, that starts `back` scalars before an access.
    fn start_access(&mut self, rewriter: &mut Rewriter, access: &Access, back: u32, stored: Option<Value>) -> Result {
        let (ir, reporter) = (&*rewriter.builder.ir, rewriter.builder.reporter);
        let (op, skipped) = (*ir.op(access.op), usize::from(access.is_write));
        let map = op.kind.record().find_attribute(b"map").and_then(|slot| ir.stored(&op, slot)?.map());
        let indices = map.map_or(ir.shape_of(access.memref).len(), |map| (map.dimensions + map.symbols) as usize);
        self.operands.clear();
        self.operands.extend(ir.operands(&op).get(skipped..=skipped + indices).or_internal(reporter)?)?;
        rewriter.look_up_all(&mut self.operands)?;
        let distance = -i64::from(back);
        if let Some(last) = self.operands.last_mut().filter(|_| back > 0 && map.is_none()) {
            let distance = rewriter.constant(Type::INDEX, distance)?;
            *last = rewriter.build(OpKind::AddI, &[*last, distance], Type::INDEX)?;
        }
        let kind = match (map, stored) {
            (None, None) => OpKind::VectorLoad,
            (None, Some(_)) => OpKind::VectorStore,
            (Some(_), None) => OpKind::AffineVectorLoad,
            (Some(_), Some(_)) => OpKind::AffineVectorStore,
        };
        rewriter.start_new(kind, stored.as_slice())?;
        self.operands.iter().try_for_each(|&operand| rewriter.builder.add_operand(operand))?;
        let Some(map) = map else {
            let alignment = AttrData::Number(access.alignment.into());
            return if back == 0 && access.alignment > 0 { set(rewriter, b"alignment", alignment) } else { Ok(()) };
        };
        // The last steps of a map are those of its last result.
        self.steps.clear();
        self.steps.extend(rewriter.builder.ir.affine_steps.list(map.steps))?;
        if back > 0 {
            self.steps.extend(&[AffineStep::Constant(distance), AffineStep::Add])?;
        }
        let steps = rewriter.builder.ir.affine_steps.intern(&self.steps)?;
        set(rewriter, b"map", AttrData::Map(AffineMap { steps, ..map }))
    }
}

/// The scalar, or the vector of neighbours, of type `ty` at a lane of a vector.
fn extract(rewriter: &mut Rewriter, vector: Value, lane: u32, ty: Type) -> Result<Value> {
    let size = rewriter.builder.ir.shape(ty).first().copied();
    rewriter.start_new(if size.is_some() { OpKind::ExtractStridedSlice } else { OpKind::Extract }, &[vector])?;
    // The attributes of a slice are its offsets, sizes and strides. `vector.extract` has only its position.
    let entries: &[i64] = match size {
        Some(size) => &[lane.into(), size, 1],
        None => &[lane.into()],
    };
    for (slot, &entry) in (0..).zip(entries) {
        let list = rewriter.builder.ir.ints.intern(&[entry])?;
        rewriter.builder.set_attribute(AttrSlot(slot), AttrData::Ints(list))?;
    }
    rewriter.finish_new(ty)
}

fn set(rewriter: &mut Rewriter, name: &[u8], data: AttrData) -> Result {
    let slot = rewriter.builder.record().find_attribute(name).or_internal(rewriter.builder.reporter)?;
    rewriter.builder.set_attribute(slot, data)
}
