//! Comparison of words, which are too short to be worth a call to `memcmp`.

/// Whether two texts are equal. Up to 32 bytes, their two ends cover them.
#[inline(always)]
pub(crate) fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        _ if cfg!(small) => a == b,
        len if len != b.len() => false,
        8..16 => same_ends::<8>(a, b),
        16..=32 => same_ends::<16>(a, b),
        _ => a == b,
    }
}

#[inline(always)]
fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
    // `last_chunk` would leave a call to the panic handler.
    let same_from = |start: usize| {
        a.get(start..).and_then(<[u8]>::first_chunk::<N>) == b.get(start..).and_then(<[u8]>::first_chunk)
    };
    same_from(0) && same_from(a.len().wrapping_sub(N))
}

#[cfg(test)]
mod tests {
    use super::same_bytes;

    #[test]
    fn every_byte_and_the_length_count() {
        let text = [b'a'; 40];
        for len in 0..text.len() {
            let word = text.split_at(len).0;
            assert!(same_bytes(word, word) && !same_bytes(word, text.split_at(len + 1).0));
            for changed in 0..len {
                let other: [u8; 40] = core::array::from_fn(|at| if at == changed { b'b' } else { b'a' });
                assert!(!same_bytes(word, other.split_at(len).0));
            }
        }
    }
}
