// Views that change only the shape.
//
// push: index 2
// buffer m i32: 0..24
// buffer out_i32 i32: 7*7
// buffer out_index index: 7 7
gpu.module @kernels {
  gpu.func @main(%m: memref<?x4x3xi32>, %out_i32: memref<7xi32>, %out_index: memref<2xindex>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c6 = arith.constant 6 : index
    %flat = memref.collapse_shape %m [[0, 1], [2]] : memref<?x4x3xi32> into memref<?x3xi32>
    %load = memref.load %flat[%c6, %c1] : memref<?x3xi32>
    affine.store %load, %out_i32[0] : memref<7xi32>
    // expect out_i32[0]: 19
    %rows = memref.dim %flat, %c0 : memref<?x3xi32>
    affine.store %rows, %out_index[0] : memref<2xindex>
    // expect out_index[0]: 8
    %pairs = arith.divui %rows, %c2 : index
    %split = memref.expand_shape %flat [[0, 1], [2, 3]] output_shape [%pairs, 2, 3, 1]
        : memref<?x3xi32> into memref<?x2x3x1xi32>
    %load_1 = memref.load %split[%c3, %c1, %c2, %c0] : memref<?x2x3x1xi32>
    affine.store %load_1, %out_i32[1] : memref<7xi32>
    // expect out_i32[1]: 23
    %turned = memref.transpose %m (i, j, k) -> (k, i, j) : memref<?x4x3xi32> to memref<3x?x4xi32, strided<[1, 12, 3]>>
    %load_2 = memref.load %turned[%c2, %c1, %c0] : memref<3x?x4xi32, strided<[1, 12, 3]>>
    affine.store %load_2, %out_i32[2] : memref<7xi32>
    // expect out_i32[2]: 14
    %fixed = memref.cast %m : memref<?x4x3xi32> to memref<2x4x3xi32>
    %loose = memref.cast %fixed : memref<2x4x3xi32> to memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>
    %load_3 = memref.load %loose[%c1, %c2, %c1] : memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>
    affine.store %load_3, %out_i32[3] : memref<7xi32>
    // expect out_i32[3]: 19
    %rank = memref.rank %loose : memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>
    affine.store %rank, %out_index[1] : memref<2xindex>
    // expect out_index[1]: 3
    %inner = memref.subview %fixed[1, 0, 0] [1, 4, 2] [1, 1, 1]
        : memref<2x4x3xi32> to memref<1x4x2xi32, strided<[12, 3, 1], offset: 12>>
    %squeezed = memref.collapse_shape %inner [[0, 1], [2]]
        : memref<1x4x2xi32, strided<[12, 3, 1], offset: 12>> into memref<4x2xi32, strided<[3, 1], offset: 12>>
    %load_4 = memref.load %squeezed[%c3, %c1] : memref<4x2xi32, strided<[3, 1], offset: 12>>
    affine.store %load_4, %out_i32[4] : memref<7xi32>
    // expect out_i32[4]: 22
    // The new offset counts from the start of the buffer, not from the view.
    %again = memref.reinterpret_cast %inner to offset: [%pairs], sizes: [2, 2], strides: [5, 2]
        : memref<1x4x2xi32, strided<[12, 3, 1], offset: 12>> to memref<2x2xi32, strided<[5, 2], offset: ?>>
    %load_5 = memref.load %again[%c1, %c1] : memref<2x2xi32, strided<[5, 2], offset: ?>>
    affine.store %load_5, %out_i32[5] : memref<7xi32>
    // expect out_i32[5]: 11
    %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %squeezed
        : memref<4x2xi32, strided<[3, 1], offset: 12>> -> memref<i32>, index, index, index, index, index
    %rebuilt = memref.reinterpret_cast %base to offset: [%offset], sizes: [%sizes#0], strides: [%strides#0]
        : memref<i32> to memref<?xi32, strided<[?], offset: ?>>
    %load_6 = memref.load %rebuilt[%c2] : memref<?xi32, strided<[?], offset: ?>>
    affine.store %load_6, %out_i32[6] : memref<7xi32>
    // expect out_i32[6]: 18
    gpu.return
  }
}
