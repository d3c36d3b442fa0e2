//! The planner in the caller's memory.

use allocator_api2::alloc::{AllocError, Allocator, Global, Layout};
use spvlower_core::{Context, Error, Metered, PlanOptions};
use std::{cell::Cell, ptr::NonNull};

/// Grants so many allocations, refuses one, and then grants all.
struct RefusesOne(Cell<u64>);

// SAFETY: every block comes from the global allocator, and goes back to it.
unsafe impl Allocator for RefusesOne {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        if self.0.replace(self.0.get().wrapping_sub(1)) == 0 { Err(AllocError) } else { Global.allocate(layout) }
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { Global.deallocate(block, layout) }
    }
}

const PROGRAM: &str = "func.func @main(%x: tensor<2x2xf32>, %m: memref<4xf32>) -> tensor<2x2xf32> {
  %k = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %p = linalg.matmul ins(%x, %k : tensor<2x2xf32>, tensor<2x2xf32>) outs(%k : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = arith.negf %p : tensor<2x2xf32>
  affine.for %i = 0 to 2 {
    %v = tensor.extract %y[%i, %i] : tensor<2x2xf32>
    affine.store %v, %m[%i] : memref<4xf32>
  }
  return %y : tensor<2x2xf32>
}";

fn words(context: &mut Context, source: &str) -> Result<Vec<u32>, Error> {
    let program = context.parse_in_place(source.as_bytes())?;
    let plan = context.plan(&program, &PlanOptions::default())?;
    Ok(plan.modules().flat_map(|module| module.words().to_vec()).collect())
}

#[test]
fn any_allocation_may_fail() {
    let right = words(&mut Context::default(), PROGRAM).unwrap();
    for granted in 0.. {
        let allocator = Metered::new(RefusesOne(Cell::new(granted)));
        let outcome = words(&mut Context::new(&allocator), PROGRAM);
        assert_eq!(allocator.live(), 0, "allocation {granted}");
        if allocator.inner().0.get() <= granted {
            return assert_eq!(outcome, Ok(right));
        }
        assert_eq!(outcome, Err(Error::OutOfMemory), "allocation {granted}");
    }
}

#[test]
fn weights_stay_in_the_source() {
    const ELEMENTS: usize = 1 << 20;
    let ty = format!("tensor<{ELEMENTS}xi32>");
    let digits = "0100000002000000".repeat(ELEMENTS / 2);
    let source = format!(
        r#"func.func @main(%x: {ty}) -> {ty} {{ %k = arith.constant dense<"0x{digits}"> : {ty}  %y = arith.addi %x, %k : {ty}  return %y : {ty} }}"#
    );
    let allocator = Metered::new(Global);
    words(&mut Context::new(&allocator), &source).unwrap();
    assert!(allocator.peak() < ELEMENTS, "{} bytes", allocator.peak());
}
