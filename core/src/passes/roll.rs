//! Turns large vector operations into loops, where they would otherwise become thousands of instructions.
//!
//! A loop cannot subscript registers, so it takes its slices from memory: from where the vector was loaded if that
//! cannot have changed, and else from a private copy. Vectors this large would not stay in registers anyway.

use super::subject::Subject;
use crate::base::{OrInternal, PerDimension, Pool, Result, collect_dimensions, pools};
use crate::ir::ops::{self, Effect, Trait};
use crate::ir::rewrite::{Action, Rewriter};
use crate::ir::{AffineMap, AffineStep, Ir, MemRef, Op, OpId, OpKind, Type, TypeData, Value, element_count};
use OpKind::*;

/// The fewest products of four lanes for which a contraction becomes a loop. Half will do if it needs no private copy.
const MANY_PRODUCTS: i64 = 512;
/// The fewest lanes for which a costly function becomes a loop.
const MANY_LANES: i64 = 128;
/// The lanes of a slice, which an instruction or an access takes at once.
const SLICE: i64 = 4;

/// Their expansions take 15 to 75 instructions.
const COSTLY: &[OpKind] = &[
    ExpM1, Log, Log2, Log10, Log1p, Sin, Cos, Tan, Tanh, Erf, Erfc, Asin, Acos, Atan, Sinh, Cosh, Asinh, Acosh, Atanh,
    Cbrt, PowF, Atan2,
];

/// Where a loop finds the slices of an operand.
#[derive(Clone, Copy, Default)]
struct Source {
    /// The vector that is sliced, and along which of its dimensions.
    vector: Value,
    dimension: u32,
    /// The operation that loaded it, if each slice can be loaded again.
    load: Option<OpId>,
    /// The operation on each lane that makes the operand of it, such as an extension.
    cast: Option<OpId>,
}

#[derive(Clone, Copy, Default)]
struct Rolling {
    op: OpId,
    /// The loop goes up to `end`, and each trip takes a slice of `width`.
    end: i64,
    width: i64,
    /// Of a contraction.
    factors: [Source; 2],
}

pools! {
    pub(super) struct RollPools {
        chosen: Pool<Rolling>,
        values: Pool<Value>,
    }
}

pub(super) fn roll_large_vectors(subject: &mut Subject, pools: &mut RollPools) -> Result {
    if !subject.has_any(&[Contract]) && !subject.has_any(COSTLY) {
        return Ok(());
    }
    pools.clear();
    let (ir, RollPools { chosen, values }) = (subject.ir(), pools);
    let mut is_masked = false;
    for op in ir.body_of(&subject.function()) {
        let rolling = match op.kind {
            _ if core::mem::replace(&mut is_masked, op.kind == Mask) => None,
            Contract => choose_contraction(ir, op),
            kind if kind.has(Trait::Elementwise) => choose_function(ir, op),
            _ => None,
        };
        rolling.map_or(Ok(()), |rolling| chosen.push(rolling))?;
    }
    if chosen.is_empty() {
        return Ok(());
    }
    let mut rest = chosen.iter().peekable();
    subject.rewrite(&mut |rewriter, id| {
        let Some(rolling) = rest.next_if(|rolling| rolling.op == id) else { return Ok(Action::Copy) };
        let (op, mut roller) = (*rewriter.builder.ir.op(id), Roller { rewriter, values });
        let result =
            if op.kind == Contract { roller.contraction(&op, rolling) } else { roller.function(&op, rolling) }?;
        rewriter.map(op.first_result, result).map(|()| Action::Skip)
    })
}

#[expect(clippy::manual_contains, reason = "`contains` links a panic")]
fn choose_function(ir: &Ir, op: &Op) -> Option<Rolling> {
    let (ty, operands) = (ir.type_of(op.first_result), ir.operands(op));
    let end = element_count(ir.shape(ty));
    // The emitter folds constants, and shares the work on equal lanes.
    let is_plain = |&value: &Value| ir.definition(value).is_some_and(|op| matches!(op.kind, Constant | Broadcast));
    let is_large = end >= MANY_LANES && end % SLICE == 0 && ir.is_vector(ty);
    (is_large && COSTLY.iter().any(|&kind| kind == op.kind) && !operands.iter().all(is_plain)).then(|| Rolling {
        op: ir.id_of(op),
        end,
        width: SLICE,
        ..Rolling::default()
    })
}

/// The result of a map that is this dimension.
fn position_in(ir: &Ir, map: &AffineMap, dimension: u32) -> Option<u32> {
    ir.affine_steps.list(map.steps).iter().position(|&step| step == AffineStep::Input(dimension)).map(|n| n as u32)
}

