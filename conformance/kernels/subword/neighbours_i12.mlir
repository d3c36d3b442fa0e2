// Neighbouring elements of i12 are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from i12: -844 -1867 209 -1817 756 -1090 -992 878 -308 1785 -831 -1807 1972 556 927 -1609 -784 -493 96 -1875
// buffer +: 1391 1635 1563 -1954 921 411 1807 808 645 -951 -857 1134
// buffer to i12: 1*35
// buffer out_i12 i12: 7*32
// expect to: 1 -1609 1134 927 -857 556 -951 1972 645 -1807 808 -831 1807 1785 411 -308 921 878 -1954 -992 1563 -1090
// expect +: 1635 756 1391 -1817 -1875 209 96 -1867 -493 -844 -784 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xi12>, %to: memref<35xi12>, %out_i12: memref<32xi12>)
      workgroup(%tile: memref<16xi12, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xi12>
    memref.store %value, %tile[%lane] : memref<16xi12, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xi12, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xi12>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xi12>
    memref.store %value, %own[%next] : memref<17xi12>
    memref.store %mirrored, %own[%lane] : memref<17xi12>
    %kept = memref.load %own[%lane] : memref<17xi12>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xi12>
    %load = memref.load %own[%next] : memref<17xi12>
    affine.store %load, %out_i12[%i] : memref<32xi12>
    // expect out_i12[0]: -844 -1867 209 -1817 756 -1090 -992 878 -308 1785 -831 -1807 1972 556 927 -1609 -784 -493 96
    // expect +: -1875 1391 1635 1563 -1954 921 411 1807 808 645 -951 -857 1134
    gpu.return
  }
}
