//! However a file test is saved or printed, it gives the same bytes.

use spvlower_conformance::{Kernel, kernels, llvm};

fn assert_same_bytes(variant: &str, respell: impl Fn(&Kernel) -> Option<String>) {
    let (mut compared, mut differing) = (0, Vec::new());
    let kernels = kernels();
    for (n, kernel) in kernels.iter().enumerate() {
        let Some(source) = respell(kernel) else { continue };
        let class = kernel.classes[n % kernel.classes.len()];
        match (Kernel { source, ..kernel.clone() }).lower(class) {
            Ok(words) if words == kernel.lower(class).unwrap() => compared += 1,
            Ok(_) => differing.push(format!("{} on {}", kernel.name, class.name)),
            Err(error) => differing.push(format!("{}: {error:#}", kernel.name)),
        }
    }
    assert!(differing.is_empty(), "{variant}: {differing:#?}");
    assert!(compared * 10 > kernels.len() * 9, "{variant}: only {compared} of {} kernels were compared", kernels.len());
}

/// The kernel as `mlir-opt` prints it, unless it has older spellings that `mlir-opt` no longer reads.
fn printed(kernel: &Kernel, flags: &[&str]) -> Option<String> {
    llvm("mlir-opt", flags, &kernel.source).ok().map(|text| String::from_utf8(text).unwrap())
}

/// Replaces the spaces that are not inside strings.
fn with_spaces(source: &str, space: &str) -> String {
    let line = |line: &str| {
        let parts =
            line.split('"').enumerate().map(|(n, part)| part.replace(' ', if n % 2 == 0 { space } else { " " }));
        parts.collect::<Vec<_>>().join("\"")
    };
    source.split_inclusive('\n').map(line).collect()
}

#[test]
fn as_editors_and_browsers_save_it() {
    assert_same_bytes("byte-order mark and CRLF", |kernel| {
        Some(format!("\u{feff}{}", kernel.source.replace('\n', "\r\n")))
    });
    assert_same_bytes("CR", |kernel| Some(kernel.source.replace('\n', "\r")));
    assert_same_bytes("no last line break", |kernel| Some(kernel.source.trim_end().to_string()));
    assert_same_bytes("comments", |kernel| Some(kernel.source.replace('\n', " // } \" é\n\n")));
    for space in ["\t", "\u{a0}", " \u{202f} "] {
        assert_same_bytes(space, |kernel| Some(with_spaces(&kernel.source, space)));
    }
}

#[test]
fn in_the_generic_form() {
    let flags =
        ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-elementsattrs-with-hex-if-larger=1"];
    assert_same_bytes("generic", |kernel| printed(kernel, &flags));
}

#[test]
fn with_debug_locations() {
    assert_same_bytes("locations", |kernel| printed(kernel, &["--mlir-print-debuginfo"]));
}
