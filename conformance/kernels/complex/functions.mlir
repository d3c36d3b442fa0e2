// Transcendental functions of complex numbers, in all four quadrants.
//
// tolerance: 3e-3 2e-3
// buffer re_in f32: 0.5 -1.5 -0.25 1
// buffer im_in f32: 1 0.75 -1.25 -0.5
// buffer out_f32 f32: 7*108
gpu.module @kernels {
  gpu.func @main(%re_in: memref<4xf32>, %im_in: memref<4xf32>, %out_f32: memref<108xf32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c-3_i32 = arith.constant -3 : i32
    %i = gpu.global_id x
    %re = affine.load %re_in[%i] : memref<4xf32>
    %im = affine.load %im_in[%i] : memref<4xf32>
    %a = complex.create %re, %im : complex<f32>
    %b = complex.constant [0.75 : f32, -0.5 : f32] : complex<f32>
    %exp = complex.exp %a : complex<f32>
    %exp_re = complex.re %exp : complex<f32>
    %exp_im = complex.im %exp : complex<f32>
    affine.store %exp_re, %out_f32[%i] : memref<108xf32>
    // expect out_f32[0]: 0.8908078 0.16326186 0.24557331 2.3855166
    affine.store %exp_im, %out_f32[%i + 4] : memref<108xf32>
    // expect out_f32[4]: 1.387351 0.15209417 -0.73907 -1.3032137
    %expm1 = complex.expm1 %a : complex<f32>
    %expm1_re = complex.re %expm1 : complex<f32>
    %expm1_im = complex.im %expm1 : complex<f32>
    affine.store %expm1_re, %out_f32[%i + 8] : memref<108xf32>
    // expect out_f32[8]: -0.10919216 -0.83673817 -0.75442666 1.3855166
    affine.store %expm1_im, %out_f32[%i + 12] : memref<108xf32>
    // expect out_f32[12]: 1.387351 0.15209417 -0.73907 -1.3032137
    %log = complex.log %a : complex<f32>
    %log_re = complex.re %log : complex<f32>
    %log_im = complex.im %log : complex<f32>
    affine.store %log_re, %out_f32[%i + 16] : memref<108xf32>
    // expect out_f32[16]: 0.11157179 0.5170369 0.24275391 0.11157179
    affine.store %log_im, %out_f32[%i + 20] : memref<108xf32>
    // expect out_f32[20]: 1.1071488 2.6779451 -1.7681918 -0.4636476
    %log1p = complex.log1p %a : complex<f32>
    %log1p_re = complex.re %log1p : complex<f32>
    %log1p_im = complex.im %log1p : complex<f32>
    affine.store %log1p_re, %out_f32[%i + 24] : memref<108xf32>
    // expect out_f32[24]: 0.5893275 -0.10381965 0.3768859 0.7234595
    affine.store %log1p_im, %out_f32[%i + 28] : memref<108xf32>
    // expect out_f32[28]: 0.5880026 2.158799 -1.0303768 -0.24497867
    %sqrt = complex.sqrt %a : complex<f32>
    %sqrt_re = complex.re %sqrt : complex<f32>
    %sqrt_im = complex.im %sqrt : complex<f32>
    affine.store %sqrt_re, %out_f32[%i + 32] : memref<108xf32>
    // expect out_f32[32]: 0.8994537 0.2975323 0.7158054 1.0290855
    affine.store %sqrt_im, %out_f32[%i + 36] : memref<108xf32>
    // expect out_f32[36]: 0.555893 1.2603673 -0.87314224 -0.24293412
    %rsqrt = complex.rsqrt %a : complex<f32>
    %rsqrt_re = complex.re %rsqrt : complex<f32>
    %rsqrt_im = complex.im %rsqrt : complex<f32>
    affine.store %rsqrt_re, %out_f32[%i + 40] : memref<108xf32>
    // expect out_f32[40]: 0.8044958 0.17741397 0.561524 0.9204421
    affine.store %rsqrt_im, %out_f32[%i + 44] : memref<108xf32>
    // expect out_f32[44]: -0.49720582 -0.7515378 0.6849491 0.21728688
    %sin = complex.sin %a : complex<f32>
    %sin_re = complex.re %sin : complex<f32>
    %sin_im = complex.im %sin : complex<f32>
    affine.store %sin_re, %out_f32[%i + 48] : memref<108xf32>
    // expect out_f32[48]: 0.7397922 -1.2914401 -0.46720353 0.94886446
    affine.store %sin_im, %out_f32[%i + 52] : memref<108xf32>
    // expect out_f32[52]: 1.0313361 0.058168385 -1.5521193 -0.28154898
    %cos = complex.cos %a : complex<f32>
    %cos_re = complex.re %cos : complex<f32>
    %cos_im = complex.im %cos : complex<f32>
    affine.store %cos_re, %out_f32[%i + 56] : memref<108xf32>
    // expect out_f32[56]: 1.3541806 0.09158227 1.8297173 0.6092589
    affine.store %cos_im, %out_f32[%i + 60] : memref<108xf32>
    // expect out_f32[60]: -0.5634215 0.8202568 -0.39632112 0.43848655
    %tan = complex.tan %a : complex<f32>
    %tan_re = complex.re %tan : complex<f32>
    %tan_im = complex.im %tan : complex<f32>
    affine.store %tan_re, %out_f32[%i + 64] : memref<108xf32>
    // expect out_f32[64]: 0.19557732 -0.10358062 -0.06839291 0.80687743
    affine.store %tan_im, %out_f32[%i + 68] : memref<108xf32>
    // expect out_f32[68]: 0.8429662 1.562869 -0.8630977 -1.0428308
    %tanh = complex.tanh %a : complex<f32>
    %tanh_re = complex.re %tanh : complex<f32>
    %tanh_im = complex.im %tanh : complex<f32>
    affine.store %tanh_re, %out_f32[%i + 72] : memref<108xf32>
    // expect out_f32[72]: 1.0428308 -0.9881121 -1.5960902 0.8429662
    affine.store %tanh_im, %out_f32[%i + 76] : memref<108xf32>
    // expect out_f32[76]: 0.80687743 0.09838782 -1.833092 -0.19557732
    %angle = complex.angle %a : complex<f32>
    affine.store %angle, %out_f32[%i + 80] : memref<108xf32>
    // expect out_f32[80]: 1.1071488 2.6779451 -1.7681918 -0.4636476
    %pow = complex.pow %a, %b : complex<f32>
    %pow_re = complex.re %pow : complex<f32>
    %pow_im = complex.im %pow : complex<f32>
    affine.store %pow_re, %out_f32[%i + 84] : memref<108xf32>
    // expect out_f32[84]: 1.3517308 -1.0018325 0.060938 0.79304916
    affine.store %pow_im, %out_f32[%i + 88] : memref<108xf32>
    // expect out_f32[88]: 1.3227848 5.5323763 -0.4918172 -0.33859274
    %powi = complex.powi %a, %c-3_i32 : complex<f32>, i32
    %powi_re = complex.re %powi : complex<f32>
    %powi_im = complex.im %powi : complex<f32>
    affine.store %powi_re, %out_f32[%i + 92] : memref<108xf32>
    // expect out_f32[92]: -0.70399994 -0.037925977 0.26945826 0.128
    affine.store %powi_im, %out_f32[%i + 96] : memref<108xf32>
    // expect out_f32[96]: 0.12800018 -0.20859255 -0.40054625 0.704
    %atan2 = complex.atan2 %a, %b : complex<f32>
    %atan2_re = complex.re %atan2 : complex<f32>
    %atan2_im = complex.im %atan2 : complex<f32>
    affine.store %atan2_re, %out_f32[%i + 100] : memref<108xf32>
    // expect out_f32[100]: 1.8303694 -1.0793995 1.1595871 0.89307696
    affine.store %atan2_im, %out_f32[%i + 104] : memref<108xf32>
    // expect out_f32[104]: 1.0435967 -0.051910006 -0.6702553 0.060905527
    gpu.return
  }
}
