//! A target that names its driver drops the workarounds for other drivers' faults, and still computes the right values.

use spvlower_conformance::{Class, Driver, Kernel, Outcome, disassemble, file_tests, validate};
use spvlower_core::{Context, Error};

/// Vulkan's driver ids and versions.
const LAVAPIPE_22: (u32, u32) = (13, 1);
const LAVAPIPE_26: (u32, u32) = (13, 26 << 22);
const TURNIP_23: (u32, u32) = (18, 23 << 22);
const QUALCOMM: (u32, u32) = (8, 512 << 22);
const ANV_22: (u32, u32) = (6, 22 << 22);
const ARM: (u32, u32) = (9, 50 << 22);
const VENUS_26: (u32, u32) = (22, 26 << 22);

/// For each workaround that can be turned off: kernels that need it on these classes.
fn cases() -> impl Iterator<Item = (Kernel, &'static Class)> {
    let tests = file_tests();
    let cases = [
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
    try_lower(kernel, class, driver).unwrap()
}

fn try_lower(kernel: &Kernel, class: &Class, driver: Option<(u32, u32)>) -> Result<Vec<u32>, Error> {
    kernel.with_options(class, |options| {
        let mut target = *options.target.unwrap();
        driver.inspect(|&(id, version)| target.set_driver(id, version));
        let mut options = *options;
        options.target = Some(&target);
        Context::default().compile(kernel.source.as_bytes(), &options).map(|module| module.words().to_vec())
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

#[test]
fn intel_gets_the_same_products_without_the_extended_instructions() {
    for name in ["arith/integer_i16", "arith/integer_i32", "arith/integer_i64"] {
        let kernel = file_tests().into_iter().find(|kernel| kernel.name == name).expect(name);
        for class in ["bare", "full"].map(|class| Class::named(class).unwrap()) {
            let words = lower(&kernel, class, Some(ANV_22));
            assert!(!disassemble(&words).unwrap().contains("MulExtended"), "{name}");
            kernel.check_module(&words, class).unwrap();
        }
    }
}

#[test]
fn arm_is_refused_a_matrix_whose_stride_it_may_misread() {
    let is_accepted = |name: &str| {
        let kernel = file_tests().into_iter().find(|kernel| kernel.name == name).expect(name);
        try_lower(&kernel, Class::named("extended").unwrap(), Some(ARM)).is_ok()
    };
    assert!(is_accepted("matrix/matmul") && !is_accepted("matrix/vector_elements"));
}

#[test]
fn no_word_is_compared_with_zero_for_equality_and_no_vector_is_clamped() {
    let source = "gpu.func @main(%x: memref<vector<2xf32>>, %n: i32) kernel attributes {known_block_size = [1]} {
      %zero = arith.constant 0 : i32
      %is_zero = arith.cmpi eq, %n, %zero : i32
      %v = memref.load %x[] : memref<vector<2xf32>>
      %t = math.tanh %v fastmath<fast> : vector<2xf32>
      %r = arith.select %is_zero, %t, %v : vector<2xf32>
      memref.store %r, %x[] : memref<vector<2xf32>>
      gpu.return
    }";
    let text =
        disassemble(Context::default().compile(source.as_bytes(), &Default::default()).unwrap().words()).unwrap();
    let clamps: Vec<_> = text.lines().filter(|line| line.contains("FClamp")).collect();
    assert!(clamps.len() == 2 && clamps.iter().all(|line| line.contains("OpExtInst %float")), "{text}");
    assert!(text.contains("OpULessThan") && !text.contains("OpIEqual"), "{text}");
}
