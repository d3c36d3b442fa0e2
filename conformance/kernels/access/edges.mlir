// Each invocation moves 26 bytes that start and end inside words. The rest of those words must not change.
//
// buffer x i8: 0..64
// buffer y i8: 99*64
// expect y: 99 99 99 2..28 99 99 99 99 99 99 34..60 99 99 99
gpu.module @kernels {
  gpu.func @main(%x: memref<2x32xi8>, %y: memref<2x32xi8>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %i = gpu.thread_id x
    %bytes = vector.load %x[%i, %c2] : memref<2x32xi8>, vector<26xi8>
    vector.store %bytes, %y[%i, %c3] : memref<2x32xi8>, vector<26xi8>
    gpu.return
  }
}
