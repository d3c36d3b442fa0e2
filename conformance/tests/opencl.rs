//! The file tests as OpenCL kernels. `validate/…` needs no driver; `run/…` does, and waits for `--ignored`.

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use spvlower_conformance::{Checker, Class, Driver, Element, Kernel, Outcome, kernels};

/// These expect what a 32-bit `index` gives.
const WRAP_AT_32_BITS: [&str; 2] = ["index/operations", "arith/integer_casts"];

/// These have 64-bit addresses or parameters, which cannot be emulated.
const NEED_INT64: [&str; 4] =
    ["arith/f64_narrow", "interface/index_64", "interface/scalars/push", "interface/scalars/index-64"];

/// A 64-bit device needs 64-bit addresses, which come with a 64-bit `index`.
fn with_wide_index(mut kernel: Kernel) -> Kernel {
    let widen = |value: &mut u64| *value = Element::Index.signed(*value) as u64;
    kernel.flags.extend(["--index-bits".into(), "64".into()]);
    if let Outcome::Computes(dispatch) = &mut kernel.outcome {
        dispatch.push.iter_mut().filter(|(element, _)| *element == Element::Index).for_each(|(_, value)| widen(value));
        for buffer in dispatch.buffers.iter_mut().filter(|buffer| buffer.element == Element::Index) {
            buffer.element = Element::Int(64);
            buffer.before.iter_mut().chain(buffer.after.iter_mut().flatten().map(|it| &mut it.value)).for_each(widen);
        }
    }
    kernel
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for class in ["opencl", "opencl-bare", "opencl-half"].map(|name| Class::named(name).unwrap()) {
        for kernel in kernels().into_iter().filter(Kernel::is_portable) {
            let name = format!("{}@{}", kernel.name, class.name);
            let checker = Checker::new(kernel.clone());
            let reports = kernel.reports_assertions();
            let needs_int64 = class.name == "opencl-half" && NEED_INT64.contains(&&*kernel.name);
            let refusal = reports.then_some("cannot report an assertion").or(needs_int64.then_some("needs Int64"));
            let validate = move || match checker.check(class).map_err(|error| format!("{error:#}")) {
                Ok(()) if refusal.is_some() => Err("it was lowered, and should have been refused".into()),
                Err(error) if refusal.is_some_and(|cause| error.contains(cause)) => Ok(()),
                outcome => outcome.map_err(Into::into),
            };

            trials.push(Trial::test(format!("validate/{name}"), validate));
            if class.driver == Driver::OpenCl && !reports && !WRAP_AT_32_BITS.contains(&&*kernel.name) {
                let run =
                    move || with_wide_index(kernel).run_on_opencl(class).map_err(|error| format!("{error:#}").into());
                trials.push(Trial::test(format!("run/{name}"), run).with_ignored_flag(true));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
