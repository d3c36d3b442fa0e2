//! The file tests again, by way of `--emit mlir` and `mlir-translate`: they must compute the same values.

use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail, ensure};
use libtest_mimic::{Arguments, Trial};
use spvlower_conformance::{Class, Kernel, kernels, serialize};
use spvlower_core::Context;

/// What the dialect cannot express, as the error says it, and when a test may meet that.
type Gap = (&'static str, fn(&Kernel, &Class) -> bool);

const GAPS: [Gap; 4] = [
    ("BufferBlock", |_, class| class.name == "buffer-block"),
    ("gpu.printf", |kernel, _| kernel.source.contains("gpu.printf")),
    ("the first active lane", |kernel, _| kernel.source.contains("first_active_lane")),
    ("an initialised variable in UniformConstant", |_, class| class.name.starts_with("opencl")),
];

/// Classes that give the same text share one run.
fn check(kernel: &Kernel, class: &Class, passed: &Mutex<Vec<String>>) -> Result<()> {
    let mut context = Context::default();
    let printed = kernel.with_options(class, |options| {
        context.compile_to_mlir(kernel.source.as_bytes(), options).map(|(text, _)| text.to_owned())
    });
    let Ok(text) = printed else {
        let message = context.diagnostic().message();
        let is_gap = GAPS.iter().any(|(what, applies)| message.contains(what) && applies(kernel, class));
        ensure!(is_gap && message.contains("cannot express"), "refused: {message}");
        return Ok(());
    };
    let Ok(mut passed) = passed.lock() else { bail!("another class of this kernel panicked") };
    if !passed.contains(&text) {
        kernel.check_module(&serialize(&text)?, class)?;
        passed.push(text);
    }
    Ok(())
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for kernel in kernels() {
        let shared = Arc::new((kernel.clone(), Mutex::default()));
        for class in kernel.classes {
            let shared = Arc::clone(&shared);
            let check = move || check(&shared.0, class, &shared.1).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(format!("{}@{}", kernel.name, class.name), check));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
