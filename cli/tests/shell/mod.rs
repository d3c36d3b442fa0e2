//! Runs the command from a shell, in a folder of its own.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, text: &(impl AsRef<[u8]> + ?Sized)) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Runs a shell script with the command on its `PATH`.
    pub fn run(&self, script: &str, status: i32) -> Output {
        let tools = Path::new(env!("CARGO_BIN_EXE_spvlower")).parent().unwrap();
        let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
        let output = Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(&self.0).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    pub fn refusal(&self, script: &str, status: i32) -> String {
        let output = self.run(script, status);
        assert!(output.stdout.is_empty());
        String::from_utf8(output.stderr).unwrap()
    }
}

fn is_quoted_from(folder: &Path, quoted: &str) -> bool {
    fs::read_dir(folder).unwrap().any(|file| fs::read_to_string(file.unwrap().path()).unwrap().contains(quoted))
}

/// Runs each `sh` block of a page of the manual. A `text` or `json` block after it is what it prints.
pub fn follow(page: &str) {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), Folder::empty());
    std::os::unix::fs::symlink(root.join("examples-c"), folder.0.path().join("examples-c")).unwrap();
    let mut printed = None;
    for block in fs::read_to_string(root.join(page)).unwrap().split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => printed = Some(String::from_utf8(folder.run(script, 0).stdout).unwrap()),
            // These install things or need a compiler, so the embedding tests take them.
            ("bash" | "python" | "cpp", _) => {}
            ("mlir", quoted) => assert!(is_quoted_from(&root.join("examples-c/kernels"), quoted), "{quoted}"),
            (_, shown) => assert_eq!(printed.as_deref(), Some(shown)),
        }
    }
    assert!(printed.is_some());
}
