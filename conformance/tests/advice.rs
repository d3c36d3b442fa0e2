//! Each piece of advice that names a pass or a flag is followed as written, and must give the right values.

use spvlower_conformance::{CLASSES, Checker, Class, Element, Kernel, llvm, run_program, validate};
use spvlower_core::{Context, Options, Scalars, Target};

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

/// Runs a tool as a refusal says, with a pipe in place of its files.
fn follow_with(tool: &str, refusal: &str, source: &str) -> Vec<u8> {
    let command = refusal.split('`').find_map(|quoted| quoted.strip_prefix(tool));
    let words = command.unwrap_or_else(|| panic!("no command in: {refusal}")).replace('\'', "");
    let flags: Vec<_> =
        words.split_whitespace().take_while(|&word| word != "-o").filter(|&word| word != "FILE").collect();
    llvm(tool, &flags, source).unwrap()
}

fn follow(refusal: &str, source: &str) -> String {
    String::from_utf8(follow_with("mlir-opt", refusal, source)).unwrap()
}

/// What is said about a file, without an entry point and then with `main` as one.
fn refusals(source: &str) -> [String; 2] {
    ["", "// flags: --entry main"].map(|flags| refusal(flags, source))
}

#[track_caller]
fn is_right(directives: &str, source: &str) {
    let test = test(directives, source);
    let class: &Class = test.classes[0];
    Checker::new(test).check(class).unwrap_or_else(|error| panic!("{error:#}\n{source}"));
}

/// Does what `spvlower run` does.
#[track_caller]
fn runs_right(source: &str) {
    let words = |first: u64| Element::Int(32).pack(&Vec::from_iter(first..first + 8));
    assert_eq!(run_program(source, &[(&[8], words(0))], &CLASSES[0]).unwrap(), [words(1)]);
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
fn a_function_that_runs_once_is_a_program() {
    for body in parallel_loops().into_iter().chain([LINALG.to_string()]) {
        let source = format!("func.func @main(%x: memref<8xi32>) {{ {CONSTANTS} {body} return }}");
        for advice in refusals(&source) {
            assert!(advice.contains("`spvlower run FILE") && advice.contains("`spvlower plan FILE"), "{advice}");
        }
        runs_right(&source);
    }
}

#[test]
fn a_launch_becomes_a_kernel() {
    let source = format!(
        "func.func @main(%x: memref<8xi32>) {{
           {CONSTANTS}
           gpu.launch blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1)
                      threads(%i, %j, %k) in (%l = %c8, %m = %c1, %n = %c1) {{ {INCREMENT} gpu.terminator }}
           return
         }}"
    );
    for advice in refusals(&source) {
        assert!(advice.contains("`gpu.launch`") && advice.contains("`spvlower run FILE"), "{advice}");
        is_right("", &follow(&advice, &source).replace("@main(", "@host(").replace("main_kernel", "main"));
    }
    runs_right(&source);
}

#[test]
fn a_returned_memref_becomes_an_argument() {
    let source = format!(
        "func.func @main(%x: memref<8xi32>) -> memref<8xi32> {{
           {CONSTANTS} scf.for %i = %c0 to %c8 step %c1 {{ {INCREMENT} }} return %x : memref<8xi32>
         }}"
    );
    let flags = "// flags: --entry main --workgroup-size 1,1,1\n// buffer y i32: 0..8\n// expect y: 1..9";
    is_right(flags, &follow(&refusal(flags, &source), &source));
}

#[test]
fn a_spirv_module_is_serialized() {
    let source = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
                      spirv.func @main() "None" { spirv.Return }
                      spirv.EntryPoint "GLCompute" @main
                      spirv.ExecutionMode @main "LocalSize", 1, 1, 1
                    }"#;
    for advice in refusals(source) {
        assert!(advice.contains("is a `spirv.module`"), "{advice}");
        let binary = follow_with("mlir-translate", &advice, source);
        let words: Vec<_> = binary.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        validate(&words, test("", source).classes[0]).unwrap();
    }
}

