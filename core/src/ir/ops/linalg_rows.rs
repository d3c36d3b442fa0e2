//! What the row of a named `linalg` operation says, and how that gives the attributes of a `linalg.generic`.

use super::AttrSlot;
use super::attributes::*;
use super::linalg::IteratorType;
use super::macros::enumeration;
use crate::base::{Error, Failed, List, OrInternal, PerDimension, Result, Sentence, Show};
use crate::ir::builder::Completion;
use crate::ir::{AffineMap, AffineStep, Attr, AttrData, OpKind, Value, are_distinct_dimensions};

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub maps: Maps,
    pub body: Body,
}

/// The indexing maps of an operation that has no attribute `indexing_maps`.
#[derive(Clone, Copy)]
pub(crate) enum Maps {
    /// There is a loop for each dimension of the output. Each operand has them all, or is a scalar.
    Pointwise,
    /// A letter for each loop, then the subscripts of the two inputs and of the output. Other inputs are scalars.
    ///
    /// `h+H` is a window, `h * stride + H * dilation`. Windows take their strides and dilations in turn.
    Einsum(&'static str),
    /// There are none: the attribute is needed.
    Given,
    /// The outputs lack the `dimensions`.
    Reduce,
    /// The input lacks the `dimensions`.
    Broadcast,
    /// Dimension `n` of the output is dimension `permutation[n]` of the input.
    Transpose,
}

/// What an operation yields. An input that is converted gets the output's element type, by the attribute `cast`.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// Its text has a region.
    Written,
    /// The input.
    Pass,
    /// The input, converted.
    Convert,
    Apply(ElementFn),
    /// The function that the attribute `kind` names, applied to the inputs.
    ApplyKind,
    /// `out + a * b`, with `a` and `b` converted.
    MultiplyAdd,
    /// `out + (a - a_zero) * (b - b_zero)`, with all four converted.
    Quantized,
    /// The function of the output and the converted input. The second input only gives the window's shape.
    Pool(ElementFn),
    /// A number between the first two inputs, from the indices and the third.
    Random,
}

enumeration! {
    /// It has the cases that newer versions of MLIR have added.
    ElementFn: EnumStorage::Dialect("#linalg.elementwise_kind<") => {
        Exp = "exp", Log = "log", Abs = "abs", Ceil = "ceil", Floor = "floor", NegF = "negf", Reciprocal = "reciprocal",
        Round = "round", Sqrt = "sqrt", Rsqrt = "rsqrt", Square = "square", Tanh = "tanh", Erf = "erf", Sin = "sin",
        Cos = "cos", Tan = "tan", Acos = "acos", Acosh = "acosh", Asin = "asin", Asinh = "asinh", Atan = "atan",
        Atanh = "atanh", Log10 = "log10", Log1p = "log1p", Log2 = "log2", Add = "add", Sub = "sub", Mul = "mul",
        Div = "div", DivUnsigned = "div_unsigned", MaxSigned = "max_signed", MinSigned = "min_signed",
        MaxUnsigned = "max_unsigned", MinUnsigned = "min_unsigned", PowF = "powf", Select = "select",
    }
}

impl ElementFn {
    pub fn arity(self) -> usize {
        if self == Self::Select { 3 } else { 1 + usize::from(self as u8 >= Self::Add as u8) }
    }
}

enumeration! {
    TypeFn: EnumStorage::Dialect("#linalg.type_fn<") => {
        CastSigned = "cast_signed", CastUnsigned = "cast_unsigned",
    }
}

impl Body {
    /// How many inputs it takes, unless that is up to the operation. `kind` is the attribute of that name.
    pub fn arity(self, kind: Option<ElementFn>) -> Option<usize> {
        match self {
            Self::Written => None,
            Self::Pass | Self::Convert => Some(1),
            Self::Apply(function) => Some(function.arity()),
            Self::ApplyKind => kind.map(ElementFn::arity),
            Self::MultiplyAdd | Self::Pool(_) => Some(2),
            Self::Random => Some(3),
            Self::Quantized => Some(4),
        }
    }
}

