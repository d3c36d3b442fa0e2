// Functions far from the range in which Vulkan bounds its own.
//
// flags: --narrow-floats relaxed
// buffer x_in f32: 100000.0 1e+09 -1e+38 3.1415927
// buffer +: 7000.0 1e+09 1e+38 1.5707964
// buffer +: 1e+07 -1e+20 1.5707964 1e-20
// buffer +: -10000.0 1e+20 -1e+38 1e-20
// buffer +: 1.0 1.0000001 1e+30 3e+38
// buffer +: 89.0 -89.0 0.0 20.0
// buffer +: -89.0 1e-20 0.001 20.0
// buffer +: 1.0000001 0.9999 1e+38 1e-37
// buffer half_in f16: 65504 -1000 0 6e-8
// buffer out_f32 f32: 7*32
// buffer out_f16 f16: 7*8
gpu.module @kernels {
  gpu.func @main(%x_in: memref<32xf32>, %half_in: memref<4xf16>, %out_f32: memref<32xf32>, %out_f16: memref<8xf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    // tolerance: 1e-5
    %x0 = affine.load %x_in[%i] : memref<32xf32>
    %sin = math.sin %x0 : f32
    affine.store %sin, %out_f32[%i] : memref<32xf32>
    // expect out_f32[0]: 0.0357488 0.5458434 -0.9891645 -8.742278e-08
    %x1 = affine.load %x_in[%i + 4] : memref<32xf32>
    %cos = math.cos %x1 : f32
    affine.store %cos, %out_f32[%i + 4] : memref<32xf32>
    // expect out_f32[4]: 0.86201346 0.83788717 0.14681168 -4.371139e-08
    %x2 = affine.load %x_in[%i + 8] : memref<32xf32>
    %tan = math.tan %x2 : f32
    affine.store %tan, %out_f32[%i + 8] : memref<32xf32>
    // expect out_f32[8]: -0.46353084 -0.870492 -2.2877332e+07 1e-20
    %x3 = affine.load %x_in[%i + 12] : memref<32xf32>
    %asinh = math.asinh %x3 : f32
    affine.store %asinh, %out_f32[%i + 12] : memref<32xf32>
    // expect out_f32[12]: -9.903487 46.74485 -88.19138 1e-20
    %x4 = affine.load %x_in[%i + 16] : memref<32xf32>
    %acosh = math.acosh %x4 : f32
    affine.store %acosh, %out_f32[%i + 16] : memref<32xf32>
    // expect out_f32[16]: 0.0 0.00048828125 69.7707 89.28999
    %x5 = affine.load %x_in[%i + 20] : memref<32xf32>
    %cosh = math.cosh %x5 : f32
    affine.store %cosh, %out_f32[%i + 20] : memref<32xf32>
    // expect out_f32[20]: 2.2448064e+38 2.2448064e+38 1.0 2.425826e+08
    %x6 = affine.load %x_in[%i + 24] : memref<32xf32>
    %sinh = math.sinh %x6 : f32
    affine.store %sinh, %out_f32[%i + 24] : memref<32xf32>
    // expect out_f32[24]: -2.2448064e+38 1e-20 0.0010000002 2.425826e+08
    %x7 = affine.load %x_in[%i + 28] : memref<32xf32>
    %log = math.log %x7 : f32
    affine.store %log, %out_f32[%i + 28] : memref<32xf32>
    // expect out_f32[28]: 1.1920928e-07 -0.00010002159 87.49823 -85.19565
    // tolerance: 1e-3
    %half = affine.load %half_in[%i] : memref<4xf16>
    %half_cos = math.cos %half : f16
    affine.store %half_cos, %out_f16[%i] : memref<8xf16>
    // expect out_f16[0]: -0.2205 0.5624 1 1
    %half_log = math.log2 %half : f16
    affine.store %half_log, %out_f16[%i + 4] : memref<8xf16>
    // expect out_f16[4]: 16 nan -inf -24
    gpu.return
  }
}
