//! Random kernels that only move elements: bursts of neighbouring loads and stores, of any width and alignment.
//!
//! Each invocation has a row of every memref, and takes its neighbour's after a barrier. Rows may share words, and the
//! first two arguments may be one buffer. The generator runs each statement on all invocations as it writes it.

use std::fmt::Write;

use fastrand::Rng;

use super::program::list;
use crate::{Element, Kernel};

const INVOCATIONS: usize = 4;
const BURSTS: usize = 7;
const ELEMENTS: [&str; 13] = ["i1", "i1", "i4", "i8", "i8", "i12", "i16", "i32", "i64", "f16", "bf16", "f32", "f32"];

/// A random kernel with its inputs and its results.
#[derive(Clone)]
pub struct AccessProgram {
    seed: u64,
    /// The numbers of the bursts that it has.
    bursts: Vec<usize>,
}

impl AccessProgram {
    /// The program with this number.
    pub fn from_seed(seed: u64) -> Self {
        Self { seed, bursts: (0..BURSTS).collect() }
    }

    /// The program as a file test.
    pub fn to_mlir(&self) -> String {
        let mut writer = Writer::new(Rng::with_seed(self.seed));
        let seeds: Vec<u64> = (0..BURSTS).map(|_| writer.random.u64(..)).collect();
        for &burst in &self.bursts {
            writer.random.seed(seeds[burst]);
            writer.burst();
        }
        writer.finish()
    }

    /// The program as a test.
    pub fn to_kernel(&self, name: &str) -> Kernel {
        Kernel::parse(name, &self.to_mlir()).expect("printed directives are well formed").remove(0)
    }

    /// Drops every burst that a failure does not need.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&Self) -> bool) -> Self {
        for position in (0..self.bursts.len()).rev() {
            let mut smaller = self.clone();
            smaller.bursts.remove(position);
            if still_fails(&smaller) {
                self = smaller;
            }
        }
        self
    }
}

/// An argument or an allocation, and the memory behind it.
#[derive(Clone)]
struct MemRef {
    name: String,
    space: &'static str,
    memory: usize,
}

/// A loaded scalar or vector, with its lanes in each invocation.
#[derive(Clone)]
struct Loaded {
    name: String,
    lanes: [Vec<u64>; INVOCATIONS],
}

/// The column `start + offset` of the current row, where `start` is `step` in odd invocations and 0 in the others.
#[derive(Clone)]
struct Column {
    start: String,
    step: usize,
    offset: usize,
}

struct Writer {
    random: Rng,
    element: Element,
    width: usize,
    memrefs: Vec<MemRef>,
    /// The memrefs before this one are only read.
    first_written: usize,
    memories: Vec<Vec<u64>>,
    loaded: Vec<Loaded>,
    /// How many rows each invocation has moved on, and the value that is its row.
    turn: usize,
    row: String,
    names: usize,
    directives: String,
    arguments: String,
    body: String,
}

impl Writer {
    fn new(mut random: Rng) -> Self {
        let name = ELEMENTS[random.usize(..ELEMENTS.len())];
        let stored_as = if name == "i1" && random.bool() { "bit" } else { name };
        let (element, width) = (Element::named(name).expect("an element"), [32, 32, 48, 64, 34, 35][random.usize(..6)]);
        let (is_in_place, is_promised_apart) =
            [(true, false), (false, false), (false, true), (false, true)][random.usize(..4)];
        // Floats are normal numbers, which every device moves unchanged.
        let mut value = |_| match element {
            Element::Float(format) => format.encode(f64::from(random.u8(1..))),
            _ => random.u64(..) & element.mask(),
        };
        let mut memories: Vec<Vec<u64>> = (0..3).map(|_| (0..INVOCATIONS * width).map(&mut value).collect()).collect();
        let memref = |name: &str, space, memory| MemRef { name: name.into(), space, memory };
        let memrefs = vec![memref("%a", "", 0), memref("%b", "", usize::from(!is_in_place)), memref("%c", "", 2)];
        let mut directives = String::from(if stored_as == "bit" { "// flags: --bool-bits 1\n" } else { "" });
        for (number, memory) in memories.iter().enumerate() {
            let bindings = list((0..3).filter(|&n| memrefs[n].memory == number)).replace(' ', "");
            if !bindings.is_empty() {
                writeln!(directives, "// buffer m{number} {stored_as} at {bindings}: {}", spell(element, memory))
                    .unwrap();
            }
        }
        memories.push(Vec::new());
        let first_written = random.usize(..3);
        let (loaded, row, arguments, body) = (Vec::new(), "%id".into(), String::new(), String::new());
        let mut writer = Self {
            random,
            element,
            width,
            memrefs,
            first_written,
            memories,
            loaded,
            turn: 0,
            row,
            names: 0,
            directives,
            arguments,
            body,
        };
        let promise = if is_promised_apart { " {llvm.noalias}" } else { "" };
        writer.arguments = list(writer.memrefs.iter().map(|it| format!("{}: {}{promise}", it.name, writer.whole(it))));
        if writer.random.bool() {
            let shared = memref("%shared", ", 3", 3);
            writer.line(format!("%shared = memref.alloc() : {}", writer.whole(&shared)));
            writer.memories[3] = vec![0; INVOCATIONS * width];
            writer.copy_row(&writer.memrefs[0].clone(), &shared);
            writer.memrefs.push(shared);
        }
        writer
    }

