//! SPIRV-Tools and LLVM's tools, from where `scripts/setup` put them or else from `PATH`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{Class, module};

/// Pipes bytes through a tool, and returns what it printed.
fn pipe(folder: &str, tool: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let installed = Path::new(folder).join(tool);
    let mut child = Command::new(if installed.exists() { &installed } else { Path::new(tool) })
        .args(arguments)
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {tool}: scripts/setup installs it"))?;
    let written = child.stdin.take().context("no pipe to the tool")?.write_all(input);
    let output = child.wait_with_output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "{tool}: {}{printed}", String::from_utf8_lossy(&output.stderr));
    written?;
    Ok(output.stdout)
}

fn spirv_tool(tool: &str, arguments: &[&str], words: &[u32]) -> Result<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/tools/bin");
    Ok(String::from_utf8_lossy(&pipe(folder, tool, arguments, &module::bytes(words))?).into_owned())
}

/// A module as `spirv-dis` prints it.
pub fn disassemble(words: &[u32]) -> Result<String> {
    spirv_tool("spirv-dis", &["--no-header"], words)
}

/// Fails unless `spirv-val` accepts the module in the class's environment.
pub fn validate(words: &[u32], class: &Class) -> Result<()> {
    spirv_tool("spirv-val", &["--target-env", class.environment], words).map(drop)
}

/// Pipes text through one of LLVM's tools, such as `mlir-opt` or `FileCheck`.
pub fn llvm(tool: &str, arguments: &[&str], text: &str) -> Result<Vec<u8>> {
    pipe("/usr/lib/llvm-22/bin", tool, arguments, text.as_bytes())
}

/// The binary that `mlir-translate` makes of a `spirv.module`.
pub fn serialize(text: &str) -> Result<Vec<u32>> {
    let bytes = llvm("mlir-translate", &["--no-implicit-module", "--serialize-spirv"], text)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

/// MLIR text as `mlir-opt` writes it in this version of the bytecode format, of which 6 is the latest.
pub fn bytecode(text: &str, version: usize) -> Result<Vec<u8>> {
    let version = format!("--emit-bytecode-version={version}");
    llvm("mlir-opt", &["--emit-bytecode", &version, "--allow-unregistered-dialect"], text)
}
