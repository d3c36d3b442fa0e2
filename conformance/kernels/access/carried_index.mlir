// A loop carries two indices. One stays a multiple of four, and the other only starts as one. Rows are then copied
// sixteen bytes at a time.
//
// buffer x i32: 0..12
// buffer y i32: 0*4
// buffer from i8: 0..64
// buffer to i8: 0*64
// expect y: 18 24 30 36
// expect to: 32..64 0..32
!row = memref<32xi8, strided<[1], offset: ?>>
gpu.module @kernels {
  gpu.func @main(%x: memref<12xi32>, %y: memref<4xi32>, %from: memref<2x32xi8>, %to: memref<2x32xi8>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %i = gpu.thread_id x
    %trips = affine.apply affine_map<(i) -> (3 * i)>(%i)
    %zero = arith.constant dense<0> : vector<4xi32>
    %total:3 = scf.for %n = %c0 to %trips step %c1 iter_args(%p = %c0, %q = %c0, %sum = %zero) -> (index, index, vector<4xi32>) {
      %a = vector.load %x[%p] : memref<12xi32>, vector<4xi32>
      %b = vector.load %x[%q] : memref<12xi32>, vector<4xi32>
      %both = arith.addi %a, %b : vector<4xi32>
      %next = arith.addi %sum, %both : vector<4xi32>
      %next_p = arith.addi %p, %c4 : index
      %next_q = arith.addi %c2, %q : index
      scf.yield %next_p, %next_q, %next : index, index, vector<4xi32>
    }
    %is_last = arith.cmpi eq, %i, %c1 : index
    scf.if %is_last {
      vector.store %total#2, %y[%c0] : memref<4xi32>, vector<4xi32>
    }
    %other = arith.subi %c1, %i : index
    %source = memref.subview %from[%other, 0] [1, 32] [1, 1] : memref<2x32xi8> to !row
    %target = memref.subview %to[%i, 0] [1, 32] [1, 1] : memref<2x32xi8> to !row
    memref.copy %source, %target : !row to !row
    gpu.return
  }
}
