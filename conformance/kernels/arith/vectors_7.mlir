// Elementwise operations on vectors of 7.
//
// buffer a_in i8: -128 77 -3 127 0 55 -90
// buffer b_in i8: 3 -7 100 127 1 -56 9
// buffer x_in f16: -1.5 2 0.25 -8 3 100 0.5
// buffer out_i8 i8: 7*28
// buffer out_i1 i1: 1*7
// buffer out_i64 i64: 7*7
// buffer out_f16 f16: 7*7
// buffer out_i16 i16: 7*7
gpu.module @kernels {
  gpu.func @main(%a_in: memref<7xi8>, %b_in: memref<7xi8>, %x_in: memref<7xf16>, %out_i8: memref<28xi8>,
                 %out_i1: memref<7xi1>, %out_i64: memref<7xi64>, %out_f16: memref<7xf16>, %out_i16: memref<7xi16>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %a = affine.vector_load %a_in[0] : memref<7xi8>, vector<7xi8>
    %b = affine.vector_load %b_in[0] : memref<7xi8>, vector<7xi8>
    %x = affine.vector_load %x_in[0] : memref<7xf16>, vector<7xf16>
    %product = arith.muli %a, %b : vector<7xi8>
    affine.vector_store %product, %out_i8[0] : memref<28xi8>, vector<7xi8>
    // expect out_i8[0]: -128 -27 -44 1 0 -8 -42
    %divsi = arith.divsi %product, %b : vector<7xi8>
    affine.vector_store %divsi, %out_i8[7] : memref<28xi8>, vector<7xi8>
    // expect out_i8[7]: -42 3 0*4 -4
    %less = arith.cmpi ult, %product, %b : vector<7xi8>
    affine.vector_store %less, %out_i1[0] : memref<7xi1>, vector<7xi1>
    // expect out_i1[0]: 0 1 0 1 1 0 0
    %select = arith.select %less, %a, %b : vector<7xi1>, vector<7xi8>
    affine.vector_store %select, %out_i8[14] : memref<28xi8>, vector<7xi8>
    // expect out_i8[14]: 3 77 100 127 0 -56 9
    %first = vector.extract %less[0] : i1 from vector<7xi1>
    %select_1 = arith.select %first, %a, %b : vector<7xi8>
    affine.vector_store %select_1, %out_i8[21] : memref<28xi8>, vector<7xi8>
    // expect out_i8[21]: 3 -7 100 127 1 -56 9
    %wide = arith.extsi %product : vector<7xi8> to vector<7xi64>
    %scale = arith.constant dense<81985529216486895> : vector<7xi64>
    %muli = arith.muli %wide, %scale : vector<7xi64>
    affine.vector_store %muli, %out_i64[0] : memref<7xi64>, vector<7xi64>
    // expect out_i64[0]: 7952596333999229056 -2213609288845146165 -3607363285525423380 81985529216486895 0
    // expect +: -655884233731895160 -3443392227092449590
    %weight = arith.uitofp %a : vector<7xi8> to vector<7xf16>
    %copysign = math.copysign %weight, %x : vector<7xf16>
    affine.vector_store %copysign, %out_f16[0] : memref<7xf16>, vector<7xf16>
    // expect out_f16[0]: -128 77 253 -127 0 55 166
    %bitcast = arith.bitcast %x : vector<7xf16> to vector<7xi16>
    affine.vector_store %bitcast, %out_i16[0] : memref<7xi16>, vector<7xi16>
    // expect out_i16[0]: -16896 16384 13312 -14336 16896 22080 14336
    gpu.return
  }
}
