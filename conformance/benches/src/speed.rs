//! The time from text to words, beside naga and mlir-opt.

use std::hint::black_box;

use anyhow::Result;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use spvlower_conformance::CLASSES;
use spvlower_core::{Context, Options};

use crate::measure::{SCRATCH, quickest, table, tool};

const MATMUL: &str = include_str!("../kernels/matmul_tiled.mlir");

const UPSTREAM: &str = "mlir-opt --mlir-disable-threading --verify-each=false -o /dev/null --pass-pipeline=builtin.module(\
    map-memref-spirv-storage-class,gpu.module(convert-math-to-spirv),convert-gpu-to-spirv,\
    spirv.module(spirv-lower-abi-attrs,spirv-update-vce))";

pub fn print() -> Result<()> {
    table(&["Text to SPIR-V", "spvlower", "Beside", "Ratio"]);
    let mut context = Context::default();
    let ours = quickest(5000, || compile(&mut context, MATMUL))?;
    let naga = with_naga(include_str!("../kernels/matmul_tiled.wgsl"))?;
    println!(
        "| Tiled matmul, warm context | {:.1} µs | naga 31: {:.1} µs | {:.1} |",
        ours * 1e6,
        naga * 1e6,
        naga / ours
    );
    let cold = quickest(5000, || compile(&mut Context::default(), MATMUL))?;
    println!("| Tiled matmul, new context | {:.1} µs | | |", cold * 1e6);

    let start_up = with_upstream("")?;
    for count in [100, 1000] {
        let source = many_kernels(count);
        let ours = quickest(20, || compile(&mut Context::default(), &source))?;
        let upstream = with_upstream(&source)? - start_up;
        println!(
            "| {count} kernels in {} KB, new context | {:.2} ms | mlir-opt 22: {:.0} ms | {:.0} |",
            source.len() / 1000,
            ours * 1e3,
            upstream * 1e3,
            upstream / ours
        );
    }
    Ok(())
}

fn compile(context: &mut Context, source: &str) -> Result<()> {
    black_box(context.compile(black_box(source.as_bytes()), &Options::default())?.words());
    Ok(())
}

/// Reuses all that naga can, and turns off the checks and clearing that spvlower does not add either.
fn with_naga(source: &str) -> Result<f64> {
    let options = spv::Options {
        flags: spv::WriterFlags::empty(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut parser = naga::front::wgsl::Frontend::new();
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
    let (mut writer, mut words) = (spv::Writer::new(&options)?, Vec::new());
    quickest(5000, || {
        let module = parser.parse(black_box(source))?;
        words.clear();
        writer.write(&module, &validator.validate(&module)?, None, &None, &mut words)?;
        black_box(&words);
        Ok(())
    })
}

fn with_upstream(source: &str) -> Result<f64> {
    let path = format!("{SCRATCH}/kernels.mlir");
    std::fs::write(&path, source)?;
    quickest(3, || tool(&format!("{UPSTREAM} {path}")).map(drop))
}

/// Copies of the matmul in one module, with the attributes that upstream needs.
fn many_kernels(count: usize) -> String {
    let (aliases, module) = MATMUL.split_once("gpu.module @kernels {\n").expect("the kernel is in a module");
    let kernel = module.trim_end().trim_end_matches('}');
    let kernel = kernel.replace(" workgroup(%a_tile: !tile, %b_tile: !tile)", "").replace(
        "known_block_size = array<i32: 8, 8, 1>} {",
        "spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 8, 1]>} {
    %a_tile = memref.alloc() : !tile
    %b_tile = memref.alloc() : !tile",
    );
    let kernels: String = (0..count).map(|number| kernel.replace("@main", &format!("@matmul{number}"))).collect();
    let aliases = aliases.replace("#gpu.address_space<workgroup>", "3");
    let target = CLASSES[0].target();
    format!(
        "{aliases}module attributes {{gpu.container_module, spirv.target_env = {target}}} {{\ngpu.module @kernels {{\n{kernels}}}\n}}\n"
    )
}
