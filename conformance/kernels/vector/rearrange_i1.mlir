// Operations that only move the lanes of vectors of i1.
//
// buffer a_in i1: 1 0 1 1 0 1
// buffer b_in i1: 0 0 1 0 1 1
// buffer out_i1 i1: 1*74
gpu.module @kernels {
  gpu.func @main(%a_in: memref<6xi1>, %b_in: memref<6xi1>, %out_i1: memref<74xi1>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %a = affine.vector_load %a_in[0] : memref<6xi1>, vector<6xi1>
    %b = affine.vector_load %b_in[0] : memref<6xi1>, vector<6xi1>
    %shuffle = vector.shuffle %a, %b [11, 0, 5, 6, 6, 3, 8] : vector<6xi1>, vector<6xi1>
    affine.vector_store %shuffle, %out_i1[0] : memref<74xi1>, vector<7xi1>
    // expect out_i1[0]: 1 1 1 0 0 1 1
    %zipped = vector.interleave %a, %b : vector<6xi1> -> vector<12xi1>
    affine.vector_store %zipped, %out_i1[7] : memref<74xi1>, vector<12xi1>
    // expect out_i1[7]: 1 0 0 0 1 1 1 0 0 1 1 1
    %even, %odd = vector.deinterleave %a : vector<6xi1> -> vector<3xi1>
    affine.vector_store %odd, %out_i1[19] : memref<74xi1>, vector<3xi1>
    // expect out_i1[19]: 0 1 1
    %cube = vector.shape_cast %zipped : vector<12xi1> to vector<2x3x2xi1>
    %transpose = vector.transpose %cube, [1, 2, 0] : vector<2x3x2xi1> to vector<3x2x2xi1>
    %transpose_flat = vector.shape_cast %transpose : vector<3x2x2xi1> to vector<12xi1>
    affine.vector_store %transpose_flat, %out_i1[22] : memref<74xi1>, vector<12xi1>
    // expect out_i1[22]: 1 1 0*5 1*5
    %grid = vector.shape_cast %b : vector<6xi1> to vector<3x2xi1>
    %transpose_1 = vector.transpose %grid, [1, 0] : vector<3x2xi1> to vector<2x3xi1>
    %transpose_1_flat = vector.shape_cast %transpose_1 : vector<2x3xi1> to vector<6xi1>
    affine.vector_store %transpose_1_flat, %out_i1[34] : memref<74xi1>, vector<6xi1>
    // expect out_i1[34]: 0 1 1 0 0 1
    %shuffle_1 = vector.shuffle %grid, %grid [5, 0] : vector<3x2xi1>, vector<3x2xi1>
    %shuffle_1_flat = vector.shape_cast %shuffle_1 : vector<2x2xi1> to vector<4xi1>
    affine.vector_store %shuffle_1_flat, %out_i1[40] : memref<74xi1>, vector<4xi1>
    // expect out_i1[40]: 1 1 0 0
    %interleave = vector.interleave %grid, %grid : vector<3x2xi1> -> vector<3x4xi1>
    %interleave_flat = vector.shape_cast %interleave : vector<3x4xi1> to vector<12xi1>
    affine.vector_store %interleave_flat, %out_i1[44] : memref<74xi1>, vector<12xi1>
    // expect out_i1[44]: 0*4 1 1 0 0 1*4
    %broadcast = vector.broadcast %even : vector<3xi1> to vector<2x3xi1>
    %broadcast_flat = vector.shape_cast %broadcast : vector<2x3xi1> to vector<6xi1>
    affine.vector_store %broadcast_flat, %out_i1[56] : memref<74xi1>, vector<6xi1>
    // expect out_i1[56]: 1 1 0 1 1 0
    %column = vector.shape_cast %odd : vector<3xi1> to vector<3x1xi1>
    %broadcast_1 = vector.broadcast %column : vector<3x1xi1> to vector<2x3x2xi1>
    %broadcast_1_flat = vector.shape_cast %broadcast_1 : vector<2x3x2xi1> to vector<12xi1>
    affine.vector_store %broadcast_1_flat, %out_i1[62] : memref<74xi1>, vector<12xi1>
    // expect out_i1[62]: 0 0 1*4 0 0 1*4
    gpu.return
  }
}
