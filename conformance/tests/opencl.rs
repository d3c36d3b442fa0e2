//! The file tests as OpenCL kernels. `validate/…` needs no driver; `run/…` does, and waits for `--ignored`.

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use spvlower_conformance::{Checker, Class, Kernel, Outcome, kernels};

/// Whether a kernel computes without subgroups, and without choices that only Vulkan's interface has.
fn is_portable(kernel: &Kernel) -> bool {
    matches!(kernel.outcome, Outcome::Computes(_))
        && kernel.classes.iter().any(|class| class.name == "bare")
        && !kernel.flags.iter().any(|flag| flag == "--scalars")
        && !["interface_var_abi", "<Uniform>", "<StorageBuffer>"].iter().any(|word| kernel.source.contains(word))
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for class in ["opencl", "opencl-bare"].map(|name| Class::named(name).unwrap()) {
        for kernel in kernels().into_iter().filter(is_portable) {
            let name = format!("{}@{}", kernel.name, class.name);
            let checker = Checker::new(kernel.clone());
            let validate = move || checker.check(class).map_err(|error| format!("{error:#}").into());
            let run = move || kernel.run_on_opencl(class).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(format!("validate/{name}"), validate));
            trials.push(Trial::test(format!("run/{name}"), run).with_ignored_flag(true));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
