// The sign of a zero result, as bits.
//
// buffer x_in f32: 0 -0 0 -0 -0.25 0.25
// buffer y_in f32: 0 0 -0 -0 0 -0
// buffer out_i32 i32: 1*36
gpu.module @kernels {
  gpu.func @main(%x_in: memref<6xf32>, %y_in: memref<6xf32>, %out_i32: memref<36xi32>)
      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<6xf32>
    %y = affine.load %y_in[%i] : memref<6xf32>
    %zero = arith.constant 0.0 : f32
    %least = arith.minimumf %x, %y : f32
    %least_bits = arith.bitcast %least : f32 to i32
    affine.store %least_bits, %out_i32[%i] : memref<36xi32>
    // expect out_i32[0]: 0 0x80000000 0x80000000 0x80000000 0xbe800000 0x80000000
    %most = arith.maximumf %x, %y : f32
    %most_bits = arith.bitcast %most : f32 to i32
    affine.store %most_bits, %out_i32[%i + 6] : memref<36xi32>
    // expect out_i32[6]: 0 0 0 0x80000000 0 0x3e800000
    %relu = arith.maximumf %x, %zero : f32
    %relu_bits = arith.bitcast %relu : f32 to i32
    affine.store %relu_bits, %out_i32[%i + 12] : memref<36xi32>
    // expect out_i32[12]: 0 0 0 0 0 0x3e800000
    %cap = arith.minimumf %zero, %x : f32
    %cap_bits = arith.bitcast %cap : f32 to i32
    affine.store %cap_bits, %out_i32[%i + 18] : memref<36xi32>
    // expect out_i32[18]: 0 0x80000000 0 0x80000000 0xbe800000 0
    %round = math.round %x : f32
    %round_bits = arith.bitcast %round : f32 to i32
    affine.store %round_bits, %out_i32[%i + 24] : memref<36xi32>
    // expect out_i32[24]: 0 0x80000000 0 0x80000000 0x80000000 0
    %trunc = math.trunc %x : f32
    %trunc_bits = arith.bitcast %trunc : f32 to i32
    affine.store %trunc_bits, %out_i32[%i + 30] : memref<36xi32>
    // expect out_i32[30]: 0 0x80000000 0 0x80000000 0x80000000 0
    gpu.return
  }
}
