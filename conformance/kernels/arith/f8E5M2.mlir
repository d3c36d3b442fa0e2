// Arithmetic on f8E5M2 rounds to nearest even after each operation.
//
// buffer a_in f8E5M2: 1 1.25 -3 0.0625 14 -0.4375 6 0.016
// buffer b_in f8E5M2: 0.125 1.25 0.3125 0.125 7 5 -0.875 0.25
// buffer n_in i32: 0 9 11 -13 17 19 100 -300
// buffer out_f8E5M2 f8E5M2: 7*48
// buffer out_i1 i1: 1*8
// buffer out_f16 f16: 7*8
// buffer out_i32 i32: 7*8
// buffer out_i8 i8: 7*8
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xf8E5M2>, %b_in: memref<8xf8E5M2>, %n_in: memref<8xi32>,
                 %out_f8E5M2: memref<48xf8E5M2>, %out_i1: memref<8xi1>, %out_f16: memref<8xf16>,
                 %out_i32: memref<8xi32>, %out_i8: memref<8xi8>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xf8E5M2>
    %b = affine.load %b_in[%i] : memref<8xf8E5M2>
    %n = affine.load %n_in[%i] : memref<8xi32>
    %sum = arith.addf %a, %b : f8E5M2
    affine.store %sum, %out_f8E5M2[%i] : memref<48xf8E5M2>
    // expect out_f8E5M2[0]: 1 2.5 -2.5 0.1875 20 5 5 0.25
    %subf = arith.subf %sum, %b : f8E5M2
    affine.store %subf, %out_f8E5M2[%i + 8] : memref<48xf8E5M2>
    // expect out_f8E5M2[8]: 0.875 1.25 -3 0.0625 12 0 6 0
    %mulf = arith.mulf %a, %b : f8E5M2
    affine.store %mulf, %out_f8E5M2[%i + 16] : memref<48xf8E5M2>
    // expect out_f8E5M2[16]: 0.125 1.5 -1 0.008 96 -2 -5 0.004
    %negf = arith.negf %a : f8E5M2
    affine.store %negf, %out_f8E5M2[%i + 24] : memref<48xf8E5M2>
    // expect out_f8E5M2[24]: -1 -1.25 3 -0.0625 -14 0.4375 -6 -0.016
    %maximumf = arith.maximumf %a, %b : f8E5M2
    affine.store %maximumf, %out_f8E5M2[%i + 32] : memref<48xf8E5M2>
    // expect out_f8E5M2[32]: 1 1.25 0.3125 0.125 14 5 6 0.25
    %sitofp = arith.sitofp %n : i32 to f8E5M2
    affine.store %sitofp, %out_f8E5M2[%i + 40] : memref<48xf8E5M2>
    // expect out_f8E5M2[40]: 0 8 12 -12 16 20 96 -320
    %olt = arith.cmpf olt, %a, %b : f8E5M2
    affine.store %olt, %out_i1[%i] : memref<8xi1>
    // expect out_i1[0]: 0 0 1 1 0 1 0 1
    %extf = arith.extf %sum : f8E5M2 to f16
    affine.store %extf, %out_f16[%i] : memref<8xf16>
    // expect out_f16[0]: 1 2.5 -2.5 0.1875 20 5 5 0.25
    %fptosi = arith.fptosi %a : f8E5M2 to i32
    affine.store %fptosi, %out_i32[%i] : memref<8xi32>
    // expect out_i32[0]: 1 1 -3 0 14 0 6 0
    %bitcast = arith.bitcast %sum : f8E5M2 to i8
    affine.store %bitcast, %out_i8[%i] : memref<8xi8>
    // expect out_i8[0]: 60 65 -63 50 77 69 69 52
    gpu.return
  }
}