    fn line(&mut self, line: String) {
        writeln!(self.body, "    {line}").unwrap();
    }

    /// Writes an operation, and gives the name of its result.
    fn define(&mut self, operation: String) -> String {
        self.names += 1;
        let name = format!("%v{}", self.names);
        self.line(format!("{name} = {operation}"));
        name
    }

    fn constant(&mut self, number: usize) -> String {
        self.define(format!("arith.constant {number} : index"))
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn whole(&self, memref: &MemRef) -> String {
        format!("memref<{INVOCATIONS}x{}x{}{}>", self.width, self.element, memref.space)
    }

    fn data_type(&self, lanes: usize) -> String {
        if lanes == 1 { self.element.to_string() } else { format!("vector<{lanes}x{}>", self.element) }
    }

    /// Where a column lies in memory for an invocation, unless it is past the row's end.
    fn address(&self, invocation: usize, column: &Column, lane: usize) -> Option<usize> {
        let column = invocation % 2 * column.step + column.offset + lane;
        (column < self.width).then_some((invocation + self.turn) % INVOCATIONS * self.width + column)
    }

    /// Names an element in one of several ways. Gives the subscript, and the type of its memref.
    fn subscript(&mut self, memref: &MemRef, Column { start, offset, .. }: &Column) -> (String, String) {
        let (name, row, whole) = (&memref.name, self.row.clone(), self.whole(memref));
        let constant = self.constant(*offset);
        let index = match self.random.usize(..6) {
            0 => {
                let size = self.define(format!("affine.apply affine_map<(d) -> ({} - d)>({start})", self.width));
                let ty = format!("memref<?x{}, strided<[1], offset: ?>{}>", self.element, memref.space);
                let view =
                    self.define(format!("memref.subview {name}[{row}, {start}] [1, {size}] [1, 1] : {whole} to {ty}"));
                return (format!("{view}[{constant}]"), ty);
            }
            1 => self.define(format!("affine.apply affine_map<(d) -> (d + {offset})>({start})")),
            _ => self.define(format!("arith.addi {start}, {constant} : index")),
        };
        (format!("{name}[{row}, {index}]"), whole)
    }

    /// Writes a load or a store of `value`, which must be a transfer if it `may_overhang`.
    fn access(
        &mut self,
        memref: &MemRef,
        column: &Column,
        lanes: usize,
        value: Option<&str>,
        may_overhang: bool,
    ) -> String {
        let (data, form) = (self.data_type(lanes), self.random.usize(..6));
        let (verb, stored) = value.map_or(("load", String::new()), |value| ("store", format!("{value}, ")));
        if form == 0 && !may_overhang {
            let place = format!(
                "{}[symbol({}), symbol({}) + {}] : {}",
                memref.name,
                self.row,
                column.start,
                column.offset,
                self.whole(memref)
            );
            return if lanes == 1 {
                format!("affine.{verb} {stored}{place}")
            } else {
                format!("affine.vector_{verb} {stored}{place}, {data}")
            };
        }
        let (place, ty) = self.subscript(memref, column);
        let bounds = format!("{{in_bounds = [{}]}}", !may_overhang);
        match value {
            _ if lanes == 1 => format!("memref.{verb} {stored}{place} : {ty}"),
            _ if form > 1 && !may_overhang => format!("vector.{verb} {stored}{place} : {ty}, {data}"),
            Some(_) => format!("vector.transfer_write {stored}{place} {bounds} : {data}, {ty}"),
            None => format!("vector.transfer_read {place}, %zero {bounds} : {ty}, {data}"),
        }
    }

    fn load(&mut self, memref: &MemRef, column: &Column, lanes: usize) -> Loaded {
        let may_overhang = self.address(1, column, lanes - 1).is_none() || lanes > 1 && self.random.usize(..8) == 0;
        let operation = self.access(memref, column, lanes, None, may_overhang);
        let read =
            |invocation, lane| self.address(invocation, column, lane).map_or(0, |at| self.memories[memref.memory][at]);
        let lanes = std::array::from_fn(|invocation| (0..lanes).map(|lane| read(invocation, lane)).collect());
        let loaded = Loaded { name: self.define(operation), lanes };
        self.loaded.push(loaded.clone());
        loaded
    }

    /// Stores in every invocation, or only in the odd ones.
    fn store(&mut self, memref: &MemRef, column: &Column, value: &Loaded, is_conditional: bool) {
        let lanes = value.lanes[0].len();
        let may_overhang = self.address(1, column, lanes - 1).is_none() || lanes > 1 && self.random.usize(..8) == 0;
        let operation = self.access(memref, column, lanes, Some(&value.name), may_overhang);
        self.line(if is_conditional { format!("scf.if %is_odd {{ {operation} }}") } else { operation });
        for invocation in (0..INVOCATIONS).filter(|invocation| !is_conditional || invocation % 2 == 1) {
            for (lane, &bits) in value.lanes[invocation].iter().enumerate() {
                self.address(invocation, column, lane)
                    .into_iter()
                    .for_each(|at| self.memories[memref.memory][at] = bits);
            }
        }
    }

    fn copy_row(&mut self, from: &MemRef, to: &MemRef) {
        let start = Column { start: self.constant(0), step: 0, offset: 0 };
        let row = self.load(from, &start, self.width);
        self.store(to, &start, &row, false);
    }

    fn column(&mut self) -> Column {
        let step = self.pick(&[0, 1, 2, 4, 4, 8, 8, 16, 16]);
        let factor = self.constant(step);
        let start = self.define(format!("arith.muli %parity, {factor} : index"));
        Column { start, step, offset: self.pick(&[0, 0, 0, 1, 2, 4, 8]) }
    }

    /// Copies neighbours from one place to another, in any order, with other accesses in between.
    fn burst(&mut self) {
        if self.random.usize(..4) == 0 {
            self.turn += 1;
            self.line("gpu.barrier".into());
            self.row =
                self.define(format!("affine.apply affine_map<(d) -> ((d + {}) mod {INVOCATIONS})>(%id)", self.turn));
        }
        let memrefs = self.memrefs.clone();
        let (from, to, source) = (self.pick(&memrefs), self.pick(&memrefs[self.first_written..]), self.column());
        let target = if self.random.bool() {
            self.column()
        } else {
            Column { offset: self.random.usize(..3), ..source.clone() }
        };
        let (lanes, count) = self.pick(&[
            (1, 2),
            (1, 3),
            (1, 4),
            (1, 4),
            (1, 8),
            (2, 2),
            (2, 4),
            (4, 2),
            (3, 1),
            (8, 1),
            (16, 1),
            (19, 1),
        ]);
        let mut order: Vec<usize> = (0..count).map(|n| n * lanes).collect();
        if self.random.bool() {
            self.random.shuffle(&mut order);
            order.truncate(self.random.usize(count.div_ceil(2)..=count));
        }
        let at = |column: &Column, by: usize| Column { offset: column.offset + by, ..column.clone() };
        let (loads_first, mut waiting) = (self.random.bool(), Vec::new());
        for (n, &by) in order.iter().enumerate() {
            waiting.push((by, self.load(&from, &at(&source, by), lanes)));
            self.maybe_interfere(&[&source, &target]);
            if !loads_first || n + 1 == order.len() {
                for (by, value) in std::mem::take(&mut waiting) {
                    self.store(&to, &at(&target, by), &value, false);
                    self.maybe_interfere(&[&source, &target]);
                }
            }
        }
    }

    /// Now and then, accesses an element near those of a burst.
    fn maybe_interfere(&mut self, columns: &[&Column]) {
        if self.random.usize(..6) > 0 {
            return;
        }
        let memrefs = self.memrefs.clone();
        let (memref, near) = (self.pick(&memrefs[self.first_written..]), self.pick(columns));
        let column = Column { offset: near.offset + self.random.usize(..4), ..near.clone() };
        let earlier = self.loaded.iter().rev().filter(|loaded| loaded.lanes[0].len() <= 2).nth(self.random.usize(..3));
        match earlier.cloned().filter(|_| self.random.bool()) {
            Some(value) => {
                let is_conditional = self.random.bool();
                self.store(&memref, &column, &value, is_conditional);
            }
            None => drop(self.load(&memref, &column, 1)),
        }
    }

    fn finish(mut self) -> String {
        if let Some(shared) = self.memrefs.get(3).cloned() {
            // Half of it, so that the buffer still shows its own stores.
            let start = Column { start: self.constant(0), step: 0, offset: 0 };
            let half = self.load(&shared, &start, 16);
            self.store(&self.memrefs[2].clone(), &Column { offset: 16, ..start }, &half, false);
        }
        let Self { element, mut directives, arguments, body, .. } = self;
        for (number, memory) in self.memories.iter().enumerate().take(3) {
            if self.memrefs.iter().any(|memref| memref.memory == number) {
                writeln!(directives, "// expect m{number}: {}", spell(element, memory)).unwrap();
            }
        }
        let zero = if matches!(element, Element::Float(_)) { "0.0" } else { "0" };
        format!(
            "{directives}gpu.module @kernels {{
  gpu.func @main({arguments}) kernel attributes {{known_block_size = array<i32: {INVOCATIONS}, 1, 1>}} {{
    %id = gpu.thread_id x
    %one = arith.constant 1 : index
    %zero = arith.constant {zero} : {element}
    %parity = arith.andi %id, %one : index
    %is_odd = arith.cmpi eq, %parity, %one : index
{body}    gpu.return
  }}
}}
"
        )
    }
}

fn spell(element: Element, values: &[u64]) -> String {
    values.iter().map(|&bits| element.spell(bits)).collect::<Vec<_>>().join(" ")
}
