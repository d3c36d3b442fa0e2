//! A few modules in full, so that a change to the output shows in review.

use spvlower_conformance::{Class, disassemble, kernels};

#[test]
fn modules_are_as_they_were() {
    let kernels = kernels();
    for (name, class) in [("saxpy", "bare"), ("matmul_tiled", "modern"), ("bool_mask", "bare"), ("bool_mask", "full")] {
        let kernel = kernels.iter().find(|kernel| kernel.name == format!("programs/{name}")).unwrap();
        let words = kernel.lower(Class::named(class).unwrap()).unwrap();
        insta::assert_snapshot!(format!("{name}@{class}"), disassemble(&words).unwrap());
    }
}
