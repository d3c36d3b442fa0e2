//! What Rust demands of a library that is linked without `std`. None of it is reachable: `scripts/test-embedding`
//! checks that the built library does not import `abort`.

use core::alloc::{GlobalAlloc, Layout};

unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

/// `hashbrown` links `alloc`, which must have an allocator.
struct Unused;

// SAFETY: it never returns a block.
unsafe impl GlobalAlloc for Unused {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        abort()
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
