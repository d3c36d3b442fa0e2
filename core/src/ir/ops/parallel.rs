//! The parallel loops of the `scf` and `affine` dialects.

use super::attributes::*;
use super::macros::operations;
use super::mapping::{Axis, DeviceMappingArrayAttr, LoopMappingArrayAttr, Mapping, Mappings};
use super::memref::AtomicRmwKind;
use crate::base::Result;
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;
use crate::ir::{AffineMap, AttrData, DYNAMIC, Ir, Op, OpKind, Value};

operations! {
    Forall = "scf.forall" {
        operands: [
            dynamic_lower_bound: Variadic(Index, DynamicEntriesOf(static_lower_bound)),
            dynamic_upper_bound: Variadic(Index, DynamicEntriesOf(static_upper_bound)),
            dynamic_step: Variadic(Index, DynamicEntriesOf(static_step)),
            outputs: Variadic(SameAs(results)),
        ],
        results: [results: Variadic(AnyTensor)],
        attributes: [
            static_lower_bound as "staticLowerBound": DenseI64ArrayAttr,
            static_upper_bound as "staticUpperBound": DenseI64ArrayAttr,
            static_step as "staticStep": DenseI64ArrayAttr,
            mapping: Optional<DeviceMappingArrayAttr>,
        ],
        regions: [
            body: Region::new(Implicit, OpKind::InParallel).arguments(&[IndexForEach(static_upper_bound), Of(results)]),
        ],
        format: "custom<InductionVariables>() (`in` custom<DynamicBasis>($dynamic_upper_bound, $static_upper_bound)^)?
                 (`=` custom<DynamicBasis>($dynamic_lower_bound, $static_lower_bound)^
                  `to` custom<DynamicBasis>($dynamic_upper_bound, $static_upper_bound)
                  `step` custom<DynamicBasis>($dynamic_step, $static_step))?
                 (`shared_outs` custom<Initializers>($outputs)^ `->` custom<ResultTypes>($results))? $body attr-dict",
        normalize: normalize_forall,
        verify: verify_forall,
    }

    /// Its region holds the `tensor.parallel_insert_slice`s that write an iteration's part of the loop's outputs.
    InParallel = "scf.forall.in_parallel" {
        regions: [region: Region::new(Unwritten, OpKind::Yield).optional()],
        traits: [Terminator],
        format: "$region attr-dict",
    }

    Parallel = "scf.parallel" {
        operands: [
            lower_bound: Variadic(SameAs(step)),
            upper_bound: Variadic(SameAs(step)),
            step: Variadic(Index),
            init_vals: Variadic(SameAs(results)),
        ],
        results: [results: Variadic(Any)],
        attributes: [mapping: Optional<LoopMappingArrayAttr>],
        regions: [body: Region::new(Implicit, OpKind::ScfReduce).arguments(&[Of(step)]).yields(&[Of(results)])],
        format: "custom<InductionVariables>() `=` `(` $lower_bound `)` `to` `(` $upper_bound `)` `step` `(` $step `)`
                 (`init` `(` $init_vals^ `)`)? (`->` custom<ResultTypes>($results)^)? $body attr-dict",
        verify: verify_parallel,
    }

    /// Each operand has a region that combines two values of its type.
    ScfReduce = "scf.reduce" {
        operands: [operands: Variadic(Any)],
        regions: [
            reductions: Region::new(Explicit, OpKind::ReduceReturn)
                .one_for_each(LengthOf(operands))
                .arguments(&[OwnOf(operands), OwnOf(operands)])
                .yields(&[OwnOf(operands)]),
        ],
        traits: [Terminator],
        format: "(`(` $operands^ `:` type($operands) `)`)? custom<RegionForEachOperand>($reductions) attr-dict",
    }

    ReduceReturn = "scf.reduce.return" {
        operands: [result: Any],
        traits: [Terminator, Host],
        format: "$result attr-dict `:` type($result)",
    }

    /// A group is the number of a map's results that bound one dimension: by their maximum, or by their minimum.
    AffineParallel = "affine.parallel" {
        operands: [map_operands: Variadic(Index)],
        results: [results: Variadic(Any)],
        attributes: [
            reductions: EnumArrayAttr<AtomicRmwKind>,
            lower_bounds_map as "lowerBoundsMap": AffineMapAttr,
            lower_bounds_groups as "lowerBoundsGroups": I32ElementsAttr,
            upper_bounds_map as "upperBoundsMap": AffineMapAttr,
            upper_bounds_groups as "upperBoundsGroups": I32ElementsAttr,
            steps: I64ArrayAttr,
        ],
        regions: [
            body: Region::new(Implicit, OpKind::AffineYield).arguments(&[IndexForEach(steps)]).yields(&[Of(results)]),
        ],
        traits: [Host],
        format: "custom<InductionVariables>() `=` custom<GroupedBounds>($map_operands, $lower_bounds_map)
                 `to` custom<GroupedBounds>($map_operands, $upper_bounds_map) custom<Steps>($steps)
                 custom<Reductions>($reductions) (`->` custom<ResultTypes>($results)^)? $body attr-dict",
        verify: verify_affine_parallel,
    }
}

