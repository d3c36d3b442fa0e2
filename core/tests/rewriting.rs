//! Text in, text out: the printer, the rewriter, the uses of values and dominance.

use spvlower_core::{Context, Options};

#[track_caller]
fn assert_without_dead_code(source: &str, expected: &str) {
    let mut context = Context::default();
    let mut program = context.parse(source.as_bytes()).unwrap();
    context.remove_dead_code(&mut program).unwrap();
    assert_eq!(context.print(&program).unwrap().trim(), expected.trim());
}

#[test]
fn unused_chains_go_and_effects_stay() {
    assert_without_dead_code(
        "func.func @f(%m: memref<4xf32>, %i: index, %x: f32) {
           %loaded = memref.load %m[%i] : memref<4xf32>
           %squared = arith.mulf %loaded, %loaded : f32
           %old = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<4xf32>) -> f32
           %sin, %cos = math.sincos %x fastmath<nnan,nsz> : f32
           memref.store %cos, %m[%i] : memref<4xf32>
           return
         }",
        "
func.func @f(%0: memref<4xf32>, %1: index, %2: f32) {
  %3 = memref.atomic_rmw addf %2, %0[%1] : (f32, memref<4xf32>) -> f32
  %4, %5 = math.sincos %2 fastmath<nnan,nsz> : f32
  memref.store %5, %0[%1] : memref<4xf32>
  func.return
}",
    );
}

#[test]
fn regions_are_copied_with_their_arguments() {
    assert_without_dead_code(
        "func.func @f(%n: index, %b: i1) -> index {
           %sum = scf.for %i = %n to %n step %n iter_args(%so_far = %n) -> index {
             %unused = arith.muli %i, %i : index
             %next = scf.if %b -> index { scf.yield %i : index } else { scf.yield %so_far : index }
             scf.yield %next : index
           }
           return %sum : index
         }",
        "
func.func @f(%0: index, %1: i1) -> (index) {
  %5 = scf.for %2 = %0 to %0 step %0 iter_args (%3 = %0) -> (index) {
    %4 = scf.if %1 -> (index) {
      scf.yield %2 : index
    } else {
      scf.yield %3 : index
    }
    scf.yield %4 : index
  }
  func.return %5 : index
}",
    );
}

#[test]
fn a_use_may_be_written_before_its_definition() {
    assert_without_dead_code(
        "func.func @f(%x: i8) -> i8 {
           %unused = arith.muli %x, %x : i8
           cf.br ^define
         ^use(%y: i8):
           %sum = arith.addi %later, %y : i8
           return %sum : i8
         ^define:
           %later = arith.subi %x, %x : i8
           cf.br ^use(%x : i8)
         }",
        "
func.func @f(%0: i8) -> (i8) {
  cf.br ^bb2
^bb1(%1: i8):
  %3 = arith.addi %4, %1 : i8
  func.return %3 : i8
^bb2:
  %4 = arith.subi %0, %0 : i8
  cf.br ^bb1(%0 : i8)
}",
    );
}

#[test]
fn dead_code_no_longer_needs_the_target() {
    let source = "gpu.func @main(%x: f32) kernel attributes {known_block_size = [1]} {
                    %wide = arith.extf %x : f32 to f80
                    gpu.return
                  }";
    let mut context = Context::default();
    let mut program = context.parse(source.as_bytes()).unwrap();
    assert!(context.lower(&program, &Options::default()).is_err());
    context.remove_dead_code(&mut program).unwrap();
    assert!(context.lower(&program, &Options::default()).is_ok());
}

#[test]
fn a_definition_must_dominate_its_uses() {
    let is_accepted = |blocks: &str| {
        let blocks = blocks.replace("DEFINE", "%v = arith.xori %b, %b : i1").replace("USE", "arith.ori %v, %v : i1");
        let source = format!("gpu.func @main(%b: i1) kernel attributes {{known_block_size = [1]}} {{ {blocks} }}");
        let mut context = Context::default();
        let is_accepted = context.compile(source.as_bytes(), &Options::default()).is_ok();
        assert!(
            is_accepted || context.diagnostic().message().contains("every path"),
            "{}",
            context.diagnostic().message()
        );
        is_accepted
    };
    assert!(is_accepted("DEFINE cf.cond_br %b, ^left, ^join ^left: cf.br ^join ^join: scf.if %b { USE } gpu.return"));
    assert!(!is_accepted("cf.cond_br %b, ^left, ^join ^left: DEFINE cf.br ^join ^join: scf.if %b { USE } gpu.return"));
    assert!(is_accepted(
        "cf.br ^head ^head: DEFINE cf.cond_br %b, ^body, ^exit ^body: cf.br ^head ^exit: USE gpu.return"
    ));
    assert!(!is_accepted(
        "cf.br ^head ^head: USE cf.cond_br %b, ^body, ^exit ^body: DEFINE cf.br ^head ^exit: gpu.return"
    ));
    assert!(!is_accepted("%v = scf.execute_region -> i1 { scf.yield %v : i1 } gpu.return"));
    assert!(is_accepted("gpu.return ^never: USE DEFINE gpu.return"));
}
