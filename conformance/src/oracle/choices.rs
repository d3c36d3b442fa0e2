//! The generator's decisions, read from bytes so that a fuzzer can steer them.

use crate::Element;

/// Once the bytes run out, every choice is the first.
pub struct Choices<'a> {
    bytes: std::slice::Iter<'a, u8>,
    /// Values do not shape the program, and would use up the bytes.
    values: fastrand::Rng,
}

impl<'a> Choices<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut bytes = bytes.iter();
        let seed = bytes.by_ref().take(4).fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        Self { bytes, values: fastrand::Rng::with_seed(seed) }
    }

    /// A number below `bound`, which is from 1 to 256.
    pub fn below(&mut self, bound: usize) -> usize {
        self.bytes.next().map_or(0, |&byte| usize::from(byte) % bound)
    }

    /// A number from `least` to `greatest`.
    pub fn between(&mut self, least: usize, greatest: usize) -> usize {
        least + self.below(greatest + 1 - least)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// An edge value, a small one or any. Floats are mostly of a size that keeps arithmetic finite.
    pub fn value(&mut self, element: Element) -> u64 {
        let random = &mut self.values;
        if let Element::Float(format) = element {
            return match random.u32(..32) {
                0 => format.encode([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0][random.usize(..4)]),
                1..12 => format.encode(f64::from(random.i32(-24..24)) / 4.0),
                _ => format.encode((random.f64() - 0.5) * 2f64.powi(random.i32(0..7))),
            };
        }
        let top = 1 << (element.bits() - 1);
        let any = random.u64(..);
        element.mask()
            & match random.u32(..6) {
                0 => [0, 1, 2, u64::MAX, top, top - 1, top + 1, 0xffff_ffff][random.usize(..8)],
                1 => 1 << random.u32(..element.bits()),
                2 => (element.signed(any) >> random.u32(..element.bits())) as u64,
                _ => any,
            }
    }
}
