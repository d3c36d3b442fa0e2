// Two arguments at one binding overlap, whatever is promised.
//
// flags: --no-alias
// buffer m i32: 1 0 0
// expect m: 7 1 7
gpu.module @kernels {
  gpu.func @main(%a: memref<3xi32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
                 %b: memref<3xi32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>})
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %seven = arith.constant 7 : i32
    %before = affine.load %b[0] : memref<3xi32>
    affine.store %seven, %a[0] : memref<3xi32>
    %after = affine.load %b[0] : memref<3xi32>
    affine.store %before, %a[1] : memref<3xi32>
    affine.store %after, %a[2] : memref<3xi32>
    gpu.return
  }
}
