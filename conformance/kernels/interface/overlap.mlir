// Both arguments are one buffer here, so each load has to see the store before it.
//
// buffer m i32 at 0,1: 1 0 0
// expect m: 7 1 7
// case: default
// case: excepted
// flags: --no-alias --may-alias 0,1
gpu.module @kernels {
  gpu.func @main(%a: memref<3xi32>, %b: memref<3xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %seven = arith.constant 7 : i32
    %before = affine.load %b[0] : memref<3xi32>
    affine.store %seven, %a[0] : memref<3xi32>
    %after = affine.load %b[0] : memref<3xi32>
    affine.store %before, %a[1] : memref<3xi32>
    affine.store %after, %a[2] : memref<3xi32>
    gpu.return
  }
}
