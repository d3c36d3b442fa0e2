// Views of one buffer, chosen by a branch or a select, and carried by a loop.
//
// buffer m i16: 10..26
// buffer odd_in i1: 0 1
// buffer out_i16 i16: 7*6
!row = memref<4xi16, strided<[?], offset: ?>>
gpu.module @kernels {
  gpu.func @main(%m: memref<16xi16>, %odd_in: memref<2xi1>, %out_i16: memref<6xi16>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c5 = arith.constant 5 : index
    %i = gpu.global_id x
    %odd = affine.load %odd_in[%i] : memref<2xi1>
    %front = memref.subview %m[%c0] [4] [%c1] : memref<16xi16> to !row
    %back = memref.subview %m[%c5] [4] [%c3] : memref<16xi16> to !row
    %branched = scf.if %odd -> !row {
      scf.yield %back : !row
    } else {
      scf.yield %front : !row
    }
    %load = memref.load %branched[%c2] : !row
    affine.store %load, %out_i16[%i] : memref<6xi16>
    // expect out_i16[0]: 12 21
    %selected = arith.select %odd, %front, %back : !row
    %load_1 = memref.load %selected[%c3] : !row
    affine.store %load_1, %out_i16[%i + 2] : memref<6xi16>
    // expect out_i16[2]: 24 13
    %turns = arith.addi %i, %c2 : index
    %swapped:2 = scf.for %k = %c0 to %turns step %c1 iter_args(%p = %front, %q = %back) -> (!row, !row) {
      scf.yield %q, %p : !row, !row
    }
    %load_2 = memref.load %swapped#0[%c1] : !row
    affine.store %load_2, %out_i16[%i + 4] : memref<6xi16>
    // expect out_i16[4]: 11 18
    gpu.return
  }
}
