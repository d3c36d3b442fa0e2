//! Any bytes, as the source of `compile`, `--emit mlir` and `opt`. A module that comes out must be valid.
#![no_main]

mod check;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spvlower_conformance::{Class, Editor};
use spvlower_core::{BoolBits, Context, IndexBits, Options, Scalars};

const CLASSES: [&str; 8] = ["bare", "storage", "arithmetic", "full", "latest", "bfloat", "buffer-block", "opencl"];

fuzz_target!(|source: &[u8]| {
    // The length picks the options, so that a file test is an input as it is.
    let mut choices = fastrand::Rng::with_seed(source.len() as u64);
    let class = Class::named(choices.choice(CLASSES).unwrap()).unwrap();
    let mut context = Context::default();
    context.limits.expansion = 1 << 14;
    let target = context.target(&class.target()).unwrap();
    let mut options = Options::default();
    options.target = Some(&target);
    match choices.u32(..8) {
        0 => options.bool_bits = BoolBits::One,
        1 => options.index_bits = IndexBits::SixtyFour,
        2 => options.scalars = Scalars::Uniform,
        3 => options.scalars = Scalars::Buffer,
        4 => drop(context.compile_to_mlir(source, &options)),
        5 => drop(context.opt(source, ["-convert-gpu-to-spirv"], &mut |_| {})),
        _ => {}
    }
    check::compile(&mut context, source, &options, class);
});

// Half of the mutations are of tokens, since few of those of bytes get past the parser.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    static EDITOR: LazyLock<Editor> = LazyLock::new(Editor::default);
    let random = &mut fastrand::Rng::with_seed(seed.into());
    let edited = str::from_utf8(&data[..size]).ok().filter(|_| random.bool()).map(|text| EDITOR.edit(text, random));
    match edited {
        Some(text) if text.len() <= most => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => fuzzer_mutate(data, size, most),
    }
});
