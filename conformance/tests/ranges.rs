//! The range analysis against real runs. Each value of a random program is computed on the device for many inputs.
//! Its bounds are read from the workgroup memory that an allocation of that size takes.

use fastrand::Rng;
use spvlower_conformance::{Buffer, Class, Dispatch, Element, Kernel, Outcome};
use spvlower_core::{Context, Error, Options};

const THREADS: usize = 64;
const GROUPS: usize = 4;
const VALUES: usize = 10;
/// Values are clamped to this magnitude, so that they fit workgroup memory.
const CLAMP: i64 = 1000;

const BINARY: &[&str] = &["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"];
const DIVISIONS: &[&str] = &["divui", "divsi", "remui", "remsi", "ceildivui", "ceildivsi", "floordivsi"];
const PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const MAPS: &[&str] = &[
    "apply affine_map<(a, b) -> (a * 3 - b + 5)>",
    "apply affine_map<(a, b) -> (a mod 6 + b floordiv 3)>",
    "apply affine_map<(a, b) -> (a ceildiv 4 - b mod 8)>",
    "min affine_map<(a, b) -> (a, b + 2, 20)>",
    "max affine_map<(a, b) -> (-a, b, -9)>",
];

/// Writes operations on `index` values that have no undefined behaviour.
struct Generator {
    random: Rng,
    text: String,
    functions: String,
    /// The values in scope.
    values: Vec<String>,
    names: usize,
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, operation: String) -> String {
        let name = self.name();
        self.text += &format!("{name} = {operation}\n");
        name
    }

    fn choose(&mut self, options: &[&'static str]) -> &'static str {
        options[self.random.usize(..options.len())]
    }

    fn constant(&mut self, range: std::ops::Range<i64>) -> String {
        let number = self.random.i64(range);
        self.define(format!("arith.constant {number} : index"))
    }

    /// Mostly a recent value.
    fn operand(&mut self) -> String {
        let count = self.values.len();
        match self.random.u32(..4) {
            0 => self.constant(-20..40),
            1 => self.values[self.random.usize(..count)].clone(),
            _ => self.values[self.random.usize(count.saturating_sub(3)..count)].clone(),
        }
    }

    /// A value from 1 to 8.
    fn small(&mut self) -> String {
        let (any, seven, one) = (self.operand(), self.constant(7..8), self.constant(1..2));
        let masked = self.define(format!("arith.andi {any}, {seven} : index"));
        self.define(format!("arith.addi {masked}, {one} : index"))
    }

    fn condition(&mut self, a: &str, b: &str) -> String {
        let predicate = self.choose(PREDICATES);
        let test = self.define(format!("arith.cmpi {predicate}, {a}, {b} : index"));
        if self.random.u32(..4) > 0 {
            return test;
        }
        let (c, join) = (self.operand(), self.choose(&["andi", "ori"]));
        let other = self.condition(a, &c);
        self.define(format!("arith.{join} {test}, {other} : i1"))
    }

    /// The text of a block that sees some more values, and passes one to its terminator.
    fn block(&mut self, more: &[&str], depth: u32, terminator: &str) -> String {
        let (outer, count) = (std::mem::take(&mut self.text), self.values.len());
        self.values.extend(more.iter().map(|&name| name.to_owned()));
        (0..self.random.u32(..3)).for_each(|_| self.add_value(depth + 1));
        let last = self.values.last().unwrap().clone();
        self.values.truncate(count);
        std::mem::replace(&mut self.text, outer) + &terminator.replace('$', &last) + "\n"
    }

    fn add_value(&mut self, depth: u32) {
        let (a, b) = (self.operand(), self.operand());
        let is_nested = depth < 2 && self.random.u32(..3) == 0;
        let operation = if is_nested { self.control(&a, &b, depth) } else { self.arithmetic(&a, &b) };
        let value = self.define(operation);
        self.values.push(value);
    }

    fn arithmetic(&mut self, a: &str, b: &str) -> String {
        match self.random.u32(..10) {
            0 | 1 => format!("arith.{} {a}, {b} : index", self.choose(BINARY)),
            2 => format!("arith.{} {a}, {} : index", self.choose(DIVISIONS), self.small()),
            3 => format!("index.{} {a}, {}", self.choose(&["shl", "shrs", "shru"]), self.small()),
            4 => format!("affine.{}({a}, {b})", self.choose(MAPS)),
            5 => format!("arith.select {}, {a}, {b} : index", self.condition(a, b)),
            6 => {
                let (ty, operation) = (self.choose(&["i1", "i4", "i8"]), self.choose(BINARY));
                let [a, b] = [a, b].map(|wide| self.define(format!("arith.index_cast {wide} : index to {ty}")));
                let narrow = self.define(format!("arith.{operation} {a}, {b} : {ty}"));
                format!("arith.{} {narrow} : {ty} to index", self.choose(&["index_cast", "index_castui"]))
            }
            7 => {
                let (size, name) = (self.small(), self.name());
                self.text +=
                    &format!("{name}:3 = affine.delinearize_index {a} into ({size}, 5) : index, index, index\n");
                let [x, y] = [(); 2].map(|()| self.random.u32(..3));
                format!("affine.linearize_index [{name}#{x}, {name}#{y}] by ({size}) : index")
            }
            8 => {
                let (rows, columns, zero) = (self.small(), self.small(), self.constant(0..1));
                let own = self.define(format!("memref.alloca({rows}, {columns}) : memref<?x3x?xi32>"));
                let flat = self
                    .define(format!("memref.collapse_shape {own} [[0, 1, 2]] : memref<?x3x?xi32> into memref<?xi32>"));
                format!("memref.dim {flat}, {zero} : memref<?xi32>")
            }
            _ => format!("index.{} {a}, {b}", self.choose(&["add", "sub", "and", "minu", "mins", "maxs"])),
        }
    }

    fn control(&mut self, a: &str, b: &str, depth: u32) -> String {
        const YIELD: &str = "scf.yield $ : index";
        let (x, y) = (self.name(), self.name());
        match self.random.u32(..5) {
            0 => {
                let condition = self.condition(a, b);
                let [yes, no] = [a, b].map(|seen| self.block(&[seen], depth, YIELD));
                format!("scf.if {condition} -> index {{\n{yes}}} else {{\n{no}}}")
            }
            1 => {
                let (lower, upper, step) = (self.constant(-9..4), self.small(), self.small());
                let body = self.block(&[&y, &x], depth, YIELD);
                format!("scf.for {x} = {lower} to {upper} step {step} iter_args({y} = {a}) -> index {{\n{body}}}")
            }
            2 => {
                let (start, end, step, test) = (self.small(), self.constant(0..30), self.small(), self.name());
                let next = self.name();
                format!(
                    "scf.while ({x} = {start}) : (index) -> index {{\n{test} = arith.cmpi slt, {x}, {end} : index
                     scf.condition({test}) {x} : index\n}} do {{\n^body({y}: index):
                     {next} = arith.addi {y}, {step} : index\nscf.yield {next} : index\n}}"
                )
            }
            3 => {
                // The last block dominates the one before it, and branches to itself once.
                let (condition, again) = (self.condition(a, b), self.name());
                let exit = self.block(&[&x], depth, YIELD);
                let turn = format!("cf.cond_br {again}, ^turn($, %false : index, i1), ^exit");
                let turn = self.block(&[&x], depth, &turn);
                let arms = self.block(&[&y], depth, &format!("cf.br ^turn($, {condition} : index, i1)"));
                format!(
                    "scf.execute_region -> index {{\ncf.cond_br {condition}, ^join({a} : index), ^join({b} : index)
                     ^exit:\n{exit}^join({y}: index):\n{arms}^turn({x}: index, {again}: i1):\n{turn}}}"
                )
            }
            _ => {
                let (outer, function) = (std::mem::take(&mut self.values), format!("@f{}", self.names));
                let body = self.block(&[&x, &y], depth, "return $ : index");
                self.values = outer;
                self.functions += &format!(
                    "func.func {function}({x}: index, {y}: index) -> index {{\n%false = arith.constant false\n{body}}}\n"
                );
                let first = self.define(format!("func.call {function}({a}, {b}) : (index, index) -> index"));
                format!("func.call {function}({b}, {first}) : (index, index) -> index")
            }
        }
    }

    /// The program, and then `end`. `%clamped0` and so on are the values that are checked.
    fn kernel(&self, end: &str, class: &'static Class) -> Kernel {
        let (functions, body) = (&self.functions, &self.text);
        let source = format!(
            "gpu.module @m {{\n{functions}
             gpu.func @main(%in: memref<{0}xi32>, %out: memref<{VALUES}x{0}xi32>) kernel
                 attributes {{known_block_size = array<i32: {THREADS}, 1, 1>}} {{
               %false = arith.constant false
               %zero = arith.constant 0 : index
               %most = arith.constant {CLAMP} : index
               %least = arith.constant -{CLAMP} : index
               %id = gpu.global_id x
               %thread = gpu.thread_id x
               %block = gpu.block_id x upper_bound {GROUPS}
               %word = memref.load %in[%id] : memref<{0}xi32>
               %input = arith.index_cast %word : i32 to index
               {body}{end}
               gpu.return\n}}\n}}",
            THREADS * GROUPS
        );
        let flags = vec!["--index-bits".into(), if class.name == "bare" { "32" } else { "64" }.into()];
        Kernel { name: "ranges".into(), source, flags, classes: vec![class], outcome: Outcome::Valid }
    }
}

