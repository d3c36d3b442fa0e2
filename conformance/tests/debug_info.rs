//! `--debug-info` adds the source's names and lines, and changes nothing else.

use std::mem::MaybeUninit;

use spirv::Op;
use spvlower_conformance::{Class, Kernel, Outcome, kernels, llvm, validate};
use spvlower_core::{Context, Error, FixedBuffer, Input, Options, PlanOptions};

const DEBUG: [Op; 7] = [Op::String, Op::Source, Op::SourceContinued, Op::Name, Op::MemberName, Op::Line, Op::NoLine];
const BOUND: usize = 3;

fn instructions(words: &[u32]) -> impl Iterator<Item = (Op, &[u32])> {
    let mut rest = &words[5..];
    std::iter::from_fn(move || {
        let instruction = rest.split_off(..(*rest.first()? >> 16) as usize)?;
        Some((Op::from_u32(instruction[0] & 0xffff).unwrap(), &instruction[1..]))
    })
}

fn text(words: &[u32]) -> String {
    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let end = bytes.iter().position(|&byte| byte == 0).unwrap();
    assert!(end / 4 + 1 == words.len() && end <= 0xffff, "a string of {end} bytes is in {} words", words.len());
    bytes.truncate(end);
    String::from_utf8(bytes).unwrap()
}

/// The strings of the instructions of one kind, which follow so many other operands.
fn texts(words: &[u32], wanted: Op, skip: usize) -> Vec<String> {
    let found = instructions(words).filter(|&(op, operands)| op == wanted && operands.len() > skip);
    found.map(|(_, operands)| text(&operands[skip..])).collect()
}

/// `file:line:column` of each instruction of a kind, or nothing where it has no position.
fn positions(words: &[u32], wanted: Op) -> Vec<String> {
    let file = |id| instructions(words).find(|&(op, operands)| op == Op::String && operands[0] == id).unwrap().1;
    let (mut current, mut found) = (String::new(), Vec::new());
    for (op, operands) in instructions(words) {
        match op {
            Op::Line => current = format!("{}:{}:{}", text(&file(operands[0])[1..]), operands[1], operands[2]),
            Op::NoLine | Op::Label => current.clear(),
            _ if op == wanted => found.push(current.clone()),
            _ => {}
        }
    }
    found
}

/// The name of the result of each instruction of a kind that has one.
fn names_of(words: &[u32], wanted: Op) -> Vec<String> {
    let name = |id| instructions(words).find(|&(op, operands)| op == Op::Name && operands[0] == id);
    let named = instructions(words).filter(|&(op, _)| op == wanted).filter_map(|(_, operands)| name(operands[1]));
    named.map(|(_, operands)| text(&operands[1..])).collect()
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.debug_info = true;
    options
}

fn checked(words: &[u32]) -> Vec<u32> {
    validate(words, Class::named("modern").unwrap()).unwrap();
    words.to_vec()
}

fn compile(source: impl AsRef<[u8]>) -> Vec<u32> {
    let mut context = Context::default();
    match context.compile(source.as_ref(), &options()) {
        Ok(module) => checked(module.words()),
        Err(_) => panic!("{}", context.diagnostic().message()),
    }
}

#[test]
fn every_kernel_stays_valid_and_keeps_its_code() {
    let opencl = Class::named("opencl").unwrap();
    for (n, kernel) in kernels().iter().enumerate().filter(|(_, it)| !matches!(it.outcome, Outcome::Refused(_))) {
        let suits_opencl = kernel.is_portable() && !kernel.reports_assertions();
        let class = if n % 7 == 0 && suits_opencl { opencl } else { kernel.classes[n % kernel.classes.len()] };
        let flags = [kernel.flags.as_slice(), &["--debug-info".into()]].concat();
        let (plain, debug) = (kernel.lower(class).unwrap(), Kernel { flags, ..kernel.clone() }.lower(class).unwrap());
        validate(&debug, class).unwrap_or_else(|error| panic!("{} on {}: {error:#}", kernel.name, class.name));
        // The module's own strings, which `gpu.printf` needs, have the ids that they had.
        let is_added =
            |&(op, operands): &(Op, &[u32])| DEBUG.contains(&op) && (op != Op::String || operands[0] >= plain[BOUND]);
        let stripped = instructions(&debug).filter(|instruction| !is_added(instruction));
        assert!(stripped.eq(instructions(&plain)) && debug[..BOUND] == plain[..BOUND], "{} differs", kernel.name);
        assert!(positions(&debug, Op::Store).iter().all(|place| !place.is_empty()), "{} lacks a line", kernel.name);
        assert!(!names_of(&debug, Op::Function).is_empty(), "{} has no name", kernel.name);
    }
}

