//! Input at each limit lowers, and input past it is refused by name: all on a 64 KiB stack and in bounded memory.

use std::thread;

use spvlower_conformance::{CLASSES, kernels, validate};
use spvlower_core::{Context, Error, FixedBuffer, Limits, Options};

fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

/// The module, or the error with its message and help.
fn compile(source: &str, limits: Limits) -> Result<Vec<u32>, (Error, String)> {
    let mut memory = Vec::<u8>::with_capacity(1 << 28);
    on_a_small_stack(|| {
        let buffer = FixedBuffer::new(memory.spare_capacity_mut());
        let mut context = Context::new(&buffer);
        context.limits = limits;
        let words = context.compile(source.as_bytes(), &Options::default()).map(|module| module.words().to_vec());
        let diagnostic = context.diagnostic();
        words.map_err(|error| (error, format!("{} / {}", diagnostic.message(), diagnostic.help().unwrap_or_default())))
    })
}

#[track_caller]
fn lowers(source: &str) {
    validate(&compile(source, Limits::default()).unwrap(), &CLASSES[0]).unwrap();
}

#[track_caller]
fn is_refused(source: &str, limit: &str) {
    let (error, message) = compile(source, Limits::default()).map(|words| words.len()).unwrap_err();
    assert!(error == Error::Limit && message.contains(limit), "{error}: {message}");
}

