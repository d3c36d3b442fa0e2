//! What is saved comes back whole, and any other bytes are a miss or an error.

use blake2::{Blake2s256, Digest};
use spvlower_core::*;

const KEY: CacheKey = [7; 32];

const KERNELS: &str = r#"gpu.module @m {
  gpu.func @k(%x: memref<?x4xi8, strided<[?, 1], offset: ?>>, %by: i8, %image: memref<2xf32, #spirv.storage_class<Image>>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %zero = arith.constant 0 : i8
    %holds = arith.cmpi ne, %by, %zero : i8
    cf.assert %holds, "zéro" loc("model.py":3:4)
    gpu.return
  }
}"#;

/// It has a large constant, a resource, a global and an assertion.
fn model(weight: u8) -> String {
    let (large, resource) = (format!("{weight:02x}010203").repeat(299) + "00000000", "05000000".repeat(300));
    format!(
        r#"memref.global "private" constant @table : memref<2xi32> = dense<[8, 9]>
        func.func @main(%x: tensor<300xi32>, %y: tensor<2xi32>, %ok: i1) -> (tensor<300xi32>, tensor<2xi32>) {{
          cf.assert %ok, "not ok"
          %large = arith.constant dense<"0x{large}"> : tensor<300xi32>
          %resource = arith.constant dense_resource<blob> : tensor<300xi32>
          %global = memref.get_global @table : memref<2xi32>
          %table = bufferization.to_tensor %global : memref<2xi32> to tensor<2xi32>
          %a = arith.addi %x, %large : tensor<300xi32>
          %b = arith.muli %a, %resource : tensor<300xi32>
          %c = arith.addi %y, %table : tensor<2xi32>
          return %b, %c : tensor<300xi32>, tensor<2xi32>
        }}
        {{-# dialect_resources: {{ builtin: {{ blob: "0x04000000{resource}" }} }} #-}}"#
    )
}

fn written(write: impl FnOnce(&mut dyn FnMut(&[u8]))) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut |piece| bytes.extend(piece));
    bytes
}

/// Seals data as a build does. Modules are of kind 0, and plans of kind 1.
fn sealed(build: u64, kind: u64, data: &[u8]) -> Vec<u8> {
    let seal = Blake2s256::digest([&build.to_le_bytes()[..], &kind.to_le_bytes(), &KEY, data].concat());
    [data, &seal].concat()
}

fn data_of(saved: &[u8]) -> &[u8] {
    &saved[..saved.len() - 32]
}

/// All that can be asked of a module.
fn describe_module(module: &Module) -> Vec<u8> {
    let values = [Bound::Shape(&[3, 4]), Bound::Offset(1), Bound::Strides(&[8, 1])].map(|value| Bind::new(0, value));
    let values = [&values[..], &[Bind::new(1, Bound::Integer(-2))]].concat();
    let mut push = [0; 32];
    let filled: Vec<_> = module.entry_points().map(|entry| entry.fill_push_constants(&values, &mut push)).collect();
    [written(|out| module.write_json(out)), format!("{:?} {filled:?} {push:?}", module.words()).into()].concat()
}

/// All that can be asked of a plan, with the start of each buffer of weights.
fn describe_plan(context: &mut Context, plan: &Plan, program: &Program) -> Vec<u8> {
    written(|out| {
        plan.write_json(out);
        plan.write_dot(out);
        out(plan.mlir().as_bytes());
        plan.warnings().for_each(|warning| warning.render_warning("model", out));
        plan.modules().for_each(|module| module.write_json(out));
        plan.modules().flat_map(Module::words).for_each(|word| out(&word.to_le_bytes()));
        for (number, buffer) in (0..).zip(plan.buffers()).filter(|(_, buffer)| buffer.kind == BufferKind::Weights) {
            let mut weights = vec![0; buffer.bytes.min(4096) as usize];
            let done = context.write_weights(plan, program, number, 0, &mut weights);
            out(if done.is_ok() { &weights } else { b"refused" });
        }
    })
}

fn saved_module(context: &mut Context) -> (Vec<u8>, Vec<u8>) {
    let module = context.compile(KERNELS.as_bytes(), &Options::default()).unwrap();
    (written(|out| module.save(&KEY, out)), describe_module(module))
}

