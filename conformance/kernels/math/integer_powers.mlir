// `ipowi` wraps, and a negative exponent gives 0 unless the base is 1 or -1.
//
// buffer base_in i32: 2 -3 7 1 -1 -1 5 0
// buffer power_in i32: 10 5 23 -4..1
// buffer x_in f32: 2 -3 1.25 0.5 -2 -4 8 0
// buffer out_i32 i32: 7*8
// buffer out_i8 i8: 7*8
// buffer out_i64 i64: 7*8
// buffer out_f32 f32: 7*24
gpu.module @kernels {
  gpu.func @main(%base_in: memref<8xi32>, %power_in: memref<8xi32>, %x_in: memref<8xf32>, %out_i32: memref<8xi32>,
                 %out_i8: memref<8xi8>, %out_i64: memref<8xi64>, %out_f32: memref<24xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c3_i64 = arith.constant 3 : i64
    %i = gpu.global_id x
    %base = affine.load %base_in[%i] : memref<8xi32>
    %power = affine.load %power_in[%i] : memref<8xi32>
    %x = affine.load %x_in[%i] : memref<8xf32>
    %ipowi = math.ipowi %base, %power : i32
    affine.store %ipowi, %out_i32[%i] : memref<8xi32>
    // expect out_i32[0]: 1024 -243 821077879 1 -1 1 0 1
    %base8 = arith.trunci %base : i32 to i8
    %power8 = arith.trunci %power : i32 to i8
    %ipowi_1 = math.ipowi %base8, %power8 : i8
    affine.store %ipowi_1, %out_i8[%i] : memref<8xi8>
    // expect out_i8[0]: 0 13 119 1 -1 1 0 1
    %base64 = arith.extsi %base : i32 to i64
    %power64 = arith.extsi %power : i32 to i64
    %ipowi_2 = math.ipowi %base64, %power64 : i64
    affine.store %ipowi_2, %out_i64[%i] : memref<8xi64>
    // expect out_i64[0]: 1024 -243 8922003266371364727 1 -1 1 0 1
    // tolerance: 1e-4
    %fpowi = math.fpowi %x, %power : f32, i32
    affine.store %fpowi, %out_f32[%i] : memref<24xf32>
    // expect out_f32[0]: 1024 -243 169.4066 16 -0.125 0.0625 0.125 1
    %fpowi_1 = math.fpowi %x, %power8 : f32, i8
    affine.store %fpowi_1, %out_f32[%i + 8] : memref<24xf32>
    // expect out_f32[8]: 1024 -243 169.4066 16 -0.125 0.0625 0.125 1
    %fpowi_2 = math.fpowi %x, %c3_i64 : f32, i64
    affine.store %fpowi_2, %out_f32[%i + 16] : memref<24xf32>
    // expect out_f32[16]: 8 -27 1.953125 0.125 -8 -64 512 0
    gpu.return
  }
}