/// One map while it is put together. A window takes seven steps.
type Steps = heapless::Vec<AffineStep, 48>;

impl Row {
    /// How many of so many operands are outputs.
    pub fn output_count(self, operands: usize) -> usize {
        if matches!(self.maps, Maps::Reduce) { operands / 2 } else { 1 }
    }

    /// Turns an operation of this row into a `linalg.generic`.
    pub fn generalize(self, op: &mut Completion) -> Result {
        let count = op.op.operands.len as usize;
        let (outputs, function) = (self.output_count(count), ElementFn::decode(op.ir, attribute(op, "kind")));
        let inputs = self.body.arity(function).unwrap_or(match self.maps {
            Maps::Reduce => outputs.max(1),
            _ => count.saturating_sub(1),
        });
        let written = op.ir.stored_ints(&op.op, AttrSlot::SEGMENTS);
        if count != inputs + outputs || written.first().is_some_and(|&written| written != inputs as i64) {
            return Err(refuse(op, "expects {} in `ins` and {} in `outs`", &[&inputs, &outputs.max(1)]));
        }

        let maps = match attribute(op, "indexing_maps") {
            Some(AttrData::Array(maps)) if maps.len > 0 => maps,
            _ => self.default_maps(op, inputs)?,
        };
        // A loop is a reduction unless it indexes the output.
        let last =
            op.ir.attr_lists.list(maps).last().and_then(|&map| op.ir.attr(map).map()).or_internal(op.reporter)?;
        for n in 0..last.dimensions {
            let is_parallel = op.ir.affine_steps.list(last.steps).contains(&AffineStep::Input(n));
            op.ints.push(if is_parallel { IteratorType::Parallel } else { IteratorType::Reduction } as i64)?;
        }

        op.become_kind(OpKind::Generic)?;
        op.set_ints("iterator_types")?;
        op.set("indexing_maps", AttrData::Array(maps))?;
        op.ints.extend(&[inputs as i64, outputs as i64])?;
        op.store_ints(AttrSlot::SEGMENTS)
    }

    fn default_maps(self, op: &mut Completion, inputs: usize) -> Result<List<Attr>> {
        op.attrs.clear();
        for n in 0..op.op.operands.len as usize {
            let mut steps = Steps::new();
            let loops = self.subscripts(op, n, inputs, &mut steps)?;
            let operators = steps.iter().filter(|step| matches!(step, AffineStep::Add | AffineStep::Mul)).count();
            let (results, steps) = (steps.len() - 2 * operators, op.ir.affine_steps.intern(&steps)?);
            let map = AffineMap { dimensions: loops as u32, symbols: 0, results: results as u32, steps };
            op.attrs.push(op.ir.intern_attr(AttrData::Map(map))?)?;
        }
        op.ir.attr_lists.intern(op.attrs)
    }

    /// Gives the number of loops, and the steps of the map of operand `n`.
    fn subscripts(self, op: &Completion, n: usize, inputs: usize, steps: &mut Steps) -> Result<usize> {
        let (operands, is_input) = (op.ir.operands(&op.op), n < inputs);
        let rank = |operand: Option<&Value>| operand.map_or(0, |&operand| op.ir.array_rank(op.ir.type_of(operand)));
        let loops = rank(if matches!(self.maps, Maps::Reduce) { operands.first() } else { operands.last() });
        let mut order = PerDimension::new();
        let mut keep =
            |kept: &dyn Fn(i64) -> bool| (0..loops as i64).filter(|&n| kept(n)).try_for_each(|n| order.push(n));
        let outcome = match (self.maps, is_input) {
            (Maps::Einsum(text), _) => {
                return einsum(op, text.as_bytes(), if is_input { Some(n) } else { None }, steps);
            }
            (Maps::Given, _) => return Err(refuse(op, "needs the attribute `indexing_maps`", &[])),
            (Maps::Pointwise, _) => keep(&|_| rank(operands.get(n)) > 0),
            (Maps::Reduce, false) | (Maps::Broadcast, true) => {
                let dropped = dimensions(op, "dimensions", loops)?;
                keep(&|n| !dropped.contains(&n))
            }
            (Maps::Transpose, true) => {
                let permutation = dimensions(op, "permutation", loops)?;
                if permutation.len() != loops {
                    return Err(refuse(op, "needs a permutation of {} dimensions", &[&loops]));
                }
                let mut inverse = (0..loops as i64).filter_map(|n| permutation.iter().position(|&own| own == n));
                inverse.try_for_each(|n| order.push(n as i64))
            }
            (Maps::Reduce | Maps::Broadcast | Maps::Transpose, _) => keep(&|_| true),
        };
        outcome.ok().or_internal(op.reporter)?;
        order.iter().try_for_each(|&n| steps.push(AffineStep::Input(n as u32))).ok().or_internal(op.reporter)?;
        Ok(loops)
    }
}

