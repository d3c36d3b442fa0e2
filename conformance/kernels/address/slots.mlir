// An address is an aligned slot of 8 bytes before its memref's sizes, offset and strides. It takes no binding.
//
// classes: addresses latest extended
// push: index 2
// buffer bias f32: 100 200
// address x f32: 0..16
// push: index 2 1 2
// address y f32: 0*8
// push: f32 3
// expect y: 112 115 118 121 236 239 242 245
#address = #spirv.storage_class<PhysicalStorageBuffer>
!x = memref<?xvector<4xf32>, strided<[?], offset: ?>, #address>
gpu.module @kernels {
  gpu.func @main(%bias: memref<?xf32>, %x: !x, %y: memref<2xvector<4xf32>, #address>, %scale: f32)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %count = memref.dim %x, %c0 : !x
    %is_inside = arith.cmpi ult, %i, %count : index
    scf.if %is_inside {
      %old = memref.load %x[%i] : !x
      %own = memref.load %bias[%i] : memref<?xf32>
      %scales = vector.broadcast %scale : f32 to vector<4xf32>
      %biases = vector.broadcast %own : f32 to vector<4xf32>
      %new = vector.fma %old, %scales, %biases : vector<4xf32>
      memref.store %new, %y[%i] : memref<2xvector<4xf32>, #address>
    }
    gpu.return
  }
}
