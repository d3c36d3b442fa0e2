// The sum of two tensors of halves, cut off at zero. Each invocation takes eight.
gpu.module @kernels {
  gpu.func @main(%x: memref<2048xf16>, %skip: memref<2048xf16>, %y: memref<2048xf16>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %id = gpu.global_id x
    %zero = arith.constant dense<0.0> : vector<8xf16>
    %a = affine.vector_load %x[symbol(%id) * 8] : memref<2048xf16>, vector<8xf16>
    %b = affine.vector_load %skip[symbol(%id) * 8] : memref<2048xf16>, vector<8xf16>
    %sum = arith.addf %a, %b : vector<8xf16>
    %r = arith.maximumf %sum, %zero : vector<8xf16>
    affine.vector_store %r, %y[symbol(%id) * 8] : memref<2048xf16>, vector<8xf16>
    gpu.return
  }
}
