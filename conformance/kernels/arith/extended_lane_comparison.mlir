// A number that was extended to 64 bits and moved into a vector, compared with constants. Mesa 22 sees through the move.
//
// buffer x i32: -2147483648 -4 -3 5
// buffer y i64: 7 7 7 -9
// buffer below i1: 1*8
// expect below: 1 0 1 0 0 0 0 1
gpu.module @kernels {
  gpu.func @main(%x: memref<4xi32>, %y: memref<4xi64>, %below: memref<4x2xi1>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %first = arith.constant 0 : index
    %bounds = arith.constant dense<[-3, 2]> : vector<2xi64>
    %i = gpu.global_id x
    %word = memref.load %x[%i] : memref<4xi32>
    %wide = arith.extsi %word : i32 to i64
    %other = memref.load %y[%i] : memref<4xi64>
    %both = vector.from_elements %wide, %other : vector<2xi64>
    %is_below = arith.cmpi slt, %both, %bounds : vector<2xi64>
    vector.store %is_below, %below[%i, %first] : memref<4x2xi1>, vector<2xi1>
    gpu.return
  }
}
