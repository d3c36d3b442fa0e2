//! The file tests again, by way of `--emit mlir` and `mlir-translate`: they must compute the same values.
//!
//! `…@opt` goes by way of `opt -convert-gpu-to-spirv`, and leaves the interface to `mlir-opt`.

use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail, ensure};
use libtest_mimic::{Arguments, Trial};
use spvlower_conformance::{Class, Kernel, Outcome, kernels, llvm, serialize};
use spvlower_core::Context;

/// What the dialect cannot express, as the error says it, and when a test may meet that.
type Gap = (&'static str, fn(&Kernel, &Class) -> bool);

const GAPS: [Gap; 8] = [
    ("OpenCL's function", |_, class| class.name.starts_with("opencl")),
    ("BufferBlock", |_, class| class.name == "buffer-block"),
    ("a device address without Int64", |_, class| class.name == "addresses"),
    ("a storage image in Vulkan's memory model", |kernel, _| kernel.source.contains("mma_matrix")),
    ("FMAKHR", |_, class| class.name == "fused"),
    ("gpu.printf", |kernel, _| kernel.source.contains("gpu.printf")),
    ("the first active lane", |kernel, _| kernel.source.contains("first_active_lane")),
    ("an initialised variable in UniformConstant", |_, class| class.name.starts_with("opencl")),
];

const NOT_THROUGH_OPT: [&str; 11] = [
    // `opt` prints the plain instruction, which lavapipe gets wrong.
    "arith/extended_comparison",
    "arith/extended_lane_comparison",
    "arith/remainder",
    "math/integer_powers",
    // As in MLIR, a target that states no size has subgroups of 32.
    "gpu/narrow_subgroups",
    "gpu/wide_subgroups",
    // `mlir-opt` and `mlir-translate` make an invalid module of these interfaces.
    "access/uniform_lanes",
    "interface/uniform_memref",
    "interface/workgroup_argument",
    // No `gpu.module`, and resources, which cannot be put inside a `module`.
    "interface/explicit_bindings",
    "memref/tensor_constants",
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

/// The `spirv.module` for a kernel without options or push constants, if `opt` converts it.
fn converted(kernel: &Kernel, class: &Class) -> Option<String> {
    let Outcome::Computes(dispatch) = &kernel.outcome else { return None };
    let source = format!("module attributes {{spirv.target_env = {}}} {{\n{}\n}}", class.target(), kernel.source);
    let (mut context, mut is_whole) = (Context::default(), true);
    let text = context
        .opt(source.as_bytes(), ["-convert-gpu-to-spirv", "-spirv-update-vce"], &mut |_| is_whole = false)
        .ok()?;
    let is_plain = kernel.flags.is_empty() && dispatch.push.is_empty();
    (is_whole && is_plain && !NOT_THROUGH_OPT.contains(&&*kernel.name))
        .then(|| String::from_utf8_lossy(text).into_owned())
}

fn check_converted(kernel: &Kernel, class: &Class, text: &str) -> Result<()> {
    let lowered = String::from_utf8(llvm("mlir-opt", &["-spirv-lower-abi-attrs"], text)?)?;
    let module = lowered.find("  spirv.module").and_then(|start| lowered[start..].split_inclusive("\n  }").next());
    let Some(module) = module else { bail!("no spirv.module in {lowered}") };
    kernel.check_module(&serialize(module)?, class)
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for kernel in kernels() {
        let shared = Arc::new((kernel.clone(), Mutex::default()));
        if let Some(&class) = kernel.classes.iter().find(|class| class.name == "full")
            && let Some(text) = converted(&kernel, class)
        {
            let shared = Arc::clone(&shared);
            let check = move || check_converted(&shared.0, class, &text).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(format!("{}@opt", kernel.name), check));
        }
        // `storage` and `modern` have the types of these two between them.
        let is_typical = kernel.classes.iter().any(|class| class.name == "bare");
        let repeats = |class: &Class| is_typical && matches!(class.name, "arithmetic" | "full");
        let opencl = Class::named("opencl").filter(|_| kernel.is_portable() && !kernel.reports_assertions());
        for class in kernel.classes.iter().copied().filter(|class| !repeats(class)).chain(opencl) {
            let shared = Arc::clone(&shared);
            let check = move || check(&shared.0, class, &shared.1).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(format!("{}@{}", kernel.name, class.name), check));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
