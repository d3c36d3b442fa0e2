// Signed four-bit weights to floats, eight for each invocation, with a scale for every 32.
gpu.module @kernels {
  gpu.func @main(%w: memref<256x8xi4>, %scales: memref<64xf32>, %y: memref<256x8xf32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %id = gpu.global_id x
    %nibbles = vector.load %w[%id, %c0] : memref<256x8xi4>, vector<8xi4>
    %scale = affine.load %scales[symbol(%id) floordiv 4] : memref<64xf32>
    %factors = vector.broadcast %scale : f32 to vector<8xf32>
    %values = arith.sitofp %nibbles : vector<8xi4> to vector<8xf32>
    %scaled = arith.mulf %values, %factors : vector<8xf32>
    vector.store %scaled, %y[%id, %c0] : memref<256x8xf32>, vector<8xf32>
    gpu.return
  }
}
