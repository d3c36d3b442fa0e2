// Both results of `sincos`, on a vector.
//
// tolerance: 0 1e-3
// buffer x_in f32: -3 -1 0 0.5 2
// buffer out_f32 f32: 7*10
gpu.module @kernels {
  gpu.func @main(%x_in: memref<5xf32>, %out_f32: memref<10xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = affine.vector_load %x_in[0] : memref<5xf32>, vector<5xf32>
    %both:2 = math.sincos %x : vector<5xf32>
    affine.vector_store %both#0, %out_f32[0] : memref<10xf32>, vector<5xf32>
    // expect out_f32[0]: -0.14112 -0.84147096 0 0.47942555 0.9092974
    affine.vector_store %both#1, %out_f32[5] : memref<10xf32>, vector<5xf32>
    // expect out_f32[5]: -0.9899925 0.5403023 1 0.87758255 -0.41614684
    gpu.return
  }
}
