// Look-up tables as tensors.
//
// buffer k_in index: 2 0 1
// buffer out_f32 f32: 7 7 7
// buffer out_i8 i8: 7 7 7
// buffer out_i1 i1: 1 1 1
// buffer out_i64 i64: 7 7 7
// buffer out_i32 i32: 7 7 7
gpu.module @kernels {
  gpu.func @main(%k_in: memref<3xindex>, %out_f32: memref<3xf32>, %out_i8: memref<3xi8>, %out_i1: memref<3xi1>,
                 %out_i64: memref<3xi64>, %out_i32: memref<3xi32>)
      kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %c1 = arith.constant 1 : index
    %i = gpu.global_id x
    %k = affine.load %k_in[%i] : memref<3xindex>
    %grid = arith.constant dense<[[1.5, 2.5, 3.5], [-1.0, -2.0, -3.0]]> : tensor<2x3xf32>
    %extract = tensor.extract %grid[%c1, %k] : tensor<2x3xf32>
    affine.store %extract, %out_f32[%i] : memref<3xf32>
    // expect out_f32[0]: -3 -1 -2
    %bytes = arith.constant dense<[-7, 100, 3]> : tensor<3xi8>
    %extract_1 = tensor.extract %bytes[%k] : tensor<3xi8>
    affine.store %extract_1, %out_i8[%i] : memref<3xi8>
    // expect out_i8[0]: 3 -7 100
    %flags = arith.constant dense<[false, true, true]> : tensor<3xi1>
    %extract_2 = tensor.extract %flags[%k] : tensor<3xi1>
    affine.store %extract_2, %out_i1[%i] : memref<3xi1>
    // expect out_i1[0]: 1 0 1
    %single = arith.constant dense<5000000000> : tensor<i64>
    %extract_3 = tensor.extract %single[] : tensor<i64>
    affine.store %extract_3, %out_i64[%i] : memref<3xi64>
    // expect out_i64[0]: 5000000000 5000000000 5000000000
    %stored = arith.constant dense_resource<table> : tensor<3xi32>
    %extract_4 = tensor.extract %stored[%k] : tensor<3xi32>
    affine.store %extract_4, %out_i32[%i] : memref<3xi32>
    // expect out_i32[0]: 30 10 20
    gpu.return
  }
}

{-#
  dialect_resources: {
    builtin: {
      table: "0x040000000A000000140000001E000000"
    }
  }
#-}
