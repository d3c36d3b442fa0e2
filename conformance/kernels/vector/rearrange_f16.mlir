// Operations that only move the lanes of vectors of f16.
//
// buffer a_in f16: 0..6
// buffer b_in f16: 6..12
// buffer out_f16 f16: 7*74
gpu.module @kernels {
  gpu.func @main(%a_in: memref<6xf16>, %b_in: memref<6xf16>, %out_f16: memref<74xf16>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %a = affine.vector_load %a_in[0] : memref<6xf16>, vector<6xf16>
    %b = affine.vector_load %b_in[0] : memref<6xf16>, vector<6xf16>
    %shuffle = vector.shuffle %a, %b [11, 0, 5, 6, 6, 3, 8] : vector<6xf16>, vector<6xf16>
    affine.vector_store %shuffle, %out_f16[0] : memref<74xf16>, vector<7xf16>
    // expect out_f16[0]: 11 0 5 6 6 3 8
    %zipped = vector.interleave %a, %b : vector<6xf16> -> vector<12xf16>
    affine.vector_store %zipped, %out_f16[7] : memref<74xf16>, vector<12xf16>
    // expect out_f16[7]: 0 6 1 7 2 8 3 9 4 10 5 11
    %even, %odd = vector.deinterleave %a : vector<6xf16> -> vector<3xf16>
    affine.vector_store %odd, %out_f16[19] : memref<74xf16>, vector<3xf16>
    // expect out_f16[19]: 1 3 5
    %cube = vector.shape_cast %zipped : vector<12xf16> to vector<2x3x2xf16>
    %transpose = vector.transpose %cube, [1, 2, 0] : vector<2x3x2xf16> to vector<3x2x2xf16>
    %transpose_flat = vector.shape_cast %transpose : vector<3x2x2xf16> to vector<12xf16>
    affine.vector_store %transpose_flat, %out_f16[22] : memref<74xf16>, vector<12xf16>
    // expect out_f16[22]: 0 3 6 9 1 4 7 10 2 5 8 11
    %grid = vector.shape_cast %b : vector<6xf16> to vector<3x2xf16>
    %transpose_1 = vector.transpose %grid, [1, 0] : vector<3x2xf16> to vector<2x3xf16>
    %transpose_1_flat = vector.shape_cast %transpose_1 : vector<2x3xf16> to vector<6xf16>
    affine.vector_store %transpose_1_flat, %out_f16[34] : memref<74xf16>, vector<6xf16>
    // expect out_f16[34]: 6 8 10 7 9 11
    %shuffle_1 = vector.shuffle %grid, %grid [5, 0] : vector<3x2xf16>, vector<3x2xf16>
    %shuffle_1_flat = vector.shape_cast %shuffle_1 : vector<2x2xf16> to vector<4xf16>
    affine.vector_store %shuffle_1_flat, %out_f16[40] : memref<74xf16>, vector<4xf16>
    // expect out_f16[40]: 10 11 6 7
    %interleave = vector.interleave %grid, %grid : vector<3x2xf16> -> vector<3x4xf16>
    %interleave_flat = vector.shape_cast %interleave : vector<3x4xf16> to vector<12xf16>
    affine.vector_store %interleave_flat, %out_f16[44] : memref<74xf16>, vector<12xf16>
    // expect out_f16[44]: 6 6 7 7 8 8 9 9 10 10 11 11
    %broadcast = vector.broadcast %even : vector<3xf16> to vector<2x3xf16>
    %broadcast_flat = vector.shape_cast %broadcast : vector<2x3xf16> to vector<6xf16>
    affine.vector_store %broadcast_flat, %out_f16[56] : memref<74xf16>, vector<6xf16>
    // expect out_f16[56]: 0 2 4 0 2 4
    %column = vector.shape_cast %odd : vector<3xf16> to vector<3x1xf16>
    %broadcast_1 = vector.broadcast %column : vector<3x1xf16> to vector<2x3x2xf16>
    %broadcast_1_flat = vector.shape_cast %broadcast_1 : vector<2x3x2xf16> to vector<12xf16>
    affine.vector_store %broadcast_1_flat, %out_f16[62] : memref<74xf16>, vector<12xf16>
    // expect out_f16[62]: 1 1 3 3 5 5 1 1 3 3 5 5
    gpu.return
  }
}
