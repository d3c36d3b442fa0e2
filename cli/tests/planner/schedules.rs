//! Layers that are large enough for each schedule, against plain loops.

use crate::device::{Array, TARGETS, run, run_with};
use crate::structure::plan_with;
use spvlower_core::{Input, PlanOptions};
use std::collections::HashSet;

const BLOCK: &str = include_str!("attention.mlir");
/// The width of its tokens.
const WIDTH: usize = 64;

fn noise(count: usize, seed: usize) -> Vec<f64> {
    (0..count).map(|n| ((n + seed) * (n + 7) % 1009 % 17) as f64 / 16.0 - 0.5).collect()
}

fn array(shape: &[usize], values: &[f64]) -> Array {
    Array { shape: shape.iter().map(|&size| size as i64).collect(), values: values.into() }
}

fn literal(values: &[f64]) -> String {
    let digits: String = values.iter().map(|&it| format!("{:08x}", (it as f32).to_bits().swap_bytes())).collect();
    format!("dense<\"0x{digits}\">")
}

/// Each row of `a` times each row of `b`.
fn products(a: &[f64], b: &[f64], length: usize) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum();
    a.chunks(length).flat_map(|a| b.chunks(length).map(move |b| dot(a, b))).collect()
}

fn transpose(matrix: &[f64], columns: usize) -> Vec<f64> {
    (0..columns).flat_map(|column| matrix.iter().skip(column).step_by(columns).copied()).collect()
}

fn by_rows(matrix: &[f64], length: usize, change: impl Fn(&[f64], f64) -> f64) -> Vec<f64> {
    matrix.chunks(length).flat_map(|row| row.iter().map(|&it| change(row, it))).collect()
}

fn block() -> String {
    BLOCK.replace("WEIGHTS", &literal(&noise(WIDTH * WIDTH, 1)))
}

fn block_by_loops(x: &[f64]) -> Vec<f64> {
    let tokens = x.len() / WIDTH;
    let scores = products(&products(x, &noise(WIDTH * WIDTH, 1), WIDTH), x, WIDTH);
    let shares = by_rows(&scores, tokens, |row, score| score.exp() / row.iter().map(|it| it.exp()).sum::<f64>());
    let centred = by_rows(&products(&shares, &transpose(x, WIDTH), tokens), WIDTH, |row, it| {
        it - row.iter().sum::<f64>() / WIDTH as f64
    });
    by_rows(&centred, WIDTH, |row, it| it / row.iter().map(|it| it * it).sum::<f64>().sqrt())
}

fn assert_close(got: &[f64], want: &[f64], tolerance: f64, what: &str) {
    assert_eq!(got.len(), want.len(), "{what}");
    let wrong = got.iter().zip(want).position(|(got, want)| (got - want).abs() > tolerance || got.is_nan());
    assert_eq!(wrong.map(|n| (n, got[n], want[n])), None, "{what}");
}

#[test]
fn a_softmax_and_a_layer_norm_are_one_dispatch_each_at_any_length() {
    for (tokens, target) in [3, 33, 48, 70].into_iter().zip(TARGETS.into_iter().cycle()) {
        let x = noise(tokens * WIDTH, 2);
        let outcome = run(&block(), &[array(&[tokens, WIDTH], &x)], None, target).unwrap();
        assert_close(&outcome.outputs[0].values, &block_by_loops(&x), 1e-4, &format!("{tokens} tokens"));
        assert_eq!(outcome.dispatches, 5);
    }
}

#[test]
fn plans_for_other_lengths_share_their_modules() {
    let modules = |tokens| -> HashSet<_> {
        let plan = plan_with(&block(), &[Input::new(&[tokens, WIDTH as i64], None)]).unwrap();
        plan.modules().map(|module| module.words().to_vec()).collect()
    };
    assert_eq!(modules(133).len(), 5);
    assert!(modules(133) == modules(147) && modules(133) == modules(200));
}

#[test]
fn a_matrix_times_a_vector_is_one_dispatch_of_many_invocations() {
    let (rows, length) = (70, 2000);
    let (matrix, x) = (noise(rows * length, 3), noise(length, 4));
    let (a, b, y) =
        (format!("tensor<{rows}x{length}xf32>"), format!("tensor<{length}xf32>"), format!("tensor<{rows}xf32>"));
    let turned = format!("tensor<{length}x{rows}xf32>");
    for (ty, operation, input) in [
        (&a, format!("matvec ins(%a, %x : {a}, {b})"), array(&[rows, length], &matrix)),
        (&turned, format!("vecmat ins(%x, %a : {b}, {turned})"), array(&[length, rows], &transpose(&matrix, length))),
    ] {
        let source = format!(
            "func.func @main(%a: {ty}, %x: {b}) -> {y} {{
              %bias = arith.constant dense<3.0> : {y}
              %y = linalg.{operation} outs(%bias : {y}) -> {y}
              return %y : {y}
            }}"
        );
        let plan = plan_with(&source, &[]).unwrap();
        assert_eq!(plan.dispatches().len(), 1);
        assert!(plan.dispatch(0).unwrap().groups[0] >= 8);
        let wanted: Vec<_> = products(&matrix, &x, length).iter().map(|it| it + 3.0).collect();
        for target in TARGETS {
            let outcome = run(&source, &[input.clone(), array(&[length], &x)], None, target).unwrap();
            assert_close(&outcome.outputs[0].values, &wanted, 0.0, &operation);
        }
    }
}

#[test]
fn a_product_loads_and_stores_only_whole_vectors() {
    let plan = plan_with(&block(), &[Input::new(&[256, WIDTH as i64], None)]).unwrap();
    let product = plan.mlir().split("gpu.module").nth(1).unwrap();
    assert!(product.contains("vector.load") && !product.contains("memref.load") && !product.contains("memref.store"));
}

fn halving() -> PlanOptions<'static> {
    let mut options = PlanOptions::default();
    options.f16_tensors = true;
    options
}

#[test]
fn f16_tensors_take_half_the_memory() {
    let x = noise(48 * WIDTH, 2);
    let inputs = [array(&[48, WIDTH], &x)];
    let whole = run(&block(), &inputs, None, TARGETS[0]).unwrap();
    for target in TARGETS {
        let halved = run_with(&block(), &inputs, halving(), target).unwrap();
        assert_close(&halved.outputs[0].values, &block_by_loops(&x), 5e-3, "halved");
        assert_eq!(2 * halved.inner_bytes, whole.inner_bytes);
    }
}

#[test]
fn f16_tensors_saturate() {
    let values: Vec<_> = [1e30, -1e30, 2049.0, 0.5].repeat(256);
    let source = format!(
        "func.func @main(%x: tensor<1024xf32>) -> (tensor<1024xf32>, tensor<1024xf32>) {{
          %weights = arith.constant {} : tensor<1024xf32>
          %twice = arith.addf %x, %x : tensor<1024xf32>
          %inner = math.fma %x, %x, %twice : tensor<1024xf32>
          %a = arith.addf %inner, %weights : tensor<1024xf32>
          %b = arith.negf %inner : tensor<1024xf32>
          return %a, %b : tensor<1024xf32>, tensor<1024xf32>
        }}",
        literal(&values)
    );
    let outcome = run_with(&source, &[array(&[1024], &[0.0, 0.0, 0.0, 1000.0].repeat(256))], halving(), None).unwrap();
    assert_eq!(outcome.outputs[0].values[..4], [65_504.0, -65_504.0, 2048.0, 65_504.5]);
    assert_eq!(outcome.outputs[1].values[3], -65_504.0);
}
