// Indices and `leadDimension` count the memref's vectors. The right half of one buffer goes transposed to another.
//
// classes: extended
// buffer from f16: 0..128
// buffer to f16: 0*64
// expect to: 8 24 40 56 72 88 104 120 9 25 41 57 73 89 105 121
// expect +: 10 26 42 58 74 90 106 122 11 27 43 59 75 91 107 123
// expect +: 12 28 44 60 76 92 108 124 13 29 45 61 77 93 109 125
// expect +: 14 30 46 62 78 94 110 126 15 31 47 63 79 95 111 127
!c = !gpu.mma_matrix<8x8xf16, "COp">
gpu.module @kernels {
  gpu.func @main(%from: memref<8x4xvector<4xf16>>, %to: memref<8x2xvector<4xf16>>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %m = gpu.subgroup_mma_load_matrix %from[%c0, %c2] {leadDimension = 4 : index} : memref<8x4xvector<4xf16>> -> !c
    gpu.subgroup_mma_store_matrix %m, %to[%c0, %c0] {leadDimension = 2 : index, transpose}
        : !c, memref<8x2xvector<4xf16>>
    gpu.return
  }
}
