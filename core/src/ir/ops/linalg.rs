//! The `linalg` dialect, less the named structured operations, which become a `linalg.generic` as they are built.

use super::Slot;
use super::attributes::*;
use super::macros::{enumeration, operations};
use crate::base::{OrInternal, PerDimension, Result};
use crate::ir::builder::Completion;
use crate::ir::verify::Checker;
use crate::ir::{AffineMap, AffineStep, DYNAMIC, OpKind, Value, compatible};

operations! {
    /// A nest of loops. Each operand has a map from the loops to its indices, and the body works on single elements.
    Generic = "linalg.generic" {
        operands: [inputs: Variadic(Any), outputs: Variadic(MemRefOrTensor)],
        results: [results: Variadic(AnyTensor)],
        attributes: [
            indexing_maps: AffineMapArrayAttr,
            iterator_types: EnumArrayAttr<IteratorType>,
            doc: DroppedAttr,
            library_call: DroppedAttr,
        ],
        regions: [
            body: Region::new(Explicit, OpKind::LinalgYield)
                .arguments(&[ElementsOf(inputs), ElementsOf(outputs)])
                .yields(&[ElementsOf(outputs)]),
        ],
        effects: [Unknown],
        traits: [Host],
        format: "custom<ContractionTraits>() custom<InsAndOuts>($inputs, $outputs) (`attrs` `=` custom<Ignored>())?
                 $body (`->` custom<ResultTypes>($results)^)?",
        verify: verify_generic,
    }

    LinalgYield = "linalg.yield" {
        operands: [values: Variadic(Any)],
        traits: [Terminator, Host],
        format: "$values attr-dict (`:` type($values)^)?",
    }

    LinalgIndex = "linalg.index" {
        results: [result: Index],
        attributes: [dim: I64Attr],
        traits: [Host],
        format: "$dim attr-dict `:` type($result)",
        verify: verify_index,
    }

    Softmax = "linalg.softmax" {
        operands: [input: MemRefOrTensor, output: MemRefOrTensor],
        results: [result: Variadic(AnyTensor)],
        attributes: [dimension: I64Attr],
        effects: [Reads(input), Writes(output)],
        traits: [Host],
        format: "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)`
                 `outs` `(` $output `:` type($output) `)` (`->` type($result)^)?",
        verify: verify_softmax,
    }

    /// Splits the dimensions `inner_dims_pos` into tiles, whose own dimensions go last.
    Pack = "linalg.pack" {
        operands: [
            source: MemRefOrTensor,
            dest: MemRefOrTensor,
            padding_value: Optional(ElementOf(source)),
            inner_tiles: Variadic(Index, DynamicEntriesOf(static_inner_tiles)),
        ],
        results: [result: Optional(SameAs(dest))],
        attributes: [
            outer_dims_perm: Optional<DenseI64ArrayAttr>,
            inner_dims_pos: DenseI64ArrayAttr,
            static_inner_tiles: DenseI64ArrayAttr,
        ],
        effects: [Reads(source), Writes(dest)],
        traits: [Host],
        format: "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)?
                 (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos
                 `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles)
                 `into` $dest attr-dict `:` type($source) `->` type($dest)",
        infer: infer_result_of_dest,
        verify: verify_pack,
    }

    Unpack = "linalg.unpack" {
        operands: [
            source: MemRefOrTensor,
            dest: MemRefOrTensor,
            inner_tiles: Variadic(Index, DynamicEntriesOf(static_inner_tiles)),
        ],
        results: [result: Optional(SameAs(dest))],
        attributes: [
            outer_dims_perm: Optional<DenseI64ArrayAttr>,
            inner_dims_pos: DenseI64ArrayAttr,
            static_inner_tiles: DenseI64ArrayAttr,
        ],
        effects: [Reads(source), Writes(dest)],
        traits: [Host],
        format: "$source (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos
                 `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles)
                 `into` $dest attr-dict `:` type($source) `->` type($dest)",
        infer: infer_result_of_dest,
        verify: verify_unpack,
    }
}

enumeration! {
    IteratorType: EnumStorage::Dialect("#linalg.iterator_type<") => {
        Parallel = "parallel", Reduction = "reduction",
    }
}

impl<'ir> Generic<'ir> {
    /// The map of each input, then of each output.
    pub fn maps(self) -> impl ExactSizeIterator<Item = AffineMap> + Clone + use<'ir> {
        self.indexing_maps().iter().map(move |&map| self.ir.attr(map).map().unwrap_or_else(|| self.ir.broken()))
    }

    pub fn iterators(self) -> impl ExactSizeIterator<Item = IteratorType> + Clone + use<'ir> {
        let decode = |&number: &i64| if number == 0 { IteratorType::Parallel } else { IteratorType::Reduction };
        self.iterator_types().iter().map(decode)
    }
}

