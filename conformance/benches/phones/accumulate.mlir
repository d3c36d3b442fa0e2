// A weighted sum of rows that adds to memory in each trip, as bufferised `linalg` does.
gpu.module @kernels {
  gpu.func @main(%x: memref<100x256xf32>, %weights: memref<256xf32>, %y: memref<256xf32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %id = gpu.global_id x
    affine.for %row = 0 to 100 {
      %value = memref.load %x[%row, %id] : memref<100x256xf32>
      %weight = memref.load %weights[%id] : memref<256xf32>
      %old = memref.load %y[%id] : memref<256xf32>
      %term = arith.mulf %value, %weight : f32
      %new = arith.addf %old, %term : f32
      memref.store %new, %y[%id] : memref<256xf32>
    }
    gpu.return
  }
}
