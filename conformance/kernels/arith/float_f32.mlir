// Float arithmetic on f32, with NaN and infinity where every device has to handle them.
//
// buffer a_in f32: 0.5 -2.5 3.5 -0.75 100.25 -7 1.5 0.4375
// buffer b_in f32: 2 0.5 -1 -4 8 2 1.5 -0.125
// buffer x_in f32: nan 1 nan inf -inf 0 -3 2
// buffer y_in f32: 1 nan nan inf 5 -1 -3 inf
// buffer out_f32 f32: 7*152
// buffer out_i1 i1: 1*144
// buffer out_i8 i8: 7*8
// buffer out_i64 i64: 7*8
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xf32>, %b_in: memref<8xf32>, %x_in: memref<8xf32>, %y_in: memref<8xf32>,
                 %out_f32: memref<152xf32>, %out_i1: memref<144xi1>, %out_i8: memref<8xi8>, %out_i64: memref<8xi64>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c-1_f32 = arith.constant -1.0 : f32
    %c2_f32 = arith.constant 2.0 : f32
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xf32>
    %b = affine.load %b_in[%i] : memref<8xf32>
    %x = affine.load %x_in[%i] : memref<8xf32>
    %y = affine.load %y_in[%i] : memref<8xf32>
    %negf = arith.negf %a : f32
    affine.store %negf, %out_f32[%i] : memref<152xf32>
    // expect out_f32[0]: -0.5 2.5 -3.5 0.75 -100.25 7 -1.5 -0.4375
    %remf = arith.remf %a, %b : f32
    affine.store %remf, %out_f32[%i + 8] : memref<152xf32>
    // expect out_f32[8]: 0.5 -0 0.5 -0.75 4.25 -1 0 0.0625
    %copysign = math.copysign %a, %b : f32
    affine.store %copysign, %out_f32[%i + 16] : memref<152xf32>
    // expect out_f32[16]: 0.5 2.5 -3.5 -0.75 100.25 7 1.5 -0.4375
    %absf = math.absf %a : f32
    affine.store %absf, %out_f32[%i + 24] : memref<152xf32>
    // expect out_f32[24]: 0.5 2.5 3.5 0.75 100.25 7 1.5 0.4375
    %floor = math.floor %a : f32
    affine.store %floor, %out_f32[%i + 32] : memref<152xf32>
    // expect out_f32[32]: 0 -3 3 -1 100 -7 1 0
    %ceil = math.ceil %a : f32
    affine.store %ceil, %out_f32[%i + 40] : memref<152xf32>
    // expect out_f32[40]: 1 -2 4 -0 101 -7 2 1
    %trunc = math.trunc %a : f32
    affine.store %trunc, %out_f32[%i + 48] : memref<152xf32>
    // expect out_f32[48]: 0 -2 3 -0 100 -7 1 0
    %round = math.round %a : f32
    affine.store %round, %out_f32[%i + 56] : memref<152xf32>
    // expect out_f32[56]: 1 -3 4 -1 100 -7 2 0
    %roundeven = math.roundeven %a : f32
    affine.store %roundeven, %out_f32[%i + 64] : memref<152xf32>
    // expect out_f32[64]: 0 -2 4 -1 100 -7 2 0
    %clampf = math.clampf %a to [%c-1_f32, %c2_f32] : f32
    affine.store %clampf, %out_f32[%i + 72] : memref<152xf32>
    // expect out_f32[72]: 0.5 -1 2 -0.75 2 -1 1.5 0.4375
    %maximumf = arith.maximumf %x, %y : f32
    affine.store %maximumf, %out_f32[%i + 80] : memref<152xf32>
    // expect out_f32[80]: nan nan nan inf 5 0 -3 inf
    %minimumf = arith.minimumf %x, %y : f32
    affine.store %minimumf, %out_f32[%i + 88] : memref<152xf32>
    // expect out_f32[88]: nan nan nan inf -inf -1 -3 2
    %maxnumf = arith.maxnumf %x, %y : f32
    affine.store %maxnumf, %out_f32[%i + 96] : memref<152xf32>
    // expect out_f32[96]: 1 1 nan inf 5 0 -3 inf
    %minnumf = arith.minnumf %x, %y : f32
    affine.store %minnumf, %out_f32[%i + 104] : memref<152xf32>
    // expect out_f32[104]: 1 1 nan inf -inf -1 -3 2
    %never = arith.cmpf false, %x, %y : f32
    affine.store %never, %out_i1[%i] : memref<144xi1>
    // expect out_i1[0]: 0*8
    %oeq = arith.cmpf oeq, %x, %y : f32
    affine.store %oeq, %out_i1[%i + 8] : memref<144xi1>
    // expect out_i1[8]: 0 0 0 1 0 0 1 0
    %ogt = arith.cmpf ogt, %x, %y : f32
    affine.store %ogt, %out_i1[%i + 16] : memref<144xi1>
    // expect out_i1[16]: 0*5 1 0 0
    %oge = arith.cmpf oge, %x, %y : f32
    affine.store %oge, %out_i1[%i + 24] : memref<144xi1>
    // expect out_i1[24]: 0 0 0 1 0 1 1 0
    %olt = arith.cmpf olt, %x, %y : f32
    affine.store %olt, %out_i1[%i + 32] : memref<144xi1>
    // expect out_i1[32]: 0*4 1 0 0 1
    %ole = arith.cmpf ole, %x, %y : f32
    affine.store %ole, %out_i1[%i + 40] : memref<144xi1>
    // expect out_i1[40]: 0 0 0 1 1 0 1 1
    %one = arith.cmpf one, %x, %y : f32
    affine.store %one, %out_i1[%i + 48] : memref<144xi1>
    // expect out_i1[48]: 0*4 1 1 0 1
    %ord = arith.cmpf ord, %x, %y : f32
    affine.store %ord, %out_i1[%i + 56] : memref<144xi1>
    // expect out_i1[56]: 0 0 0 1*5
    %ueq = arith.cmpf ueq, %x, %y : f32
    affine.store %ueq, %out_i1[%i + 64] : memref<144xi1>
    // expect out_i1[64]: 1*4 0 0 1 0
    %ugt = arith.cmpf ugt, %x, %y : f32
    affine.store %ugt, %out_i1[%i + 72] : memref<144xi1>
    // expect out_i1[72]: 1 1 1 0 0 1 0 0
    %uge = arith.cmpf uge, %x, %y : f32
    affine.store %uge, %out_i1[%i + 80] : memref<144xi1>
    // expect out_i1[80]: 1*4 0 1 1 0
    %ult = arith.cmpf ult, %x, %y : f32
    affine.store %ult, %out_i1[%i + 88] : memref<144xi1>
    // expect out_i1[88]: 1 1 1 0 1 0 0 1
    %ule = arith.cmpf ule, %x, %y : f32
    affine.store %ule, %out_i1[%i + 96] : memref<144xi1>
    // expect out_i1[96]: 1*5 0 1 1
    %une = arith.cmpf une, %x, %y : f32
    affine.store %une, %out_i1[%i + 104] : memref<144xi1>
    // expect out_i1[104]: 1 1 1 0 1 1 0 1
    %uno = arith.cmpf uno, %x, %y : f32
    affine.store %uno, %out_i1[%i + 112] : memref<144xi1>
    // expect out_i1[112]: 1 1 1 0*5
    %always = arith.cmpf true, %x, %y : f32
    affine.store %always, %out_i1[%i + 120] : memref<144xi1>
    // expect out_i1[120]: 1*8
    %isnan = math.isnan %x : f32
    affine.store %isnan, %out_i1[%i + 128] : memref<144xi1>
    // expect out_i1[128]: 1 0 1 0*5
    %isfinite = math.isfinite %x : f32
    affine.store %isfinite, %out_i1[%i + 136] : memref<144xi1>
    // expect out_i1[136]: 0 1 0 0 0 1 1 1
    %fptosi = arith.fptosi %a : f32 to i8
    affine.store %fptosi, %out_i8[%i] : memref<8xi8>
    // expect out_i8[0]: 0 -2 3 0 100 -7 1 0
    %fptosi_1 = arith.fptosi %a : f32 to i64
    affine.store %fptosi_1, %out_i64[%i] : memref<8xi64>
    // expect out_i64[0]: 0 -2 3 0 100 -7 1 0
    // tolerance: 3e-7
    %addf = arith.addf %a, %b : f32
    affine.store %addf, %out_f32[%i + 112] : memref<152xf32>
    // expect out_f32[112]: 2.5 -2 2.5 -4.75 108.25 -5 3 0.3125
    %subf = arith.subf %a, %b : f32
    affine.store %subf, %out_f32[%i + 120] : memref<152xf32>
    // expect out_f32[120]: -1.5 -3 4.5 3.25 92.25 -9 0 0.5625
    %mulf = arith.mulf %a, %b : f32
    affine.store %mulf, %out_f32[%i + 128] : memref<152xf32>
    // expect out_f32[128]: 1 -1.25 -3.5 3 802 -14 2.25 -0.0546875
    %divf = arith.divf %a, %b : f32
    affine.store %divf, %out_f32[%i + 136] : memref<152xf32>
    // expect out_f32[136]: 0.25 -5 -3.5 0.1875 12.53125 -3.5 1 -3.5
    %fma = math.fma %a, %b, %b : f32
    affine.store %fma, %out_f32[%i + 144] : memref<152xf32>
    // expect out_f32[144]: 3 -0.75 -4.5 -1 810 -12 3.75 -0.1796875
    gpu.return
  }
}
