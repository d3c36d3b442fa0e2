// Reading and writing parts of vectors of i8, at constant and run-time positions.
//
// push: index 1, index 4
// buffer v_in i8: 1..11
// buffer x_in i8: -9
// buffer out_i8 i8 at 4: 7*62
gpu.module @kernels {
  gpu.func @main(%v_in: memref<10xi8>, %x_in: memref<1xi8>, %one: index, %four: index, %out_i8: memref<62xi8>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %v_flat = affine.vector_load %v_in[0] : memref<10xi8>, vector<10xi8>
    %v = vector.shape_cast %v_flat : vector<10xi8> to vector<2x5xi8>
    %x = affine.load %x_in[0] : memref<1xi8>
    %extract = vector.extract %v[1, 3] : i8 from vector<2x5xi8>
    affine.store %extract, %out_i8[0] : memref<62xi8>
    // expect out_i8[0]: 9
    %extract_1 = vector.extract %v[1, %four] : i8 from vector<2x5xi8>
    affine.store %extract_1, %out_i8[1] : memref<62xi8>
    // expect out_i8[1]: 10
    %row = vector.extract %v[0] : vector<5xi8> from vector<2x5xi8>
    affine.vector_store %row, %out_i8[2] : memref<62xi8>, vector<5xi8>
    // expect out_i8[2]: 1..6
    %insert = vector.insert %x, %v[0, %four] : i8 into vector<2x5xi8>
    %insert_flat = vector.shape_cast %insert : vector<2x5xi8> to vector<10xi8>
    affine.vector_store %insert_flat, %out_i8[7] : memref<62xi8>, vector<10xi8>
    // expect out_i8[7]: 1 2 3 4 -9 6..11
    %insert_1 = vector.insert %row, %v[1] : vector<5xi8> into vector<2x5xi8>
    %insert_1_flat = vector.shape_cast %insert_1 : vector<2x5xi8> to vector<10xi8>
    affine.vector_store %insert_1_flat, %out_i8[17] : memref<62xi8>, vector<10xi8>
    // expect out_i8[17]: 1..6 1..6
    %insert_2 = vector.insert %x, %row[%one] : i8 into vector<5xi8>
    affine.vector_store %insert_2, %out_i8[27] : memref<62xi8>, vector<5xi8>
    // expect out_i8[27]: 1 -9 3 4 5
    %parts:5 = vector.to_elements %row : vector<5xi8>
    %square = vector.from_elements %parts#4, %x, %parts#0, %parts#2 : vector<2x2xi8>
    %square_flat = vector.shape_cast %square : vector<2x2xi8> to vector<4xi8>
    affine.vector_store %square_flat, %out_i8[32] : memref<62xi8>, vector<4xi8>
    // expect out_i8[32]: 5 -9 1 3
    %extract_strided_slice = vector.extract_strided_slice %v {offsets = [0, 2], sizes = [2, 3], strides = [1, 1]}
        : vector<2x5xi8> to vector<2x3xi8>
    %extract_strided_slice_flat = vector.shape_cast %extract_strided_slice : vector<2x3xi8> to vector<6xi8>
    affine.vector_store %extract_strided_slice_flat, %out_i8[36] : memref<62xi8>, vector<6xi8>
    // expect out_i8[36]: 3 4 5 8 9 10
    %insert_strided_slice = vector.insert_strided_slice %square, %v {offsets = [0, 3], strides = [1, 1]}
        : vector<2x2xi8> into vector<2x5xi8>
    %insert_strided_slice_flat = vector.shape_cast %insert_strided_slice : vector<2x5xi8> to vector<10xi8>
    affine.vector_store %insert_strided_slice_flat, %out_i8[42] : memref<62xi8>, vector<10xi8>
    // expect out_i8[42]: 1 2 3 5 -9 6 7 8 1 3
    %pair = vector.extract %square[0] : vector<2xi8> from vector<2x2xi8>
    %insert_strided_slice_1 = vector.insert_strided_slice %pair, %v {offsets = [1, 1], strides = [1]}
        : vector<2xi8> into vector<2x5xi8>
    %insert_strided_slice_1_flat = vector.shape_cast %insert_strided_slice_1 : vector<2x5xi8> to vector<10xi8>
    affine.vector_store %insert_strided_slice_1_flat, %out_i8[52] : memref<62xi8>, vector<10xi8>
    // expect out_i8[52]: 1..7 5 -9 9 10
    gpu.return
  }
}
