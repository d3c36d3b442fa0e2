//! The flags of `run`.

use crate::npy::{RUN_LOOKUP, assert_holds, lookup_folder, npy, printed};
use serde_json::Value;

const DOUBLE: &str = "gpu.module @m {
  gpu.func @double(%x: memref<?xi16>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.global_id x
    %old = memref.load %x[%i] : memref<?xi16>
    %new = arith.addi %old, %old : i16
    memref.store %new, %x[%i] : memref<?xi16>
    gpu.return
  }
}";

#[test]
fn a_kernel_is_a_program_and_repeats_start_from_the_inputs() {
    let folder = lookup_folder();
    folder.write("double.mlir", DOUBLE);
    folder.write("x.npy", &npy("<i2", "5,", &[1i16, 2, 3, 4, 5]));
    folder.run("spvlower run double.mlir --groups 2 --input x.npy --output x.npy --repeat 3 --profile", 0);
    assert_holds(&folder.read("x.npy"), "<i2", "5,", &[2i16, 4, 6, 8, 5]);
}

#[test]
fn stats_and_the_profile_describe_the_plan() {
    let folder = lookup_folder();
    let stats: Value = serde_json::from_str(&printed(&folder, &format!("{RUN_LOOKUP} --repeat 2 --stats -"))).unwrap();
    let [dispatches, kernels, scratch] =
        ["dispatches", "kernels", "scratch_bytes"].map(|key| stats[key].as_u64().unwrap());
    assert!((1..=dispatches).contains(&kernels) && scratch == 0, "{stats}");
    assert!(["plan_seconds", "run_seconds", "run_cpu_seconds"].iter().all(|key| stats[key].as_f64() > Some(0.0)));
    let profile = printed(&folder, &format!("{RUN_LOOKUP} --profile -o y.npy"));
    let rows = profile.lines().filter(|row| row.contains('%') && row.contains("linalg.map 7:12"));
    assert!(rows.count() as u64 == dispatches && profile.contains("total"), "{profile}");
}

#[test]
fn a_bound_scalar_needs_no_input() {
    let printed = printed(&lookup_folder(), "spvlower run lookup.mlir --input ids.npy --bind 1=0.25");
    assert_eq!(printed, "output 0: 3xf32 = [3.75, 1.75, 2.75]\n");
}

#[test]
fn a_failed_assertion_is_located_and_leaves_the_outputs_alone() {
    let folder = lookup_folder();
    folder.write("ids.npy", &npy("<i4", "3,", &[2, 1 << 30, 1]));
    folder.write("y.npy", "old");
    let message = folder.refusal(&format!("{RUN_LOOKUP} -o y.npy --stats s.json"), 1);
    assert_eq!(message, "lookup.mlir:9:5: error: assertion failed: unknown id\n");
    assert_eq!(folder.read("y.npy"), b"old");
    folder.run("test ! -e s.json", 0);
}

#[test]
fn a_wrong_command_line_says_what_is_wanted() {
    let folder = lookup_folder();
    for (flags, cause) in [
        ("--input ids.npy", "@lookup needs an --input for each of 2 arguments (?xi32, f32), but got 3"),
        ("-o a.npy -o b.npy", "@lookup needs an --output for each of 1 output (3xf32), but got 2"),
        ("-o a.npy --stats ./a.npy", "two outputs"),
        ("-o - --profile", "standard output"),
        ("--input - --input -", "standard input"),
        ("--device 99", "there are\n  0: "),
        ("--repeat 0", "--repeat"),
        ("--scalars uniform", "only to `spvlower compile`"),
    ] {
        let message = folder.refusal(&format!("{RUN_LOOKUP} {flags}"), 2);
        assert!(message.contains(cause), "{flags}: {message}");
    }
    assert!(folder.refusal("spvlower run lookup.mlir", 2).contains("but got 0"));
}
