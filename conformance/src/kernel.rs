//! A test: a kernel, how to lower it, and what has to happen.

use crate::{Class, Dispatch};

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
    /// Whether it has a buffer for failed assertions, which OpenCL cannot have.
    pub fn reports_assertions(&self) -> bool {
        self.source.contains("cf.assert") && !self.flags.contains(&"--asserts".into())
    }

    /// Whether it computes without subgroups, and without choices that only Vulkan's interface has.
    pub fn is_portable(&self) -> bool {
        matches!(self.outcome, Outcome::Computes(_))
            && self.classes.iter().any(|class| class.name == "bare")
            && !self.flags.iter().any(|flag| flag == "--scalars")
            && !["interface_var_abi", "<Uniform>", "<StorageBuffer>", "<Image>"]
                .iter()
                .any(|word| self.source.contains(word))
    }
}
