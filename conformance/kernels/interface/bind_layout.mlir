// An offset and strides may be bound, each in whole or in part. What is bound leaves the push constants.
gpu.module @kernels {
  gpu.func @main(%in: memref<?x2xi8, strided<[?, ?], offset: ?>>, %out: memref<2x2xi8, strided<[?, 1], offset: ?>>) kernel
      attributes {known_block_size = array<i32: 2, 2, 1>} {
    %row = gpu.thread_id y
    %column = gpu.thread_id x
    %value = memref.load %in[%row, %column] : memref<?x2xi8, strided<[?, ?], offset: ?>>
    memref.store %value, %out[%row, %column] : memref<2x2xi8, strided<[?, 1], offset: ?>>
    gpu.return
  }
}

// buffer in i8: 10 11 12 13 14 15 16 17 18 19 20 21
// buffer out i8: 0*8
// expect out: 0 17 20 0 0 12 15 0

// case: pushed
// push: index 2, index 7, index -5, index 3, index 1, index 4

// case: offsets
// flags: --bind 0.offset=7 --bind 1.offset=1
// push: index 2, index -5, index 3, index 4

// case: one-stride
// flags: --bind 0.strides=?,3
// push: index 2, index 7, index -5, index 1, index 4

// case: all
// flags: --bind 0=2x2 --bind 0.offset=7 --bind 0.strides=-5,3 --bind 1.offset=1 --bind 1.strides=4x1
