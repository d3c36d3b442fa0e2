// A whole memref as one vector.
//
// buffer m i32: 0..6
// expect m: 0 1 4 9 16 25
gpu.module @kernels {
  gpu.func @main(%m: memref<2x3xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %whole = vector.type_cast %m : memref<2x3xi32> to memref<vector<2x3xi32>>
    %all = memref.load %whole[] : memref<vector<2x3xi32>>
    %squares = arith.muli %all, %all : vector<2x3xi32>
    memref.store %squares, %whole[] : memref<vector<2x3xi32>>
    gpu.return
  }
}
