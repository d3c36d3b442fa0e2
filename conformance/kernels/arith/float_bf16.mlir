// Float arithmetic on bf16, with NaN and infinity where every device has to handle them.
//
// buffer a_in bf16: 0.5 -2.5 3.5 -0.75 100 -7 1.5 0.4375
// buffer b_in bf16: 2 0.5 -1 -4 8 2 1.5 -0.125
// buffer x_in bf16: nan 1 nan inf -inf 0 -3 2
// buffer y_in bf16: 1 nan nan inf 5 -1 -3 inf
// buffer out_bf16 bf16: 7*152
// buffer out_i1 i1: 1*144
// buffer out_i8 i8: 7*8
// buffer out_i64 i64: 7*8
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xbf16>, %b_in: memref<8xbf16>, %x_in: memref<8xbf16>, %y_in: memref<8xbf16>,
                 %out_bf16: memref<152xbf16>, %out_i1: memref<144xi1>, %out_i8: memref<8xi8>, %out_i64: memref<8xi64>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c-1_bf16 = arith.constant -1.0 : bf16
    %c2_bf16 = arith.constant 2.0 : bf16
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xbf16>
    %b = affine.load %b_in[%i] : memref<8xbf16>
    %x = affine.load %x_in[%i] : memref<8xbf16>
    %y = affine.load %y_in[%i] : memref<8xbf16>
    %negf = arith.negf %a : bf16
    affine.store %negf, %out_bf16[%i] : memref<152xbf16>
    // expect out_bf16[0]: -0.5 2.5 -3.5 0.75 -100 7 -1.5 -0.4375
    %remf = arith.remf %a, %b : bf16
    affine.store %remf, %out_bf16[%i + 8] : memref<152xbf16>
    // expect out_bf16[8]: 0.5 -0 0.5 -0.75 4 -1 0 0.0625
    %copysign = math.copysign %a, %b : bf16
    affine.store %copysign, %out_bf16[%i + 16] : memref<152xbf16>
    // expect out_bf16[16]: 0.5 2.5 -3.5 -0.75 100 7 1.5 -0.4375
    %absf = math.absf %a : bf16
    affine.store %absf, %out_bf16[%i + 24] : memref<152xbf16>
    // expect out_bf16[24]: 0.5 2.5 3.5 0.75 100 7 1.5 0.4375
    %floor = math.floor %a : bf16
    affine.store %floor, %out_bf16[%i + 32] : memref<152xbf16>
    // expect out_bf16[32]: 0 -3 3 -1 100 -7 1 0
    %ceil = math.ceil %a : bf16
    affine.store %ceil, %out_bf16[%i + 40] : memref<152xbf16>
    // expect out_bf16[40]: 1 -2 4 -0 100 -7 2 1
    %trunc = math.trunc %a : bf16
    affine.store %trunc, %out_bf16[%i + 48] : memref<152xbf16>
    // expect out_bf16[48]: 0 -2 3 -0 100 -7 1 0
    %round = math.round %a : bf16
    affine.store %round, %out_bf16[%i + 56] : memref<152xbf16>
    // expect out_bf16[56]: 1 -3 4 -1 100 -7 2 0
    %roundeven = math.roundeven %a : bf16
    affine.store %roundeven, %out_bf16[%i + 64] : memref<152xbf16>
    // expect out_bf16[64]: 0 -2 4 -1 100 -7 2 0
    %clampf = math.clampf %a to [%c-1_bf16, %c2_bf16] : bf16
    affine.store %clampf, %out_bf16[%i + 72] : memref<152xbf16>
    // expect out_bf16[72]: 0.5 -1 2 -0.75 2 -1 1.5 0.4375
    %maximumf = arith.maximumf %x, %y : bf16
    affine.store %maximumf, %out_bf16[%i + 80] : memref<152xbf16>
    // expect out_bf16[80]: nan nan nan inf 5 0 -3 inf
    %minimumf = arith.minimumf %x, %y : bf16
    affine.store %minimumf, %out_bf16[%i + 88] : memref<152xbf16>
    // expect out_bf16[88]: nan nan nan inf -inf -1 -3 2
    %maxnumf = arith.maxnumf %x, %y : bf16
    affine.store %maxnumf, %out_bf16[%i + 96] : memref<152xbf16>
    // expect out_bf16[96]: 1 1 nan inf 5 0 -3 inf
    %minnumf = arith.minnumf %x, %y : bf16
    affine.store %minnumf, %out_bf16[%i + 104] : memref<152xbf16>
    // expect out_bf16[104]: 1 1 nan inf -inf -1 -3 2
    %never = arith.cmpf false, %x, %y : bf16
    affine.store %never, %out_i1[%i] : memref<144xi1>
    // expect out_i1[0]: 0*8
    %oeq = arith.cmpf oeq, %x, %y : bf16
    affine.store %oeq, %out_i1[%i + 8] : memref<144xi1>
    // expect out_i1[8]: 0 0 0 1 0 0 1 0
    %ogt = arith.cmpf ogt, %x, %y : bf16
    affine.store %ogt, %out_i1[%i + 16] : memref<144xi1>
    // expect out_i1[16]: 0*5 1 0 0
    %oge = arith.cmpf oge, %x, %y : bf16
    affine.store %oge, %out_i1[%i + 24] : memref<144xi1>
    // expect out_i1[24]: 0 0 0 1 0 1 1 0
    %olt = arith.cmpf olt, %x, %y : bf16
    affine.store %olt, %out_i1[%i + 32] : memref<144xi1>
    // expect out_i1[32]: 0*4 1 0 0 1
    %ole = arith.cmpf ole, %x, %y : bf16
    affine.store %ole, %out_i1[%i + 40] : memref<144xi1>
    // expect out_i1[40]: 0 0 0 1 1 0 1 1
    %one = arith.cmpf one, %x, %y : bf16
    affine.store %one, %out_i1[%i + 48] : memref<144xi1>
    // expect out_i1[48]: 0*4 1 1 0 1
    %ord = arith.cmpf ord, %x, %y : bf16
    affine.store %ord, %out_i1[%i + 56] : memref<144xi1>
    // expect out_i1[56]: 0 0 0 1*5
    %ueq = arith.cmpf ueq, %x, %y : bf16
    affine.store %ueq, %out_i1[%i + 64] : memref<144xi1>
    // expect out_i1[64]: 1*4 0 0 1 0
    %ugt = arith.cmpf ugt, %x, %y : bf16
    affine.store %ugt, %out_i1[%i + 72] : memref<144xi1>
    // expect out_i1[72]: 1 1 1 0 0 1 0 0
    %uge = arith.cmpf uge, %x, %y : bf16
    affine.store %uge, %out_i1[%i + 80] : memref<144xi1>
    // expect out_i1[80]: 1*4 0 1 1 0
    %ult = arith.cmpf ult, %x, %y : bf16
    affine.store %ult, %out_i1[%i + 88] : memref<144xi1>
    // expect out_i1[88]: 1 1 1 0 1 0 0 1
    %ule = arith.cmpf ule, %x, %y : bf16
    affine.store %ule, %out_i1[%i + 96] : memref<144xi1>
    // expect out_i1[96]: 1*5 0 1 1
    %une = arith.cmpf une, %x, %y : bf16
    affine.store %une, %out_i1[%i + 104] : memref<144xi1>
    // expect out_i1[104]: 1 1 1 0 1 1 0 1
    %uno = arith.cmpf uno, %x, %y : bf16
    affine.store %uno, %out_i1[%i + 112] : memref<144xi1>
    // expect out_i1[112]: 1 1 1 0*5
    %always = arith.cmpf true, %x, %y : bf16
    affine.store %always, %out_i1[%i + 120] : memref<144xi1>
    // expect out_i1[120]: 1*8
    %isnan = math.isnan %x : bf16
    affine.store %isnan, %out_i1[%i + 128] : memref<144xi1>
    // expect out_i1[128]: 1 0 1 0*5
    %isfinite = math.isfinite %x : bf16
    affine.store %isfinite, %out_i1[%i + 136] : memref<144xi1>
    // expect out_i1[136]: 0 1 0 0 0 1 1 1
    %fptosi = arith.fptosi %a : bf16 to i8
    affine.store %fptosi, %out_i8[%i] : memref<8xi8>
    // expect out_i8[0]: 0 -2 3 0 100 -7 1 0
    %fptosi_1 = arith.fptosi %a : bf16 to i64
    affine.store %fptosi_1, %out_i64[%i] : memref<8xi64>
    // expect out_i64[0]: 0 -2 3 0 100 -7 1 0
    // tolerance: 0
    %addf = arith.addf %a, %b : bf16
    affine.store %addf, %out_bf16[%i + 112] : memref<152xbf16>
    // expect out_bf16[112]: 2.5 -2 2.5 -4.75 108 -5 3 0.3125
    %subf = arith.subf %a, %b : bf16
    affine.store %subf, %out_bf16[%i + 120] : memref<152xbf16>
    // expect out_bf16[120]: -1.5 -3 4.5 3.25 92 -9 0 0.5625
    %mulf = arith.mulf %a, %b : bf16
    affine.store %mulf, %out_bf16[%i + 128] : memref<152xbf16>
    // expect out_bf16[128]: 1 -1.25 -3.5 3 800 -14 2.25 -0.0547
    %divf = arith.divf %a, %b : bf16
    affine.store %divf, %out_bf16[%i + 136] : memref<152xbf16>
    // expect out_bf16[136]: 0.25 -5 -3.5 0.1875 12.5 -3.5 1 -3.5
    %fma = math.fma %a, %b, %b : bf16
    affine.store %fma, %out_bf16[%i + 144] : memref<152xbf16>
    // expect out_bf16[144]: 3 -0.75 -4.5 -1 808 -12 3.75 -0.18
    gpu.return
  }
}
