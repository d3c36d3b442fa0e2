// Lower lanes take the lower bits.
//
// buffer bytes_in i8: 1 -2 0 60 85 122 -64 63
// buffer out_i32 i32: 7 7
// buffer out_i64 i64: 7
// buffer out_i16 i16: 7*4
// buffer out_f32 f32: 7 7
// buffer out_i4 i4: 7*16
// buffer out_i8 i8: 7*9
// buffer out_i1 i1: 1*8
// buffer out_f16 f16: 7 7
gpu.module @kernels {
  gpu.func @main(%bytes_in: memref<8xi8>, %out_i32: memref<2xi32>, %out_i64: memref<1xi64>, %out_i16: memref<4xi16>,
                 %out_f32: memref<2xf32>, %out_i4: memref<16xi4>, %out_i8: memref<9xi8>, %out_i1: memref<8xi1>,
                 %out_f16: memref<2xf16>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %bytes = affine.vector_load %bytes_in[0] : memref<8xi8>, vector<8xi8>
    %words = vector.bitcast %bytes : vector<8xi8> to vector<2xi32>
    affine.vector_store %words, %out_i32[0] : memref<2xi32>, vector<2xi32>
    // expect out_i32[0]: 1006697985 1069578837
    %long = vector.bitcast %bytes : vector<8xi8> to vector<1xi64>
    affine.vector_store %long, %out_i64[0] : memref<1xi64>, vector<1xi64>
    // expect out_i64[0]: 4593806126415412737
    %bitcast = vector.bitcast %long : vector<1xi64> to vector<4xi16>
    affine.vector_store %bitcast, %out_i16[0] : memref<4xi16>, vector<4xi16>
    // expect out_i16[0]: -511 15360 31317 16320
    %bitcast_1 = vector.bitcast %words : vector<2xi32> to vector<2xf32>
    affine.vector_store %bitcast_1, %out_f32[0] : memref<2xf32>, vector<2xf32>
    // expect out_f32[0]: 0.007873059 1.5037333
    %nibbles = vector.bitcast %words : vector<2xi32> to vector<16xi4>
    affine.vector_store %nibbles, %out_i4[0] : memref<16xi4>, vector<16xi4>
    // expect out_i4[0]: 1 0 -2 -1 0 0 -4 3 5 5 -6 7 0 -4 -1 3
    %squares = arith.muli %nibbles, %nibbles : vector<16xi4>
    %bitcast_2 = vector.bitcast %squares : vector<16xi4> to vector<8xi8>
    affine.vector_store %bitcast_2, %out_i8[0] : memref<9xi8>, vector<8xi8>
    // expect out_i8[0]: 1 20 0 -112 -103 20 0 -111
    %zero = arith.constant dense<0> : vector<8xi8>
    %negative = arith.cmpi slt, %bytes, %zero : vector<8xi8>
    %packed = vector.bitcast %negative : vector<8xi1> to vector<1xi8>
    affine.vector_store %packed, %out_i8[8] : memref<9xi8>, vector<1xi8>
    // expect out_i8[8]: 66
    %bitcast_3 = vector.bitcast %packed : vector<1xi8> to vector<8xi1>
    affine.vector_store %bitcast_3, %out_i1[0] : memref<8xi1>, vector<8xi1>
    // expect out_i1[0]: 0 1 0*4 1 0
    %grid = vector.shape_cast %bytes : vector<8xi8> to vector<2x4xi8>
    %halves = vector.bitcast %grid : vector<2x4xi8> to vector<2x2xf16>
    %extract = vector.extract %halves[1] : vector<2xf16> from vector<2x2xf16>
    affine.vector_store %extract, %out_f16[0] : memref<2xf16>, vector<2xf16>
    // expect out_f16[0]: 51872 1.9375
    gpu.return
  }
}
