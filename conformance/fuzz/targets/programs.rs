//! Well-formed programs. Each must give a valid module that computes what the interpreter does.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spvlower_conformance::oracle::Program;
use spvlower_conformance::{CLASSES, Checker};

fuzz_target!(|bytes: &[u8]| {
    let (program, class) = (Program::from_bytes(bytes), &CLASSES[bytes.len() % CLASSES.len()]);
    if let Err(error) = Checker::new(program.to_kernel("fuzzed")).check(class) {
        panic!("on {}: {error:#}\n{}", class.name, program.to_mlir());
    }
});
