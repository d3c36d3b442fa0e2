// A store after a barrier replaces another invocation's store before it.
//
// buffer m i32: -1*64
// expect m: 63 62 61 60 59 58 57 56 55 54 53 52 51 50 49 48 47 46 45 44 43 42 41 40 39 38 37 36 35 34 33 32 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
gpu.module @kernels {
  gpu.func @main(%m: memref<64xi32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c63 = arith.constant 63 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %one = arith.constant 1 : i32
    memref.store %one, %m[%t] : memref<64xi32>
    gpu.barrier
    %other = arith.subi %c63, %t : index
    memref.store %x, %m[%other] : memref<64xi32>
    gpu.return
  }
}
