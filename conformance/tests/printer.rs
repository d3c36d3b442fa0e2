//! What the printer writes, `mlir-opt` reads, and it lowers to the same bytes.

use spvlower_conformance::{Kernel, kernels, llvm, validate};
use spvlower_core::Context;

fn printed(source: &str, removes_dead_code: bool) -> String {
    let mut context = Context::default();
    let mut program = context.parse(source.as_bytes()).unwrap();
    if removes_dead_code {
        context.remove_dead_code(&mut program).unwrap();
    }
    context.print(&program).unwrap().to_string()
}

fn through_mlir(text: &str) -> anyhow::Result<String> {
    Ok(String::from_utf8(llvm("mlir-opt", &[], text)?)?)
}

#[test]
fn every_kernel_survives_printing() {
    let mut faults = Vec::new();
    for (n, kernel) in kernels().iter().enumerate() {
        let (class, text) = (kernel.classes[n % kernel.classes.len()], printed(&kernel.source, false));
        let expected = kernel.lower(class).unwrap();
        let mut compare = |route: &str, source: anyhow::Result<String>| match source
            .and_then(|source| Kernel { source, ..kernel.clone() }.lower(class))
        {
            Ok(words) if words == expected => {}
            Ok(_) => faults.push(format!("{} {route}: other bytes", kernel.name)),
            Err(error) => faults.push(format!("{} {route}: {error:#}", kernel.name)),
        };
        compare("through mlir-opt", through_mlir(&text));
        compare("as printed", Ok(text));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_operation_of_each_record_survives_printing() {
    let first = printed(include_str!("../../core/tests/inputs/forms.mlir"), false);
    let text = printed(&through_mlir(&first).unwrap(), false);
    let generic = llvm("mlir-opt", &["--mlir-print-op-generic"], &text).unwrap();
    let again = printed(&String::from_utf8(generic).unwrap(), false);
    let (again, text) = (through_mlir(&again).unwrap(), through_mlir(&text).unwrap());
    again.lines().zip(text.lines()).for_each(|(again, first)| assert_eq!(again, first));
    assert_eq!(again.len(), text.len());
}

#[test]
fn every_kernel_survives_rewriting() {
    for (n, kernel) in kernels().iter().enumerate() {
        // With a dead operation in it, the kernel's function is sure to be copied.
        let source = kernel.source.replace("gpu.return", "%unused_here = arith.constant 7 : i32\ngpu.return");
        let source = if kernel.source.matches("gpu.return").count() == 1 { source } else { kernel.source.clone() };
        let (class, text) = (kernel.classes[n % kernel.classes.len()], printed(&source, true));
        let without_names = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "");
        assert_eq!(without_names(&text), without_names(&printed(&kernel.source, true)), "{}", kernel.name);
        validate(&Kernel { source: text, ..kernel.clone() }.lower(class).unwrap(), class).unwrap();
    }
}
