//! Each piece of advice that names a pass or a flag is followed as written, and must give the right values.

use spvlower_conformance::{Checker, Class, Kernel, llvm};

/// `%x` has eight words, and a kernel must add 1 to each, once.
const EXPECTED: &str = "// buffer x i32: 0..8\n// expect x: 1..9\n";

const INCREMENT: &str = "%one = arith.constant 1 : i32
                         %old = memref.load %x[%i] : memref<8xi32>
                         %new = arith.addi %old, %one : i32
                         memref.store %new, %x[%i] : memref<8xi32>";

const LINALG: &str = "linalg.map ins(%x : memref<8xi32>) outs(%x : memref<8xi32>) (%old: i32, %out: i32) {
                        %one = arith.constant 1 : i32
                        %new = arith.addi %old, %one : i32
                        linalg.yield %new : i32
                      }";

const CONSTANTS: &str = "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c8 = arith.constant 8 : index";

fn parallel_loops() -> [String; 3] {
    ["scf.parallel (%i) = (%c0) to (%c8) step (%c1)", "scf.forall (%i) in (8)", "affine.parallel (%i) = (0) to (8)"]
        .map(|head| format!("{head} {{ {INCREMENT} }}"))
}

fn kernel(invocations: u32, body: &str) -> String {
    format!(
        "gpu.module @m {{
           gpu.func @main(%x: memref<8xi32>) kernel attributes {{known_block_size = array<i32: {invocations}, 1, 1>}} {{
             {CONSTANTS} {body} gpu.return
           }}
         }}"
    )
}

fn test(directives: &str, source: &str) -> Kernel {
    Kernel::parse("advice", &format!("{EXPECTED}{directives}\n{source}")).unwrap().remove(0)
}

fn refusal(directives: &str, source: &str) -> String {
    let test = test(directives, source);
    test.lower(test.classes[0]).unwrap_err().to_string()
}

/// Runs the `mlir-opt` command that a refusal names.
fn follow(refusal: &str, source: &str) -> String {
    let command = refusal.split('`').find_map(|quoted| quoted.strip_prefix("mlir-opt "));
    let flags: Vec<_> = command.unwrap_or_else(|| panic!("no command in: {refusal}")).split(' ').collect();
    String::from_utf8(llvm("mlir-opt", &flags, source).unwrap()).unwrap()
}

#[track_caller]
fn is_right(directives: &str, source: &str) {
    let test = test(directives, source);
    let class: &Class = test.classes[0];
    Checker::new(test).check(class).unwrap_or_else(|error| panic!("{error:#}\n{source}"));
}

#[test]
fn a_parallel_loop_in_a_kernel_is_shared_among_the_invocations() {
    for body in parallel_loops() {
        let advice = refusal("", &kernel(4, &body));
        assert!(advice.contains("`gpu.thread_id`") && !advice.contains("mlir-opt"), "{advice}");
    }
    let shared = "%first = gpu.thread_id x %step = gpu.block_dim x scf.for %i = %first to %c8 step %step";
    is_right("", &kernel(4, &format!("{shared} {{ {INCREMENT} }}")));
}

#[test]
fn a_function_that_runs_once_becomes_kernels() {
    for body in parallel_loops().into_iter().chain([LINALG.to_string()]) {
        let source = format!("func.func @f(%x: memref<8xi32>) {{ {CONSTANTS} {body} return }}");
        let outlined = follow(&refusal("// flags: --entry f --workgroup-size 8,1,1", &source), &source);
        is_right("// groups: 8 1 1", &outlined.replace("f_kernel", "main"));
    }
}

#[test]
fn a_pass_removes_what_cannot_be_lowered() {
    let each = |before: &str| format!("%t = gpu.thread_id x {before} {INCREMENT}");
    let sources = [
        kernel(1, LINALG),
        kernel(
            8,
            &each("%all = tensor.from_elements %t : tensor<1xindex> %i = tensor.extract %all[%c0] : tensor<1xindex>"),
        ),
        kernel(
            8,
            &each(
                "%n = builtin.unrealized_conversion_cast %t : index to i64
                 %i = builtin.unrealized_conversion_cast %n : i64 to index",
            ),
        ),
        kernel(
            8,
            &each(
                "%small = memref.alloc() : memref<1xindex> memref.store %t, %small[%c0] : memref<1xindex>
                 %large = memref.realloc %small : memref<1xindex> to memref<2xindex>
                 %i = memref.load %large[%c0] : memref<2xindex>",
            ),
        ),
    ];
    for source in sources {
        is_right("", &follow(&refusal("", &source), &source));
    }
}

#[test]
fn an_irreducible_loop_is_lifted_in_a_function() {
    let function = format!(
        "func.func @step(%x: memref<8xi32>, %i: index, %odd: i1) {{
           %no = arith.constant false
           cf.cond_br %odd, ^first, ^second(%no : i1)
         ^first:
           cf.br ^second(%no : i1)
         ^second(%again: i1):
           cf.cond_br %again, ^first, ^done
         ^done:
           {INCREMENT} return
         }} gpu.func"
    );
    let call = "%t = gpu.thread_id x %odd = arith.index_cast %t : index to i1
                func.call @step(%x, %t, %odd) : (memref<8xi32>, index, i1) -> ()";
    let source = kernel(8, call).replace("gpu.func", &function);
    is_right("", &follow(&refusal("", &source), &source));
}

#[test]
fn a_flag_lifts_the_refusal_that_names_it() {
    let wide = "%t = gpu.thread_id x %far = arith.constant 4294967296 : index
                %moved = arith.addi %t, %far : index %i = arith.remsi %moved, %far : index";
    let some_lanes = "%i = gpu.thread_id x %own = arith.index_cast %i : index to i32
                      %low = arith.cmpi ult, %i, %c1 : index
                      scf.if %low { %sum = gpu.subgroup_reduce add %own cluster(size = 8) : (i32) -> i32
                                    memref.store %sum, %x[%i] : memref<8xi32> }";
    for (class, body, flag, value) in
        [("bare", wide, "--index-bits", "64"), ("full", some_lanes, "--subgroup-size", "8")]
    {
        let (classes, source) = (format!("// classes: {class}\n"), kernel(8, &format!("{body} {INCREMENT}")));
        assert!(refusal(&classes, &source).contains(flag));
        is_right(&format!("{classes}// flags: {flag} {value}"), &source);
    }
    let unsized_kernel = kernel(8, &format!("%i = gpu.thread_id x {INCREMENT}")).replace("known_block_size", "unknown");
    assert!(refusal("", &unsized_kernel).contains("--workgroup-size"));
    is_right("// flags: --workgroup-size 8,1,1", &unsized_kernel);
}
