//! Simplifies integer code by the ranges of its values: checks, clamps and sign fix-ups that cannot matter go, and 64-bit
//! arithmetic that fits is done in 32 bits.
//!
//! The emitter does some of this from the bits that it knows. Ranges also follow conditions, `nsw` and `nuw`. Nothing is
//! inferred from the indices of an access: kernels read past the end on purpose, and guard only their stores.

use super::counted::CountedLoop;
use super::subject::Subject;
use crate::analysis::{Assumptions, Facts, Range, Ranges};
use crate::base::{MAX_RANK, OrInternal, Pool, Result, pools};
use crate::ir::ops::{self, AttrSlot, CmpIPredicate, Trait};
use crate::ir::rewrite::{Action, Rewriter};
use crate::ir::{AffineMap, AffineStep, AttrData, Ir, Op, OpId, OpKind, Type, Value};
use OpKind::*;

/// What becomes of an operation.
#[derive(Clone, Copy, Default)]
enum Change {
    #[default]
    None,
    Constant(i64),
    /// Its result is this operand.
    Forward(Value),
    /// The same on numbers that are not negative.
    Unsigned,
    /// The same in 32 bits, which hold its operands and its result as signed or as unsigned numbers.
    Narrow {
        is_signed: bool,
    },
    /// A transfer stays in bounds along the dimensions that have a bit here.
    InBounds(u32),
    FullMask,
    /// A loop counts in 32 bits. Its terminator names it.
    NarrowLoop,
    EndOf(OpId),
}

pools! {
    pub(super) struct RangePools {
        ranges: Ranges,
        /// By the distance from the function's first operation.
        changes: Pool<Change>,
        values: Pool<Value>,
    }
}

const DIVISIONS: &[OpKind] = &[
    DivSI,
    DivUI,
    RemSI,
    RemUI,
    FloorDivSI,
    CeilDivSI,
    CeilDivUI,
    IndexDivS,
    IndexDivU,
    IndexRemS,
    IndexRemU,
    IndexFloorDivS,
    IndexCeilDivS,
    IndexCeilDivU,
];
const CHECKS: &[OpKind] = &[CmpI, IndexCmp, TransferRead, TransferWrite, CreateMask];
const COSTLY_WHEN_WIDE: &[OpKind] = &[For, MinSI, MaxSI, MinUI, MaxUI, SIToFP, UIToFP];

pub(super) fn simplify_by_ranges(subject: &mut Subject, pools: &mut RangePools) -> Result {
    let (ir, function, index_bits) = (subject.ir(), subject.function(), subject.index_bits());
    let body = ir.body_of(&function);
    let is_wide = |op: &Op| ir.types_of(ir.operands(op)).next().is_some_and(|ty| ty.bits(index_bits) == 64);
    let is_costly = |op: &Op| COSTLY_WHEN_WIDE.iter().any(|&kind| kind == op.kind && is_wide(op));
    let may_gain = subject.has_any(DIVISIONS)
        || subject.has_any(CHECKS)
        || subject.has_any(COSTLY_WHEN_WIDE) && body.iter().any(is_costly);
    // The lowering bounds an allocation by the very clamps and checks that would go.
    if !may_gain || subject.has_dynamic_allocation {
        return Ok(());
    }

    let (RangePools { ranges, changes, values }, options) = (pools, subject.setting.options);
    let mut assumed = Assumptions::new(index_bits);
    if subject.is_entry {
        (assumed.workgroup_size, assumed.bound) = (options.workgroup_size.or(function.workgroup_size), options.bound);
    }
    let (first, mut is_changed) = (ir.blocks.at(function.body).first_op, false);
    changes.clear();
    changes.resize(body.len(), Change::None)?;
    ranges.visit(ir, subject.id, assumed, &mut |id, facts| {
        let op = ir.op(id);
        let Some(change) = choose(ir, op, facts) else { return };
        if let Change::NarrowLoop = change {
            changes.set(op.end.0 - 1 - first.0, Change::EndOf(id));
        }
        changes.set(id.0 - first.0, change);
        is_changed = true;
    })?;
    if !is_changed {
        return Ok(());
    }
    subject.rewrite(&mut |rewriter, id| apply(rewriter, id, changes.at(id.0 - first.0), values))
}

