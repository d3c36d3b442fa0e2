// error: recurs
gpu.module @kernels {
  func.func @ping(%n: i32) -> i32 {
    %result = call @pong(%n) : (i32) -> i32
    return %result : i32
  }
  func.func @pong(%n: i32) -> i32 {
    %result = call @ping(%n) : (i32) -> i32
    return %result : i32
  }
  gpu.func @main(%m: memref<i32>, %n: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %result = func.call @ping(%n) : (i32) -> i32
    memref.store %result, %m[] : memref<i32>
    gpu.return
  }
}
