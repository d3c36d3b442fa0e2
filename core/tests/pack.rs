//! Packing agrees with a bit-by-bit model at every length around a word's edges.

use spvlower_core::{Error, Packing};

const PACKINGS: [(Packing, usize); 4] = [(Packing::Bool8, 8), (Packing::Bool1, 1), (Packing::I2, 2), (Packing::I4, 4)];

fn noise(count: usize) -> Vec<u8> {
    (0..count).map(|index| if index % 3 == 1 { 0 } else { (index * 73 + count * 31) as u8 }).collect()
}

fn field(packing: Packing, bits: usize, value: u8) -> u8 {
    if matches!(packing, Packing::Bool8 | Packing::Bool1) { (value != 0).into() } else { value % (1 << bits) }
}

#[test]
fn packing_fills_bytes_from_their_low_bits_and_writes_only_the_padded_size() {
    for ((packing, bits), count) in PACKINGS.into_iter().flat_map(|kind| (0..300).map(move |count| (kind, count))) {
        let values = noise(count);
        let mut expected = vec![0; (count * bits).div_ceil(32) * 4];
        for (index, &value) in values.iter().enumerate() {
            expected[index * bits / 8] |= field(packing, bits, value) << (index * bits % 8);
        }
        assert_eq!(packing.bytes(count), Some(expected.len()));
        expected.push(0xaa);
        let mut buffer = vec![0xaa; expected.len()];
        packing.pack(&values, &mut buffer).unwrap();
        assert_eq!(buffer, expected, "{count} of {packing:?}");
    }
}

#[test]
fn unpacking_extends_by_the_type_of_the_values() {
    for ((packing, bits), count) in PACKINGS.into_iter().flat_map(|kind| (0..300).map(move |count| (kind, count))) {
        let buffer = noise((count * bits).div_ceil(8));
        let (mut unsigned, mut signed, mut truths) = (vec![9_u8; count], vec![9_i8; count], vec![true; count]);
        packing.unpack(&buffer, &mut unsigned).unwrap();
        packing.unpack(&buffer, &mut signed).unwrap();
        packing.unpack(&buffer, &mut truths).unwrap();
        for index in 0..count {
            let expected = field(packing, bits, buffer[index * bits / 8] >> (index * bits % 8) & (0xff >> (8 - bits)));
            let spare = if bits == 1 { 0 } else { 8 - bits };
            let extended = (expected << spare) as i8 >> spare;
            assert_eq!((unsigned[index], signed[index], truths[index]), (expected, extended, expected != 0));
        }
    }
}

#[test]
fn short_buffers_are_refused() {
    assert_eq!(Packing::Bool1.pack(&[true; 33], &mut [0; 7]), Err(Error::Usage));
    assert_eq!(Packing::I4.unpack(&[0; 2], &mut [0_u8; 5]), Err(Error::Usage));
    assert_eq!(Packing::Bool8.bytes(usize::MAX), None);
}
