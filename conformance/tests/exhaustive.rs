//! Operations on small types for all their operands, each in one dispatch on the bare class.

use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use spvlower_conformance::oracle::Operation;
use spvlower_conformance::{Buffer, CLASSES, Checker, Dispatch, Element, Expected, Float, Kernel, Outcome};

const WORKGROUP: usize = 64;
const WORD: Element = Element::Int(32);
const SINGLE: Element = Element::Float(Float::F32);

/// Operands, and the result that they have to give.
type Row = (Vec<u64>, Option<u64>);

/// Applies an operation to each row. Narrow integers come from words whose high bits are noise, and go out both as
/// they are and sign-extended.
fn check(operation: &Operation, mut rows: Vec<Row>) -> Result<(), Failed> {
    assert!(rows.iter().any(|(_, result)| result.is_some()), "no result is specified");
    rows.resize(rows.len().next_multiple_of(WORKGROUP), rows[0].clone());
    let is_narrow = |element| matches!(element, Element::Int(..32));
    let memref = |element: Element| format!("memref<{}x{element}>", rows.len());
    let mut noise = fastrand::Rng::with_seed(0);
    let (mut buffers, mut body) = (Vec::new(), String::new());

    for (n, &element) in operation.operands.iter().enumerate() {
        let stored = if is_narrow(element) { WORD } else { element };
        let dirty = |(operands, _): &Row| operands[n] | noise.u64(..) & stored.mask() & !element.mask();
        buffers.push(Buffer::new(&format!("operand{n}"), n as u32, stored, rows.iter().map(dirty).collect()));
        let load = format!("memref.load %operand{n}[%i] : {}", memref(stored));
        body += &match is_narrow(element) {
            true => format!("%word{n} = {load}\n%{n} = arith.trunci %word{n} : i32 to {element}\n"),
            false => format!("%{n} = {load}\n"),
        };
    }
    body += &(operation.template(&[]).replace('$', "%") + "\n");

    let mut outputs = vec![("r", operation.result)];
    if is_narrow(operation.result) {
        body += &format!("%extended = arith.extsi %r : {} to i32\n", operation.result);
        outputs.push(("extended", WORD));
    }
    for (value, element) in outputs {
        let expected = |bits| Expected::exactly(operation.result.signed(bits) as u64 & element.mask());
        let buffer = Buffer::new(&format!("{value}_out"), buffers.len() as u32, element, vec![1; rows.len()]);
        buffers.push(Buffer { after: rows.iter().map(|(_, result)| result.map(expected)).collect(), ..buffer });
        body += &format!("memref.store %{value}, %{value}_out[%i] : {}\n", memref(element));
    }

    let arguments: Vec<_> =
        buffers.iter().map(|buffer| format!("%{}: {}", buffer.name, memref(buffer.element))).collect();
    let source = format!(
        "gpu.module @kernels {{ gpu.func @main({}) kernel {{\n%i = gpu.global_id x\n{body}gpu.return\n}} }}",
        arguments.join(", ")
    );
    let kernel = Kernel {
        name: operation.name.clone(),
        source,
        flags: vec!["--workgroup-size".into(), format!("{WORKGROUP},1,1")],
        classes: vec![&CLASSES[0]],
        outcome: Outcome::Computes(Dispatch {
            groups: [(rows.len() / WORKGROUP) as u32, 1, 1],
            push: Vec::new(),
            buffers,
        }),
    };
    Checker::new(kernel).check_all().map_err(|error| format!("{error:#}").into())
}

/// Every combination of operands on which the operation is defined.
fn every_row(operation: &Operation) -> Vec<Row> {
    let combinations = operation.operands.iter().fold(vec![Vec::new()], |rows, element| {
        rows.iter().flat_map(|row| (0..=element.mask()).map(move |value| [&row[..], &[value]].concat())).collect()
    });
    let defined = combinations.into_iter().filter(|operands| operation.allows(operands));
    defined.map(|operands| (operands.clone(), operation.evaluate(&operands))).collect()
}

/// Every value of a narrow format as an f32, with the tie between it and the next, and the tie's two neighbours.
fn around_every_value(format: Float) -> Vec<u64> {
    let mut patterns = vec![1, 0x7f7f_ffff, 0x7f80_0000, 0x7f80_0001, 0x7fff_ffff];
    let values: Vec<f64> =
        (0..1 << (format.bits() - 1)).map(|bits| format.decode(bits)).filter(|it| it.is_finite()).collect();
    for (index, &value) in values.iter().enumerate() {
        let gap = values.get(index + 1).map_or_else(|| value - values[index - 1], |next| next - value);
        let tie = Float::F32.encode(value + gap / 2.0);
        patterns.extend([Float::F32.encode(value), tie - 1, tie, tie + 1]);
    }
    patterns.into_iter().flat_map(|bits| [bits, bits | 1 << 31]).collect()
}

/// Unlike arithmetic, a cast between floats has to keep subnormals, NaN and infinity.
fn float_cast(from: Float, to: Float, patterns: Vec<u64>) -> Result<(), Failed> {
    let rows = patterns.into_iter().map(|bits| (vec![bits], Some(to.encode(from.decode(bits)))));
    check(&Operation::casts(Element::Float(from), Element::Float(to))[0], rows.collect())
}

/// A test for each operation that `list` makes. It makes them again in each, as they cannot move between threads.
fn each(list: impl Fn() -> Vec<Operation> + Copy + Send + 'static) -> impl Iterator<Item = Trial> {
    list().into_iter().enumerate().map(move |(index, operation)| {
        let (from, to) = (operation.operands[operation.operands.len() - 1], operation.result);
        let name = format!("{}/{from}/{to}", operation.name.replace(' ', "-"));
        Trial::test(name, move || check(&list()[index], every_row(&list()[index])))
    })
}

fn main() -> ExitCode {
    let integers = [1, 4, 8].map(Element::Int);
    let mut trials = Vec::new();
    for from in integers {
        trials.extend(each(move || Operation::all(from)));
        for to in integers.into_iter().chain([WORD, Element::Int(64), Element::Index, SINGLE]) {
            trials.extend(each(move || Operation::casts(from, to)));
        }
    }
    for format in [Float::F16, Float::BF16].into_iter().chain(Float::F8) {
        let (name, element) = (format.name, Element::Float(format));
        let widen = move || float_cast(format, Float::F32, (0..=element.mask()).collect());
        let narrow = move || float_cast(Float::F32, format, around_every_value(format));
        trials.push(Trial::test(format!("arith.extf/{name}/f32"), widen));
        trials.push(Trial::test(format!("arith.truncf/f32/{name}"), narrow));
        trials.extend(each(move || Operation::casts(Element::Int(16), element)));
        trials.extend(each(move || Operation::casts(element, WORD)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
