//! Moves out of a loop what does not change in it, and keeps in registers what it loads and stores at one place.
//!
//! An access leaves a loop only if every trip makes it, so that it would have been made anyway. If the loop may have no
//! trip, the access is made on the condition that it has one. No access passes a barrier, an atomic operation, an
//! assertion or a call.

use super::counted::{COUNTED_LOOPS, CountedLoop, Limit};
use super::subject::Subject;
use crate::analysis::{Access, Accesses, Overlap, Scope};
use crate::base::{List, OrInternal, Pool, Result, pools};
use crate::ir::ops::{CmpIPredicate, Effect, Trait};
use crate::ir::rewrite::{Action, Rewriter};
use crate::ir::{AffineStep, Ir, Op, OpId, OpKind, Type, Value, element_count, ops};
use crate::options::NarrowFloats;

/// Each round moves an operation out of one loop.
const MOST_ROUNDS: usize = 4;
/// The most lanes that leave one loop, since each then takes a register throughout it.
const MOST_LANES: i64 = 64;
/// The most operations of a loop whose accesses are compared with one another.
const MOST_OPERATIONS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    Stays,
    /// It runs before its loop.
    Hoisted,
    /// It loads or stores the place with this number.
    Promoted(u32),
    /// It is the loop with this number, or its terminator.
    Begins(u32),
    Ends(u32),
}

/// Memory that a loop keeps in a variable.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The first access of a trip if that is a load, and one of its stores.
    load: Option<OpId>,
    store: Option<OpId>,
    ty: Type,
    /// While the loop is rewritten, what the place holds.
    contents: Value,
}

#[derive(Clone, Copy, Default)]
struct Plan {
    op: OpId,
    places: List<Place>,
    /// The loop may have no trip.
    is_guarded: bool,
}

pools! {
    pub(super) struct HoistPools {
        /// By the distance from the function's first operation.
        roles: Pool<Role>,
        plans: Pool<Plan>,
        places: Pool<Place>,
        values: Pool<Value>,
    }
}

pub(super) fn hoist_from_loops(subject: &mut Subject, accesses: &mut Accesses, pools: &mut HoistPools) -> Result {
    for _ in 0..if subject.has_any(COUNTED_LOOPS) { MOST_ROUNDS } else { 0 } {
        let (ir, function) = (subject.ir(), subject.function());
        let (body, first) = (ir.body_of(&function), ir.blocks.at(function.body).first_op);
        pools.plans.clear();
        pools.places.clear();
        pools.roles.clear();
        pools.roles.resize(body.len(), Role::Stays)?;
        let mut planner = Planner { subject, ir, accesses, pools, first, has_accesses: false };
        let (mut outermost_end, mut may_find_more) = (first, false);
        for (id, counted) in body.iter().filter_map(|op| Some((ir.id_of(op), CountedLoop::of(ir, op)?))) {
            may_find_more |= planner.plan(id, &counted)? && id < outermost_end;
            outermost_end = outermost_end.max(counted.op.end);
        }
        if !pools.plans.is_empty() {
            subject.rewrite(&mut |rewriter, op| pools.visit(rewriter, op, first))?;
        }
        if !may_find_more && pools.places.is_empty() {
            break;
        }
    }
    Ok(())
}

struct Planner<'a> {
    subject: &'a Subject<'a>,
    ir: &'a Ir,
    accesses: &'a mut Accesses,
    pools: &'a mut HoistPools,
    first: OpId,
    /// Accesses are analysed when one is first found whose address does not change.
    has_accesses: bool,
}

