// Loops that run a different number of times in each invocation, over `index` and narrow and wide integers.
//
// buffer n_in index: 0 1 7 -3
// buffer out_i32 i32: 7*8
// buffer out_index index: 7*4
// buffer out_i8 i8: 7*4
// buffer out_i64 i64: 7*4
gpu.module @kernels {
  gpu.func @main(%n_in: memref<4xindex>, %out_i32: memref<8xi32>, %out_index: memref<4xindex>, %out_i8: memref<4xi8>,
                 %out_i64: memref<4xi64>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c-99 = arith.constant -99 : index
    %c-5 = arith.constant -5 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0_i64 = arith.constant 0 : i64
    %c3000000000_i64 = arith.constant 3000000000 : i64
    %c9000000000_i64 = arith.constant 9000000000 : i64
    %c-56_i8 = arith.constant -56 : i8
    %c0_i8 = arith.constant 0 : i8
    %c9_i8 = arith.constant 9 : i8
    %c20_i8 = arith.constant 20 : i8
    %c100_i8 = arith.constant 100 : i8
    %i = gpu.global_id x
    %n = affine.load %n_in[%i] : memref<4xindex>
    %fibonacci:2 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %c0_i32, %b = %c1_i32) -> (i32, i32) {
      %sum = arith.addi %a, %b : i32
      scf.yield %b, %sum : i32, i32
    }
    affine.store %fibonacci#0, %out_i32[%i] : memref<8xi32>
    // expect out_i32[0]: 0 1 13 0
    %last = scf.for %k = %c-5 to %n step %c3 iter_args(%seen = %c-99) -> index {
      scf.yield %k : index
    }
    affine.store %last, %out_index[%i] : memref<4xindex>
    // expect out_index[0]: -2 -2 4 -5
    %byte = arith.index_cast %n : index to i8
    %start = arith.muli %byte, %c100_i8 : i8
    %signed = scf.for %k = %start to %c20_i8 step %c9_i8 iter_args(%total = %c0_i8) -> i8 : i8 {
      %sum = arith.addi %total, %k : i8
      scf.yield %sum : i8
    }
    affine.store %signed, %out_i8[%i] : memref<4xi8>
    // expect out_i8[0]: 27 0 -19 -100
    %unsigned = scf.for unsigned %k = %start to %c-56_i8 step %c9_i8 iter_args(%count = %c0_i32) -> i32 : i8 {
      %more = arith.addi %count, %c1_i32 : i32
      scf.yield %more : i32
    }
    affine.store %unsigned, %out_i32[%i + 4] : memref<8xi32>
    // expect out_i32[4]: 23 12 2 0
    %from = arith.index_cast %n : index to i64
    %wide = scf.for %k = %from to %c9000000000_i64 step %c3000000000_i64 iter_args(%total = %c0_i64) -> i64 : i64 {
      %sum = arith.addi %total, %k : i64
      scf.yield %sum : i64
    }
    affine.store %wide, %out_i64[%i] : memref<4xi64>
    // expect out_i64[0]: 9000000000 9000000003 9000000021 17999999988
    gpu.return
  }
}