const SCALE: &str = r#"gpu.module @m {
  memref.global constant @table : memref<2xf32> = dense<[1.0, 2.0]>
  gpu.func @scale(%x: memref<?xf32>, %factor: f32, %seed: i64) kernel
      attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.thread_id x
    %n = gpu.grid_dim x
    %0 = memref.get_global @table : memref<2xf32>
    %1 = memref.load %0[%i] : memref<2xf32>
    %2 = arith.mulf %1, %factor : f32 loc("layer.weight"("model.py":12:3))
    %sum = scf.for %k = %i to %n step %n iter_args(%partial = %2) -> f32 {
      %next = arith.addf %partial, %1 : f32
      scf.yield %next : f32
    }
    %less = arith.subf %sum, %1 : f32
    memref.store %less, %x[%i] : memref<?xf32>
    gpu.return
  }
}
"#;

#[test]
fn names_and_lines_come_from_the_text_and_its_locs() {
    let words = compile(SCALE);
    assert_eq!(names_of(&words, Op::Function), ["scale"]);
    assert_eq!(names_of(&words, Op::Variable), ["arguments", "table", "x"]);
    assert_eq!(names_of(&words, Op::Load), ["factor", "v1"]);
    assert_eq!(names_of(&words, Op::FMul), ["layer.weight"]);
    assert_eq!(names_of(&words, Op::Phi), ["partial"]);
    assert_eq!(texts(&words, Op::MemberName, 2), ["x_size0", "factor", "seed_low", "seed_high"]);
    assert_eq!(positions(&words, Op::FMul), ["model.py:12:3"]);
    assert_eq!(positions(&words, Op::FAdd), ["spvlower-input.mlir:11:15"]);
    assert_eq!(positions(&words, Op::FSub), ["spvlower-input.mlir:14:13"]);
}

#[test]
fn the_text_is_included_however_it_was_saved() {
    let long = format!("{SCALE}// {}\n", "é€".repeat(40_000));
    let words = compile(&long);
    assert_eq!([texts(&words, Op::Source, 3), texts(&words, Op::SourceContinued, 0)].concat().concat(), long);
    assert!(compile(format!("\u{feff}{}", long.replace('\n', "\r\n"))) == words);
    assert!(compile(long.replace('\n', "\r")) == words);
    let huge = compile(format!("// {}\n{SCALE}", "x".repeat(1 << 20)));
    assert!(texts(&huge, Op::Source, 3).is_empty());
    assert_eq!(positions(&huge, Op::FSub), ["spvlower-input.mlir:15:13"]);
}

#[test]
fn odd_names_stay_text() {
    let long = "€".repeat(30_000);
    for (written, expected) in
        [(r#"a \"b\" {} 層"#, "a \"b\" {} 層"), (r"nul\00byte\FF.", "nul\u{fffd}byte\u{fffd}."), (&long, &long[..1023])]
    {
        let words = compile(SCALE.replace("layer.weight", written).replace("model.py", written));
        assert_eq!(names_of(&words, Op::FMul), [expected]);
        assert_eq!(positions(&words, Op::FMul), [format!("{expected}:12:3")]);
    }
}

#[test]
fn kernels_that_share_a_block_keep_the_names_that_they_agree_on() {
    let kernel = |name: &str| {
        format!(
            "gpu.func @{name}(%x: memref<?xf32>, %{name}: f32) kernel attributes {{known_block_size = [1, 1, 1]}} {{
               affine.store %{name}, %x[0] : memref<?xf32>
               gpu.return }}"
        )
    };
    assert_eq!(texts(&compile(kernel("one") + &kernel("other")), Op::MemberName, 2), ["x_size0"]);
}