fn generate(seed: u64) -> Generator {
    let values = ["%input", "%block", "%thread"].map(String::from).to_vec();
    let mut generator =
        Generator { random: Rng::with_seed(seed), text: String::new(), functions: String::new(), values, names: 0 };
    for n in 0..VALUES {
        generator.add_value(0);
        let value = generator.values.last().unwrap();
        generator.text += &format!(
            "%capped{n} = arith.minsi {value}, %most : index\n%clamped{n} = arith.maxsi %capped{n}, %least : index\n"
        );
    }
    generator
}

/// What each invocation computes for each value.
fn run(program: &mut Generator, class: &'static Class) -> Vec<Vec<i64>> {
    const WORD: Element = Element::Int(32);
    let count = THREADS * GROUPS;
    let store = |n| {
        format!(
            "%row{n} = arith.constant {n} : index\n%word{n} = arith.index_cast %clamped{n} : index to i32
             memref.store %word{n}, %out[%row{n}, %id] : memref<{VALUES}x{count}xi32>\n"
        )
    };
    let kernel = program.kernel(&(0..VALUES).map(store).collect::<String>(), class);
    let words = kernel.lower(class).unwrap_or_else(|error| panic!("{error:#}\n{}", kernel.source));
    let inputs = (0..count).map(|_| u64::from((program.random.i32(..) >> program.random.u32(..32)) as u32));
    let buffers =
        vec![Buffer::new("in", 0, WORD, inputs.collect()), Buffer::new("out", 1, WORD, vec![0; VALUES * count])];
    let dispatch = Dispatch { groups: [GROUPS as u32, 1, 1], push: Vec::new(), buffers };
    let out = dispatch.run_on(class.driver, &words).unwrap().remove(1);
    (0..VALUES).map(|n| (0..count).map(|id| WORD.signed(WORD.unpack(&out, n * count + id))).collect()).collect()
}

