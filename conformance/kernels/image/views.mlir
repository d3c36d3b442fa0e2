// Views, copies and calls see an image as dense rows, whether its sizes are known or not.
//
// sampled in i32 R32_SINT 5x3: 0..15
// buffer tile i32: 0*4
// image turned i32 R32_SINT 3x5: 0*15
// buffer others i32: 0*3
// expect tile: 6 8 11 13
// expect turned: 0 5 10 1 6 11 2 7 12 3 8 13 4 9 14
// expect others: 12 7 9
// case: dynamic
// push: index 3 5
// case: bound
// flags: --bind 0=3x5
// case: index-64
// classes: full
// flags: --index-bits 64
// push: i64 3 5
#image = #spirv.storage_class<Image>
!in = memref<?x?xi32, #image>
!tile = memref<2x2xi32, strided<[?, 2], offset: ?>, #image>
!turned = memref<?x?xi32, strided<[1, ?]>, #image>
!wrapped = memref<2x4xi32, strided<[5, 1], offset: 4>, #image>
gpu.module @kernels {
  func.func @fetch(%from: !in) -> i32 {
    %texel = affine.load %from[1, 4] : !in
    return %texel : i32
  }
  gpu.func @main(%in: !in, %tile: memref<2x2xi32>, %turned: memref<5x3xi32, #image>, %others: memref<3xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %part = memref.subview %in[1, 1] [2, 2] [1, 2] : !in to !tile
    memref.copy %part, %tile : !tile to memref<2x2xi32>
    %swapped = memref.transpose %in (i, j) -> (j, i) : !in to !turned
    memref.copy %swapped, %turned : !turned to memref<5x3xi32, #image>
    %flat = memref.collapse_shape %in [[0, 1]] : !in into memref<?xi32, #image>
    %a = affine.load %flat[12] : memref<?xi32, #image>
    affine.store %a, %others[0] : memref<3xi32>
    %wrapped = memref.reinterpret_cast %in to offset: [4], sizes: [2, 4], strides: [5, 1] : !in to !wrapped
    %b = affine.load %wrapped[0, 3] : !wrapped
    affine.store %b, %others[1] : memref<3xi32>
    %c = func.call @fetch(%in) : (!in) -> i32
    affine.store %c, %others[2] : memref<3xi32>
    gpu.return
  }
}
