//! Edits of one token in the file tests. Each must end in a valid module or in an error with a message.
//!
//! `EDITS=10000 cargo test -p spvlower-conformance --test edits` is the long run. `FIRST_EDIT` starts elsewhere.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use spvlower_conformance::{Class, Kernel, kernels, validate};
use spvlower_core::{Context, FixedBuffer};

const NUMBERS: &str = "0 1 2 3 5 7 17 31 32 33 64 255 4097 65536 2147483647 2147483648 4294967296 9223372036854775807 ?";
const SCALARS: &str = "i0 i1 i2 i4 i7 i8 i16 i24 i32 i33 i64 i65 i128 si8 ui16 ui64 index f16 bf16 f32 f64 f80 tf32 \
                       f8E5M2 f8E4M3FN f8E4M3FNUZ f8E8M0FNU f4E2M1FN complex<f32> complex<f16> complex<i8> \
                       vector<f32> vector<1xi1> vector<3xi8> vector<5xi64> vector<2x3xf16>";

/// What a token can be swapped for with a chance of staying valid.
#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Number,
    Scalar,
    Operation(&'a str),
    Word,
    Sigil(char),
    Punctuation,
    Space,
}

fn kind(token: &str) -> Kind<'_> {
    match token.chars().next().unwrap_or(' ') {
        first if first.is_whitespace() || token.starts_with("//") => Kind::Space,
        first @ ('%' | '^' | '@' | '#' | '!') => Kind::Sigil(first),
        '0'..='9' | '?' => Kind::Number,
        _ if SCALARS.split(' ').any(|scalar| scalar == token) => Kind::Scalar,
        'a'..='z' | 'A'..='Z' => token.split_once('.').map_or(Kind::Word, |(dialect, _)| Kind::Operation(dialect)),
        _ => Kind::Punctuation,
    }
}

/// Splits a text without losing any of it. A shape such as `4x?xf32` is five tokens.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = |goes_on: fn(char) -> bool| text.char_indices().skip(1).find(|&(_, next)| !goes_on(next));
        let end = match first {
            '/' => run(|next| next != '\n'),
            'x' if tokens.last().is_some_and(|last| kind(last) == Kind::Number) => run(|_| false),
            '0'..='9' => run(|next| next.is_ascii_digit() || next == '.'),
            '%' | '^' | '@' | '#' | '!' | 'a'..='z' | 'A'..='Z' => run(|next| next.is_alphanumeric() || "_.".contains(next)),
            _ => run(|_| false),
        };
        let token;
        (token, text) = text.split_at(end.map_or(text.len(), |(end, _)| end));
        tokens.push(token);
    }
    tokens
}

/// Deletes, repeats or replaces one token, in one place or wherever it occurs.
fn edit(source: &str, vocabulary: &[&str], random: &mut Rng) -> String {
    let own = tokens(source);
    let weight = |token| match kind(token) {
        Kind::Space => 0,
        Kind::Punctuation | Kind::Word => 1,
        Kind::Sigil(_) => 3,
        _ => 9,
    };
    let at = std::iter::repeat_with(|| (random.usize(..own.len()), random.u32(..9))).find(|&(at, bar)| weight(own[at]) > bar).unwrap().0;
    let old = own[at];
    let alike: Vec<&str> = match kind(old) {
        _ if random.u32(..10) == 0 => vocabulary.to_vec(),
        Kind::Number => NUMBERS.split(' ').collect(),
        Kind::Scalar => SCALARS.split(' ').collect(),
        like @ Kind::Sigil(_) => own.iter().copied().filter(|token| kind(token) == like).collect(),
        like => vocabulary.iter().copied().filter(|token| kind(token) == like).collect(),
    };
    let new = match random.u32(..20) {
        0 => String::new(),
        1 => format!("{old} {old}"),
        2 => format!("-{old}"),
        _ => random.choice(alike).unwrap().to_string(),
    };
    let everywhere = matches!(kind(old), Kind::Number | Kind::Scalar) && random.u32(..4) > 0;
    own.iter().enumerate().map(|(n, &token)| if n == at || everywhere && token == old { &new } else { token }).collect()
}

/// Whether the kernel lowers. It is given less than 1 GiB, of which it touches only what it needs.
fn check(kernel: &Kernel, class: &Class, memory: &mut Vec<u8>) -> Result<bool> {
    let buffer = FixedBuffer::new(memory.spare_capacity_mut());
    let mut context = Context::new(&buffer);
    let words = kernel.with_options(class, |options| Ok(context.compile(kernel.source.as_bytes(), options)?.words().to_vec()));
    match words {
        Ok(words) => validate(&words, class).map(|()| true),
        Err(spvlower_core::Error::OutOfMemory) => Err(anyhow!("out of memory")),
        Err(error) => {
            ensure!(context.diagnostic().error() == error && !context.diagnostic().message().is_empty(), "no diagnostic");
            Ok(false)
        }
    }
}

#[test]
fn an_edit_gives_a_valid_module_or_an_error() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse::<u64>().unwrap());
    let (first, count) = (setting("FIRST_EDIT", 0), setting("EDITS", 1500));
    let (kernels, mut seen) = (kernels(), HashSet::new());
    let all = kernels.iter().flat_map(|kernel| tokens(&kernel.source));
    let vocabulary: Vec<_> = all.filter(|token| kind(token) != Kind::Space && seen.insert(*token)).collect();
    let (mut memory, mut lowered, mut failures) = (Vec::with_capacity(1 << 29), 0, 0);
    for seed in first..first + count {
        let random = &mut Rng::with_seed(seed);
        let original = random.choice(&kernels).unwrap();
        let class = random.choice(&original.classes).unwrap();
        let kernel = Kernel { source: edit(&original.source, &vocabulary, random), ..original.clone() };
        match catch_unwind(AssertUnwindSafe(|| check(&kernel, class, &mut memory))).unwrap_or(Err(anyhow!("a panic"))) {
            Ok(is_lowered) => lowered += u64::from(is_lowered),
            Err(error) => {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("edit-{seed}.mlir"));
                fs::write(&path, &kernel.source).unwrap();
                println!("{}, from {} on {}: {error:#}", path.display(), kernel.name, class.name);
                failures += 1;
            }
        }
    }
    println!("{count} edits: {lowered} lowered, {failures} failed");
    assert_eq!(failures, 0);
    assert!(lowered > count / 10, "too few edits get past the parser to test the lowering");
}