/// The upper bound of a value with `addi`, and of its negation with `subi`.
fn bound(program: &Generator, n: usize, operation: &str, class: &'static Class) -> i64 {
    let probe = format!(
        "%offset = arith.constant {} : index\n%size = arith.{operation} %offset, %clamped{n} : index
         %probe = memref.alloc(%size) : memref<?xi32, 3>\nmemref.store %word, %probe[%zero] : memref<?xi32, 3>",
        CLAMP + 1
    );
    let kernel = program.kernel(&probe, class);
    kernel.with_options(class, |options| {
        let mut context = Context::default();
        let module = context.compile(kernel.source.as_bytes(), options).unwrap();
        module.entry_points().next().unwrap().workgroup_memory_bytes() as i64 / 4 - CLAMP - 1
    })
}

#[test]
fn values_lie_within_their_bounds() {
    let programs = std::env::var("PROGRAMS").map_or(40, |count| count.parse().unwrap());
    let mut exact = 0;
    for seed in 0..programs {
        let (mut program, class) = (generate(seed), Class::named(["bare", "full"][seed as usize % 2]).unwrap());
        for (n, seen) in run(&mut program, class).iter().enumerate() {
            let (least, most) = (-bound(&program, n, "subi", class), bound(&program, n, "addi", class));
            let (min, max) = (*seen.iter().min().unwrap(), *seen.iter().max().unwrap());
            let source = || program.kernel("", class).source;
            assert!(least <= min && max <= most, "%clamped{n} is {min}..={max}, not {least}..={most}\n{}", source());
            exact += u64::from((least, most) == (min, max) && min < max && most - least < CLAMP);
        }
    }
    assert!(exact > programs, "only {exact} values that vary have exact bounds");
}