/// Decides on an operation, given the ranges where it stands.
fn choose(ir: &Ir, op: &Op, facts: &Facts) -> Option<Change> {
    match op.kind {
        TransferRead => {
            let read = ops::TransferRead::of(ir, op);
            let place = (read.base(), read.indices(), read.permutation_map());
            in_bounds(ir, facts, read.vector(), place, read.in_bounds())
        }
        TransferWrite => {
            let write = ops::TransferWrite::of(ir, op);
            let place = (write.base(), write.indices(), write.permutation_map());
            in_bounds(ir, facts, write.value_to_store(), place, write.in_bounds())
        }
        CreateMask => {
            let (bounds, sizes) = (ir.operands(op), ir.shape_of(op.first_result));
            let covers = |(&bound, &size): (&Value, &i64)| facts.of(bound).is_some_and(|bound| bound.min >= size);
            (!sizes.is_empty() && bounds.iter().zip(sizes).all(covers)).then_some(Change::FullMask)
        }
        For => {
            let is_unsigned = ops::For::of(ir, op).unsigned_cmp();
            let fits = |range: Range| range.bits == 64 && fits_word(&range, true) && (range.min >= 0 || !is_unsigned);
            let mut bounds = ir.operands(op).iter().take(3);
            bounds.all(|&bound| facts.of(bound).is_some_and(fits)).then_some(Change::NarrowLoop)
        }
        SIToFP | UIToFP => {
            let (range, is_signed) = (facts.of(*ir.operands(op).first()?)?, op.kind == SIToFP);
            (range.bits == 64 && fits_word(&range, is_signed)).then_some(Change::Narrow { is_signed })
        }
        kind if kind.has(Trait::Elementwise) && op.result_count == 1 => choose_for_binary(ir, op, facts),
        _ => None,
    }
}

fn choose_for_binary(ir: &Ir, op: &Op, facts: &Facts) -> Option<Change> {
    let &[left, right] = ir.operands(op) else { return None };
    let (Some(a), Some(b), Some(result)) = (&facts.of(left), &facts.of(right), &facts.of(op.first_result)) else {
        return None;
    };
    let kind = op.kind.canonical();
    if a.as_constant().is_some() && b.as_constant().is_some() && kind != CmpI {
        return None;
    } else if let Some(number) = result.as_constant() {
        return Some(Change::Constant(number));
    }
    let are_natural = a.min >= 0 && b.min >= 0;
    let (is_less, is_greater) = (a.max <= b.min, b.max <= a.min);
    let keeps_all = b.as_constant().is_some_and(|mask| mask & mask.wrapping_add(1) == 0) && is_less;
    let forwarded = match kind {
        MinUI | MaxUI | RemUI | RemSI | AndI if !are_natural => None,
        MinSI | MinUI if is_less || is_greater => Some(if is_less { left } else { right }),
        MaxSI | MaxUI if is_less || is_greater => Some(if is_less { right } else { left }),
        RemUI | RemSI if a.max < b.min => Some(left),
        AndI if keeps_all => Some(left),
        _ => None,
    };
    if let Some(operand) = forwarded {
        return Some(Change::Forward(operand));
    }

    let all_fit = |is_signed| [a, b, result].iter().all(|&range| range.bits == 1 || fits_word(range, is_signed));
    let is_short_shift = b.min >= 0 && b.max < 32;
    let fits = |is_signed: &bool| match kind {
        // The low bits of these depend only on the low bits of their operands.
        AddI | SubI | MulI | AndI | OrI | XOrI => fits_word(result, *is_signed),
        ShLI => is_short_shift && fits_word(result, *is_signed),
        ShRSI | ShRUI if !is_short_shift => false,
        ShRSI | DivSI | RemSI | FloorDivSI | CeilDivSI | MinSI | MaxSI => all_fit(*is_signed),
        ShRUI | DivUI | RemUI | CeilDivUI | MinUI | MaxUI => !is_signed && all_fit(false),
        // Extending the sign keeps the unsigned order too.
        CmpI => op.kind == CmpI && all_fit(*is_signed),
        _ => false,
    };
    match [false, true].into_iter().find(fits) {
        Some(is_signed) if a.bits == 64 => Some(Change::Narrow { is_signed }),
        _ => (are_natural && matches!(kind, DivSI | RemSI | FloorDivSI)).then_some(Change::Unsigned),
    }
}

/// The least `i32` is left out, since dividing it by -1 is undefined in 32 bits.
fn fits_word(range: &Range, is_signed: bool) -> bool {
    let (least, most) = if is_signed { (-i64::from(i32::MAX), i32::MAX.into()) } else { (0, u32::MAX.into()) };
    range.min >= least && range.max <= most
}

fn in_bounds(
    ir: &Ir,
    facts: &Facts,
    vector: Value,
    (memref, indices, permutation): (Value, &[Value], AffineMap),
    stated: &[i64],
) -> Option<Change> {
    let (mut all, mut is_new) = (0, false);
    let dimensions = ir.affine_steps.list(permutation.steps).iter().zip(ir.shape_of(vector)).zip(stated);
    for (n, ((step, &length), &stated)) in dimensions.enumerate() {
        let is_inside = match *step {
            AffineStep::Input(along) if stated == 0 => {
                let first = facts.of(*indices.get(along as usize)?)?;
                first.min >= 0 && first.max <= facts.size(memref, along as usize).min - length
            }
            _ => stated != 0,
        };
        all |= u32::from(is_inside).unbounded_shl(n as u32);
        is_new |= is_inside && stated == 0;
    }
    is_new.then_some(Change::InBounds(all))
}

/// What an operation is on numbers that are not negative.
fn unsigned(kind: OpKind) -> OpKind {
    match kind {
        DivSI | FloorDivSI => DivUI,
        CeilDivSI => CeilDivUI,
        RemSI => RemUI,
        MinSI => MinUI,
        MaxSI => MaxUI,
        ShRSI => ShRUI,
        other => other,
    }
}

