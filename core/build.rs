//! Derives the build id from all the code that the library is made of: its sources, and the versions of its dependencies.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    collect(Path::new("src"), &mut files)?;
    files.sort();
    let versions = locked_versions(&fs::read_to_string("Cargo.toml")?).unwrap_or_default();
    let mut identity = [env!("CARGO_PKG_VERSION"), &versions].concat().into_bytes();
    for file in files {
        identity.extend(fs::read(file)?);
    }
    // FNV-1a, which is the same with every toolchain. A checkout with CRLF is the same build.
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    let id = identity.iter().filter(|&&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, step);
    println!("cargo::rustc-env=SPVLOWER_BUILD_ID={id:016x}");
    println!("cargo::rerun-if-changed=src");
    Ok(())
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    Ok(())
}

/// The lock file's names and versions of the packages that `manifest` depends on.
///
/// Cargo does not name the lock file in use. A workspace's lies above its target folder, or else above this package.
fn locked_versions(manifest: &str) -> Option<String> {
    let is_dependency = |name: &str| {
        manifest.lines().any(|line| line.starts_with(&format!("{name} =")) || line == format!("[dependencies.{name}]"))
    };
    let starts = ["OUT_DIR", "CARGO_MANIFEST_DIR"].map(|name| PathBuf::from(env::var_os(name).unwrap_or_default()));
    starts.iter().flat_map(|start| start.ancestors()).find_map(|folder| {
        let path = folder.join("Cargo.lock");
        let lock = fs::read_to_string(&path).ok().filter(|lock| lock.contains(env!("CARGO_PKG_NAME")))?;
        println!("cargo::rerun-if-changed={}", path.display());
        let packages = lock.lines().zip(lock.lines().skip(1)).filter_map(|(line, version)| {
            let name = line.strip_prefix("name = ")?.trim_matches('"');
            is_dependency(name).then(|| [name, version].concat())
        });
        Some(packages.collect())
    })
}
