//! Mesa's compilers for Adreno and Mali accept the module of every file test. `scripts/test-phones` runs this.

use spvlower_conformance::{Class, Phone, kernels};
use spvlower_core::{Context, DeviceLimits, Target};

#[test]
#[ignore = "it takes minutes under QEMU, and needs scripts/setup-phones"]
fn both_phone_compilers_accept_every_kernel() {
    let (mut names, mut modules, bare) = (Vec::new(), Vec::new(), Class::named("bare").unwrap());
    for kernel in kernels() {
        for preset in ["android-2021", "android-15"] {
            // The drivers have more buffers than the profiles promise.
            let mut target = Target::preset(preset).unwrap();
            target.limits = DeviceLimits::default();
            let lowered = kernel.with_options(bare, |options| {
                let mut options = *options;
                options.target = Some(&target);
                Context::default().compile(kernel.source.as_bytes(), &options).map(|module| module.words().to_vec())
            });
            // Any other kernel may need what a phone lacks, such as `f64`.
            assert!(lowered.is_ok() || kernel.classes.iter().all(|class| class.name != "bare"), "{}", kernel.name);
            if let Some(words) = lowered.ok().filter(|words| !modules.contains(words)) {
                names.push(format!("{}@{preset}", kernel.name));
                modules.push(words);
            }
        }
    }
    let mut failures = Vec::new();
    for phone in Phone::ALL {
        for (name, result) in names.iter().zip(phone.compile(&modules).unwrap()) {
            failures.extend(result.err().map(|error| format!("{name} on {phone:?}: {error}")));
        }
    }
    assert!(failures.is_empty(), "{} of {} fail:\n{}", failures.len(), 2 * modules.len(), failures.join("\n"));
    println!("{} modules compile on both", modules.len());
}