fn saved_plan(context: &mut Context, program: &Program, keep_mlir: bool) -> (Vec<u8>, Vec<u8>) {
    let mut options = PlanOptions::default();
    options.keep_mlir = keep_mlir;
    let plan = context.plan(program, &options).unwrap_or_else(|_| panic!("{}", context.diagnostic().message()));
    (written(|out| context.save_plan(&plan, program, &KEY, out).unwrap()), describe_plan(context, &plan, program))
}

#[test]
fn a_module_comes_back_with_its_reflection() {
    let (saved, described) = saved_module(&mut Context::default());
    let module = Context::default().load_module(&KEY, &saved).unwrap().unwrap();
    assert_eq!(describe_module(&module), described);
    assert_eq!(module.entry_points().next().unwrap().assertions().next().unwrap().message, "zéro");
    assert_eq!(written(|out| module.save(&KEY, out)), saved);
}

#[test]
fn a_plan_comes_back_with_the_weights_of_its_source() {
    let (first, second) = (&mut Context::default(), &mut Context::default());
    let program = first.parse(model(1).as_bytes()).unwrap();
    let (saved, described) = saved_plan(first, &program, true);
    let source = model(1);
    let program = second.parse_in_place(source.as_bytes()).unwrap();
    let plan = second.load_plan(&program, &KEY, &saved).unwrap().unwrap();
    assert_eq!(describe_plan(second, &plan, &program), described);
    let has_weights = |bytes: &[u8]| bytes.windows(8).any(|window| window == [1, 1, 2, 3, 1, 1, 2, 3]);
    assert!(has_weights(&described) && !has_weights(&saved));
}

#[test]
fn warnings_come_back_on_a_small_stack() {
    let source = b"func.func @main(%x: memref<2xf32>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %many = arith.constant 100000 : index
      scf.for %i = %c0 to %many step %c1 {
        %old = memref.load %x[%c0] : memref<2xf32>
        %new = math.sin %old : f32
        memref.store %new, %x[%c0] : memref<2xf32>
      } loc(\"model.py\":1:2)
      return
    }";
    let context = &mut Context::default();
    let program = context.parse(source).unwrap();
    let (saved, described) = saved_plan(context, &program, false);
    let load = move |context: &mut Context| {
        let program = context.parse_in_place(source).unwrap();
        let plan = context.load_plan(&program, &KEY, &saved).unwrap().unwrap();
        assert_eq!(plan.warnings().count(), 1);
        describe_plan(context, &plan, &program)
    };
    let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(move || load(&mut Context::default()));
    assert_eq!(thread.unwrap().join().unwrap(), described);
}

#[test]
fn a_plan_goes_with_no_other_program() {
    let context = &mut Context::default();
    let program = context.parse(model(1).as_bytes()).unwrap();
    let (saved, _) = saved_plan(context, &program, false);
    let made = context.plan(&program, &PlanOptions::default()).unwrap();
    let loaded = context.load_plan(&program, &KEY, &saved).unwrap().unwrap();
    let weights = made.buffers().iter().position(|it| it.kind == BufferKind::Weights).unwrap() as u32;
    let others = [model(2), model(1).replace("[8, 9]", "[8, 7]"), model(1).replace("05000000\"", "05000001\"")];
    for other in others.into_iter().chain([model(1).replacen("05000000", "06000000", 1), KERNELS.into()]) {
        let other = context.parse(other.as_bytes()).unwrap();
        assert!(context.load_plan(&other, &KEY, &saved).unwrap().is_none());
        for plan in [&made, &loaded] {
            assert_eq!(context.save_plan(plan, &other, &KEY, &mut |_| panic!("it wrote")), Err(Error::Usage));
            assert_eq!(context.write_weights(plan, &other, weights, 0, &mut [0; 4]), Err(Error::Usage));
        }
    }
    let same = context.parse(model(1).as_bytes()).unwrap();
    assert_eq!(context.write_weights(&made, &same, weights, 0, &mut [0; 4]), Ok(()));
}

#[test]
fn another_build_key_or_kind_is_a_miss_and_so_is_damage() {
    let context = &mut Context::default();
    let (saved, _) = saved_module(context);
    assert_eq!(sealed(BUILD_ID, 0, data_of(&saved)), saved);
    assert!(context.load_module(&[8; 32], &saved).unwrap().is_none());
    let mut misses = vec![sealed(BUILD_ID ^ 1, 0, data_of(&saved)), sealed(BUILD_ID, 1, data_of(&saved))];
    misses.push([&saved[..], &[0]].concat());
    for at in (0..saved.len()).step_by(3) {
        misses.push(saved[..at].to_vec());
        misses.push([&saved[..at], &[saved[at] ^ 1 << (at % 8)], &saved[at + 1..]].concat());
    }
    assert!(misses.iter().all(|bytes| context.load_module(&KEY, bytes).unwrap().is_none()));
}

