// Writes of i8 that are clipped, permuted and masked.
//
// push: index 3 4, index 2
// buffer clipped i8: 0*12
// buffer turned i8: 0*12
// buffer masked i8: 0*12
// buffer v_in i8 at 4: 1..7
// expect clipped: 0*4 4 0 0 0 5 0 1 2
// expect turned: 0*6 1 4 0 0 2 5
// expect masked: 0*5 1 2 0 0 4 5 0
gpu.module @kernels {
  gpu.func @main(%clipped: memref<?x?xi8>, %turned: memref<3x4xi8>, %masked: memref<3x4xi8>, %two: index,
                 %v_in: memref<6xi8>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %v_flat = affine.vector_load %v_in[0] : memref<6xi8>, vector<6xi8>
    %v = vector.shape_cast %v_flat : vector<6xi8> to vector<2x3xi8>
    vector.transfer_write %v, %clipped[%two, %two] : vector<2x3xi8>, memref<?x?xi8>
    %row = vector.extract %v[1] : vector<3xi8> from vector<2x3xi8>
    vector.transfer_write %row, %clipped[%c1, %c0] {permutation_map = affine_map<(i, j) -> (i)>}
        : vector<3xi8>, memref<?x?xi8>
    vector.transfer_write %v, %turned[%c1, %two] {permutation_map = affine_map<(i, j) -> (j, i)>}
        : vector<2x3xi8>, memref<3x4xi8>
    %mask = vector.create_mask %two, %two : vector<2x3xi1>
    vector.transfer_write %v, %masked[%c1, %c1], %mask {in_bounds = [true, true]} : vector<2x3xi8>, memref<3x4xi8>
    gpu.return
  }
}
