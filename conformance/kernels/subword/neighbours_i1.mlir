// Neighbouring elements of i1 are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from i1: 0 1 0 1 0 1 1 0 1*6 0*4 1 0 1 1 0 0 1 0 0 1 0 1 1 0
// buffer to i1: 1*35
// buffer out_i1 i1: 1*32
// expect to: 1 0 0 0 1*4 0 1 1 1 0 1 0 1 1 0 0 1 0 1 1 0 1 1 0 0 1 1 0 0 0 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xi1>, %to: memref<35xi1>, %out_i1: memref<32xi1>)
      workgroup(%tile: memref<16xi1, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xi1>
    memref.store %value, %tile[%lane] : memref<16xi1, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xi1, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xi1>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xi1>
    memref.store %value, %own[%next] : memref<17xi1>
    memref.store %mirrored, %own[%lane] : memref<17xi1>
    %kept = memref.load %own[%lane] : memref<17xi1>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xi1>
    %load = memref.load %own[%next] : memref<17xi1>
    affine.store %load, %out_i1[%i] : memref<32xi1>
    // expect out_i1[0]: 0 1 0 1 0 1 1 0 1*6 0*4 1 0 1 1 0 0 1 0 0 1 0 1 1 0
    gpu.return
  }
}