impl Planner<'_> {
    /// Decides on the operations that are directly in a loop, and says whether any of them leaves it.
    fn plan(&mut self, id: OpId, counted: &CountedLoop) -> Result<bool> {
        let (ir, first_place, mut lanes) = (self.ir, self.pools.places.count(), 0);
        let nested = ir.nested_in(id);
        let mut trips = None;
        // Places come second, when the addresses of all their accesses have been hoisted.
        for &seeks_places in &[false, true] {
            if seeks_places && !self.has_accesses {
                break;
            }
            for inner in ir.ops_in(counted.op.blocks).filter(|&inner| inner != counted.body.terminator) {
                let op = ir.op(inner);
                if !self.has_invariant_operands(op, counted) || self.role(inner) != Role::Stays {
                    continue;
                } else if op.kind.has(Trait::ConstantLike) {
                    self.set_role(inner, Role::Hoisted);
                    continue;
                }
                // Whether the loop has a trip, if that is known.
                let has_trip = trips.get_or_insert_with(|| counted.trips(self.subject)).map(|trips| trips.count > 0);
                let width = lanes_of(ir, op);
                if lanes + width > MOST_LANES || has_trip == Some(false) || op.kind.has_regions() {
                    continue;
                }
                let is_pure = op.kind.effects().is_empty() && op.result_count > 0;
                let access = if is_pure { None } else { self.movable_access(inner, nested)? };
                let is_hoisted = match access {
                    Some(access) => has_trip.is_some() && !self.is_changed(&access, nested),
                    None => is_pure && (has_trip.is_some() && op.kind != OpKind::TensorExtract || is_harmless(ir, op)),
                };
                if is_hoisted {
                    self.set_role(inner, Role::Hoisted);
                } else if let Some(access) = access.filter(|_| seeks_places && counted.limits(ir).is_some()) {
                    self.plan_place(&access, nested, counted)?;
                }
                lanes += if self.role(inner) == Role::Stays { 0 } else { width };
            }
        }
        if lanes == 0 {
            ir.ops_in(counted.op.blocks).for_each(|inner| self.set_role(inner, Role::Stays));
            return Ok(false);
        }
        let (number, places) = (self.pools.plans.count(), self.pools.places.since(first_place));
        self.set_role(id, Role::Begins(number));
        self.set_role(counted.body.terminator, Role::Ends(number));
        self.pools.plans.push(Plan { op: id, places, is_guarded: trips.flatten().is_none() }).map(|()| true)
    }

    fn role(&self, op: OpId) -> Role {
        self.pools.roles.at(op.0 - self.first.0)
    }

    fn set_role(&mut self, op: OpId, role: Role) {
        self.pools.roles.set(op.0 - self.first.0, role);
    }

    /// The value that a store stores may change. Values are numbered in order, so a loop's own follow its counter.
    fn has_invariant_operands(&self, op: &Op, counted: &CountedLoop) -> bool {
        self.ir.operands(op).iter().skip((op.result_count == 0).into()).all(|&operand| {
            operand < counted.counter() || {
                let definition = self.ir.values.at(operand).definition;
                (counted.body.first_op..counted.op.end).contains(&definition) && self.role(definition) == Role::Hoisted
            }
        })
    }

    /// The access that an operation makes, unless something in its loop orders memory.
    fn movable_access(&mut self, id: OpId, nested: &[Op]) -> Result<Option<Access>> {
        if nested.len() > MOST_OPERATIONS || orders_memory(self.ir.op(id)) || nested.iter().any(orders_memory) {
            return Ok(None);
        } else if !core::mem::replace(&mut self.has_accesses, true) {
            let (subject, scope) = (self.subject, if self.subject.is_entry { Scope::Kernel } else { Scope::Callee });
            self.accesses.compute(self.ir, subject.id, subject.setting.options, scope)?;
        }
        Ok(self.accesses.of(id).copied())
    }

    fn is_changed(&self, access: &Access, nested: &[Op]) -> bool {
        nested.iter().any(|op| writes(op) && self.overlap(access, op) != Overlap::Never)
    }

    /// Keeps what an access reaches in a variable, if all else in the loop reaches either just that or none of it.
    fn plan_place(&mut self, access: &Access, nested: &[Op], counted: &CountedLoop) -> Result {
        let (ir, role) = (self.ir, Role::Promoted(self.pools.places.count()));
        let (ty, mut store) = (ir.type_of(access.value), None);
        if self.is_changed(access, nested) {
            let can_join = |planner: &Self, id: OpId| {
                let other = planner.accesses.of(id).filter(|other| id >= access.op && ir.type_of(other.value) == ty);
                other.is_some_and(|other| planner.accesses.overlap(access, other) == Overlap::Exact)
                    && planner.has_invariant_operands(ir.op(id), counted)
            };
            let meeting = nested.iter().filter(|op| self.overlap(access, op) != Overlap::Never).count();
            // A relaxed narrow float is rounded when it is stored.
            let is_relaxed = self.subject.setting.options.narrow_floats == NarrowFloats::Relaxed;
            let rounds = is_relaxed && ir.element(ty).is_float() && ir.element(ty).storage_bits() < 32;
            if rounds || ir.ops_in(counted.op.blocks).filter(|&id| can_join(self, id)).count() != meeting {
                return Ok(());
            }
            for id in ir.ops_in(counted.op.blocks) {
                if can_join(self, id) {
                    self.set_role(id, role);
                    store = store.or(writes(ir.op(id)).then_some(id));
                }
            }
        }
        self.set_role(access.op, role);
        self.pools.places.push(Place {
            load: (!access.is_write).then_some(access.op),
            store,
            ty,
            contents: Value::NONE,
        })
    }

    /// How the memory that an operation touches lies to that of an access.
    fn overlap(&self, access: &Access, op: &Op) -> Overlap {
        let (ir, accesses) = (self.ir, &*self.accesses);
        if let Some(other) = accesses.of(ir.id_of(op)) {
            return accesses.overlap(access, other);
        }
        let may_meet = op.kind.effects().iter().any(|effect| match *effect {
            Effect::Reads(slot) | Effect::Writes(slot) => accesses.may_alias(access.memref, ir.single(op, slot)),
            _ => false,
        });
        if may_meet { Overlap::Maybe } else { Overlap::Never }
    }
}

