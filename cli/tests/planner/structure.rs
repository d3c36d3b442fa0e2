//! What plans look like: modules, memory, barriers and limits. None of these needs a device.

use spvlower_core::{BufferKind, Context, Error, Input, Plan, PlanOptions};

pub fn plan_with(source: &str, inputs: &[Input]) -> Result<Plan<'static>, (Error, String)> {
    let mut context = Context::default();
    let (target, program) = (context.target("android-2021").unwrap(), context.parse(source.as_bytes()).unwrap());
    let mut options = PlanOptions::default();
    (options.compile.target, options.inputs, options.keep_mlir) = (Some(&target), inputs, true);
    context.plan(&program, &options).map_err(|error| (error, context.diagnostic().message().to_owned()))
}

fn plan(source: &str) -> Plan<'static> {
    plan_with(source, &[]).unwrap()
}

fn bytes_of(plan: &Plan, kind: BufferKind) -> Vec<u64> {
    plan.buffers().iter().filter(|buffer| buffer.kind == kind).map(|buffer| buffer.bytes).collect()
}

/// A function that applies `layer` to `%x` so many times. The layer reads `%in` and defines `%out`.
fn layers(ty: &str, count: usize, layer: &str) -> String {
    let one = |n: usize| {
        layer.replace("%in", &format!("%v{n}")).replace("%out", &format!("%v{}", n + 1)).replace('T', ty) + "\n"
    };
    let body: String = (0..count).map(one).collect();
    format!(
        "func.func @main(%v0: {ty}) -> {ty} {{\n%zero = arith.constant dense<0.0> : {ty}\n{body}return %v{count} : {ty}\n}}"
    )
}

const SQUARE: &str = "%out = linalg.matmul ins(%in, %in : T, T) outs(%zero : T) -> T";

#[test]
fn equal_layers_share_a_module_and_their_scratch_memory() {
    let plan = plan(&layers("tensor<16x16xf32>", 600, SQUARE));
    assert_eq!((plan.dispatches().len(), plan.modules().count()), (600, 1));
    assert_eq!(bytes_of(&plan, BufferKind::Scratch), [2 * 1024]);
    assert!(plan.dispatches().enumerate().all(|(n, dispatch)| dispatch.barrier == (n > 0)));
    let sources = plan.dispatch(2).unwrap().sources;
    assert_eq!(sources.iter().map(|it| (it.name, it.line, it.column)).collect::<Vec<_>>(), [("linalg.matmul", 5, 7)]);
}

#[test]
fn kernels_that_differ_only_in_an_unused_buffer_are_two_modules() {
    let plan = plan(
        "func.func @main(%x: tensor<8xi32>, %y: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
          %d = arith.subi %x, %y : tensor<8xi32>
          %a = arith.xori %d, %d : tensor<8xi32>
          %e = arith.muli %x, %y : tensor<8xi32>
          %k = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>
          %f = arith.addi %e, %k : tensor<8xi32>
          %b = arith.xori %f, %f : tensor<8xi32>
          return %a, %b : tensor<8xi32>, tensor<8xi32>
        }",
    );
    for dispatch in plan.dispatches() {
        let entry = plan.module(dispatch.module).unwrap().entry_points().next().unwrap();
        assert_eq!(dispatch.bindings.len(), entry.bindings().len());
    }
    assert_eq!(plan.modules().count(), 2);
}

#[test]
fn a_long_chain_is_cut_into_kernels_of_bounded_size() {
    let plan = plan(&layers("tensor<8xf32>", 2000, "%out = arith.mulf %in, %in : T"));
    assert!((2..20).contains(&plan.dispatches().len()), "{}", plan.dispatches().len());
}

#[test]
fn independent_dispatches_have_no_barrier_between_them() {
    let plan = plan(
        "func.func @main(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
          %a = math.exp %x : tensor<8xf32>
          %b = math.sin %x : tensor<8xf32>
          return %a, %b : tensor<8xf32>, tensor<8xf32>
        }",
    );
    assert_eq!(plan.dispatches().map(|dispatch| dispatch.barrier).collect::<Vec<_>>(), [false, false]);
}

