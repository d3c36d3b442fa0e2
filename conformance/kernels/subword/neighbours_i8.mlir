// Neighbouring elements of i8 are written by different invocations, in a buffer, in workgroup memory and in private
// memory, and no write is lost.
//
// groups: 2
// buffer from i8: -89 -91 105 -44 96 -90 -41 70 -113 -27 2 97 -5 106 -36 92 -12 75 -44 -27 -102 2 78 -35 -113 -76 31 51
// buffer +: -64 -69 46 -45
// buffer to i8: 1*35
// buffer out_i8 i8: 7*32
// expect to: 1 92 -45 -36 46 106 -69 -5 -64 97 51 2 31 -27 -76 -113 -113 70 -35 -41 78 -90 2 96 -102 -44 -27 105 -44
// expect +: -91 75 -89 -12 1 1
gpu.module @kernels {
  gpu.func @main(%from: memref<32xi8>, %to: memref<35xi8>, %out_i8: memref<32xi8>)
      workgroup(%tile: memref<16xi8, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    %value = memref.load %from[%i] : memref<32xi8>
    memref.store %value, %tile[%lane] : memref<16xi8, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c15, %lane : index
    %mirrored = memref.load %tile[%mirror] : memref<16xi8, #gpu.address_space<workgroup>>
    %own = memref.alloca() : memref<17xi8>
    %next = arith.addi %lane, %c1 : index
    memref.store %value, %own[%lane] : memref<17xi8>
    memref.store %value, %own[%next] : memref<17xi8>
    memref.store %mirrored, %own[%lane] : memref<17xi8>
    %kept = memref.load %own[%lane] : memref<17xi8>
    // Both workgroups write into every word.
    %place = affine.apply affine_map<(i) -> ((i mod 16) * 2 + i floordiv 16 + 1)>(%i)
    memref.store %kept, %to[%place] : memref<35xi8>
    %load = memref.load %own[%next] : memref<17xi8>
    affine.store %load, %out_i8[%i] : memref<32xi8>
    // expect out_i8[0]: -89 -91 105 -44 96 -90 -41 70 -113 -27 2 97 -5 106 -36 92 -12 75 -44 -27 -102 2 78 -35 -113 -76
    // expect +: 31 51 -64 -69 46 -45
    gpu.return
  }
}
