//! Each named `linalg` operation is read as the `linalg.generic` that `mlir-opt` makes of it.

use spvlower_conformance::{bytecode, llvm};
use spvlower_core::{Context, Entry, Error, Options};
use std::collections::HashMap;

/// A function that cannot be read is left out.
fn printed(source: &(impl AsRef<[u8]> + ?Sized)) -> String {
    let mut context = Context::default();
    let program = context.parse(source.as_ref()).unwrap();
    context.print(&program).unwrap().to_string()
}

fn mlir_opt(flags: &[&str], source: &str) -> String {
    String::from_utf8(llvm("mlir-opt", flags, source).unwrap()).unwrap()
}

/// An operation whose operands have these types, the last being the output. A type is `RANK ELEMENT`, or a scalar.
struct Case {
    head: String,
    types: Vec<String>,
    tail: String,
}

impl Case {
    fn new(head: impl Into<String>, types: &str) -> Self {
        Self { head: head.into(), types: types.split(", ").map(String::from).collect(), tail: String::new() }
    }

    /// For an operation that infers its result, and has this after its operands.
    fn ending_in(self, tail: &str) -> Self {
        Self { tail: tail.into(), ..self }
    }

    fn function(&self, number: usize, container: &str) -> String {
        let spell = |ty: &String| match ty.split_once(' ') {
            Some((rank, element)) => format!("{container}<{}{element}>", "?x".repeat(rank.parse().unwrap())),
            None => ty.clone(),
        };
        let types: Vec<_> = self.types.iter().map(spell).collect();
        let (output, inputs) = types.split_last().unwrap();
        let names: Vec<_> = (0..inputs.len()).map(|n| format!("%in{n}")).collect();
        let arguments: String = names.iter().zip(inputs).map(|(name, ty)| format!("{name}: {ty}, ")).collect();
        let (names, inputs, Self { head, tail, .. }) = (names.join(", "), inputs.join(", "), self);
        let op = format!("linalg.{head} ins({names} : {inputs}) outs(%out : {output}) {tail}");
        let signature = format!("func.func @f{number}({arguments}%out: {output})");
        match (container, tail.is_empty()) {
            ("memref", _) => format!("{signature} {{\n{op}\nreturn\n}}\n"),
            (_, true) => format!("{signature} -> {output} {{\n%r = {op} -> {output}\nreturn %r : {output}\n}}\n"),
            (_, false) => format!("{signature} -> {output} {{\n%r = {op}\nreturn %r : {output}\n}}\n"),
        }
    }
}

fn source_of(cases: &[Case]) -> String {
    let functions = cases.iter().flat_map(|case| [(case, "tensor"), (case, "memref")]);
    functions.enumerate().map(|(n, (case, container))| case.function(n, container)).collect()
}

#[track_caller]
fn assert_same(ours: &str, theirs: &str, source: &str) {
    let [ours, theirs, source] = [ours, theirs, source].map(|text| text.split("func.func").skip(1).collect::<Vec<_>>());
    for ((ours, theirs), source) in ours.iter().zip(&theirs).zip(&source) {
        assert!(ours == theirs, "{source}\nis read as\n{ours}\nand not as\n{theirs}");
    }
    assert_eq!([ours.len(), theirs.len()], [source.len(); 2]);
}

/// Reads the custom form, the generic form and the bytecode of each case, on tensors and on memrefs.
#[track_caller]
fn agree_with_mlir(cases: &[Case]) {
    let generalized = |text: &str| mlir_opt(&["--linalg-generalize-named-ops", "--mlir-print-local-scope"], text);
    let source = source_of(cases);
    let theirs = generalized(&source);
    let generic = mlir_opt(&["--mlir-print-op-generic"], &source);
    for form in [source.clone().into_bytes(), generic.into_bytes(), bytecode(&source, 6).unwrap()] {
        let ours = printed(&form);
        assert_eq!(ours.matches("\"linalg.generic\"").count(), 2 * cases.len());
        assert_same(&generalized(&ours), &theirs, &source);
    }
}

const UNARY: &str = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf";

