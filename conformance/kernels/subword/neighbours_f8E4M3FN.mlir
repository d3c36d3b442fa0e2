// Neighbouring elements of f8E4M3FN are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from f8E4M3FN: 6 15 14 3 5 11 4 2 7 11 14 12 7 11 10 0 4 8 5 0 4 0 4 0 0 0 1 12 1 13 2 11
// buffer to f8E4M3FN: 1*35
// buffer out_f8E4M3FN f8E4M3FN: 7*32
// expect to: 1 0 11 10 2 11 13 7 1 12 12 14 1 11 0 7 0 2 0 4 4 11 0 5 4 3 0 14 5 15 8 6 4 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xf8E4M3FN>, %to: memref<35xf8E4M3FN>, %out_f8E4M3FN: memref<32xf8E4M3FN>)
      workgroup(%tile: memref<16xf8E4M3FN, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xf8E4M3FN>
    memref.store %value, %tile[%lane] : memref<16xf8E4M3FN, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xf8E4M3FN, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xf8E4M3FN>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xf8E4M3FN>
    memref.store %value, %own[%next] : memref<17xf8E4M3FN>
    memref.store %mirrored, %own[%lane] : memref<17xf8E4M3FN>
    %kept = memref.load %own[%lane] : memref<17xf8E4M3FN>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xf8E4M3FN>
    %load = memref.load %own[%next] : memref<17xf8E4M3FN>
    affine.store %load, %out_f8E4M3FN[%i] : memref<32xf8E4M3FN>
    // expect out_f8E4M3FN[0]: 6 15 14 3 5 11 4 2 7 11 14 12 7 11 10 0 4 8 5 0 4 0 4 0 0 0 1 12 1 13 2 11
    gpu.return
  }
}
