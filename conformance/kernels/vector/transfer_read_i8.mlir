// Reads of i8 with padding, permutation, broadcast and masks.
//
// push: index 3 4, index 2
// buffer m i8: 1..13
// buffer out_i8 i8 at 2: 7*38
gpu.module @kernels {
  gpu.func @main(%m: memref<?x?xi8>, %two: index, %out_i8: memref<38xi8>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c-1_i8 = arith.constant -1 : i8
    %transfer_read = vector.transfer_read %m[%c1, %two], %c-1_i8 : memref<?x?xi8>, vector<5xi8>
    affine.vector_store %transfer_read, %out_i8[0] : memref<38xi8>, vector<5xi8>
    // expect out_i8[0]: 7 8 -1 -1 -1
    %transfer_read_1 = vector.transfer_read %m[%two, %two], %c-1_i8 : memref<?x?xi8>, vector<2x3xi8>
    %transfer_read_1_flat = vector.shape_cast %transfer_read_1 : vector<2x3xi8> to vector<6xi8>
    affine.vector_store %transfer_read_1_flat, %out_i8[5] : memref<38xi8>, vector<6xi8>
    // expect out_i8[5]: 11 12 -1*4
    %transfer_read_2 = vector.transfer_read %m[%c1, %two], %c-1_i8 {in_bounds = [true, true]}
        : memref<?x?xi8>, vector<2x2xi8>
    %transfer_read_2_flat = vector.shape_cast %transfer_read_2 : vector<2x2xi8> to vector<4xi8>
    affine.vector_store %transfer_read_2_flat, %out_i8[11] : memref<38xi8>, vector<4xi8>
    // expect out_i8[11]: 7 8 11 12
    %transfer_read_3 = vector.transfer_read %m[%c0, %two], %c-1_i8 {permutation_map = affine_map<(i, j) -> (i)>}
        : memref<?x?xi8>, vector<4xi8>
    affine.vector_store %transfer_read_3, %out_i8[15] : memref<38xi8>, vector<4xi8>
    // expect out_i8[15]: 3 7 11 -1
    %transfer_read_4 = vector.transfer_read %m[%c1, %two], %c-1_i8 {permutation_map = affine_map<(i, j) -> (j, i)>}
        : memref<?x?xi8>, vector<3x2xi8>
    %transfer_read_4_flat = vector.shape_cast %transfer_read_4 : vector<3x2xi8> to vector<6xi8>
    affine.vector_store %transfer_read_4_flat, %out_i8[19] : memref<38xi8>, vector<6xi8>
    // expect out_i8[19]: 7 11 8 12 -1 -1
    %transfer_read_5 = vector.transfer_read %m[%c1, %two], %c-1_i8
        {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>}
        : memref<?x?xi8>, vector<3x2xi8>
    %transfer_read_5_flat = vector.shape_cast %transfer_read_5 : vector<3x2xi8> to vector<6xi8>
    affine.vector_store %transfer_read_5_flat, %out_i8[25] : memref<38xi8>, vector<6xi8>
    // expect out_i8[25]: 7 7 11 11 -1 -1
    // The mask has the order of the memref's dimensions, not the vector's.
    %mask = vector.create_mask %c1, %two : vector<2x3xi1>
    %transfer_read_6 = vector.transfer_read %m[%c0, %c1], %c-1_i8, %mask
        {permutation_map = affine_map<(i, j) -> (j, i)>}
        : memref<?x?xi8>, vector<3x2xi8>
    %transfer_read_6_flat = vector.shape_cast %transfer_read_6 : vector<3x2xi8> to vector<6xi8>
    affine.vector_store %transfer_read_6_flat, %out_i8[31] : memref<38xi8>, vector<6xi8>
    // expect out_i8[31]: 2 -1 3 -1 -1 -1
    %single = vector.transfer_read %m[%c1, %two], %c-1_i8 : memref<?x?xi8>, vector<i8>
    %extract = vector.extract %single[] : i8 from vector<i8>
    affine.store %extract, %out_i8[37] : memref<38xi8>
    // expect out_i8[37]: 7
    gpu.return
  }
}
