//! The host's side of buffers whose elements it has no type for: those narrower than a byte, and small floats.

use crate::base::{Error, FloatKind};
use bitvec::{array::BitArray, order::Lsb0};
use core::array::from_fn;

/// One of MLIR's float types of up to 64 bits.
///
/// ```
/// let format = spvlower_core::FloatFormat::from_name("bf16").unwrap();
/// assert_eq!(format.encode(-1.001), 0xbf80);
/// assert_eq!(format.decode(0xbf80), -1.0);
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FloatFormat(FloatKind);

impl FloatFormat {
    /// `f16`.
    pub const F16: Self = Self(FloatKind::F16);
    /// `f64`.
    pub const F64: Self = Self(FloatKind::F64);

    /// The format with this name, such as `f8E4M3FN`.
    pub fn from_name(name: &str) -> Option<Self> {
        FloatKind::ALL.iter().find(|kind| kind.name() == name && kind.bits() <= 64).copied().map(Self)
    }

    /// The bits of the nearest value, as `arith.truncf` gives them.
    pub fn encode(self, value: f64) -> u64 {
        self.0.encode(value)
    }

    /// The value that has these bits.
    pub fn decode(self, bits: u64) -> f64 {
        self.0.decode(bits)
    }
}

/// How the elements of a buffer are stored. The bytes are those that kernels read and write, on every device.
///
/// ```
/// use spvlower_core::Packing;
///
/// let mut buffer = [0; 4];
/// Packing::Bool1.pack(&[true, false, true], &mut buffer)?;
/// assert_eq!(buffer, [0b101, 0, 0, 0]);
///
/// let mut weights = [0_i8; 2];
/// Packing::I4.unpack(&[0xf7], &mut weights)?;
/// assert_eq!(weights, [7, -1]);
/// # Ok::<(), spvlower_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// `i1` under [`BoolBits::Eight`](crate::BoolBits::Eight). Any value but 0 is true, and becomes 1.
    Bool8,
    /// `i1` under [`BoolBits::One`](crate::BoolBits::One). Any value but 0 is true.
    Bool1,
    /// `i2`: the low two bits of each value.
    I2,
    /// `i4`: the low four bits of each value.
    I4,
}

/// A value on the host: `bool`, `u8`, or `i8`, to which integers are unpacked with their sign.
pub trait Unpacked: sealed::Byte {}

impl<T: sealed::Byte> Unpacked for T {}

mod sealed {
    pub trait Byte: Copy + Default {
        const SIGNED: bool;
        fn to_byte(self) -> u8;
        fn from_byte(byte: u8) -> Self;
    }

    macro_rules! bytes {
        ($($ty:ty: $signed:literal, $from_byte:expr;)*) => {$(
            impl Byte for $ty {
                const SIGNED: bool = $signed;

                fn to_byte(self) -> u8 {
                    self as u8
                }

                fn from_byte(byte: u8) -> Self {
                    $from_byte(byte)
                }
            }
        )*};
    }

    bytes! {
        bool: false, |byte| byte != 0;
        u8: false, u8::from;
        i8: true, u8::cast_signed;
    }
}

impl Packing {
    /// The size of a buffer of `count` elements, which is padded to four bytes.
    pub fn bytes(self, count: usize) -> Option<usize> {
        self.occupied(count).checked_next_multiple_of(4)
    }

    /// Writes the first [`Packing::bytes`] of `buffer`, padding included. A shorter one is [`Error::Usage`].
    pub fn pack<T: Unpacked>(self, values: &[T], buffer: &mut [u8]) -> Result<(), Error> {
        let buffer = self.bytes(values.len()).and_then(|bytes| buffer.get_mut(..bytes)).ok_or(Error::Usage)?;
        match self {
            Self::Bool8 => {
                buffer.iter_mut().zip(values).for_each(|(byte, value)| *byte = value.to_byte().min(1));
                buffer.iter_mut().skip(values.len()).for_each(|padding| *padding = 0);
            }
            Self::Bool1 => Fields::<1, 8, 4>::pack(values, buffer),
            Self::I2 => Fields::<2, 4, 2>::pack(values, buffer),
            Self::I4 => Fields::<4, 2, 1>::pack(values, buffer),
        }
        Ok(())
    }

