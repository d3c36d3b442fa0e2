//! Random programs, with shared operands and destinations, against a plain interpreter. Fusion and the reuse of memory
//! are where wrong answers would come from.

use crate::device::{Array, TARGETS, run};
use fastrand::Rng;
use std::fmt::Write;

const PROGRAMS: u64 = 40;

/// A matrix of integers. Its value in the program is `%tN`, where N is its position.
#[derive(Clone)]
struct Matrix {
    rows: usize,
    columns: usize,
    values: Vec<i32>,
}

impl Matrix {
    fn at(&self, row: usize, column: usize) -> i32 {
        self.values[row * self.columns + column]
    }

    fn array(&self) -> Array {
        Array {
            shape: vec![self.rows as i64, self.columns as i64],
            values: self.values.iter().map(|&it| it.into()).collect(),
        }
    }
}

/// A strided part of one dimension: its offset, size and stride.
type Part = (usize, usize, usize);

/// The position in a part that an index of the whole has.
fn position_in((offset, size, stride): Part, index: usize) -> Option<usize> {
    (0..size).find(|position| offset + position * stride == index)
}

fn brackets([a, b]: [Part; 2]) -> String {
    format!("[{}, {}] [{}, {}] [{}, {}]", a.0, b.0, a.1, b.1, a.2, b.2)
}

struct Generator {
    rng: Rng,
    bits: u32,
    /// `tensor` or `memref`.
    kind: &'static str,
    matrices: Vec<Matrix>,
    body: String,
    names: usize,
}

impl Generator {
    fn new(seed: u64, kind: &'static str) -> Self {
        let mut generator = Self {
            rng: Rng::with_seed(seed),
            bits: [32, 8, 32, 16][seed as usize % 4],
            kind,
            matrices: vec![],
            body: String::new(),
            names: 0,
        };
        for _ in 0..generator.rng.usize(1..6) {
            let (rows, columns) = (generator.rng.usize(1..7), generator.rng.usize(1..7));
            let values = (0..rows * columns).map(|_| generator.rng.i32(-9..10)).collect();
            generator.matrices.push(Matrix { rows, columns, values });
        }
        generator
    }

    fn matrix(&self, rows: usize, columns: usize, element: impl Fn(usize, usize) -> i32) -> Matrix {
        let wrap = |value: i32| value << (32 - self.bits) >> (32 - self.bits);
        Matrix { rows, columns, values: (0..rows * columns).map(|n| wrap(element(n / columns, n % columns))).collect() }
    }

    fn ty(&self, matrix: &Matrix) -> String {
        format!("{}<{}x{}xi{}>", self.kind, matrix.rows, matrix.columns, self.bits)
    }

    /// Recent values are the most likely, so that chains form.
    fn pick(&mut self) -> (usize, Matrix) {
        let count = self.matrices.len();
        let number = self.rng.usize(..count).max(self.rng.usize(..count));
        (number, self.matrices[number].clone())
    }

    fn part(&mut self, whole: usize, size: usize) -> Part {
        let stride = if 2 * size - 1 <= whole { self.rng.usize(1..3) } else { 1 };
        (self.rng.usize(..whole - (size - 1) * stride), size, stride)
    }

    fn define(&mut self, matrix: Matrix, text: String) -> (usize, Matrix) {
        writeln!(self.body, "  %t{} = {text}", self.matrices.len()).unwrap();
        self.matrices.push(matrix.clone());
        (self.matrices.len() - 1, matrix)
    }

    fn slice(&mut self, (a, from): (usize, Matrix), rows: usize, columns: usize) -> (usize, Matrix) {
        let (r, c) = (self.part(from.rows, rows), self.part(from.columns, columns));
        let slice = self.matrix(rows, columns, |i, j| from.at(r.0 + i * r.2, c.0 + j * c.2));
        let text =
            format!("tensor.extract_slice %t{a}{} : {} to {}", brackets([r, c]), self.ty(&from), self.ty(&slice));
        self.define(slice, text)
    }

    fn pad(&mut self, (a, from): (usize, Matrix), [rows, columns]: [usize; 2]) -> (usize, Matrix) {
        let (top, left) = (self.rng.usize(..=rows), self.rng.usize(..=columns));
        let inside = |i, j| position_in((top, from.rows, 1), i).zip(position_in((left, from.columns, 1), j));
        let padded = self
            .matrix(from.rows + rows, from.columns + columns, |i, j| inside(i, j).map_or(3, |(i, j)| from.at(i, j)));
        let body = format!("{{ ^bb0(%i: index, %j: index): tensor.yield %three : i{} }}", self.bits);
        let text = format!(
            "tensor.pad %t{a} low[{top}, {left}] high[{}, {}] {body} : {} to {}",
            rows - top,
            columns - left,
            self.ty(&from),
            self.ty(&padded)
        );
        self.define(padded, text)
    }

