// Doubles just past a tie, which a conversion through `f32` would round to even.
//
// classes: full modern
// buffer x_in f64: 1.0004882812509095 -1.0039062500009095 1.0625000000009095 65519.999999046326 65520 -inf nan
// buffer +: 1e300
// buffer out_f16 f16: 1*8
// buffer out_bf16 bf16: 1*8
// buffer out_f8E4M3FN f8E4M3FN: 1*8
// buffer out_f32 f32: 1*16
gpu.module @kernels {
  gpu.func @main(%x_in: memref<8xf64>, %out_f16: memref<8xf16>, %out_bf16: memref<8xbf16>,
                 %out_f8E4M3FN: memref<8xf8E4M3FN>, %out_f32: memref<16xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xf64>
    %to_f16 = arith.truncf %x : f64 to f16
    affine.store %to_f16, %out_f16[%i] : memref<8xf16>
    // expect out_f16[0]: 1.0009766 -1.0039062 1.0625 65504 inf -inf nan inf
    %to_bf16 = arith.truncf %x : f64 to bf16
    affine.store %to_bf16, %out_bf16[%i] : memref<8xbf16>
    // expect out_bf16[0]: 1 -1.0078125 1.0625 65536 65536 -inf nan inf
    %to_f8E4M3FN = arith.truncf %x : f64 to f8E4M3FN
    affine.store %to_f8E4M3FN, %out_f8E4M3FN[%i] : memref<8xf8E4M3FN>
    // expect out_f8E4M3FN[0]: 1 -1 1.125 nan nan nan nan nan
    %upward = arith.truncf %x upward : f64 to f32
    affine.store %upward, %out_f32[%i] : memref<16xf32>
    // expect out_f32[0]: 1.0004884 -1.0039062 1.0625001 65520 65520 -inf nan inf
    %toward_zero = arith.truncf %x toward_zero : f64 to f32
    affine.store %toward_zero, %out_f32[%i + 8] : memref<16xf32>
    // expect out_f32[8]: 1.0004883 -1.0039062 1.0625 65519.996 65520 -inf nan 3.4028235e38
    gpu.return
  }
}
