// flags: --convert-arith-to-spirv=use-64bit-index=true --split-input-file

// CHECK: func.func private @several(%arg0: index, %arg1: f16, %arg2: f32) -> (index, f16, f32) {
// CHECK-NEXT: %[[I:.+]] = builtin.unrealized_conversion_cast %arg0 : index to i64
// CHECK-NEXT: %[[SUM:.+]] = spirv.IAdd %[[I]], %[[I]] : i64
// CHECK-NEXT: %[[NEGATED:.+]] = spirv.FNegate %arg2 : f32
// CHECK-NEXT: %[[BACK:.+]] = builtin.unrealized_conversion_cast %[[SUM]] : i64 to index
// CHECK-NEXT: return %[[BACK]], %arg1, %[[NEGATED]] : index, f16, f32
func.func private @several(%i: index, %h: f16, %f: f32) -> (index, f16, f32) {
  %0 = arith.addi %i, %i : index
  %1 = arith.negf %f : f32
  return %0, %h, %1 : index, f16, f32
}

// CHECK: builtin.unrealized_conversion_cast %arg0 : tensor<2xf32> to !spirv.array<2 x f32>
// CHECK: spirv.Load "Function"
func.func @tensor(%t: tensor<2xf32>, %i: index) -> (f32, tensor<2xf32>) {
  %0 = tensor.extract %t[%i] : tensor<2xf32>
  return %0, %t : f32, tensor<2xf32>
}

// CHECK: {{^}}// -----
// -----

!buffer = memref<4xi32, affine_map<(i) -> (i + 1)>, #spirv.storage_class<StorageBuffer>>

// CHECK: builtin.unrealized_conversion_cast %arg0 : !buffer to !spirv.ptr<!spirv.struct<(!spirv.array<5 x i32
func.func @tensor(%x: !buffer, %i: index) -> i32 {
  %0 = memref.load %x[%i] : !buffer
  return %0 : i32
}

// remark: 35:11: memref<4xi32> has no SPIR-V type: its memory space is not a storage class
// CHECK: func.func @unmapped(%x: memref<4xi32>)
func.func @unmapped(%x: memref<4xi32>) { return }
