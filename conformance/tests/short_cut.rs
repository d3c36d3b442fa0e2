//! The parser's short cut for plain operations reads what the long way reads, and leaves it the same errors.
//!
//! The short cut wants single spaces and some hundred bytes to look ahead in. So a source is given once with a long
//! comment after it, and once with tabs for its spaces, which moves nothing.

use std::env;

use fastrand::Rng;
use spvlower_conformance::{Editor, kernels};
use spvlower_core::{Context, Options};

/// The module, or the diagnostic without what it quotes, where a tab would show.
fn outcome(source: &str, options: &Options) -> Result<Vec<u32>, String> {
    let mut context = Context::default();
    context.limits.expansion = 1 << 16;
    context.compile(source.as_bytes(), options).map(|module| module.words().to_vec()).map_err(|error| {
        let diagnostic = context.diagnostic();
        let places = [diagnostic.location(), diagnostic.note().map(|(_, place)| place)];
        let message: String = diagnostic.message().split('`').step_by(2).collect();
        format!("{error:?} at {:?}: {message}", places.map(|place| place.map(|place| (place.offset, place.length))))
    })
}

/// Whether the source lowers.
fn assert_read_alike(source: &str, options: &Options) -> bool {
    let spaced = format!("{source}\n//{}", "-".repeat(300));
    let tabbed = |line: &str| if line.contains('"') { line.to_owned() } else { line.replace(' ', "\t") };
    let short = outcome(&spaced, options);
    let long = outcome(&spaced.split_inclusive('\n').map(tabbed).collect::<String>(), options);
    assert!(short == long, "{:?} with spaces, {:?} with tabs:\n{source}", short.err(), long.err());
    short.is_ok()
}

/// A kernel in which `lines` define `%r`, an `i32`.
fn kernel(lines: &str) -> String {
    format!(
        "!word = i32
        !a_longer_alias = i32
        !row = memref<8xi32>
        gpu.module @kernels {{
          gpu.func @main(%m: memref<8xi32>, %one: memref<i32>, %a: i32, %b: i32, %c: i1) kernel
              attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
            %i = gpu.thread_id x
            %two:2 = arith.mulsi_extended %a, %b : i32
            {lines}
            memref.store %r, %m[%i] : memref<8xi32>
            gpu.return
          }}
        }}"
    )
}

#[test]
fn what_only_begins_plainly_is_read_whole() {
    let long_name = |len| format!("%{0} = arith.addi %a, %b : i32\n%r = arith.muli %{0}, %a : i32", "n".repeat(len));
    let constant =
        |value: &str, ty: &str| format!("%k = arith.constant {value} : {ty}\n%r = arith.extsi %k : {ty} to i32");
    let others = [
        "%r = arith.addi %two#1, %two#0 : i32",
        "%r = arith.addi %a, %b overflow<nsw> : i32",
        "%r = arith.addi %a, %b : i32 loc(unknown)",
        "%r = arith.addi %a, %b : i32\nloc(unknown)",
        "%r = arith.addi %a, %b : i32// no space",
        "%r = arith.addi %a, %b : !word",
        "%r = arith.addi %a, %b : !a_longer_alias",
        "%r = memref.load %m[%i] : !row",
        "%r = memref.load %one[] : memref<i32>",
        "%r = memref.load %m[%i] {nontemporal = true} : memref<8xi32>",
        "%j = gpu.thread_id x upper_bound 8\n%r = arith.index_cast %j : index to i32",
        "%j = gpu.thread_id x\nupper_bound 8\n%r = arith.index_cast %j : index to i32",
        "%j = gpu.thread_id z\n{note}\n%r = arith.index_cast %j : index to i32",
        "gpu.barrier\n{note}\n%r = arith.addi %a, %b : i32",
        "%r, %s = scf.if %c -> (i32, i32) {\nscf.yield %a, %b : i32, i32\n} else {\nscf.yield %b, %a : i32\n, i32\n}",
        "%r = arith.constant 0x10 : i32",
        "%r = arith.constant 2147483646 : i32",
        "%r = arith.constant 2147483647 : i32",
        "%r = arith.constant 4294967295 : i32",
        "%r = arith.constant 0000000000000000000007 : i32",
    ];
    let names = [6, 7, 8, 9, 30, 31, 32, 120, 300].map(long_name);
    let constants = [("127", "i8"), ("128", "i8"), ("255", "i8"), ("1", "i1"), ("65535", "i16")];
    let made = names.into_iter().chain(constants.map(|(value, ty)| constant(value, ty)));
    for lines in made.chain(others.map(str::to_owned)) {
        assert!(assert_read_alike(&kernel(&lines), &Options::default()), "{lines}");
    }
}

#[test]
fn a_fault_in_a_plain_operation_is_reported_alike() {
    for lines in [
        "%r = arith.addi %a, %b : i16",
        "%r = arith.addi %a, %c : i32",
        "%r = arith.addi %a : i32",
        "%r = arith.addi %a, %b, %a : i32",
        "%r = arith.addi %a, %unknown : i32",
        "%r = arith.addi %a, %r : i32",
        "%r = arith.addi %a, %b : i32x",
        "%r = arith.addi %a, %b : !word<4>",
        "%r = arith.addf %a, %b : i32",
        "%a = arith.addi %a, %b : i32",
        "%r = arith.extsi %a : i32 to i32",
        "%r = arith.constant 4294967296 : i32",
        "%r = arith.constant 1 : f32",
        "%r = memref.load %m[%a] : memref<8xi32>",
        "%r = memref.load %m[%i, %i] : memref<8xi32>",
        "%r = memref.load %a[%i] : i32",
        "%r = memref.store %a, %m[%i] : memref<8xi32>",
        "%r = gpu.barrier",
        "%r = gpu.thread_id xy",
        "%r = arith.addi %a, %b : i32\nmemref.store %c, %m[%i] : memref<8xi32>",
        "%r = arith.addi %a, %b : i32\ngpu.return\n%a : i32",
    ] {
        assert!(!assert_read_alike(&kernel(lines), &Options::default()), "{lines}");
    }
}

#[test]
fn edits_of_the_file_tests_are_read_alike() {
    let (kernels, editor) = (kernels(), Editor::default());
    let (count, mut lowered) = (env::var("EDITS").map_or(1500, |value| value.parse().unwrap()), 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let kernel = random.choice(&kernels).unwrap();
        let (class, source) = (random.choice(&kernel.classes).unwrap(), editor.edit(&kernel.source, random));
        lowered += u64::from(kernel.with_options(class, |options| assert_read_alike(&source, options)));
    }
    assert!(lowered > count / 10 && lowered < count * 9 / 10, "{lowered} of {count} lowered");
}
