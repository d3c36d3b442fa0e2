//! Constants, spelled as MLIR prints them.

use super::printer::Printer;
use crate::base::{FloatKind, Show, Sink, write};
use crate::spv::{Id, Kind, Ty, TyData};

impl Printer<'_> {
    /// The attribute and type of a constant scalar, vector or array.
    pub(super) fn constant(&mut self, id: Id) {
        let (module, ty) = (self.module, self.module.insts.at(id).ty);
        let inst = module.insts.at(id);
        let (members, spelled) = (module.operands(&inst), self.spell(ty));
        let scalar = |id: u32| Scalar(module.insts.at(Id(id)).ty, module.scalar_bits(Id(id)));
        match module.types.data(ty) {
            TyData::Simple if ty == Ty::BOOL => return scalar(id.0).show(self.out),
            TyData::Simple if ty.lanes() == 1 => scalar(id.0).show(self.out),
            // Recursion ends here, because the members are vectors.
            TyData::Array { element, .. } if element.lanes() > 1 => {
                self.put("[", &[]);
                for (n, &member) in members.iter().enumerate() {
                    self.separate(n);
                    self.constant(Id(member));
                }
                self.put("]", &[]);
            }
            data => {
                match members {
                    [first, rest @ ..] if rest.iter().all(|member| member == first) => {
                        self.put("dense<{}>", &[&scalar(*first)]);
                    }
                    _ => {
                        self.put("dense<[", &[]);
                        for (n, &member) in members.iter().enumerate() {
                            self.separate(n);
                            scalar(member).show(self.out);
                        }
                        self.put("]>", &[]);
                    }
                }
                if let TyData::Array { element, .. } = data {
                    self.put(" : tensor<{}x{}>", &[&members.len(), &self.spell(element)]);
                }
            }
        }
        self.put(" : {}", &[&spelled]);
    }
}

/// The type and bits of a scalar constant.
struct Scalar(Ty, u64);

impl Show for Scalar {
    fn show(&self, out: &mut dyn Sink) {
        let Self(ty, bits) = *self;
        let unused = 64 - ty.bits();
        let format = match (ty.kind(), ty.bits()) {
            (Kind::Bool, _) => return if bits == 0 { "false" } else { "true" }.show(out),
            (Kind::Unsigned, _) => return bits.show(out),
            (Kind::BFloat, _) => FloatKind::BF16,
            (Kind::Float, 16) => FloatKind::F16,
            (Kind::Float, 32) => FloatKind::F32,
            (Kind::Float, _) => FloatKind::F64,
            _ => return ((bits << unused) as i64 >> unused).show(out),
        };
        show_float(format, bits, out);
    }
}

/// Six digits if they read back as the same float, else nine, else the bits.
fn show_float(format: FloatKind, bits: u64, out: &mut dyn Sink) {
    let sign_bit = 1u64.wrapping_shl(format.bits().wrapping_sub(1));
    let sign = if bits & sign_bit == 0 { "" } else { "-" };
    if let Some((digits, exponent)) = decimal(format, bits & !sign_bit, 6) {
        let template = if exponent < 0 { "{}{}.{}0e-{}" } else { "{}{}.{}0e+{}" };
        let power = Padded(exponent.unsigned_abs().into(), 2);
        return write(out, template, &[&sign, &(digits / 100_000), &Padded(digits % 100_000, 5), &power]);
    }
    if let Some((mut digits, exponent @ -3..=7)) = decimal(format, bits & !sign_bit, 9) {
        let mut places = (8 - exponent).unsigned_abs();
        while places > 1 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        let unit = 10u64.wrapping_pow(places).max(1);
        return write(out, "{}{}.{}", &[&sign, &(digits / unit), &Padded(digits % unit, places)]);
    }
    out.put(b"0x");
    for nibble in (0..format.bits().min(64) / 4).rev().map(|place| (bits >> (place * 4)) as u8 & 15) {
        out.put(&[nibble + if nibble < 10 { b'0' } else { b'A' - 10 }]);
    }
}

/// That many leading digits of a positive float and the power of ten of the first, if they round back to it.
fn decimal(format: FloatKind, bits: u64, count: i32) -> Option<(u64, i32)> {
    // Powers of ten up to this one are exact, so one operation rounds as a parser would.
    const EXACT: i32 = 22;
    if bits == 0 {
        return Some((0, 0));
    }
    let scaled = |value: f64, power: i32| {
        let factor = (0..power.abs()).fold(1.0, |factor, _| factor * 10.0);
        if power < 0 { value / factor } else { value * factor }
    };
    let stored = format.mantissa_bits();
    let (biased, fraction) = (bits.wrapping_shr(stored) as i32, bits & !u64::MAX.wrapping_shl(stored));
    let bias = 1i32.wrapping_shl(format.exponent_bits()) / 2 - 1;
    let significand = fraction | u64::from(biased != 0).wrapping_shl(stored);
    let value = libm::scalbn(significand as f64, biased.max(1) - bias - stored as i32);
    let limit = scaled(1.0, count);
    let (digits, power) = (-EXACT..=EXACT)
        .map(|power| (scaled(value, -power) + 0.5, power))
        .find(|&(digits, _)| digits < limit)
        .filter(|&(digits, _)| digits * 10.0 >= limit && biased <= 2 * bias)?;
    let digits = digits as u64;
    (format.encode(scaled(digits as f64, power)) == bits).then_some((digits, power + count - 1))
}

/// A number with zeros before it, to make this many digits.
struct Padded(u64, u32);

impl Show for Padded {
    fn show(&self, out: &mut dyn Sink) {
        (self.0.checked_ilog10().unwrap_or(0) + 1..self.1).for_each(|_| out.put(b"0"));
        self.0.show(out);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::string::String;

    fn spelled(format: FloatKind, bits: u64) -> String {
        let mut text = String::new();
        show_float(format, bits, &mut |piece: &[u8]| text.extend(piece.iter().map(|&byte| char::from(byte))));
        text
    }

    #[test]
    fn floats_are_spelled_as_mlir_spells_them() {
        let cases = [
            (-0.0, "-0.000000e+00"),
            (0.05, "5.000000e-02"),
            (1.0 / 3.0, "0.333333343"),
            (f32::INFINITY, "0x7F800000"),
        ];
        for (value, text) in cases {
            assert_eq!(spelled(FloatKind::F32, value.to_bits().into()), text);
        }
    }

    #[test]
    fn every_spelling_reads_back_as_the_same_bits() {
        let mut random = 1u64;
        for _ in 0..20_000 {
            random = crate::base::mix(random, 1);
            let short = ((random % 2_000_000) as f64 / 1024.0).to_bits();
            let formats = [FloatKind::F16, FloatKind::BF16, FloatKind::F32, FloatKind::F64];
            let cases = formats.map(|format| (format, random >> (64 - format.bits())));
            for (format, bits) in cases.into_iter().chain([(FloatKind::F64, short)]) {
                let text = spelled(format, bits);
                let read = match text.strip_prefix("0x") {
                    Some(hex) => u64::from_str_radix(hex, 16).unwrap(),
                    None => format.encode(text.parse().unwrap()),
                };
                assert_eq!(read, bits, "{text} in {}", format.name());
            }
        }
    }
}
