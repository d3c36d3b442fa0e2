// In place on bytes: an invocation loads a word while its neighbours store their parts of it.
//
// buffer m i8 at 0,1: 0..32
// expect m: 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32 34 36 38 40 42 44 46 48 50 52 54 56 58 60 62
gpu.module @kernels {
  gpu.func @main(%a: memref<32xi8>, %b: memref<32xi8>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %a[%t] : memref<32xi8>
    %y = arith.addi %x, %x : i8
    memref.store %y, %b[%t] : memref<32xi8>
    gpu.return
  }
}
