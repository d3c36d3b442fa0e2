// classes: bare storage arithmetic
// error: 5:10: f64 needs
gpu.module @kernels {
  gpu.func @main(%m: memref<f64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %m[] : memref<f64>
    %square = arith.mulf %x, %x : f64
    memref.store %square, %m[] : memref<f64>
    gpu.return
  }
}
