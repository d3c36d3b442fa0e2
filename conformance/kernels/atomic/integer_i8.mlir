// Sixteen invocations in two workgroups apply each kind of atomic to neighbouring elements of i8.
//
// groups: 2
// buffer m i8: 1 -1 0 5 -128 0 127 -1 1 0 3
// buffer x_in i8: 89 -26 -94 -34 52 -118 -88 10 -49 -101 -29 29 85 105 -99 69
// expect m: 58 1 5 -108 105 -26 -118 10 105 -2 3
gpu.module @kernels {
  gpu.func @main(%m: memref<11xi8>, %x_in: memref<16xi8>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c8 = arith.constant 8 : index
    %c9 = arith.constant 9 : index
    %c-2_i8 = arith.constant -2 : i8
    %c1_i8 = arith.constant 1 : i8
    %c5_i8 = arith.constant 5 : i8
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<16xi8>
    %odd = arith.ori %x, %c1_i8 : i8
    %sparse = arith.andi %x, %c5_i8 : i8
    %added = memref.atomic_rmw addi %x, %m[%c0] : (i8, memref<11xi8>) -> i8
    %anded = memref.atomic_rmw andi %odd, %m[%c1] : (i8, memref<11xi8>) -> i8
    %ored = memref.atomic_rmw ori %sparse, %m[%c2] : (i8, memref<11xi8>) -> i8
    %xored = memref.atomic_rmw xori %x, %m[%c3] : (i8, memref<11xi8>) -> i8
    %maxs = memref.atomic_rmw maxs %x, %m[%c4] : (i8, memref<11xi8>) -> i8
    %maxu = memref.atomic_rmw maxu %x, %m[%c5] : (i8, memref<11xi8>) -> i8
    %mins = memref.atomic_rmw mins %x, %m[%c6] : (i8, memref<11xi8>) -> i8
    %minu = memref.atomic_rmw minu %x, %m[%c7] : (i8, memref<11xi8>) -> i8
    %multiplied = memref.atomic_rmw muli %odd, %m[%c8] : (i8, memref<11xi8>) -> i8
    %assigned = memref.atomic_rmw assign %c-2_i8, %m[%c9] : (i8, memref<11xi8>) -> i8
    gpu.return
  }
}
