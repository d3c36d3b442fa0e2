//! A target that names its driver drops the workarounds for other drivers' faults, and still computes the right values.

use spvlower_conformance::{Class, Driver, Kernel, Outcome, file_tests, validate};
use spvlower_core::Context;

/// Vulkan's driver ids and versions.
const LAVAPIPE_22: (u32, u32) = (13, 1);
const LAVAPIPE_26: (u32, u32) = (13, 26 << 22);
const TURNIP_23: (u32, u32) = (18, 23 << 22);
const QUALCOMM: (u32, u32) = (8, 512 << 22);
const VENUS_26: (u32, u32) = (22, 26 << 22);

/// For each workaround that can be turned off: kernels that need it on these classes.
fn cases() -> impl Iterator<Item = (Kernel, &'static Class)> {
    let tests = file_tests();
    let cases = [
        ("control/vector_handover", "bare"),
        ("arith/extended_comparison", "full"),
        ("arith/extended_lane_comparison", "full"),
        ("subword/stored_halves/by-instruction", "bare"),
    ];
    cases.into_iter().map(move |(name, class)| {
        let kernel = tests.iter().find(|kernel| kernel.name == name).expect(name);
        (kernel.clone(), Class::named(class).unwrap())
    })
}

fn lower(kernel: &Kernel, class: &Class, driver: Option<(u32, u32)>) -> Vec<u32> {
    kernel.with_options(class, |options| {
        let mut target = *options.target.unwrap();
        driver.inspect(|&(id, version)| target.set_driver(id, version));
        let mut options = *options;
        options.target = Some(&target);
        Context::default().compile(kernel.source.as_bytes(), &options).unwrap().words().to_vec()
    })
}

#[test]
fn drivers_that_are_faulty_or_unknown_keep_every_workaround() {
    for (kernel, class) in cases() {
        let guarded = lower(&kernel, class, None);
        kernel.check_module(&guarded, class).unwrap();
        for driver in [LAVAPIPE_22, TURNIP_23, VENUS_26, (0, 0), (9999, u32::MAX)] {
            assert!(lower(&kernel, class, Some(driver)) == guarded, "{} on {driver:?}", kernel.name);
        }
    }
}

#[test]
fn a_driver_without_the_fault_gets_less_code_and_the_same_values() {
    for (kernel, class) in cases() {
        let [guarded, plain, other] =
            [None, Some(LAVAPIPE_26), Some(QUALCOMM)].map(|driver| lower(&kernel, class, driver));
        assert!(plain.len() < guarded.len() && other == plain, "{}", kernel.name);
        validate(&plain, class).unwrap();
        let Outcome::Computes(dispatch) = &kernel.outcome else { panic!("{} is not run", kernel.name) };
        for (buffer, bytes) in dispatch.buffers.iter().zip(dispatch.run_on(Driver::Lavapipe26, &plain).unwrap()) {
            buffer.compare(&bytes).unwrap_or_else(|error| panic!("{}: {error:#}", kernel.name));
        }
    }
}
