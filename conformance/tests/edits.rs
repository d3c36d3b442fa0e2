//! Edits of one token in the file tests. Each must end in a valid module or in an error with a message.
//!
//! `EDITS=10000 cargo test -p spvlower-conformance --test edits` is the long run. `FIRST_EDIT` starts elsewhere.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use spvlower_conformance::{Class, Editor, Kernel, kernels, validate};
use spvlower_core::{Context, FixedBuffer};

/// Whether the kernel lowers. It is given less than 1 GiB, of which it touches only what it needs.
fn check(kernel: &Kernel, class: &Class, memory: &mut Vec<u8>, slowest: &mut Duration) -> Result<bool> {
    let buffer = FixedBuffer::new(memory.spare_capacity_mut());
    let mut context = Context::new(&buffer);
    let start = Instant::now();
    let words =
        kernel.with_options(class, |options| Ok(context.compile(kernel.source.as_bytes(), options)?.words().to_vec()));
    *slowest = start.elapsed().max(*slowest);
    match words {
        Ok(words) => validate(&words, class).map(|()| true),
        Err(spvlower_core::Error::OutOfMemory) => Err(anyhow!("out of memory")),
        Err(error) => {
            ensure!(
                context.diagnostic().error() == error && !context.diagnostic().message().is_empty(),
                "no diagnostic"
            );
            Ok(false)
        }
    }
}

#[test]
fn an_edit_gives_a_valid_module_or_an_error() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse::<u64>().unwrap());
    let (first, count) = (setting("FIRST_EDIT", 0), setting("EDITS", 1500));
    let (kernels, editor) = (kernels(), Editor::default());
    let (mut memory, mut lowered, mut failures) = (Vec::with_capacity(1 << 29), 0, 0);
    let mut slowest = Duration::ZERO;
    for seed in first..first + count {
        let random = &mut Rng::with_seed(seed);
        let original = random.choice(&kernels).unwrap();
        let class = random.choice(&original.classes).unwrap();
        let kernel = Kernel { source: editor.edit(&original.source, random), ..original.clone() };
        match catch_unwind(AssertUnwindSafe(|| check(&kernel, class, &mut memory, &mut slowest)))
            .unwrap_or(Err(anyhow!("a panic")))
        {
            Ok(is_lowered) => lowered += u64::from(is_lowered),
            Err(error) => {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("edit-{seed}.mlir"));
                fs::write(&path, &kernel.source).unwrap();
                println!("{}, from {} on {}: {error:#}", path.display(), kernel.name, class.name);
                failures += 1;
            }
        }
    }
    println!("{count} edits: {lowered} lowered, {failures} failed; the slowest lowering took {slowest:.0?}");
    assert_eq!(failures, 0);
    assert!(lowered > count / 10, "too few edits get past the parser to test the lowering");
}

#[test]
fn an_edit_gives_text_or_an_error_under_opt() {
    let flag_sets = [
        "-convert-arith-to-spirv -map-memref-spirv-storage-class",
        "-convert-std-to-spirv=use-64bit-index",
        "-convert-gpu-to-spirv -spirv-update-vce",
        "-convert-gpu-to-spirv -spirv-lower-abi-attrs -split-input-file",
        "-map-memref-spirv-storage-class",
    ];
    let own = [include_str!("../opt/functions.mlir"), include_str!("../opt/spaces.mlir")];
    let (kernels, editor, mut context) = (kernels(), Editor::default(), Context::default());
    let (count, mut printed) = (env::var("EDITS").map_or(1000, |value| value.parse().unwrap()), 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let original = own.get(random.usize(..6)).copied().unwrap_or(&random.choice(&kernels).unwrap().source);
        let (source, flags) = (editor.edit(original, random), random.choice(flag_sets).unwrap());
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            context.opt(source.as_bytes(), flags.split(' '), &mut |remark| assert_ne!(remark.message(), "")).map(drop)
        }));
        match outcome.unwrap_or_else(|_| panic!("seed {seed}, {flags}:\n{source}")) {
            Ok(()) => printed += 1,
            Err(error) => assert_eq!(context.diagnostic().error(), error, "seed {seed}"),
        }
    }
    assert!(printed > count / 2);
}