/// The elements of workgroup memory that a kernel takes, where `ALLOCATE` stands for an allocation of `%size`.
fn elements(functions: &str, body: &str) -> Result<u64, Error> {
    let source = format!(
        "gpu.module @m {{ {functions}
           gpu.func @main(%n: index, %x: memref<5x?x?xi32>) kernel attributes {{known_block_size = [8, 4, 1]}} {{
             %c1 = arith.constant 1 : index
             %c6 = arith.constant 6 : index
             %few = arith.minui %n, %c6 : index
             {body}
             gpu.return }} }}"
    );
    let allocate =
        "%memory = memref.alloc(%size) : memref<?xindex, 3> affine.store %size, %memory[0] : memref<?xindex, 3>";
    let mut context = Context::default();
    let module = context.compile(source.replace("ALLOCATE", allocate).as_bytes(), &Options::default())?;
    Ok(module.entry_points().next().unwrap().workgroup_memory_bytes() / 4)
}

#[test]
fn bounds_are_tight() {
    let slice = "%view = memref.subview %x[0, 0, 0] [1, %n, %few] [1, 1, 1]
                   : memref<5x?x?xi32> to memref<?x?xi32, strided<[?, 1]>>";
    let transposed = "%turned = memref.transpose %view (i, j) -> (j, i)
                        : memref<?x?xi32, strided<[?, 1]>> to memref<?x?xi32, strided<[1, ?]>>
                      %c0 = arith.constant 0 : index";
    let clamp = "%fits = arith.cmpi slt, %n, %c6 : index %least = arith.select %fits, %n, %c6 : index";
    for (expected, body) in [
        (3, "%size = gpu.thread_id y ALLOCATE"),
        (9, "%size = gpu.global_id x upper_bound 10 ALLOCATE"),
        (10, "%size = gpu.grid_dim x upper_bound 10 ALLOCATE"),
        (15, "affine.for %size = 0 to 18 step 5 { ALLOCATE }"),
        (5, "scf.forall (%i, %size) in (2, %few) { ALLOCATE } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}"),
        (
            5,
            "scf.parallel (%size) = (%c1) to (%few) step (%c1) { ALLOCATE }
             {mapping = [#gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}",
        ),
        (5, "scf.for unsigned %size = %n to %few step %c1 { ALLOCATE }"),
        (6, &format!("{slice} %size = memref.dim %view, %c1 : memref<?x?xi32, strided<[?, 1]>> ALLOCATE")),
        (
            6,
            &format!(
                "{slice} {transposed} %size = memref.dim %turned, %c0 : memref<?x?xi32, strided<[1, ?]>> ALLOCATE"
            ),
        ),
        (5, &format!("{clamp} %size = arith.subi %least, %c1 overflow<nsw> : index ALLOCATE")),
        (5, "%less = arith.subi %c1, %few : index %size = math.absi %less : index ALLOCATE"),
        (
            6,
            "%size = scf.index_switch %n -> index case 2 { scf.yield %few : index } default { scf.yield %c1 : index }
             ALLOCATE",
        ),
    ] {
        assert_eq!(elements("", body), Ok(expected), "{body}");
    }
}

#[test]
fn each_call_gets_its_own_bound() {
    let function = "func.func @f(%size: index) { ALLOCATE return }";
    let calls = "%many = arith.muli %few, %c6 : index
                 func.call @f(%few) : (index) -> () func.call @f(%many) : (index) -> ()";
    assert_eq!(elements(function, calls), Ok(6 + 36));
}

#[test]
fn calls_that_never_end_are_refused() {
    let body = "%size = arith.addi %few, %c1 : index ALLOCATE func.call @f0() : () -> ()";
    assert_eq!(elements("func.func @f0() { func.call @f0() : () -> () return }", body), Err(Error::Unsupported));
    let twice =
        |n| format!("func.func @f{n}() {{ {} return }}", format!("func.call @f{}() : () -> ()\n", n + 1).repeat(2));
    let doubling = (0..60).map(twice).collect::<String>() + "func.func @f60() { return }";
    assert_eq!(elements(&doubling, body), Err(Error::Limit));
}
