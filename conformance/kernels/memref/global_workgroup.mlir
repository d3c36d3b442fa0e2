// An uninitialised global in workgroup memory is one array for each workgroup.
//
// groups: 2
// buffer x_in i32: 10..18
// buffer out_i32 i32: 7*8
gpu.module @kernels {
  memref.global "private" @tile : memref<4xi32, 3> = uninitialized

  gpu.func @main(%x_in: memref<8xi32>, %out_i32: memref<8xi32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c3 = arith.constant 3 : index
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xi32>
    %lane = gpu.thread_id x
    %tile = memref.get_global @tile : memref<4xi32, 3>
    memref.store %x, %tile[%lane] : memref<4xi32, 3>
    gpu.barrier
    %load = memref.load %tile[%c3] : memref<4xi32, 3>
    affine.store %load, %out_i32[%i] : memref<8xi32>
    // expect out_i32[0]: 13*4 17*4
    gpu.return
  }
}
