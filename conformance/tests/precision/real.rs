//! The `math` functions.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, SQRT_2};

use spvlower_conformance::{Float, disassemble};

use crate::{Sweep, any_normal, documented_bounds, excess, is_same, landmarks, pairs, rounded};

fn reference(operation: &str, operands: &[f64]) -> f64 {
    let (x, y) = (operands[0], operands[operands.len() - 1]);
    match operation.trim_start_matches("math.") {
        "sqrt" => x.sqrt(),
        "rsqrt" => 1.0 / x.sqrt(),
        "cbrt" => x.cbrt(),
        "exp" => x.exp(),
        "exp2" => x.exp2(),
        "expm1" => x.exp_m1(),
        "log" => x.ln(),
        "log2" => x.log2(),
        "log10" => x.log10(),
        "log1p" => x.ln_1p(),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tan" => x.tan(),
        "asin" => x.asin(),
        "acos" => x.acos(),
        "atan" => x.atan(),
        "atan2" => x.atan2(y),
        "sinh" => x.sinh(),
        "cosh" => x.cosh(),
        "tanh" => x.tanh(),
        "asinh" => libm::asinh(x),
        "acosh" if x < 1.0 => f64::NAN,
        "acosh" => libm::acosh(x),
        "atanh" => libm::atanh(x),
        "erf" => libm::erf(x),
        "erfc" => libm::erfc(x),
        "powf" => x.powf(y),
        _ => panic!("no reference for {operation}"),
    }
}

fn is_binary(operation: &str) -> bool {
    matches!(operation, "math.atan2" | "math.powf")
}

fn body(operation: &str) -> String {
    format!("%r0 = {operation} {} : $T", if is_binary(operation) { "%x0, %x1" } else { "%x0" })
}

/// Every exponent, the common range, and the neighbours of the places where a method changes or a function is hard.
fn singles() -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut values: Vec<f64> = (0..255 * 32).map(|n| f32::from_bits(n << 18 | random.u32(..1 << 18)).into()).collect();
    values.extend((0..8192).map(|n| random.f64() * [1.0, 4.0, 12.0, 160.0][n % 4]));
    let powers = (-126..=127).map(|exponent| 2f64.powi(exponent));
    let limits = [FRAC_1_SQRT_2, SQRT_2, 0.625, 10.0, 10.1, 104.0, 150.0, 6400.0, 128.0 * LN_2, 129.0 * LN_2];
    for centre in powers.chain(limits) {
        values.extend(
            (-3..=3).map(|step| f64::from(f32::from_bits((centre as f32).to_bits().wrapping_add_signed(step)))),
        );
    }
    values.extend((1..24).flat_map(|place| [1.0, -1.0].map(|sign| 1.0 + sign * 0.7 * 0.5f64.powi(place))));
    values.extend((1..4200).map(|quarters| f64::from(quarters) * FRAC_PI_2));
    // Of all floats, this is the nearest to a multiple of π/2.
    values.push(16_367_173.0 * 2f64.powi(72));
    values.into_iter().flat_map(|value| [value, -value]).chain(landmarks(Float::F32)).collect()
}

fn operands(operation: &str, format: Float) -> Vec<Vec<f64>> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows: Vec<_> = match format.bits() {
        16 => (0..1 << 16).step_by(5).map(|bits| format.decode(bits)).chain(landmarks(format)).collect(),
        _ => singles(),
    }
    .into_iter()
    .map(|x| vec![x])
    .collect();
    if is_binary(operation) {
        for row in &mut rows {
            let (x, spread) = (row[0], 2.0 * random.f64() - 1.0);
            row.push(match (operation, random.u32(..4)) {
                (_, 0) => any_normal(&mut random),
                ("math.atan2", _) => x * spread * 4.0,
                (_, 1) => (spread * 12.0).round(),
                // Powers over all exponents.
                _ => spread * 135.0 / x.abs().log2(),
            });
        }
        rows.extend(pairs(&landmarks(format)));
    }
    rows.iter_mut().flatten().for_each(|value| *value = rounded(format, *value));
    rows
}

/// The least relative error that the result can have had before it was rounded to the format.
fn error(format: Float, got: f64, exact: f64) -> f64 {
    if exact == 0.0 || !exact.is_finite() || got.is_nan() || got.is_sign_negative() != exact.is_sign_negative() {
        return if is_same(got, exact) { 0.0 } else { f64::INFINITY };
    }
    let (bits, exact) = (format.encode(got.abs()), exact.abs());
    // A device may flush what is subnormal in `f32`.
    if exact < Float::F32.min_normal() * 1.0001 && got.abs() <= Float::F32.min_normal() * 1.0001 {
        return 0.0;
    }
    let infinity = format.encode(f64::INFINITY);
    let value = |bits: u64| match bits < infinity {
        true => format.decode(bits),
        false => 2.0 * format.decode(infinity - 1) - format.decode(infinity - 2),
    };
    let halfway = |other: u64| if format == Float::F32 { value(bits) } else { (value(bits) + value(other)) / 2.0 };
    let most = if bits == infinity { f64::INFINITY } else { halfway(bits + 1) };
    (exact.clamp(halfway(bits.saturating_sub(1)), most) - exact) / exact
}

