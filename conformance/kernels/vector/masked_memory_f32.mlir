// Masked, gathered and compressed accesses to f32. A lane that is off touches no memory, wherever it points.
//
// buffer m f32: 10..20
// buffer sink f32: 0*24
// buffer mask_in i1: 1 0 1 1 0 0
// buffer places_in i32: 5 1000 0 2 -1000 1
// buffer out_f32 f32: 7*18
// expect sink: 0 18 0 19 0 0 16 0*4 16 18 19 0*6 16 0 18 19
gpu.module @kernels {
  gpu.func @main(%m: memref<10xf32>, %sink: memref<3x8xf32>, %mask_in: memref<6xi1>, %places_in: memref<6xi32>,
                 %out_f32: memref<18xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c-1_f32 = arith.constant -1.0 : f32
    %mask = affine.vector_load %mask_in[0] : memref<6xi1>, vector<6xi1>
    %places = affine.vector_load %places_in[0] : memref<6xi32>, vector<6xi32>
    %rest = vector.broadcast %c-1_f32 : f32 to vector<6xf32>
    %loaded = vector.maskedload %m[%c6], %mask, %rest
        : memref<10xf32>, vector<6xi1>, vector<6xf32> into vector<6xf32>
    affine.vector_store %loaded, %out_f32[0] : memref<18xf32>, vector<6xf32>
    // expect out_f32[0]: 16 -1 18 19 -1 -1
    %gather = vector.gather %m[%c2][%places], %mask, %rest
        : memref<10xf32>, vector<6xi32>, vector<6xi1>, vector<6xf32> into vector<6xf32>
    affine.vector_store %gather, %out_f32[6] : memref<18xf32>, vector<6xf32>
    // expect out_f32[6]: 17 -1 12 14 -1 -1
    %expandload = vector.expandload %m[%c7], %mask, %rest
        : memref<10xf32>, vector<6xi1>, vector<6xf32> into vector<6xf32>
    affine.vector_store %expandload, %out_f32[12] : memref<18xf32>, vector<6xf32>
    // expect out_f32[12]: 17 -1 18 19 -1 -1
    vector.maskedstore %sink[%c2, %c4], %mask, %loaded : memref<3x8xf32>, vector<6xi1>, vector<6xf32>
    vector.scatter %sink[%c0, %c1][%places], %mask, %loaded
        : memref<3x8xf32>, vector<6xi32>, vector<6xi1>, vector<6xf32>
    vector.compressstore %sink[%c1, %c3], %mask, %loaded : memref<3x8xf32>, vector<6xi1>, vector<6xf32>
    gpu.return
  }
}