#[test]
fn the_limits_of_the_target_hold() {
    let large = plan(&layers("tensor<5000x5000xf32>", 4, SQUARE));
    assert_eq!(bytes_of(&large, BufferKind::Scratch), [100_000_000; 2]);
    let wide = plan(&layers("tensor<30000000xf32>", 1, "%out = math.exp %in : T"));
    let [columns, rows, _] = wide.dispatch(0).unwrap().groups;
    let [size, ..] = wide.module(0).unwrap().entry_points().next().unwrap().workgroup_size();
    assert!(columns <= 65_535 && rows > 1 && columns * rows * size >= 30_000_000 / 4);
    let (error, message) = plan_with(&layers("tensor<40000000xf32>", 1, "%out = math.exp %in : T"), &[]).err().unwrap();
    assert!(error == Error::Limit && message.contains("160000000 bytes"), "{message}");
}

#[test]
fn an_invocation_that_owns_its_words_needs_no_atomics() {
    const ATOMICS: std::ops::RangeInclusive<u32> = 227..=242;
    for ty in ["i1", "i4", "i8", "i16"] {
        let plan = plan(&format!(
            "func.func @main(%x: tensor<5x7x{ty}>) -> tensor<5x7x{ty}> {{ %y = arith.muli %x, %x : tensor<5x7x{ty}>  return %y : tensor<5x7x{ty}> }}"
        ));
        let words = plan.module(0).unwrap().words();
        let starts = std::iter::successors(Some(5), |&at| {
            Some(at + (words[at] >> 16) as usize).filter(|&next| next < words.len())
        });
        assert!(!starts.map(|at| words[at] & 0xffff).any(|opcode| ATOMICS.contains(&opcode)), "{ty}");
    }
}

#[test]
fn only_the_inputs_that_shapes_depend_on_are_asked_for() {
    let source = "func.func @main(%x: tensor<8xf32>, %at: index, %size: index) -> tensor<?xf32> {
      %y = tensor.extract_slice %x[%at] [%size] [1] : tensor<8xf32> to tensor<?xf32>
      return %y : tensor<?xf32>
    }";
    let (error, message) = plan_with(source, &[]).err().unwrap();
    assert!(error == Error::Usage && message.contains("the values of argument 2"), "{message}");
    let three = Input::new(&[], Some(&[3, 0, 0, 0]));
    let plan = plan_with(source, &[Input::new(&[8], Some(&[0; 32])), three, three]).unwrap();
    assert_eq!(plan.signature().inputs().map(|port| port.is_fixed).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(plan.signature().outputs().next().unwrap().shape, [3]);
}

#[test]
fn long_work_on_one_invocation_is_a_warning() {
    let reduce = |operation: &str| {
        plan(&format!(
            "func.func @main(%x: tensor<100000xf32>, %o: tensor<f32>) -> tensor<f32> {{
              %y = linalg.reduce {{ {operation} }} ins(%x : tensor<100000xf32>) outs(%o : tensor<f32>) dimensions = [0]
              return %y : tensor<f32>
            }}"
        ))
    };
    assert_eq!(reduce("arith.addf").warnings().count(), 0);
    assert_eq!(
        reduce("arith.subf").warnings().map(|warning| warning.location().unwrap().line).collect::<Vec<_>>(),
        [2]
    );
}

#[test]
fn the_kernels_are_mlir_that_lowers() {
    let plan =
        plan(&layers("tensor<4x4xf32>", 1, "%out = linalg.softmax dimension(1) ins(%in : T) outs(%zero : T) -> T"));
    let mut context = Context::default();
    let module = context.compile(plan.mlir().as_bytes(), &Default::default()).unwrap();
    assert_eq!(module.entry_points().len(), plan.modules().count());
}