#[test]
fn elementwise_operations() {
    let both = |name: &str, kind: &str, types: &str| {
        [Case::new(name, types), Case::new(format!("elementwise kind=#linalg.elementwise_kind<{kind}>"), types)]
    };
    let mut cases: Vec<_> = UNARY.split(' ').flat_map(|name| both(name, name, "2 f16, 2 f16")).collect();
    for (name, kind, elements) in [
        ("add", "add", "f32 i8 i1 complex<f32>"),
        ("sub", "sub", "f32 i8 complex<f32>"),
        ("mul", "mul", "f32 i8 i1 complex<f32>"),
        ("div", "div", "f32 i8 complex<f32>"),
        ("div_unsigned", "div_unsigned", "i8"),
        ("max", "max_signed", "f32 i8"),
        ("min", "min_signed", "f32 i8"),
        ("powf", "powf", "f32"),
    ] {
        cases.extend(elements.split(' ').flat_map(|ty| both(name, kind, &format!("1 {ty}, 1 {ty}, 1 {ty}"))));
    }
    for kind in ["max_unsigned", "min_unsigned"] {
        cases.push(Case::new(format!("elementwise kind=#linalg.elementwise_kind<{kind}>"), "0 i32, 0 i32, 0 i32"));
    }
    cases.extend(both("select", "select", "3 i1, 3 f32, 3 f32, 3 f32"));
    cases.push(Case::new(
        "elementwise kind=#linalg.elementwise_kind<sub>
         indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>]",
        "2 f32, 1 f32, 2 f32",
    ));
    cases.extend([Case::new("fill", "f32, 3 f32"), Case::new("fill", "complex<f32>, 0 complex<f32>")]);
    agree_with_mlir(&cases);
}

#[test]
fn conversions() {
    let mut cases = Vec::new();
    for cast in ["", "{cast = #linalg.type_fn<cast_unsigned>}"] {
        for from in ["i1", "i8", "i64", "f16", "f32"] {
            let copies = ["i1", "i32", "f32", "f8E5M2"].map(|to| format!("2 {from}, 2 {to}"));
            cases.extend(copies.map(|types| Case::new(format!("copy {cast}"), &types)));
        }
        cases.push(Case::new(format!("copy {cast}"), "1 index, 1 i32"));
    }
    agree_with_mlir(&cases);
}

#[test]
fn contractions() {
    let mut cases = Vec::new();
    for (name, [a, b, c]) in [
        ("dot", [1, 1, 0]),
        ("matvec", [2, 1, 1]),
        ("vecmat", [1, 2, 1]),
        ("matmul", [2, 2, 2]),
        ("mmt4d", [4, 4, 4]),
        ("batch_matvec", [3, 2, 2]),
        ("batch_vecmat", [2, 3, 2]),
        ("batch_matmul", [3, 3, 3]),
        ("batch_mmt4d", [5, 5, 5]),
        ("batch_reduce_matmul", [3, 3, 2]),
        ("conv_1d", [1, 1, 1]),
        ("conv_2d", [2, 2, 2]),
        ("conv_3d", [3, 3, 3]),
    ] {
        for [x, y, z] in [["i8", "f16", "f32"], ["i1"; 3], ["i4", "i8", "i32"]] {
            cases.push(Case::new(name, &format!("{a} {x}, {b} {y}, {c} {z}")));
        }
    }
    cases.push(Case::new("quantized_matmul", "2 i8, 2 i8, i32, i16, 2 i32"));
    cases.push(Case::new("quantized_batch_matmul", "3 i8, 3 i8, i32, i32, 3 i64"));
    for (name, loops, maps, types) in [
        ("matmul", "m, n, k", ["k, m", "n, k", "m, n"], "2 i8, 2 i8, 2 i32"),
        ("matmul", "m, n, k", ["k", "k, n", "m, n"], "1 i8, 2 i8, 2 f32"),
        ("batch_matmul", "b, m, n, k", ["m, k", "b, n, k", "b, m, n"], "2 i8, 3 i8, 3 i32"),
        ("batch_reduce_matmul", "b, m, n, k", ["b, k, m", "b, k, n", "m, n"], "3 i8, 3 i8, 2 i32"),
        ("contract", "k, m, l, n", ["l, m, k", "k, n, l", "n, m"], "3 i8, 3 i8, 2 i32"),
    ] {
        let maps = maps.map(|results| format!("affine_map<({loops}) -> ({results})>")).join(", ");
        // MLIR 22 leaves the cast out of the body of this one, though it has the attribute.
        let cast = if name == "batch_reduce_matmul" { "cast_signed" } else { "cast_unsigned" };
        cases.push(Case::new(format!("{name} indexing_maps = [{maps}] {{cast = #linalg.type_fn<{cast}>}}"), types));
    }
    agree_with_mlir(&cases);
}

