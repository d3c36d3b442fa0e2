// Copies between layouts and storage classes.
//
// push: index 3 3
// buffer from i8: 1..13
// buffer to i8: 0*20
// buffer source f32: 0..5
// buffer sink f32: 9*5
// expect to: 0*8 1 3 0 0 0 5 7 0 0 0 9 11
// expect sink: 0 1 2 9 9
gpu.module @kernels {
  gpu.func @main(%from: memref<3x4xi8>, %to: memref<4x5xi8>, %source: memref<?xf32>, %sink: memref<?xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %scratch = memref.alloca() : memref<3x2xi8>
    %even = memref.subview %from[0, 0] [3, 2] [1, 2] : memref<3x4xi8> to memref<3x2xi8, strided<[4, 2]>>
    memref.copy %even, %scratch : memref<3x2xi8, strided<[4, 2]>> to memref<3x2xi8>
    %corner = memref.subview %to[1, 3] [3, 2] [1, 1] : memref<4x5xi8> to memref<3x2xi8, strided<[5, 1], offset: 8>>
    memref.copy %scratch, %corner : memref<3x2xi8> to memref<3x2xi8, strided<[5, 1], offset: 8>>
    memref.copy %source, %sink : memref<?xf32> to memref<?xf32>
    gpu.return
  }
}
