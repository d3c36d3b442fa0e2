// One buffer of bytes, seen as other types.
//
// push: index 8
// buffer bytes i8: 1..33
// buffer out_i32 i32 at 2: 7
// buffer out_i16 i16: 7
// buffer out_i64 i64: 7
// buffer out_i8 i8: 7
// expect bytes: 1..21 0 0 -64 63 25..33
gpu.module @kernels {
  gpu.func @main(%bytes: memref<32xi8>, %shift: index, %out_i32: memref<1xi32>, %out_i16: memref<1xi16>,
                 %out_i64: memref<1xi64>, %out_i8: memref<1xi8>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c16 = arith.constant 16 : index
    %c22 = arith.constant 22 : index
    %c1.5_f32 = arith.constant 1.5 : f32
    %words = memref.view %bytes[%shift][] : memref<32xi8> to memref<2x2xi32>
    %load = memref.load %words[%c0, %c1] : memref<2x2xi32>
    affine.store %load, %out_i32[0] : memref<1xi32>
    // expect out_i32[0]: 269422093
    %halves = memref.view %bytes[%c2][%c3] : memref<32xi8> to memref<?xi16>
    %load_1 = memref.load %halves[%c2] : memref<?xi16>
    affine.store %load_1, %out_i16[0] : memref<1xi16>
    // expect out_i16[0]: 2055
    %longs = memref.view %bytes[%c16][] : memref<32xi8> to memref<2xi64>
    %load_2 = memref.load %longs[%c1] : memref<2xi64>
    affine.store %load_2, %out_i64[0] : memref<1xi64>
    // expect out_i64[0]: 2314601843866147353
    %floats = memref.view %bytes[%c16][] : memref<32xi8> to memref<2xf32>
    memref.store %c1.5_f32, %floats[%c1] : memref<2xf32>
    %load_3 = memref.load %bytes[%c22] : memref<32xi8>
    affine.store %load_3, %out_i8[0] : memref<1xi8>
    // expect out_i8[0]: -64
    gpu.return
  }
}
