// Constants, `step`, masks, and vectors of rank 0.
//
// push: index 2, index -1
// buffer out_i16 i16 at 2: 7*6
// buffer out_i1 i1: 1*22
// buffer out_bf16 bf16: 7*5
// buffer out_index index: 7*7
gpu.module @kernels {
  gpu.func @main(%two: index, %below: index, %out_i16: memref<6xi16>, %out_i1: memref<22xi1>,
                 %out_bf16: memref<5xbf16>, %out_index: memref<7xindex>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c9 = arith.constant 9 : index
    %constant = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : vector<2x3xi16>
    %constant_flat = vector.shape_cast %constant : vector<2x3xi16> to vector<6xi16>
    affine.vector_store %constant_flat, %out_i16[0] : memref<6xi16>, vector<6xi16>
    // expect out_i16[0]: 1 -2 3 4 5 -6
    %constant_1 = arith.constant dense<[true, false, true]> : vector<3xi1>
    affine.vector_store %constant_1, %out_i1[0] : memref<22xi1>, vector<3xi1>
    // expect out_i1[0]: 1 0 1
    %constant_2 = arith.constant dense<0.1> : vector<5xbf16>
    affine.vector_store %constant_2, %out_bf16[0] : memref<5xbf16>, vector<5xbf16>
    // expect out_bf16[0]: 0.1*5
    %step = vector.step : vector<6xindex>
    affine.vector_store %step, %out_index[0] : memref<7xindex>, vector<6xindex>
    // expect out_index[0]: 0..6
    %constant_mask = vector.constant_mask [2, 1] : vector<3x2xi1>
    %constant_mask_flat = vector.shape_cast %constant_mask : vector<3x2xi1> to vector<6xi1>
    affine.vector_store %constant_mask_flat, %out_i1[3] : memref<22xi1>, vector<6xi1>
    // expect out_i1[3]: 1 0 1 0 0 0
    %create_mask = vector.create_mask %two : vector<5xi1>
    affine.vector_store %create_mask, %out_i1[9] : memref<22xi1>, vector<5xi1>
    // expect out_i1[9]: 1 1 0 0 0
    %create_mask_1 = vector.create_mask %below : vector<2xi1>
    affine.vector_store %create_mask_1, %out_i1[14] : memref<22xi1>, vector<2xi1>
    // expect out_i1[14]: 0 0
    %create_mask_2 = vector.create_mask %c9, %two : vector<2x3xi1>
    %create_mask_2_flat = vector.shape_cast %create_mask_2 : vector<2x3xi1> to vector<6xi1>
    affine.vector_store %create_mask_2_flat, %out_i1[16] : memref<22xi1>, vector<6xi1>
    // expect out_i1[16]: 1 1 0 1 1 0
    %single = vector.broadcast %two : index to vector<index>
    %doubled = arith.addi %single, %single : vector<index>
    %extract = vector.extract %doubled[] : index from vector<index>
    affine.store %extract, %out_index[6] : memref<7xindex>
    // expect out_index[6]: 4
    gpu.return
  }
}