/// Checks that the results are the outputs that are tensors.
fn check_results(check: &Checker, outputs: &[Value]) -> Result {
    let (ir, operands) = (check.ir, check.ir.operands(check.op));
    let has_tensor = ir.types_of(operands).any(|ty| ir.is_tensor(ty));
    let has_memref = ir.types_of(operands).any(|ty| ir.memref(ty).is_some());
    check.require(!has_tensor || !has_memref, "cannot mix tensors and memrefs")?;
    check.agree("result", &mut ir.types_of(check.op.results()), &mut ir.types_of(outputs).filter(|_| has_tensor))
}

fn verify_generic(check: &Checker, op: Generic) -> Result {
    let (ir, operands, loops) = (check.ir, check.ir.operands(check.op), op.iterators().len());
    check_results(check, op.outputs())?;
    check.counts("indexing map", op.maps().len(), operands.len())?;
    let mut extents = PerDimension::new();
    extents.resize(loops, None).map_err(|_| check.fail("has more than {} loops", &[&extents.capacity()]))?;
    let shape_of = |operand| if ir.is_array(check.type_of(operand)) { check.shape(operand) } else { &[] };

    // A loop runs over the dimensions that it alone indexes.
    for (n, (map, &operand)) in op.maps().zip(operands).enumerate() {
        check.counts("map dimension", map.dimensions as usize, loops)?;
        check.require(map.symbols == 0, "cannot have symbols in its maps")?;
        if map.results as usize != shape_of(operand).len() {
            let found = ir.spell(check.type_of(operand));
            return Err(check.fail("expects rank {} for operand {}, found `{}`", &[&map.results, &n, &found]));
        }
        for (axis, (index, &size)) in evaluate(check, map, &|_| None)?.iter().zip(shape_of(operand)).enumerate() {
            let Some(extent) = index.sole_loop.and_then(|own| extents.get_mut(own as usize)) else { continue };
            match *extent {
                Some((known, other)) if !compatible(known, size) => {
                    let template = "expects size {} in dimension {} of operand {}, as in operand {}, found {}";
                    return Err(check.fail(template, &[&known, &axis, &n, &other, &size]));
                }
                Some(_) if size == DYNAMIC => {}
                _ => *extent = Some((size, n)),
            }
        }
    }
    if let Some(unbounded) = extents.iter().position(Option::is_none) {
        return Err(check.fail("needs an operand with a dimension that loop {} alone indexes", &[&unbounded]));
    }
    let extents: PerDimension<i64> = check.sizes(extents.iter().flatten().map(|&(size, _)| size))?;
    if extents.contains(&0) { Ok(()) } else { check_corners(check, op, &extents) }
}

/// Checks that the first and the last iteration stay within the operands, as far as their sizes are known.
fn check_corners(check: &Checker, op: Generic, extents: &[i64]) -> Result {
    let known = |n: u32| extents.get(n as usize).copied().filter(|&extent| extent != DYNAMIC);
    for (n, (map, &operand)) in op.maps().zip(check.ir.operands(check.op)).enumerate() {
        for is_last in [false, true] {
            let indices = evaluate(check, map, &|n| known(n).map(|extent| if is_last { extent - 1 } else { 0 }))?;
            for (axis, (index, &size)) in indices.iter().zip(check.shape(operand)).enumerate() {
                if let Some(at) = index.value.filter(|at| size != DYNAMIC && !(0..size).contains(at)) {
                    let template = "reaches index {} in dimension {} of operand {}, whose size is {}";
                    return Err(check.fail(template, &[&at, &axis, &n, &size]));
                }
            }
        }
    }
    Ok(())
}

/// What is known of an expression in a map.
#[derive(Clone, Copy)]
struct Subscript {
    /// The loop, if the expression is nothing else.
    sole_loop: Option<u32>,
    value: Option<i64>,
}

