// The bits and values of the less common small floats, from their subnormals to their overflow.
//
// buffer x_in f32: -0 0.0004 -0.02 0.26 1.3 -5 7.3 15.7 29 250 -60000 inf
// buffer out_i8 i8: 1*96
// buffer out_f32 f32: 1*96
gpu.module @kernels {
  gpu.func @main(%x_in: memref<12xf32>, %out_i8: memref<96xi8>, %out_f32: memref<96xf32>)
      kernel attributes {known_block_size = array<i32: 12, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<12xf32>
    %f8E4M3 = arith.truncf %x : f32 to f8E4M3
    %f8E4M3_bits = arith.bitcast %f8E4M3 : f8E4M3 to i8
    affine.store %f8E4M3_bits, %out_i8[%i] : memref<96xi8>
    // expect out_i8[0]: 128 0 138 40 58 202 79 88 94 120 248 120
    %f8E4M3_again = arith.bitcast %f8E4M3_bits : i8 to f8E4M3
    %f8E4M3_value = arith.extf %f8E4M3_again : f8E4M3 to f32
    affine.store %f8E4M3_value, %out_f32[%i] : memref<96xf32>
    // expect out_f32[0]: -0 0 -0.01953125 0.25 1.25 -5 7.5 16 28 inf -inf inf
    %f8E3M4 = arith.truncf %x : f32 to f8E3M4
    %f8E3M4_bits = arith.bitcast %f8E3M4 : f8E3M4 to i8
    affine.store %f8E3M4_bits, %out_i8[%i + 12] : memref<96xi8>
    // expect out_i8[12]: 128 0 129 17 53 212 93 111 112 112 240 112
    %f8E3M4_again = arith.bitcast %f8E3M4_bits : i8 to f8E3M4
    %f8E3M4_value = arith.extf %f8E3M4_again : f8E3M4 to f32
    affine.store %f8E3M4_value, %out_f32[%i + 12] : memref<96xf32>
    // expect out_f32[12]: -0 0 -0.015625 0.265625 1.3125 -5 7.25 15.5 inf inf -inf inf
    %f8E5M2FNUZ = arith.truncf %x : f32 to f8E5M2FNUZ
    %f8E5M2FNUZ_bits = arith.bitcast %f8E5M2FNUZ : f8E5M2FNUZ to i8
    affine.store %f8E5M2FNUZ_bits, %out_i8[%i + 24] : memref<96xi8>
    // expect out_i8[24]: 0 19 169 56 65 201 75 80 83 96 255 128
    %f8E5M2FNUZ_again = arith.bitcast %f8E5M2FNUZ_bits : i8 to f8E5M2FNUZ
    %f8E5M2FNUZ_value = arith.extf %f8E5M2FNUZ_again : f8E5M2FNUZ to f32
    affine.store %f8E5M2FNUZ_value, %out_f32[%i + 24] : memref<96xf32>
    // expect out_f32[24]: 0 0.0004272461 -0.01953125 0.25 1.25 -5 7 16 28 256 -57344 nan
    %f8E4M3FNUZ = arith.truncf %x : f32 to f8E4M3FNUZ
    %f8E4M3FNUZ_bits = arith.bitcast %f8E4M3FNUZ : f8E4M3FNUZ to i8
    affine.store %f8E4M3FNUZ_bits, %out_i8[%i + 36] : memref<96xi8>
    // expect out_i8[36]: 0 0 146 48 66 210 87 96 102 128 128 128
    %f8E4M3FNUZ_again = arith.bitcast %f8E4M3FNUZ_bits : i8 to f8E4M3FNUZ
    %f8E4M3FNUZ_value = arith.extf %f8E4M3FNUZ_again : f8E4M3FNUZ to f32
    affine.store %f8E4M3FNUZ_value, %out_f32[%i + 36] : memref<96xf32>
    // expect out_f32[36]: 0 0 -0.01953125 0.25 1.25 -5 7.5 16 28 nan nan nan
    %f8E4M3B11FNUZ = arith.truncf %x : f32 to f8E4M3B11FNUZ
    %f8E4M3B11FNUZ_bits = arith.bitcast %f8E4M3B11FNUZ : f8E4M3B11FNUZ to i8
    affine.store %f8E4M3B11FNUZ_bits, %out_i8[%i + 48] : memref<96xi8>
    // expect out_i8[48]: 0 3 170 72 90 234 111 120 126 128 128 128
    %f8E4M3B11FNUZ_again = arith.bitcast %f8E4M3B11FNUZ_bits : i8 to f8E4M3B11FNUZ
    %f8E4M3B11FNUZ_value = arith.extf %f8E4M3B11FNUZ_again : f8E4M3B11FNUZ to f32
    affine.store %f8E4M3B11FNUZ_value, %out_f32[%i + 48] : memref<96xf32>
    // expect out_f32[48]: 0 0.00036621094 -0.01953125 0.25 1.25 -5 7.5 16 28 nan nan nan
    %f6E2M3FN = arith.truncf %x : f32 to f6E2M3FN
    %f6E2M3FN_bits = arith.bitcast %f6E2M3FN : f6E2M3FN to i6
    %f6E2M3FN_byte = arith.extui %f6E2M3FN_bits : i6 to i8
    affine.store %f6E2M3FN_byte, %out_i8[%i + 60] : memref<96xi8>
    // expect out_i8[60]: 32 0 32 2 10 58 31 31 31 31 63 31
    %f6E2M3FN_again = arith.bitcast %f6E2M3FN_bits : i6 to f6E2M3FN
    %f6E2M3FN_value = arith.extf %f6E2M3FN_again : f6E2M3FN to f32
    affine.store %f6E2M3FN_value, %out_f32[%i + 60] : memref<96xf32>
    // expect out_f32[60]: -0 0 -0 0.25 1.25 -5 7.5 7.5 7.5 7.5 -7.5 7.5
    %f6E3M2FN = arith.truncf %x : f32 to f6E3M2FN
    %f6E3M2FN_bits = arith.bitcast %f6E3M2FN : f6E3M2FN to i6
    %f6E3M2FN_byte = arith.extui %f6E3M2FN_bits : i6 to i8
    affine.store %f6E3M2FN_byte, %out_i8[%i + 72] : memref<96xi8>
    // expect out_i8[72]: 32 0 32 4 13 53 23 28 31 31 63 31
    %f6E3M2FN_again = arith.bitcast %f6E3M2FN_bits : i6 to f6E3M2FN
    %f6E3M2FN_value = arith.extf %f6E3M2FN_again : f6E3M2FN to f32
    affine.store %f6E3M2FN_value, %out_f32[%i + 72] : memref<96xf32>
    // expect out_f32[72]: -0 0 -0 0.25 1.25 -5 7 16 28 28 -28 28
    %f4E2M1FN = arith.truncf %x : f32 to f4E2M1FN
    %f4E2M1FN_bits = arith.bitcast %f4E2M1FN : f4E2M1FN to i4
    %f4E2M1FN_byte = arith.extui %f4E2M1FN_bits : i4 to i8
    affine.store %f4E2M1FN_byte, %out_i8[%i + 84] : memref<96xi8>
    // expect out_i8[84]: 8 0 8 1 3 14 7 7 7 7 15 7
    %f4E2M1FN_again = arith.bitcast %f4E2M1FN_bits : i4 to f4E2M1FN
    %f4E2M1FN_value = arith.extf %f4E2M1FN_again : f4E2M1FN to f32
    affine.store %f4E2M1FN_value, %out_f32[%i + 84] : memref<96xf32>
    // expect out_f32[84]: -0 0 -0 0.5 1.5 -4 6 6 6 6 -6 6
    gpu.return
  }
}
