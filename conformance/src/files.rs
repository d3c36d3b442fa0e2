//! Finds the file tests.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result};

use crate::{Kernel, Outcome};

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
    file_tests_in(&root).unwrap_or_else(|error| panic!("{error:#}"))
}

/// The cases of every file test under a folder.
pub fn file_tests_in(root: &Path) -> Result<Vec<Kernel>> {
    read_folder(root, root).with_context(|| root.display().to_string())
}

fn read_folder(root: &Path, folder: &Path) -> Result<Vec<Kernel>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    paths.sort();
    let mut kernels = Vec::new();
    for path in paths {
        let relative = path.strip_prefix(root)?.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        if path.is_dir() {
            kernels.extend(read_folder(root, &path)?);
        } else if let Some(name) = relative.strip_suffix(".mlir") {
            kernels.extend(Kernel::parse(name, &fs::read_to_string(&path).with_context(|| name.to_string())?)?);
        }
    }
    Ok(kernels)
}
