//! Floats over all their exponents: the errors that `docs/operations.md` states, and NaN, infinity and subnormals.
//!
//! `scripts/test` runs this on each driver. With `--nocapture` it prints the errors that it finds.

mod complex;
mod real;
mod special;

use spvlower_conformance::{Buffer, Class, Dispatch, Element, Float, Kernel, Outcome, validate};

const WORKGROUP: usize = 64;

/// A kernel that turns operands `%x0`, `%x1`, … into results `%r0`, `%r1`, …, which all have the type `$T`.
#[derive(Clone, Copy)]
struct Sweep<'a> {
    body: &'a str,
    format: Float,
    /// 1 for a scalar.
    lanes: usize,
    class: &'a str,
    flags: &'a [&'a str],
}

impl<'a> Sweep<'a> {
    /// On scalar `f32`, for the class that every driver runs.
    fn new(body: &'a str) -> Self {
        Self { body, format: Float::F32, lanes: 1, class: "bare", flags: &[] }
    }

    /// The kernel's valid module. Its buffers are the operands and then the results.
    fn lower(&self, operands: usize, results: usize, count: usize) -> Vec<u32> {
        let element = self.format.name;
        let ty = if self.lanes == 1 { element.into() } else { format!("vector<{}x{element}>", self.lanes) };
        let memref = format!("memref<{}x$T>", count / self.lanes);
        let arguments: Vec<_> = (0..operands + results).map(|n| format!("%m{n}: {memref}")).collect();
        let mut lines: Vec<_> = (0..operands).map(|n| format!("%x{n} = memref.load %m{n}[%i] : {memref}")).collect();
        lines.push(self.body.into());
        lines.extend((0..results).map(|n| format!("memref.store %r{n}, %m{}[%i] : {memref}", operands + n)));
        let source = format!(
            "gpu.module @kernels {{ gpu.func @main({}) kernel {{\n%i = gpu.global_id x\n{}\ngpu.return\n}} }}",
            arguments.join(", "),
            lines.join("\n")
        );
        let (class, size) = (Class::named(self.class).unwrap(), format!("{WORKGROUP},1,1"));
        let kernel = Kernel {
            name: self.body.into(),
            source: source.replace("$T", &ty),
            flags: ["--workgroup-size", &size].iter().chain(self.flags).map(|&flag| flag.into()).collect(),
            classes: vec![class],
            outcome: Outcome::Valid,
        };
        let words = kernel.lower(class).unwrap();
        validate(&words, class).unwrap();
        words
    }

    /// The results for each row of operands, which are values of the format.
    fn run(&self, rows: &[Vec<f64>], results: usize) -> Vec<Vec<f64>> {
        let (operands, element) = (rows[0].len(), Element::Float(self.format));
        let count = rows.len().next_multiple_of(WORKGROUP * self.lanes);
        let column = |n: usize| {
            let values = rows.iter().cycle().take(count).map(|row| self.format.encode(*row.get(n).unwrap_or(&7.0)));
            Buffer::new("", n as u32, element, values.collect())
        };
        let dispatch = Dispatch {
            groups: [(count / WORKGROUP / self.lanes) as u32, 1, 1],
            push: Vec::new(),
            buffers: (0..operands + results).map(column).collect(),
        };
        let driver = Class::named(self.class).unwrap().driver;
        let buffers = dispatch.run_on(driver, &self.lower(operands, results, count)).unwrap();
        let row = |n| buffers[operands..].iter().map(|bytes| self.format.decode(element.unpack(bytes, n))).collect();
        (0..rows.len()).map(row).collect()
    }
}

/// The rows of the manual's tables of errors whose operations start with `prefix`: each operation and its bound.
fn documented_bounds(prefix: &str) -> Vec<(&'static str, f64)> {
    let manual = include_str!("../../../docs/operations.md");
    let mut bounds = Vec::new();
    for row in manual.lines().filter(|line| line.starts_with(&format!("| `{prefix}"))) {
        let cells: Vec<_> = row.trim_matches('|').split('|').map(str::trim).collect();
        let bound: f64 = cells[cells.len() - 1].parse().unwrap();
        bounds.extend(cells[0].split(' ').map(|name| (name.trim_matches('`'), bound)));
    }
    assert!(!bounds.is_empty(), "the manual has no errors for {prefix}");
    bounds
}

/// The nearest value of a format.
fn rounded(format: Float, value: f64) -> f64 {
    format.decode(format.encode(value))
}

/// Whether two values are the same, to the sign of zero. All NaNs are alike.
fn is_same(one: f64, other: f64) -> bool {
    one.to_bits() == other.to_bits() || one.is_nan() && other.is_nan()
}

/// Both signs of zero, the ends of the subnormal and normal ranges, infinity, NaN and a few ordinary numbers.
fn landmarks(format: Float) -> Vec<f64> {
    let (normal, infinity) = (format.encode(format.min_normal()), format.encode(f64::INFINITY));
    let edges = [0, 1, normal - 1, normal, infinity - 1, infinity, infinity + 1].map(|bits| format.decode(bits));
    edges.into_iter().chain([0.5, 1.0, 2.0, 2.5, 3.0]).flat_map(|value| [value, -value]).collect()
}

/// Every ordered pair.
fn pairs(values: &[f64]) -> Vec<Vec<f64>> {
    values.iter().flat_map(|&x| values.iter().map(move |&y| vec![x, y])).collect()
}

/// A normal `f32` of either sign whose exponent is drawn evenly.
fn any_normal(random: &mut fastrand::Rng) -> f64 {
    f32::from_bits(random.u32(1 << 23..255 << 23) | random.u32(..2) << 31).into()
}

/// Prints the worst of the errors, and describes it if it passes the bound.
fn excess(what: &str, bound: f64, rows: &[Vec<f64>], got: &[Vec<f64>], error: impl Fn(usize) -> f64) -> Option<String> {
    let errors = (0..rows.len()).map(|n| (n, error(n).abs()));
    let (n, worst) = errors.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap();
    let report = format!("{what}: an error of {worst:.2e}, as {:?} gives {:?}", rows[n], got[n]);
    println!("{report}");
    (worst.is_nan() || worst > bound).then_some(report)
}
