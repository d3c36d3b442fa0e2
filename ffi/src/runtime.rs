//! What Rust demands of a library that is linked without `std`. None of it is reachable.

use core::alloc::{GlobalAlloc, Layout};

unsafe extern "C" {
    safe fn abort() -> !;
    /// Defined nowhere, so that a use of the global allocator fails to link.
    safe fn spvlower_must_not_use_the_global_allocator() -> *mut u8;
}

/// Nothing else calls `abort`, so a link without it proves that no panic is reachable.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

/// `hashbrown` links `alloc`, which must have an allocator.
struct Unused;

// SAFETY: no program that calls it links.
unsafe impl GlobalAlloc for Unused {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        spvlower_must_not_use_the_global_allocator()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static UNUSED: Unused = Unused;

// The precompiled `core` names a personality routine, though nothing unwinds. This one is weak and hidden, so that it
// gives way to the real one of another Rust library in the same program.
#[cfg(any(target_os = "linux", target_os = "android"))]
core::arch::global_asm!(
    ".pushsection .rodata.spvlower_personality, \"a\"",
    ".weak rust_eh_personality",
    ".hidden rust_eh_personality",
    "rust_eh_personality:",
    ".byte 0",
    ".popsection",
);