    /// Some tensor, cut or padded to a shape.
    fn shaped(&mut self, rows: usize, columns: usize) -> (usize, Matrix) {
        let mut it = self.pick();
        if it.1.rows < rows || it.1.columns < columns {
            let lacking = [rows.saturating_sub(it.1.rows), columns.saturating_sub(it.1.columns)];
            it = self.pad(it, lacking);
        }
        if (it.1.rows, it.1.columns) == (rows, columns) { it } else { self.slice(it, rows, columns) }
    }

    fn tensor_operation(&mut self) {
        let (a, x) = self.pick();
        let (xt, other) = (self.ty(&x), self.rng.usize(1..6));
        let (result, text) = match self.rng.usize(..8) {
            0 | 1 => {
                let (b, y) = self.shaped(x.rows, x.columns);
                let (name, apply): (_, fn(i32, i32) -> i32) =
                    if self.rng.bool() { ("muli", i32::wrapping_mul) } else { ("subi", i32::wrapping_sub) };
                (
                    self.matrix(x.rows, x.columns, |i, j| apply(x.at(i, j), y.at(i, j))),
                    format!("arith.{name} %t{a}, %t{b} : {xt}"),
                )
            }
            2 => {
                let (o, init) = self.shaped(x.columns, x.rows);
                let text =
                    format!("linalg.transpose ins(%t{a} : {xt}) outs(%t{o} : {}) permutation = [1, 0]", self.ty(&init));
                (self.matrix(x.columns, x.rows, |i, j| x.at(j, i)), text)
            }
            3 => {
                let ((b, y), (o, init)) = (self.shaped(x.columns, other), self.shaped(x.rows, other));
                let dot = |i, j| {
                    (0..x.columns).fold(init.at(i, j), |sum, k| sum.wrapping_add(x.at(i, k).wrapping_mul(y.at(k, j))))
                };
                let (yt, ot) = (self.ty(&y), self.ty(&init));
                (
                    self.matrix(x.rows, other, dot),
                    format!("linalg.matmul ins(%t{a}, %t{b} : {xt}, {yt}) outs(%t{o} : {ot}) -> {ot}"),
                )
            }
            4 | 5 => {
                let (rows, columns) = (self.rng.usize(1..=x.rows), self.rng.usize(1..=x.columns));
                let ((b, y), r, c) =
                    (self.shaped(rows, columns), self.part(x.rows, rows), self.part(x.columns, columns));
                let element = |i, j| position_in(r, i).zip(position_in(c, j)).map_or(x.at(i, j), |(i, j)| y.at(i, j));
                let text =
                    format!("tensor.insert_slice %t{b} into %t{a}{} : {} into {xt}", brackets([r, c]), self.ty(&y));
                (self.matrix(x.rows, x.columns, element), text)
            }
            6 => {
                let (b, y) = self.shaped(x.rows, other);
                let joined = self.matrix(x.rows, x.columns + other, |i, j| {
                    if j < x.columns { x.at(i, j) } else { y.at(i, j - x.columns) }
                });
                let text =
                    format!("tensor.concat dim(1) %t{a}, %t{b} : ({xt}, {}) -> {}", self.ty(&y), self.ty(&joined));
                (joined, text)
            }
            _ => {
                let count = x.values.len();
                let rows = (1..=other + 2).rfind(|rows| count % rows == 0).unwrap();
                let (reshaped, name) = (Matrix { rows, columns: count / rows, ..x }, self.name());
                writeln!(self.body, "  {name} = arith.constant dense<[{rows}, {}]> : tensor<2xindex>", count / rows)
                    .unwrap();
                let text = format!("tensor.reshape %t{a}({name}) : ({xt}, tensor<2xindex>) -> {}", self.ty(&reshaped));
                (reshaped, text)
            }
        };
        self.define(result, text);
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%n{}", self.names)
    }

