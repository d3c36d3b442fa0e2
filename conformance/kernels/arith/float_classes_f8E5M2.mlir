// Classification of f8E5M2, and operations that only move its sign.
//
// buffer x_in f8E5M2: nan inf -inf 0 -0 2e-5 -6e-5 1.5
// buffer out_i1 i1: 1*32
// buffer out_f8E5M2 f8E5M2: 7*16
gpu.module @kernels {
  gpu.func @main(%x_in: memref<8xf8E5M2>, %out_i1: memref<32xi1>, %out_f8E5M2: memref<16xf8E5M2>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c1_f8E5M2 = arith.constant 1.0 : f8E5M2
    %c2_f8E5M2 = arith.constant 2.0 : f8E5M2
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xf8E5M2>
    %isnan = math.isnan %x : f8E5M2
    affine.store %isnan, %out_i1[%i] : memref<32xi1>
    // expect out_i1[0]: 1 0*7
    %isinf = math.isinf %x : f8E5M2
    affine.store %isinf, %out_i1[%i + 8] : memref<32xi1>
    // expect out_i1[8]: 0 1 1 0*5
    %isfinite = math.isfinite %x : f8E5M2
    affine.store %isfinite, %out_i1[%i + 16] : memref<32xi1>
    // expect out_i1[16]: 0 0 0 1*5
    %isnormal = math.isnormal %x : f8E5M2
    affine.store %isnormal, %out_i1[%i + 24] : memref<32xi1>
    // expect out_i1[24]: 0*6 1 1
    %copysign = math.copysign %c2_f8E5M2, %x : f8E5M2
    affine.store %copysign, %out_f8E5M2[%i] : memref<16xf8E5M2>
    // expect out_f8E5M2[0]: 2 2 -2 2 -2 2 -2 2
    %select = arith.select %isnan, %c2_f8E5M2, %c1_f8E5M2 : f8E5M2
    affine.store %select, %out_f8E5M2[%i + 8] : memref<16xf8E5M2>
    // expect out_f8E5M2[8]: 2 1*7
    gpu.return
  }
}
