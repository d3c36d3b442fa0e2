// Running sums and maxima.
//
// buffer v_in i32: 1 5 3 4 2 6
// buffer out_i32 i32: 7*14
gpu.module @kernels {
  gpu.func @main(%v_in: memref<6xi32>, %out_i32: memref<14xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %v_flat = affine.vector_load %v_in[0] : memref<6xi32>, vector<6xi32>
    %v = vector.shape_cast %v_flat : vector<6xi32> to vector<2x3xi32>
    %rows = arith.constant dense<10> : vector<2xi32>
    %columns = arith.constant dense<3> : vector<3xi32>
    %sums:2 = vector.scan <add>, %v, %rows {inclusive = true, reduction_dim = 1 : i64} : vector<2x3xi32>, vector<2xi32>
    %sums_0_flat = vector.shape_cast %sums#0 : vector<2x3xi32> to vector<6xi32>
    affine.vector_store %sums_0_flat, %out_i32[0] : memref<14xi32>, vector<6xi32>
    // expect out_i32[0]: 1 6 9 4 6 12
    affine.vector_store %sums#1, %out_i32[6] : memref<14xi32>, vector<2xi32>
    // expect out_i32[6]: 9 12
    %tops:2 = vector.scan <maxsi>, %v, %columns {inclusive = false, reduction_dim = 0 : i64}
        : vector<2x3xi32>, vector<3xi32>
    %tops_0_flat = vector.shape_cast %tops#0 : vector<2x3xi32> to vector<6xi32>
    affine.vector_store %tops_0_flat, %out_i32[8] : memref<14xi32>, vector<6xi32>
    // expect out_i32[8]: 3*4 5 3
    gpu.return
  }
}
