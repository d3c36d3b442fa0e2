//! What the sections share.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// Where the tools' inputs and outputs go.
pub const SCRATCH: &str = "target/bench";

/// Starts a Markdown table.
pub fn table(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

/// The time of the quickest run in seconds, which other work on the machine disturbs least.
pub fn quickest(runs: usize, mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut least = Duration::MAX;
    for _ in 0..runs {
        let start = Instant::now();
        run()?;
        least = least.min(start.elapsed());
    }
    Ok(least.as_secs_f64())
}

/// Runs a tool, given its command line without quotes, and returns what it printed.
pub fn tool(line: &str) -> Result<String> {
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
