//! An allocator over one buffer, for hosts without a heap.
//!
//! Blocks have no headers, because every call brings the layout. The holes between them form a list in address order,
//! whose links live in the holes. A context has a few dozen blocks, so walking the list costs little.

use allocator_api2::alloc::{AllocError, Allocator, Layout};
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

/// Every block and hole starts at a multiple of this, and is a multiple of it long.
const GRAIN: usize = 16;

/// The offset that ends the list. It is past every hole.
const END: usize = usize::MAX;

/// The first bytes of a hole.
#[derive(Clone, Copy)]
struct Link {
    end: usize,
    next: usize,
}

/// A place in the list: a hole, and the one before it.
#[derive(Clone, Copy)]
struct Hole {
    previous: Option<usize>,
    start: usize,
    link: Link,
}

/// An [`Allocator`] that hands out parts of one buffer, reuses what is freed, and grows blocks in place.
///
/// ```
/// use core::mem::MaybeUninit;
/// use spvlower_core::{Context, FixedBuffer};
///
/// let mut memory = [MaybeUninit::uninit(); 32 << 10];
/// let buffer = FixedBuffer::new(&mut memory);
/// let mut context = Context::new(&buffer);
/// assert!(context.target("android-2022").is_ok());
/// ```
pub struct FixedBuffer<'m> {
    base: NonNull<u8>,
    /// Bytes of the caller's buffer before `base`.
    skipped: usize,
    first: Cell<usize>,
    reach: Cell<usize>,
    buffer: PhantomData<&'m mut [MaybeUninit<u8>]>,
}

// SAFETY: it is an exclusive borrow of bytes, and the cells keep it from being shared between threads.
unsafe impl Send for FixedBuffer<'_> {}

impl<'m> FixedBuffer<'m> {
    /// An allocator over `buffer`, which may have any size and alignment.
    pub fn new(buffer: &'m mut [MaybeUninit<u8>]) -> Self {
        let skipped = buffer.as_ptr().addr().wrapping_neg() % GRAIN;
        let usable = buffer.get_mut(skipped..).unwrap_or_default();
        let (end, base) = (usable.len() / GRAIN * GRAIN, NonNull::from(usable).cast());
        let this = Self { base, skipped, first: Cell::new(END), reach: Cell::new(0), buffer: PhantomData };
        this.release(0, end);
        this
    }

    /// How far into the buffer a block has ever reached. Cut to this size, it would have served the same calls.
    pub fn peak(&self) -> usize {
        self.skipped + self.reach.get()
    }

    fn at(&self, offset: usize) -> NonNull<u8> {
        // SAFETY: offsets come from the list or from live blocks, so they are in the buffer.
        unsafe { self.base.add(offset) }
    }

    fn offset_of(&self, block: NonNull<u8>) -> usize {
        block.addr().get().wrapping_sub(self.base.addr().get())
    }

    fn hole(&self, previous: Option<usize>, start: usize) -> Option<Hole> {
        // SAFETY: `link` wrote a link at the start of each hole in the list, and no block overlaps a hole.
        (start != END).then(|| Hole { previous, start, link: unsafe { self.at(start).cast().read() } })
    }

    fn holes(&self) -> impl Iterator<Item = Hole> {
        core::iter::successors(self.hole(None, self.first.get()), |it| self.hole(Some(it.start), it.link.next))
    }

    /// Makes `next` follow the hole at `previous`.
    fn point(&self, previous: Option<usize>, next: usize) {
        match previous {
            // SAFETY: as in `hole`.
            Some(start) => unsafe { self.at(start).cast::<Link>().as_mut().next = next },
            None => self.first.set(next),
        }
    }

    fn link(&self, Hole { previous, start, link }: Hole) {
        // SAFETY: the hole is unused, aligned to a grain and at least one long, which is enough for a link.
        unsafe { self.at(start).cast().write(link) };
        self.point(previous, start);
    }

    /// Adds a range to the list, merged with the holes that it touches.
    fn release(&self, start: usize, end: usize) {
        if start == end {
            return;
        }
        let before = self.holes().take_while(|hole| hole.start < start).last();
        let next = before.map_or(self.first.get(), |hole| hole.link.next);
        let link = self.hole(None, next).filter(|hole| hole.start == end).map_or(Link { end, next }, |hole| hole.link);
        self.link(match before {
            Some(hole) if hole.link.end == start => Hole { link, ..hole },
            _ => Hole { previous: before.map(|hole| hole.start), start, link },
        });
    }

    /// Makes a block of part of a range that was taken off the list, and gives back the rest.
    fn carve(&self, (low, high): (usize, usize), start: usize, size: usize) -> NonNull<[u8]> {
        self.release(low, start);
        self.release(start + size, high);
        self.reach.set(self.reach.get().max(start + size));
        NonNull::slice_from_raw_parts(self.at(start), size)
    }

    /// Where a block would start in a range, if it fits.
    fn place(&self, low: usize, high: usize, layout: Layout) -> Option<usize> {
        let start = low.checked_add(self.at(low).addr().get().wrapping_neg() & (layout.align() - 1))?;
        (start.checked_add(footprint(layout))? <= high).then_some(start)
    }
}

/// An allocator over bytes that are given up for good, such as a leaked mapping.
impl From<&'static mut [u8]> for FixedBuffer<'static> {
    fn from(buffer: &'static mut [u8]) -> Self {
        // SAFETY: the layouts are the same, and the borrow never ends, so nobody can see the bytes uninitialised.
        Self::new(unsafe { core::slice::from_raw_parts_mut(buffer.as_mut_ptr().cast(), buffer.len()) })
    }
}

/// A layout's size is at most `isize::MAX`, so this cannot overflow.
fn footprint(layout: Layout) -> usize {
    layout.size().max(1).div_ceil(GRAIN) * GRAIN
}

// SAFETY: a block is cut from the holes, so live blocks never overlap, and the buffer outlives the allocator.
unsafe impl Allocator for FixedBuffer<'_> {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let fit = |hole: Hole| Some((hole, self.place(hole.start, hole.link.end, layout)?));
        let (hole, start) = self.holes().find_map(fit).ok_or(AllocError)?;
        self.point(hole.previous, hole.link.next);
        Ok(self.carve((hole.start, hole.link.end), start, footprint(layout)))
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        let start = self.offset_of(block);
        self.release(start, start + footprint(layout));
    }

    /// Spreads the block over the holes on both sides if they are enough, so that growth needs no second copy.
    unsafe fn grow(&self, block: NonNull<u8>, old: Layout, new: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let start = self.offset_of(block);
        let end = start + footprint(old);
        let before = self.holes().find(|hole| hole.link.end == start);
        let after = self.holes().find(|hole| hole.start == end);
        let range = (before.map_or(start, |hole| hole.start), after.map_or(end, |hole| hole.link.end));
        let Some(moved) = self.place(range.0, range.1, new) else {
            let other = self.allocate(new)?;
            // SAFETY: both blocks are live and hold at least the old size, and the caller gives up the old one.
            unsafe {
                other.cast().copy_from_nonoverlapping(block, old.size());
                self.deallocate(block, old);
            }
            return Ok(other);
        };
        if let (Some(first), Some(last)) = (before.or(after), after.or(before)) {
            self.point(first.previous, last.link.next);
        }
        // SAFETY: both places are inside the range, where nothing else lives. They may overlap.
        unsafe { self.at(moved).copy_from(self.at(start), old.size()) };
        Ok(self.carve(range, moved, footprint(new)))
    }
}
