// 64-bit atomics, where the target has them.
//
// classes: latest
// buffer m i64: 1 -9223372036854775808 -1 1
// buffer x_in i64: 0 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
// expect m: 2153316557185374843 9223372036854775807 1 110545308431182405
gpu.module @kernels {
  gpu.func @main(%m: memref<4xi64>, %x_in: memref<8xi64>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c1_i64 = arith.constant 1 : i64
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xi64>
    %odd = arith.ori %x, %c1_i64 : i64
    %added = memref.atomic_rmw addi %x, %m[%c0] : (i64, memref<4xi64>) -> i64
    %maxs = memref.atomic_rmw maxs %x, %m[%c1] : (i64, memref<4xi64>) -> i64
    %minu = memref.atomic_rmw minu %odd, %m[%c2] : (i64, memref<4xi64>) -> i64
    %multiplied = memref.atomic_rmw muli %odd, %m[%c3] : (i64, memref<4xi64>) -> i64
    gpu.return
  }
}
