//! The host's side of buffers whose elements are narrower than a byte.

use crate::base::Error;
use bitvec::{array::BitArray, order::Lsb0};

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
            Self::Bool8 => Fields::<8>::pack(values, buffer),
            Self::Bool1 => Fields::<1>::pack(values, buffer),
            Self::I2 => Fields::<2>::pack(values, buffer),
            Self::I4 => Fields::<4>::pack(values, buffer),
        }
        Ok(())
    }

    /// Fills `values` from the start of `buffer`. One that does not hold them all is [`Error::Usage`].
    pub fn unpack<T: Unpacked>(self, buffer: &[u8], values: &mut [T]) -> Result<(), Error> {
        let buffer = buffer.get(..self.occupied(values.len())).ok_or(Error::Usage)?;
        match self {
            Self::Bool8 => Fields::<8>::unpack(buffer, values),
            Self::Bool1 => Fields::<1>::unpack(buffer, values),
            Self::I2 => Fields::<2>::unpack(buffer, values),
            Self::I4 => Fields::<4>::unpack(buffer, values),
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

/// Moves eight values at a time between the bytes of a word and its low `8 × BITS` bits.
struct Fields<const BITS: usize>;

impl<const BITS: usize> Fields<BITS> {
    const IS_BOOL: bool = BITS == 1 || BITS == 8;
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    /// Where the fields are when they lie alone, in pairs, and in fours.
    const MASKS: [u64; 3] = [
        Self::EACH_BYTE * ((1 << BITS) - 1),
        0x0001_0001_0001_0001 * ((1 << (2 * BITS)) - 1),
        0x0000_0001_0000_0001 * ((1 << (4 * BITS)) - 1),
    ];
    const GAP: usize = 8 - BITS;

    /// Turns each byte that is not 0 into 1.
    fn truth(word: u64) -> u64 {
        let low = Self::EACH_BYTE * 0x7f;
        (((word & low) + low) | word) >> 7 & Self::EACH_BYTE
    }

    fn gather<T: Unpacked>(values: [T; 8]) -> [u8; 8] {
        let [ones, pairs, fours] = Self::MASKS;
        let word = u64::from_le_bytes(values.map(T::to_byte));
        let word = if Self::IS_BOOL { Self::truth(word) } else { word & ones };
        let word = (word | word >> Self::GAP) & pairs;
        let word = (word | word >> (2 * Self::GAP)) & fours;
        (word | word >> (4 * Self::GAP)).to_le_bytes()
    }

    fn scatter<T: Unpacked>(packed: &[u8]) -> [T; 8] {
        let [ones, pairs, fours] = Self::MASKS;
        let mut bytes = [0; 8];
        copy(packed, &mut bytes);
        let word = u64::from_le_bytes(bytes);
        let word = (word | word << (4 * Self::GAP)) & fours;
        let word = (word | word << (2 * Self::GAP)) & pairs;
        let word = (word | word << Self::GAP) & ones;
        let word = match (Self::IS_BOOL, T::SIGNED) {
            (true, _) => Self::truth(word),
            (_, true) => word | ((word >> (BITS - 1) & Self::EACH_BYTE) * (0xff << BITS & 0xff)),
            (_, false) => word,
        };
        word.to_le_bytes().map(T::from_byte)
    }

    fn pack<T: Unpacked>(values: &[T], buffer: &mut [u8]) {
        let (groups, last) = values.as_chunks();
        let Some((whole, rest)) = buffer.split_at_mut_checked(groups.len() * BITS) else { return };
        for (group, packed) in groups.iter().zip(whole.as_chunks_mut::<BITS>().0) {
            copy(&Self::gather(*group), packed);
        }
        pack_tail(last, BITS, Self::IS_BOOL, rest);
    }

    fn unpack<T: Unpacked>(buffer: &[u8], values: &mut [T]) {
        let (groups, last) = values.as_chunks_mut();
        let Some((whole, rest)) = buffer.split_at_checked(groups.len() * BITS) else { return };
        for (group, packed) in groups.iter_mut().zip(whole.as_chunks::<BITS>().0) {
            *group = Self::scatter(packed);
        }
        copy(&Self::scatter(rest), last);
    }
}

/// Packs the last, partial, group of eight.
fn pack_tail<T: Unpacked>(values: &[T], bits: usize, is_bool: bool, buffer: &mut [u8]) {
    let mut tail = BitArray::<[u8; 8], Lsb0>::ZERO;
    for (index, value) in values.iter().enumerate() {
        let field = if is_bool { value.to_byte().min(1) } else { value.to_byte() };
        for bit in 0..bits {
            if let Some(slot) = tail.get_mut(index * bits + bit) {
                slot.commit(field >> bit & 1 == 1);
            }
        }
    }
    copy(&tail.data, buffer);
}

/// Copies as much as both slices hold.
fn copy<T: Copy>(from: &[T], to: &mut [T]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
}
