//! The exact operations on NaN, infinities, zeros and subnormals.

use spvlower_conformance::{Float, disassemble};

use crate::{Sweep, is_same, landmarks, pairs};

/// Each format with a class that emulates it or has it. Only `latest` has `SignedZeroInfNanPreserve`.
const SETTINGS: [(Float, &str); 6] = [
    (Float::F32, "bare"),
    (Float::F16, "bare"),
    (Float::BF16, "bare"),
    (Float::F32, "latest"),
    (Float::F16, "extended"),
    (Float::F64, "extended"),
];

const PREDICATES: [&str; 14] =
    ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno"];
const EXTREMES: [&str; 4] = ["minimumf", "maximumf", "minnumf", "maxnumf"];

fn holds(predicate: &str, x: f64, y: f64) -> bool {
    match (predicate, &predicate[1..]) {
        _ if x.is_nan() || y.is_nan() => predicate.starts_with('u'),
        ("ord" | "uno", _) => predicate == "ord",
        (_, "eq") => x == y,
        (_, "gt") => x > y,
        (_, "ge") => x >= y,
        (_, "lt") => x < y,
        (_, "le") => x <= y,
        _ => x != y,
    }
}

fn is_extreme(name: &str, x: f64, y: f64, got: f64) -> bool {
    let (passes_over_nan, is_first) = (name.contains("num"), x.total_cmp(&y).is_lt() == name.starts_with("min"));
    match (x.is_nan(), y.is_nan()) {
        (false, false) => is_same(got, if is_first { x } else { y }) || passes_over_nan && x == y && got == x,
        (is_nan, _) if passes_over_nan => is_same(got, if is_nan { y } else { x }),
        _ => got.is_nan(),
    }
}

/// The landmarks, but for the subnormals where the device's own comparisons may flush them.
fn operands(format: Float, class: &str) -> Vec<f64> {
    landmarks(format).into_iter().filter(|&x| class != "latest" || !(x as f32).is_subnormal()).collect()
}

/// Gives `%r{result}` a bit for each test, as a sum that every format holds.
fn gather(result: usize, tests: impl Iterator<Item = String>) -> String {
    let mut body = format!("%sum{result}_0 = arith.constant 0 : i32\n");
    let mut count = 0;
    for (n, test) in tests.enumerate() {
        count = n + 1;
        body += &format!(
            "%test{result}_{n} = {test}\n%bit{result}_{n} = arith.extui %test{result}_{n} : i1 to i32
             %twice{result}_{n} = arith.addi %sum{result}_{n}, %sum{result}_{n} : i32
             %sum{result}_{count} = arith.addi %twice{result}_{n}, %bit{result}_{n} : i32\n"
        );
    }
    body + &format!("%r{result} = arith.uitofp %sum{result}_{count} : i32 to $T\n")
}

fn gathered(truths: impl Iterator<Item = bool>) -> f64 {
    truths.fold(0.0, |sum, truth| 2.0 * sum + f64::from(u8::from(truth)))
}

/// The results are the ordered predicates, the unordered ones, and then the extremes.
fn orderings(x: &str, y: &str) -> String {
    let tests =
        |half: &'static [&str]| half.iter().map(move |predicate| format!("arith.cmpf {predicate}, {x}, {y} : $T"));
    let extremes = EXTREMES.iter().zip(2..).map(|(name, n)| format!("%r{n} = arith.{name} {x}, {y} : $T\n"));
    gather(0, tests(&PREDICATES[..7])) + &gather(1, tests(&PREDICATES[7..])) + &extremes.collect::<String>()
}

fn check_orderings(sweep: &Sweep, x: f64, y: f64, got: &[f64]) {
    let truths = PREDICATES.chunks(7).map(|half| gathered(half.iter().map(|predicate| holds(predicate, x, y))));
    let extremes = EXTREMES.iter().zip(&got[2..]).all(|(name, &got)| is_extreme(name, x, y, got));
    let (name, class) = (sweep.format.name, sweep.class);
    assert!(truths.eq(got[..2].iter().copied()) && extremes, "{x:e} and {y:e} in {name} give {got:?} on {class}");
}

#[test]
fn variables_are_ordered() {
    let body = orderings("%x0", "%x1");
    for (format, class) in SETTINGS {
        let (sweep, rows) = (Sweep { format, class, ..Sweep::new(&body) }, pairs(&operands(format, class)));
        rows.iter().zip(sweep.run(&rows, 6)).for_each(|(row, got)| check_orderings(&sweep, row[0], row[1], &got));
    }
}

