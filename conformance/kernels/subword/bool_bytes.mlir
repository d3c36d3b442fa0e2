// Any byte but 0 reads as true, and true is written as 1.
//
// buffer from i8: 0 1 2 128 255 0
// buffer to i8: 9*7
// expect to: 0 1 1 1 1 0
gpu.module @kernels {
  gpu.func @main(%from: memref<6xi1>, %to: memref<7xi1>) kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %i = gpu.thread_id x
    %flag = memref.load %from[%i] : memref<6xi1>
    memref.store %flag, %to[%i] : memref<7xi1>
    gpu.return
  }
}
