// A barrier orders writes to buffers too.
//
// buffer m i8: 0*32
// buffer out_i8 i8: 7*32
// expect m: 0..32
gpu.module @kernels {
  gpu.func @main(%m: memref<32xi8>, %out_i8: memref<32xi8>)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c31 = arith.constant 31 : index
    %i = gpu.global_id x
    %byte = arith.index_cast %i : index to i8
    memref.store %byte, %m[%i] : memref<32xi8>
    gpu.barrier
    %mirror = arith.subi %c31, %i : index
    %load = memref.load %m[%mirror] : memref<32xi8>
    affine.store %load, %out_i8[%i] : memref<32xi8>
    // expect out_i8[0]: 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
    gpu.return
  }
}
