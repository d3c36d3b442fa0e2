// Neighbouring elements of i4 are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from i4: 1 -8 4 0 1 6 3 6 -6 -8 -3 5 1 -7 -1 -7 7 0 0 0 6 6 4 2 -7 2 -2 3 6 1 -2 5
// buffer to i4: 1*35
// buffer out_i4 i4: 7*32
// expect to: 1 -7 5 -1 -2 -7 1 1 6 5 3 -3 -2 -8 2 -6 -7 6 2 3 4 6 6 1 6 0 0 4 0 -8 0 1 7 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xi4>, %to: memref<35xi4>, %out_i4: memref<32xi4>)
      workgroup(%tile: memref<16xi4, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xi4>
    memref.store %value, %tile[%lane] : memref<16xi4, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xi4, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xi4>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xi4>
    memref.store %value, %own[%next] : memref<17xi4>
    memref.store %mirrored, %own[%lane] : memref<17xi4>
    %kept = memref.load %own[%lane] : memref<17xi4>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xi4>
    %load = memref.load %own[%next] : memref<17xi4>
    affine.store %load, %out_i4[%i] : memref<32xi4>
    // expect out_i4[0]: 1 -8 4 0 1 6 3 6 -6 -8 -3 5 1 -7 -1 -7 7 0 0 0 6 6 4 2 -7 2 -2 3 6 1 -2 5
    gpu.return
  }
}
