// Arithmetic on complex numbers of f16.
//
// buffer re_in f16: 3 -1.5 0 0.25
// buffer im_in f16: 4 2 -2 0.25
// buffer out_i1 i1: 1*8
// buffer out_f16 f16: 7*68
gpu.module @kernels {
  gpu.func @main(%re_in: memref<4xf16>, %im_in: memref<4xf16>, %out_i1: memref<8xi1>, %out_f16: memref<68xf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %re = affine.load %re_in[%i] : memref<4xf16>
    %im = affine.load %im_in[%i] : memref<4xf16>
    %a = complex.create %re, %im : complex<f16>
    %b = complex.constant [-1.5 : f16, 2.0 : f16] : complex<f16>
    %eq = complex.eq %a, %b : complex<f16>
    affine.store %eq, %out_i1[%i] : memref<8xi1>
    // expect out_i1[0]: 0 1 0 0
    %neq = complex.neq %a, %b : complex<f16>
    affine.store %neq, %out_i1[%i + 4] : memref<8xi1>
    // expect out_i1[4]: 1 0 1 1
    %add = complex.add %a, %b : complex<f16>
    %add_re = complex.re %add : complex<f16>
    %add_im = complex.im %add : complex<f16>
    affine.store %add_re, %out_f16[%i] : memref<68xf16>
    // expect out_f16[0]: 1.5 -3 -1.5 -1.25
    affine.store %add_im, %out_f16[%i + 4] : memref<68xf16>
    // expect out_f16[4]: 6 4 0 2.25
    %sub = complex.sub %a, %b : complex<f16>
    %sub_re = complex.re %sub : complex<f16>
    %sub_im = complex.im %sub : complex<f16>
    affine.store %sub_re, %out_f16[%i + 8] : memref<68xf16>
    // expect out_f16[8]: 4.5 0 1.5 1.75
    affine.store %sub_im, %out_f16[%i + 12] : memref<68xf16>
    // expect out_f16[12]: 2 0 -4 -1.75
    %mul = complex.mul %a, %b : complex<f16>
    %mul_re = complex.re %mul : complex<f16>
    %mul_im = complex.im %mul : complex<f16>
    affine.store %mul_re, %out_f16[%i + 16] : memref<68xf16>
    // expect out_f16[16]: -12.5 -1.75 4 -0.875
    affine.store %mul_im, %out_f16[%i + 20] : memref<68xf16>
    // expect out_f16[20]: 0 -6 3 0.125
    %neg = complex.neg %a : complex<f16>
    %neg_re = complex.re %neg : complex<f16>
    %neg_im = complex.im %neg : complex<f16>
    affine.store %neg_re, %out_f16[%i + 24] : memref<68xf16>
    // expect out_f16[24]: -3 1.5 -0 -0.25
    affine.store %neg_im, %out_f16[%i + 28] : memref<68xf16>
    // expect out_f16[28]: -4 -2 2 -0.25
    %conj = complex.conj %a : complex<f16>
    %conj_re = complex.re %conj : complex<f16>
    %conj_im = complex.im %conj : complex<f16>
    affine.store %conj_re, %out_f16[%i + 32] : memref<68xf16>
    // expect out_f16[32]: 3 -1.5 0 0.25
    affine.store %conj_im, %out_f16[%i + 36] : memref<68xf16>
    // expect out_f16[36]: -4 -2 2 -0.25
    %select = arith.select %eq, %neg, %a : complex<f16>
    %select_re = complex.re %select : complex<f16>
    %select_im = complex.im %select : complex<f16>
    affine.store %select_re, %out_f16[%i + 40] : memref<68xf16>
    // expect out_f16[40]: 3 1.5 0 0.25
    affine.store %select_im, %out_f16[%i + 44] : memref<68xf16>
    // expect out_f16[44]: 4 -2 -2 0.25
    // tolerance: 4e-3 4e-3
    %div = complex.div %a, %b : complex<f16>
    %div_re = complex.re %div : complex<f16>
    %div_im = complex.im %div : complex<f16>
    affine.store %div_re, %out_f16[%i + 48] : memref<68xf16>
    // expect out_f16[48]: 0.56 1 -0.64 0.02
    affine.store %div_im, %out_f16[%i + 52] : memref<68xf16>
    // expect out_f16[52]: -1.92 0 0.48 -0.14
    %sign = complex.sign %a : complex<f16>
    %sign_re = complex.re %sign : complex<f16>
    %sign_im = complex.im %sign : complex<f16>
    affine.store %sign_re, %out_f16[%i + 56] : memref<68xf16>
    // expect out_f16[56]: 0.6 -0.6 0 0.707
    affine.store %sign_im, %out_f16[%i + 60] : memref<68xf16>
    // expect out_f16[60]: 0.8 0.8 -1 0.707
    %abs = complex.abs %a : complex<f16>
    affine.store %abs, %out_f16[%i + 64] : memref<68xf16>
    // expect out_f16[64]: 5 2.5 2 0.3535
    gpu.return
  }
}
