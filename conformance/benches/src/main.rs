//! Prints the tables of `docs/benchmarks.md`. `scripts/bench` runs it in the repository's root.

mod library;
mod memory;
mod packing;
mod shaders;
mod speed;

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// Where the tools' inputs and outputs go.
const SCRATCH: &str = "target/bench";

type Section = fn() -> Result<()>;

const SECTIONS: [(&str, Section); 6] = [
    ("speed", speed::print),
    ("memory", memory::print),
    ("library", library::print),
    ("packing", packing::print),
    ("leanness", shaders::print_leanness),
    ("glsl", shaders::print_beside_glsl),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names = SECTIONS.map(|(name, _)| name);
    ensure!(wanted.iter().all(|name| names.contains(&&**name)), "the sections are: {}", names.join(" "));
    std::fs::create_dir_all(SCRATCH)?;
    for (name, print) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print().context(name)?;
            println!();
        }
    }
    Ok(())
}

/// Starts a Markdown table.
fn table(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

/// The time of the quickest run in seconds, which other work on the machine disturbs least.
fn quickest(runs: usize, mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut least = Duration::MAX;
    for _ in 0..runs {
        let start = Instant::now();
        run()?;
        least = least.min(start.elapsed());
    }
    Ok(least.as_secs_f64())
}

/// Runs a tool, given its command line without quotes, and returns what it printed.
fn tool(line: &str) -> Result<String> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let output =
        Command::new(words[0]).args(&words[1..]).output().with_context(|| format!("cannot run {}", words[0]))?;
    ensure!(
        output.status.success(),
        "{line}\n{}",
        String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat())
    );
    Ok(String::from_utf8(output.stdout)?)
}
