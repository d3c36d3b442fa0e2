//! Operations that treat each lane alike. The scalar layer has their formulas.

use super::dispatch::{ELEMENTWISE, Lower, Next};
use super::scalar::Num;
use super::values::{Lanes, ValueMap};
use crate::base::{OrInternal, Result};
use crate::convert::Element;
use crate::ir::ops::{self, OpView};
use crate::ir::{Op, OpKind, TypeData, Value};
use crate::spv::Id;

impl<'a, T: OpView<'a>> Lower<'a, ELEMENTWISE> for T {
    type Layer = ValueMap<'a>;

    fn lower(self, values: &ValueMap<'a>) -> Result<Next> {
        elementwise(values, self.operation()).map(Into::into)
    }
}

fn elementwise<'a>(values: &ValueMap<'a>, op: &'a Op) -> Result {
    if op.kind == OpKind::Select {
        select(values, ops::Select::of(values.ir, op))
    } else if op.result_count == 1 && values.ir.type_of(op.first_result).is_scalar() {
        on_scalars(values, op)
    } else {
        on_chunks(values, op)
    }
}

/// `convert` of each of an operation's one to three operands. The first fills the rest.
fn each_operand<T: Copy>(values: &ValueMap, op: &Op, convert: impl Fn(Value) -> Result<T>) -> Result<[T; 3]> {
    let (&first, rest) = values.ir.operands(op).split_first().or_internal(values.reporter)?;
    let mut converted = [convert(first)?; 3];
    for (slot, &operand) in converted.iter_mut().skip(1).zip(rest) {
        *slot = convert(operand)?;
    }
    Ok(converted)
}

fn own_operands<'s, 'a>(values: &ValueMap, op: &Op, all: &'s [Num<'a>; 3]) -> Result<&'s [Num<'a>]> {
    all.get(..op.operands.len as usize).or_internal(values.reporter)
}

/// Most operations are on scalars that have ids, and need no loop over chunks.
fn on_scalars(values: &ValueMap, op: &Op) -> Result {
    let mut operands = [Num::new(values.index, values.b.val(Id::NONE)); 3];
    for (slot, &operand) in operands.iter_mut().zip(values.ir.operands(op)) {
        let ids = values.run(operand);
        if ids.len == 0 {
            return on_chunks(values, op);
        }
        *slot = values.chunk(Lanes::new(values.shape_of(operand)?, ids), 0);
    }
    let repr = values.shape_of(op.first_result)?.repr;
    let [result, _] = values.math.apply(op.kind, values.modifiers(op), own_operands(values, op, &operands)?, repr)?;
    values.define(op.first_result, result)
}

fn on_chunks(values: &ValueMap, op: &Op) -> Result {
    let mut unbound = values.ir.operands(op).iter().filter(|&&operand| values.run(operand).len == 0);
    if let Some(constant) = unbound.find_map(|&operand| values.wide_constant(operand)) {
        return on_wide_constant(values, op, constant);
    }
    let inputs @ [first, ..] = each_operand(values, op, |operand| values.lanes(operand))?;
    let mut outputs = [first; 2];
    for (output, result) in outputs.iter_mut().zip(op.results().iter()) {
        *output = values.uninitialized(values.shape_of(result)?)?;
        values.bind(result, output.ids());
    }
    let ([main, _], modifiers) = (outputs, values.modifiers(op));
    for chunk in 0..main.shape().lanes.div_ceil(4) {
        let operands = inputs.map(|input| values.chunk(input, chunk));
        let results = values.math.apply(op.kind, modifiers, own_operands(values, op, &operands)?, main.shape().repr)?;
        for (&output, result) in outputs.iter().zip(results).take(op.result_count.into()) {
            values.set_chunk(output, chunk, result);
        }
    }
    Ok(())
}

fn select(values: &ValueMap, op: ops::Select) -> Result {
    let (condition, yes, no) = (op.condition(), op.true_value(), op.false_value());
    let chosen = match values.ir.ty(values.ir.type_of(op.result())) {
        TypeData::MemRef(_) | TypeData::Matrix { .. } => {
            values.choose(values.word(condition)?, values.ids(yes)?, values.ids(no)?)?
        }
        _ => values.blend(values.lanes(condition)?, values.lanes(yes)?, values.lanes(no)?)?.ids(),
    };
    values.bind(op.result(), chosen);
    Ok(())
}

/// An `index` constant that does not fit is computed with in 64 bits if the result is sure to fit. Frameworks write
/// "to the end" as a minimum with the greatest `i64`.
fn on_wide_constant(values: &ValueMap, op: &Op, constant: i64) -> Result {
    use OpKind::*;
    let (kind, modifiers) = (op.kind.canonical(), values.modifiers(op));
    // Where the sign plays no part, a constant also fits as an unsigned number.
    let ignores_sign = match kind {
        AddI | SubI | MulI | AndI | OrI | XOrI | ShLI | ShRUI | DivUI | RemUI | CeilDivUI | MinUI | MaxUI => true,
        CmpI => !modifiers.compares_signed(),
        _ => false,
    };
    let constants = || values.ir.operands(op).iter().filter_map(|&operand| values.wide_constant(operand));
    let long = values.types.repr(Element::Int(64))?;
    let repr = match kind {
        _ if ignores_sign && constants().all(|constant| u32::try_from(constant).is_ok()) => values.index,
        CmpI | ExtSI | ExtUI => long,
        MinSI | MaxSI if constants().count() == 1 && (constant > 0) == (kind == MinSI) => long,
        _ => return Err(values.too_wide(constant)),
    };
    let operands = each_operand(values, op, |operand| match values.wide_constant(operand) {
        Some(constant) => Ok(values.math.integer(repr, constant)),
        None => values.math.cast(ExtSI, values.num(operand)?, repr),
    })?;
    let result = values.shape_of(op.first_result)?.repr;
    let computed_in = if matches!(kind, MinSI | MaxSI) { repr } else { result };
    let [value, _] = values.math.apply(kind, modifiers, own_operands(values, op, &operands)?, computed_in)?;
    values.define(op.first_result, values.math.cast(TruncI, value, result)?)
}
