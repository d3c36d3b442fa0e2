//! Bytecode means what its text does, and a damaged file is an error.

use std::thread;

use spvlower_conformance::{Class, bytecode, kernels, llvm, validate};
use spvlower_core::{Context, Error, Metered, Options};

/// The module, or the diagnostic as it is rendered.
fn compile_in(context: &mut Context, source: &[u8], options: &Options) -> Result<Vec<u32>, String> {
    let words = context.compile(source, options).map(|module| module.words().to_vec());
    words.map_err(|_| {
        let mut text = Vec::new();
        context.diagnostic().render("in.mlirbc", &mut |piece| text.extend_from_slice(piece));
        String::from_utf8(text).unwrap()
    })
}

fn compile(source: &[u8]) -> Result<Vec<u32>, String> {
    compile_in(&mut Context::default(), source, &Options::default())
}

fn on_a_small_stack(work: impl FnOnce() + Send) {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, work).unwrap().join().unwrap()
    });
}

/// Any dialect is allowed, and nothing is verified.
fn written(text: &str) -> Vec<u8> {
    let flags = ["--emit-bytecode", "--allow-unregistered-dialect", "--mlir-very-unsafe-disable-verifier-on-parsing"];
    llvm("mlir-opt", &flags, text).unwrap()
}

fn kernel(body: &str) -> String {
    format!(
        "gpu.module @kernels {{
           gpu.func @main(%m: memref<?xi32>, %i: index) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
             {body}
             gpu.return
           }}
         }}"
    )
}

#[test]
fn every_kernel_gives_the_bytes_of_its_text() {
    let (kernels, mut compared, mut differing) = (kernels(), 0, Vec::new());
    for (n, kernel) in kernels.iter().enumerate() {
        let class = kernel.classes[n % kernel.classes.len()];
        let right = kernel.lower(class).unwrap();
        // Every fifth also comes in an older version. `mlir-opt` no longer reads some older spellings.
        for version in [Some(6), (n % 5 == 0).then_some(n % 6)].into_iter().flatten() {
            let Ok(bytes) = bytecode(&kernel.source, version) else { continue };
            compared += 1;
            kernel.with_options(class, |options| match compile_in(&mut Context::default(), &bytes, options) {
                Ok(words) if words == right => {}
                other => {
                    differing.push(format!("{}, version {version}: {}", kernel.name, other.err().unwrap_or_default()))
                }
            });
        }
    }
    assert!(differing.is_empty(), "{differing:#?}");
    assert!(compared * 10 > kernels.len() * 11, "only {compared} files of {} kernels were compared", kernels.len());
}

#[test]
fn an_operation_of_each_record_is_read_as_its_text_is() {
    let (text, mut context) = (include_str!("../../core/tests/inputs/forms.mlir"), Context::default());
    let mut printed = |source: &[u8]| {
        let program = context.parse(source).unwrap();
        let first = context.print(&program).unwrap().to_owned();
        // A use before the definition leaves a gap in the numbers of values, which depends on the reader.
        let program = context.parse(first.as_bytes()).unwrap();
        context.print(&program).unwrap().to_owned()
    };
    let right = printed(&llvm("mlir-opt", &["--allow-unregistered-dialect"], text).unwrap());
    // MLIR leaves native properties out of older versions.
    for version in [5, 6] {
        let read = printed(&bytecode(text, version).unwrap());
        let difference = read.lines().zip(right.lines()).find(|(read, right)| read != right);
        assert!(read == right, "version {version}: {difference:#?}");
    }
}

#[test]
fn a_newer_mlir_is_read() {
    let right = compile(include_bytes!("inputs/newer.mlir")).unwrap();
    assert!(compile(include_bytes!("inputs/newer.mlirbc")).unwrap() == right);
}

#[test]
fn host_code_is_stepped_over_and_gives_the_workgroup_size() {
    let text = r#"module attributes {gpu.container_module} {
      "other.container"() ({
        gpu.module @unused {}
      }) {loop = #llvm.loop_unroll<disable = true>} : () -> ()
      gpu.module @kernels {
        gpu.func @main(%m: memref<?xi32>) kernel { gpu.return }
      }
      func.func @host(%m: memref<?xi32>, %t: tensor<2xf32>) {
        %one = arith.constant 1 : index
        %unknown = tosa.abs %t : (tensor<2xf32>) -> tensor<2xf32>
        %size = index.constant 48
        gpu.launch_func @kernels::@main blocks in (%one, %one, %one) threads in (%size, %one, %one) args(%m : memref<?xi32>)
        return
      }
    }"#;
    let mut context = Context::default();
    let module = context.compile(&written(text), &Options::default()).unwrap();
    assert_eq!(module.entry_points().next().unwrap().workgroup_size(), [48, 1, 1]);
    assert_eq!(context.opt(&written(text), ["-convert-gpu-to-spirv"], &mut |_| {}).err(), Some(Error::Unsupported));
}