/// Edits each byte of the data in turn and seals it again. `uses` loads the result and asks everything of it, which in
/// a debug build panics on any index that is out of range.
fn edit_each_byte(kind: u64, saved: &[u8], uses: &mut dyn FnMut(&[u8]) -> Result<(), Error>) {
    let (data, mut refusals) = (data_of(saved), 0);
    let huge = [0xff, 0xff, 0xff, 0xff, 0x0f];
    // The rest of a run of zeros is the padding of a type's name.
    for at in (0..data.len()).filter(|&at| !data[at..].starts_with(&[0; 8]) || data[at - 1] != 0) {
        for edit in [&[data[at].wrapping_add(1)][..], &huge] {
            let outcome = uses(&sealed(BUILD_ID, kind, &[&data[..at], edit, &data[at + 1..]].concat()));
            assert!(matches!(outcome, Ok(()) | Err(Error::Invalid)), "byte {at}: {outcome:?}");
            refusals += usize::from(outcome.is_err());
        }
    }
    assert!(refusals > 100, "{refusals} refusals");
    for broken in [&data[..data.len() - 1], &data[..data.len() / 2], &[data, &[0]].concat()] {
        assert_eq!(uses(&sealed(BUILD_ID, kind, broken)), Err(Error::Invalid));
    }
}

#[test]
fn a_module_that_was_edited_and_sealed_is_refused_or_safe_to_use() {
    let context = &mut Context::default();
    let (saved, _) = saved_module(context);
    edit_each_byte(0, &saved, &mut |bytes| {
        context.load_module(&KEY, bytes).map(|it| drop(describe_module(&it.unwrap())))
    });
    assert_eq!(context.diagnostic().message(), "the saved bytes contradict themselves");
}

#[test]
fn a_plan_that_was_edited_and_sealed_is_refused_or_safe_to_use() {
    let context = &mut Context::default();
    let source = b"func.func @main(%x: tensor<2xi4>) -> tensor<2xi4> {
      %small = arith.constant dense<[1, 2]> : tensor<2xi4>
      %sum = arith.addi %x, %small : tensor<2xi4>
      return %sum : tensor<2xi4>
    }";
    let program = context.parse(source).unwrap();
    let (saved, _) = saved_plan(context, &program, false);
    edit_each_byte(1, &saved, &mut |bytes| {
        let Some(plan) = context.load_plan(&program, &KEY, bytes)? else { return Ok(()) };
        describe_plan(context, &plan, &program);
        for dispatch in plan.setup().chain(plan.dispatches()) {
            let kernel = plan.module(dispatch.module).unwrap().entry_points().next().unwrap();
            assert_eq!(size_of_val(dispatch.push_constants), kernel.push_constant_bytes() as usize);
            for range in kernel.bindings().iter().map(|binding| dispatch.bindings[binding.binding as usize]) {
                assert!(range.offset + range.bytes <= plan.buffers()[range.buffer as usize].bytes);
            }
        }
        for port in plan.signature().inputs().chain(plan.signature().outputs()) {
            let bytes = port.element.bytes_for(port.shape.iter().product::<i64>() as u64);
            assert_eq!(bytes, plan.buffers()[port.buffer.unwrap() as usize].bytes);
        }
        Ok(())
    });
}

#[test]
fn loading_may_run_out_of_memory() {
    let context = &mut Context::default();
    let program = context.parse(model(1).as_bytes()).unwrap();
    let (saved, _) = saved_plan(context, &program, false);
    let loads_in = |size: usize| {
        let mut bytes = vec![std::mem::MaybeUninit::uninit(); size];
        let buffer = FixedBuffer::new(&mut bytes);
        let outcome = Context::new(&buffer).load_plan(&program, &KEY, &saved).map(|plan| plan.is_some());
        assert!(matches!(outcome, Ok(true) | Err(Error::OutOfMemory)), "{size} bytes: {outcome:?}");
        outcome.is_ok()
    };
    assert!((0..1 << 20).step_by(256).position(loads_in).unwrap() > 4);
}
