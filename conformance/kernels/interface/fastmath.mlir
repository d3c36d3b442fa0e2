// Flags on operations and on the command line keep ordinary results, and never reach the steps of an expansion.
//
// buffer x_in f32: 2.5 0.49 3.5 7.25
// buffer n_in f32: 2049 2051 1 4098
// buffer out_f32 f32: 7*24
// buffer out_i1 i1: 1*4
// buffer out_i16 i16: 7*4
gpu.module @kernels {
  gpu.func @main(%x_in: memref<4xf32>, %n_in: memref<4xf32>, %out_f32: memref<24xf32>, %out_i1: memref<4xi1>,
                 %out_i16: memref<4xi16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c1.5_f32 = arith.constant 1.5 : f32
    %c3_f32 = arith.constant 3.0 : f32
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<4xf32>
    %n = affine.load %n_in[%i] : memref<4xf32>
    %round = math.round %x fastmath<fast> : f32
    affine.store %round, %out_f32[%i] : memref<24xf32>
    // expect out_f32[0]: 3 0 4 7
    %roundeven = math.roundeven %x : f32
    affine.store %roundeven, %out_f32[%i + 4] : memref<24xf32>
    // expect out_f32[4]: 2 0 4 7
    %maximumf = arith.maximumf %x, %c3_f32 fastmath<nnan, nsz> : f32
    affine.store %maximumf, %out_f32[%i + 8] : memref<24xf32>
    // expect out_f32[8]: 3 3 3.5 7.25
    %ult = arith.cmpf ult, %x, %c3_f32 fastmath<nnan> : f32
    affine.store %ult, %out_i1[%i] : memref<4xi1>
    // expect out_i1[0]: 1 1 0 0
    %half = arith.truncf %n : f32 to f16
    %bitcast = arith.bitcast %half : f16 to i16
    affine.store %bitcast, %out_i16[%i] : memref<4xi16>
    // expect out_i16[0]: 26624 26626 15360 27648
    // tolerance: 1e-4
    %divf = arith.divf %x, %c3_f32 fastmath<arcp> : f32
    affine.store %divf, %out_f32[%i + 12] : memref<24xf32>
    // expect out_f32[12]: 0.8333334 0.16333334 1.1666667 2.4166667
    %powf = math.powf %x, %c1.5_f32 fastmath<afn> : f32
    affine.store %powf, %out_f32[%i + 16] : memref<24xf32>
    // expect out_f32[16]: 3.952847 0.34300002 6.5479 19.521223
    %tanh = math.tanh %x : f32
    affine.store %tanh, %out_f32[%i + 20] : memref<24xf32>
    // expect out_f32[20]: 0.9866143 0.45421645 0.9981779 0.999999
    gpu.return
  }
}

// case: as-written

// case: fast
// flags: --fastmath fast