#[test]
fn weights_are_written_in_pieces_of_any_size() {
    let source = b"func.func @main(%x: tensor<3xi4>, %y: tensor<2xindex>) -> (tensor<3xi4>, tensor<2xindex>) {
      %k = arith.constant dense<[1, -2, 3]> : tensor<3xi4>
      %l = arith.constant dense<[258, -1]> : tensor<2xindex>
      %a = arith.addi %x, %k : tensor<3xi4>
      %b = arith.addi %y, %l : tensor<2xindex>
      return %a, %b : tensor<3xi4>, tensor<2xindex>
    }";
    let mut context = Context::default();
    let program = context.parse(source).unwrap();
    let plan = context.plan(&program, &PlanOptions::default()).unwrap();
    let buffer = plan.buffers().iter().position(|buffer| buffer.kind == BufferKind::Weights).unwrap() as u32;
    let wanted = [&[0xe1, 3][..], &[0; 254], &[2, 1, 0, 0, 255, 255, 255, 255]].concat();
    for size in [1, 7, 264] {
        let mut bytes = vec![9; 264];
        for (n, piece) in bytes.chunks_mut(size).enumerate() {
            context.write_weights(&plan, &program, buffer, (n * size) as u64, piece).unwrap();
        }
        assert_eq!(bytes, wanted);
    }
    assert_eq!(context.write_weights(&plan, &program, buffer, 264, &mut [0]), Err(Error::Usage));
}

#[test]
fn the_json_lists_what_the_plan_has() {
    let (plan, mut text) = (plan(&layers("tensor<2x2xf32>", 2, SQUARE)), Vec::new());
    plan.write_json(&mut |bytes| text.extend(bytes));
    let json: serde_json::Value = serde_json::from_slice(&text).unwrap();
    assert_eq!(json["outputs"][0]["shape"], serde_json::json!([2, 2]));
    assert_eq!(json["buffers"][2], serde_json::json!({"kind": "scratch", "bytes": 16}));
    assert_eq!(
        json["dispatches"][1]["bindings"][0],
        serde_json::json!({"binding": 0, "buffer": 2, "offset": 0, "bytes": 16, "written": false})
    );
    assert_eq!(json["modules"][0]["file"], "kernel_0.spv");
}

#[test]
fn the_rows_of_a_filter_are_interleaved_in_pieces_of_any_size() {
    for (element, bytes) in [("i32", 4), ("i16", 2), ("i8", 1)] {
        let number = |row: usize, column: usize| (row * 31 + column) % 127;
        let rows: Vec<Vec<_>> = (0..8).map(|row| (0..300).map(|column| number(row, column)).collect()).collect();
        let source = format!(
            "func.func @main(%x: tensor<8x300xT>, %o: tensor<8x8xT>) -> tensor<8x8xT> {{
              %w = arith.constant dense<{rows:?}> : tensor<8x300xT>
              %e = tensor.empty() : tensor<300x8xT>
              %t = linalg.transpose ins(%w : tensor<8x300xT>) outs(%e : tensor<300x8xT>) permutation = [1, 0]
              %y = linalg.matmul ins(%x, %t : tensor<8x300xT>, tensor<300x8xT>) outs(%o : tensor<8x8xT>) -> tensor<8x8xT>
              return %y : tensor<8x8xT>
            }}"
        );
        let mut context = Context::default();
        let program = context.parse(source.replace('T', element).as_bytes()).unwrap();
        let plan = context.plan(&program, &PlanOptions::default()).unwrap();
        let buffer = plan.buffers().iter().position(|buffer| buffer.kind == BufferKind::Weights).unwrap() as u32;
        let numbers = (0..2400).map(|n| number(n / 1200 * 4 + n % 4, n % 1200 / 4));
        let wanted: Vec<_> = numbers.flat_map(|number| number.to_le_bytes().into_iter().take(bytes)).collect();
        for size in [7, 3000, 9600] {
            let mut written = vec![9; wanted.len()];
            for (n, piece) in written.chunks_mut(size).enumerate() {
                context.write_weights(&plan, &program, buffer, (n * size) as u64, piece).unwrap();
            }
            assert!(written == wanted, "{element} in pieces of {size}");
        }
    }
}
