//! The optimiser, text in and text out: each `tests/passes/NAME.mlir` must become `NAME.out`.
//!
//! `SPVLOWER_BLESS=1 cargo test --lib pass_tests` rewrites the outputs. The conformance suite runs what the passes make.

use super::{Context, pipeline};
use crate::passes::{Scratch, Setting};
use crate::{Options, Program};
use allocator_api2::alloc::Global;
use std::string::{String, ToString};
use std::{env, fs, vec::Vec};

fn optimized(source: &str) -> String {
    let mut context = Context::new(&Global);
    let program = context.parse_in_place(source.as_bytes()).unwrap();
    assert!(program.ir.functions.iter().all(|function| function.defect.is_none()), "a function has a defect");
    let before = context.print(&program).unwrap().to_string();

    let (mut scratch, mut result) = (Scratch::new(context.lease.heap()), Program::new(&context.lease));
    let setting = Setting { options: &Options::default(), limits: &context.limits, reporter: &context.reporter };
    let done = pipeline::optimize(&program.ir, setting, &mut scratch).and_then(|ir| result.ir.copy_from(ir));
    assert!(context.conclude_in(done, &program).is_ok(), "{}", context.diagnostic().message());
    assert_eq!(context.print(&program).unwrap(), before, "the caller's program has changed");
    result.source = program.source;
    context.print(&result).unwrap().trim_start().to_string()
}

#[test]
fn each_input_becomes_its_output() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes")).unwrap();
    let inputs: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "mlir").collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let (found, output) = (optimized(&fs::read_to_string(&input).unwrap()), input.with_extension("out"));
        if env::var_os("SPVLOWER_BLESS").is_some() {
            fs::write(&output, &found).unwrap();
        }
        assert!(fs::read_to_string(&output).unwrap() == found, "{} becomes:\n{found}", input.display());
    }
}