#[test]
fn constants_are_ordered() {
    for (format, class) in SETTINGS.into_iter().filter(|&(format, _)| format != Float::BF16) {
        let rows: Vec<_> = operands(format, class).into_iter().map(|x| vec![x]).collect();
        let constants = [0.0, -0.0, 2.5, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        for (constant, comes_first) in constants.into_iter().zip([false, true, true, false].into_iter().cycle()) {
            let body = format!("%c = arith.constant {:#x} : $T\n", format.encode(constant))
                + &if comes_first { orderings("%c", "%x0") } else { orderings("%x0", "%c") };
            let sweep = Sweep { format, class, ..Sweep::new(&body) };
            for (row, got) in rows.iter().zip(sweep.run(&rows, 6)) {
                let (x, y) = if comes_first { (constant, row[0]) } else { (row[0], constant) };
                check_orderings(&sweep, x, y, &got);
            }
        }
    }
}

type Rounding = (&'static str, fn(f64) -> f64);

const ROUNDINGS: [Rounding; 5] = [
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("trunc", f64::trunc),
    ("round", f64::round),
    ("roundeven", f64::round_ties_even),
];

/// The results are the classes, the magnitude, and then the roundings.
fn classes_and_roundings() -> String {
    let tests = ["isnan", "isinf", "isfinite", "isnormal"].into_iter().map(|name| format!("math.{name} %x0 : $T"));
    let names = ["absf"].into_iter().chain(ROUNDINGS.map(|(name, _)| name));
    gather(0, tests) + &names.zip(1..).map(|(name, n)| format!("%r{n} = math.{name} %x0 : $T\n")).collect::<String>()
}

#[test]
fn classes_magnitudes_and_roundings_are_exact() {
    let body = classes_and_roundings();
    for (format, class) in SETTINGS {
        let rows: Vec<_> = landmarks(format).into_iter().map(|x| vec![x]).collect();
        for (row, got) in rows.iter().zip(Sweep { format, class, ..Sweep::new(&body) }.run(&rows, 7)) {
            let (x, is_normal) = (row[0], row[0].is_finite() && row[0].abs() >= format.min_normal());
            let classes = gathered([x.is_nan(), x.is_infinite(), x.is_finite(), is_normal].into_iter());
            let may_flush = x.abs() < format.min_normal() && (format, class) != (Float::F16, "bare");
            let rounds = |(&(_, round), &got): (&Rounding, _)| {
                is_same(got, round(x)) || may_flush && is_same(got, 0f64.copysign(x))
            };
            let is_right = got[0] == classes && is_same(got[1], x.abs()) && ROUNDINGS.iter().zip(&got[2..]).all(rounds);
            assert!(is_right, "{x:e} in {} gives {got:?} on {class}", format.name);
        }
    }
}

#[test]
fn a_subnormal_rounds_outward_to_the_least_half() {
    let cast =
        |(n, mode)| format!("%h{n} = arith.truncf %x0 {mode} : f32 to f16\n%r{n} = arith.extf %h{n} : f16 to f32\n");
    let body: String = ["upward", "downward"].into_iter().enumerate().map(cast).collect();
    let (subnormal, least) = (Float::F32.decode(1), Float::F16.decode(1));
    assert_eq!(Sweep::new(&body).run(&[vec![subnormal], vec![-subnormal]], 2), [[least, 0.0], [0.0, -least]]);
}

/// The software drivers get most of these right, so that only the module can show that none is relied on.
#[test]
fn no_instruction_is_used_that_may_ignore_special_values() {
    let body = orderings("%x0", "%x1")
        + "%nan = math.isnan %x0 : $T\n%inf = math.isinf %x0 : $T\n%either = arith.ori %nan, %inf : i1
           %sum = arith.addf %x0, %x1 : $T\n%abs = math.absf %x1 : $T\n%r6 = arith.select %either, %sum, %abs : $T";
    for (format, class) in SETTINGS {
        let text = disassemble(&Sweep { format, class, ..Sweep::new(&body) }.lower(2, 7, 64)).unwrap();
        let functions = ["NMin", "NMax", "FMin", "FMax", "FClamp", "FAbs", "Half2x16"];
        let comparisons = ["OpIsNan", "OpIsInf", "OpFOrd", "OpFUnord"].into_iter().filter(|_| class != "latest");
        for name in functions.into_iter().chain(comparisons) {
            assert!(!text.contains(name), "{} on {class} uses {name}", format.name);
        }
    }
}

#[test]
fn a_copy_of_emulated_halves_converts_nothing() {
    for lanes in [1, 2, 4] {
        let ty = if lanes == 1 { "f16".into() } else { format!("vector<{lanes}xf16>") };
        let body = format!("%r0 = arith.bitcast %x0 : {ty} to {ty}");
        let text = disassemble(&Sweep { format: Float::F16, lanes, ..Sweep::new(&body) }.lower(1, 1, 256)).unwrap();
        assert!(!text.contains("OpConvert"), "{lanes} lanes");
    }
}

#[test]
fn flags_waive_the_tests_and_keep_ordinary_results() {
    let body = orderings("%x0", "%x1");
    let rows = pairs(&[-3.0, -0.5, 1.0, 2.5, 1000.0]);
    for (format, flags) in [(Float::F32, "nnan"), (Float::F32, "ninf"), (Float::F16, "ninf"), (Float::F16, "fast")] {
        let sweep = Sweep { format, flags: &["--fastmath", flags], ..Sweep::new(&body) };
        rows.iter().zip(sweep.run(&rows, 6)).for_each(|(row, got)| check_orderings(&sweep, row[0], row[1], &got));
        let text = disassemble(&sweep.lower(2, 6, 64)).unwrap();
        for instruction in ["OpFOrdLessThan", "FMax", "UnpackHalf2x16", "PackHalf2x16"] {
            assert_eq!(text.contains(instruction), flags == "fast", "{instruction} under {flags}");
        }
    }
}
