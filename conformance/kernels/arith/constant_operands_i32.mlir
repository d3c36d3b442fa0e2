// Divisions, shifts and identities with a constant operand, which the lowering simplifies.
//
// buffer a_in i32: 0 1 -1 -2147483648 2147483647 1513920225 -1012562146 3
// buffer out_i32 i32: 7*200
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi32>, %out_i32: memref<200xi32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c-7_i32 = arith.constant -7 : i32
    %c-1_i32 = arith.constant -1 : i32
    %c0_i32 = arith.constant 0 : i32
    %c7_i32 = arith.constant 7 : i32
    %c8_i32 = arith.constant 8 : i32
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi32>
    %divsi = arith.divsi %a, %c8_i32 : i32
    affine.store %divsi, %out_i32[%i] : memref<200xi32>
    // expect out_i32[0]: 0 0 0 -268435456 268435455 189240028 -126570268 0
    %divsi_1 = arith.divsi %a, %c-7_i32 : i32
    affine.store %divsi_1, %out_i32[%i + 8] : memref<200xi32>
    // expect out_i32[8]: 0 0 0 306783378 -306783378 -216274317 144651735 0
    %divui = arith.divui %a, %c8_i32 : i32
    affine.store %divui, %out_i32[%i + 16] : memref<200xi32>
    // expect out_i32[16]: 0 0 536870911 268435456 268435455 189240028 410300643 0
    %divui_1 = arith.divui %a, %c-7_i32 : i32
    affine.store %divui_1, %out_i32[%i + 24] : memref<200xi32>
    // expect out_i32[24]: 0 0 1 0*5
    %remsi = arith.remsi %a, %c8_i32 : i32
    affine.store %remsi, %out_i32[%i + 32] : memref<200xi32>
    // expect out_i32[32]: 0 1 -1 0 7 1 -2 3
    %remsi_1 = arith.remsi %a, %c-7_i32 : i32
    affine.store %remsi_1, %out_i32[%i + 40] : memref<200xi32>
    // expect out_i32[40]: 0 1 -1 -2 1 6 -1 3
    %remui = arith.remui %a, %c8_i32 : i32
    affine.store %remui, %out_i32[%i + 48] : memref<200xi32>
    // expect out_i32[48]: 0 1 7 0 7 1 6 3
    %remui_1 = arith.remui %a, %c-7_i32 : i32
    affine.store %remui_1, %out_i32[%i + 56] : memref<200xi32>
    // expect out_i32[56]: 0 1 6 -2147483648 2147483647 1513920225 -1012562146 3
    %floordivsi = arith.floordivsi %a, %c8_i32 : i32
    affine.store %floordivsi, %out_i32[%i + 64] : memref<200xi32>
    // expect out_i32[64]: 0 0 -1 -268435456 268435455 189240028 -126570269 0
    %floordivsi_1 = arith.floordivsi %a, %c-7_i32 : i32
    affine.store %floordivsi_1, %out_i32[%i + 72] : memref<200xi32>
    // expect out_i32[72]: 0 -1 0 306783378 -306783379 -216274318 144651735 -1
    %ceildivsi = arith.ceildivsi %a, %c8_i32 : i32
    affine.store %ceildivsi, %out_i32[%i + 80] : memref<200xi32>
    // expect out_i32[80]: 0 1 0 -268435456 268435456 189240029 -126570268 1
    %ceildivsi_1 = arith.ceildivsi %a, %c-7_i32 : i32
    affine.store %ceildivsi_1, %out_i32[%i + 88] : memref<200xi32>
    // expect out_i32[88]: 0 0 1 306783379 -306783378 -216274317 144651736 0
    %shli = arith.shli %a, %c0_i32 : i32
    affine.store %shli, %out_i32[%i + 96] : memref<200xi32>
    // expect out_i32[96]: 0 1 -1 -2147483648 2147483647 1513920225 -1012562146 3
    %shli_1 = arith.shli %a, %c7_i32 : i32
    affine.store %shli_1, %out_i32[%i + 104] : memref<200xi32>
    // expect out_i32[104]: 0 128 -128 0 -128 508260480 -758935808 384
    %shrsi = arith.shrsi %a, %c0_i32 : i32
    affine.store %shrsi, %out_i32[%i + 112] : memref<200xi32>
    // expect out_i32[112]: 0 1 -1 -2147483648 2147483647 1513920225 -1012562146 3
    %shrsi_1 = arith.shrsi %a, %c7_i32 : i32
    affine.store %shrsi_1, %out_i32[%i + 120] : memref<200xi32>
    // expect out_i32[120]: 0 0 -1 -16777216 16777215 11827501 -7910642 0
    %shrui = arith.shrui %a, %c0_i32 : i32
    affine.store %shrui, %out_i32[%i + 128] : memref<200xi32>
    // expect out_i32[128]: 0 1 -1 -2147483648 2147483647 1513920225 -1012562146 3
    %shrui_1 = arith.shrui %a, %c7_i32 : i32
    affine.store %shrui_1, %out_i32[%i + 136] : memref<200xi32>
    // expect out_i32[136]: 0 0 33554431 16777216 16777215 11827501 25643790 0
    %muli = arith.muli %a, %c0_i32 : i32
    affine.store %muli, %out_i32[%i + 144] : memref<200xi32>
    // expect out_i32[144]: 0*8
    %muli_1 = arith.muli %a, %c7_i32 : i32
    affine.store %muli_1, %out_i32[%i + 152] : memref<200xi32>
    // expect out_i32[152]: 0 7 -7 -2147483648 2147483641 2007506983 1501999570 21
    %andi = arith.andi %a, %c0_i32 : i32
    affine.store %andi, %out_i32[%i + 160] : memref<200xi32>
    // expect out_i32[160]: 0*8
    %andi_1 = arith.andi %a, %c7_i32 : i32
    affine.store %andi_1, %out_i32[%i + 168] : memref<200xi32>
    // expect out_i32[168]: 0 1 7 0 7 1 6 3
    %subi = arith.subi %c0_i32, %a : i32
    affine.store %subi, %out_i32[%i + 176] : memref<200xi32>
    // expect out_i32[176]: 0 -1 1 -2147483648 -2147483647 -1513920225 1012562146 -3
    %xori = arith.xori %a, %c-1_i32 : i32
    affine.store %xori, %out_i32[%i + 184] : memref<200xi32>
    // expect out_i32[184]: -1 -2 0 2147483647 -2147483648 -1513920226 1012562145 -4
    %subi_1 = arith.subi %a, %a : i32
    affine.store %subi_1, %out_i32[%i + 192] : memref<200xi32>
    // expect out_i32[192]: 0*8
    gpu.return
  }
}
