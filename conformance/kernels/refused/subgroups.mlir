// classes: bare storage arithmetic
// error: GroupNonUniform
gpu.module @kernels {
  gpu.func @main(%m: memref<i32>, %x: i32) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %lane = arith.index_cast %i : index to i32
    %sum = gpu.subgroup_reduce add %lane : (i32) -> i32
    memref.store %sum, %m[] : memref<i32>
    gpu.return
  }
}
