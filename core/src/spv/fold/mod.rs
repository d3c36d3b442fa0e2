//! Replaces an instruction with a constant, one of its operands or something cheaper, before it is made.

mod algebra;
mod composite;
mod integer;
mod real;

pub(crate) use algebra::unsigned_comparison;
pub(super) use composite::construct;
pub(super) use integer::sign_extend;
pub(super) use real::float_bits;

use super::{Emitter, Flags, Id, Kind, Library, Ty, Val};
use spirv::{GlslStd450Op, Op, OpenclStd100Op};

pub(super) fn simplify<'b>(b: &'b Emitter, op: Op, ty: Ty, operands: &[u32]) -> Option<Val<'b>> {
    let (function, values) = match (op, operands) {
        (Op::AccessChain | Op::Load, _) => return None,
        (Op::CompositeExtract, &[vector, lane]) => return composite::extract(b.val(Id(vector)), lane),
        (Op::ExtInst, [library, number, values @ ..]) => (Function::Extended(*library, *number), values),
        _ => (Function::Core(op), operands),
    };
    if let (Kind::Bool, &[x, y]) = (ty.kind(), operands)
        && let Some(biased) = algebra::compare_biased(op, b.val(Id(x)), b.val(Id(y)))
    {
        return Some(biased);
    }
    let constants =
        b.view(|module| values.iter().filter(|&&value| module.flags(Id(value)).has(Flags::CONSTANT)).count());
    if ty.kind() == Kind::Other || constants == 0 && !algebra::may_simplify_variables(op, operands) {
        return None;
    }
    if constants == values.len()
        && let Some(constant) = evaluate(b, function, ty, values)
    {
        return Some(constant);
    }
    algebra::simplify(b, op, ty, operands)
}

/// What an instruction computes.
#[derive(Clone, Copy)]
enum Function {
    Core(Op),
    /// A [`Library`](super::Library), and a number in it.
    Extended(u32, u32),
}

impl Function {
    fn is(self, glsl: GlslStd450Op, opencl: OpenclStd100Op) -> bool {
        let Self::Extended(library, number) = self else { return false };
        number == if library == Library::Glsl as u32 { glsl as u32 } else { opencl as u32 }
    }
}

/// Computes an elementwise instruction on constants.
fn evaluate<'b>(b: &'b Emitter, function: Function, ty: Ty, values: &[u32]) -> Option<Val<'b>> {
    let from = b.val(Id(*values.first()?)).ty();
    if from.lanes() != ty.lanes() || values.len() > 3 || !b.computes(ty) {
        return None;
    }
    if let (1, &[x, y]) = (ty.lanes(), values)
        && let Some(bits) = integer::evaluate(function, from, [b.val(Id(x)).constant()?, b.val(Id(y)).constant()?, 0])
    {
        return Some(b.constant(ty, bits));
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
        *result = integer::evaluate(function, from, row).or_else(|| real::evaluate(function, from, ty, row))?;
    }
    Some(b.constant_lanes(ty, results))
}
