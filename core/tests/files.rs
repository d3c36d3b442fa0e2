//! Files as they are found: host code in any dialect, launches, targets and older spellings.

use spvlower_core::{Context, Entry, Error, Options};

fn words(source: &str) -> Vec<u32> {
    let mut context = Context::default();
    let words = context.compile(source.as_bytes(), &Options::default()).map(|module| module.words().to_vec());
    words.unwrap_or_else(|_| panic!("{}", context.diagnostic().message()))
}

fn workgroup_size(host: &str) -> Result<[u32; 3], Error> {
    let source = format!("{host} gpu.module @kernels {{ gpu.func @main() kernel {{ gpu.return }} }}");
    let mut context = Context::default();
    Ok(context.compile(source.as_bytes(), &Options::default())?.entry_points().next().unwrap().workgroup_size())
}

#[test]
fn host_code_is_stepped_over() {
    let kernel =
        "gpu.module @kernels { gpu.func @main() kernel attributes {known_block_size = [2, 1, 1]} { gpu.return } }";
    let host = r#"
        #layout = #other.layout<tile = [2, 2], set = affine_set<(i) : (i >= 0)>>
        !handle = !other.handle<"}", (i1) -> i1>
        memref.global "private" @wide : memref<2xf128> = dense<1.0>
        other.global @g = 4 : i32 {module, func = "gpu.func @no()"}
        func.func private @print(memref<*xf32>, tensor<?xf32, #layout>) -> !handle
        func.func @faulty(%x: memref<4x>) { return }
        func.func @run(%x: tensor<4xf32>) {
          %0 = other.loop (%k) <= 4 { ^bb0: other.yield "{" } // }
          return
        }
    "#;
    assert_eq!(words(&format!("{host} {kernel}")), words(kernel));
    assert_eq!(words(&format!("other.executable @e {{ builtin.module {{ {kernel} }} }}")), words(kernel));

    let (mut context, mut options) = (Context::default(), Options::default());
    options.entry = Entry::Named("run");
    assert_eq!(context.compile(host.as_bytes(), &options).err(), Some(Error::Unsupported));
    assert!(context.diagnostic().message().contains("other.loop"));
}

#[test]
fn launches_give_the_workgroup_size() {
    let launch =
        |x: &str| format!("gpu.launch_func @kernels::@main blocks in (%n, %n, %n) threads in ({x}, %one, %one)");
    let host = |body: &str| {
        workgroup_size(&format!(
            "func.func @host(%n: index) {{ %one = arith.constant 1 : index %x = index.constant 32 {body} return }}"
        ))
    };
    assert_eq!(host(&launch("%x")), Ok([32, 1, 1]));
    assert_eq!(host(&format!("{0} scf.if %c {{ {0} }}", launch("%x"))), Ok([32, 1, 1]));
    assert_eq!(host(&format!("%y = llvm.mlir.constant(8 : i64) : i64 {}", launch("%y"))), Ok([8, 1, 1]));
    let generic = r#"%y = "arith.constant"() <{value = 4 : index}> : () -> index
        "gpu.launch_func"(%token, %n, %n, %n, %x, %y, %one)
        <{kernel = @kernels::@main, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1>}> : () -> ()"#;
    assert_eq!(host(generic), Ok([32, 4, 1]));

    assert!(host(&launch("%n")).is_err());
    assert!(host(&format!("{} {}", launch("%x"), launch("%one"))).is_err());
    assert!(host(&format!("scf.if %c {{ %y = arith.constant 2 : index }} %y = other.size {}", launch("%y"))).is_err());
}

#[test]
fn host_functions_become_ir() {
    let host = |threads: &str| {
        format!(
            "func.func @host(%n: index) {{
               %one = arith.constant 1 : index
               %m, %token = gpu.alloc async (%n) : memref<?xf32>
               cf.br ^sizes
             ^launch:
               gpu.launch_func async [%token] @kernels::@main blocks in (%n, %n, %n) threads in ({threads}, %one, %one)
               return
             ^sizes:
               %x = arith.constant 0x10 : index
               cf.br ^launch
             }}"
        )
    };
    // Only the IR shows a constant that is written after its use.
    assert_eq!(workgroup_size(&host("%x")), Ok([16, 1, 1]));
    assert!(workgroup_size(&host("%n")).is_err());

    let (mut context, mut options) = (Context::default(), Options::default());
    let source = "func.func @host() { gpu.wait return }";
    (options.entry, options.workgroup_size) = (Entry::Named("host"), Some([1; 3]));
    assert_eq!(context.compile(source.as_bytes(), &options).err(), Some(Error::Unsupported));
    assert!(context.diagnostic().message().contains("`gpu.wait` runs on the host"));
}

#[test]
fn older_reductions_depend_on_their_type() {
    let reduced = |kind: &str, ty: &str| {
        words(&format!(
            "gpu.func @main(%m: memref<{ty}>, %x: {ty}) kernel attributes {{known_block_size = [4]}} {{
               %all = gpu.all_reduce {kind} %x {{}} : ({ty}) -> {ty}
               memref.store %all, %m[] : memref<{ty}>
               gpu.return
             }}"
        ))
    };
    assert_eq!(reduced("min", "i32"), reduced("minsi", "i32"));
    assert_eq!(reduced("max", "f32"), reduced("maxnumf", "f32"));
    assert_eq!(reduced("maxf", "f32"), reduced("maximumf", "f32"));
}

