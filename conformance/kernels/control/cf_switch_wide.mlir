// A switch on 64 bits tells apart values that share their low word.
//
// buffer keys i64: 1 4294967297 8589934593
// buffer results i32: 0 0 0
// expect results: 1 2 3
gpu.module @kernels {
  gpu.func @main(%keys: memref<3xi64>, %results: memref<3xi32>)
      kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %c3_i32 = arith.constant 3 : i32
    %i = gpu.thread_id x
    %key = memref.load %keys[%i] : memref<3xi64>
    cf.switch %key : i64, [default: ^done(%c3_i32 : i32), 1: ^done(%c1_i32 : i32), 4294967297: ^done(%c2_i32 : i32)]
  ^done(%result: i32):
    memref.store %result, %results[%i] : memref<3xi32>
    gpu.return
  }
}