fn apply(rewriter: &mut Rewriter, id: OpId, change: Change, values: &mut Pool<Value>) -> Result<Action> {
    if let Change::None = change {
        return Ok(Action::Copy);
    }
    let (ir, reporter) = (&*rewriter.builder.ir, rewriter.builder.reporter);
    let (op, ty) = (*ir.op(id), ir.types_of(ir.op(id).results()).next().unwrap_or(Type::I1));
    values.copy_from(ir.operands(&op))?;
    rewriter.look_up_all(values)?;
    let result = match change {
        Change::None => return Ok(Action::Copy),
        Change::Constant(number) => rewriter.constant(ty, number)?,
        Change::Forward(operand) => rewriter.look_up(operand)?,
        Change::Unsigned => rewriter.build(unsigned(op.kind.canonical()), values, ty)?,
        Change::Narrow { is_signed } => narrow(rewriter, &op, is_signed, values)?,
        Change::FullMask => {
            let all = rewriter.constant(Type::I1, 1)?;
            rewriter.build(Broadcast, &[all], ty)?
        }
        Change::InBounds(all) => return set_in_bounds(rewriter, id, all).map(|()| Action::Skip),
        Change::NarrowLoop => return begin_narrow_loop(rewriter, &op, values),
        Change::EndOf(owner) => {
            rewriter.end_last_region(Yield, values)?;
            return rewriter.map_each(rewriter.builder.ir.op(owner).results(), values).map(|()| Action::Skip);
        }
    };
    rewriter.map(op.results().iter().next().or_internal(reporter)?, result).map(|()| Action::Skip)
}

fn truncate_all(rewriter: &mut Rewriter, values: &mut [Value]) -> Result {
    values.iter_mut().try_for_each(|value| {
        let cast = if rewriter.builder.ir.type_of(*value) == Type::INDEX { IndexCast } else { TruncI };
        rewriter.build(cast, &[*value], Type::I32).map(|word| *value = word)
    })
}

fn extend(rewriter: &mut Rewriter, word: Value, is_signed: bool, ty: Type) -> Result<Value> {
    let casts = if ty == Type::INDEX { (IndexCast, IndexCastUI) } else { (ExtSI, ExtUI) };
    rewriter.build(if is_signed { casts.0 } else { casts.1 }, &[word], ty)
}

/// The new operation has no flags: `nsw` and `nuw` spoke of the wider one.
fn narrow(rewriter: &mut Rewriter, op: &Op, is_signed: bool, operands: &mut [Value]) -> Result<Value> {
    use CmpIPredicate::*;
    truncate_all(rewriter, operands)?;
    let (ir, kind) = (&*rewriter.builder.ir, op.kind.canonical());
    let ty = ir.type_of(op.first_result);
    match kind {
        SIToFP | UIToFP => rewriter.build(kind, operands, ty),
        CmpI => {
            let predicate = match ops::CmpI::of(ir, op).predicate() {
                Slt if !is_signed => Ult,
                Sle if !is_signed => Ule,
                Sgt if !is_signed => Ugt,
                Sge if !is_signed => Uge,
                same => same,
            };
            rewriter.compare(predicate, operands)
        }
        _ => {
            let word = rewriter.build(if is_signed { kind } else { unsigned(kind) }, operands, Type::I32)?;
            extend(rewriter, word, is_signed, ty)
        }
    }
}

fn begin_narrow_loop(rewriter: &mut Rewriter, op: &Op, operands: &mut [Value]) -> Result<Action> {
    let (ir, reporter) = (&*rewriter.builder.ir, rewriter.builder.reporter);
    let (counted, (bounds, carried)) =
        CountedLoop::of(ir, op).zip(operands.split_at_mut_checked(3)).or_internal(reporter)?;
    let ty = ir.type_of(counted.counter());
    truncate_all(rewriter, bounds)?;
    rewriter.start_like(op, bounds)?;
    let word = rewriter.begin_loop(Type::I32, carried)?;
    let counter = extend(rewriter, word, true, ty)?;
    rewriter.map(counted.counter(), counter)?;
    rewriter.map_each(counted.carried(), carried).map(|()| Action::GoTo(counted.body.first_op))
}

fn set_in_bounds(rewriter: &mut Rewriter, id: OpId, all: u32) -> Result {
    let (ir, reporter) = (&mut *rewriter.builder.ir, rewriter.builder.reporter);
    let slot: AttrSlot = ir.op(id).kind.record().find_attribute(b"in_bounds").or_internal(reporter)?;
    let rank = ir.stored(ir.op(id), slot).and_then(AttrData::ints).or_internal(reporter)?.len as usize;
    let flags: [i64; MAX_RANK] = core::array::from_fn(|n| (all >> n & 1).into());
    let flags = ir.ints.intern(flags.get(..rank).or_internal(reporter)?)?;
    rewriter.start(id)?;
    rewriter.builder.set_attribute(slot, AttrData::Ints(flags))?;
    rewriter.finish(id)
}
