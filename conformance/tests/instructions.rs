//! Kernels get the instructions that the optimiser promises. The test `kernels` checks their values.

use spvlower_conformance::{Class, disassemble, kernels};

fn listing(name: &str, class: &str) -> String {
    let kernel = kernels().into_iter().find(|kernel| kernel.name == name).expect(name);
    disassemble(&kernel.lower(Class::named(class).unwrap()).unwrap()).unwrap()
}

#[test]
fn only_singles_are_fused_and_only_where_the_target_can() {
    let [fused, plain] = ["fused", "arithmetic"].map(|class| listing("optimizer/fused_multiply_add", class));
    assert_eq!([fused.matches("OpFmaKHR %v4float").count(), fused.matches(" Fma ").count()], [1, 1]);
    assert_eq!([plain.matches("OpFmaKHR").count(), plain.matches(" Fma ").count()], [0, 2]);
}

#[test]
fn requests_that_are_not_met_reach_the_driver() {
    let text = listing("optimizer/unroll_hints", "bare");
    let merges = text.lines().filter(|line| line.contains("OpLoopMerge"));
    let controls: Vec<_> = merges.filter_map(|line| line.split(' ').next_back()).collect();
    assert_eq!(controls, ["None", "Unroll", "DontUnroll", "None"]);
}

#[test]
fn large_vector_operations_are_loops() {
    assert_eq!(listing("optimizer/large_contractions", "full").matches("OpLoopMerge").count(), 2);
    assert_eq!(listing("optimizer/large_function", "full").matches("OpLoopMerge").count(), 1);
}

#[test]
fn bytes_reach_a_dot_product_as_the_words_that_were_loaded() {
    let text = listing("vector/integer_dot", "latest");
    assert!(text.contains("OpSDot") && !text.contains("OpShift") && !text.contains("OpBitcast"), "{text}");
}
