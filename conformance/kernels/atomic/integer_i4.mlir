// Sixteen invocations in two workgroups apply each kind of atomic to neighbouring elements of i4.
//
// groups: 2
// buffer m i4: 1 -1 0 5 -8 0 7 -1 1 0 3
// buffer x_in i4: 0 4 0 -6 0 0 -2 -6 -6 -4 6 -3 0 -7 0 4
// expect m: -3 1 5 -1 6 -2 -7 0 3 -2 3
gpu.module @kernels {
  gpu.func @main(%m: memref<11xi4>, %x_in: memref<16xi4>)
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
    %c-2_i4 = arith.constant -2 : i4
    %c1_i4 = arith.constant 1 : i4
    %c5_i4 = arith.constant 5 : i4
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<16xi4>
    %odd = arith.ori %x, %c1_i4 : i4
    %sparse = arith.andi %x, %c5_i4 : i4
    %added = memref.atomic_rmw addi %x, %m[%c0] : (i4, memref<11xi4>) -> i4
    %anded = memref.atomic_rmw andi %odd, %m[%c1] : (i4, memref<11xi4>) -> i4
    %ored = memref.atomic_rmw ori %sparse, %m[%c2] : (i4, memref<11xi4>) -> i4
    %xored = memref.atomic_rmw xori %x, %m[%c3] : (i4, memref<11xi4>) -> i4
    %maxs = memref.atomic_rmw maxs %x, %m[%c4] : (i4, memref<11xi4>) -> i4
    %maxu = memref.atomic_rmw maxu %x, %m[%c5] : (i4, memref<11xi4>) -> i4
    %mins = memref.atomic_rmw mins %x, %m[%c6] : (i4, memref<11xi4>) -> i4
    %minu = memref.atomic_rmw minu %x, %m[%c7] : (i4, memref<11xi4>) -> i4
    %multiplied = memref.atomic_rmw muli %odd, %m[%c8] : (i4, memref<11xi4>) -> i4
    %assigned = memref.atomic_rmw assign %c-2_i4, %m[%c9] : (i4, memref<11xi4>) -> i4
    gpu.return
  }
}
