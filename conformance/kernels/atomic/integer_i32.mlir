// Sixteen invocations in two workgroups apply each kind of atomic to neighbouring elements of i32.
//
// groups: 2
// buffer m i32: 1 -1 0 5 -2147483648 0 2147483647 -1 1 0 3
// buffer x_in i32: -922801722 -1785137158 1656983670 288281640 -1649270527 645944787 -753701493 -294353635 1683100897
// buffer +: 1498747818 -465842626 -1019804319 -707637552 -1698083161 -219047758 1583575872
// expect m: 2135922030 1 5 1365057970 1683100897 -219047758 -1785137158 288281640 1128319359 -2 3
gpu.module @kernels {
  gpu.func @main(%m: memref<11xi32>, %x_in: memref<16xi32>)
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
    %c-2_i32 = arith.constant -2 : i32
    %c1_i32 = arith.constant 1 : i32
    %c5_i32 = arith.constant 5 : i32
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<16xi32>
    %odd = arith.ori %x, %c1_i32 : i32
    %sparse = arith.andi %x, %c5_i32 : i32
    %added = memref.atomic_rmw addi %x, %m[%c0] : (i32, memref<11xi32>) -> i32
    %anded = memref.atomic_rmw andi %odd, %m[%c1] : (i32, memref<11xi32>) -> i32
    %ored = memref.atomic_rmw ori %sparse, %m[%c2] : (i32, memref<11xi32>) -> i32
    %xored = memref.atomic_rmw xori %x, %m[%c3] : (i32, memref<11xi32>) -> i32
    %maxs = memref.atomic_rmw maxs %x, %m[%c4] : (i32, memref<11xi32>) -> i32
    %maxu = memref.atomic_rmw maxu %x, %m[%c5] : (i32, memref<11xi32>) -> i32
    %mins = memref.atomic_rmw mins %x, %m[%c6] : (i32, memref<11xi32>) -> i32
    %minu = memref.atomic_rmw minu %x, %m[%c7] : (i32, memref<11xi32>) -> i32
    %multiplied = memref.atomic_rmw muli %odd, %m[%c8] : (i32, memref<11xi32>) -> i32
    %assigned = memref.atomic_rmw assign %c-2_i32, %m[%c9] : (i32, memref<11xi32>) -> i32
    gpu.return
  }
}
