// Atomics on bools.
//
// buffer flags i1: 0 1 0 1
// buffer x_in i1: 0 0 1 1
// buffer out_i1 i1: 1*8
// expect flags: 0 1 0 0
gpu.module @kernels {
  gpu.func @main(%flags: memref<4xi1>, %x_in: memref<4xi1>, %out_i1: memref<8xi1>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<4xi1>
    %ori = memref.atomic_rmw ori %x, %flags[%i] : (i1, memref<4xi1>) -> i1
    affine.store %ori, %out_i1[%i] : memref<8xi1>
    // expect out_i1[0]: 0 1 0 1
    %addi = memref.atomic_rmw addi %x, %flags[%i] : (i1, memref<4xi1>) -> i1
    affine.store %addi, %out_i1[%i + 4] : memref<8xi1>
    // expect out_i1[4]: 0 1 1 1
    gpu.return
  }
}
