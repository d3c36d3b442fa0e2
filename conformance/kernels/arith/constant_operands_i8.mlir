// Divisions, shifts and identities with a constant operand, which the lowering simplifies.
//
// buffer a_in i8: 0 1 -1 -128 127 90 -61 3
// buffer out_i8 i8: 7*200
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi8>, %out_i8: memref<200xi8>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c-7_i8 = arith.constant -7 : i8
    %c-1_i8 = arith.constant -1 : i8
    %c0_i8 = arith.constant 0 : i8
    %c7_i8 = arith.constant 7 : i8
    %c8_i8 = arith.constant 8 : i8
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi8>
    %divsi = arith.divsi %a, %c8_i8 : i8
    affine.store %divsi, %out_i8[%i] : memref<200xi8>
    // expect out_i8[0]: 0 0 0 -16 15 11 -7 0
    %divsi_1 = arith.divsi %a, %c-7_i8 : i8
    affine.store %divsi_1, %out_i8[%i + 8] : memref<200xi8>
    // expect out_i8[8]: 0 0 0 18 -18 -12 8 0
    %divui = arith.divui %a, %c8_i8 : i8
    affine.store %divui, %out_i8[%i + 16] : memref<200xi8>
    // expect out_i8[16]: 0 0 31 16 15 11 24 0
    %divui_1 = arith.divui %a, %c-7_i8 : i8
    affine.store %divui_1, %out_i8[%i + 24] : memref<200xi8>
    // expect out_i8[24]: 0 0 1 0*5
    %remsi = arith.remsi %a, %c8_i8 : i8
    affine.store %remsi, %out_i8[%i + 32] : memref<200xi8>
    // expect out_i8[32]: 0 1 -1 0 7 2 -5 3
    %remsi_1 = arith.remsi %a, %c-7_i8 : i8
    affine.store %remsi_1, %out_i8[%i + 40] : memref<200xi8>
    // expect out_i8[40]: 0 1 -1 -2 1 6 -5 3
    %remui = arith.remui %a, %c8_i8 : i8
    affine.store %remui, %out_i8[%i + 48] : memref<200xi8>
    // expect out_i8[48]: 0 1 7 0 7 2 3 3
    %remui_1 = arith.remui %a, %c-7_i8 : i8
    affine.store %remui_1, %out_i8[%i + 56] : memref<200xi8>
    // expect out_i8[56]: 0 1 6 -128 127 90 -61 3
    %floordivsi = arith.floordivsi %a, %c8_i8 : i8
    affine.store %floordivsi, %out_i8[%i + 64] : memref<200xi8>
    // expect out_i8[64]: 0 0 -1 -16 15 11 -8 0
    %floordivsi_1 = arith.floordivsi %a, %c-7_i8 : i8
    affine.store %floordivsi_1, %out_i8[%i + 72] : memref<200xi8>
    // expect out_i8[72]: 0 -1 0 18 -19 -13 8 -1
    %ceildivsi = arith.ceildivsi %a, %c8_i8 : i8
    affine.store %ceildivsi, %out_i8[%i + 80] : memref<200xi8>
    // expect out_i8[80]: 0 1 0 -16 16 12 -7 1
    %ceildivsi_1 = arith.ceildivsi %a, %c-7_i8 : i8
    affine.store %ceildivsi_1, %out_i8[%i + 88] : memref<200xi8>
    // expect out_i8[88]: 0 0 1 19 -18 -12 9 0
    %shli = arith.shli %a, %c0_i8 : i8
    affine.store %shli, %out_i8[%i + 96] : memref<200xi8>
    // expect out_i8[96]: 0 1 -1 -128 127 90 -61 3
    %shli_1 = arith.shli %a, %c7_i8 : i8
    affine.store %shli_1, %out_i8[%i + 104] : memref<200xi8>
    // expect out_i8[104]: 0 -128 -128 0 -128 0 -128 -128
    %shrsi = arith.shrsi %a, %c0_i8 : i8
    affine.store %shrsi, %out_i8[%i + 112] : memref<200xi8>
    // expect out_i8[112]: 0 1 -1 -128 127 90 -61 3
    %shrsi_1 = arith.shrsi %a, %c7_i8 : i8
    affine.store %shrsi_1, %out_i8[%i + 120] : memref<200xi8>
    // expect out_i8[120]: 0 0 -1 -1 0 0 -1 0
    %shrui = arith.shrui %a, %c0_i8 : i8
    affine.store %shrui, %out_i8[%i + 128] : memref<200xi8>
    // expect out_i8[128]: 0 1 -1 -128 127 90 -61 3
    %shrui_1 = arith.shrui %a, %c7_i8 : i8
    affine.store %shrui_1, %out_i8[%i + 136] : memref<200xi8>
    // expect out_i8[136]: 0 0 1 1 0 0 1 0
    %muli = arith.muli %a, %c0_i8 : i8
    affine.store %muli, %out_i8[%i + 144] : memref<200xi8>
    // expect out_i8[144]: 0*8
    %muli_1 = arith.muli %a, %c7_i8 : i8
    affine.store %muli_1, %out_i8[%i + 152] : memref<200xi8>
    // expect out_i8[152]: 0 7 -7 -128 121 118 85 21
    %andi = arith.andi %a, %c0_i8 : i8
    affine.store %andi, %out_i8[%i + 160] : memref<200xi8>
    // expect out_i8[160]: 0*8
    %andi_1 = arith.andi %a, %c7_i8 : i8
    affine.store %andi_1, %out_i8[%i + 168] : memref<200xi8>
    // expect out_i8[168]: 0 1 7 0 7 2 3 3
    %subi = arith.subi %c0_i8, %a : i8
    affine.store %subi, %out_i8[%i + 176] : memref<200xi8>
    // expect out_i8[176]: 0 -1 1 -128 -127 -90 61 -3
    %xori = arith.xori %a, %c-1_i8 : i8
    affine.store %xori, %out_i8[%i + 184] : memref<200xi8>
    // expect out_i8[184]: -1 -2 0 127 -128 -91 60 -4
    %subi_1 = arith.subi %a, %a : i8
    affine.store %subi_1, %out_i8[%i + 192] : memref<200xi8>
    // expect out_i8[192]: 0*8
    gpu.return
  }
}
