// A matrix times a vector, with a reduction of eight products in each trip.
gpu.module @kernels {
  gpu.func @main(%w: memref<256x512xf32>, %x: memref<512xf32>, %y: memref<256xf32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %row = gpu.global_id x
    %zero = arith.constant 0.0 : f32
    %total = affine.for %k = 0 to 512 step 8 iter_args(%sum = %zero) -> f32 {
      %weights = vector.load %w[%row, %k] : memref<256x512xf32>, vector<8xf32>
      %inputs = vector.load %x[%k] : memref<512xf32>, vector<8xf32>
      %terms = arith.mulf %weights, %inputs : vector<8xf32>
      %next = vector.reduction <add>, %terms, %sum : vector<8xf32> into f32
      affine.yield %next : f32
    }
    memref.store %total, %y[%row] : memref<256xf32>
    gpu.return
  }
}