fn compare(operation: &str, bound: f64, format: Float, rows: &[Vec<f64>], got: &[Vec<f64>]) -> Option<String> {
    let flushed = |&x: &f64| if x.abs() < Float::F32.min_normal() { 0f64.copysign(x) } else { x };
    excess(&format!("{operation} on {}", format.name), bound, rows, got, |n| {
        let against = |operands: &[f64]| error(format, got[n][0], reference(operation, operands)).abs();
        let error = against(&rows[n]);
        if error == 0.0 { error } else { error.min(against(&rows[n].iter().map(flushed).collect::<Vec<_>>())) }
    })
}

fn check_all(format: Float, lanes: usize, class: &str) {
    let failure = |(operation, bound)| {
        let rows = operands(operation, format);
        let got = Sweep { format, lanes, class, ..Sweep::new(&body(operation)) }.run(&rows, 1);
        compare(operation, bound, format, &rows, &got)
    };
    assert_eq!(documented_bounds("math.").into_iter().filter_map(failure).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn f32_keeps_its_bounds() {
    check_all(Float::F32, 1, "bare");
}

#[test]
fn emulated_f16_rounds_those_results() {
    check_all(Float::F16, 2, "bare");
}

#[test]
fn bf16_rounds_those_results() {
    check_all(Float::BF16, 4, "bare");
}

#[test]
fn native_f16_rounds_those_results() {
    check_all(Float::F16, 2, "extended");
}

#[test]
fn constants_fold_within_the_same_bounds() {
    let failure = |(operation, bound)| {
        let mut rows: Vec<_> = operands(operation, Float::F32).into_iter().step_by(401).collect();
        rows.extend(
            landmarks(Float::F32).into_iter().map(|x| vec![x, -3.0][..rows[0].len()].to_vec()).collect::<Vec<_>>(),
        );
        // Each invocation stores a vector of all the results.
        let constant = |n: usize| {
            let values: Vec<_> = rows.iter().map(|row| format!("{:#010x}", Float::F32.encode(row[n]))).collect();
            format!("%c{n} = arith.constant dense<[{}]> : $T\n", values.join(", "))
        };
        let body = (0..rows[0].len()).map(constant).collect::<String>() + &body(operation).replace("%x", "%c");
        let sweep = Sweep { lanes: rows.len(), ..Sweep::new(&body) };
        let text = disassemble(&sweep.lower(0, 1, rows.len())).unwrap();
        assert!(!["OpExtInst ", "OpFMul", "OpFunctionCall"].iter().any(|op| text.contains(op)), "{operation} is left");
        compare(operation, bound, Float::F32, &rows, &sweep.run(&rows, 1))
    };
    assert_eq!(documented_bounds("math.").into_iter().filter_map(failure).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn powers_of_two_have_exact_logarithms() {
    let rows: Vec<_> = (-149..128).map(|exponent| vec![libm::scalbn(1.0, exponent)]).collect();
    let exponents: Vec<_> = (-149..128).map(|exponent| vec![f64::from(exponent)]).collect();
    assert_eq!(Sweep::new(&body("math.log2")).run(&rows, 1), exponents);
}

#[test]
fn a_negative_integer_power_reaches_the_top_of_the_range() {
    let body = "%n = arith.fptosi %x1 : $T to i32\n%r0 = math.fpowi %x0, %n : $T, i32";
    let rows = [[0.5, -127.0], [-0.5, -127.0], [0.5, -128.0], [0.5, 126.0], [2.0, -126.0]].map(Vec::from);
    let top = libm::scalbn(1.0, 127);
    assert_eq!(Sweep::new(body).run(&rows, 1), [[top], [-top], [f64::INFINITY], [2.0 / top], [2.0 / top]]);
}

#[test]
fn afn_gets_the_bare_instruction() {
    let names = "sqrt rsqrt exp exp2 log log2 sin cos tan asin acos atan sinh cosh asinh acosh atanh";
    for name in names.split(' ') {
        let text =
            disassemble(&Sweep::new(&format!("%r0 = math.{name} %x0 fastmath<afn> : $T")).lower(1, 1, 64)).unwrap();
        assert_eq!((text.matches("OpExtInst ").count(), text.contains("OpSelect")), (1, false), "{name}");
    }
}

#[test]
fn flags_keep_ordinary_results() {
    let operations: Vec<_> = documented_bounds("math.").into_iter().map(|(operation, _)| operation).collect();
    let line = |(n, operation): (usize, &&str)| body(operation).replace("%r0", &format!("%r{n}")) + "\n";
    let rows = pairs(&[-2.0, -0.75, 0.25, 0.625, 3.0]);
    // Each result takes a buffer, and drivers limit those.
    for (some, flag) in operations.chunks(13).flat_map(|some| ["afn", "nnan", "ninf", "fast"].map(|flag| (some, flag)))
    {
        let body: String = some.iter().enumerate().map(line).collect();
        let results = Sweep { flags: &["--fastmath", flag], ..Sweep::new(&body) }.run(&rows, some.len());
        for (row, results) in rows.iter().zip(results) {
            for (operation, got) in some.iter().zip(results) {
                let exact = reference(operation, if is_binary(operation) { row } else { &row[..1] });
                assert!(
                    exact.is_nan() || (got - exact).abs() < 2e-3 * exact.abs(),
                    "{operation} of {row:?} under {flag}"
                );
            }
        }
    }
}
