// Directed rounding at both ends of a format.
//
// buffer x_in f32: 100000 -100000 65505 inf 1e-09 -1e-09 nan 500
// buffer out_f8E5M2 f8E5M2: 1*24
// buffer out_f8E4M3FN f8E4M3FN: 1*24
gpu.module @kernels {
  gpu.func @main(%x_in: memref<8xf32>, %out_f8E5M2: memref<24xf8E5M2>, %out_f8E4M3FN: memref<24xf8E4M3FN>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xf32>
    %downward_f8E5M2 = arith.truncf %x downward : f32 to f8E5M2
    affine.store %downward_f8E5M2, %out_f8E5M2[%i] : memref<24xf8E5M2>
    // expect out_f8E5M2[0]: 57344 -inf 57344 inf 0 -1.5258789e-05 nan 448
    %upward_f8E5M2 = arith.truncf %x upward : f32 to f8E5M2
    affine.store %upward_f8E5M2, %out_f8E5M2[%i + 8] : memref<24xf8E5M2>
    // expect out_f8E5M2[8]: inf -57344 inf inf 1.5258789e-05 -0 nan 512
    %toward_zero_f8E5M2 = arith.truncf %x toward_zero : f32 to f8E5M2
    affine.store %toward_zero_f8E5M2, %out_f8E5M2[%i + 16] : memref<24xf8E5M2>
    // expect out_f8E5M2[16]: 57344 -57344 57344 inf 0 -0 nan 448
    %downward_f8E4M3FN = arith.truncf %x downward : f32 to f8E4M3FN
    affine.store %downward_f8E4M3FN, %out_f8E4M3FN[%i] : memref<24xf8E4M3FN>
    // expect out_f8E4M3FN[0]: 448 nan 448 nan 0 -0.001953125 nan 448
    %upward_f8E4M3FN = arith.truncf %x upward : f32 to f8E4M3FN
    affine.store %upward_f8E4M3FN, %out_f8E4M3FN[%i + 8] : memref<24xf8E4M3FN>
    // expect out_f8E4M3FN[8]: nan -448 nan nan 0.001953125 -0 nan nan
    %toward_zero_f8E4M3FN = arith.truncf %x toward_zero : f32 to f8E4M3FN
    affine.store %toward_zero_f8E4M3FN, %out_f8E4M3FN[%i + 16] : memref<24xf8E4M3FN>
    // expect out_f8E4M3FN[16]: 448 -448 448 nan 0 -0 nan 448
    gpu.return
  }
}
