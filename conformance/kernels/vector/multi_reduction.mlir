// Reductions over some dimensions.
//
// buffer v_in i32: 3 -1 4 1 -5 9 2 6 -5 3 5 8
// buffer out_i32 i32: 7*10
gpu.module @kernels {
  gpu.func @main(%v_in: memref<12xi32>, %out_i32: memref<10xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1_i32 = arith.constant 1 : i32
    %v_flat = affine.vector_load %v_in[0] : memref<12xi32>, vector<12xi32>
    %v = vector.shape_cast %v_flat : vector<12xi32> to vector<2x3x2xi32>
    %pair = arith.constant dense<[100, 200]> : vector<2xi32>
    %triple = arith.constant dense<[0, 5, 20]> : vector<3xi32>
    %square = arith.constant dense<1> : vector<2x2xi32>
    %add = vector.multi_reduction <add>, %v, %pair [0, 1] : vector<2x3x2xi32> to vector<2xi32>
    affine.vector_store %add, %out_i32[0] : memref<10xi32>, vector<2xi32>
    // expect out_i32[0]: 104 226
    %maxsi = vector.multi_reduction <maxsi>, %v, %triple [0, 2] : vector<2x3x2xi32> to vector<3xi32>
    affine.vector_store %maxsi, %out_i32[2] : memref<10xi32>, vector<3xi32>
    // expect out_i32[2]: 6 5 20
    %mul = vector.multi_reduction <mul>, %v, %square [1] : vector<2x3x2xi32> to vector<2x2xi32>
    %mul_flat = vector.shape_cast %mul : vector<2x2xi32> to vector<4xi32>
    affine.vector_store %mul_flat, %out_i32[5] : memref<10xi32>, vector<4xi32>
    // expect out_i32[5]: -60 -9 -50 144
    %xor = vector.multi_reduction <xor>, %v, %c1_i32 [0, 1, 2] : vector<2x3x2xi32> to i32
    affine.store %xor, %out_i32[9] : memref<10xi32>
    // expect out_i32[9]: -5
    gpu.return
  }
}
