//! What a host sees of a kernel: its reflection, the target's limits, and the choice of entry points.

use spvlower_core::{
    Bind, BindingKind, Bound, Capability, Context, Entry, Error, IndexBits, Module, Options, Scalars, SlotRole, Target,
};

fn kernel(arguments: &str, body: &str) -> String {
    let size = "attributes {known_block_size = array<i32: 8, 1, 1>}";
    format!(
        "gpu.module @m {{ gpu.func @k({arguments}) kernel {size} {{\n%i = gpu.thread_id x\n{body}\ngpu.return }} }}"
    )
}

fn compile(source: &str, target: &str, set: impl FnOnce(&mut Options)) -> Result<Module<'static>, (Error, String)> {
    let mut context = Context::default();
    let target = context.target(target).unwrap();
    let mut options = Options::default();
    options.target = Some(&target);
    set(&mut options);
    match context.compile(source.as_bytes(), &options) {
        Ok(_) => Ok(context.take_module()),
        Err(error) => Err((error, context.diagnostic().message().to_owned())),
    }
}

#[track_caller]
fn assert_refused(result: Result<Module, (Error, String)>, error: Error, cause: &str) {
    let (actual, message) = result.err().expect("it was lowered");
    assert!(actual == error && message.contains(cause), "{actual:?}: {message}");
}

fn slots(module: &Module) -> Vec<(u32, SlotRole, u32, u32, u32)> {
    let slots = module.entry_points().next().unwrap().slots().iter();
    slots.map(|slot| (slot.argument, slot.role, slot.dimension, slot.offset, slot.bytes)).collect()
}

#[test]
fn layouts_come_before_scalars_and_wide_slots_are_aligned() {
    use SlotRole::*;
    let source = kernel("%a: i8, %m: memref<?x4xf32, strided<[?, 1], offset: ?>>, %b: i64, %n: memref<2x?xi1>", "");
    let layouts = [(1, Size, 0, 0, 4), (1, Offset, 0, 4, 4), (1, Stride, 0, 8, 4), (3, Size, 1, 12, 4)];
    let module = compile(&source, "vulkan1.0", |_| ()).unwrap();
    assert_eq!(slots(&module), [&layouts[..], &[(0, Value, 0, 16, 4), (2, Value, 0, 24, 8)]].concat());
    assert_eq!(module.entry_points().next().unwrap().push_constant_bytes(), 32);

    let wide = compile(&source, "vulkan1.0", |options| options.index_bits = IndexBits::SixtyFour).unwrap();
    assert_eq!(slots(&wide).iter().map(|slot| slot.3).collect::<Vec<_>>(), [0, 8, 16, 24, 32, 40]);

    let uniform = compile(&source, "vulkan1.0", |options| options.scalars = Scalars::Uniform).unwrap();
    let entry = uniform.entry_points().next().unwrap();
    let block = entry.bindings().last().unwrap();
    assert_eq!((block.binding, block.kind, block.bytes), (4, BindingKind::UniformBuffer, Some(32)));
    assert_eq!(entry.push_constant_bytes(), 0);

    let buffers = compile(&source, "vulkan1.0", |options| options.scalars = Scalars::Buffer).unwrap();
    assert_eq!(slots(&buffers), layouts);
    assert_eq!(buffers.entry_points().next().unwrap().bindings().len(), 4);
}

