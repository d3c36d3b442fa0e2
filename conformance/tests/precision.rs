//! The expanded functions are as precise as the table in `docs/operations.md` says.

use spvlower_conformance::{Buffer, CLASSES, Checker, Dispatch, Element, Expected, Float, Kernel, Outcome, Tolerance};

const SAMPLES: usize = 65_536;
const WORKGROUP: usize = 64;
const SINGLE: Element = Element::Float(Float::F32);

fn reference(operation: &str, x: f64, y: f64) -> f64 {
    match operation {
        "math.expm1" => x.exp_m1(),
        "math.log1p" => x.ln_1p(),
        "math.log10" => x.log10(),
        "math.cbrt" => x.cbrt(),
        "math.tanh" => x.tanh(),
        "math.erf" => libm::erf(x),
        "math.erfc" => libm::erfc(x),
        "math.atan2" => x.atan2(y),
        "math.powf" => x.powf(y),
        _ => panic!("no reference for {operation}"),
    }
}

/// Values in a range such as `-6 to 9`. Every other one is moved toward zero by up to 24 binades.
fn samples(range: &str, random: &mut fastrand::Rng) -> Vec<u64> {
    let (low, high) = range.split_once(" to ").unwrap();
    let (low, high): (f64, f64) = (low.parse().unwrap(), high.parse().unwrap());
    let sample = |n: usize| {
        let even = low + (high - low) * random.f64();
        let small = even * (-24.0 * random.f64()).exp2();
        Float::F32.encode(if n % 2 == 1 && (low..=high).contains(&small) { small } else { even })
    };
    (0..SAMPLES).map(sample).collect()
}

fn kernel(operation: &str, ranges: &str, relative: f64) -> Kernel {
    let mut random = fastrand::Rng::with_seed(0);
    let columns: Vec<_> = ranges.split(", ").map(|range| samples(range, &mut random)).collect();
    let (x, y) = (&columns[0], &columns[columns.len() - 1]);
    let expected = |(&x, &y): (&u64, &u64)| {
        let value = Float::F32.encode(reference(operation, Float::F32.decode(x), Float::F32.decode(y)));
        Some(Expected { value, tolerance: Tolerance { relative, absolute: 0.0 } })
    };
    let results = Buffer { after: x.iter().zip(y).map(expected).collect(), ..Buffer::new("x", 0, SINGLE, x.clone()) };
    let (memref, operands) = (format!("memref<{SAMPLES}xf32>"), ["%a", "%b"][..columns.len()].join(", "));
    let source = format!(
        "gpu.module @kernels {{ gpu.func @main(%x: {memref}, %y: {memref}) kernel {{
           %i = gpu.global_id x
           %a = memref.load %x[%i] : {memref}
           %b = memref.load %y[%i] : {memref}
           %r = {operation} {operands} : f32
           memref.store %r, %x[%i] : {memref}
           gpu.return
         }} }}"
    );
    Kernel {
        name: operation.into(),
        source,
        flags: vec!["--workgroup-size".into(), format!("{WORKGROUP},1,1")],
        classes: vec![&CLASSES[0]],
        outcome: Outcome::Computes(Dispatch {
            groups: [(SAMPLES / WORKGROUP) as u32, 1, 1],
            push: Vec::new(),
            buffers: vec![results, Buffer::new("y", 1, SINGLE, y.clone())],
        }),
    }
}

#[test]
fn expansions_keep_their_documented_bounds() {
    let rows: Vec<_> =
        include_str!("../../docs/operations.md").lines().filter(|line| line.starts_with("| `math.")).collect();
    assert!(!rows.is_empty(), "the manual has no table of errors");
    let failure = |row: &&str| {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        let ["", operation, _, ranges, bound, ""] = cells[..] else { panic!("a malformed row: {row}") };
        let outcome = Checker::new(kernel(operation, ranges, bound.parse().unwrap())).check_all();
        outcome.err().map(|error| format!("{operation}: {error:#}"))
    };
    assert_eq!(rows.iter().filter_map(failure).collect::<Vec<_>>(), [""; 0]);
}