/// The results of a map in the iteration that `position` gives, as far as that is known.
fn evaluate(
    check: &Checker,
    map: AffineMap,
    position: &dyn Fn(u32) -> Option<i64>,
) -> Result<heapless::Vec<Subscript, 64>> {
    let mut stack = heapless::Vec::<Subscript, 64>::new();
    for &step in check.ir.affine_steps.list(map.steps) {
        let (sole_loop, value) = match step {
            AffineStep::Input(n) => (Some(n), position(n)),
            AffineStep::Constant(constant) => (None, Some(constant)),
            _ => {
                let (right, left) = stack.pop().zip(stack.pop()).or_internal(check.reporter)?;
                (None, left.value.zip(right.value).and_then(|(left, right)| step.apply(left, right)))
            }
        };
        stack.push(Subscript { sole_loop, value }).map_err(|_| check.fail("has a map that nests too deeply", &[]))?;
    }
    Ok(stack)
}

fn verify_index(check: &Checker, op: LinalgIndex) -> Result {
    let Some(parent) = check.owner_of(op.result()).filter(|parent| parent.kind == OpKind::Generic) else {
        return check.require(false, "must be directly in the body of a `linalg` operation");
    };
    check.dimension(op.dim(), Generic::of(check.ir, parent).iterators().len()).map(drop)
}

fn verify_softmax(check: &Checker, op: Softmax) -> Result {
    check_results(check, &[op.output()])?;
    check.require(check.element(op.input()).is_float(), "needs floats")?;
    check.has_element_type(op.output(), check.element(op.input()))?;
    check.may_have_shape(op.output(), check.shape(op.input()))?;
    check.dimension(op.dimension(), check.shape(op.input()).len()).map(drop)
}

fn infer_result_of_dest(op: &mut Completion) -> Result {
    let dest = op.ir.type_of(op.ir.single(&op.op, Slot::Operand(1)));
    if op.ir.is_tensor(dest) { op.add_result(dest) } else { Ok(()) }
}

/// How a packed tensor is made of a plain one.
struct Tiling<'ir> {
    outer_order: &'ir [i64],
    dimensions: &'ir [i64],
    sizes: &'ir [i64],
}

impl Tiling<'_> {
    /// The size of a tile along a dimension of the plain tensor.
    fn size_along(&self, dimension: i64) -> i64 {
        self.dimensions.iter().zip(self.sizes).find(|&(&own, _)| own == dimension).map_or(1, |(_, &size)| size)
    }

    fn check(&self, check: &Checker, plain: Value, packed: Value) -> Result {
        let shape = check.shape(plain);
        check.has_element_type(packed, check.element(plain))?;
        check.counts("tile size", self.sizes.len(), self.dimensions.len())?;
        check.require(self.sizes.iter().all(|&size| size > 0 || size == DYNAMIC), "needs positive tile sizes")?;
        check.are_distinct_dimensions(self.dimensions, shape.len())?;
        check.are_distinct_dimensions(self.outer_order, shape.len())?;
        check.require([0, shape.len()].contains(&self.outer_order.len()), "needs a permutation of all dimensions")?;
        check.counts("packed dimension", check.shape(packed).len(), shape.len() + self.sizes.len())?;
        let tiles = (0..shape.len()).map(|n| {
            let dimension = self.outer_order.get(n).copied().unwrap_or(n as i64);
            let sizes = shape.get(dimension as usize).copied().zip(Some(self.size_along(dimension)));
            let sizes = sizes.filter(|&(size, tile)| size != DYNAMIC && tile != DYNAMIC);
            sizes.and_then(|(size, tile)| AffineStep::CeilDiv.apply(size, tile)).unwrap_or(DYNAMIC)
        });
        check.may_have_shape(packed, &check.sizes(tiles.chain(self.sizes.iter().copied()))?)
    }
}

fn verify_pack(check: &Checker, op: Pack) -> Result {
    let outer_order = op.outer_dims_perm().unwrap_or_default();
    let tiling = Tiling { outer_order, dimensions: op.inner_dims_pos(), sizes: op.static_inner_tiles() };
    check_results(check, &[op.dest()])?;
    tiling.check(check, op.source(), op.dest())?;
    let mut sizes = (0..i64::MAX).zip(check.shape(op.source())).map(|(n, &size)| (size, tiling.size_along(n)));
    let are_whole = sizes.all(|(size, tile)| size == DYNAMIC || tile == DYNAMIC || size.checked_rem(tile) == Some(0));
    check.require(are_whole || op.padding_value().is_some(), "needs a `padding_value` for tiles that are not full")
}

fn verify_unpack(check: &Checker, op: Unpack) -> Result {
    let outer_order = op.outer_dims_perm().unwrap_or_default();
    let tiling = Tiling { outer_order, dimensions: op.inner_dims_pos(), sizes: op.static_inner_tiles() };
    check_results(check, &[op.dest()])?;
    tiling.check(check, op.dest(), op.source())
}
