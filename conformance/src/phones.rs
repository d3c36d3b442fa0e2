//! What Mesa's compilers for two phone GPUs make of a module. They run under QEMU on a stand-in for the kernel's driver, so
//! they compile shaders and cannot run them. `scripts/setup-phones` installs them.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::module;

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/tools");

/// A GPU that Mesa can compile for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phone {
    /// An Adreno 740, by Turnip.
    Adreno,
    /// A Mali-G610, by PanVK.
    Mali,
}

/// What a compiler says about its machine code. A loop's body counts once.
#[derive(Clone, Copy, Debug)]
pub struct Statistics {
    /// For Adreno, the instructions other than `nop`. For Mali, the cycles of the busiest unit.
    pub cost: f64,
    /// The stores to private memory, which is where registers are spilled to.
    pub spills: f64,
}

impl Phone {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Adreno, Self::Mali];

    /// Compiles the first entry point of each module. The outer error means that the driver cannot be started.
    pub fn compile(self, modules: &[Vec<u32>]) -> Result<Vec<Result<Statistics>>> {
        let folder = tempfile::tempdir()?;
        let mut jobs = Vec::new();
        for (number, words) in modules.iter().enumerate() {
            fs::write(folder.path().join(format!("{number}.spv")), module::bytes(words))?;
            let bindings = module::descriptors(words);
            let listed: String =
                bindings.iter().map(|(set, binding, ty)| format!(" {set} {binding} {}", ty.as_raw())).collect();
            jobs.push(format!("{number}.spv {} {}{listed}\n", module::entry_point(words)?, bindings.len()));
        }

        let mut results = Vec::new();
        while results.len() < jobs.len() {
            let (output, mut report) = (self.run(folder.path(), &jobs[results.len()..].concat())?, String::new());
            for line in output.lines() {
                match line.strip_prefix("done ") {
                    Some("0") => results.push(self.read(&std::mem::take(&mut report))),
                    Some(result) => results.push(Err(anyhow!("VkResult {result}\n{}", std::mem::take(&mut report)))),
                    None => report += &format!("{line}\n"),
                }
            }
            ensure!(!report.contains("statistics: cannot"), "{report}");
            // The next run starts after the module that ended this one.
            if results.len() < jobs.len() {
                results.push(Err(anyhow!("the driver crashed or ran out of time\n{report}")));
            }
        }
        Ok(results)
    }

    fn run(self, folder: &Path, jobs: &str) -> Result<String> {
        let (root, tool) = (format!("{TOOLS}/arm64-mesa"), format!("{TOOLS}/phone-statistics"));
        ensure!(Path::new(&tool).exists(), "run scripts/setup-phones first");
        let (driver, settings): (_, &[&str]) = match self {
            Self::Adreno => ("freedreno", &["FD_GPU_ID=740"]),
            Self::Mali => {
                ("panfrost", &["PAN_GPU_ID=a867", "PAN_I_WANT_A_BROKEN_VULKAN_DRIVER=1", "BIFROST_MESA_DEBUG=shaderdb"])
            }
        };
        let libraries = format!("{root}/usr/lib/aarch64-linux-gnu");
        let paths = [
            format!("LD_LIBRARY_PATH={libraries}:{root}/lib/aarch64-linux-gnu"),
            format!("LD_PRELOAD={libraries}/lib{driver}_noop_drm_shim.so"),
        ];
        let all =
            settings.iter().copied().chain(paths.iter().map(String::as_str)).chain(["MESA_SHADER_CACHE_DISABLE=true"]);
        fs::write(folder.join("jobs"), jobs)?;
        let output = Command::new("qemu-aarch64")
            .args(all.flat_map(|setting| ["-E", setting]))
            .args(["-L", &root, &tool, &format!("{libraries}/libvulkan_{driver}.so")])
            .current_dir(folder)
            .stdin(File::open(folder.join("jobs"))?)
            .output()
            .context("cannot start qemu-aarch64: scripts/setup-phones installs it")?;
        Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }

    /// Turnip has Vulkan's statistics, and PanVK prints a line such as `…, 4.0 cycles, …, 0:0 spills:fills`.
    fn read(self, report: &str) -> Result<Statistics> {
        let number = |text: Option<&str>| {
            let digits = text.and_then(|text| text.split(':').next()).map(str::trim);
            digits.and_then(|digits| digits.parse::<f64>().ok()).with_context(|| format!("no statistics in:\n{report}"))
        };
        let named = |name: &str| number(report.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')));
        let with_unit = |unit: &str| number(report.rsplit([',', '\n']).find_map(|item| item.strip_suffix(unit)));
        Ok(match self {
            Self::Adreno => {
                Statistics { cost: named("Instruction Count")? - named("NOPs Count")?, spills: named("STP Count")? }
            }
            Self::Mali => Statistics { cost: with_unit(" cycles")?, spills: with_unit(" spills:fills")? },
        })
    }
}