    /// A view of a memref: its name, its type, and its parts.
    fn view(&mut self, number: usize, rows: usize, columns: usize) -> (String, String, [Part; 2]) {
        let whole = self.matrices[number].clone();
        let (r, c, name) = (self.part(whole.rows, rows), self.part(whole.columns, columns), self.name());
        let ty = format!(
            "memref<{rows}x{columns}xi{}, strided<[{}, {}], offset: {}>>",
            self.bits,
            r.2 * whole.columns,
            c.2,
            r.0 * whole.columns + c.0
        );
        writeln!(self.body, "  {name} = memref.subview %t{number}{} : {} to {ty}", brackets([r, c]), self.ty(&whole))
            .unwrap();
        (name, ty, [r, c])
    }

    /// Combines a view of one memref into a view of another.
    fn memref_operation(&mut self) {
        let ((a, from), (b, into)) = (self.pick(), self.pick());
        if a == b {
            let (text, number) = (format!("memref.alloc() : {}", self.ty(&from)), self.matrices.len());
            self.define(from.clone(), text);
            return writeln!(self.body, "  memref.copy %t{a}, %t{number} : {0} to {0}", self.ty(&from)).unwrap();
        }
        let (mut rows, mut columns) = (from.rows.min(into.rows), from.columns.min(into.columns));
        if self.rng.bool() {
            (rows, columns) = (self.rng.usize(1..=rows), self.rng.usize(1..=columns));
        }
        let ((x, xt, [p, q]), (y, yt, [r, c])) = (self.view(a, rows, columns), self.view(b, rows, columns));
        let turn = format!(
            "%u = memref.load {x}[%i, %j] : {xt}  %v = memref.load {y}[%i, %j] : {yt}  %w = arith.subi %u, %v : i{}  memref.store %w, {y}[%i, %j] : {yt}",
            self.bits
        );
        let (text, apply): (_, fn(i32, i32) -> i32) = match self.rng.usize(..4) {
            0 => (format!("memref.copy {x}, {y} : {xt} to {yt}"), |u, _| u),
            1 => (format!("linalg.add ins({x}, {y} : {xt}, {yt}) outs({y} : {yt})"), i32::wrapping_add),
            2 => (format!("scf.forall (%i, %j) in ({rows}, {columns}) {{ {turn} }}"), i32::wrapping_sub),
            _ => (
                format!("affine.for %i = 0 to {rows} {{ affine.for %j = 0 to {columns} {{ {turn} }} }}"),
                i32::wrapping_sub,
            ),
        };
        writeln!(self.body, "  {text}").unwrap();
        self.matrices[b] =
            self.matrix(into.rows, into.columns, |i, j| match position_in(r, i).zip(position_in(c, j)) {
                Some((m, n)) => apply(from.at(p.0 + m * p.2, q.0 + n * q.2), into.at(i, j)),
                None => into.at(i, j),
            });
    }

    fn check(mut self, seed: u64, operation: fn(&mut Self)) {
        let arguments = self.matrices.clone();
        (0..self.rng.usize(2..14)).for_each(|_| operation(&mut self));
        let results: Vec<_> = [self.pick().0, self.pick().0, self.matrices.len() - 1].into();
        let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
        let types = list(&mut results.iter().map(|&n| self.ty(&self.matrices[n])));
        let source = format!(
            "func.func @main({}) -> ({types}) {{\n  %three = arith.constant 3 : i{}\n{}  return {} : {types}\n}}",
            list(&mut arguments.iter().enumerate().map(|(n, it)| format!("%t{n}: {}", self.ty(it)))),
            self.bits,
            self.body,
            list(&mut results.iter().map(|n| format!("%t{n}"))),
        );
        let updated = if self.kind == "memref" { 0..arguments.len() } else { 0..0 };
        let wanted: Vec<_> = results.into_iter().chain(updated).map(|n| self.matrices[n].array()).collect();
        let inputs: Vec<_> = arguments.iter().map(Matrix::array).collect();
        // Most programs get the target with the fewest bindings.
        let outputs = run(&source, &inputs, None, TARGETS[usize::from(seed % 3 == 0)]).map(|outcome| outcome.outputs);
        assert_eq!(outputs, Ok(wanted), "seed {seed}:\n{source}");
    }
}

/// `SPVLOWER_PROGRAMS` asks for more programs.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SPVLOWER_PROGRAMS").map_or(PROGRAMS, |count| count.parse().unwrap())
}

#[test]
fn programs_on_tensors() {
    seeds().for_each(|seed| Generator::new(seed, "tensor").check(seed, Generator::tensor_operation));
}

#[test]
fn programs_on_memrefs() {
    seeds().for_each(|seed| Generator::new(seed, "memref").check(seed, Generator::memref_operation));
}
