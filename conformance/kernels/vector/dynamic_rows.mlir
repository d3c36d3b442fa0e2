// Run-time positions in the outer dimensions.
//
// push: index 1, index 2
// buffer v_in i16: 1..7
// buffer out_i16 i16 at 3: 7*15
gpu.module @kernels {
  gpu.func @main(%v_in: memref<6xi16>, %one: index, %two: index, %out_i16: memref<15xi16>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c9_i16 = arith.constant 9 : i16
    %v_flat = affine.vector_load %v_in[0] : memref<6xi16>, vector<6xi16>
    %v = vector.shape_cast %v_flat : vector<6xi16> to vector<3x2xi16>
    %row = vector.extract %v[%two] : vector<2xi16> from vector<3x2xi16>
    affine.vector_store %row, %out_i16[0] : memref<15xi16>, vector<2xi16>
    // expect out_i16[0]: 5 6
    %extract = vector.extract %v[%two, %one] : i16 from vector<3x2xi16>
    affine.store %extract, %out_i16[2] : memref<15xi16>
    // expect out_i16[2]: 6
    %insert = vector.insert %row, %v[%one] : vector<2xi16> into vector<3x2xi16>
    %insert_flat = vector.shape_cast %insert : vector<3x2xi16> to vector<6xi16>
    affine.vector_store %insert_flat, %out_i16[3] : memref<15xi16>, vector<6xi16>
    // expect out_i16[3]: 1 2 5 6 5 6
    %insert_1 = vector.insert %c9_i16, %v[%one, 0] : i16 into vector<3x2xi16>
    %insert_1_flat = vector.shape_cast %insert_1 : vector<3x2xi16> to vector<6xi16>
    affine.vector_store %insert_1_flat, %out_i16[9] : memref<15xi16>, vector<6xi16>
    // expect out_i16[9]: 1 2 9 4 5 6
    gpu.return
  }
}
