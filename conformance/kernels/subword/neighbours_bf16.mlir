// Neighbouring elements of bf16 are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from bf16: 4 5 9 5 10 10 10 11 13 0 9 2 5 0 5 1 7 13 8 10 7 1 0 9 12 11 0 12 12 9 14 4
// buffer to bf16: 1*35
// buffer out_bf16 bf16: 7*32
// expect to: 1 1 4 5 14 0 9 5 12 2 12 9 0 0 11 13 12 11 9 10 0 10 1 10 7 5 10 9 8 5 13 4 7 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xbf16>, %to: memref<35xbf16>, %out_bf16: memref<32xbf16>)
      workgroup(%tile: memref<16xbf16, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xbf16>
    memref.store %value, %tile[%lane] : memref<16xbf16, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xbf16, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xbf16>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xbf16>
    memref.store %value, %own[%next] : memref<17xbf16>
    memref.store %mirrored, %own[%lane] : memref<17xbf16>
    %kept = memref.load %own[%lane] : memref<17xbf16>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xbf16>
    %load = memref.load %own[%next] : memref<17xbf16>
    affine.store %load, %out_bf16[%i] : memref<32xbf16>
    // expect out_bf16[0]: 4 5 9 5 10 10 10 11 13 0 9 2 5 0 5 1 7 13 8 10 7 1 0 9 12 11 0 12 12 9 14 4
    gpu.return
  }
}
