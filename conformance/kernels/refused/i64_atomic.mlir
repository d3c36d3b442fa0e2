// error: Int64Atomics
gpu.module @kernels {
  gpu.func @main(%m: memref<i64>, %x: i64) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %old = memref.atomic_rmw addi %x, %m[] : (i64, memref<i64>) -> i64
    gpu.return
  }
}
