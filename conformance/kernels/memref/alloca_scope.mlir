// A scope that returns a value.
//
// buffer x_in i32: 6
// buffer out_i32 i32: 7
gpu.module @kernels {
  gpu.func @main(%x_in: memref<1xi32>, %out_i32: memref<1xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = affine.load %x_in[0] : memref<1xi32>
    %square = memref.alloca_scope -> i32 {
      %cell = memref.alloca() : memref<i32>
      memref.store %x, %cell[] : memref<i32>
      %y = memref.load %cell[] : memref<i32>
      %product = arith.muli %x, %y : i32
      memref.alloca_scope.return %product : i32
    }
    affine.store %square, %out_i32[0] : memref<1xi32>
    // expect out_i32[0]: 36
    gpu.return
  }
}
