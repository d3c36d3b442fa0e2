// Globals that start with a value and are never written.
//
// buffer k_in index: 2 0 1
// buffer out_i32 i32: 7 7 7
// buffer out_i8 i8: 7 7 7
// buffer out_i1 i1: 1 1 1
// buffer out_i64 i64: 7 7 7
// buffer out_f16 f16: 7 7 7
// buffer out_f32 f32: 7 7 7
gpu.module @kernels {
  memref.global "private" constant @squares : memref<2x3xi32> = dense<[[0, 1, 4], [9, 16, 25]]>
  memref.global "private" constant @bytes : memref<5xi8> = dense<[-1, 2, -3, 4, -5]>
  memref.global "private" constant @flags : memref<3xi1> = dense<[true, false, true]>
  memref.global "private" constant @longs : memref<3xi64> = dense<[-1, 4294967296, 7]> {alignment = 16 : i64}
  memref.global "private" @halves : memref<3xf16> = dense<"0x003C00C00038">
  memref.global "private" constant @splat : memref<64xf32> = dense<2.5>

  gpu.func @main(%k_in: memref<3xindex>, %out_i32: memref<3xi32>, %out_i8: memref<3xi8>, %out_i1: memref<3xi1>,
                 %out_i64: memref<3xi64>, %out_f16: memref<3xf16>, %out_f32: memref<3xf32>)
      kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %c1 = arith.constant 1 : index
    %i = gpu.global_id x
    %k = affine.load %k_in[%i] : memref<3xindex>
    %squares = memref.get_global @squares : memref<2x3xi32>
    %load = memref.load %squares[%c1, %k] : memref<2x3xi32>
    affine.store %load, %out_i32[%i] : memref<3xi32>
    // expect out_i32[0]: 25 9 16
    %bytes = memref.get_global @bytes : memref<5xi8>
    %tail = memref.subview %bytes[2] [3] [1] : memref<5xi8> to memref<3xi8, strided<[1], offset: 2>>
    %load_1 = memref.load %tail[%k] : memref<3xi8, strided<[1], offset: 2>>
    affine.store %load_1, %out_i8[%i] : memref<3xi8>
    // expect out_i8[0]: -5 -3 4
    %flags = memref.get_global @flags : memref<3xi1>
    %load_2 = memref.load %flags[%k] : memref<3xi1>
    affine.store %load_2, %out_i1[%i] : memref<3xi1>
    // expect out_i1[0]: 1 1 0
    %longs = memref.get_global @longs : memref<3xi64>
    %load_3 = memref.load %longs[%k] : memref<3xi64>
    affine.store %load_3, %out_i64[%i] : memref<3xi64>
    // expect out_i64[0]: 7 -1 4294967296
    %halves = memref.get_global @halves : memref<3xf16>
    %load_4 = memref.load %halves[%k] : memref<3xf16>
    affine.store %load_4, %out_f16[%i] : memref<3xf16>
    // expect out_f16[0]: 0.5 1 -2
    %splat = memref.get_global @splat : memref<64xf32>
    %load_5 = memref.load %splat[%k] : memref<64xf32>
    affine.store %load_5, %out_f32[%i] : memref<3xf32>
    // expect out_f32[0]: 2.5 2.5 2.5
    gpu.return
  }
}
