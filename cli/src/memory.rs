//! Huge pages for a large input. Faulting in small ones would be a quarter of the time.

/// Room for an input of this size, and after it for all that lowering it is likely to take.
///
/// A small input gets none, since it would not fill one huge page. Nor does one so large that reserving is a risk.
pub fn for_input(bytes: u64) -> Option<(&'static mut [u8], &'static mut [u8])> {
    const HUGE_PAGE: usize = 2 << 20;
    const ROOM_PER_BYTE: usize = 12;
    let bytes = usize::try_from(bytes).ok().filter(|bytes| (128 << 10..=16 << 20).contains(bytes))?;
    let mapping = memmap2::MmapMut::map_anon(bytes * ROOM_PER_BYTE + 2 * HUGE_PAGE).ok()?;
    #[cfg(target_os = "linux")]
    mapping.advise(memmap2::Advice::HugePage).ok()?;
    let all = &mut **Box::leak(Box::new(mapping));
    let unaligned = all.as_ptr().align_offset(HUGE_PAGE);
    all.get_mut(unaligned..)?.split_at_mut_checked(bytes)
}
