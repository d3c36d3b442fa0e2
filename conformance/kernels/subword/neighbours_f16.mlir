// Neighbouring elements of f16 are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from f16: 2 9 5 2 15 7 0 14 0 6 9 2 8 8 15 0 14 3 0 7 13 3 15 15 10 4 11 15 3 4 1 7
// buffer to f16: 1*35
// buffer out_f16 f16: 7*32
// expect to: 1 0 7 15 1 8 4 8 3 2 15 9 11 6 4 0 10 14 15 0 15 7 3 15 13 2 7 5 0 9 3 2 14 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xf16>, %to: memref<35xf16>, %out_f16: memref<32xf16>)
      workgroup(%tile: memref<16xf16, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xf16>
    memref.store %value, %tile[%lane] : memref<16xf16, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xf16, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xf16>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xf16>
    memref.store %value, %own[%next] : memref<17xf16>
    memref.store %mirrored, %own[%lane] : memref<17xf16>
    %kept = memref.load %own[%lane] : memref<17xf16>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xf16>
    %load = memref.load %own[%next] : memref<17xf16>
    affine.store %load, %out_f16[%i] : memref<32xf16>
    // expect out_f16[0]: 2 9 5 2 15 7 0 14 0 6 9 2 8 8 15 0 14 3 0 7 13 3 15 15 10 4 11 15 3 4 1 7
    gpu.return
  }
}
