// Every transcendental function on f32, within the loosest precision that Vulkan allows.
//
// tolerance: 2e-3 1e-3
// buffer any_in f32: -2.75 -0.3 0.6 3
// buffer unit_in f32: -0.85 -0.1 0.4 0.75
// buffer above_one_in f32: 1.125 2 7.5 300
// buffer out_f32 f32: 7*104
gpu.module @kernels {
  gpu.func @main(%any_in: memref<4xf32>, %unit_in: memref<4xf32>, %above_one_in: memref<4xf32>,
                 %out_f32: memref<104xf32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %any = affine.load %any_in[%i] : memref<4xf32>
    %unit = affine.load %unit_in[%i] : memref<4xf32>
    %above_one = affine.load %above_one_in[%i] : memref<4xf32>
    %exp = math.exp %any : f32
    affine.store %exp, %out_f32[%i] : memref<104xf32>
    // expect out_f32[0]: 0.06392786 0.7408182 1.8221189 20.085537
    %exp2 = math.exp2 %any : f32
    affine.store %exp2, %out_f32[%i + 4] : memref<104xf32>
    // expect out_f32[4]: 0.14865088 0.8122524 1.5157166 8
    %expm1 = math.expm1 %any : f32
    affine.store %expm1, %out_f32[%i + 8] : memref<104xf32>
    // expect out_f32[8]: -0.9360721 -0.2591818 0.8221189 19.085537
    %cbrt = math.cbrt %any : f32
    affine.store %cbrt, %out_f32[%i + 12] : memref<104xf32>
    // expect out_f32[12]: -1.4010197 -0.66943294 0.84343266 1.4422495
    %sin = math.sin %any : f32
    affine.store %sin, %out_f32[%i + 16] : memref<104xf32>
    // expect out_f32[16]: -0.381661 -0.29552022 0.5646425 0.14112
    %cos = math.cos %any : f32
    affine.store %cos, %out_f32[%i + 20] : memref<104xf32>
    // expect out_f32[20]: -0.9243024 0.9553365 0.8253356 -0.9899925
    %atan = math.atan %any : f32
    affine.store %atan, %out_f32[%i + 24] : memref<104xf32>
    // expect out_f32[24]: -1.2220253 -0.29145682 0.5404195 1.2490457
    %sinh = math.sinh %any : f32
    affine.store %sinh, %out_f32[%i + 28] : memref<104xf32>
    // expect out_f32[28]: -7.789352 -0.3045203 0.63665366 10.017875
    %cosh = math.cosh %any : f32
    affine.store %cosh, %out_f32[%i + 32] : memref<104xf32>
    // expect out_f32[32]: 7.8532796 1.0453385 1.1854652 10.067662
    %tanh = math.tanh %any : f32
    affine.store %tanh, %out_f32[%i + 36] : memref<104xf32>
    // expect out_f32[36]: -0.99185973 -0.2913126 0.5370496 0.9950548
    %asinh = math.asinh %any : f32
    affine.store %asinh, %out_f32[%i + 40] : memref<104xf32>
    // expect out_f32[40]: -1.7362776 -0.29567307 0.5688249 1.8184465
    %erf = math.erf %any : f32
    affine.store %erf, %out_f32[%i + 44] : memref<104xf32>
    // expect out_f32[44]: -0.9998994 -0.32862678 0.6038561 0.9999779
    %erfc = math.erfc %any : f32
    affine.store %erfc, %out_f32[%i + 48] : memref<104xf32>
    // expect out_f32[48]: 1.9998994 1.3286268 0.39614388 2.2090499e-5
    %tan = math.tan %unit : f32
    affine.store %tan, %out_f32[%i + 52] : memref<104xf32>
    // expect out_f32[52]: -1.1383327 -0.100334674 0.42279324 0.93159646
    %asin = math.asin %unit : f32
    affine.store %asin, %out_f32[%i + 56] : memref<104xf32>
    // expect out_f32[56]: -1.0159854 -0.10016742 0.41151685 0.8480621
    %acos = math.acos %unit : f32
    affine.store %acos, %out_f32[%i + 60] : memref<104xf32>
    // expect out_f32[60]: 2.5867817 1.6709638 1.1592795 0.7227343
    %atanh = math.atanh %unit : f32
    affine.store %atanh, %out_f32[%i + 64] : memref<104xf32>
    // expect out_f32[64]: -1.2561529 -0.100335345 0.42364895 0.9729551
    %log1p = math.log1p %unit : f32
    affine.store %log1p, %out_f32[%i + 68] : memref<104xf32>
    // expect out_f32[68]: -1.8971201 -0.105360515 0.33647224 0.5596158
    %log = math.log %above_one : f32
    affine.store %log, %out_f32[%i + 72] : memref<104xf32>
    // expect out_f32[72]: 0.11778303 0.6931472 2.014903 5.7037826
    %log2 = math.log2 %above_one : f32
    affine.store %log2, %out_f32[%i + 76] : memref<104xf32>
    // expect out_f32[76]: 0.169925 1 2.9068906 8.228819
    %log10 = math.log10 %above_one : f32
    affine.store %log10, %out_f32[%i + 80] : memref<104xf32>
    // expect out_f32[80]: 0.051152524 0.30103 0.8750613 2.4771214
    %sqrt = math.sqrt %above_one : f32
    affine.store %sqrt, %out_f32[%i + 84] : memref<104xf32>
    // expect out_f32[84]: 1.0606601 1.4142135 2.738613 17.320509
    %rsqrt = math.rsqrt %above_one : f32
    affine.store %rsqrt, %out_f32[%i + 88] : memref<104xf32>
    // expect out_f32[88]: 0.9428091 0.70710677 0.36514837 0.057735022
    %acosh = math.acosh %above_one : f32
    affine.store %acosh, %out_f32[%i + 92] : memref<104xf32>
    // expect out_f32[92]: 0.49493292 1.316958 2.7035758 6.396927
    %atan2 = math.atan2 %unit, %any : f32
    affine.store %atan2, %out_f32[%i + 96] : memref<104xf32>
    // expect out_f32[96]: -2.8418167 -2.819842 0.58800256 0.24497867
    %powf = math.powf %above_one, %unit : f32
    affine.store %powf, %out_f32[%i + 100] : memref<104xf32>
    // expect out_f32[100]: 0.9047328 0.933033 2.2388475 72.08434
    gpu.return
  }
}
