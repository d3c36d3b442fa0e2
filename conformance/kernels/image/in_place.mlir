// An image that is only read is a storage image if it may be one that is written.
//
// flags: --no-alias --may-alias 0,1
// image m i32 R32_SINT 3 at 0,1: 1 0 0
// expect m: 7 1 7
!m = memref<3xi32, #spirv.storage_class<Image>>
gpu.module @kernels {
  gpu.func @main(%a: !m, %b: !m) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %seven = arith.constant 7 : i32
    %before = affine.load %b[0] : !m
    affine.store %seven, %a[0] : !m
    %after = affine.load %b[0] : !m
    affine.store %before, %a[1] : !m
    affine.store %after, %a[2] : !m
    gpu.return
  }
}
