//! A short run of random whole programs. `oracle --tensors` does long ones.

use std::panic::{AssertUnwindSafe, catch_unwind};

use spvlower_conformance::oracle::TensorProgram;
use spvlower_conformance::{CLASSES, Editor, llvm};

const SEEDS: std::ops::Range<u64> = 0..150;

#[test]
fn plans_agree_with_the_interpreter() {
    for (seed, class) in SEEDS.zip(CLASSES.iter().cycle()) {
        if let Err(error) = TensorProgram::from_seed(seed).check(class) {
            let command = format!("cargo run -p spvlower-conformance --bin oracle -- --tensors 1 --first {seed}");
            panic!("on {}: {error:#}\nTo shrink it: {command}", class.name);
        }
    }
}

#[test]
fn an_edit_gives_valid_modules_or_an_error() {
    let (editor, count) = (Editor::default(), std::env::var("EDITS").map_or(1000, |count| count.parse().unwrap()));
    for (seed, class) in (0..count / 10).zip(CLASSES.iter().cycle()) {
        let (program, random) = (TensorProgram::from_seed(seed), &mut fastrand::Rng::with_seed(seed));
        for _ in 0..10 {
            let edited = editor.edit(&program.text, random);
            let outcome = catch_unwind(AssertUnwindSafe(|| program.check_edited(&edited, class)));
            assert!(matches!(outcome, Ok(Ok(()))), "on {}: {outcome:?}\n{edited}", class.name);
        }
    }
}

#[test]
fn the_programs_are_valid_and_most_of_their_results_are_specified() {
    let programs: Vec<_> = SEEDS.map(TensorProgram::from_seed).collect();
    let text: String = programs.iter().map(|program| format!("module {{\n{}}}\n", program.text)).collect();
    llvm("mlir-opt", &[], &text).unwrap();
    let (checked, all): (Vec<_>, Vec<_>) = programs.iter().map(TensorProgram::coverage).unzip();
    assert!(3 * checked.iter().sum::<usize>() > 2 * all.iter().sum::<usize>());
}

#[test]
fn few_bytes_make_a_program_too() {
    for bytes in [&[][..], &[0xff; 200], &[7; 900]] {
        TensorProgram::from_bytes(bytes).check(&CLASSES[0]).unwrap();
    }
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let has_pad = |program: &TensorProgram| program.text.contains("tensor.pad");
    let is_long = |program: &TensorProgram| program.text.lines().count() > 50;
    let small = (0..).map(TensorProgram::from_seed).filter(is_long).find(has_pad).unwrap().shrink(has_pad);
    assert!(has_pad(&small) && small.text.lines().count() < 12, "{}", small.text);
}