fn writes(op: &Op) -> bool {
    op.kind.effects().iter().any(|effect| matches!(effect, Effect::Writes(_)))
}

/// Whether other invocations may take their turn at an operation, or it may do anything.
fn orders_memory(op: &Op) -> bool {
    use OpKind::*;
    matches!(op.kind, AtomicRmw | GenericAtomicRmw | Forall | Parallel)
        || op.kind.effects().iter().any(|effect| matches!(effect, Effect::Convergent | Effect::Unknown))
}

/// Whether an operation without effects is defined on any operands, so that it may run where it would not have.
fn is_harmless(ir: &Ir, op: &Op) -> bool {
    use OpKind::*;
    match op.kind.canonical() {
        DivSI | DivUI | RemSI | RemUI | FloorDivSI | CeilDivSI | CeilDivUI => ir
            .operands(op)
            .last()
            .and_then(|&divisor| ir.constant_of(divisor))
            .is_some_and(|bits| bits > 0 && bits.leading_zeros() + ir.type_of(op.first_result).bits(32) > u64::BITS),
        AffineApply => {
            let steps = ir.affine_steps.list(ops::AffineApply::of(ir, op).map().steps);
            !steps.iter().any(|step| matches!(step, AffineStep::Mod | AffineStep::FloorDiv | AffineStep::CeilDiv))
        }
        ThreadId | BlockId | BlockDim | GridDim | GlobalId | Broadcast | ShapeCast | SubView | MemRefCast => true,
        IPowI => false,
        kind => kind.has(Trait::Elementwise),
    }
}

/// The lanes of an operation's first result, or else of what it stores.
fn lanes_of(ir: &Ir, op: &Op) -> i64 {
    let ty = op.results().get(0).or(ir.operands(op).first().copied()).map(|value| ir.type_of(value));
    ty.filter(|&ty| ir.is_vector(ty)).map_or(1, |vector| element_count(ir.shape(vector)))
}

impl HoistPools {
    fn visit(&mut self, rewriter: &mut Rewriter, id: OpId, first: OpId) -> Result<Action> {
        let op = *rewriter.builder.ir.op(id);
        match self.roles.at(id.0 - first.0) {
            Role::Stays => return Ok(Action::Copy),
            Role::Hoisted => {}
            Role::Promoted(place) if op.result_count > 0 => {
                rewriter.map(op.first_result, self.places.at(place).contents)?
            }
            Role::Promoted(place) => {
                let stored = rewriter.look_up(rewriter.builder.ir.operands.at(op.operands.start))?;
                self.places.edit(place, |place| place.contents = stored);
            }
            Role::Begins(plan) => return self.begin(rewriter, self.plans.at(plan), first),
            Role::Ends(plan) => self.end(rewriter, self.plans.at(plan), &op)?,
        }
        Ok(Action::Skip)
    }

    /// The loop carries the contents of the places that it stores, after its own values.
    fn gather(&mut self, rewriter: &mut Rewriter, op: &Op, plan: Plan) -> Result {
        self.values.copy_from(rewriter.builder.ir.operands(op))?;
        rewriter.look_up_all(&mut self.values)?;
        let mut stored = self.places.list(plan.places).iter().filter(|place| place.store.is_some());
        stored.try_for_each(|place| self.values.push(place.contents))
    }

    /// Gives those places their contents from the end of the values.
    fn scatter(&mut self, plan: Plan) {
        let places = self.places.get_mut(plan.places.range()).unwrap_or_default();
        let stored = places.iter_mut().filter(|place| place.store.is_some());
        stored.rev().zip(self.values.iter().rev()).for_each(|(place, &value)| place.contents = value);
    }

