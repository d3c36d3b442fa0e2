// Looks up rows of 48 by token, in the 64-bit arithmetic that a framework writes.
gpu.module @kernels {
  gpu.func @main(%table: memref<100x48xf32>, %tokens: memref<16xi32>, %y: memref<768xf32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %first = arith.constant 0 : i64
    %last = arith.constant 99 : i64
    %width = arith.constant 48 : i64
    %id = gpu.global_id x
    %flat = arith.index_cast %id : index to i64
    %position = arith.floordivsi %flat, %width : i64
    %feature = arith.remsi %flat, %width : i64
    %at = arith.index_cast %position : i64 to index
    %token = memref.load %tokens[%at] : memref<16xi32>
    %wide = arith.extsi %token : i32 to i64
    %raised = arith.maxsi %wide, %first : i64
    %clamped = arith.minsi %raised, %last : i64
    %row = arith.index_cast %clamped : i64 to index
    %column = arith.index_cast %feature : i64 to index
    %value = memref.load %table[%row, %column] : memref<100x48xf32>
    memref.store %value, %y[%id] : memref<768xf32>
    gpu.return
  }
}
