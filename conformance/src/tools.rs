//! SPIRV-Tools, from where `scripts/setup` put them or else from `PATH`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{Class, module};

/// Pipes a module through a tool, and returns what it printed.
fn pipe(tool: &str, arguments: &[&str], words: &[u32]) -> Result<String> {
    let installed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/tools/bin").join(tool);
    let mut child = Command::new(if installed.exists() { &installed } else { Path::new(tool) })
        .args(arguments)
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {tool}: scripts/setup installs it"))?;
    let written = child.stdin.take().context("no pipe to the tool")?.write_all(&module::bytes(words));
    let output = child.wait_with_output()?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{tool}: {}{printed}", String::from_utf8_lossy(&output.stderr));
    written?;
    Ok(printed)
}

/// A module as `spirv-dis` prints it.
pub fn disassemble(words: &[u32]) -> Result<String> {
    pipe("spirv-dis", &["--no-header"], words)
}

/// Fails unless `spirv-val` accepts the module in the class's environment.
pub fn validate(words: &[u32], class: &Class) -> Result<()> {
    pipe("spirv-val", &["--target-env", class.environment], words).map(drop)
}
