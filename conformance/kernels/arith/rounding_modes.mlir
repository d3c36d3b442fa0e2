// `truncf` in each direction.
//
// buffer x_in f32: 1.0001 -1.0001 1.0004883 -1.0014648 1.0039062 2.999 -2.999 1
// buffer out_f16 f16: 7*40
// buffer out_bf16 bf16: 7*40
gpu.module @kernels {
  gpu.func @main(%x_in: memref<8xf32>, %out_f16: memref<40xf16>, %out_bf16: memref<40xbf16>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xf32>
    %truncf = arith.truncf %x to_nearest_even : f32 to f16
    affine.store %truncf, %out_f16[%i] : memref<40xf16>
    // expect out_f16[0]: 1 -1 1 -1.002 1.004 2.998 -2.998 1
    %truncf_1 = arith.truncf %x downward : f32 to f16
    affine.store %truncf_1, %out_f16[%i + 8] : memref<40xf16>
    // expect out_f16[8]: 1 -1.001 1 -1.002 1.004 2.998 -3 1
    %truncf_2 = arith.truncf %x upward : f32 to f16
    affine.store %truncf_2, %out_f16[%i + 16] : memref<40xf16>
    // expect out_f16[16]: 1.001 -1 1.001 -1.001 1.004 3 -2.998 1
    %truncf_3 = arith.truncf %x toward_zero : f32 to f16
    affine.store %truncf_3, %out_f16[%i + 24] : memref<40xf16>
    // expect out_f16[24]: 1 -1 1 -1.001 1.004 2.998 -2.998 1
    %truncf_4 = arith.truncf %x to_nearest_away : f32 to f16
    affine.store %truncf_4, %out_f16[%i + 32] : memref<40xf16>
    // expect out_f16[32]: 1 -1 1.001 -1.002 1.004 2.998 -2.998 1
    %truncf_5 = arith.truncf %x to_nearest_even : f32 to bf16
    affine.store %truncf_5, %out_bf16[%i] : memref<40xbf16>
    // expect out_bf16[0]: 1 -1 1 -1 1 3 -3 1
    %truncf_6 = arith.truncf %x downward : f32 to bf16
    affine.store %truncf_6, %out_bf16[%i + 8] : memref<40xbf16>
    // expect out_bf16[8]: 1 -1.01 1 -1.01 1 2.98 -3 1
    %truncf_7 = arith.truncf %x upward : f32 to bf16
    affine.store %truncf_7, %out_bf16[%i + 16] : memref<40xbf16>
    // expect out_bf16[16]: 1.01 -1 1.01 -1 1.01 3 -2.98 1
    %truncf_8 = arith.truncf %x toward_zero : f32 to bf16
    affine.store %truncf_8, %out_bf16[%i + 24] : memref<40xbf16>
    // expect out_bf16[24]: 1 -1 1 -1 1 2.98 -2.98 1
    %truncf_9 = arith.truncf %x to_nearest_away : f32 to bf16
    affine.store %truncf_9, %out_bf16[%i + 32] : memref<40xbf16>
    // expect out_bf16[32]: 1 -1 1 -1 1.01 3 -3 1
    gpu.return
  }
}