/// Gives the number of loops in a [`Maps::Einsum`], and the steps of the map of one input, or else of the output.
fn einsum(op: &Completion, text: &[u8], input: Option<usize>, steps: &mut Steps) -> Result<usize> {
    let mut parts = text.split(|&byte| byte == b':' || byte == b',');
    let loops = parts.next().or_internal(op.reporter)?;
    let mut letters = match input {
        Some(n @ (0 | 1)) => parts.nth(n),
        Some(_) => None,
        None => parts.next_back(),
    }
    .unwrap_or_default();
    let windows = text.iter().filter(|&&byte| byte == b'+').count();
    let (mut strides, mut dilations) = (factors(op, "strides", windows)?, factors(op, "dilations", windows)?);
    // The normal form has no factor of 1.
    let term = |steps: &mut Steps, letter: &u8, factor: Option<i64>| {
        steps.push(AffineStep::Input(loops.iter().position(|own| own == letter)? as u32)).ok()?;
        let factor = factor.filter(|&factor| factor != 1);
        factor.map_or(Some(()), |factor| steps.extend_from_slice(&[AffineStep::Constant(factor), AffineStep::Mul]).ok())
    };
    loop {
        let outcome;
        (outcome, letters) = match letters.trim_ascii_start() {
            [] => return Ok(loops.len()),
            [position, b'+', offset, rest @ ..] => {
                let terms = term(steps, position, strides.next()).and(term(steps, offset, dilations.next()));
                (terms.and(steps.push(AffineStep::Add).ok()), rest)
            }
            [letter, rest @ ..] => (term(steps, letter, None), rest),
        };
        outcome.or_internal(op.reporter)?;
    }
}

/// The strides or dilations of so many windows, or nothing if all are 1.
fn factors<'c>(op: &'c Completion, name: &str, windows: usize) -> Result<impl Iterator<Item = i64> + use<'c>> {
    let list = attribute(op, name).and_then(AttrData::ints).map(|list| op.ir.ints.list(list));
    if list.is_some_and(|list| list.len() != windows || list.iter().any(|&factor| factor <= 0)) {
        return Err(refuse(op, "needs {} positive `{}`", &[&windows, &name]));
    }
    Ok(list.unwrap_or_default().iter().copied())
}

/// An attribute that lists distinct dimensions of so many.
fn dimensions<'c>(op: &'c Completion, name: &str, rank: usize) -> Result<&'c [i64]> {
    let list = attribute(op, name).and_then(AttrData::ints).map_or(&[][..], |list| op.ir.ints.list(list));
    if are_distinct_dimensions(list, rank) {
        return Ok(list);
    }
    Err(refuse(op, "needs distinct dimensions below {} as its `{}`", &[&rank, &name]))
}

fn attribute(op: &Completion, name: &str) -> Option<AttrData> {
    op.ir.stored(&op.op, op.op.kind.record().find_attribute(name.as_bytes())?)
}

fn refuse(op: &Completion, template: &str, arguments: &[&dyn Show]) -> Failed {
    op.reporter.fail(Error::Invalid, "`{}` {}", &[&op.op.kind.name(), &Sentence(template, arguments)])
}
