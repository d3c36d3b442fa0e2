// Loads, stores and gathers of rank 2.
//
// push: index 1
// buffer m i16: 0..20
// buffer out_i16 i16 at 2: 7*12
// expect m: 0..10 7 8 9 13 14 12 13 14 18 19
gpu.module @kernels {
  gpu.func @main(%m: memref<4x5xi16>, %one: index, %out_i16: memref<12xi16>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %tile = vector.load %m[%one, %c2] : memref<4x5xi16>, vector<2x3xi16>
    %tile_flat = vector.shape_cast %tile : vector<2x3xi16> to vector<6xi16>
    affine.vector_store %tile_flat, %out_i16[0] : memref<12xi16>, vector<6xi16>
    // expect out_i16[0]: 7 8 9 12 13 14
    %places = arith.constant dense<[[0, 2, 1], [3, 3, 0]]> : vector<2x3xindex>
    %mask = vector.constant_mask [2, 2] : vector<2x3xi1>
    %gather = vector.gather %m[%c3, %one][%places], %mask, %tile
        : memref<4x5xi16>, vector<2x3xindex>, vector<2x3xi1>, vector<2x3xi16> into vector<2x3xi16>
    %gather_flat = vector.shape_cast %gather : vector<2x3xi16> to vector<6xi16>
    affine.vector_store %gather_flat, %out_i16[6] : memref<12xi16>, vector<6xi16>
    // expect out_i16[6]: 16 18 9 19 19 14
    vector.store %tile, %m[%c2, %c0] : memref<4x5xi16>, vector<2x3xi16>
    gpu.return
  }
}