#[test]
fn bytecode_gives_its_locs() {
    let source = SCALE.replace("%factor: f32", "%factor: f32 loc(\"gain\")");
    let words = compile(llvm("mlir-opt", &["--emit-bytecode"], &source).unwrap());
    assert_eq!(names_of(&words, Op::Variable), ["arguments", "table", "arg0"]);
    assert_eq!(names_of(&words, Op::FMul), ["layer.weight"]);
    assert_eq!(texts(&words, Op::MemberName, 2)[..2], ["arg0_size0", "gain"]);
    assert_eq!(positions(&words, Op::FMul), ["model.py:12:3"]);
    assert_eq!(positions(&words, Op::FSub), ["<stdin>:14:13"]);
    assert!(texts(&words, Op::Source, 3).is_empty());
}

#[test]
fn the_builder_gives_its_locations() -> Result<(), Error> {
    let cx = &mut Context::default();
    let mut b = cx.builder();
    let [real, buffer] = ["f32", "memref<f32>"].map(|ty| b.ty(cx, ty).unwrap());
    let x = b.kernel(cx, "main", &[buffer], "{known_block_size = [1, 1, 1]}")?[0];
    let old = b.operation(cx, "memref.load", &[x], &[real], "")?[0];
    b.location(cx, "model.py", 7, 2)?;
    let square = b.operation(cx, "arith.mulf", &[old, old], &[real], "")?[0];
    b.location(cx, "", 0, 0)?;
    b.operation(cx, "memref.store", &[square, x], &[], "")?;
    b.operation(cx, "gpu.return", &[], &[], "")?;
    b.end(cx)?;
    let program = b.finish(cx)?;
    let words = checked(cx.lower(&program, &options())?.words());
    assert_eq!(names_of(&words, Op::Variable), ["arg0"]);
    assert_eq!([Op::Load, Op::FMul, Op::Store].map(|op| positions(&words, op)).concat(), ["", "model.py:7:2", ""]);
    Ok(())
}

#[test]
fn the_kernels_of_a_plan_point_into_the_program() -> Result<(), Error> {
    let source = r#"func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %0 = arith.mulf %x, %x : tensor<64xf32> loc("square"("model.py":4:1))
  %1 = arith.subf %0, %x : tensor<64xf32>
  return %1 : tensor<64xf32>
}"#;
    let (mut context, inputs, mut planning) = (Context::default(), [Input::new(&[64], None)], PlanOptions::default());
    (planning.compile, planning.inputs) = (options(), &inputs);
    let program = context.parse(source.as_bytes())?;
    let plan = context.plan(&program, &planning)?;
    let words = checked(plan.modules().next().unwrap().words());
    assert_eq!(names_of(&words, Op::FMul), ["square"]);
    assert_eq!(positions(&words, Op::FMul), ["model.py:4:1"]);
    assert_eq!(positions(&words, Op::FSub), ["spvlower-input.mlir:3:8"]);
    Ok(())
}

#[test]
fn dialect_text_refuses_it() {
    let source = b"gpu.func @main() kernel attributes {known_block_size = [1, 1, 1]} { gpu.return }";
    let mut context = Context::default();
    assert_eq!(context.compile_to_mlir(source, &options()).err(), Some(Error::Usage));
    assert!(context.diagnostic().help().unwrap().contains("--debug-info"));
    assert!(context.compile_to_mlir(source, &Options::default()).is_ok());
}

#[test]
fn too_little_memory_is_an_error_and_drops_no_name() {
    let expected = compile(SCALE);
    let attempt = |bytes: usize| {
        let mut memory = vec![MaybeUninit::uninit(); bytes];
        let buffer = FixedBuffer::new(&mut memory);
        Context::new(&buffer).compile(SCALE.as_bytes(), &options()).map(|module| module.words().to_vec())
    };
    let first = (0..).step_by(64).map(attempt).find(|outcome| *outcome != Err(Error::OutOfMemory));
    assert_eq!(first, Some(Ok(expected)));
}
