//! Chooses the rules that can apply to an instruction, and evaluates one whose operands are all constants.

use super::function::Function;
use super::{algebra, composite, integer, real};
use crate::spv::inst::Literals;
use crate::spv::{Code, Emitter, Flags, Id, Kind, Ty, Val};
use spirv::Op;

/// A simpler value for the instruction, if there is one.
pub(crate) fn simplify<'b>(b: &'b Emitter, op: Op, ty: Ty, operands: &[u32]) -> Option<Val<'b>> {
    let (function, values) = match (op, operands) {
        (Op::AccessChain, _) => return None,
        (Op::CompositeExtract, &[vector, lane]) => return composite::extract(b.val(Id(vector)), lane),
        (Op::ExtInst, [library, number, values @ ..]) => (Function::Extended(*library, *number), values),
        _ if Code::Op(op).literals() != Literals::NONE => return None,
        _ => (Function::Core(op), operands),
    };
    if let (Kind::Bool, &[x, y]) = (ty.kind(), operands)
        && let Some(biased) = algebra::compare_biased(op, b.val(Id(x)), b.val(Id(y)))
    {
        return Some(biased);
    }
    let constants = values.iter().filter(|&&value| b.val(Id(value)).has(Flags::CONSTANT)).count();
    if ty.kind() == Kind::Other || constants == 0 && !algebra::may_simplify_variables(op, operands) {
        return None;
    }
    if constants == values.len()
        && let Some(constant) = evaluate(b, function, ty, values)
    {
        return Some(constant);
    }
    algebra::simplify(b, op, ty, operands).or_else(|| algebra::below_one(b, op, operands))
}

/// Computes an elementwise instruction on constants.
fn evaluate<'b>(b: &'b Emitter, function: Function, ty: Ty, values: &[u32]) -> Option<Val<'b>> {
    let from = b.val(Id(*values.first()?)).ty();
    // A type that is only stored has no constants. An `f64` that the target lacks is emitted so that it may fold.
    if from.lanes() != ty.lanes() || values.len() > 3 || !b.computes(ty) && ty.lane() != Ty::F64 {
        return None;
    }
    let fold = |row| integer::evaluate(function, from, row).or_else(|| real::evaluate(function, from, ty, row));
    if ty.lanes() == 1 {
        let mut row = [0; 3];
        for (bits, &value) in row.iter_mut().zip(values) {
            *bits = b.val(Id(value)).constant()?;
        }
        return Some(b.constant(ty, fold(row)?));
    }
    let mut rows = [[0; 3]; 4];
    for (column, value) in values.iter().map(|&value| b.val(Id(value))).enumerate() {
        let lanes = value.constant().map(|splat| [splat; 4]).or_else(|| value.constant_lanes())?;
        for (row, bits) in rows.iter_mut().zip(lanes) {
            *row.get_mut(column)? = bits;
        }
    }
    let mut results = [0; 4];
    for (result, row) in results.iter_mut().zip(rows).take(ty.lanes() as usize) {
        *result = fold(row)?;
    }
    Some(b.constant_lanes(ty, results))
}
