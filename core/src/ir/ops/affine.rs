//! The `affine` dialect.

use super::attributes::*;
use super::macros::operations;
use crate::base::Result;
use crate::ir::verify::Checker;
use crate::ir::{AffineMap, DYNAMIC, Value};

operations! {
    AffineFor = "affine.for" {
        operands: [
            lower_bound_operands: Variadic(Index, InputsOf(lower_bound_map)),
            upper_bound_operands: Variadic(Index, InputsOf(upper_bound_map)),
            inits: Variadic(SameAs(results)),
        ],
        results: [results: Variadic(Any)],
        attributes: [
            lower_bound_map as "lowerBoundMap": AffineMapAttr,
            upper_bound_map as "upperBoundMap": AffineMapAttr,
            step: DefaultValued<IndexAttr, 1>,
            unroll as "llvm.loop_annotation": UnrollAttr,
        ],
        regions: [
            body: Region::new(Implicit, OpKind::AffineYield).arguments(&[OneIndex, Of(results)]).yields(&[Of(results)]),
        ],
        format: "custom<InductionVariable>() `=` custom<LowerBound>($lower_bound_operands, $lower_bound_map)
                 `to` custom<UpperBound>($upper_bound_operands, $upper_bound_map) (`step` $step^)?
                 (`iter_args` custom<Initializers>($inits)^ `->` custom<ResultTypes>($results))? $body attr-dict",
        verify: verify_for,
    }

    AffineIf = "affine.if" {
        operands: [operands: Variadic(Index, InputsOf(condition))],
        results: [results: Variadic(Any)],
        attributes: [condition: IntegerSetAttr],
        regions: [
            then_region: Region::new(Implicit, OpKind::AffineYield).yields(&[Of(results)]),
            else_region: Region::new(Implicit, OpKind::AffineYield).yields(&[Of(results)]).optional(),
        ],
        format: "$condition custom<DimAndSymbolList>($operands, $condition) (`->` custom<ResultTypes>($results)^)?
                 $then_region (`else` $else_region^)? attr-dict",
        verify: verify_if,
    }

    AffineYield = "affine.yield" {
        operands: [operands: Variadic(Any)],
        traits: [Terminator],
        format: "attr-dict ($operands^ `:` type($operands))?",
    }

    AffineApply = "affine.apply" {
        operands: [map_operands: Variadic(Index, InputsOf(map))],
        results: [result: Index],
        attributes: [map: AffineMapAttr],
        format: "$map custom<DimAndSymbolList>($map_operands, $map) attr-dict",
        verify: verify_apply,
    }

    AffineMin = "affine.min", AffineMax = "affine.max" {
        operands: [operands: Variadic(Index, InputsOf(map))],
        results: [result: Index],
        attributes: [map: AffineMapAttr],
        format: "$map custom<DimAndSymbolList>($operands, $map) attr-dict",
        verify: verify_min_max,
    }

    Linearize = "affine.linearize_index" {
        operands: [multi_index: Variadic(Index), dynamic_basis: Variadic(Index, DynamicEntriesOf(static_basis))],
        results: [linear_index: Index],
        attributes: [static_basis: DenseI64ArrayAttr, disjoint: UnitProp],
        format: "(`disjoint` $disjoint^)? `[` $multi_index `]` `by` custom<DynamicBasis>($dynamic_basis, $static_basis)
                 attr-dict `:` type($linear_index)",
        verify: verify_linearize,
    }

    Delinearize = "affine.delinearize_index" {
        operands: [linear_index: Index, dynamic_basis: Variadic(Index, DynamicEntriesOf(static_basis))],
        results: [multi_index: Variadic(Index)],
        attributes: [static_basis: DenseI64ArrayAttr],
        format: "$linear_index `into` custom<DynamicBasis>($dynamic_basis, $static_basis)
                 attr-dict `:` type($multi_index)",
        verify: verify_delinearize,
    }

    AffineLoad = "affine.load" {
        operands: [memref: AnyMemRef, indices: Variadic(Index, InputsOf(map))],
        results: [result: ElementOf(memref)],
        attributes: [map: AffineMapAttr],
        effects: [Reads(memref)],
        format: "$memref custom<AffineSubscripts>($indices, $map) attr-dict `:` type($memref)",
        verify: verify_load,
    }

    AffineStore = "affine.store" {
        operands: [value: ElementOf(memref), memref: AnyMemRef, indices: Variadic(Index, InputsOf(map))],
        attributes: [map: AffineMapAttr],
        effects: [Writes(memref)],
        format: "$value `,` $memref custom<AffineSubscripts>($indices, $map) attr-dict `:` type($memref)",
        verify: verify_store,
    }

    AffineVectorLoad = "affine.vector_load" {
        operands: [memref: AnyMemRef, indices: Variadic(Index, InputsOf(map))],
        results: [result: AnyVector],
        attributes: [map: AffineMapAttr],
        effects: [Reads(memref)],
        format: "$memref custom<AffineSubscripts>($indices, $map) attr-dict `:` type($memref) `,` type($result)",
        verify: verify_vector_load,
    }

    AffineVectorStore = "affine.vector_store" {
        operands: [value: AnyVector, memref: AnyMemRef, indices: Variadic(Index, InputsOf(map))],
        attributes: [map: AffineMapAttr],
        effects: [Writes(memref)],
        format: "$value `,` $memref custom<AffineSubscripts>($indices, $map) attr-dict
                 `:` type($memref) `,` type($value)",
        verify: verify_vector_store,
    }

    AffinePrefetch = "affine.prefetch" {
        operands: [memref: AnyMemRef, indices: Variadic(Index, InputsOf(map))],
        attributes: [
            is_write as "isWrite": DefaultValued<BoolAttr, 0>,
            locality_hint as "localityHint": DefaultValued<I32Attr, 0>,
            is_data_cache as "isDataCache": DefaultValued<BoolAttr, 1>,
            map: AffineMapAttr,
        ],
        effects: [Reads(memref)],
        format: "$memref custom<AffineSubscripts>($indices, $map) `,` custom<PrefetchHints>($is_write)
                 attr-dict `:` type($memref)",
        verify: verify_prefetch,
    }
}

