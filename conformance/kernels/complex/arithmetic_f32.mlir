// Arithmetic on complex numbers of f32.
//
// buffer re_in f32: 3 -1.5 0 0.25
// buffer im_in f32: 4 2 -2 0.25
// buffer out_i1 i1: 1*8
// buffer out_f32 f32: 7*68
gpu.module @kernels {
  gpu.func @main(%re_in: memref<4xf32>, %im_in: memref<4xf32>, %out_i1: memref<8xi1>, %out_f32: memref<68xf32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %re = affine.load %re_in[%i] : memref<4xf32>
    %im = affine.load %im_in[%i] : memref<4xf32>
    %a = complex.create %re, %im : complex<f32>
    %b = complex.constant [-1.5 : f32, 2.0 : f32] : complex<f32>
    %eq = complex.eq %a, %b : complex<f32>
    affine.store %eq, %out_i1[%i] : memref<8xi1>
    // expect out_i1[0]: 0 1 0 0
    %neq = complex.neq %a, %b : complex<f32>
    affine.store %neq, %out_i1[%i + 4] : memref<8xi1>
    // expect out_i1[4]: 1 0 1 1
    %add = complex.add %a, %b : complex<f32>
    %add_re = complex.re %add : complex<f32>
    %add_im = complex.im %add : complex<f32>
    affine.store %add_re, %out_f32[%i] : memref<68xf32>
    // expect out_f32[0]: 1.5 -3 -1.5 -1.25
    affine.store %add_im, %out_f32[%i + 4] : memref<68xf32>
    // expect out_f32[4]: 6 4 0 2.25
    %sub = complex.sub %a, %b : complex<f32>
    %sub_re = complex.re %sub : complex<f32>
    %sub_im = complex.im %sub : complex<f32>
    affine.store %sub_re, %out_f32[%i + 8] : memref<68xf32>
    // expect out_f32[8]: 4.5 0 1.5 1.75
    affine.store %sub_im, %out_f32[%i + 12] : memref<68xf32>
    // expect out_f32[12]: 2 0 -4 -1.75
    %mul = complex.mul %a, %b : complex<f32>
    %mul_re = complex.re %mul : complex<f32>
    %mul_im = complex.im %mul : complex<f32>
    affine.store %mul_re, %out_f32[%i + 16] : memref<68xf32>
    // expect out_f32[16]: -12.5 -1.75 4 -0.875
    affine.store %mul_im, %out_f32[%i + 20] : memref<68xf32>
    // expect out_f32[20]: 0 -6 3 0.125
    %neg = complex.neg %a : complex<f32>
    %neg_re = complex.re %neg : complex<f32>
    %neg_im = complex.im %neg : complex<f32>
    affine.store %neg_re, %out_f32[%i + 24] : memref<68xf32>
    // expect out_f32[24]: -3 1.5 -0 -0.25
    affine.store %neg_im, %out_f32[%i + 28] : memref<68xf32>
    // expect out_f32[28]: -4 -2 2 -0.25
    %conj = complex.conj %a : complex<f32>
    %conj_re = complex.re %conj : complex<f32>
    %conj_im = complex.im %conj : complex<f32>
    affine.store %conj_re, %out_f32[%i + 32] : memref<68xf32>
    // expect out_f32[32]: 3 -1.5 0 0.25
    affine.store %conj_im, %out_f32[%i + 36] : memref<68xf32>
    // expect out_f32[36]: -4 -2 2 -0.25
    %select = arith.select %eq, %neg, %a : complex<f32>
    %select_re = complex.re %select : complex<f32>
    %select_im = complex.im %select : complex<f32>
    affine.store %select_re, %out_f32[%i + 40] : memref<68xf32>
    // expect out_f32[40]: 3 1.5 0 0.25
    affine.store %select_im, %out_f32[%i + 44] : memref<68xf32>
    // expect out_f32[44]: 4 -2 -2 0.25
    // tolerance: 1e-5 1e-5
    %div = complex.div %a, %b : complex<f32>
    %div_re = complex.re %div : complex<f32>
    %div_im = complex.im %div : complex<f32>
    affine.store %div_re, %out_f32[%i + 48] : memref<68xf32>
    // expect out_f32[48]: 0.56 1 -0.64 0.02
    affine.store %div_im, %out_f32[%i + 52] : memref<68xf32>
    // expect out_f32[52]: -1.92 0 0.48 -0.14
    %sign = complex.sign %a : complex<f32>
    %sign_re = complex.re %sign : complex<f32>
    %sign_im = complex.im %sign : complex<f32>
    affine.store %sign_re, %out_f32[%i + 56] : memref<68xf32>
    // expect out_f32[56]: 0.6 -0.6 0 0.70710677
    affine.store %sign_im, %out_f32[%i + 60] : memref<68xf32>
    // expect out_f32[60]: 0.8 0.8 -1 0.70710677
    %abs = complex.abs %a : complex<f32>
    affine.store %abs, %out_f32[%i + 64] : memref<68xf32>
    // expect out_f32[64]: 5 2.5 2 0.35355338
    gpu.return
  }
}
