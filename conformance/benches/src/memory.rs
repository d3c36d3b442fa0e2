//! What the realistic kernels need from the allocator.

use std::alloc::Layout;
use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use allocator_api2::alloc::{AllocError, System};
use anyhow::Result;
use spvlower_conformance::kernels;
use spvlower_core::{Allocator, Context, FixedBuffer, Options};

use crate::measure::table;

/// The system's allocator, counting its blocks.
struct Counting(Cell<usize>);

// SAFETY: every block comes from the system's allocator and goes back to it.
unsafe impl Allocator for Counting {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        self.0.set(self.0.get() + 1);
        System.allocate(layout)
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.deallocate(block, layout) }
    }
}

/// The bytes of a fixed buffer that a lowering reaches, and the allocations in a new and in a warm context.
fn measure(source: &[u8], options: &Options) -> Result<[usize; 3]> {
    let mut bytes = vec![MaybeUninit::uninit(); 1 << 24];
    let buffer = FixedBuffer::new(&mut bytes);
    Context::new(&buffer).compile(source, options)?;

    let counting = Counting(Cell::new(0));
    let mut context = Context::new(&counting);
    context.compile(source, options)?;
    let cold = counting.0.take();
    context.compile(source, options)?;
    Ok([buffer.peak(), cold, counting.0.get()])
}

pub fn print() -> Result<()> {
    table(&["Kernel, on its worst class", "Fixed buffer", "Allocations, new context", "Allocations, warm context"]);
    for kernel in kernels() {
        let Some(name) = kernel.name.strip_prefix("programs/") else { continue };
        let mut worst = [0; 3];
        for class in &kernel.classes {
            let figures = kernel.with_options(class, |options| measure(kernel.source.as_bytes(), options))?;
            worst = std::array::from_fn(|column| worst[column].max(figures[column]));
        }
        println!("| `{name}` | {} KiB | {} | {} |", worst[0].div_ceil(1024), worst[1], worst[2]);
    }
    Ok(())
}
