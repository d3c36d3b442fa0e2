// One buffer of seven floats, whose end is no multiple of 16 bytes, is moved four, two and one at a time. Each access
// must see the stores before it, whatever their width.
//
// push: index 7
// buffer x f32: 1 2 3 4 5 6 7
// expect x: 2 4 7 8 2 4 7
gpu.module @kernels {
  gpu.func @main(%x: memref<?xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c6 = arith.constant 6 : index
    %four = vector.load %x[%c0] : memref<?xf32>, vector<4xf32>
    %doubled = arith.addf %four, %four : vector<4xf32>
    vector.store %doubled, %x[%c0] : memref<?xf32>, vector<4xf32>
    %last = memref.load %x[%c6] : memref<?xf32>
    memref.store %last, %x[%c2] : memref<?xf32>
    %three = vector.load %x[%c0] : memref<?xf32>, vector<3xf32>
    vector.store %three, %x[%c4] : memref<?xf32>, vector<3xf32>
    gpu.return
  }
}