    fn begin(&mut self, rewriter: &mut Rewriter, plan: Plan, first: OpId) -> Result<Action> {
        let (ir, reporter) = (&*rewriter.builder.ir, rewriter.builder.reporter);
        let counted = CountedLoop::of(ir, ir.op(plan.op)).or_internal(reporter)?;
        let counter = ir.type_of(counted.counter());
        for id in (counted.body.first_op.0..counted.body.terminator.0).map(OpId) {
            // Those of an inner loop are hoisted only out of that.
            let is_direct = |ir: &Ir| ir.values.at(ir.op(id).first_result).block == counted.op.blocks;
            if self.roles.at(id.0 - first.0) == Role::Hoisted && is_direct(rewriter.builder.ir) {
                rewriter.copy(id)?;
            }
        }
        for number in plan.places.range().map(|number| number as u32) {
            let Place { load, ty, .. } = self.places.at(number);
            let contents = match load {
                Some(load) => load_before(rewriter, plan, load, ty)?,
                None => rewriter.build(OpKind::Poison, &[], ty)?,
            };
            self.places.edit(number, |place| place.contents = contents);
        }
        self.gather(rewriter, &counted.op, plan)?;
        let bound_count = (counted.op.operands.len - counted.carried().count) as usize;
        let (bounds, carried) = self.values.split_at_mut_checked(bound_count).or_internal(reporter)?;
        rewriter.start_like(&counted.op, bounds)?;
        let counter = rewriter.begin_loop(counter, carried)?;
        rewriter.map(counted.counter(), counter)?;
        rewriter.map_each(counted.carried(), carried)?;
        self.scatter(plan);
        Ok(Action::GoTo(counted.body.first_op))
    }

    fn end(&mut self, rewriter: &mut Rewriter, plan: Plan, terminator: &Op) -> Result {
        self.gather(rewriter, terminator, plan)?;
        rewriter.end_last_region(terminator.kind, &mut self.values)?;
        rewriter.map_each(rewriter.builder.ir.op(plan.op).results(), &self.values)?;
        self.scatter(plan);
        for place in self.places.list(plan.places) {
            let Some(store) = place.store else { continue };
            begin_guard(rewriter, plan)?;
            rewriter.copy_with_first(store, Some(place.contents))?;
            if plan.is_guarded {
                rewriter.end_last_region(OpKind::Yield, &mut [])?;
            }
        }
        Ok(())
    }
}

/// Opens an `scf.if` that asks whether a loop has a trip, unless it is sure to.
fn begin_guard(rewriter: &mut Rewriter, plan: Plan) -> Result {
    if !plan.is_guarded {
        return Ok(());
    }
    let (ir, reporter) = (&*rewriter.builder.ir, rewriter.builder.reporter);
    let op = ir.op(plan.op);
    let limits = CountedLoop::of(ir, op).and_then(|counted| counted.limits(ir)).or_internal(reporter)?;
    let is_unsigned = op.kind == OpKind::For && ops::For::of(ir, op).unsigned_cmp();
    let mut bounds = [Value::NONE; 2];
    for (bound, &limit) in bounds.iter_mut().zip(&limits) {
        *bound = match limit {
            Limit::Value(value) => rewriter.look_up(value)?,
            Limit::Number(number) => rewriter.constant(Type::INDEX, number)?,
        };
    }
    let has_trip = rewriter.compare(if is_unsigned { CmpIPredicate::Ult } else { CmpIPredicate::Slt }, &bounds)?;
    rewriter.start_new(OpKind::If, &[has_trip])?;
    rewriter.begin_region()
}

/// Makes a load before its loop. Without a trip, nothing sees its value.
fn load_before(rewriter: &mut Rewriter, plan: Plan, load: OpId, ty: Type) -> Result<Value> {
    begin_guard(rewriter, plan)?;
    rewriter.copy(load)?;
    let mut contents = [rewriter.look_up(rewriter.builder.ir.op(load).first_result)?];
    if plan.is_guarded {
        rewriter.end_region(OpKind::Yield, &contents)?;
        rewriter.begin_region()?;
        contents = [rewriter.build(OpKind::Poison, &[], ty)?];
        rewriter.end_last_region(OpKind::Yield, &mut contents)?;
    }
    Ok(contents[0])
}
