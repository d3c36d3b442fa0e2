//! A short run of random programs. The `oracle` binary does long ones.

use spvlower_conformance::Checker;
use spvlower_conformance::oracle::{AccessProgram, Program, shrink};

#[test]
fn random_programs_agree_with_the_interpreter() {
    for seed in 0..150 {
        if let Err(error) = Checker::new(Program::from_seed(seed).to_kernel("random")).check_all() {
            panic!("{error:#}\nTo shrink it: cargo run -p spvlower-conformance --bin oracle -- 1 --first {seed}");
        }
    }
}

#[test]
fn random_accesses_keep_every_value() {
    for seed in 0..20 {
        if let Err(error) = Checker::new(AccessProgram::from_seed(seed).to_kernel("random")).check_all() {
            panic!(
                "{error:#}\nTo shrink it: cargo run -p spvlower-conformance --bin oracle -- --accesses 1 --first {seed}"
            );
        }
    }
}

#[test]
fn few_bytes_make_a_program_too() {
    for bytes in [&[][..], &[0xff; 40], &[7; 400]] {
        Checker::new(Program::from_bytes(bytes).to_kernel("short")).check_all().unwrap();
    }
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let has_loop = |program: &Program| program.to_mlir().contains("scf.while");
    let statements = |program: &Program| program.to_mlir().matches("%v").count();
    let program = (0..).map(Program::from_seed).find(has_loop).unwrap();
    let small = shrink(program.clone(), has_loop);
    assert!(has_loop(&small));
    assert!(statements(&small) * 3 < statements(&program), "{}", small.to_mlir());
}