/// `%x + 1`, by way of an operation that each of the passes for `tosa` is needed for.
const TOSA: &str = r#"func.func @main(%x: tensor<8xi32>) -> tensor<8xi32> {
  %one = "tosa.const"() {values = dense<1> : tensor<1x1xi32>} : () -> tensor<1x1xi32>
  %two = "tosa.const"() {values = dense<2> : tensor<1x1xi32>} : () -> tensor<1x1xi32>
  %shift = "tosa.const"() {values = dense<1> : tensor<1xi8>} : () -> tensor<1xi8>
  %square = tosa.const_shape {values = dense<[2, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.const_shape {values = dense<8> : tensor<1xindex>} : () -> !tosa.shape<1>
  %rows = tosa.reshape %x, %square : (tensor<8xi32>, !tosa.shape<2>) -> tensor<2x4xi32>
  %columns = tosa.transpose %rows {perms = array<i32: 1, 0>} : (tensor<2x4xi32>) -> tensor<4x2xi32>
  %same = tosa.mul %columns, %two, %shift : (tensor<4x2xi32>, tensor<1x1xi32>, tensor<1xi8>) -> tensor<4x2xi32>
  %more = tosa.add %same, %one : (tensor<4x2xi32>, tensor<1x1xi32>) -> tensor<4x2xi32>
  %back = tosa.transpose %more {perms = array<i32: 1, 0>} : (tensor<4x2xi32>) -> tensor<2x4xi32>
  %y = tosa.reshape %back, %flat : (tensor<2x4xi32>, !tosa.shape<1>) -> tensor<8xi32>
  return %y : tensor<8xi32>
}"#;

#[test]
fn tosa_becomes_a_program() {
    for advice in refusals(TOSA) {
        let program = follow(&advice, TOSA);
        assert!(!program.contains("tosa.") && refusal("", &program).contains("it is a whole program"), "{program}");
        runs_right(&program);
    }
}

#[test]
fn another_compilers_dialect_is_told_the_whole_command() {
    for (operation, command) in [
        ("stablehlo.abs", "`iree-opt FILE --iree-stablehlo-input-transformation-pipeline -o linalg.mlir`"),
        ("torch.aten.abs", "--torch-backend-to-linalg-on-tensors-backend-pipeline -o linalg.mlir`"),
        ("hal.interface.workgroup.id", "--iree-hal-dump-executable-binaries-to=FOLDER -o out.vmfb`"),
    ] {
        for form in [operation.to_string(), format!("\"{operation}\"() : () -> ()")] {
            for advice in refusals(&format!("func.func @main() {{ {form} return }}")) {
                assert!(advice.contains(command) && !advice.contains("..."), "{advice}");
            }
        }
    }
    let attribute = "module attributes {torch.debug_module_name = \"Net\"} { x.y {torch.note = \"tosa.add\"} }";
    assert!(refusal("", attribute).contains("mark a `gpu.func` as `kernel`"));
}

#[test]
fn no_pass_is_named_that_leaves_the_operation() {
    let body = "%m = memref.alloca() : memref<8xf32> linalg.softmax dimension(0) ins(%m : memref<8xf32>) outs(%m : memref<8xf32>)";
    let advice = refusal("", &kernel(1, body));
    assert!(advice.contains("`spvlower run FILE`") && !advice.contains("mlir-opt"), "{advice}");
    let misspelt = refusal("// flags: --entry main", "func.func @main() { linalg.matmull return }");
    assert!(misspelt.contains("did you mean `linalg.matmul`?"), "{misspelt}");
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

/// Adds four 0s and a 1 to each word of `%x`, from the memrefs `%m0` to `%m4` of type `ty`.
fn sum_of_five(arguments: &str, before: &str, ty: &str) -> String {
    let each: String = (0..5)
        .map(|n| format!("%v{n} = affine.load %m{n}[0] : {ty} %s{} = arith.addi %s{n}, %v{n} : i32\n", n + 1))
        .collect();
    let body = format!(
        "{before} %i = gpu.thread_id x %s0 = memref.load %x[%i] : memref<8xi32>
         {each} memref.store %s5, %x[%i] : memref<8xi32>"
    );
    kernel(8, &body).replace("%x: memref<8xi32>", &format!("%x: memref<8xi32>, {arguments}"))
}

#[test]
fn a_kernel_gets_by_with_fewer_storage_buffers() {
    let advice = |target: &str, scalars, source: &str| {
        let (mut context, target, mut options) = (Context::default(), Target::preset(target), Options::default());
        (options.target, options.scalars) = (target.as_ref(), scalars);
        context.compile(source.as_bytes(), &options).err()?;
        Some(context.diagnostic().help().unwrap().to_string())
    };
    let five = |each: &dyn Fn(u32) -> String, between| (0..5).map(each).collect::<Vec<_>>().join(between);
    let separate = |ty: &str| sum_of_five(&five(&|n| format!("%m{n}: {ty}"), ", "), "", ty);
    let [old, new] =
        ["android-2021", "vulkan1.3"].map(|it| advice(it, Scalars::Push, &separate("memref<1xi32>")).unwrap());
    assert!(!old.contains("address") && !new.contains("--scalars"), "{old}\n{new}");

    for (target, advice_given, class, kind) in
        [("android-2021", &old, "Uniform", "uniform"), ("vulkan1.3", &new, "PhysicalStorageBuffer", "address")]
    {
        let space = format!("#spirv.storage_class<{class}>");
        let source = separate(&format!("memref<1xi32, {space}>"));
        assert!(advice_given.contains(&space) && advice(target, Scalars::Push, &source).is_none());
        is_right(
            &format!("// classes: addresses\n{}", five(&|n| format!("// {kind} m{n} i32: {}", n / 4), "\n")),
            &source,
        );
    }

    let view = |n| {
        format!(
            "%at{n} = arith.constant {} : index %m{n} = memref.view %all[%at{n}][] : memref<20xi8> to memref<1xi32>",
            4 * n
        )
    };
    let views = sum_of_five("%all: memref<20xi8>", &five(&view, "\n"), "memref<1xi32>");
    assert!(old.contains("`memref.view`") && advice("android-2021", Scalars::Push, &views).is_none());
    is_right("// buffer all i32: 0 0 0 0 1", &views);

    let scalars = views.replace("%all:", "%a: i32, %b: i32, %c: i32, %all:");
    assert!(advice("android-2021", Scalars::Buffer, &scalars).unwrap().contains("--scalars push"));
    assert!(advice("android-2021", Scalars::Push, &scalars).is_none());
}
