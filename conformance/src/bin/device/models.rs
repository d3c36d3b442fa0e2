//! The models of the benchmark. Each has plain loops beside it, which say what it must give.

use anyhow::{Context, Result, ensure};

pub struct Model {
    pub name: &'static str,
    pub source: &'static str,
    /// The shape of each argument. All hold `f32`.
    pub shapes: &'static [&'static [i64]],
    reference: fn(&[Vec<f32>]) -> Vec<f32>,
}

pub static MODELS: [Model; 3] = [
    Model {
        name: "perceptron",
        source: include_str!("models/perceptron.mlir"),
        shapes: &[&[64, 256], &[256, 512], &[512, 128]],
        reference: perceptron,
    },
    Model {
        name: "convolution",
        source: include_str!("models/convolution.mlir"),
        shapes: &[&[1, 16, 34, 34], &[32, 16, 3, 3]],
        reference: convolution,
    },
    Model {
        name: "attention",
        source: include_str!("models/attention.mlir"),
        shapes: &[&[256, 64], &[64, 256], &[256, 64]],
        reference: attention,
    },
];

impl Model {
    /// The same values on every machine: multiples of 1/8 from -1 to 1.
    pub fn inputs(&self) -> Vec<Vec<f32>> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut values = |count: i64| (0..count).map(|_| f32::from(random.i8(-8..=8)) / 8.0).collect();
        self.shapes.iter().map(|shape| values(shape.iter().product())).collect()
    }

    /// Allows for another order of summation, and for the error that Vulkan permits in `exp` and in division.
    pub fn compare(&self, inputs: &[Vec<f32>], outputs: &[Vec<u8>]) -> Result<()> {
        let expected = (self.reference)(inputs);
        let found = outputs.first().context("no output")?.as_chunks().0;
        ensure!(found.len() == expected.len(), "the output has {} elements, not {}", found.len(), expected.len());
        for (at, (found, expected)) in found.iter().copied().map(f32::from_le_bytes).zip(expected).enumerate() {
            let is_close = (found - expected).abs() <= 1e-4 * (1.0 + expected.abs());
            ensure!(is_close, "element {at} of the output is {found}, expected {expected}");
        }
        Ok(())
    }
}

/// The product of two row-major matrices, of which the second has so many columns.
fn matmul(a: &[f32], b: &[f32], columns: usize) -> Vec<f32> {
    let mut product = Vec::new();
    for row in a.chunks(b.len() / columns) {
        product.extend((0..columns).map(|j| row.iter().enumerate().map(|(k, x)| x * b[k * columns + j]).sum::<f32>()));
    }
    product
}

fn perceptron(inputs: &[Vec<f32>]) -> Vec<f32> {
    let hidden: Vec<_> = matmul(&inputs[0], &inputs[1], 512).iter().map(|x| x.max(0.0)).collect();
    matmul(&hidden, &inputs[2], 128)
}

fn convolution(inputs: &[Vec<f32>]) -> Vec<f32> {
    let mut pooled = vec![0f32; 32 * 16 * 16];
    for (filter, pooled) in inputs[1].chunks(16 * 9).zip(pooled.chunks_mut(16 * 16)) {
        for (y, x) in (0..32 * 32).map(|at| (at / 32, at % 32)) {
            let pixel = |tap: usize| inputs[0][(tap / 9 * 34 + y + tap % 9 / 3) * 34 + x + tap % 3];
            let most = &mut pooled[y / 2 * 16 + x / 2];
            *most = most.max(filter.iter().enumerate().map(|(tap, weight)| weight * pixel(tap)).sum());
        }
    }
    pooled
}

fn attention(inputs: &[Vec<f32>]) -> Vec<f32> {
    let mut weights: Vec<_> = matmul(&inputs[0], &inputs[1], 256).iter().map(|score| score.exp()).collect();
    for row in weights.chunks_mut(256) {
        let sum: f32 = row.iter().sum();
        row.iter_mut().for_each(|weight| *weight /= sum);
    }
    matmul(&weights, &inputs[2], 64)
}
