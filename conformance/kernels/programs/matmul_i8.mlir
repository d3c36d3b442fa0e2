// A quantised layer: int8 products with a zero point, rescaled through 64 bits and saturated.
//
// push: i8 -11, i32 1717986918
// buffer input i8: 47 103 -113 -22 108 -104 48 70 -73 -115 -72 -15 -6 -119 -60 -92 4 -11 108 -42 -66 -14 -18 118
// buffer weights i8: -122 -77 -17 -122 15 47 -72 -49 -122 93 -51 -36 -41 -64 -93 120 7 60 54 92 96 88 -109 -16 -5 116
// buffer +: -127 -72 -3 -73 116 -106 64 -60 117 -59 34 -13 52 -31
// buffer output i8: 0*15
// expect output: -128 90 -24 127 -54 122 17 -80 44 -19 -43 74 -20 -128 66
gpu.module @kernels {
  gpu.func @main(%input: memref<3x8xi8>, %weights: memref<5x8xi8>, %output: memref<3x5xi8>, %zero_point: i8,
                 %multiplier: i32)
      kernel attributes {known_block_size = array<i32: 5, 3, 1>} {
    %c0_i32 = arith.constant 0 : i32
    %c-128_i64 = arith.constant -128 : i64
    %c38_i64 = arith.constant 38 : i64
    %c127_i64 = arith.constant 127 : i64
    %c137438953472_i64 = arith.constant 137438953472 : i64
    %unit = gpu.global_id x
    %batch = gpu.global_id y
    %offset = arith.extsi %zero_point : i8 to i32
    %dot = affine.for %k = 0 to 8 iter_args(%sum = %c0_i32) -> i32 {
      %x = affine.load %input[%batch, %k] : memref<3x8xi8>
      %w = affine.load %weights[%unit, %k] : memref<5x8xi8>
      %x32 = arith.extsi %x : i8 to i32
      %w32 = arith.extsi %w : i8 to i32
      %centred = arith.subi %x32, %offset : i32
      %product = arith.muli %centred, %w32 : i32
      %next = arith.addi %sum, %product : i32
      affine.yield %next : i32
    }
    %dot64 = arith.extsi %dot : i32 to i64
    %multiplier64 = arith.extsi %multiplier : i32 to i64
    %scaled = arith.muli %dot64, %multiplier64 : i64
    %biased = arith.addi %scaled, %c137438953472_i64 : i64
    %rounded = arith.shrsi %biased, %c38_i64 : i64
    %capped = arith.minsi %rounded, %c127_i64 : i64
    %saturated = arith.maxsi %capped, %c-128_i64 : i64
    %result = arith.trunci %saturated : i64 to i8
    affine.store %result, %output[%batch, %unit] : memref<3x5xi8>
    gpu.return
  }
}
