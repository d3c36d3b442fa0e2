//! What Mesa's compilers for two phone GPUs make of kernels, beside GLSL that gives the same values.

use std::fs;

use anyhow::{Context as _, Result, anyhow, ensure};
use spvlower_conformance::{Element, Float, Phone};
use spvlower_core::{Context, FastMath, NarrowFloats, Options, Target};

use crate::measure::{SCRATCH, table, tool};
use crate::shaders::{dispatch, read_module};

const TARGETS: [&str; 2] = ["android-2021", "android-15"];

const F16: Element = Element::Float(Float::F16);
const F32: Element = Element::Float(Float::F32);
const I8: Element = Element::Int(8);
const I32: Element = Element::Int(32);

/// A kernel of `conformance/benches/phones`, its workgroups and its buffers.
type Case = (&'static str, u32, &'static [(Element, usize)]);

const CASES: [Case; 8] = [
    ("residual_relu", 4, &[(F16, 2048); 3]),
    ("gemv_f32", 4, &[(F32, 256 * 512), (F32, 512), (F32, 256)]),
    ("gemv_u8", 4, &[(I8, 256 * 768), (I8, 768), (I32, 256)]),
    ("outer_products", 4, &[(F32, 128 * 16), (F32, 128 * 256), (F32, 16 * 256)]),
    ("accumulate", 4, &[(F32, 100 * 256), (F32, 256), (F32, 256)]),
    ("embedding", 12, &[(F32, 100 * 48), (I32, 16), (F32, 768)]),
    ("quantize", 4, &[(F32, 1024), (I8, 1024)]),
    ("dequantize", 4, &[(Element::Int(4), 2048), (F32, 64), (F32, 2048)]),
];

/// With the liberties that GLSL takes.
fn lower(source: &[u8], preset: &str) -> Result<Vec<u32>> {
    let (mut context, mut options, target) = (Context::default(), Options::default(), Target::preset(preset));
    options.target = Some(target.as_ref().context("no such preset")?);
    (options.fastmath, options.narrow_floats, options.no_alias) = (FastMath::FAST, NarrowFloats::Relaxed, true);
    let words = context.compile(source, &options).map(|module| module.words().to_vec());
    words.map_err(|_| anyhow!("{}", context.diagnostic().message()))
}

pub fn print() -> Result<()> {
    tool("scripts/setup-phones")?;
    // For each case, GLSL's module and then one for each target.
    let mut modules = Vec::new();
    for (name, groups, buffers) in CASES {
        let (stem, dispatch) = (format!("conformance/benches/phones/{name}"), dispatch([groups, 1, 1], buffers));
        tool(&format!("glslangValidator -V {stem}.comp -o {SCRATCH}/glsl.spv"))?;
        let glsl = read_module(&format!("{SCRATCH}/glsl.spv"))?;
        let expected = dispatch.run(&glsl)?;
        modules.push(glsl);
        for target in TARGETS {
            let ours = lower(&fs::read(format!("{stem}.mlir"))?, target).context(name)?;
            ensure!(dispatch.run(&ours)? == expected, "{name} for {target} gives other values than its GLSL");
            modules.push(ours);
        }
    }
    let costs =
        |phone: Phone| phone.compile(&modules)?.into_iter().map(|found| Ok(found?.cost)).collect::<Result<Vec<_>>>();
    let (adreno, mali, mut ratios) = (costs(Phone::Adreno)?, costs(Phone::Mali)?, Vec::new());

    table(&[
        "Kernel",
        "Adreno: GLSL",
        "`android-2021`",
        "`android-15`",
        "Mali: GLSL",
        "`android-2021`",
        "`android-15`",
    ]);
    for ((name, ..), (adreno, mali)) in CASES.iter().zip(adreno.chunks(3).zip(mali.chunks(3))) {
        let cells: Vec<_> = adreno.iter().chain(mali).map(f64::to_string).collect();
        println!("| `{name}` | {} |", cells.join(" | "));
        ratios.extend([adreno, mali].iter().flat_map(|costs| costs[1..].iter().map(|ours| ours / costs[0])));
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let worst = ratios.into_iter().fold(0.0, f64::max);
    println!("\nThe cost over GLSL's is {mean:.2} as a geometric mean, and {worst:.2} at worst.");
    Ok(())
}
