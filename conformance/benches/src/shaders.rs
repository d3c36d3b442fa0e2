//! How lean the output is: beside what an optimiser leaves of it, and beside GLSL.

use std::fs;

use anyhow::{Context, Result, ensure};
use spvlower_conformance::{Buffer, CLASSES, Class, Dispatch, Element, Float, Kernel, Outcome, kernels, validate};

use crate::measure::{SCRATCH, table, tool};

/// The passes of `spirv-opt -O`, without those that inline and unroll.
const PASSES: &str = "--eliminate-dead-branches --eliminate-dead-code-aggressive --private-to-local \
    --eliminate-local-single-block --eliminate-local-single-store --scalar-replacement=100 \
    --convert-local-access-chains --ssa-rewrite --ccp --eliminate-dead-code-aggressive --eliminate-dead-branches \
    --redundancy-elimination --combine-access-chains --simplify-instructions --vector-dce --eliminate-dead-inserts \
    --eliminate-dead-branches --simplify-instructions --if-conversion --copy-propagate-arrays --reduce-load-size \
    --eliminate-dead-code-aggressive --merge-blocks --redundancy-elimination --eliminate-dead-branches --merge-blocks \
    --simplify-instructions --eliminate-dead-code-aggressive";

const OP_FUNCTION: u32 = 54;

/// The instructions from the first function on.
fn instructions(words: &[u32]) -> usize {
    let starts =
        std::iter::successors(Some(5), |&at| Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len()));
    starts.skip_while(|&at| words[at] & 0xffff != OP_FUNCTION).count()
}

pub fn read_module(path: &str) -> Result<Vec<u32>> {
    Ok(fs::read(path)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn optimized(words: &[u32]) -> Result<Vec<u32>> {
    let path = format!("{SCRATCH}/optimized.spv");
    fs::write(&path, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())?;
    tool(&format!("spirv-opt {PASSES} {path} -o {path}"))?;
    read_module(&path)
}

pub fn print_leanness() -> Result<()> {
    table(&["File tests on", "Modules", "Instructions", "`spirv-opt` removes", "Most from"]);
    for class in &CLASSES[..4] {
        let mut counts = Vec::new();
        for kernel in kernels().into_iter().filter(|kernel| kernel.classes.iter().any(|it| it.name == class.name)) {
            let words = kernel.lower(class).context(kernel.name.clone())?;
            let before = instructions(&words);
            counts.push((before as isize - instructions(&optimized(&words)?) as isize, before, kernel.name));
        }
        let (removed, total) = counts.iter().fold((0, 0), |sums, count| (sums.0 + count.0, sums.1 + count.1));
        let (most, of, name) = counts.iter().max().context("no kernels")?;
        let share = 100.0 * removed as f64 / total as f64;
        println!("| `{}` | {} | {total} | {share:.1}% | `{name}`: {most} of {of} |", class.name, counts.len());
    }
    Ok(())
}

/// Buffers of small whole numbers, whose sums are exact in any order.
pub fn dispatch(groups: [u32; 3], buffers: &[(Element, usize)]) -> Dispatch {
    let buffers = (0..).zip(buffers).map(|(binding, &(element, count))| {
        let value = |_| match element {
            Element::Float(format) => format.encode(fastrand::i32(-4..5).into()),
            _ => fastrand::u64(..=element.mask()),
        };
        Buffer::new("buffer", binding, element, (0..count).map(value).collect())
    });
    Dispatch { groups, push: Vec::new(), buffers: buffers.collect() }
}

pub fn print_beside_glsl() -> Result<()> {
    let [half, single] = [Float::F16, Float::F32].map(Element::Float);
    let (flag, nibble) = (Element::Int(1), Element::Int(4));
    table(&["Kernel", "Instructions", "GLSL's", "GLSL's after `spirv-opt`", "Run time", "GLSL's"]);
    for (name, class, dispatch) in [
        ("matmul_tiled", "bare", dispatch([32, 32, 1], &[(single, 1 << 16); 3])),
        ("gemv_i4", "bare", dispatch([32, 1, 1], &[(nibble, 1 << 21), (half, 1 << 18), (half, 1024), (single, 2048)])),
        ("mask", "full", dispatch([1 << 14, 1, 1], &[half, flag, flag, half].map(|element| (element, 1 << 20)))),
    ] {
        let (stem, class) = (format!("conformance/benches/kernels/{name}"), Class::named(class).context("no class")?);
        let kernel = Kernel {
            name: name.into(),
            source: fs::read_to_string(format!("{stem}.mlir"))?,
            flags: ["--fastmath", "fast", "--narrow-floats", "relaxed"].map(String::from).into(),
            classes: vec![class],
            outcome: Outcome::Valid,
        };
        let ours = kernel.lower(class)?;
        validate(&ours, class)?;
        tool(&format!("glslangValidator --target-env vulkan1.1 {stem}.comp -o {SCRATCH}/glsl.spv"))?;
        let glsl = read_module(&format!("{SCRATCH}/glsl.spv"))?;
        ensure!(dispatch.run(&ours)? == dispatch.run(&glsl)?, "the two versions of {name} give different results");

        // In turns, so that both meet the same load.
        let mut times = [f64::MAX; 2];
        for turn in 0..8 {
            times[turn % 2] = times[turn % 2].min(dispatch.time([&ours, &glsl][turn % 2], 10)?.as_secs_f64() * 1e3);
        }
        let [size, plain, lean] = [&ours, &glsl, &optimized(&glsl)?].map(|words| instructions(words));
        println!(
            "| `{name}` on `{}` | {size} | {plain} | {lean} | {:.2} ms | {:.2} ms |",
            class.name, times[0], times[1]
        );
    }
    Ok(())
}
