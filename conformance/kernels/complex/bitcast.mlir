// The real part is the low half.
//
// buffer bits_in i64: -4602678818103099392
// buffer out_f32 f32: 7 7
// buffer out_i64 i64: 7
gpu.module @kernels {
  gpu.func @main(%bits_in: memref<1xi64>, %out_f32: memref<2xf32>, %out_i64: memref<1xi64>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %bits = affine.load %bits_in[0] : memref<1xi64>
    %z = complex.bitcast %bits : i64 to complex<f32>
    %re = complex.re %z : complex<f32>
    affine.store %re, %out_f32[0] : memref<2xf32>
    // expect out_f32[0]: 1.5
    %im = complex.im %z : complex<f32>
    affine.store %im, %out_f32[1] : memref<2xf32>
    // expect out_f32[1]: -2.5
    %conjugate = complex.conj %z : complex<f32>
    %bitcast = complex.bitcast %conjugate : complex<f32> to i64
    affine.store %bitcast, %out_i64[0] : memref<1xi64>
    // expect out_i64[0]: 4620693218751676416
    gpu.return
  }
}
