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

// The precompiled `core` names a personality routine, though nothing unwinds. This one is weak, so that it gives way to
// the real one of another Rust library in the same program. With MSVC, the routine is the C runtime's.
#[cfg(any(target_os = "linux", target_os = "android"))]
core::arch::global_asm!(
    ".pushsection .rodata.spvlower_personality, \"a\"",
    ".weak rust_eh_personality",
    ".hidden rust_eh_personality",
    "rust_eh_personality:",
    ".byte 0",
    ".popsection",
);

#[cfg(target_vendor = "apple")]
core::arch::global_asm!(
    ".pushsection __TEXT,__const",
    ".private_extern _rust_eh_personality",
    ".weak_definition _rust_eh_personality",
    "_rust_eh_personality:",
    ".byte 0",
    ".popsection",
);

#[cfg(all(windows, target_env = "gnu", target_pointer_width = "64"))]
core::arch::global_asm!(".weak rust_eh_personality", "rust_eh_personality:", "ret");

// 32-bit Windows puts an underscore before each name.
#[cfg(all(windows, target_env = "gnu", target_pointer_width = "32"))]
core::arch::global_asm!(".weak _rust_eh_personality", "_rust_eh_personality:", "ret");