#[test]
fn opencl_takes_layouts_after_its_arguments() {
    let module = compile(&kernel("%m: memref<?xf32>, %a: i8, %n: memref<4xf32>", ""), "opencl1.2", |_| ()).unwrap();
    assert_eq!(slots(&module), [(1, SlotRole::Value, 0, 1, 1), (0, SlotRole::Size, 0, 3, 4)]);
    let bindings = module.entry_points().next().unwrap().bindings();
    assert_eq!(bindings.iter().map(|binding| binding.binding).collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn binding_is_the_same_as_saying_so_in_the_source() {
    let body = |ty: &str| {
        format!(
            "%c0 = arith.constant 0 : index
             %rows = memref.dim %m, %c0 : {ty}
             scf.for %row = %c0 to %rows step %step {{
               memref.store %value, %m[%row, %i] : {ty}
             }}"
        )
    };
    const BOUND: &[i64] = &[6, 8];
    let open = kernel("%m: memref<?x?xf16>, %step: index, %value: f16", &body("memref<?x?xf16>"));
    let constants = "%step = arith.constant 2 : index\n%value = arith.constant 0.1 : f16\n";
    let fixed = kernel("%m: memref<6x8xf16>", &(constants.to_owned() + &body("memref<6x8xf16>")));
    let bound = [Bind::new(0, Bound::Shape(BOUND)), Bind::new(1, Bound::Integer(2)), Bind::new(2, Bound::Float(0.1))];
    let bound: &'static [Bind] = bound.to_vec().leak();
    for target in ["android-2021", "android-15"] {
        let specialised = compile(&open, target, |options| options.bound = bound).unwrap();
        assert_eq!(specialised.words(), compile(&fixed, target, |_| ()).unwrap().words());
        assert_eq!(specialised.entry_points().next().unwrap().bindings()[0].bytes, Some(96));
        assert!(slots(&specialised).is_empty());
    }
}

#[test]
fn arguments_of_one_type_keep_their_own_bound_sizes() {
    let bound = vec![Bind::new(0, Bound::Shape(&[8])), Bind::new(2, Bound::Shape(&[20]))].leak();
    let source = kernel("%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>", "");
    let module = compile(&source, "android-2021", |options| options.bound = bound).unwrap();
    let bytes: Vec<_> = module.entry_points().next().unwrap().bindings().iter().map(|binding| binding.bytes).collect();
    assert_eq!(bytes, [Some(32), None, Some(80)]);
}

#[test]
fn what_is_bound_must_fit() {
    let source = kernel("%m: memref<?x4xf32>, %n: i8", "");
    let misfits = [
        (Bind::new(0, Bound::Shape(&[2, 5])), "does not fit"),
        (Bind::new(0, Bound::Integer(8)), "does not fit"),
        (Bind::new(1, Bound::Integer(256)), "does not fit"),
        (Bind::new(1, Bound::Float(1.5)), "does not fit"),
        (Bind::new(2, Bound::Integer(0)), "the kernel has 2"),
    ];
    for (bind, cause) in misfits {
        assert_refused(compile(&source, "vulkan1.0", |options| options.bound = vec![bind].leak()), Error::Usage, cause);
    }
    assert_refused(compile(&source, "vulkan1.0", |options| options.may_alias = &[0, 1]), Error::Usage, "not a memref");
}

#[test]
fn buffers_are_reflected_by_what_is_done_to_them() {
    let body = "%v = memref.load %in[%i] : memref<9xi4>
        memref.store %v, %out[%i] : memref<9xi4>
        %wide = arith.extui %v : i4 to i32
        %old = memref.atomic_rmw addi %wide, %total[] : (i32, memref<i32>) -> i32";
    let source = kernel("%in: memref<9xi4>, %out: memref<9xi4>, %total: memref<i32>, %idle: memref<?xf32>", body);
    let module = compile(&source, "android-2021", |_| ()).unwrap();
    let bindings = module.entry_points().next().unwrap().bindings().iter();
    let uses: Vec<_> = bindings.map(|binding| (binding.read, binding.written, binding.bytes)).collect();
    assert_eq!(uses, [(true, false, Some(8)), (false, true, Some(8)), (true, true, Some(4)), (false, false, None)]);
}

#[test]
fn a_module_declares_only_what_live_code_needs() {
    let body = "%v = memref.load %m[%i] : memref<8xi32>
        %short = arith.trunci %v : i32 to i16
        %square = arith.muli %short, %short : i16
        %wide = arith.extsi %square : i16 to i32
        %sum = gpu.subgroup_reduce add %v : (i32) -> i32
        memref.store %RESULT, %m[%i] : memref<8xi32>";
    let declared = |result: &str| {
        let module =
            compile(&kernel("%m: memref<8xi32>", &body.replace("RESULT", result)), "android-15", |_| ()).unwrap();
        (module.version().minor(), module.features().capabilities().collect::<Vec<_>>())
    };
    assert_eq!(declared("v"), (3, vec![Capability::Shader]));
    assert_eq!(declared("wide"), (3, vec![Capability::Shader, Capability::Int16]));
    assert_eq!(declared("sum"), (3, vec![Capability::Shader, Capability::GroupNonUniformArithmetic]));
    assert_eq!(compile(&kernel("", ""), "android-15", |_| ()).unwrap().version().minor(), 0);
}

#[test]
fn stated_limits_are_enforced_and_others_are_not() {
    let many = |count: usize, ty: &str| (0..count).map(|n| format!("%a{n}: {ty}")).collect::<Vec<_>>().join(", ");
    let shared = "%w = memref.alloc() : memref<4097xindex, 3>\nmemref.store %i, %w[%i] : memref<4097xindex, 3>";
    let cases = [
        (kernel(&many(5, "memref<4xf32>"), ""), "storage buffers"),
        (kernel(&many(33, "f32"), ""), "push constants"),
        (kernel("%m: memref<33554433xf32>", ""), "buffer range"),
        (kernel("", shared), "workgroup memory"),
        (kernel("", "").replace("8, 1, 1", "16, 16, 1"), "invocations"),
        (kernel("", "").replace("8, 1, 1", "1, 1, 65"), "size in z"),
    ];
    for (source, limit) in cases {
        assert_refused(compile(&source, "android-2022", |_| ()), Error::Limit, limit);
        compile(&source, "#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>", |_| ())
            .unwrap();
    }
}

#[test]
fn a_shuffle_goes_through_memory_unless_its_lanes_are_promised() {
    let body = "%one = arith.constant 1 : i32
        %width = arith.constant 32 : i32
        %v = memref.load %m[%i] : memref<8xf32>
        %other, %valid = gpu.shuffle xor %v, %one, %width : f32
        memref.store %other, %m[%i] : memref<8xf32>";
    // The size that reflection asks for, and the bytes of workgroup memory.
    let needs = |least, most, promised| {
        let mut target = Target::preset("android-15").unwrap();
        (target.limits.min_subgroup_size, target.limits.max_subgroup_size) = (least, most);
        let module = compile(&kernel("%m: memref<8xf32>", body), "android-15", |options| {
            options.target = Some(Box::leak(target.into()));
            options.subgroup_size = promised;
        })?;
        Ok(module.entry_points().map(|entry| (entry.subgroup_size(), entry.workgroup_memory_bytes() > 0)).next())
    };
    assert_eq!(needs(16, 64, None), Ok(Some((None, true))));
    assert_eq!(needs(32, 64, None), Ok(Some((None, false))));
    assert_eq!(needs(64, 64, None), Ok(Some((Some(64), false))));
    assert_eq!(needs(16, 64, Some(32)), Ok(Some((Some(32), false))));
    assert_eq!(needs(16, 64, Some(16)), Ok(Some((Some(16), true))));
    for (promised, error, cause) in
        [(128, Error::Limit, "at most 64"), (8, Error::Limit, "at least 16"), (24, Error::Usage, "power of two")]
    {
        let (found, message): (Error, String) = needs(16, 64, Some(promised)).unwrap_err();
        assert!(found == error && message.contains(cause), "{message}");
    }
}

#[test]
fn names_that_collide_are_qualified() {
    let one = kernel("", "");
    let source = [one.clone(), one.replace("@m", "@n"), one.replace("@m", "@o").replace("@k", "@other")].join("\n");
    let names = |entry| {
        let module = compile(&source, "vulkan1.0", |options| options.entry = entry)?;
        Ok(module.entry_points().map(|entry| entry.name().to_owned()).collect::<Vec<_>>())
    };
    assert_eq!(names(Entry::All).unwrap(), ["m::k", "n::k", "other"]);
    assert_eq!(names(Entry::Named("n::k")).unwrap(), ["k"]);
    for (entry, cause) in
        [(Entry::Named("k"), "several"), (Entry::Named("j"), "no function"), (Entry::Only, "3 kernels")]
    {
        let (error, message): (Error, String) = names(entry).unwrap_err();
        assert!(error == Error::Usage && message.contains(cause), "{message}");
    }
}

#[test]
fn a_branch_cannot_choose_between_buffers() {
    let body = "%first = arith.index_cast %i : index to i1
        %chosen = arith.select %first, %a, %b : memref<8xindex>
        memref.store %i, %chosen[%i] : memref<8xindex>";
    let source = kernel("%a: memref<8xindex>, %b: memref<8xindex>", body);
    assert_refused(compile(&source, "android-15", |_| ()), Error::Unsupported, "different buffers");
}

#[test]
fn the_kernel_in_the_architecture_page_is_lowered_as_described() {
    let page = include_str!("../../docs/architecture.md");
    let source = page.split("```mlir").nth(1).unwrap().split("```").next().unwrap();
    let module = compile(source, "android-2021", |_| ()).unwrap();
    let (mut rest, mut opcodes) = (&module.words()[5..], Vec::new());
    while let [first, ..] = rest {
        opcodes.extend(spirv::Op::from_u32(first & 0xffff));
        rest = &rest[(first >> 16) as usize..];
    }
    let count = |op| opcodes.iter().filter(|&&found| found == op).count();
    use spirv::Op::*;
    assert_eq!([AtomicLoad, BitFieldSExtract, SDiv, AtomicCompareExchange].map(count), [2, 1, 1, 1]);
    assert_eq!(count(Variable), 2, "the buffer and the invocation's id, and no push constants");
}
