// A 3x3 binomial blur of bytes, with the image's edges clamped.
//
// buffer image i8: 72 -66 37 -21 -60 -79 86 96 0 -51 -75 80 -23 0 40 -24 -82 95 123 -80
// buffer blurred i8: 0*20
// expect blurred: 115 120 111 -105 -63 -115 122 100 99 -120 -85 -114 116 85 94 -54 -94 125 114 -126
gpu.module @kernels {
  memref.global "private" constant @taps : memref<3x3xi16> = dense<[[1, 2, 1], [2, 4, 2], [1, 2, 1]]>

  gpu.func @main(%image: memref<4x5xi8>, %blurred: memref<4x5xi8>)
      kernel attributes {known_block_size = array<i32: 5, 4, 1>} {
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c4_i16 = arith.constant 4 : i16
    %c8_i16 = arith.constant 8 : i16
    %x = gpu.global_id x
    %y = gpu.global_id y
    %taps = memref.get_global @taps : memref<3x3xi16>
    %total = affine.for %tap = 0 to 9 iter_args(%sum = %c8_i16) -> i16 {
      %below = affine.max affine_map<(y, tap) -> (y + tap floordiv 3 - 1, 0)>(%y, %tap)
      %beside = affine.max affine_map<(x, tap) -> (x + tap mod 3 - 1, 0)>(%x, %tap)
      %row = index.mins %below, %c3
      %column = index.mins %beside, %c4
      %pixel = memref.load %image[%row, %column] : memref<4x5xi8>
      %weight = affine.load %taps[%tap floordiv 3, %tap mod 3] : memref<3x3xi16>
      %wide = arith.extui %pixel : i8 to i16
      %term = arith.muli %wide, %weight : i16
      %next = arith.addi %sum, %term : i16
      affine.yield %next : i16
    }
    %mean = arith.shrui %total, %c4_i16 : i16
    %byte = arith.trunci %mean : i16 to i8
    memref.store %byte, %blurred[%y, %x] : memref<4x5xi8>
    gpu.return
  }
}
