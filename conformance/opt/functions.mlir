// flags: -convert-func-to-spirv -map-memref-spirv-storage-class

// CHECK: spirv.func @declared(i32) -> i32 "None" attributes {sym_visibility = "private"}
func.func private @declared(i8) -> i8

// Nothing is folded or dropped, and attributes stay.
// CHECK: spirv.func @literal(%arg0: i32 {test.a = 1}) "None" attributes {test.b} {
// CHECK: %[[TWO:.+]] = spirv.Constant 2 : i32
// CHECK: spirv.IMul %[[TWO]], %[[TWO]] : i32
// CHECK: spirv.FunctionCall @declared(%arg0) : (i32) -> i32
func.func @literal(%a: i8 {test.a = 1}) attributes {test.b} {
  %two = arith.constant 2 : i32
  %four = arith.muli %two, %two : i32
  %b = call @declared(%a) : (i8) -> i8
  return
}

// CHECK-LABEL: spirv.func @sum
// CHECK-SAME: (%arg0: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>, %arg1: i32) -> f32
// CHECK: %[[SUM:.+]] = spirv.mlir.loop -> f32
// CHECK: spirv.mlir.selection -> f32
// CHECK: spirv.ReturnValue %[[SUM]]
func.func @sum(%x: memref<?xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%old = %zero) -> f32 {
    %value = memref.load %x[%i] : memref<?xf32>
    %counts = arith.cmpf ogt, %value, %zero : f32
    %new = scf.if %counts -> f32 {
      %more = arith.addf %old, %value : f32
      scf.yield %more : f32
    } else {
      scf.yield %old : f32
    }
    scf.yield %new : f32
  }
  return %sum : f32
}

// remark: 48:8: the operation `test.unknown` is not supported
// CHECK: func.func @stays(%a: i8, %text: f32) -> i8 {
// CHECK-NEXT: %0 = "test.unknown"(%a) {url = "a//b"} : (i8) -> i8{{$}}
// CHECK-NEXT: call @"called by it"(%0)
func.func @stays(
    %a: i8,  // a comment
    %text: f32) -> i8 {
  %0 = "test.unknown"(%a) {url = "a//b"} : (i8) -> i8  // another
  %1 = call @"called by it"(%0) : (i8) -> i8
  return %1 : i8
}

// CHECK: func.func @"called by it"(%arg0: i8) -> i8 {
// CHECK-NEXT: %[[WIDE:.+]] = builtin.unrealized_conversion_cast %arg0 : i8 to i32
// CHECK-NEXT: spirv.IAdd %[[WIDE]], %[[WIDE]]
func.func @"called by it"(%0: i8) -> i8 {
  %1 = arith.addi %0, %0 : i8
  return %1 : i8
}

// CHECK-LABEL: spirv.func @calls_it
// CHECK: %[[NARROW:.+]] = builtin.unrealized_conversion_cast %arg0 : i32 to i8
// CHECK: func.call @"called by it"(%[[NARROW]]) : (i8) -> i8
func.func @calls_it(%a: i8) -> i8 {
  %0 = call @"called by it"(%a) : (i8) -> i8
  return %0 : i8
}

// remark: 71:11: at most one result
// CHECK: func.func @pair(%a: i32) -> (i32, i32)
func.func @pair(%a: i32) -> (i32, i32) { return %a, %a : i32, i32 }

// CHECK: spirv.GlobalVariable @[[SHARED:.+]] : !spirv.ptr<{{.+}}, Workgroup>
// CHECK: spirv.mlir.addressof @[[SHARED]]
func.func @allocates() {
  %0 = memref.alloc() : memref<4xf32, 3>
  return
}

// CHECK: spirv.func @address(%arg0: !spirv.ptr<{{.+}}> {spirv.decoration = #spirv.decoration<Aliased>})
func.func @address(%a: memref<4xf32, 11>) { return }

// CHECK: spirv.func @generic(%arg0: i32) -> i32
"func.func"() <{function_type = (index) -> index, sym_name = "generic"}> ({
^bb0(%a: index):
  "func.return"(%a) : (index) -> ()
}) : () -> ()

// CHECK: spirv.func @already() "None" { spirv.Return }
spirv.func @already() "None" { spirv.Return }
