// Divisions, shifts and identities with a constant operand, which the lowering simplifies.
//
// buffer a_in i64: 0 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
// buffer out_i64 i64: 7*200
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi64>, %out_i64: memref<200xi64>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c-7_i64 = arith.constant -7 : i64
    %c-1_i64 = arith.constant -1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c7_i64 = arith.constant 7 : i64
    %c8_i64 = arith.constant 8 : i64
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi64>
    %divsi = arith.divsi %a, %c8_i64 : i64
    affine.store %divsi, %out_i64[%i] : memref<200xi64>
    // expect out_i64[0]: 0 0 0 -1152921504606846976 1152921504606846975 812779732332879376 -543615162684707521 0
    %divsi_1 = arith.divsi %a, %c-7_i64 : i64
    affine.store %divsi_1, %out_i64[%i + 8] : memref<200xi64>
    // expect out_i64[8]: 0 0 0 1317624576693539401 -1317624576693539401 -928891122666147859 621274471639665739 0
    %divui = arith.divui %a, %c8_i64 : i64
    affine.store %divui, %out_i64[%i + 16] : memref<200xi64>
    // expect out_i64[16]: 0 0 2305843009213693951 1152921504606846976 1152921504606846975 812779732332879376
    // expect +: 1762227846528986430 0
    %divui_1 = arith.divui %a, %c-7_i64 : i64
    affine.store %divui_1, %out_i64[%i + 24] : memref<200xi64>
    // expect out_i64[24]: 0 0 1 0*5
    %remsi = arith.remsi %a, %c8_i64 : i64
    affine.store %remsi, %out_i64[%i + 32] : memref<200xi64>
    // expect out_i64[32]: 0 1 -1 0 7 7 -7 3
    %remsi_1 = arith.remsi %a, %c-7_i64 : i64
    affine.store %remsi_1, %out_i64[%i + 40] : memref<200xi64>
    // expect out_i64[40]: 0 1 -1 -1 0 2 -2 3
    %remui = arith.remui %a, %c8_i64 : i64
    affine.store %remui, %out_i64[%i + 48] : memref<200xi64>
    // expect out_i64[48]: 0 1 7 0 7 7 1 3
    %remui_1 = arith.remui %a, %c-7_i64 : i64
    affine.store %remui_1, %out_i64[%i + 56] : memref<200xi64>
    // expect out_i64[56]: 0 1 6 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
    %floordivsi = arith.floordivsi %a, %c8_i64 : i64
    affine.store %floordivsi, %out_i64[%i + 64] : memref<200xi64>
    // expect out_i64[64]: 0 0 -1 -1152921504606846976 1152921504606846975 812779732332879376 -543615162684707522 0
    %floordivsi_1 = arith.floordivsi %a, %c-7_i64 : i64
    affine.store %floordivsi_1, %out_i64[%i + 72] : memref<200xi64>
    // expect out_i64[72]: 0 -1 0 1317624576693539401 -1317624576693539401 -928891122666147860 621274471639665739 -1
    %ceildivsi = arith.ceildivsi %a, %c8_i64 : i64
    affine.store %ceildivsi, %out_i64[%i + 80] : memref<200xi64>
    // expect out_i64[80]: 0 1 0 -1152921504606846976 1152921504606846976 812779732332879377 -543615162684707521 1
    %ceildivsi_1 = arith.ceildivsi %a, %c-7_i64 : i64
    affine.store %ceildivsi_1, %out_i64[%i + 88] : memref<200xi64>
    // expect out_i64[88]: 0 0 1 1317624576693539402 -1317624576693539401 -928891122666147859 621274471639665740 0
    %shli = arith.shli %a, %c0_i64 : i64
    affine.store %shli, %out_i64[%i + 96] : memref<200xi64>
    // expect out_i64[96]: 0 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
    %shli_1 = arith.shli %a, %c7_i64 : i64
    affine.store %shli_1, %out_i64[%i + 104] : memref<200xi64>
    // expect out_i64[104]: 0 128 -128 0 -128 2182962591938659200 -3259604377853953920 384
    %shrsi = arith.shrsi %a, %c0_i64 : i64
    affine.store %shrsi, %out_i64[%i + 112] : memref<200xi64>
    // expect out_i64[112]: 0 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
    %shrsi_1 = arith.shrsi %a, %c7_i64 : i64
    affine.store %shrsi_1, %out_i64[%i + 120] : memref<200xi64>
    // expect out_i64[120]: 0 0 -1 -72057594037927936 72057594037927935 50798733270804961 -33975947667794221 0
    %shrui = arith.shrui %a, %c0_i64 : i64
    affine.store %shrui, %out_i64[%i + 128] : memref<200xi64>
    // expect out_i64[128]: 0 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
    %shrui_1 = arith.shrui %a, %c7_i64 : i64
    affine.store %shrui_1, %out_i64[%i + 136] : memref<200xi64>
    // expect out_i64[136]: 0 0 144115188075855871 72057594037927936 72057594037927935 50798733270804961
    // expect +: 110139240408061651 0
    %muli = arith.muli %a, %c0_i64 : i64
    affine.store %muli, %out_i64[%i + 144] : memref<200xi64>
    // expect out_i64[144]: 0*8
    %muli_1 = arith.muli %a, %c7_i64 : i64
    affine.store %muli_1, %out_i64[%i + 152] : memref<200xi64>
    // expect out_i64[152]: 0 7 -7 -9223372036854775808 9223372036854775801 8622176863222141873 6451039037075482007 21
    %andi = arith.andi %a, %c0_i64 : i64
    affine.store %andi, %out_i64[%i + 160] : memref<200xi64>
    // expect out_i64[160]: 0*8
    %andi_1 = arith.andi %a, %c7_i64 : i64
    affine.store %andi_1, %out_i64[%i + 168] : memref<200xi64>
    // expect out_i64[168]: 0 1 7 0 7 7 1 3
    %subi = arith.subi %c0_i64, %a : i64
    affine.store %subi, %out_i64[%i + 176] : memref<200xi64>
    // expect out_i64[176]: 0 -1 1 -9223372036854775808 -9223372036854775807 -6502237858663035015 4348921301477660175 -3
    %xori = arith.xori %a, %c-1_i64 : i64
    affine.store %xori, %out_i64[%i + 184] : memref<200xi64>
    // expect out_i64[184]: -1 -2 0 9223372036854775807 -9223372036854775808 -6502237858663035016 4348921301477660174 -4
    %subi_1 = arith.subi %a, %a : i64
    affine.store %subi_1, %out_i64[%i + 192] : memref<200xi64>
    // expect out_i64[192]: 0*8
    gpu.return
  }
}
