//! Checked ways to read and write what C passes: strings, arrays, enums and sized structs.

use crate::status::{Failure, Result, misuse};
use core::alloc::Layout;
use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

/// 0 or 1. Any other value is refused.
pub type spvl_bool = u32;

/// Text. One that is passed in needs no NUL and is borrowed only for the call; one that is returned ends in a NUL,
/// which `size` does not count.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spvl_string {
    /// May be null if `size` is 0, but is never returned so.
    pub data: *const c_char,
    pub size: usize,
}

impl spvl_string {
    /// Text that a NUL follows in memory, unless it is empty.
    pub(crate) fn terminated(text: impl AsRef<[u8]>) -> Self {
        match text.as_ref() {
            [] => Self { data: c"".as_ptr(), size: 0 },
            text => Self { data: text.as_ptr().cast(), size: text.len() },
        }
    }

    pub(crate) unsafe fn bytes<'a>(self) -> Result<&'a [u8]> {
        // SAFETY: the caller's promise is passed on.
        unsafe { array(self.data.cast(), self.size) }
    }

    pub(crate) unsafe fn text<'a>(self) -> Result<&'a str> {
        // SAFETY: the caller's promise is passed on.
        core::str::from_utf8(unsafe { self.bytes() }?).map_err(|_| misuse!("a string is not UTF-8"))
    }
}

/// Receives long text or bytes piece by piece. A piece has no NUL after it, and lasts only until the function returns.
pub type spvl_write_fn = Option<unsafe extern "C" fn(user_data: *mut c_void, data: *const c_char, size: usize)>;

pub(crate) unsafe fn writer(write: spvl_write_fn, user_data: *mut c_void) -> Result<impl FnMut(&[u8])> {
    let write = required(write)?;
    // SAFETY: the caller promises that the function takes this user data.
    Ok(move |piece: &[u8]| unsafe { write(user_data, piece.as_ptr().cast(), piece.len()) })
}

pub(crate) fn required<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(misuse!("a pointer that is required is null"))
}

/// The address to make a slice from, which for an empty one need not be `start`.
pub(crate) fn checked_start<T>(start: *mut T, count: usize) -> Result<*mut T> {
    match count {
        0 => Ok(core::ptr::dangling_mut()),
        _ => check_array(start.addr(), count, Layout::new::<T>()).map(|()| start),
    }
}

fn check_array(start: usize, count: usize, item: Layout) -> Result {
    match count.saturating_mul(item.size()) {
        _ if start == 0 || start & (item.align() - 1) != 0 => Err(misuse!("a string or array is null or misaligned")),
        bytes if isize::try_from(bytes).is_err() => Err(misuse!("a length is impossibly large")),
        _ => Ok(()),
    }
}

pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    // SAFETY: the caller promises `count` items.
    Ok(unsafe { core::slice::from_raw_parts(checked_start(start.cast_mut(), count)?, count) })
}

pub(crate) unsafe fn array_mut<'a, T>(start: *mut T, count: usize) -> Result<&'a mut [T]> {
    // SAFETY: the caller promises `count` items, which nothing else uses.
    Ok(unsafe { core::slice::from_raw_parts_mut(checked_start(start, count)?, count) })
}

/// The meaning of an enum whose values count from 0.
pub(crate) fn choose<T: Copy>(value: u32, meanings: &[T], unknown: Failure) -> Result<T> {
    meanings.get(value as usize).copied().ok_or(unknown)
}

pub(crate) fn boolean(value: spvl_bool) -> Result<bool> {
    choose(value, &[false, true], misuse!("a spvl_bool is neither 0 nor 1"))
}

pub(crate) const OUT_OF_RANGE: Failure = misuse!("an index is out of range");

/// Where a call puts a handle. It holds null until the call succeeds.
pub(crate) unsafe fn handle_slot<'a, T>(slot: *mut *mut T) -> Result<&'a mut *mut T> {
    // SAFETY: the caller promises null or room for a pointer.
    Ok(required(unsafe { slot.cast::<MaybeUninit<*mut T>>().as_mut() })?.write(core::ptr::null_mut()))
}

/// A struct that starts with its size and can gain fields.
///
/// # Safety
/// It is `repr(C)`, starts with a `u32`, and is valid whatever its bytes are.
pub(crate) unsafe trait Growable: Sized {
    /// Its size in the first release. Whoever adds a field sets this to that field's offset.
    const FIRST_SIZE: usize = size_of::<Self>();

    /// Reads the caller's version of the struct. Missing fields are zero, and so are all fields of a null pointer.
    unsafe fn read(given: *const Self) -> Result<Self> {
        let mut known = MaybeUninit::<Self>::zeroed();
        // SAFETY: the caller promises null or a struct of the size that it states, and any bytes are a valid `Self`.
        unsafe {
            if !given.is_null() {
                read_known(given.cast(), Self::FIRST_SIZE, known.as_mut_ptr().cast(), size_of::<Self>())?;
            }
            Ok(known.assume_init())
        }
    }

    /// Fills the caller's version of the struct, except for its size. Unknown fields become zero.
    unsafe fn write(self, out: *mut Self) -> Result {
        // SAFETY: the caller promises null or a struct of the size that it states.
        unsafe { write_known((&raw const self).cast(), size_of::<Self>(), out.cast(), Self::FIRST_SIZE) }
    }
}

/// No struct will be longer, so a size that was never set is likely to be caught before it is believed.
const LONGEST_STRUCT: usize = 4096;

unsafe fn stated_size(given: *const u8, least: usize) -> Result<usize> {
    // SAFETY: the caller promises null or a struct that starts with its size.
    let size = u32::from_ne_bytes(*required(unsafe { given.cast::<[u8; 4]>().as_ref() })?) as usize;
    (least..=LONGEST_STRUCT).contains(&size).then_some(size).ok_or(misuse!("a struct's `size` is not its sizeof"))
}

unsafe fn read_known(given: *const u8, least: usize, known: *mut u8, known_size: usize) -> Result {
    // SAFETY: the caller promises both structs, and no more than their sizes is touched.
    unsafe {
        let size = stated_size(given, least)?;
        known.copy_from_nonoverlapping(given, size.min(known_size));
        match (known_size..size).all(|offset| given.add(offset).read() == 0) {
            true => Ok(()),
            false => Err(misuse!("a struct sets a field from a later release")),
        }
    }
}

unsafe fn write_known(known: *const u8, known_size: usize, out: *mut u8, least: usize) -> Result {
    const SKIP: usize = size_of::<u32>();
    // SAFETY: the caller promises both structs, and no more than their sizes is touched.
    unsafe {
        let size = stated_size(out, least)?;
        out.add(SKIP).write_bytes(0, size - SKIP);
        out.add(SKIP).copy_from_nonoverlapping(known.add(SKIP), size.min(known_size) - SKIP);
    }
    Ok(())
}

/// `growable!(name + field)` is for a struct that has grown: `field` is the first that the first release lacked.
macro_rules! growable {
    ($($name:ident $(+ $added:ident)?),*) => {$(
        // SAFETY: it is `repr(C)`, starts with its size, and holds only numbers and nullable pointers.
        unsafe impl $crate::arguments::Growable for $name {
            $(const FIRST_SIZE: usize = core::mem::offset_of!($name, $added);)?
        }
    )*};
}
pub(crate) use growable;
