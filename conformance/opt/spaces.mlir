// flags: -map-memref-spirv-storage-class=client-api=opencl

// CHECK: memref.global @table : memref<4xf32, #spirv.storage_class<UniformConstant>>
memref.global @table : memref<4xf32, 4>

// CHECK: %a: memref<?xvector<2xf32>, strided<[2]>, #spirv.storage_class<CrossWorkgroup>>
// CHECK: %b: memref<4xf32, #spirv.storage_class<Workgroup>>
// CHECK: %c: memref<4xf32, #spirv.storage_class<Uniform>>
// CHECK: %d: memref<4xf32, 77>
// CHECK: arith.constant
func.func @f(%a: memref<?xvector<2xf32>, strided<[2]>>, %b: memref<4xf32, #gpu.address_space<workgroup>>,
             %c: memref<4xf32, #spirv.storage_class<Uniform>>, %d: memref<4xf32, 77>) {
  %0 = arith.constant 1 : i32
  return
}
