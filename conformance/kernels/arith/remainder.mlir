// `remf` is exact however large the quotient is, at run time and folded.
//
// buffer x_in f32: 1e10 -1e30 3e38 1.6777215e07 6 -7.5 1 inf 2 0.1
// buffer y_in f32: 3 7 1e-30 0.1 3 -2 0 2 inf 0.3
// buffer out_f32 f32: 1*20
gpu.module @kernels {
  gpu.func @main(%x_in: memref<10xf32>, %y_in: memref<10xf32>, %out_f32: memref<20xf32>)
      kernel attributes {known_block_size = array<i32: 10, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<10xf32>
    %y = affine.load %y_in[%i] : memref<10xf32>
    %run = arith.remf %x, %y : f32
    affine.store %run, %out_f32[%i] : memref<20xf32>
    // expect out_f32[0]: 1 -1 6.1401355e-31 0.05000002 0 -1.5 nan nan 2 0.1
    %huge = arith.constant -3.0e38 : f32
    %tiny = arith.constant 7.0e-30 : f32
    %folded = arith.remf %huge, %tiny : f32
    affine.store %folded, %out_f32[%i + 10] : memref<20xf32>
    // expect out_f32[10]: -6.6140136e-30 -6.6140136e-30 -6.6140136e-30 -6.6140136e-30 -6.6140136e-30 -6.6140136e-30
    // expect +: -6.6140136e-30 -6.6140136e-30 -6.6140136e-30 -6.6140136e-30
    gpu.return
  }
}
