// Reads of f32 with padding, permutation, broadcast and masks.
//
// push: index 3 4, index 2
// buffer m f32: 1..13
// buffer out_f32 f32 at 2: 7*38
gpu.module @kernels {
  gpu.func @main(%m: memref<?x?xf32>, %two: index, %out_f32: memref<38xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c-1_f32 = arith.constant -1.0 : f32
    %transfer_read = vector.transfer_read %m[%c1, %two], %c-1_f32 : memref<?x?xf32>, vector<5xf32>
    affine.vector_store %transfer_read, %out_f32[0] : memref<38xf32>, vector<5xf32>
    // expect out_f32[0]: 7 8 -1 -1 -1
    %transfer_read_1 = vector.transfer_read %m[%two, %two], %c-1_f32 : memref<?x?xf32>, vector<2x3xf32>
    %transfer_read_1_flat = vector.shape_cast %transfer_read_1 : vector<2x3xf32> to vector<6xf32>
    affine.vector_store %transfer_read_1_flat, %out_f32[5] : memref<38xf32>, vector<6xf32>
    // expect out_f32[5]: 11 12 -1*4
    %transfer_read_2 = vector.transfer_read %m[%c1, %two], %c-1_f32 {in_bounds = [true, true]}
        : memref<?x?xf32>, vector<2x2xf32>
    %transfer_read_2_flat = vector.shape_cast %transfer_read_2 : vector<2x2xf32> to vector<4xf32>
    affine.vector_store %transfer_read_2_flat, %out_f32[11] : memref<38xf32>, vector<4xf32>
    // expect out_f32[11]: 7 8 11 12
    %transfer_read_3 = vector.transfer_read %m[%c0, %two], %c-1_f32 {permutation_map = affine_map<(i, j) -> (i)>}
        : memref<?x?xf32>, vector<4xf32>
    affine.vector_store %transfer_read_3, %out_f32[15] : memref<38xf32>, vector<4xf32>
    // expect out_f32[15]: 3 7 11 -1
    %transfer_read_4 = vector.transfer_read %m[%c1, %two], %c-1_f32 {permutation_map = affine_map<(i, j) -> (j, i)>}
        : memref<?x?xf32>, vector<3x2xf32>
    %transfer_read_4_flat = vector.shape_cast %transfer_read_4 : vector<3x2xf32> to vector<6xf32>
    affine.vector_store %transfer_read_4_flat, %out_f32[19] : memref<38xf32>, vector<6xf32>
    // expect out_f32[19]: 7 11 8 12 -1 -1
    %transfer_read_5 = vector.transfer_read %m[%c1, %two], %c-1_f32
        {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>}
        : memref<?x?xf32>, vector<3x2xf32>
    %transfer_read_5_flat = vector.shape_cast %transfer_read_5 : vector<3x2xf32> to vector<6xf32>
    affine.vector_store %transfer_read_5_flat, %out_f32[25] : memref<38xf32>, vector<6xf32>
    // expect out_f32[25]: 7 7 11 11 -1 -1
    // The mask has the order of the memref's dimensions, not the vector's.
    %mask = vector.create_mask %c1, %two : vector<2x3xi1>
    %transfer_read_6 = vector.transfer_read %m[%c0, %c1], %c-1_f32, %mask
        {permutation_map = affine_map<(i, j) -> (j, i)>}
        : memref<?x?xf32>, vector<3x2xf32>
    %transfer_read_6_flat = vector.shape_cast %transfer_read_6 : vector<3x2xf32> to vector<6xf32>
    affine.vector_store %transfer_read_6_flat, %out_f32[31] : memref<38xf32>, vector<6xf32>
    // expect out_f32[31]: 2 -1 3 -1 -1 -1
    %single = vector.transfer_read %m[%c1, %two], %c-1_f32 : memref<?x?xf32>, vector<f32>
    %extract = vector.extract %single[] : f32 from vector<f32>
    affine.store %extract, %out_f32[37] : memref<38xf32>
    // expect out_f32[37]: 7
    gpu.return
  }
}
