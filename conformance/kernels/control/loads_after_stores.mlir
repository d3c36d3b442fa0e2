// A load is not reused across a store, a loop or a branch that may change it.
//
// push: index 0
// buffer m i32: 1 2
// buffer out_i32 i32 at 2: 7 7 7
// expect m: 40 2
gpu.module @kernels {
  gpu.func @main(%m: memref<2xi32>, %zero: index, %out_i32: memref<3xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c5_i32 = arith.constant 5 : i32
    %load = memref.load %m[%c0] : memref<2xi32>
    affine.store %load, %out_i32[0] : memref<3xi32>
    // expect out_i32[0]: 1
    memref.store %c5_i32, %m[%zero] : memref<2xi32>
    %load_1 = memref.load %m[%c0] : memref<2xi32>
    affine.store %load_1, %out_i32[1] : memref<3xi32>
    // expect out_i32[1]: 5
    scf.for %k = %zero to %c3 step %c1 {
      %value = memref.load %m[%c0] : memref<2xi32>
      %doubled = arith.addi %value, %value : i32
      memref.store %doubled, %m[%c0] : memref<2xi32>
    }
    %load_2 = memref.load %m[%c0] : memref<2xi32>
    affine.store %load_2, %out_i32[2] : memref<3xi32>
    // expect out_i32[2]: 40
    gpu.return
  }
}
