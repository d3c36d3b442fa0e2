// Operations on constants alone.
//
// buffer out_i8 i8: 7*14
// buffer out_i64 i64: 7*13
// buffer out_f32 f32: 7*11
// buffer out_f16 f16: 7
// buffer out_bf16 bf16: 7
gpu.module @kernels {
  gpu.func @main(%out_i8: memref<14xi8>, %out_i64: memref<13xi64>, %out_f32: memref<11xf32>, %out_f16: memref<1xf16>,
                 %out_bf16: memref<1xbf16>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1.0078125_bf16 = arith.constant 1.0078125 : bf16
    %c1.5_bf16 = arith.constant 1.5 : bf16
    %c3_f16 = arith.constant 3.0 : f16
    %c2048_f16 = arith.constant 2048.0 : f16
    %c-7.5_f32 = arith.constant -7.5 : f32
    %c-2.75_f32 = arith.constant -2.75 : f32
    %c-2.5_f32 = arith.constant -2.5 : f32
    %c0.75_f32 = arith.constant 0.75 : f32
    %c2_f32 = arith.constant 2.0 : f32
    %c-81985529216486895_i64 = arith.constant -81985529216486895 : i64
    %c37_i64 = arith.constant 37 : i64
    %c-100_i8 = arith.constant -100 : i8
    %c-1_i8 = arith.constant -1 : i8
    %c7_i8 = arith.constant 7 : i8
    %addi = arith.addi %c-100_i8, %c7_i8 : i8
    affine.store %addi, %out_i8[0] : memref<14xi8>
    // expect out_i8[0]: -93
    %addi_1 = arith.addi %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %addi_1, %out_i64[0] : memref<13xi64>
    // expect out_i64[0]: -81985529216486858
    %muli = arith.muli %c-100_i8, %c7_i8 : i8
    affine.store %muli, %out_i8[1] : memref<14xi8>
    // expect out_i8[1]: 68
    %muli_1 = arith.muli %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %muli_1, %out_i64[1] : memref<13xi64>
    // expect out_i64[1]: -3033464581010015115
    %divsi = arith.divsi %c-100_i8, %c7_i8 : i8
    affine.store %divsi, %out_i8[2] : memref<14xi8>
    // expect out_i8[2]: -14
    %divsi_1 = arith.divsi %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %divsi_1, %out_i64[2] : memref<13xi64>
    // expect out_i64[2]: -2215825113959105
    %divui = arith.divui %c-100_i8, %c7_i8 : i8
    affine.store %divui, %out_i8[3] : memref<14xi8>
    // expect out_i8[3]: 22
    %divui_1 = arith.divui %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %divui_1, %out_i64[3] : memref<13xi64>
    // expect out_i64[3]: 496344825526839587
    %remsi = arith.remsi %c-100_i8, %c7_i8 : i8
    affine.store %remsi, %out_i8[4] : memref<14xi8>
    // expect out_i8[4]: -2
    %remsi_1 = arith.remsi %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %remsi_1, %out_i64[4] : memref<13xi64>
    // expect out_i64[4]: -10
    %remui = arith.remui %c-100_i8, %c7_i8 : i8
    affine.store %remui, %out_i8[5] : memref<14xi8>
    // expect out_i8[5]: 2
    %remui_1 = arith.remui %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %remui_1, %out_i64[5] : memref<13xi64>
    // expect out_i64[5]: 2
    %floordivsi = arith.floordivsi %c-100_i8, %c7_i8 : i8
    affine.store %floordivsi, %out_i8[6] : memref<14xi8>
    // expect out_i8[6]: -15
    %floordivsi_1 = arith.floordivsi %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %floordivsi_1, %out_i64[6] : memref<13xi64>
    // expect out_i64[6]: -2215825113959106
    %ceildivsi = arith.ceildivsi %c-100_i8, %c7_i8 : i8
    affine.store %ceildivsi, %out_i8[7] : memref<14xi8>
    // expect out_i8[7]: -14
    %ceildivsi_1 = arith.ceildivsi %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %ceildivsi_1, %out_i64[7] : memref<13xi64>
    // expect out_i64[7]: -2215825113959105
    %ceildivui = arith.ceildivui %c-100_i8, %c7_i8 : i8
    affine.store %ceildivui, %out_i8[8] : memref<14xi8>
    // expect out_i8[8]: 23
    %ceildivui_1 = arith.ceildivui %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %ceildivui_1, %out_i64[8] : memref<13xi64>
    // expect out_i64[8]: 496344825526839588
    %maxsi = arith.maxsi %c-100_i8, %c7_i8 : i8
    affine.store %maxsi, %out_i8[9] : memref<14xi8>
    // expect out_i8[9]: 7
    %maxsi_1 = arith.maxsi %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %maxsi_1, %out_i64[9] : memref<13xi64>
    // expect out_i64[9]: 37
    %minui = arith.minui %c-100_i8, %c7_i8 : i8
    affine.store %minui, %out_i8[10] : memref<14xi8>
    // expect out_i8[10]: 7
    %minui_1 = arith.minui %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %minui_1, %out_i64[10] : memref<13xi64>
    // expect out_i64[10]: 37
    %shrsi = arith.shrsi %c-100_i8, %c7_i8 : i8
    affine.store %shrsi, %out_i8[11] : memref<14xi8>
    // expect out_i8[11]: -1
    %shrsi_1 = arith.shrsi %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %shrsi_1, %out_i64[11] : memref<13xi64>
    // expect out_i64[11]: -596524
    %shrui = arith.shrui %c-100_i8, %c7_i8 : i8
    affine.store %shrui, %out_i8[12] : memref<14xi8>
    // expect out_i8[12]: 1
    %shrui_1 = arith.shrui %c-81985529216486895_i64, %c37_i64 : i64
    affine.store %shrui_1, %out_i64[12] : memref<13xi64>
    // expect out_i64[12]: 133621204
    %uitofp = arith.uitofp %c-1_i8 : i8 to f32
    affine.store %uitofp, %out_f32[0] : memref<11xf32>
    // expect out_f32[0]: 255
    %sitofp = arith.sitofp %c-1_i8 : i8 to f32
    affine.store %sitofp, %out_f32[1] : memref<11xf32>
    // expect out_f32[1]: -1
    %fptosi = arith.fptosi %c-2.75_f32 : f32 to i8
    affine.store %fptosi, %out_i8[13] : memref<14xi8>
    // expect out_i8[13]: -2
    %addf = arith.addf %c2048_f16, %c3_f16 : f16
    affine.store %addf, %out_f16[0] : memref<1xf16>
    // expect out_f16[0]: 2052
    %mulf = arith.mulf %c1.0078125_bf16, %c1.5_bf16 : bf16
    affine.store %mulf, %out_bf16[0] : memref<1xbf16>
    // expect out_bf16[0]: 1.516
    %remf = arith.remf %c-7.5_f32, %c2_f32 : f32
    affine.store %remf, %out_f32[2] : memref<11xf32>
    // expect out_f32[2]: -1.5
    %round = math.round %c-2.5_f32 : f32
    affine.store %round, %out_f32[3] : memref<11xf32>
    // expect out_f32[3]: -3
    %roundeven = math.roundeven %c-2.5_f32 : f32
    affine.store %roundeven, %out_f32[4] : memref<11xf32>
    // expect out_f32[4]: -2
    // tolerance: 1e-5
    %exp = math.exp %c0.75_f32 : f32
    affine.store %exp, %out_f32[5] : memref<11xf32>
    // expect out_f32[5]: 2.117
    %log = math.log %c0.75_f32 : f32
    affine.store %log, %out_f32[6] : memref<11xf32>
    // expect out_f32[6]: -0.2876821
    %sin = math.sin %c0.75_f32 : f32
    affine.store %sin, %out_f32[7] : memref<11xf32>
    // expect out_f32[7]: 0.6816388
    %tanh = math.tanh %c0.75_f32 : f32
    affine.store %tanh, %out_f32[8] : memref<11xf32>
    // expect out_f32[8]: 0.63514894
    %sqrt = math.sqrt %c0.75_f32 : f32
    affine.store %sqrt, %out_f32[9] : memref<11xf32>
    // expect out_f32[9]: 0.8660254
    %erf = math.erf %c0.75_f32 : f32
    affine.store %erf, %out_f32[10] : memref<11xf32>
    // expect out_f32[10]: 0.71115565
    gpu.return
  }
}
