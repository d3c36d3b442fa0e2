// Shuffles within groups of four lanes.
//
// classes: + latest full-8 extended extended-8
// buffer n_in i32: 10 20 30 40
// buffer long_in i64: 1099511627777 -2 3 1125899906842624
// buffer half_in f16: 1 2 3 4
// buffer out_i32 i32: 7*8
// buffer out_i1 i1: 1*12
// buffer out_i64 i64: 7*4
// buffer out_f16 f16: 7*4
gpu.module @kernels {
  gpu.func @main(%n_in: memref<4xi32>, %long_in: memref<4xi64>, %half_in: memref<4xf16>, %out_i32: memref<8xi32>,
                 %out_i1: memref<12xi1>, %out_i64: memref<4xi64>, %out_f16: memref<4xf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %c3_i32 = arith.constant 3 : i32
    %c4_i32 = arith.constant 4 : i32
    %i = gpu.global_id x
    %n = affine.load %n_in[%i] : memref<4xi32>
    %long = affine.load %long_in[%i] : memref<4xi64>
    %half = affine.load %half_in[%i] : memref<4xf16>
    %size = gpu.subgroup_size : index
    %width = arith.index_cast %size : index to i32
    %xor, %xor_valid = gpu.shuffle xor %n, %c1_i32, %width : i32
    affine.store %xor, %out_i32[%i] : memref<8xi32>
    // expect out_i32[0]: 20 10 40 30
    affine.store %xor_valid, %out_i1[%i] : memref<12xi1>
    // expect out_i1[0]: 1*4
    %picked, %picked_valid = gpu.shuffle idx %long, %c3_i32, %width : i64
    affine.store %picked, %out_i64[%i] : memref<4xi64>
    // expect out_i64[0]: 1125899906842624*4
    %up, %up_valid = gpu.shuffle up %half, %c1_i32, %width : f16
    affine.store %up, %out_f16[%i] : memref<4xf16>
    // expect out_f16[0]: _ 1 2 3
    affine.store %up_valid, %out_i1[%i + 4] : memref<12xi1>
    // expect out_i1[4]: 0 1 1 1
    %down, %down_valid = gpu.shuffle down %n, %c2_i32, %c4_i32 : i32
    affine.store %down, %out_i32[%i + 4] : memref<8xi32>
    // expect out_i32[4]: 30 40 _ _
    affine.store %down_valid, %out_i1[%i + 8] : memref<12xi1>
    // expect out_i1[8]: 1 1 0 0
    gpu.return
  }
}