const CONVOLUTIONS: &str = "1d_nwc_wcf 1d_ncw_fcw 2d_nhwc_hwcf 2d_nhwc_fhwc 2d_nchw_fchw 2d_ngchw_fgchw 2d_ngchw_gfchw
    2d_nhwgc_gfhwc 3d_ndhwc_dhwcf 3d_ncdhw_fcdhw 2d_nhwc_hwcf_q 2d_nhwc_fhwc_q 2d_nchw_fchw_q 2d_ngchw_gfchw_q
    2d_nhwgc_gfhwc_q 3d_ndhwc_dhwcf_q";

const DEPTHWISE: &str = "1d_nwc_wc 1d_ncw_cw 1d_nwc_wcm 2d_nhwc_hwc 2d_nchw_chw 2d_nhwc_hwcm 2d_nhwc_hwc_q
    2d_nhwc_hwcm_q 3d_ndhwc_dhwc 3d_ncdhw_cdhw 3d_ndhwc_dhwcm";

const POOLINGS: &str = "nwc_sum nwc_max nwc_min nwc_max_unsigned nwc_min_unsigned ncw_sum ncw_max nhwc_sum nhwc_max
    nhwc_min nhwc_max_unsigned nhwc_min_unsigned nchw_sum nchw_max ndhwc_sum ndhwc_max ndhwc_min";

/// With default strides and dilations, with a splat of them, and with ones that all differ.
fn with_windows(name: &str, windows: usize, types: &str) -> [Case; 3] {
    let list = |numbers: [u32; 3]| format!("dense<{:?}> : tensor<{windows}xi64>", &numbers[..windows]);
    let distinct = format!("{{strides = {}, dilations = {}}}", list([2, 1, 3]), list([4, 5, 6]));
    let splat = format!("{{dilations = dense<2> : vector<{windows}xi64>}}");
    ["", &splat, &distinct].map(|attributes| Case::new(format!("{name} {attributes}"), types))
}

#[test]
fn convolutions_and_poolings() {
    let mut cases = Vec::new();
    for (family, names) in [("conv", CONVOLUTIONS), ("depthwise_conv", DEPTHWISE)] {
        for name in names.split_whitespace() {
            // A name gives the layouts of the input and the filter. A multiplier `m` adds a dimension to the output.
            let parts: Vec<_> = name.split('_').collect();
            let (input, filter) = (parts[1].len(), parts[2].len());
            let output = input + usize::from(parts[2].ends_with('m'));
            let zero_points = if name.ends_with("_q") { "i32, i16, " } else { "" };
            let types = format!("{input} i8, {filter} i16, {zero_points}{output} i32");
            cases.extend(with_windows(&format!("{family}_{name}"), name[..1].parse().unwrap(), &types));
        }
    }
    for name in POOLINGS.split_whitespace() {
        let rank = name.find('_').unwrap();
        let [narrow, wide] = if name.ends_with("unsigned") || rank == 3 { ["i8", "i32"] } else { ["f16", "f32"] };
        let types = format!("{rank} {narrow}, {} f32, {rank} {wide}", rank - 2);
        cases.extend(with_windows(&format!("pooling_{name}"), rank - 2, &types));
    }
    agree_with_mlir(&cases);
}

