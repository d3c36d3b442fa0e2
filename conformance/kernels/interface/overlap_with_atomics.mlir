// Atomics on whole words ask nothing of the buffers that may overlap theirs.
//
// buffer total f32: 1
// buffer bytes i8: 1 2 3 4
// buffer longs i64: 10 20 30 40
// expect total: 111
gpu.module @kernels {
  gpu.func @main(%total: memref<f32>, %bytes: memref<4xi8>, %longs: memref<4xi64>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %byte = memref.load %bytes[%i] : memref<4xi8>
    %long = memref.load %longs[%i] : memref<4xi64>
    %wide = arith.extsi %byte : i8 to i64
    %sum = arith.addi %wide, %long : i64
    %term = arith.sitofp %sum : i64 to f32
    %old = memref.atomic_rmw addf %term, %total[] : (f32, memref<f32>) -> f32
    gpu.return
  }
}
