//! Prints the tables of `docs/benchmarks.md`. `scripts/bench` runs it in the repository's root.

mod library;
mod measure;
mod memory;
mod packing;
mod phones;
mod shaders;
mod speed;

use anyhow::{Context, Result, ensure};

type Section = fn() -> Result<()>;

const SECTIONS: [(&str, Section); 7] = [
    ("speed", speed::print),
    ("memory", memory::print),
    ("library", library::print),
    ("packing", packing::print),
    ("leanness", shaders::print_leanness),
    ("glsl", shaders::print_beside_glsl),
    ("phones", phones::print),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names = SECTIONS.map(|(name, _)| name);
    ensure!(wanted.iter().all(|name| names.contains(&&**name)), "the sections are: {}", names.join(" "));
    std::fs::create_dir_all(measure::SCRATCH)?;
    for (name, print) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print().context(name)?;
            println!();
        }
    }
    Ok(())
}
