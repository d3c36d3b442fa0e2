//! The `complex` functions. An error is the distance from the exact result, over that result's modulus.

use spvlower_conformance::Float;

use crate::{Sweep, any_normal, documented_bounds, excess, rounded};

/// In `f64`, no square of an `f32` overflows or vanishes, so that the plain formulas serve.
type Complex = (f64, f64);

fn multiply((a, b): Complex, (c, d): Complex) -> Complex {
    (a * c - b * d, a * d + b * c)
}

fn divide(z: Complex, (c, d): Complex) -> Complex {
    let ((re, im), norm) = (multiply(z, (c, -d)), c * c + d * d);
    (re / norm, im / norm)
}

fn sqrt((re, im): Complex) -> Complex {
    let larger = ((re.abs() + re.hypot(im)) / 2.0).sqrt();
    if re < 0.0 { (im.abs() / larger / 2.0, larger.copysign(im)) } else { (larger, im / larger / 2.0) }
}

fn log((re, im): Complex) -> Complex {
    (re.hypot(im).ln(), im.atan2(re))
}

fn exp((re, im): Complex) -> Complex {
    (re.exp() * im.cos(), re.exp() * im.sin())
}

fn tanh((re, im): Complex) -> Complex {
    let (sinh, cosh) = (re.clamp(-100.0, 100.0).sinh(), re.clamp(-100.0, 100.0).cosh());
    divide((sinh * im.cos(), cosh * im.sin()), (cosh * im.cos(), sinh * im.sin()))
}

fn reference(name: &str, z @ (re, im): Complex, w: Complex) -> Complex {
    match name {
        "abs" => (re.hypot(im), 0.0),
        "angle" => (im.atan2(re), 0.0),
        "sign" => divide(z, (re.hypot(im), 0.0)),
        "div" => divide(z, w),
        "sqrt" => sqrt(z),
        "rsqrt" => divide((1.0, 0.0), sqrt(z)),
        "exp" => exp(z),
        "expm1" => (re.exp_m1() * im.cos() - 2.0 * (im / 2.0).sin().powi(2), exp(z).1),
        "log" if (re.hypot(im) - 1.0).abs() < 0.1 => {
            let (larger, smaller) = (re.abs().max(im.abs()), re.abs().min(im.abs()));
            ((larger * larger - 1.0 + smaller * smaller).ln_1p() / 2.0, im.atan2(re))
        }
        "log" => log(z),
        "log1p" if re.hypot(im) < 0.5 => ((re * (re + 2.0) + im * im).ln_1p() / 2.0, im.atan2(re + 1.0)),
        "log1p" => log((re + 1.0, im)),
        "sin" => (re.sin() * im.cosh(), re.cos() * im.sinh()),
        "cos" => (re.cos() * im.cosh(), -re.sin() * im.sinh()),
        "tanh" => tanh(z),
        "tan" => (tanh((im, re)).1, tanh((im, re)).0),
        "pow" => exp(multiply(w, log(z))),
        _ => panic!("no reference for complex.{name}"),
    }
}

/// Parts of any size, of one size, of a common size, and near the ends of the range and the unit circle.
fn any_complex(random: &mut fastrand::Rng) -> [f64; 2] {
    let (any, other) = (any_normal(random), any_normal(random));
    let [a, b] = [random.f64(), random.f64()].map(|unit| 2.0 * unit - 1.0);
    let near_one = 1f64.copysign(other) + a * 0.5f64.powi(random.i32(0..24));
    let parts = match random.u32(..8) {
        0 => [any, other],
        1 => [any, any * a],
        2 => [any, b * 100.0],
        3 => [a * 4.0, b * 4.0],
        4 => [a * 100.0, b * 100.0],
        5 => [a, b].map(|part| part * f64::from(f32::MAX)),
        6 => [near_one, b * 0.5f64.powi(random.i32(0..24))],
        _ => [a, b].map(|part| (part.abs() * 3.0 + 1.0).copysign(part) * Float::F32.min_normal()),
    };
    if random.bool() { parts } else { [parts[1], parts[0]] }
}

