// Of two dimensions of size 1, a subview keeps the one that its strides name, or else the inner one.
//
// push: index 12 4
// buffer b i32: 0*24
// expect b: 4 4
gpu.module @kernels {
  gpu.func @main(%b: memref<24xi32>, %outer: index, %inner: index)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %whole0 = memref.reinterpret_cast %b to offset: [0], sizes: [2, 3, 4], strides: [12, %inner, 1]
        : memref<24xi32> to memref<2x3x4xi32, strided<[12, ?, 1]>>
    %part0 = memref.subview %whole0[0, 0, 0] [1, 1, 4] [1, 1, 1]
        : memref<2x3x4xi32, strided<[12, ?, 1]>> to memref<1x4xi32, strided<[?, 1]>>
    %meta0:6 = memref.extract_strided_metadata %part0
        : memref<1x4xi32, strided<[?, 1]>> -> memref<i32>, index, index, index, index, index
    %stride0 = arith.index_cast %meta0#4 : index to i32
    affine.store %stride0, %b[0] : memref<24xi32>
    %whole1 = memref.reinterpret_cast %b to offset: [0], sizes: [2, 3, 4], strides: [%outer, %inner, 1]
        : memref<24xi32> to memref<2x3x4xi32, strided<[?, ?, 1]>>
    %part1 = memref.subview %whole1[0, 0, 0] [1, 1, 4] [1, 1, 1]
        : memref<2x3x4xi32, strided<[?, ?, 1]>> to memref<1x4xi32, strided<[?, 1]>>
    %meta1:6 = memref.extract_strided_metadata %part1
        : memref<1x4xi32, strided<[?, 1]>> -> memref<i32>, index, index, index, index, index
    %stride1 = arith.index_cast %meta1#4 : index to i32
    affine.store %stride1, %b[1] : memref<24xi32>
    gpu.return
  }
}
