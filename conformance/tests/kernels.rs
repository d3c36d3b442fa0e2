//! One test for each case under `kernels/` on each of its classes, named `folder/file@class`.

use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};
use spvlower_conformance::{Checker, file_tests};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for kernel in file_tests() {
        let checker = Arc::new(Checker::new(kernel.clone()));
        for class in kernel.classes {
            let checker = Arc::clone(&checker);
            let check = move || checker.check(class).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(format!("{}@{}", kernel.name, class.name), check));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