#[test]
fn opt_prints_it_first() {
    let (source, mut context) = (written("func.func @f(%a: index) { return }"), Context::default());
    let text = context.opt(&source, ["-convert-func-to-spirv"], &mut |_| {}).unwrap();
    assert!(str::from_utf8(text).unwrap().contains("spirv.func @f(%arg0: i32)"));
}

#[test]
fn a_refusal_is_placed_by_the_loc() {
    for (loc, place) in [
        (r#""model.py":12:3"#, "model.py:12:3"),
        (r#""model.py":12:3 to 14:9"#, "model.py:12:3"),
        (r#""layer"(callsite("model.py":12:3 at "main.py":1:1))"#, "model.py:12:3"),
        (r#"fused<"pass">["layer", "model.py":12:3, "other.py":1:1]"#, "model.py:12:3"),
        ("unknown", "in.mlirbc"),
    ] {
        // The reader refuses one, and the lowering the other.
        for operation in [r#""other.op"() : () -> ()"#, "%x = memref.alloca(%i) : memref<?xf32>"] {
            let text = compile(&written(&kernel(&format!("{operation} loc({loc})")))).unwrap_err();
            assert!(text.starts_with(&format!("{place}: error: ")), "{text}");
            assert_eq!(text.contains("comes from `layer`"), loc.contains("layer"), "{text}");
        }
    }
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

#[test]
fn what_is_not_known_is_named() {
    let right =
        written(&kernel("%x = arith.constant 77 : i8\n %y = arith.maxsi %x, %x : i8\n %z = arith.shli %x, %x : i8"));
    compile(&right).unwrap();
    for (old, new, cause) in [
        (&b"R\x0d"[..], &b"R\x0f"[..], "version 7 of MLIR's bytecode is not known"),
        // `i8` is the code of an integer type, and then its width.
        (b"\x01\x41", b"\x7f\x41", "a builtin type whose encoding, 63, is not known"),
        (b"shli\0", b"cmpf\0", "the properties of `arith.cmpf` are not those of a version of MLIR that is known"),
    ] {
        let text = compile(&replaced(&right, old, new)).unwrap_err();
        assert!(text.contains(cause), "{text}");
    }
}

#[test]
fn what_nests_or_doubles_meets_a_limit() {
    let nested = format!("{}{}", "scf.execute_region {\n".repeat(300), "scf.yield }\n".repeat(300));
    let doubled: String = (1..=24).map(|n| format!("!t{n} = tuple<!t{0}, !t{0}>\n", n - 1)).collect();
    for (text, limit) in [
        (kernel(&nested), "`nesting` limit"),
        (format!("{}{}", "module {".repeat(300), "}".repeat(300)), "`nesting` limit"),
        (kernel(&format!("%x = ub.poison : {}i1{}", "tuple<".repeat(300), ">".repeat(300))), "`nesting` limit"),
        (format!("!t0 = i1\n{doubled}{}", kernel("%x = ub.poison : !t24")), "`expansion` limit"),
    ] {
        let source = written(&text);
        on_a_small_stack(|| {
            let text = compile(&source).unwrap_err();
            assert!(text.contains(limit), "{text}");
        });
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_valid_module() {
    let whole = include_bytes!("inputs/newer.mlirbc");
    on_a_small_stack(|| {
        let mut context = Context::default();
        let mut modules = Vec::new();
        for at in 4..whole.len() {
            assert!(context.compile(&whole[..at], &Options::default()).is_err(), "cut off at {at}");
            for flipped in [0x01, 0x02, 0x0c, 0xff] {
                let mut damaged = whole.to_vec();
                damaged[at] ^= flipped;
                match context.compile(&damaged, &Options::default()) {
                    Ok(module) => modules.push(module.words().to_vec()),
                    Err(error) => assert_ne!(error, Error::Internal, "byte {at}"),
                }
            }
        }
        modules.sort();
        modules.dedup();
        modules.iter().step_by(8).for_each(|words| validate(words, Class::named("bare").unwrap()).unwrap());
    });
}

/// A kernel that reads a table of 3,000 values.
fn with_table(value: &str) -> String {
    kernel(&format!(
        "%table = arith.constant {value} : tensor<3000xi32>
         %x = tensor.extract %table[%i] : tensor<3000xi32>
         memref.store %x, %m[%i] : memref<?xi32>"
    ))
}

fn table_as_list() -> String {
    with_table(&format!("dense<{:?}>", Vec::from_iter(0..3000)))
}

/// A file whose first resource has four bytes that no kernel needs, and whose second is the table.
fn table_as_resource() -> String {
    let hex: String = (0..3000u32).map(|n| format!("{:08X}", n.swap_bytes())).collect();
    format!(
        r#""other.op"() {{data = dense_resource<first> : tensor<1xi32>}} : () -> () {}
           {{-# dialect_resources: {{ builtin: {{ first: "0x01000000AABBCCDD", table: "0x01000000{hex}" }} }} #-}}"#,
        with_table("dense_resource<table>")
    )
}

#[test]
fn large_constants_do_not_count_as_input() {
    let (right, mut context) = (compile(table_as_list().as_bytes()), Context::default());
    for source in [written(&table_as_list()), written(&table_as_resource())] {
        context.limits.input_bytes = 1000;
        assert!(compile_in(&mut context, &source, &Options::default()) == right && right.is_ok());
        context.limits.input_bytes = 100;
        assert!(compile_in(&mut context, &source, &Options::default()).unwrap_err().contains("`input_bytes` limit"));
    }
    let elided = llvm(
        "mlir-opt",
        &["--emit-bytecode", "--elide-resource-data-from-bytecode", "--allow-unregistered-dialect"],
        &table_as_resource(),
    );
    assert!(compile(&elided.unwrap()).unwrap_err().contains("does not hold the data of the resource `table`"));
}

/// The sections of a file that aligns none, by their numbers, after its header.
fn sections(mut file: &[u8]) -> (&[u8], Vec<(u8, &[u8])>) {
    let (header, mut sections) =
        (file.split_off(..=file.iter().position(|&byte| byte == 0).unwrap()).unwrap(), Vec::new());
    while let Some(&number) = file.split_off_first() {
        let size = file[0].trailing_zeros() as usize + 1;
        let length =
            file.split_off(..size).unwrap().iter().rfold(0, |high, &byte| high << 8 | usize::from(byte)) >> size;
        sections.push((number, file.split_off(..length).unwrap()));
    }
    (header, sections)
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_file_may_pass_four_gibibytes() {
    const RESOURCES: u8 = 5;
    const RESOURCE_SIZES: u8 = 6;
    const HUGE: usize = (1 << 32) + 1000;
    let varint = |number: usize| [&[0], &(number as u64).to_le_bytes()[..]].concat();
    let small = written(&table_as_resource());
    let (header, sections) = sections(&small);

    // The first resource has an alignment, a size and four bytes. It grows, and the resources go last.
    let (mut front, mut table) = (header.to_vec(), &[][..]);
    let first = [&[0x03], &varint(HUGE)[..]].concat();
    for (number, bytes) in sections {
        let bytes = match number {
            RESOURCES => {
                table = &bytes[6..];
                continue;
            }
            RESOURCE_SIZES => replaced(bytes, b"\x0d\0", &[varint(first.len() + HUGE), vec![0]].concat()),
            _ => bytes.to_vec(),
        };
        front.extend([vec![number], varint(bytes.len()), bytes].concat());
    }
    front.extend([vec![RESOURCES], varint(first.len() + HUGE + table.len()), first].concat());
    // Pages of zeros that are never touched take no memory.
    let mut file = vec![0; front.len() + HUGE + table.len()];
    file[..front.len()].copy_from_slice(&front);
    file[front.len() + HUGE..].copy_from_slice(table);

    let allocator = Metered::new(allocator_api2::alloc::System);
    let words = compile_in(&mut Context::new(&allocator), &file, &Options::default()).unwrap();
    assert!(words == compile(table_as_list().as_bytes()).unwrap() && allocator.peak() < 4 << 20);
}
