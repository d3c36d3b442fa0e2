// Classification of bf16, and operations that only move its sign.
//
// buffer x_in bf16: nan inf -inf 0 -0 9e-41 -1.18e-38 1.5
// buffer out_i1 i1: 1*32
// buffer out_bf16 bf16: 7*16
gpu.module @kernels {
  gpu.func @main(%x_in: memref<8xbf16>, %out_i1: memref<32xi1>, %out_bf16: memref<16xbf16>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c1_bf16 = arith.constant 1.0 : bf16
    %c2_bf16 = arith.constant 2.0 : bf16
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xbf16>
    %isnan = math.isnan %x : bf16
    affine.store %isnan, %out_i1[%i] : memref<32xi1>
    // expect out_i1[0]: 1 0*7
    %isinf = math.isinf %x : bf16
    affine.store %isinf, %out_i1[%i + 8] : memref<32xi1>
    // expect out_i1[8]: 0 1 1 0*5
    %isfinite = math.isfinite %x : bf16
    affine.store %isfinite, %out_i1[%i + 16] : memref<32xi1>
    // expect out_i1[16]: 0 0 0 1*5
    %isnormal = math.isnormal %x : bf16
    affine.store %isnormal, %out_i1[%i + 24] : memref<32xi1>
    // expect out_i1[24]: 0*6 1 1
    %copysign = math.copysign %c2_bf16, %x : bf16
    affine.store %copysign, %out_bf16[%i] : memref<16xbf16>
    // expect out_bf16[0]: 2 2 -2 2 -2 2 -2 2
    %select = arith.select %isnan, %c2_bf16, %c1_bf16 : bf16
    affine.store %select, %out_bf16[%i + 8] : memref<16xbf16>
    // expect out_bf16[8]: 2 1*7
    gpu.return
  }
}
