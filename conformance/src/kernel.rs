//! A test: a kernel, how to lower it, and what has to happen.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{Class, Dispatch, directives};

/// One case of a file test, or a generated test.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The path under `conformance/kernels` without `.mlir`, then `/case` if the file has cases.
    pub name: String,
    /// The MLIR text.
    pub source: String,
    /// The arguments of `spvlower compile`, other than the files and `--target`.
    pub flags: Vec<String>,
    /// The classes to lower it for.
    pub classes: Vec<&'static Class>,
    /// What has to happen on each.
    pub outcome: Outcome,
}

/// What a test expects.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// A valid module that computes these values.
    Computes(Dispatch),
    /// A valid module, which is not run.
    Valid,
    /// A refusal whose message holds this text.
    Refused(String),
}

impl Kernel {
    /// Whether it computes without subgroups, and without choices that only Vulkan's interface has.
    pub fn is_portable(&self) -> bool {
        matches!(self.outcome, Outcome::Computes(_))
            && self.classes.iter().any(|class| class.name == "bare")
            && !self.flags.iter().any(|flag| flag == "--scalars")
            && !["interface_var_abi", "<Uniform>", "<StorageBuffer>"].iter().any(|word| self.source.contains(word))
    }

    /// The cases that the directives in `source` describe.
    pub fn parse(name: &str, source: &str) -> Result<Vec<Self>> {
        directives::parse(name, source)
    }
}

/// Every case under `conformance/kernels` that lowers, in order of file name.
///
/// # Panics
/// If a file cannot be read or has a malformed directive.
pub fn kernels() -> Vec<Kernel> {
    file_tests().into_iter().filter(|kernel| !matches!(kernel.outcome, Outcome::Refused(_))).collect()
}

/// [`kernels`], and the cases that have to be refused.
///
/// # Panics
/// If a file cannot be read or has a malformed directive.
pub fn file_tests() -> Vec<Kernel> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels");
    read_folder(&root, &root).unwrap_or_else(|error| panic!("{error:#}"))
}

fn read_folder(root: &Path, folder: &Path) -> Result<Vec<Kernel>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    paths.sort();
    let mut kernels = Vec::new();
    for path in paths {
        let relative = path.strip_prefix(root)?.to_string_lossy();
        if path.is_dir() {
            kernels.extend(read_folder(root, &path)?);
        } else if let Some(name) = relative.strip_suffix(".mlir") {
            kernels.extend(Kernel::parse(name, &fs::read_to_string(&path).with_context(|| name.to_string())?)?);
        }
    }
    Ok(kernels)
}
