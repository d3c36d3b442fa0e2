// Classification of f32, and operations that only move its sign.
//
// buffer x_in f32: nan inf -inf 0 -0 1e-45 -1.1754944e-38 1.5
// buffer out_i1 i1: 1*32
// buffer out_f32 f32: 7*16
gpu.module @kernels {
  gpu.func @main(%x_in: memref<8xf32>, %out_i1: memref<32xi1>, %out_f32: memref<16xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c1_f32 = arith.constant 1.0 : f32
    %c2_f32 = arith.constant 2.0 : f32
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xf32>
    %isnan = math.isnan %x : f32
    affine.store %isnan, %out_i1[%i] : memref<32xi1>
    // expect out_i1[0]: 1 0*7
    %isinf = math.isinf %x : f32
    affine.store %isinf, %out_i1[%i + 8] : memref<32xi1>
    // expect out_i1[8]: 0 1 1 0*5
    %isfinite = math.isfinite %x : f32
    affine.store %isfinite, %out_i1[%i + 16] : memref<32xi1>
    // expect out_i1[16]: 0 0 0 1*5
    %isnormal = math.isnormal %x : f32
    affine.store %isnormal, %out_i1[%i + 24] : memref<32xi1>
    // expect out_i1[24]: 0*6 1 1
    %copysign = math.copysign %c2_f32, %x : f32
    affine.store %copysign, %out_f32[%i] : memref<16xf32>
    // expect out_f32[0]: 2 2 -2 2 -2 2 -2 2
    %select = arith.select %isnan, %c2_f32, %c1_f32 : f32
    affine.store %select, %out_f32[%i + 8] : memref<16xf32>
    // expect out_f32[8]: 2 1*7
    gpu.return
  }
}