#[test]
fn operations_with_dimensions_or_a_body() {
    let body = "(%a: f32, %b: f32) { %c = arith.divf %a, %b : f32 linalg.yield %c : f32 }";
    agree_with_mlir(&[
        Case::new("transpose", "4 i8, 4 i8").ending_in("permutation = [2, 0, 3, 1]"),
        Case::new("broadcast", "2 i8, 4 i8").ending_in("dimensions = [0, 2]"),
        Case::new("broadcast", "0 i8, 1 i8").ending_in("dimensions = [0]"),
        Case::new("reduce { arith.subf }", "3 f32, 1 f32").ending_in("dimensions = [0, 2]"),
        Case::new("reduce", "2 f32, 1 f32").ending_in(&format!("dimensions = [1] {body}")),
        Case::new("map { arith.subf {fastmath = #arith.fastmath<nnan>} }", "2 f32, 2 f32, 2 f32").ending_in(" "),
        Case::new("map { arith.cmpi {predicate = 2 : i64} }", "1 i8, 1 i8, 1 i1").ending_in(" "),
        Case::new("map", "2 f32, 2 f32").ending_in(body),
    ]);
}

/// What a body yields, with each value's definition in place of its name, so that their order does not matter.
fn yielded_expression(text: &str) -> String {
    let definitions: HashMap<_, _> = text.lines().filter_map(|line| line.trim().split_once(" = ")).collect();
    fn expand(words: &str, definitions: &HashMap<&str, &str>) -> String {
        let word =
            |word| definitions.get(word).map_or(format!("{word} "), |&own| format!("({})", expand(own, definitions)));
        words.split([' ', ',']).map(word).collect()
    }
    expand(text.lines().find(|line| line.contains("linalg.yield")).unwrap(), &definitions)
}

#[test]
fn random_numbers() {
    let source = Case::new("fill_rng_2d", "f64, f64, i32, 2 f32").function(0, "tensor");
    let flags = ["--linalg-generalize-named-ops", "--canonicalize"];
    let [ours, theirs] = [printed(&source), source].map(|text| yielded_expression(&mlir_opt(&flags, &text)));
    assert!(ours == theirs && ours.contains("linalg.index 1"), "{ours}\n{theirs}");
}

#[test]
fn the_spellings_of_other_versions() {
    let maps = |results: [&str; 3]| results.map(|results| format!("affine_map<(m, n, k) -> ({results})>")).join(", ");
    let matmul = |results| Case::new(format!("matmul indexing_maps = [{}]", maps(results)), "2 i8, 2 i8, 2 i32");
    let map =
        |arguments| Case::new("map", "1 f32, 1 f32").ending_in(&format!("({arguments}) {{ linalg.yield %a : f32 }}"));
    let mut pairs = vec![
        (Case::new("matmul_transpose_a", "2 i8, 2 i8, 2 i32"), matmul(["k, m", "k, n", "m, n"])),
        (Case::new("matmul_transpose_b", "2 i8, 2 i8, 2 i32"), matmul(["m, k", "n, k", "m, n"])),
        (Case::new("elementwise <add>", "1 i8, 1 i8, 1 i8"), Case::new("add", "1 i8, 1 i8, 1 i8")),
        (map("%a: f32"), map("%a: f32, %b: f32")),
    ];
    for (name, maps) in [("a", ["b, k, m", "b, k, n", "b, m, n"]), ("b", ["b, m, k", "b, n, k", "b, m, n"])] {
        let maps = maps.map(|results| format!("affine_map<(b, m, n, k) -> ({results})>")).join(", ");
        let [older, current] =
            [format!("batch_matmul_transpose_{name}"), format!("batch_matmul indexing_maps = [{maps}]")];
        pairs.push((Case::new(older, "3 i8, 3 i8, 3 i32"), Case::new(current, "3 i8, 3 i8, 3 i32")));
    }
    for name in "sin cos tan acos acosh asin asinh atan atanh log10 log1p log2".split(' ') {
        let payload = Case::new(format!("map {{ math.{name} }}"), "1 f32, 1 f32").ending_in(" ");
        pairs.push((Case::new(format!("elementwise <{name}>"), "1 f32, 1 f32"), payload));
    }
    let (other, current): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let source = source_of(&other);
    assert_same(&printed(&source), &printed(&source_of(&current)), &source);
}

