//! The planner in the caller's memory.

use allocator_api2::alloc::Global;
use spvlower_core::{Context, Metered, PlanOptions};

#[test]
fn weights_stay_in_the_source() {
    const ELEMENTS: usize = 1 << 20;
    let ty = format!("tensor<{ELEMENTS}xi32>");
    let digits = "0100000002000000".repeat(ELEMENTS / 2);
    let source = format!(
        r#"func.func @main(%x: {ty}) -> {ty} {{ %k = arith.constant dense<"0x{digits}"> : {ty}  %y = arith.addi %x, %k : {ty}  return %y : {ty} }}"#
    );
    let allocator = Metered::new(Global);
    let mut context = Context::new(&allocator);
    let program = context.parse_in_place(source.as_bytes()).unwrap();
    context.plan(&program, &PlanOptions::default()).unwrap();
    assert!(allocator.peak() < ELEMENTS, "{} bytes", allocator.peak());
}
