//! `opt` on the files under `opt/`, whose output `mlir-opt` verifies and `FileCheck` matches.
//!
//! `// flags:` gives the flags, and each `// remark: LINE:COLUMN: TEXT` one of the remarks, in order.

use std::fs;

use spvlower_conformance::{kernels, llvm};
use spvlower_core::{Context, Error};

fn directives<'s>(source: &'s str, name: &str) -> impl Iterator<Item = &'s str> {
    source.lines().filter_map(move |line| line.trim().strip_prefix("// ")?.strip_prefix(name)?.strip_prefix(": "))
}

#[test]
fn files() {
    let paths: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/opt")).unwrap().flatten().collect();
    assert!(!paths.is_empty());
    for path in paths.iter().map(|entry| entry.path().display().to_string()) {
        let source = fs::read_to_string(&path).unwrap();
        let flags = directives(&source, "flags").flat_map(|flags| flags.split(' '));
        let (mut context, mut remarks) = (Context::default(), Vec::new());
        let text = context.opt(source.as_bytes(), flags, &mut |remark| {
            let place = remark.location().map(|at| format!("{}:{}", at.line, at.column));
            remarks.push((place.unwrap_or_default(), remark.message().to_owned()));
        });
        let text = String::from_utf8(text.unwrap().to_vec()).unwrap();
        let expected: Vec<_> = directives(&source, "remark").flat_map(|remark| remark.split_once(": ")).collect();
        let agree = remarks.iter().zip(&expected).all(|(got, (place, text))| got.0 == *place && got.1.contains(text));
        assert!(agree && remarks.len() == expected.len(), "{path}: {remarks:?}");
        llvm("mlir-opt", &["-allow-unregistered-dialect", "-split-input-file"], &text)
            .and_then(|_| llvm("FileCheck", &[&path, "--input-file"], &text))
            .unwrap_or_else(|error| panic!("{path}: {error}"));
    }
}

/// Without a target, MLIR's rules store narrow types in arrays that the default rules never make.
#[test]
fn every_kernel_is_converted_or_left_with_a_remark() {
    let (mut context, kernels, mut converted) = (Context::default(), kernels(), Vec::new());
    for kernel in &kernels {
        let mut has_remark = false;
        let text = context.opt(kernel.source.as_bytes(), ["-convert-gpu-to-spirv"], &mut |remark| {
            assert!(!remark.message().contains("opcode"), "{}: {}", kernel.name, remark.message());
            has_remark = true;
        });
        let text = text.unwrap_or_else(|error| panic!("{}: {error}", kernel.name));
        // The output keeps the source's module, and MLIR 22 refuses this attribute on a loop.
        if !has_remark && !kernel.source.contains("spirv.loop_control") {
            converted.push(String::from_utf8(text.to_vec()).unwrap());
        }
    }
    assert!(converted.len() > kernels.len() / 4, "{} of {} were converted", converted.len(), kernels.len());
    llvm("mlir-opt", &["-allow-unregistered-dialect", "-split-input-file"], &converted.join("\n// -----\n")).unwrap();
}

#[test]
fn a_wrong_flag_is_named() {
    let mut context = Context::default();
    for (flag, cause) in [
        ("-cse", "unknown flag `-cse`"),
        ("-convert-linalg-to-spirv", "unknown flag"),
        ("convert-func-to-spirv", "expected a flag"),
        ("-convert-func-to-spirv=fast", "no option `fast`"),
        ("-convert-func-to-spirv=use-64bit-index=maybe", "cannot be `maybe`"),
        ("-map-memref-spirv-storage-class=client-api=metal", "cannot be `metal`"),
    ] {
        assert_eq!(context.opt(b"", [flag], &mut |_| {}), Err(Error::Usage));
        assert!(context.diagnostic().message().contains(cause), "{}", context.diagnostic().message());
    }
}

#[test]
fn an_error_in_a_later_part_has_its_place_in_the_file() {
    let (mut context, source) = (Context::default(), b"module {}\n// -----\n\n  module {");
    assert_eq!(context.opt(source, ["-split-input-file"], &mut |_| {}), Err(Error::Syntax));
    assert_eq!(context.diagnostic().location().map(|at| (at.line, at.column)), Some((4, 10)));
}

#[test]
fn pasted_spaces_and_line_ends_change_nothing() {
    let plain = "func.func @f(%a: i64) {\n  return\n}\nfunc.func @g(%a: i8) {\n  return\n}\n";
    let pasted = format!("\u{feff}{}", plain.replace('\n', "\r\n").replace(' ', "\u{a0}"));
    let mut context = Context::default();
    let mut convert =
        |source: &str| context.opt(source.as_bytes(), ["-convert-func-to-spirv"], &mut |_| {}).map(<[u8]>::to_vec);
    assert_eq!(convert(&pasted).unwrap(), convert(plain).unwrap());
}