/// A kernel with the buffer `%m`, the index `%i`, the condition `%b` and the float `%f`.
fn kernel(before: &str, body: &str) -> String {
    format!(
        "{before}
         gpu.module @kernels {{
           gpu.func @main(%m: memref<?xf32>, %i: index, %b: i1, %f: f32) kernel attributes {{known_block_size = [1, 1, 1]}} {{
             {body}
             gpu.return
           }}
         }}"
    )
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

const STORE: &str = "memref.store %f, %m[%i] : memref<?xf32>";

#[test]
fn every_file_test_fits_the_stack() {
    for kernel in kernels() {
        for class in &kernel.classes {
            kernel.with_options(class, |options| {
                let lowered =
                    on_a_small_stack(|| Context::default().compile(kernel.source.as_bytes(), options).is_ok());
                assert!(lowered, "{} on {}", kernel.name, class.name);
            });
        }
    }
}

#[test]
fn regions_nest() {
    let nested = |depth, open: &dyn Fn(usize) -> String| kernel("", &(lines(depth, open) + STORE + &"}".repeat(depth)));
    let ifs = |_| "scf.if %b {".to_string();
    let loops = |n| format!("scf.for %k{n} = %i to %i step %i {{");
    for open in [&ifs as &dyn Fn(usize) -> String, &loops] {
        lowers(&nested(250, open));
        is_refused(&nested(100_000, open), "nesting");
    }
    let mut limits = Limits::default();
    limits.nesting = 1000;
    compile(&nested(900, &ifs), limits).unwrap();
    limits.nesting = 8;
    assert_eq!(compile(&nested(9, &ifs), limits).unwrap_err().0, Error::Limit);
}

#[test]
fn modules_and_expressions_nest() {
    let modules = |depth| "module {".repeat(depth) + &kernel("", STORE) + &"}".repeat(depth);
    lowers(&modules(250));
    is_refused(&modules(100_000), "nesting");
    let sum = |depth| "(d0 floordiv 3 + ".repeat(depth) + "d0" + &")".repeat(depth);
    let apply = |depth| {
        kernel("", &format!("%k = affine.apply affine_map<(d0) -> ({})>(%i) {}", sum(depth), STORE.replace("%i", "%k")))
    };
    lowers(&apply(120));
    is_refused(&apply(100_000), "nesting");
}

#[test]
fn what_is_stepped_over_may_nest_without_end() {
    let (open, close) = ("[".repeat(100_000), "]".repeat(100_000));
    let tuples = "tuple<".repeat(100_000) + &">".repeat(100_000);
    let memrefs = "memref<".repeat(100_000) + "f32" + &">".repeat(100_000);
    lowers(&kernel(&format!("!t = {tuples} !m = {memrefs}"), &format!("gpu.barrier {{note = {open}{close}}}")));
}

#[test]
fn calls_nest_and_double() {
    let chain = |depth: usize, calls: usize| {
        let call = |n| format!("func.call @f{n}(%m, %i, %f) : (memref<?xf32>, index, f32) -> ()\n");
        let function = |n: usize| {
            let body = if n == 0 { STORE.to_string() } else { call(n - 1).repeat(calls) };
            format!("func.func @f{n}(%m: memref<?xf32>, %i: index, %f: f32) {{ {body} return }}")
        };
        kernel(&lines(depth + 1, function), &call(depth))
    };
    lowers(&chain(250, 1));
    is_refused(&chain(10_000, 1), "nesting");
    is_refused(&chain(60, 2), "expansion");
}

#[test]
fn aliases_that_double_are_never_expanded() {
    let attributes = lines(200, |n| format!("#a{} = [#a{n}, #a{n}]", n + 1));
    let types = lines(200, |n| format!("!t{} = tuple<!t{n}, !t{n}>\n!f{} = (!f{n}, !f{n}) -> !f{n}", n + 1, n + 1));
    lowers(&kernel(
        &format!("#a0 = 1 !t0 = f32 !f0 = f32 {attributes}{types}"),
        "gpu.barrier {note = #a200, of = !t200}",
    ));
}

#[test]
fn a_long_alias_is_not_read_without_end() {
    let alias = format!("#long = affine_map<(d0) -> (d0{})>", " + 1".repeat(20_000));
    is_refused(&kernel(&alias, &lines(10_000, |n| format!("%{n} = affine.apply #long(%i)"))), "expansion");
}

#[test]
fn rank_and_lanes() {
    let splat = |shape: &str| kernel("", &format!("%v = vector.broadcast %f : f32 to vector<{shape}f32>"));
    lowers(&splat(&"1x".repeat(16)));
    is_refused(&splat(&"1x".repeat(17)), "rank");
    is_refused(&splat(&"1x".repeat(100_000)), "rank");
    let stored = "%v = vector.broadcast %f : f32 to vector<16384xf32> vector.store %v, %m[%i] : memref<?xf32>, vector<16384xf32>";
    lowers(&kernel("", stored));
    is_refused(&splat("16385x"), "lanes");
    is_refused(&splat("4294967296x4294967296x"), "lanes");
    let product = "%v = vector.broadcast %f : f32 to vector<1000xf32> %p = vector.outerproduct %v, %v : vector<1000xf32>, vector<1000xf32>";
    is_refused(&kernel("", product), "lanes");
    let sums = lines(5000, |n| format!("%v{} = math.sqrt %v{n} : vector<16384xf32>", n + 1));
    is_refused(&kernel("", &format!("%v0 = vector.broadcast %f : f32 to vector<16384xf32> {sums}")), "expansion");
}

#[test]
fn huge_splats_and_sizes() {
    let load = |ty: &str| format!("%x = memref.load %g[%i] : {ty} memref.store %x, %m[%i] : memref<?xf32>");
    let table = "memref<1000000000xf32>";
    let global = format!("memref.global \"private\" constant @g : {table} = dense<1.0>");
    let tensor =
        "%t = arith.constant dense<1.0> : tensor<1000000000xf32> %x = tensor.extract %t[%i] : tensor<1000000000xf32>";
    // Either answer is right, as long as it comes in bounded memory.
    for source in [kernel(&global, &format!("%g = memref.get_global @g : {table} {}", load(table))), kernel("", tensor)]
    {
        match compile(&source, Limits::default()) {
            Ok(words) => validate(&words, &CLASSES[0]).unwrap(),
            Err((error, message)) => assert_eq!(error, Error::Limit, "{message}"),
        }
    }
    is_refused(&kernel("", "%g = memref.alloca() : memref<4294967296x4294967296xf32>"), "overflows");
}

#[test]
fn input_size() {
    let (source, mut limits) = (kernel("", STORE), Limits::default());
    limits.input_bytes = source.len() as u32;
    compile(&source, limits).unwrap();
    limits.input_bytes -= 1;
    assert!(matches!(compile(&source, limits), Err((Error::Limit, message)) if message.contains("input_bytes")));
}

#[test]
fn many_blocks() {
    let blocks = lines(250, |n| format!("^b{n}: {STORE} cf.cond_br %b, ^exit, ^b{}", n + 1));
    lowers(&kernel("", &format!("cf.br ^b0 {blocks} ^b250: cf.br ^exit ^exit:")));
    let blocks = lines(20_000, |n| format!("^b{n}: cf.br ^b{}", n + 1));
    lowers(&kernel("", &format!("cf.br ^b0 {blocks} ^b20000: {STORE}")));
}

#[test]
fn many_modules_with_the_same_names() {
    let module = |n| format!("gpu.module @m{n} {{ func.func @f() {{ func.call @f() : () -> () return }} }}");
    lowers(&kernel(&lines(20_000, module), STORE));
}

#[test]
fn early_exits_nest_as_far_as_spirv_allows() {
    let exits = |count| {
        let exit = |n| format!("cf.cond_br %b, ^leave{n}, ^stay{n} ^leave{n}: gpu.return ^stay{n}: {STORE}");
        kernel("", &lines(count, exit))
    };
    compile(&exits(1000), Limits::default()).unwrap();
    is_refused(&exits(1100), "bound of 1023 nested levels");
}
