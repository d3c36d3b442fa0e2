// Operations that only move the lanes of vectors of i32.
//
// buffer a_in i32: 0..6
// buffer b_in i32: 6..12
// buffer out_i32 i32: 7*74
gpu.module @kernels {
  gpu.func @main(%a_in: memref<6xi32>, %b_in: memref<6xi32>, %out_i32: memref<74xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %a = affine.vector_load %a_in[0] : memref<6xi32>, vector<6xi32>
    %b = affine.vector_load %b_in[0] : memref<6xi32>, vector<6xi32>
    %shuffle = vector.shuffle %a, %b [11, 0, 5, 6, 6, 3, 8] : vector<6xi32>, vector<6xi32>
    affine.vector_store %shuffle, %out_i32[0] : memref<74xi32>, vector<7xi32>
    // expect out_i32[0]: 11 0 5 6 6 3 8
    %zipped = vector.interleave %a, %b : vector<6xi32> -> vector<12xi32>
    affine.vector_store %zipped, %out_i32[7] : memref<74xi32>, vector<12xi32>
    // expect out_i32[7]: 0 6 1 7 2 8 3 9 4 10 5 11
    %even, %odd = vector.deinterleave %a : vector<6xi32> -> vector<3xi32>
    affine.vector_store %odd, %out_i32[19] : memref<74xi32>, vector<3xi32>
    // expect out_i32[19]: 1 3 5
    %cube = vector.shape_cast %zipped : vector<12xi32> to vector<2x3x2xi32>
    %transpose = vector.transpose %cube, [1, 2, 0] : vector<2x3x2xi32> to vector<3x2x2xi32>
    %transpose_flat = vector.shape_cast %transpose : vector<3x2x2xi32> to vector<12xi32>
    affine.vector_store %transpose_flat, %out_i32[22] : memref<74xi32>, vector<12xi32>
    // expect out_i32[22]: 0 3 6 9 1 4 7 10 2 5 8 11
    %grid = vector.shape_cast %b : vector<6xi32> to vector<3x2xi32>
    %transpose_1 = vector.transpose %grid, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
    %transpose_1_flat = vector.shape_cast %transpose_1 : vector<2x3xi32> to vector<6xi32>
    affine.vector_store %transpose_1_flat, %out_i32[34] : memref<74xi32>, vector<6xi32>
    // expect out_i32[34]: 6 8 10 7 9 11
    %shuffle_1 = vector.shuffle %grid, %grid [5, 0] : vector<3x2xi32>, vector<3x2xi32>
    %shuffle_1_flat = vector.shape_cast %shuffle_1 : vector<2x2xi32> to vector<4xi32>
    affine.vector_store %shuffle_1_flat, %out_i32[40] : memref<74xi32>, vector<4xi32>
    // expect out_i32[40]: 10 11 6 7
    %interleave = vector.interleave %grid, %grid : vector<3x2xi32> -> vector<3x4xi32>
    %interleave_flat = vector.shape_cast %interleave : vector<3x4xi32> to vector<12xi32>
    affine.vector_store %interleave_flat, %out_i32[44] : memref<74xi32>, vector<12xi32>
    // expect out_i32[44]: 6 6 7 7 8 8 9 9 10 10 11 11
    %broadcast = vector.broadcast %even : vector<3xi32> to vector<2x3xi32>
    %broadcast_flat = vector.shape_cast %broadcast : vector<2x3xi32> to vector<6xi32>
    affine.vector_store %broadcast_flat, %out_i32[56] : memref<74xi32>, vector<6xi32>
    // expect out_i32[56]: 0 2 4 0 2 4
    %column = vector.shape_cast %odd : vector<3xi32> to vector<3x1xi32>
    %broadcast_1 = vector.broadcast %column : vector<3x1xi32> to vector<2x3x2xi32>
    %broadcast_1_flat = vector.shape_cast %broadcast_1 : vector<2x3x2xi32> to vector<12xi32>
    affine.vector_store %broadcast_1_flat, %out_i32[62] : memref<74xi32>, vector<12xi32>
    // expect out_i32[62]: 1 1 3 3 5 5 1 1 3 3 5 5
    gpu.return
  }
}
