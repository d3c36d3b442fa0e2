// Masked, gathered and compressed accesses to i8. A lane that is off touches no memory, wherever it points.
//
// buffer m i8: 10..20
// buffer sink i8: 0*24
// buffer mask_in i1: 1 0 1 1 0 0
// buffer places_in i32: 5 1000 0 2 -1000 1
// buffer out_i8 i8: 7*18
// expect sink: 0 18 0 19 0 0 16 0*4 16 18 19 0*6 16 0 18 19
gpu.module @kernels {
  gpu.func @main(%m: memref<10xi8>, %sink: memref<3x8xi8>, %mask_in: memref<6xi1>, %places_in: memref<6xi32>,
                 %out_i8: memref<18xi8>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c-1_i8 = arith.constant -1 : i8
    %mask = affine.vector_load %mask_in[0] : memref<6xi1>, vector<6xi1>
    %places = affine.vector_load %places_in[0] : memref<6xi32>, vector<6xi32>
    %rest = vector.broadcast %c-1_i8 : i8 to vector<6xi8>
    %loaded = vector.maskedload %m[%c6], %mask, %rest
        : memref<10xi8>, vector<6xi1>, vector<6xi8> into vector<6xi8>
    affine.vector_store %loaded, %out_i8[0] : memref<18xi8>, vector<6xi8>
    // expect out_i8[0]: 16 -1 18 19 -1 -1
    %gather = vector.gather %m[%c2][%places], %mask, %rest
        : memref<10xi8>, vector<6xi32>, vector<6xi1>, vector<6xi8> into vector<6xi8>
    affine.vector_store %gather, %out_i8[6] : memref<18xi8>, vector<6xi8>
    // expect out_i8[6]: 17 -1 12 14 -1 -1
    %expandload = vector.expandload %m[%c7], %mask, %rest : memref<10xi8>, vector<6xi1>, vector<6xi8> into vector<6xi8>
    affine.vector_store %expandload, %out_i8[12] : memref<18xi8>, vector<6xi8>
    // expect out_i8[12]: 17 -1 18 19 -1 -1
    vector.maskedstore %sink[%c2, %c4], %mask, %loaded : memref<3x8xi8>, vector<6xi1>, vector<6xi8>
    vector.scatter %sink[%c0, %c1][%places], %mask, %loaded
        : memref<3x8xi8>, vector<6xi32>, vector<6xi1>, vector<6xi8>
    vector.compressstore %sink[%c1, %c3], %mask, %loaded : memref<3x8xi8>, vector<6xi1>, vector<6xi8>
    gpu.return
  }
}
