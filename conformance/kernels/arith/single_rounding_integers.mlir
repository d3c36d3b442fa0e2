// Integers just past a tie, which a conversion in two steps would round to even.
//
// buffer n_in i64: 0x1010001 0x80800001 0x100000101 0x10100000001 0x4040000000000001 0x4040000000000000
// buffer +: 0x4000004000000001 0x80000081 0xfffbfbffffffffff
// buffer out_bf16 bf16: 1*18
// buffer out_f32 f32: 1*18
gpu.module @kernels {
  gpu.func @main(%n_in: memref<9xi64>, %out_bf16: memref<18xbf16>, %out_f32: memref<18xf32>)
      kernel attributes {known_block_size = array<i32: 9, 1, 1>} {
    %i = gpu.global_id x
    %n = affine.load %n_in[%i] : memref<9xi64>
    %signed = arith.sitofp %n : i64 to bf16
    affine.store %signed, %out_bf16[%i] : memref<18xbf16>
    // expect out_bf16[0]: 1.6908288e07 2.1642609e09 4.2949673e09 1.1081016e12 4.647715e18 4.611686e18 4.611686e18
    // expect +: 2.1474836e09 -1.134696e15
    %single = arith.uitofp %n : i64 to f32
    affine.store %single, %out_f32[%i] : memref<18xf32>
    // expect out_f32[0]: 1.6842752e07 2.1558723e09 4.294968e09 1.1038066e12 4.6297004e18 4.6297004e18 4.6116866e18
    // expect +: 2.147484e09 1.8445614e19
    %word = arith.trunci %n : i64 to i32
    %from_word = arith.uitofp %word : i32 to bf16
    affine.store %from_word, %out_bf16[%i + 9] : memref<18xbf16>
    // expect out_bf16[9]: 1.6908288e07 2.1642609e09 256 1 1 0 1 2.1474836e09 4.2949673e09
    %whole_word = arith.uitofp %word : i32 to f32
    affine.store %whole_word, %out_f32[%i + 9] : memref<18xf32>
    // expect out_f32[9]: 1.6842752e07 2.1558723e09 257 1 1 0 1 2.147484e09 4.2949673e09
    gpu.return
  }
}
