// Neighbouring elements of i2 are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from i2: 0 -2 1 0 -1 0 0 -1 1 1 -2 0 0 1 1 -1 -1 1 1 1 0 0 0 -1 0 1 1 -1 0 0 -2 1
// buffer to i2: 1*35
// buffer out_i2 i2: 1*32
// expect to: 1 -1 1 1 -2 1 0*4 -1 -2 1*4 0 -1 -1 0*4 -1 0 0 1 1 1 -2 1 0 -1 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xi2>, %to: memref<35xi2>, %out_i2: memref<32xi2>)
      workgroup(%tile: memref<16xi2, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xi2>
    memref.store %value, %tile[%lane] : memref<16xi2, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xi2, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xi2>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xi2>
    memref.store %value, %own[%next] : memref<17xi2>
    memref.store %mirrored, %own[%lane] : memref<17xi2>
    %kept = memref.load %own[%lane] : memref<17xi2>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xi2>
    %load = memref.load %own[%next] : memref<17xi2>
    affine.store %load, %out_i2[%i] : memref<32xi2>
    // expect out_i2[0]: 0 -2 1 0 -1 0 0 -1 1 1 -2 0 0 1 1 -1 -1 1 1 1 0 0 0 -1 0 1 1 -1 0 0 -2 1
    gpu.return
  }
}
