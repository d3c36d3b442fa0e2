// 256 + 1 is no bf16, so rounding after each operation loses the 1.
gpu.module @kernels {
  gpu.func @main(%m: memref<4xbf16>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %large = affine.load %m[0] : memref<4xbf16>
    %small = affine.load %m[1] : memref<4xbf16>
    %sum = arith.addf %large, %small : bf16
    %difference = arith.subf %sum, %large : bf16
    affine.store %difference, %m[2] : memref<4xbf16>
    %twice = arith.addf %sum, %small : bf16
    %thrice = arith.addf %twice, %small : bf16
    affine.store %thrice, %m[3] : memref<4xbf16>
    gpu.return
  }
}

// buffer m bf16: 256 1 9 9

// case: exact
// expect m[2]: 0 256

// case: relaxed
// flags: --narrow-floats relaxed
// expect m[2]: 1 260
