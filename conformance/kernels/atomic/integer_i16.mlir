// Sixteen invocations in two workgroups apply each kind of atomic to neighbouring elements of i16.
//
// groups: 2
// buffer m i16: 1 -1 0 5 -32768 0 32767 -1 1 0 3
// buffer x_in i16: -4856 -28304 -22160 -20292 -14312 22095 -15296 22912 -11985 -29011 7448 -24041 7220 19263 9195
// buffer +: -31276
// expect m: 17673 1 5 30623 22912 -4856 -31276 7220 28699 -2 3
gpu.module @kernels {
  gpu.func @main(%m: memref<11xi16>, %x_in: memref<16xi16>)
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
    %c-2_i16 = arith.constant -2 : i16
    %c1_i16 = arith.constant 1 : i16
    %c5_i16 = arith.constant 5 : i16
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<16xi16>
    %odd = arith.ori %x, %c1_i16 : i16
    %sparse = arith.andi %x, %c5_i16 : i16
    %added = memref.atomic_rmw addi %x, %m[%c0] : (i16, memref<11xi16>) -> i16
    %anded = memref.atomic_rmw andi %odd, %m[%c1] : (i16, memref<11xi16>) -> i16
    %ored = memref.atomic_rmw ori %sparse, %m[%c2] : (i16, memref<11xi16>) -> i16
    %xored = memref.atomic_rmw xori %x, %m[%c3] : (i16, memref<11xi16>) -> i16
    %maxs = memref.atomic_rmw maxs %x, %m[%c4] : (i16, memref<11xi16>) -> i16
    %maxu = memref.atomic_rmw maxu %x, %m[%c5] : (i16, memref<11xi16>) -> i16
    %mins = memref.atomic_rmw mins %x, %m[%c6] : (i16, memref<11xi16>) -> i16
    %minu = memref.atomic_rmw minu %x, %m[%c7] : (i16, memref<11xi16>) -> i16
    %multiplied = memref.atomic_rmw muli %odd, %m[%c8] : (i16, memref<11xi16>) -> i16
    %assigned = memref.atomic_rmw assign %c-2_i16, %m[%c9] : (i16, memref<11xi16>) -> i16
    gpu.return
  }
}