/// The loop runs along the outermost dimension that is reduced, which keeps the order of the terms.
fn choose_contraction(ir: &Ir, op: &Op) -> Option<Rolling> {
    let contract = ops::Contract::of(ir, op);
    let map = |n: usize| ir.attr(*contract.indexing_maps().get(n)?).map();
    let (Some(left), Some(right), Some(result)) = (&map(0), &map(1), &map(2)) else { return None };
    let reduced = (0..result.dimensions).filter(|&dimension| position_in(ir, result, dimension).is_none());
    let size = |dimension| ir.shape_of(contract.lhs()).get(position_in(ir, left, dimension)? as usize).copied();
    let chunks = (element_count(ir.shape_of(contract.acc())) + SLICE - 1) / SLICE;
    let products = reduced.clone().try_fold(chunks, |products, dimension| products.checked_mul(size(dimension)?))?;
    let along = reduced.clone().next().filter(|_| products >= MANY_PRODUCTS / 2)?;

    let (id, positions) = (ir.id_of(op), [position_in(ir, left, along)?, position_in(ir, right, along)?]);
    let factors = [source_of(ir, contract.lhs(), positions[0], id), source_of(ir, contract.rhs(), positions[1], id)];
    let end = size(along)?;
    let is_wide = end > SLICE && end % SLICE == 0 && products.checked_div(end / SLICE)? < MANY_PRODUCTS;
    let is_large = products >= MANY_PRODUCTS || factors.iter().all(|factor| factor.load.is_some());
    (is_large && end > 1).then_some(Rolling { op: id, end, width: if is_wide { SLICE } else { 1 }, factors })
}

fn source_of(ir: &Ir, operand: Value, dimension: u32, user: OpId) -> Source {
    let cast = ir.definition(operand).filter(|op| matches!(op.kind, ExtF | ExtSI | ExtUI | SIToFP | UIToFP));
    let vector = cast.and_then(|cast| ir.operands(cast).first().copied()).unwrap_or(operand);
    let load = ir.definition(vector).filter(|load| can_load_again(ir, load, user));
    Source { vector, dimension, load: load.map(|op| ir.id_of(op)), cast: cast.map(|op| ir.id_of(op)) }
}

/// Whether an operation is an unmasked load of scalars, and nothing writes memory between it and a later operation.
fn can_load_again(ir: &Ir, load: &Op, user: OpId) -> bool {
    const FARTHEST: usize = 256;
    let is_load =
        load.kind == VectorLoad || load.kind == TransferRead && ops::TransferRead::of(ir, load).mask().is_none();
    let memref = ir.types_of(ir.operands(load)).next().and_then(|ty| ir.memref(ty)).filter(|_| is_load);
    if memref.is_none_or(|memref| memref.element.scalar().is_none()) {
        return false;
    }
    // If the user is in a loop that the load is not in, all of that loop comes between them.
    let (first, last) = (ir.id_of(load), ir.blocks.at(ir.values.at(load.first_result).block).terminator);
    let following = core::iter::successors(Some(first), |&id| (id < last).then(|| ir.op(id).end));
    let end = following.take(FARTHEST).map(|id| ir.op(id).end).find(|&end| end > user);
    let between = end.and_then(|end| ir.ops.get(first.0 as usize..end.0 as usize)).filter(|_| first < user);
    let only_reads = |op: &Op| op.kind.effects().iter().all(|effect| matches!(effect, Effect::Reads(_)));
    between.is_some_and(|between| between.len() <= FARTHEST && between.iter().all(only_reads))
}

struct Roller<'a, 'r, 'b> {
    rewriter: &'a mut Rewriter<'r, 'b>,
    values: &'a mut Pool<Value>,
}

