// Subviews of i64: strided, nested, rank-reducing, and with run-time offsets and strides.
//
// push: index 2
// buffer m i64: 0 3 6 9 12 2 5 8 11 1 4 7 10 0 3 6 9 12 2 5 8 11 1 4 7 10 0 3 6 9
// buffer out_i64 i64 at 2: 7 7 7
// buffer out_index index: 7
// expect m: 0 3 6 9 12 2 5 8 11 1 4 7 2 0 3 6 9 12 2 5 8 11 1 4 7 10 0 3 6 9
gpu.module @kernels {
  gpu.func @main(%m: memref<6x5xi64>, %two: index, %out_i64: memref<3xi64>, %out_index: memref<1xindex>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %odd = memref.subview %m[1, 1] [3, 2] [2, 2] : memref<6x5xi64> to memref<3x2xi64, strided<[10, 2], offset: 6>>
    %load = memref.load %odd[%two, %c1] : memref<3x2xi64, strided<[10, 2], offset: 6>>
    affine.store %load, %out_i64[0] : memref<3xi64>
    // expect out_i64[0]: 6
    %column = memref.subview %odd[1, 1] [2, 1] [1, 1]
        : memref<3x2xi64, strided<[10, 2], offset: 6>> to memref<2xi64, strided<[10], offset: 18>>
    %last = memref.load %column[%c0] : memref<2xi64, strided<[10], offset: 18>>
    affine.store %last, %out_i64[1] : memref<3xi64>
    // expect out_i64[1]: 2
    %window = memref.subview %m[%two, 0] [%two, 3] [1, %two]
        : memref<6x5xi64> to memref<?x3xi64, strided<[5, ?], offset: ?>>
    %load_1 = memref.load %window[%c1, %c2] : memref<?x3xi64, strided<[5, ?], offset: ?>>
    affine.store %load_1, %out_i64[2] : memref<3xi64>
    // expect out_i64[2]: 5
    %dim = memref.dim %window, %c0 : memref<?x3xi64, strided<[5, ?], offset: ?>>
    affine.store %dim, %out_index[0] : memref<1xindex>
    // expect out_index[0]: 2
    %cell = memref.subview %window[0, 1] [1, 1] [1, 1]
        : memref<?x3xi64, strided<[5, ?], offset: ?>> to memref<i64, strided<[], offset: ?>>
    memref.store %last, %cell[] : memref<i64, strided<[], offset: ?>>
    gpu.return
  }
}