/// Each operation with the end of what is said about it.
const REFUSED: &[(&str, &str)] = &[
    (
        "linalg.matmul ins(%a, %a : tensor<4x6xf32>, tensor<4x6xf32>) outs(%a : tensor<4x6xf32>) -> tensor<4x6xf32>",
        "`linalg.matmul` expects size 6 in dimension 0 of operand 1, as in operand 0, found 4",
    ),
    (
        "linalg.conv_1d ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>",
        "`linalg.conv_1d` reaches index 6 in dimension 0 of operand 0, whose size is 4",
    ),
    (
        "linalg.dot ins(%a, %v : tensor<4x6xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>",
        "`linalg.dot` expects rank 1 for operand 0, found `tensor<4x6xf32>`",
    ),
    (
        "linalg.add ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>",
        "expects 2 in `ins` and 1 in `outs`",
    ),
    ("linalg.exp ins(%i : tensor<4xi32>) outs(%i : tensor<4xi32>) -> tensor<4xi32>", "does not work on `i32`"),
    (
        "linalg.add ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>",
        "cannot combine `f32` with `i32`",
    ),
    ("linalg.copy ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>)", "expects 1 result, found 0"),
    ("linalg.copy ins(%v : tensor<4xf32>) outs(%m : memref<4xf32>)", "cannot mix tensors and memrefs"),
    (
        "linalg.transpose ins(%a : tensor<4x6xf32>) outs(%a : tensor<4x6xf32>) permutation = [1, 1]",
        "as its `permutation`",
    ),
    ("linalg.reduce { arith.addf } ins(%a : tensor<4x6xf32>) outs(%v : tensor<4xf32>) dimensions = [0]", "found 4"),
    ("linalg.reduce { arith.addf } outs(%v : tensor<4xf32>) dimensions = [0]", "the wrong number of `outs`"),
    ("linalg.index 0 : index", "must be directly in the body of a `linalg` operation"),
    ("linalg.softmax dimension(1) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "but there are only 1"),
    (
        "linalg.pack %v inner_dims_pos = [0] inner_tiles = [6] into %a : tensor<4xf32> -> tensor<4x6xf32>",
        "expects the shape [1, 6] as operand 1, found `tensor<4x6xf32>`",
    ),
    (
        "tensor.extract_slice %v[2] [2] [2] : tensor<4xf32> to tensor<2xf32>",
        "reaches index 4 of dimension 0, whose size is 4",
    ),
    (
        "tensor.extract_slice %v[0] [2] [1] : tensor<4xf32> to tensor<3xf32>",
        "the shape [2] as result 0, found `tensor<3xf32>`",
    ),
    ("tensor.collapse_shape %a [[0, 1]] : tensor<4x6xf32> into tensor<25xf32>", "the sizes of the collapsed tensor"),
    ("tensor.cast %v : tensor<4xf32> to tensor<5xf32>", "the shape [4] as result 0, found `tensor<5xf32>`"),
    (
        "tensor.concat dim(0) %v, %v : (tensor<4xf32>, tensor<4xf32>) -> tensor<9xf32>",
        "joins 8 elements along dimension 0, but its result has 9",
    ),
    ("tensor.empty() : tensor<?xf32>", "expects 1 operand, found 0"),
    ("affine.parallel (%x) = (0) to (4) reduce (\"addf\") {}", "expects 0 reductions, found 1"),
];

#[test]
fn what_disagrees_is_refused_at_its_place() {
    for (operation, expected) in REFUSED {
        let source = format!(
            "func.func @f(%a: tensor<4x6xf32>, %v: tensor<4xf32>, %i: tensor<4xi32>, %m: memref<4xf32>) {{\n{operation}\nreturn }}"
        );
        assert!(llvm("mlir-opt", &[], &source).is_err(), "mlir-opt reads {operation}");
        let (mut context, mut options) = (Context::default(), Options::default());
        (options.entry, options.workgroup_size) = (Entry::Named("f"), Some([1; 3]));
        assert_eq!(context.compile(source.as_bytes(), &options).err(), Some(Error::Invalid), "{operation}");
        let (message, line) = (context.diagnostic().message(), context.diagnostic().location().unwrap().line);
        assert!(line == 2 && message.ends_with(expected), "{operation}\nline {line}: {message}");
    }
}
