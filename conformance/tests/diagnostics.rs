//! A snapshot of each kind of refusal that input can get before it is lowered.

use spvlower_core::{Context, Options};

/// Bodies of a kernel whose arguments are `%m: memref<4x?xf32>`, `%i: index`, `%f: f32` and `%v: vector<4xf32>`.
const BODIES: &[(&str, &str)] = &[
    ("missing token", "%x = memref.load %m[%i, %i] memref<4x?xf32>"),
    ("unknown type", "%x = arith.addf %f, %f : float"),
    ("unclosed string", "gpu.printf \"x"),
    ("misspelt operation", "%x = arith.adf %f, %f : f32"),
    ("operation that a pass removes", "linalg.fill ins(%f : f32) outs(%m : memref<4x?xf32>)"),
    ("hostile name", "\"a.\u{1b}[2J\"() : () -> ()"),
    ("misspelt value", "%total = arith.addf %f, %f : f32\n%x = arith.negf %totl : f32"),
    ("value defined twice", "%f = arith.constant 1.0 : f32"),
    ("result number", "%x:2 = math.sincos %f : f32\n%y = arith.negf %x#2 : f32"),
    ("number of names", "%x, %y = arith.negf %f : f32"),
    ("written type", "%x = arith.addi %i, %f : index"),
    ("operand type", "%k = arith.constant 0 : i32\n%x = memref.load %m[%i, %k] : memref<4x?xf32>"),
    ("operand count", "%x = memref.load %m[%i] : memref<4x?xf32>"),
    ("domain", "%x = arith.addi %f, %f : f32"),
    ("cast", "%x = arith.extf %f : f32 to f16"),
    ("enumerant", "%x = arith.cmpi lt, %i, %i : index"),
    ("missing attribute", "%x = \"arith.cmpi\"(%i, %i) : (index, index) -> i1"),
    ("number out of range", "%x = arith.constant 256 : i8"),
    ("integer for a float", "%x = arith.constant 1 : f32"),
    ("dense shape", "%x = arith.constant dense<[1, 2, 3]> : vector<2xi32>"),
    ("position", "%x = vector.extract %v[4] : f32 from vector<4xf32>"),
    ("result shape", "%x = vector.interleave %v, %v : vector<4xf32> -> vector<6xf32>"),
    ("view", "%x = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x?xf32> to memref<2x3xf32>"),
    ("not affine", "%x = affine.apply affine_map<(d) -> (d * d)>(%i)"),
    ("unknown alias", "%x = affine.apply #map(%i)"),
    ("type that nothing lowers", "%x = vector.broadcast %f : f32 to vector<[4]xf32>"),
    ("yield", "%x = scf.execute_region -> index {\n  scf.yield %f : f32\n}"),
    ("terminator", "func.return\n^next:"),
    ("misspelt block", "cf.br ^exot\n^exit:"),
    ("block arguments", "cf.br ^exit\n^exit(%x: f32):"),
    ("dominance", "%x = arith.negf %y : f32\n%y = arith.negf %f : f32"),
    ("unknown function", "func.call @helpr(%f) : (f32) -> ()"),
    ("call", "func.call @helper(%i) : (index) -> ()"),
    ("fault in a callee", "func.call @faulty() : () -> ()"),
    ("limit", "%x = vector.broadcast %f : f32 to vector<100000xf32>"),
];

const FILES: &[(&str, &[u8])] = &[
    ("not MLIR", b"#version 450\nvoid main() {}"),
    ("misspelt structure", b"gpu.module @m {\n  gpu.fun @main() kernel {\n    gpu.return\n  }\n}"),
    ("unclosed module", b"gpu.module @m {\n  gpu.func @main() kernel {\n    gpu.return\n  }\n"),
    ("signature", b"gpu.module @m {\n  gpu.func @main(%x f32) kernel {\n    gpu.return\n  }\n}"),
    ("symbol defined twice", b"gpu.func @k() kernel { gpu.return }\ngpu.func @k() kernel { gpu.return }"),
    ("target", b"module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v2.0, [], []>>} {}"),
    ("colour codes", b"\x1b[1mgpu.module"),
    ("bytecode", b"ML\xefR\x0d"),
    ("SPIR-V", b"\x03\x02\x23\x07"),
    ("UTF-16", b"\xff\xfeg\0p\0u\0"),
];

fn kernel(body: &str) -> String {
    format!(
        "func.func @helper(%x: f32) {{ return }}\n\
         func.func @faulty() {{ test.unknown }}\n\
         gpu.func @main(%m: memref<4x?xf32>, %i: index, %f: f32, %v: vector<4xf32>) kernel\n\
         attributes {{known_block_size = [1, 1, 1]}} {{\n{body}\ngpu.return\n}}\n"
    )
}

#[test]
fn each_kind_of_refusal() {
    let (mut context, mut report) = (Context::default(), Vec::new());
    let mut record = |name: &str, context: &Context| {
        report.extend(format!("\n== {name}: {}\n", context.diagnostic().error()).bytes());
        context.diagnostic().render("in.mlir", &mut |text| report.extend(text));
    };
    let bodies = BODIES.iter().map(|&(name, body)| (name, kernel(body).into_bytes()));
    for (name, source) in bodies.chain(FILES.iter().map(|&(name, source)| (name, source.to_vec()))) {
        assert!(context.compile(&source, &Options::default()).is_err(), "{name}");
        record(name, &context);
    }
    context.target("andriod-2022").unwrap_err();
    record("misspelt preset", &context);
    insta::assert_snapshot!(String::from_utf8(report).unwrap());
}