#[allow(dead_code, reason = "only the planner needs some")]
impl<'ir> AffineParallel<'ir> {
    pub fn lower_bound_operands(self) -> &'ir [Value] {
        self.map_operands().get(..input_count(self.lower_bounds_map())).unwrap_or_else(|| self.ir.broken())
    }

    pub fn upper_bound_operands(self) -> &'ir [Value] {
        self.map_operands().get(input_count(self.lower_bounds_map())..).unwrap_or_else(|| self.ir.broken())
    }

    pub fn reduction_kinds(self) -> impl Iterator<Item = AtomicRmwKind> {
        let decode = |&number: &i64| AtomicRmwKind::decode(self.ir, Some(AttrData::Number(number as u64)));
        self.reductions().iter().map(move |number| decode(number).unwrap_or_else(|| self.ir.broken()))
    }
}

fn input_count(map: AffineMap) -> usize {
    map.dimensions as usize + map.symbols as usize
}

/// A loop that gives only its upper bounds starts at 0 and steps by 1.
fn normalize_forall(op: &mut Completion) -> Result {
    let forall = Forall::of(op.ir, &op.op);
    let rank = forall.static_upper_bound().len();
    if forall.static_lower_bound().is_empty() && forall.static_step().is_empty() {
        for &(name, entry) in &[("staticLowerBound", 0), ("staticStep", 1)] {
            op.ints.resize(rank, entry)?;
            op.set_ints(name)?;
        }
    }
    Ok(())
}

fn verify_forall(check: &Checker, op: Forall) -> Result {
    let rank = op.static_upper_bound().len();
    check.counts("lower bound", op.static_lower_bound().len(), rank)?;
    check.counts("step", op.static_step().len(), rank)?;
    check.require(op.static_step().iter().all(|&step| step > 0 || step == DYNAMIC), "needs positive steps")?;
    check_mapping(check, op.mapping(), rank)
}

fn verify_parallel(check: &Checker, op: Parallel) -> Result {
    check.require(!op.step().is_empty(), "needs a dimension")?;
    let is_positive = |&step: &Value| check.ir.constant_of(step).is_none_or(|step| step as i64 > 0);
    check.require(op.step().iter().all(is_positive), "needs positive steps")?;
    check_mapping(check, op.mapping(), op.step().len())
}

fn check_mapping(check: &Checker, mappings: Option<Mappings>, rank: usize) -> Result {
    let Some(mappings) = mappings else { return Ok(()) };
    check.counts("mapping", mappings.iter().len(), rank)?;
    let (mut taken, mut is_linear) = (0u64, None);
    for mapping in mappings.iter() {
        let Mapping::To(_, axis) = mapping else { continue };
        let (bit, is_digit) = (1 << mapping.encode(), matches!(axis, Axis::Linear(_)));
        check.require(taken & bit == 0, "maps two dimensions to the same id")?;
        check.require(*is_linear.get_or_insert(is_digit) == is_digit, "cannot mix linear and other mappings")?;
        taken |= bit;
    }
    Ok(())
}

fn verify_affine_parallel(check: &Checker, op: AffineParallel) -> Result {
    let (lower, upper) = (op.lower_bounds_map(), op.upper_bounds_map());
    check.counts("operand", op.map_operands().len(), input_count(lower) + input_count(upper))?;
    let check_groups = |results: u32, groups: &[i64]| {
        check.counts("bound", groups.len(), op.steps().len())?;
        let mut sizes = groups.iter().map(|&size| u32::try_from(size).ok().filter(|&size| size > 0));
        let left = sizes.try_fold(results, |left, size| left.checked_sub(size?));
        check.require(left == Some(0), "needs groups that divide the results of its bounds")
    };
    check_groups(lower.results, op.lower_bounds_groups())?;
    check_groups(upper.results, op.upper_bounds_groups())?;
    check.require(op.steps().iter().all(|&step| step > 0), "needs positive steps")?;
    check.counts("reduction", op.reductions().len(), op.results().count as usize)?;
    op.reduction_kinds()
        .zip(op.results().iter())
        .try_for_each(|(kind, result)| kind.combiner().map_or(Ok(()), |combiner| check.can_combine(combiner, result)))
}

impl Ir {
    /// How the dimensions of an operation are shared out. It gives nothing unless that is a loop with a mapping.
    pub fn mappings<'ir>(&'ir self, op: &'ir Op) -> impl Iterator<Item = Mapping> {
        let mappings = match op.kind {
            OpKind::Forall => Forall::of(self, op).mapping(),
            OpKind::Parallel => Parallel::of(self, op).mapping(),
            _ => None,
        };
        mappings.into_iter().flat_map(Mappings::iter)
    }
}
