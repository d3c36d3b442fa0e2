// Without `fastmath`, a product is rounded before it is added, and sums are not regrouped.
//
// buffer x_in f32: 1.0002441
// buffer large_in f32: 16777216
// buffer out_f32 f32: 7 7
gpu.module @kernels {
  gpu.func @main(%x_in: memref<1xf32>, %large_in: memref<1xf32>, %out_f32: memref<2xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1_f32 = arith.constant 1.0 : f32
    %x = affine.load %x_in[0] : memref<1xf32>
    %large = affine.load %large_in[0] : memref<1xf32>
    %square = arith.mulf %x, %x : f32
    %subf = arith.subf %square, %c1_f32 : f32
    affine.store %subf, %out_f32[0] : memref<2xf32>
    // expect out_f32[0]: 0.00048828125
    %sum = arith.addf %x, %large : f32
    %subf_1 = arith.subf %sum, %large : f32
    affine.store %subf_1, %out_f32[1] : memref<2xf32>
    // expect out_f32[1]: 2
    gpu.return
  }
}