#[test]
fn a_target_has_only_the_limits_that_are_written() {
    let mut context = Context::default();
    let mut limits = |rest: &str| {
        context
            .target(&format!("#spirv.target_env<#spirv.vce<v1.3, [Shader, Unheard], [SPV_new]>, {rest}>"))
            .unwrap()
            .limits
    };
    assert_eq!(limits("#spirv.resource_limits<>"), Default::default());
    let current =
        limits("api=Vulkan, ARM:IntegratedGPU:7, #spirv.resource_limits<subgroup_size = 16, max_subgroup_size = 32>");
    assert_eq!((current.min_subgroup_size, current.max_subgroup_size, current.workgroup_memory), (16, 32, 0));
    let older = limits(
        "{max_compute_workgroup_size = dense<64> : vector<3xi32>, max_compute_workgroup_invocations = 96 : i32}",
    );
    assert_eq!((older.workgroup_size, older.workgroup_invocations), ([64; 3], 96));
}

#[test]
fn older_spellings_give_the_same_bytes() {
    let older = r#"
        gpu.module @kernels {
          gpu.func @main(%m: memref<8xf32, offset: ?, strides: [2]>, %k: i8) kernel
              attributes {spv.entry_point_abi = {local_size = dense<[4, 1, 1]> : vector<3xi32>}} {
            %i = "gpu.thread_id"() {dimension = "x"} : () -> index
            %x = load %m[%i] : memref<8xf32, offset: ?, strides: [2]>
            %n = std.zexti %k : i8 to i32
            %f = sitofp %n : i32 to f32
            %v = vector.splat %x : vector<4xf32>
            %w = vector.insertelement %f, %v[%i : index] : vector<4xf32>
            %e = vector.extractelement %w[%n : i32] : vector<4xf32>
            %g = vector.extract %w[1] : vector<4xf32>
            %c = cmpf "olt", %e, %g : f32
            %s = select %c, %e, %f : f32
            %r = arith.maxf %s, %g : f32
            store %r, %m[%i] : memref<8xf32, offset: ?, strides: [2]>
            gpu.return
          }
        }"#;
    let current = "
        !buffer = memref<8xf32, strided<[2], offset: ?>>
        gpu.module @kernels {
          gpu.func @main(%m: !buffer, %k: i8) kernel
              attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
            %i = gpu.thread_id x
            %x = memref.load %m[%i] : !buffer
            %n = arith.extui %k : i8 to i32
            %f = arith.sitofp %n : i32 to f32
            %v = vector.broadcast %x : f32 to vector<4xf32>
            %w = vector.insert %f, %v[%i] : f32 into vector<4xf32>
            %at = arith.index_cast %n : i32 to index
            %e = vector.extract %w[%at] : f32 from vector<4xf32>
            %g = vector.extract %w[1] : f32 from vector<4xf32>
            %c = arith.cmpf olt, %e, %g : f32
            %s = arith.select %c, %e, %f : f32
            %r = arith.maximumf %s, %g : f32
            memref.store %r, %m[%i] : !buffer
            gpu.return
          }
        }";
    assert_eq!(words(older), words(current));
}

#[test]
fn affine_sums_give_the_same_bytes_in_any_order() {
    let applied = |result: &str| {
        words(&format!(
            "gpu.func @main(%m: memref<index>, %a: index, %b: index, %s: index) kernel attributes {{known_block_size = [1]}} {{
               %x = affine.apply affine_map<(a, b)[s] -> ({result})>(%a, %b)[%s]
               memref.store %x, %m[] : memref<index>
               gpu.return
             }}"
        ))
    };
    for (written, simplified) in [
        ("3 + s * 2 + 4 * b - 1 + a", "a + b * 4 + s * 2 + 2"),
        ("a * 3 - a + (b - b)", "a * 2"),
        ("(a * 8 + b + 4) floordiv 4", "a * 2 + b floordiv 4 + 1"),
        ("(a * 8 + b) mod 4", "b mod 4"),
        ("(a * 4 - 5) ceildiv 4 + -7 mod 3", "a + 1"),
    ] {
        assert_eq!(applied(written), applied(simplified), "{written}");
    }
    assert_ne!(applied("(a * 6 + b) mod 4"), applied("b mod 4"));
}

/// Why a kernel with this body is refused, in a file that starts with `before`.
fn refusal(before: &str, body: &str) -> Option<String> {
    let source = format!(
        "{before} gpu.module @kernels {{ gpu.func @main(%b: i1) kernel attributes {{known_block_size = [1, 1, 1]}} {{
           {body} gpu.return }} }}"
    );
    let mut context = Context::default();
    let is_refused = context.compile(source.as_bytes(), &Options::default()).is_err();
    is_refused.then(|| context.diagnostic().message().to_owned())
}

#[test]
fn a_name_lasts_until_its_region_ends() {
    let (define, negate) = ("%x = arith.constant 1.0 : f32", "arith.negf %x : f32");
    let undefined = Some("there is no value `%x`".to_owned());
    // The second function fails after it has named values, whose numbers the kernel then gets.
    let broken = format!("func.func @f(%b: i1, %x: f32) {{ %y = {negate} other.op return }}");
    for before in [String::new(), format!("func.func @f() {{ {define} return }}"), broken] {
        let refusal = |body: String| refusal(&before, &body);
        assert_eq!(refusal(format!("scf.if %b {{ {define} }} else {{ {define} }} {define} {negate}")), None);
        assert_eq!(refusal(format!("{define} scf.if %b {{ %y = {negate} }} scf.if %b {{ %y = {negate} }}")), None);
        assert_eq!(refusal(negate.to_owned()), undefined);
        assert_eq!(refusal(format!("scf.if %b {{ {define} }} {negate}")), undefined);
        assert_eq!(refusal(format!("scf.if %b {{ {define} }} else {{ {negate} }}")), undefined);
        assert_eq!(refusal(format!("{define} scf.if %b {{ {define} }}")).unwrap(), "`%x` is defined twice");
    }
    assert_eq!(refusal("", "%x:0 = gpu.barrier").unwrap(), "a name must stand for at least one result");
}