fn verify_for(check: &Checker, op: AffineFor) -> Result {
    let is_bounded = op.lower_bound_map().results > 0 && op.upper_bound_map().results > 0;
    check.require(is_bounded, "needs bounds that have a result")?;
    check.require(op.step() > 0, "needs a positive step")
}

fn verify_if(check: &Checker, op: AffineIf) -> Result {
    check.require(op.results().count == 0 || op.else_region().is_some(), "needs an `else` region to give results")
}

fn verify_apply(check: &Checker, op: AffineApply) -> Result {
    check.counts("map result", op.map().results as usize, 1)
}

fn verify_min_max(check: &Checker, op: AffineMin) -> Result {
    check.require(op.map().results > 0, "needs a map with a result")
}

fn verify_linearize(check: &Checker, op: Linearize) -> Result {
    check_basis(check, op.static_basis(), op.multi_index().len())
}

fn verify_delinearize(check: &Checker, op: Delinearize) -> Result {
    check_basis(check, op.static_basis(), op.multi_index().count as usize)
}

fn check_basis(check: &Checker, basis: &[i64], indices: usize) -> Result {
    check.require(indices.wrapping_sub(basis.len()) <= 1, "needs a basis for each index, or for each but the first")?;
    check.require(basis.iter().all(|&size| size > 0 || size == DYNAMIC), "needs a positive basis")
}

fn verify_load(check: &Checker, op: AffineLoad) -> Result {
    check_subscripts(check, op.map(), op.memref())
}

fn verify_store(check: &Checker, op: AffineStore) -> Result {
    check_subscripts(check, op.map(), op.memref())
}

fn verify_vector_load(check: &Checker, op: AffineVectorLoad) -> Result {
    check_subscripts(check, op.map(), op.memref())?;
    check.is_slice_of(op.result(), op.memref())
}

fn verify_vector_store(check: &Checker, op: AffineVectorStore) -> Result {
    check_subscripts(check, op.map(), op.memref())?;
    check.is_slice_of(op.value(), op.memref())
}

fn verify_prefetch(check: &Checker, op: AffinePrefetch) -> Result {
    check_subscripts(check, op.map(), op.memref())
}

fn check_subscripts(check: &Checker, map: AffineMap, memref: Value) -> Result {
    check.counts("subscript", map.results as usize, check.shape(memref).len())
}
