// Floats to bytes, in a scalar loop of four.
gpu.module @kernels {
  gpu.func @main(%x: memref<256x4xf32>, %y: memref<256x4xi8>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %id = gpu.global_id x
    %scale = arith.constant 25.0 : f32
    affine.for %j = 0 to 4 {
      %value = memref.load %x[%id, %j] : memref<256x4xf32>
      %scaled = arith.mulf %value, %scale : f32
      %word = arith.fptosi %scaled : f32 to i32
      %byte = arith.trunci %word : i32 to i8
      memref.store %byte, %y[%id, %j] : memref<256x4xi8>
    }
    gpu.return
  }
}