/// From the parts of two operands to those of the result.
fn body(name: &str) -> String {
    let operands = "%z = complex.create %x0, %x1 : complex<$T>\n%w = complex.create %x2, %x3 : complex<$T>";
    let parts = "%r0 = complex.re %r : complex<$T>\n%r1 = complex.im %r : complex<$T>";
    match name {
        "abs" | "angle" => format!("{operands}\n%r0 = complex.{name} %z : complex<$T>\n%r1 = arith.constant 0.0 : $T"),
        "div" | "pow" => format!("{operands}\n%r = complex.{name} %z, %w : complex<$T>\n{parts}"),
        _ => format!("{operands}\n%r = complex.{name} %z : complex<$T>\n{parts}"),
    }
}

fn failure((operation, bound): (&str, f64)) -> Option<String> {
    let (name, mut random) = (operation.trim_start_matches("complex."), fastrand::Rng::with_seed(0));
    let mut row = |_| {
        let exponent = [random.f64(), random.f64()].map(|unit| 2.0 * unit - 1.0);
        let parts = [any_complex(&mut random), if name == "pow" { exponent } else { any_complex(&mut random) }];
        parts.as_flattened().iter().map(|&part| rounded(Float::F32, part)).collect::<Vec<_>>()
    };
    let exact = |row: &[f64]| reference(name, (row[0], row[1]), (row[2], row[3]));
    // A part that a device may flush has to be too small to count.
    let is_in_range = |row: &Vec<f64>| {
        let largest = exact(row).0.abs().max(exact(row).1.abs());
        row.iter().all(|part| part.abs() >= Float::F32.min_normal()) && (1e-30..3.4e38).contains(&largest)
    };
    let rows: Vec<_> = (0..16_384).map(&mut row).filter(is_in_range).collect();
    assert!(rows.len() > 4096);
    let got = Sweep::new(&body(name)).run(&rows, 2);
    excess(operation, bound, &rows, &got, |n| {
        let (re, im) = exact(&rows[n]);
        (got[n][0] - re).hypot(got[n][1] - im) / re.hypot(im)
    })
}

#[test]
fn infinities_and_zeros_are_kept() {
    use std::f64::consts::{FRAC_PI_2, PI};
    let inf = f64::INFINITY;
    let cases = [
        ("abs", [f64::NAN, -inf], [inf, 0.0]),
        ("sqrt", [-inf, 1.0], [0.0, inf]),
        ("sqrt", [1.0, -inf], [inf, -inf]),
        ("sqrt", [0.0, 0.0], [0.0, 0.0]),
        ("exp", [-inf, 1.0], [0.0, 0.0]),
        ("exp", [inf, 2.0], [-inf, inf]),
        ("exp", [200.0, 0.0], [inf, 0.0]),
        ("log", [-0.0, 0.0], [-inf, PI]),
        ("log", [1.0, inf], [inf, FRAC_PI_2]),
        ("log1p", [-1.0, 0.0], [-inf, 0.0]),
        ("sin", [0.0, -200.0], [0.0, -inf]),
        ("cos", [0.0, 200.0], [inf, 0.0]),
        ("tanh", [-inf, 1.0], [-1.0, 0.0]),
    ];
    for (name, [re, im], expected) in cases {
        let got = Sweep::new(&body(name)).run(&[vec![re, im, 0.0, 0.0]], 2);
        assert_eq!(got, [expected.map(|part| rounded(Float::F32, part))], "{name} of {re} and {im}");
    }
}

#[test]
fn functions_keep_their_bounds() {
    assert_eq!(documented_bounds("complex.").into_iter().filter_map(failure).collect::<Vec<_>>(), [""; 0]);
}
