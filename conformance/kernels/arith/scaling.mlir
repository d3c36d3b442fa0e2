// Microscaling: only the exponent of a scale counts.
//
// buffer x_in f32: 1 -3 5.5 100 0.7 2
// buffer s_in f32: 1 0.5 3.9 32 0.25 nan
// buffer out_i8 i8: 1*6
// buffer out_f32 f32: 1*6
// buffer out_bf16 bf16: 1*6
gpu.module @kernels {
  gpu.func @main(%x_in: memref<6xf32>, %s_in: memref<6xf32>, %out_i8: memref<6xi8>, %out_f32: memref<6xf32>,
                 %out_bf16: memref<6xbf16>)
      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<6xf32>
    %s = affine.load %s_in[%i] : memref<6xf32>
    %scale = arith.truncf %s : f32 to f8E8M0FNU
    %scale_bits = arith.bitcast %scale : f8E8M0FNU to i8
    affine.store %scale_bits, %out_i8[%i] : memref<6xi8>
    // expect out_i8[0]: 127 126 128 132 125 255
    %small = arith.scaling_truncf %x, %scale : f32, f8E8M0FNU to f4E2M1FN
    %levels = arith.extf %small : f4E2M1FN to f32
    affine.store %levels, %out_f32[%i] : memref<6xf32>
    // expect out_f32[0]: 1 -6 3 3 3 _
    %back = arith.scaling_extf %small, %s : f4E2M1FN, f32 to bf16
    affine.store %back, %out_bf16[%i] : memref<6xbf16>
    // expect out_bf16[0]: 1 -3 6 96 0.75 nan
    gpu.return
  }
}
