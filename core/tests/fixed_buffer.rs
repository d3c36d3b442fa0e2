//! The fixed buffer and the meter, under seeded sequences of calls.

use spvlower_core::{Allocator, FixedBuffer, Metered};
use std::alloc::Layout;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

#[repr(align(256))]
struct Memory([MaybeUninit<u8>; 1 << 16]);

fn memory() -> Box<Memory> {
    Box::new(Memory([MaybeUninit::uninit(); 1 << 16]))
}

fn bytes(size: usize) -> Layout {
    Layout::from_size_align(size, 8).unwrap()
}

/// Allocates, grows and frees at random, checks that no block disturbs another, and returns the number of refusals.
fn churn(allocator: &Metered<FixedBuffer>, mut seed: u64) -> usize {
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let intact = |block: NonNull<u8>, size: usize, mark: u8| {
        assert!(unsafe { NonNull::slice_from_raw_parts(block, size).as_ref() }.iter().all(|&byte| byte == mark));
    };
    let (mut slots, mut refusals) = ([None::<(NonNull<u8>, Layout)>; 16], 0);
    for mark in (0..600).map(|_| random(16)).collect::<Vec<_>>().into_iter().chain(0..16) {
        let old = slots[mark];
        old.inspect(|(block, layout)| intact(*block, layout.size(), mark as u8));
        let size = old.map_or(0, |(_, layout)| layout.size()) + random(300);
        let new = Layout::from_size_align(size, 1 << random(8)).unwrap();
        let granted = match old {
            None => allocator.allocate(new),
            Some((block, layout)) if random(3) > 0 => unsafe { allocator.grow(block, layout, new) },
            Some((block, layout)) => {
                unsafe { allocator.deallocate(block, layout) };
                slots[mark] = None;
                continue;
            }
        };
        let Ok(block) = granted.map(NonNull::cast::<u8>) else {
            refusals += 1;
            continue;
        };
        assert_eq!(block.addr().get() % new.align(), 0);
        intact(block, old.map_or(0, |(_, layout)| layout.size()), mark as u8);
        unsafe { block.write_bytes(mark as u8, size) };
        slots[mark] = Some((block, new));
        assert_eq!(allocator.live(), slots.iter().flatten().map(|(_, layout)| layout.size()).sum());
    }
    slots.into_iter().flatten().for_each(|(block, layout)| unsafe { allocator.deallocate(block, layout) });
    refusals
}

#[test]
fn a_crowded_buffer_keeps_blocks_apart_and_ends_as_one_hole() {
    for seed in 0..40 {
        let mut memory = memory();
        let allocator = Metered::new(FixedBuffer::new(&mut memory.0[..4096]));
        assert!(churn(&allocator, seed) > 0);
        assert_eq!(allocator.live(), 0);
        assert!(allocator.allocate(bytes(4096)).is_ok());
    }
}

#[test]
fn the_peak_is_a_size_that_suffices() {
    for (seed, skip) in (0..40).zip(0..) {
        let mut memory = memory();
        let roomy = Metered::new(FixedBuffer::new(&mut memory.0[skip..]));
        assert_eq!(churn(&roomy, seed), 0);
        let peak = roomy.inner().peak();
        assert!(roomy.peak() <= peak);
        assert_eq!(churn(&Metered::new(FixedBuffer::new(&mut memory.0[skip..][..peak])), seed), 0);
    }
}

#[test]
fn a_block_grows_over_the_holes_on_both_sides() {
    let mut memory = memory();
    let buffer = FixedBuffer::new(&mut memory.0[..1024]);
    let [first, second] = [256, 512].map(|size| buffer.allocate(bytes(size)).unwrap().cast());
    unsafe { buffer.deallocate(first, bytes(256)) };
    assert_eq!(unsafe { buffer.grow(second, bytes(512), bytes(1024)) }.unwrap().cast(), first);
}

#[test]
fn tiny_buffers_refuse_everything() {
    for (skip, size) in (0..16).flat_map(|skip| (0..16).map(move |size| (skip, size))) {
        assert!(FixedBuffer::new(&mut memory().0[skip..][..size]).allocate(bytes(1)).is_err());
    }
}
