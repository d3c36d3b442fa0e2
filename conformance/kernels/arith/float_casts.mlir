// Conversions between floats and integers at their ties and limits.
//
// buffer x_in f32: 1.0004883 1.0014648 1.0039062 1.0117188 65519 65520 nan -inf
// buffer big_in f32: 0.99 3e9 4.294967e9 2.1474836e9 1e18 9.2e18 16777216 4.2949673e9
// buffer n_in i64: 0 -1 -9223372036854775808 9223372036854775807 1099511693312 1099511693313 1099511824384 -4294967296
// buffer out_f16 f16: 7*16
// buffer out_bf16 bf16: 7*8
// buffer out_f32 f32: 7*40
// buffer out_i32 i32: 7*8
// buffer out_i64 i64: 7*16
gpu.module @kernels {
  gpu.func @main(%x_in: memref<8xf32>, %big_in: memref<8xf32>, %n_in: memref<8xi64>, %out_f16: memref<16xf16>,
                 %out_bf16: memref<8xbf16>, %out_f32: memref<40xf32>, %out_i32: memref<8xi32>,
                 %out_i64: memref<16xi64>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xf32>
    %big = affine.load %big_in[%i] : memref<8xf32>
    %n = affine.load %n_in[%i] : memref<8xi64>
    %half = arith.truncf %x : f32 to f16
    affine.store %half, %out_f16[%i] : memref<16xf16>
    // expect out_f16[0]: 1 1.002 1.004 1.012 65504 inf nan -inf
    %brain = arith.truncf %x : f32 to bf16
    affine.store %brain, %out_bf16[%i] : memref<8xbf16>
    // expect out_bf16[0]: 1 1 1 1.016 65536 65536 nan -inf
    %extf = arith.extf %half : f16 to f32
    affine.store %extf, %out_f32[%i] : memref<40xf32>
    // expect out_f32[0]: 1 1.0019531 1.0039062 1.0117188 65504 inf nan -inf
    %extf_1 = arith.extf %brain : bf16 to f32
    affine.store %extf_1, %out_f32[%i + 8] : memref<40xf32>
    // expect out_f32[8]: 1 1 1 1.015625 65536 65536 nan -inf
    %bitcast = arith.bitcast %big : f32 to i32
    affine.store %bitcast, %out_i32[%i] : memref<8xi32>
    // expect out_i32[0]: 1065185444 1328730206 1333788671 1325400064 1566444395 1593793007 1266679808 1333788672
    %fptoui = arith.fptoui %big : f32 to i64
    affine.store %fptoui, %out_i64[%i] : memref<16xi64>
    // expect out_i64[0]: 0 3000000000 4294967040 2147483648 999999984306749440 9200000267938955264 16777216 4294967296
    %negative = arith.negf %big : f32
    %fptosi = arith.fptosi %negative : f32 to i64
    affine.store %fptosi, %out_i64[%i + 8] : memref<16xi64>
    // expect out_i64[8]: 0 -3000000000 -4294967040 -2147483648 -999999984306749440 -9200000267938955264 -16777216
    // expect +: -4294967296
    %sitofp = arith.sitofp %n : i64 to f32
    affine.store %sitofp, %out_f32[%i + 16] : memref<40xf32>
    // expect out_f32[16]: 0 -1 -9.223372e18 9.223372e18 1.0995116e12 1.0995118e12 1.0995119e12 -4.2949673e9
    %uitofp = arith.uitofp %n : i64 to f32
    affine.store %uitofp, %out_f32[%i + 24] : memref<40xf32>
    // expect out_f32[24]: 0 1.8446744e19 9.223372e18 9.223372e18 1.0995116e12 1.0995118e12 1.0995119e12 1.8446744e19
    %byte = arith.trunci %n : i64 to i8
    %uitofp_1 = arith.uitofp %byte : i8 to f32
    affine.store %uitofp_1, %out_f32[%i + 32] : memref<40xf32>
    // expect out_f32[32]: 0 255 0 255 0 1 0 0
    %sitofp_1 = arith.sitofp %byte : i8 to f16
    affine.store %sitofp_1, %out_f16[%i + 8] : memref<16xf16>
    // expect out_f16[8]: 0 -1 0 -1 0 1 0 0
    gpu.return
  }
}
