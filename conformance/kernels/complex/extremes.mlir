// Parts whose squares overflow or vanish, and the infinities of division.
//
// buffer a_in f32: 1e30 1e-30 1 inf 1 -4
// buffer b_in f32: 2e30 -1e-30 1 1 2 0
// buffer c_in f32: 3e30 2e-30 0 1 inf 1
// buffer d_in f32: -1e30 1e-30 0 1 1 1
// buffer out_f32 f32: 1*30
gpu.module @kernels {
  gpu.func @main(%a_in: memref<6xf32>, %b_in: memref<6xf32>, %c_in: memref<6xf32>, %d_in: memref<6xf32>,
                 %out_f32: memref<30xf32>)
      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<6xf32>
    %b = affine.load %b_in[%i] : memref<6xf32>
    %c = affine.load %c_in[%i] : memref<6xf32>
    %d = affine.load %d_in[%i] : memref<6xf32>
    // tolerance: 1e-5
    %z = complex.create %a, %b : complex<f32>
    %w = complex.create %c, %d : complex<f32>
    %abs = complex.abs %z : complex<f32>
    affine.store %abs, %out_f32[%i] : memref<30xf32>
    // expect out_f32[0]: 2.236068e30 1.4142136e-30 1.4142135 inf 2.236068 4
    %ratio = complex.div %z, %w : complex<f32>
    %ratio_re = complex.re %ratio : complex<f32>
    affine.store %ratio_re, %out_f32[%i + 6] : memref<30xf32>
    // expect out_f32[6]: 0.099999994 0.2 inf inf 0 -2
    %ratio_im = complex.im %ratio : complex<f32>
    affine.store %ratio_im, %out_f32[%i + 12] : memref<30xf32>
    // expect out_f32[12]: 0.70000005 -0.6 inf -inf 0 2
    %root = complex.sqrt %z : complex<f32>
    %root_re = complex.re %root : complex<f32>
    affine.store %root_re, %out_f32[%i + 18] : memref<30xf32>
    // expect out_f32[18]: 1.2720197e15 1.0986841e-15 1.0986841 inf 1.2720196 0
    %root_im = complex.im %root : complex<f32>
    affine.store %root_im, %out_f32[%i + 24] : memref<30xf32>
    // expect out_f32[24]: 7.8615135e14 -4.5508984e-16 0.45508987 0 0.78615135 2
    gpu.return
  }
}
