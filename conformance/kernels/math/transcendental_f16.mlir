// Every transcendental function on f16, within the loosest precision that Vulkan allows.
//
// tolerance: 1e-2 5e-3
// buffer any_in f16: -2.75 -0.3 0.6 3
// buffer unit_in f16: -0.85 -0.1 0.4 0.75
// buffer above_one_in f16: 1.125 2 7.5 300
// buffer out_f16 f16: 7*104
gpu.module @kernels {
  gpu.func @main(%any_in: memref<4xf16>, %unit_in: memref<4xf16>, %above_one_in: memref<4xf16>,
                 %out_f16: memref<104xf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %any = affine.load %any_in[%i] : memref<4xf16>
    %unit = affine.load %unit_in[%i] : memref<4xf16>
    %above_one = affine.load %above_one_in[%i] : memref<4xf16>
    %exp = math.exp %any : f16
    affine.store %exp, %out_f16[%i] : memref<104xf16>
    // expect out_f16[0]: 0.0639 0.7407 1.822 20.08
    %exp2 = math.exp2 %any : f16
    affine.store %exp2, %out_f16[%i + 4] : memref<104xf16>
    // expect out_f16[4]: 0.1487 0.812 1.516 8
    %expm1 = math.expm1 %any : f16
    affine.store %expm1, %out_f16[%i + 8] : memref<104xf16>
    // expect out_f16[8]: -0.936 -0.2593 0.8223 19.08
    %cbrt = math.cbrt %any : f16
    affine.store %cbrt, %out_f16[%i + 12] : memref<104xf16>
    // expect out_f16[12]: -1.401 -0.6694 0.8433 1.442
    %sin = math.sin %any : f16
    affine.store %sin, %out_f16[%i + 16] : memref<104xf16>
    // expect out_f16[16]: -0.3816 -0.2957 0.565 0.1411
    %cos = math.cos %any : f16
    affine.store %cos, %out_f16[%i + 20] : memref<104xf16>
    // expect out_f16[20]: -0.9243 0.955 0.825 -0.99
    %atan = math.atan %any : f16
    affine.store %atan, %out_f16[%i + 24] : memref<104xf16>
    // expect out_f16[24]: -1.222 -0.2915 0.5405 1.249
    %sinh = math.sinh %any : f16
    affine.store %sinh, %out_f16[%i + 28] : memref<104xf16>
    // expect out_f16[28]: -7.79 -0.3047 0.6367 10.016
    %cosh = math.cosh %any : f16
    affine.store %cosh, %out_f16[%i + 32] : memref<104xf16>
    // expect out_f16[32]: 7.85 1.045 1.186 10.07
    %tanh = math.tanh %any : f16
    affine.store %tanh, %out_f16[%i + 36] : memref<104xf16>
    // expect out_f16[36]: -0.9917 -0.2913 0.537 0.995
    %asinh = math.asinh %any : f16
    affine.store %asinh, %out_f16[%i + 40] : memref<104xf16>
    // expect out_f16[40]: -1.736 -0.2957 0.569 1.818
    %erf = math.erf %any : f16
    affine.store %erf, %out_f16[%i + 44] : memref<104xf16>
    // expect out_f16[44]: -1 -0.3286 0.604 1
    %erfc = math.erfc %any : f16
    affine.store %erfc, %out_f16[%i + 48] : memref<104xf16>
    // expect out_f16[48]: 2 1.329 0.396 2.21e-5
    %tan = math.tan %unit : f16
    affine.store %tan, %out_f16[%i + 52] : memref<104xf16>
    // expect out_f16[52]: -1.139 -0.1003 0.4226 0.9316
    %asin = math.asin %unit : f16
    affine.store %asin, %out_f16[%i + 56] : memref<104xf16>
    // expect out_f16[56]: -1.017 -0.10016 0.4114 0.848
    %acos = math.acos %unit : f16
    affine.store %acos, %out_f16[%i + 60] : memref<104xf16>
    // expect out_f16[60]: 2.588 1.671 1.159 0.7227
    %atanh = math.atanh %unit : f16
    affine.store %atanh, %out_f16[%i + 64] : memref<104xf16>
    // expect out_f16[64]: -1.257 -0.1003 0.4236 0.973
    %log1p = math.log1p %unit : f16
    affine.store %log1p, %out_f16[%i + 68] : memref<104xf16>
    // expect out_f16[68]: -1.897 -0.10535 0.3364 0.5596
    %log = math.log %above_one : f16
    affine.store %log, %out_f16[%i + 72] : memref<104xf16>
    // expect out_f16[72]: 0.1178 0.6934 2.016 5.703
    %log2 = math.log2 %above_one : f16
    affine.store %log2, %out_f16[%i + 76] : memref<104xf16>
    // expect out_f16[76]: 0.1699 1 2.90625 8.23
    %log10 = math.log10 %above_one : f16
    affine.store %log10, %out_f16[%i + 80] : memref<104xf16>
    // expect out_f16[80]: 0.05115 0.301 0.875 2.477
    %sqrt = math.sqrt %above_one : f16
    affine.store %sqrt, %out_f16[%i + 84] : memref<104xf16>
    // expect out_f16[84]: 1.061 1.414 2.738 17.33
    %rsqrt = math.rsqrt %above_one : f16
    affine.store %rsqrt, %out_f16[%i + 88] : memref<104xf16>
    // expect out_f16[88]: 0.943 0.707 0.3652 0.05774
    %acosh = math.acosh %above_one : f16
    affine.store %acosh, %out_f16[%i + 92] : memref<104xf16>
    // expect out_f16[92]: 0.4949 1.317 2.703 6.4
    %atan2 = math.atan2 %unit, %any : f16
    affine.store %atan2, %out_f16[%i + 96] : memref<104xf16>
    // expect out_f16[96]: -2.842 -2.82 0.588 0.245
    %powf = math.powf %above_one, %unit : f16
    affine.store %powf, %out_f16[%i + 100] : memref<104xf16>
    // expect out_f16[100]: 0.905 0.933 2.238 72.0625
    gpu.return
  }
}
