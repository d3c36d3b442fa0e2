// The step after the last turn passes the greatest integer, and must not start the loop again.
//
// buffer bounds i32: 2100000000 1000000000 -2000000000 -1
// buffer turns i32: 0*8
// expect turns: 3 3 5 0 5 2 3 3
gpu.module @kernels {
  gpu.func @main(%bounds: memref<4xi32>, %turns: memref<8xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1000000000 = arith.constant 1000000000 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %end = affine.load %bounds[0] : memref<4xi32>
    %step = affine.load %bounds[1] : memref<4xi32>
    %start = affine.load %bounds[2] : memref<4xi32>
    %all = affine.load %bounds[3] : memref<4xi32>
    %n = arith.index_cast %end : i32 to index
    %turns0 = scf.for %i = %c0 to %n step %c1000000000 iter_args(%count = %zero) -> i32 {
      %more = arith.addi %count, %one : i32
      scf.yield %more : i32
    }
    affine.store %turns0, %turns[0] : memref<8xi32>
    %turns1 = scf.for %i = %zero to %end step %step iter_args(%count = %zero) -> i32 : i32 {
      %more = arith.addi %count, %one : i32
      scf.yield %more : i32
    }
    affine.store %turns1, %turns[1] : memref<8xi32>
    %turns2 = scf.for %i = %start to %end step %step iter_args(%count = %zero) -> i32 : i32 {
      %more = arith.addi %count, %one : i32
      scf.yield %more : i32
    }
    affine.store %turns2, %turns[2] : memref<8xi32>
    %turns3 = scf.for %i = %zero to %start step %step iter_args(%count = %zero) -> i32 : i32 {
      %more = arith.addi %count, %one : i32
      scf.yield %more : i32
    }
    affine.store %turns3, %turns[3] : memref<8xi32>
    %turns4 = scf.for unsigned %i = %zero to %all step %step iter_args(%count = %zero) -> i32 : i32 {
      %more = arith.addi %count, %one : i32
      scf.yield %more : i32
    }
    affine.store %turns4, %turns[4] : memref<8xi32>
    %from = arith.constant 0 : i8
    %to = arith.constant 127 : i8
    %by = arith.constant 100 : i8
    %turns5 = scf.for %i = %from to %to step %by iter_args(%count = %zero) -> i32 : i8 {
      %more = arith.addi %count, %one : i32
      scf.yield %more : i32
    }
    affine.store %turns5, %turns[5] : memref<8xi32>
    %first = arith.extsi %all : i32 to i64
    %last = arith.constant 9223372036854775807 : i64
    %stride = arith.constant 4000000000000000000 : i64
    %turns6 = scf.for %i = %first to %last step %stride iter_args(%count = %zero) -> i32 : i64 {
      %more = arith.addi %count, %one : i32
      scf.yield %more : i32
    }
    affine.store %turns6, %turns[6] : memref<8xi32>
    %turns7 = affine.for %i = 0 to %n step 1000000000 iter_args(%count = %zero) -> i32 {
      %more = arith.addi %count, %one : i32
      affine.yield %more : i32
    }
    affine.store %turns7, %turns[7] : memref<8xi32>
    gpu.return
  }
}
