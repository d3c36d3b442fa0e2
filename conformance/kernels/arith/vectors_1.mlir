// Elementwise operations on vectors of 1.
//
// buffer a_in i8: -128
// buffer b_in i8: 3
// buffer x_in f16: -1.5
// buffer out_i8 i8: 7*4
// buffer out_i1 i1: 1
// buffer out_i64 i64: 7
// buffer out_f16 f16: 7
// buffer out_i16 i16: 7
gpu.module @kernels {
  gpu.func @main(%a_in: memref<1xi8>, %b_in: memref<1xi8>, %x_in: memref<1xf16>, %out_i8: memref<4xi8>,
                 %out_i1: memref<1xi1>, %out_i64: memref<1xi64>, %out_f16: memref<1xf16>, %out_i16: memref<1xi16>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %a = affine.vector_load %a_in[0] : memref<1xi8>, vector<1xi8>
    %b = affine.vector_load %b_in[0] : memref<1xi8>, vector<1xi8>
    %x = affine.vector_load %x_in[0] : memref<1xf16>, vector<1xf16>
    %product = arith.muli %a, %b : vector<1xi8>
    affine.vector_store %product, %out_i8[0] : memref<4xi8>, vector<1xi8>
    // expect out_i8[0]: -128
    %divsi = arith.divsi %product, %b : vector<1xi8>
    affine.vector_store %divsi, %out_i8[1] : memref<4xi8>, vector<1xi8>
    // expect out_i8[1]: -42
    %less = arith.cmpi ult, %product, %b : vector<1xi8>
    affine.vector_store %less, %out_i1[0] : memref<1xi1>, vector<1xi1>
    // expect out_i1[0]: 0
    %select = arith.select %less, %a, %b : vector<1xi1>, vector<1xi8>
    affine.vector_store %select, %out_i8[2] : memref<4xi8>, vector<1xi8>
    // expect out_i8[2]: 3
    %first = vector.extract %less[0] : i1 from vector<1xi1>
    %select_1 = arith.select %first, %a, %b : vector<1xi8>
    affine.vector_store %select_1, %out_i8[3] : memref<4xi8>, vector<1xi8>
    // expect out_i8[3]: 3
    %wide = arith.extsi %product : vector<1xi8> to vector<1xi64>
    %scale = arith.constant dense<81985529216486895> : vector<1xi64>
    %muli = arith.muli %wide, %scale : vector<1xi64>
    affine.vector_store %muli, %out_i64[0] : memref<1xi64>, vector<1xi64>
    // expect out_i64[0]: 7952596333999229056
    %weight = arith.uitofp %a : vector<1xi8> to vector<1xf16>
    %copysign = math.copysign %weight, %x : vector<1xf16>
    affine.vector_store %copysign, %out_f16[0] : memref<1xf16>, vector<1xf16>
    // expect out_f16[0]: -128
    %bitcast = arith.bitcast %x : vector<1xf16> to vector<1xi16>
    affine.vector_store %bitcast, %out_i16[0] : memref<1xi16>, vector<1xi16>
    // expect out_i16[0]: -16896
    gpu.return
  }
}
