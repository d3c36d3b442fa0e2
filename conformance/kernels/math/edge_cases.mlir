// The cases in which a GPU's own instruction and MLIR part ways.
//
// buffer base_in f32: -2 -2 -0.5 0 0 1 -1 -3
// buffer power_in f32: 3 2 -3 0 2 100 101 0.5
// buffer tiny_in f32: 1e-10 -1e-10 1e-7 -3e-6 0.0001 -0.001 0.01 0
// buffer huge_in f32: 89 -89 200 -1e30 inf -inf 20 nan
// buffer half_in f32: 0.49999997 -0.49999997 0.5 -1.5 2.5 8388607.5 8388609 1e30
// buffer down_in f32: -inf -1000 -200 0 -1e30 -inf -150 0
// buffer out_f32 f32: 7*80
gpu.module @kernels {
  gpu.func @main(%base_in: memref<8xf32>, %power_in: memref<8xf32>, %tiny_in: memref<8xf32>, %huge_in: memref<8xf32>,
                 %half_in: memref<8xf32>, %down_in: memref<8xf32>, %out_f32: memref<80xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %base = affine.load %base_in[%i] : memref<8xf32>
    %power = affine.load %power_in[%i] : memref<8xf32>
    %tiny = affine.load %tiny_in[%i] : memref<8xf32>
    %huge = affine.load %huge_in[%i] : memref<8xf32>
    %half = affine.load %half_in[%i] : memref<8xf32>
    %down = affine.load %down_in[%i] : memref<8xf32>
    %round = math.round %half : f32
    affine.store %round, %out_f32[%i] : memref<80xf32>
    // expect out_f32[0]: 0 -0 1 -2 3 8388608 8388609 1e30
    %roundeven = math.roundeven %half : f32
    affine.store %roundeven, %out_f32[%i + 8] : memref<80xf32>
    // expect out_f32[8]: 0 -0 0 -2 2 8388608 8388609 1e30
    // tolerance: 1e-4
    %powf = math.powf %base, %power : f32
    affine.store %powf, %out_f32[%i + 16] : memref<80xf32>
    // expect out_f32[16]: -8 4 -8 1 0 1 -1 nan
    %expm1 = math.expm1 %tiny : f32
    affine.store %expm1, %out_f32[%i + 24] : memref<80xf32>
    // expect out_f32[24]: 1e-10 -1e-10 1.0000001e-7 -2.9999956e-6 0.000100004996 -0.0009995002 0.010050166 0
    %log1p = math.log1p %tiny : f32
    affine.store %log1p, %out_f32[%i + 32] : memref<80xf32>
    // expect out_f32[32]: 1e-10 -1e-10 9.9999994e-8 -3.0000047e-6 9.9995e-5 -0.0010005004 0.0099503305 0
    %tanh = math.tanh %huge : f32
    affine.store %tanh, %out_f32[%i + 40] : memref<80xf32>
    // expect out_f32[40]: 1 -1 1 -1 1 -1 1 nan
    %erf = math.erf %huge : f32
    affine.store %erf, %out_f32[%i + 48] : memref<80xf32>
    // expect out_f32[48]: 1 -1 1 -1 1 -1 1 nan
    %exp = math.exp %down : f32
    affine.store %exp, %out_f32[%i + 56] : memref<80xf32>
    // expect out_f32[56]: 0 0 0 1 0 0 0 1
    %cbrt = math.cbrt %base : f32
    affine.store %cbrt, %out_f32[%i + 64] : memref<80xf32>
    // expect out_f32[64]: -1.2599211 -1.2599211 -0.7937005 0 0 1 -1 -1.4422495
    // tolerance: 1e-3 1e-3
    %atan2 = math.atan2 %base, %power : f32
    affine.store %atan2, %out_f32[%i + 72] : memref<80xf32>
    // expect out_f32[72]: -0.5880026 -0.7853982 -2.976444 0 0 0.009999666 -0.009900667 -1.4056476
    gpu.return
  }
}
