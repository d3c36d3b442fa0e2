// C's special cases of `powf` and `atan2`.
//
// buffer x_in f32: 0 -0 0 -0 nan 1 -1 0.5 -inf -inf inf 2
// buffer y_in f32: -1 -3 1e-04 0 0 nan inf -inf 3 -inf 1 nan
// buffer out_f32 f32: 1*24
gpu.module @kernels {
  gpu.func @main(%x_in: memref<12xf32>, %y_in: memref<12xf32>, %out_f32: memref<24xf32>)
      kernel attributes {known_block_size = array<i32: 12, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<12xf32>
    %y = affine.load %y_in[%i] : memref<12xf32>
    %powf = math.powf %x, %y : f32
    affine.store %powf, %out_f32[%i] : memref<24xf32>
    // expect out_f32[0]: inf -inf 0 1 1 1 1 inf -inf 0 inf nan
    // tolerance: 1e-4
    %atan2 = math.atan2 %x, %y : f32
    affine.store %atan2, %out_f32[%i + 12] : memref<24xf32>
    // expect out_f32[12]: 3.1415927 -3.1415927 0 -0 nan nan -0 3.1415927 -1.5707964 -2.3561945 1.5707964 nan
    gpu.return
  }
}
