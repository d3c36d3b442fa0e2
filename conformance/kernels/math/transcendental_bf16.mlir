// Every transcendental function on bf16, within the loosest precision that Vulkan allows.
//
// tolerance: 2e-2 1e-3
// buffer any_in bf16: -2.75 -0.3 0.6 3
// buffer unit_in bf16: -0.85 -0.1 0.4 0.75
// buffer above_one_in bf16: 1.125 2 7.5 300
// buffer out_bf16 bf16: 7*104
gpu.module @kernels {
  gpu.func @main(%any_in: memref<4xbf16>, %unit_in: memref<4xbf16>, %above_one_in: memref<4xbf16>,
                 %out_bf16: memref<104xbf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %any = affine.load %any_in[%i] : memref<4xbf16>
    %unit = affine.load %unit_in[%i] : memref<4xbf16>
    %above_one = affine.load %above_one_in[%i] : memref<4xbf16>
    %exp = math.exp %any : bf16
    affine.store %exp, %out_bf16[%i] : memref<104xbf16>
    // expect out_bf16[0]: 0.064 0.742 1.83 20.125
    %exp2 = math.exp2 %any : bf16
    affine.store %exp2, %out_bf16[%i + 4] : memref<104xbf16>
    // expect out_bf16[4]: 0.148 0.8125 1.516 8
    %expm1 = math.expm1 %any : bf16
    affine.store %expm1, %out_bf16[%i + 8] : memref<104xbf16>
    // expect out_bf16[8]: -0.9375 -0.26 0.824 19.125
    %cbrt = math.cbrt %any : bf16
    affine.store %cbrt, %out_bf16[%i + 12] : memref<104xbf16>
    // expect out_bf16[12]: -1.4 -0.67 0.84375 1.445
    %sin = math.sin %any : bf16
    affine.store %sin, %out_bf16[%i + 16] : memref<104xbf16>
    // expect out_bf16[16]: -0.38 -0.297 0.566 0.142
    %cos = math.cos %any : bf16
    affine.store %cos, %out_bf16[%i + 20] : memref<104xbf16>
    // expect out_bf16[20]: -0.926 0.957 0.824 -0.99
    %atan = math.atan %any : bf16
    affine.store %atan, %out_bf16[%i + 24] : memref<104xbf16>
    // expect out_bf16[24]: -1.22 -0.293 0.543 1.25
    %sinh = math.sinh %any : bf16
    affine.store %sinh, %out_bf16[%i + 28] : memref<104xbf16>
    // expect out_bf16[28]: -7.78 -0.305 0.637 10
    %cosh = math.cosh %any : bf16
    affine.store %cosh, %out_bf16[%i + 32] : memref<104xbf16>
    // expect out_bf16[32]: 7.84375 1.05 1.1875 10.0625
    %tanh = math.tanh %any : bf16
    affine.store %tanh, %out_bf16[%i + 36] : memref<104xbf16>
    // expect out_bf16[36]: -0.992 -0.293 0.54 0.996
    %asinh = math.asinh %any : bf16
    affine.store %asinh, %out_bf16[%i + 40] : memref<104xbf16>
    // expect out_bf16[40]: -1.734 -0.297 0.57 1.82
    %erf = math.erf %any : bf16
    affine.store %erf, %out_bf16[%i + 44] : memref<104xbf16>
    // expect out_bf16[44]: -1 -0.33 0.605 1
    %erfc = math.erfc %any : bf16
    affine.store %erfc, %out_bf16[%i + 48] : memref<104xbf16>
    // expect out_bf16[48]: 2 1.33 0.395 2.2e-5
    %tan = math.tan %unit : bf16
    affine.store %tan, %out_bf16[%i + 52] : memref<104xbf16>
    // expect out_bf16[52]: -1.14 -0.1006 0.424 0.93
    %asin = math.asin %unit : bf16
    affine.store %asin, %out_bf16[%i + 56] : memref<104xbf16>
    // expect out_bf16[56]: -1.016 -0.1 0.412 0.848
    %acos = math.acos %unit : bf16
    affine.store %acos, %out_bf16[%i + 60] : memref<104xbf16>
    // expect out_bf16[60]: 2.59375 1.67 1.15625 0.723
    %atanh = math.atanh %unit : bf16
    affine.store %atanh, %out_bf16[%i + 64] : memref<104xbf16>
    // expect out_bf16[64]: -1.266 -0.1006 0.424 0.973
    %log1p = math.log1p %unit : bf16
    affine.store %log1p, %out_bf16[%i + 68] : memref<104xbf16>
    // expect out_bf16[68]: -1.91 -0.1055 0.336 0.56
    %log = math.log %above_one : bf16
    affine.store %log, %out_bf16[%i + 72] : memref<104xbf16>
    // expect out_bf16[72]: 0.1177 0.69 2.02 5.71875
    %log2 = math.log2 %above_one : bf16
    affine.store %log2, %out_bf16[%i + 76] : memref<104xbf16>
    // expect out_bf16[76]: 0.17 1 2.90625 8.25
    %log10 = math.log10 %above_one : bf16
    affine.store %log10, %out_bf16[%i + 80] : memref<104xbf16>
    // expect out_bf16[80]: 0.0513 0.3 0.875 2.48
    %sqrt = math.sqrt %above_one : bf16
    affine.store %sqrt, %out_bf16[%i + 84] : memref<104xbf16>
    // expect out_bf16[84]: 1.0625 1.414 2.73 17.375
    %rsqrt = math.rsqrt %above_one : bf16
    affine.store %rsqrt, %out_bf16[%i + 88] : memref<104xbf16>
    // expect out_bf16[88]: 0.94 0.707 0.365 0.0576
    %acosh = math.acosh %above_one : bf16
    affine.store %acosh, %out_bf16[%i + 92] : memref<104xbf16>
    // expect out_bf16[92]: 0.494 1.32 2.7 6.40625
    %atan2 = math.atan2 %unit, %any : bf16
    affine.store %atan2, %out_bf16[%i + 96] : memref<104xbf16>
    // expect out_bf16[96]: -2.84 -2.83 0.586 0.245
    %powf = math.powf %above_one, %unit : bf16
    affine.store %powf, %out_bf16[%i + 100] : memref<104xbf16>
    // expect out_bf16[100]: 0.90625 0.934 2.23 72
    gpu.return
  }
}