impl Roller<'_, '_, '_> {
    fn contraction(&mut self, op: &Op, rolling @ &Rolling { width, ref factors, .. }: &Rolling) -> Result<Value> {
        let mut copies = [Value::NONE; 2];
        for (copy, factor) in copies.iter_mut().zip(factors).filter(|(_, factor)| factor.load.is_none()) {
            let vector = self.rewriter.look_up(factor.vector)?;
            *copy = self.spill(vector)?;
        }
        let start = ops::Contract::of(self.rewriter.builder.ir, op).acc();
        let mut total = [self.rewriter.look_up(start)?];
        let counter = self.begin_loop(rolling, &mut total)?;
        let mut operands = [total[0]; 3];
        for ((operand, factor), &copy) in operands.iter_mut().zip(factors).zip(&copies) {
            *operand = self.slice(factor, copy, counter, width)?;
        }
        self.rewriter.start_like(op, &operands)?;
        total = [self.rewriter.finish_new(self.rewriter.builder.ir.type_of(start))?];
        self.rewriter.end_last_region(Yield, &mut total).map(|()| total[0])
    }

    /// Each slice of the result replaces that of the first operand's copy.
    fn function(&mut self, op: &Op, rolling: &Rolling) -> Result<Value> {
        let ty = self.rewriter.builder.ir.type_of(op.first_result);
        let (flat, slice) = (self.vector_like(ty, &[rolling.end])?, self.vector_like(ty, &[SLICE])?);
        let (mut copies, mut slices, count) = ([Value::NONE; 2], [Value::NONE; 2], op.operands.len as usize);
        for (copy, slot) in copies.iter_mut().zip(op.operands.range()) {
            let operand = self.rewriter.look_up(self.rewriter.builder.ir.operands.at(slot as u32))?;
            let flattened = self.rewriter.build(ShapeCast, &[operand], flat)?;
            *copy = self.spill(flattened)?;
        }
        let counter = self.begin_loop(rolling, &mut [])?;
        for (loaded, &copy) in slices.iter_mut().zip(&copies).take(count) {
            *loaded = self.rewriter.build(VectorLoad, &[copy, counter], slice)?;
        }
        self.rewriter.start_like(op, slices.get(..count).or_internal(self.rewriter.builder.reporter)?)?;
        let part = self.rewriter.finish_new(slice)?;
        self.rewriter.start_new(VectorStore, &[part, copies[0], counter])?;
        self.rewriter.builder.finish()?;
        self.rewriter.end_last_region(Yield, &mut [])?;
        let zero = self.rewriter.constant(Type::INDEX, 0)?;
        let whole = self.rewriter.build(VectorLoad, &[copies[0], zero], flat)?;
        self.rewriter.build(ShapeCast, &[whole], ty)
    }

    fn begin_loop(&mut self, &Rolling { end, width, .. }: &Rolling, carried: &mut [Value]) -> Result<Value> {
        self.rewriter.start_counting(Type::INDEX, [0, end, width])?;
        self.rewriter.begin_loop(Type::INDEX, carried)
    }

    /// A vector of these sizes with the lanes of another.
    fn vector_like(&mut self, model: Type, sizes: &[i64]) -> Result<Type> {
        let ir = &mut *self.rewriter.builder.ir;
        let (element, shape) = (ir.element(model), ir.ints.intern(sizes)?);
        ir.intern_type(TypeData::Vector { shape, element })
    }

    /// Makes the values the operands of an access to the start of a memref.
    fn at_start_of(&mut self, before: &[Value], memref: Value) -> Result {
        let zero = self.rewriter.constant(Type::INDEX, 0)?;
        self.values.copy_from(before)?;
        self.values.push(memref)?;
        self.values.resize(self.values.len() + self.rewriter.builder.ir.shape_of(memref).len(), zero)
    }

    /// Stores a vector of the new body in private memory of its shape, and gives that.
    fn spill(&mut self, vector: Value) -> Result<Value> {
        let ir = &mut *self.rewriter.builder.ir;
        let TypeData::Vector { shape, element } = ir.ty(ir.type_of(vector)) else {
            return Err(self.rewriter.builder.reporter.internal("only a vector is sliced"));
        };
        let ty = ir.intern_type(TypeData::MemRef(MemRef { shape, element, ..MemRef::default() }))?;
        let copy = self.rewriter.build(Alloca, &[], ty)?;
        self.at_start_of(&[vector], copy)?;
        self.rewriter.start_new(VectorStore, self.values)?;
        self.rewriter.builder.finish().map(|_| copy)
    }

    /// The slice of an operand that starts at `counter`.
    fn slice(
        &mut self,
        &Source { vector, dimension, load, cast }: &Source,
        copy: Value,
        counter: Value,
        width: i64,
    ) -> Result<Value> {
        let (ir, reporter) = (&*self.rewriter.builder.ir, self.rewriter.builder.reporter);
        let sized = (0..).zip(ir.shape_of(vector)).map(|(n, &size)| if n == dimension { width } else { size });
        let sizes: PerDimension<i64> = collect_dimensions(sized).or_internal(reporter)?;
        let (whole, load) = (ir.type_of(vector), load.map(|id| *ir.op(id)));
        // The memref's dimension that the slices lie along, unless they are broadcast.
        let along = match &load {
            None => Some(dimension),
            Some(load) if load.kind == VectorLoad => {
                (load.operands.len - 1 + dimension).checked_sub(sizes.len() as u32)
            }
            Some(read) => {
                let map = ops::TransferRead::of(ir, read).permutation_map();
                (0..map.dimensions).find(|&along| position_in(ir, &map, along) == Some(dimension))
            }
        };
        match &load {
            Some(load) => {
                self.values.copy_from(ir.operands(load)).and_then(|()| self.rewriter.look_up_all(self.values))?
            }
            None => self.at_start_of(&[], copy)?,
        }
        if let Some(along) = along {
            let index = self.rewriter.build(AddI, &[self.values.at(1 + along), counter], Type::INDEX)?;
            self.values.set(1 + along, index);
        }
        let ty = self.vector_like(whole, &sizes)?;
        // A plain load's only attributes are hints, and its alignment is not a slice's.
        match load.filter(|load| load.kind == TransferRead) {
            Some(read) => self.rewriter.start_like(&read, self.values)?,
            None => self.rewriter.start_new(VectorLoad, self.values)?,
        }
        let loaded = self.rewriter.finish_new(ty)?;
        let Some(cast) = cast.map(|id| *self.rewriter.builder.ir.op(id)) else { return Ok(loaded) };
        let ty = self.vector_like(self.rewriter.builder.ir.type_of(cast.first_result), &sizes)?;
        self.rewriter.start_like(&cast, &[loaded]).and_then(|()| self.rewriter.finish_new(ty))
    }
}
