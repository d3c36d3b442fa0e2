// A layout spelled as an affine map.
//
// buffer m i32: 10..22
// buffer out_i32 i32: 7
gpu.module @kernels {
  gpu.func @main(%m: memref<2x3xi32, affine_map<(i, j) -> (i + j * 4 + 1)>>, %out_i32: memref<1xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %load = memref.load %m[%c1, %c2] : memref<2x3xi32, affine_map<(i, j) -> (i + j * 4 + 1)>>
    affine.store %load, %out_i32[0] : memref<1xi32>
    // expect out_i32[0]: 20
    gpu.return
  }
}