    /// Fills `values` from the start of `buffer`. One that does not hold them all is [`Error::Usage`].
    pub fn unpack<T: Unpacked>(self, buffer: &[u8], values: &mut [T]) -> Result<(), Error> {
        let buffer = buffer.get(..self.occupied(values.len())).ok_or(Error::Usage)?;
        match self {
            Self::Bool8 => values.iter_mut().zip(buffer).for_each(|(value, &byte)| *value = T::from_byte(byte.min(1))),
            Self::Bool1 => Fields::<1, 8, 4>::unpack(buffer, values),
            Self::I2 => Fields::<2, 4, 2>::unpack(buffer, values),
            Self::I4 => Fields::<4, 2, 1>::unpack(buffer, values),
        }
        Ok(())
    }

    fn occupied(self, count: usize) -> usize {
        match self {
            Self::Bool8 => count,
            Self::Bool1 => count.div_ceil(8),
            Self::I2 => count.div_ceil(4),
            Self::I4 => count.div_ceil(2),
        }
    }
}

/// The `COUNT` elements of `BITS` bits that lie in one byte, from its low end. `HALF` of them lie in each nibble.
///
/// [`Fields::place`] and [`Fields::split`] define the layout bit by bit. That takes several nanoseconds for an element,
/// so a call first makes a small table of their results.
struct Fields<const BITS: usize, const COUNT: usize, const HALF: usize>;

type Bits = BitArray<u8, Lsb0>;

impl<const BITS: usize, const COUNT: usize, const HALF: usize> Fields<BITS, COUNT, HALF> {
    /// A byte with `value` in one field, and zeros in the others.
    fn place(value: u8, field: usize) -> u8 {
        let mut packed = Bits::ZERO;
        (0..BITS).for_each(|bit| copy_bit(Bits::new(value), bit, &mut packed, field * BITS + bit));
        packed.into_inner()
    }

    /// Fills `values` from the first fields of a byte.
    fn split<T: Unpacked>(packed: u8, values: &mut [T]) {
        // Where a sign is extended, the field's top bit fills the rest of the byte.
        let width = if T::SIGNED && BITS > 1 { 8 } else { BITS };
        for (field, value) in values.iter_mut().enumerate() {
            let mut byte = Bits::ZERO;
            (0..width).for_each(|bit| copy_bit(Bits::new(packed), field * BITS + bit.min(BITS - 1), &mut byte, bit));
            *value = T::from_byte(byte.into_inner());
        }
    }

    fn pack<T: Unpacked>(values: &[T], buffer: &mut [u8]) {
        let placed: [[u8; 16]; COUNT] = from_fn(|field| from_fn(|value| Self::place(value as u8, field)));
        let join = |group: &[T]| {
            let values = group.iter().map(|value| if BITS == 1 { value.to_byte().min(1) } else { value.to_byte() });
            values.zip(&placed).fold(0, |byte, (value, table)| byte | by_low_nibble(table, value))
        };
        let (groups, rest) = values.as_chunks::<COUNT>();
        buffer.iter_mut().zip(groups).for_each(|(byte, group)| *byte = join(group));
        if let Some([byte, padding @ ..]) = buffer.get_mut(groups.len()..) {
            *byte = join(rest);
            padding.fill(0);
        }
    }

    fn unpack<T: Unpacked>(buffer: &[u8], values: &mut [T]) {
        let mut halves = [[T::default(); HALF]; 16];
        (0..16).zip(&mut halves).for_each(|(nibble, half)| Self::split(nibble, half));
        let (groups, rest) = values.as_chunks_mut::<COUNT>();
        for (&byte, group) in buffer.iter().zip(&mut *groups) {
            if let ([low, high], _) = group.as_chunks_mut() {
                (*low, *high) = (by_low_nibble(&halves, byte), by_low_nibble(&halves, byte >> 4));
            }
        }
        buffer.get(groups.len()).inspect(|&&byte| Self::split(byte, rest));
    }
}

#[allow(clippy::indexing_slicing, reason = "the remainder is below the length")]
fn by_low_nibble<T: Copy>(table: &[T; 16], byte: u8) -> T {
    table[usize::from(byte % 16)]
}

/// Both positions are below 8. Indexing, or `BitField`'s loads and stores, would link a panic into the library.
fn copy_bit(from: Bits, source: usize, to: &mut Bits, target: usize) {
    if let (Some(bit), Some(slot)) = (from.get(source), to.get_mut(target)) {
        slot.commit(*bit);
    }
}
