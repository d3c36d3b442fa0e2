// Integer arithmetic on i16. The divisor `d` is never 0 or -1, and the shift `s` is below the width.
//
// buffer a_in i16: 0 1 -1 -32768 32767 23100 -15451 3
// buffer b_in i16: 23100 -15451 3 0 1 -1 -32768 32767
// buffer d_in i16: 1 2 -3 3 -2 -15449 721 -2
// buffer s_in i16: 0 15 1 15 0 15 1 2
// buffer out_i16 i16: 7*224
// buffer out_i1 i1: 1*48
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi16>, %b_in: memref<8xi16>, %d_in: memref<8xi16>, %s_in: memref<8xi16>,
                 %out_i16: memref<224xi16>, %out_i1: memref<48xi1>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi16>
    %b = affine.load %b_in[%i] : memref<8xi16>
    %d = affine.load %d_in[%i] : memref<8xi16>
    %s = affine.load %s_in[%i] : memref<8xi16>
    %addi = arith.addi %a, %b : i16
    affine.store %addi, %out_i16[%i] : memref<224xi16>
    // expect out_i16[0]: 23100 -15450 2 -32768 -32768 23099 17317 -32766
    %subi = arith.subi %a, %b : i16
    affine.store %subi, %out_i16[%i + 8] : memref<224xi16>
    // expect out_i16[8]: -23100 15452 -4 -32768 32766 23101 17317 -32764
    %muli = arith.muli %a, %b : i16
    affine.store %muli, %out_i16[%i + 16] : memref<224xi16>
    // expect out_i16[16]: 0 -15451 -3 0 32767 -23100 -32768 32765
    %andi = arith.andi %a, %b : i16
    affine.store %andi, %out_i16[%i + 24] : memref<224xi16>
    // expect out_i16[24]: 0 1 3 0 1 23100 -32768 3
    %ori = arith.ori %a, %b : i16
    affine.store %ori, %out_i16[%i + 32] : memref<224xi16>
    // expect out_i16[32]: 23100 -15451 -1 -32768 32767 -1 -15451 32767
    %xori = arith.xori %a, %b : i16
    affine.store %xori, %out_i16[%i + 40] : memref<224xi16>
    // expect out_i16[40]: 23100 -15452 -4 -32768 32766 -23101 17317 32764
    %maxsi = arith.maxsi %a, %b : i16
    affine.store %maxsi, %out_i16[%i + 48] : memref<224xi16>
    // expect out_i16[48]: 23100 1 3 0 32767 23100 -15451 32767
    %minsi = arith.minsi %a, %b : i16
    affine.store %minsi, %out_i16[%i + 56] : memref<224xi16>
    // expect out_i16[56]: 0 -15451 -1 -32768 1 -1 -32768 3
    %maxui = arith.maxui %a, %b : i16
    affine.store %maxui, %out_i16[%i + 64] : memref<224xi16>
    // expect out_i16[64]: 23100 -15451 -1 -32768 32767 -1 -15451 32767
    %minui = arith.minui %a, %b : i16
    affine.store %minui, %out_i16[%i + 72] : memref<224xi16>
    // expect out_i16[72]: 0 1 3 0 1 23100 -32768 3
    %divsi = arith.divsi %a, %d : i16
    affine.store %divsi, %out_i16[%i + 80] : memref<224xi16>
    // expect out_i16[80]: 0 0 0 -10922 -16383 -1 -21 -1
    %divui = arith.divui %a, %d : i16
    affine.store %divui, %out_i16[%i + 88] : memref<224xi16>
    // expect out_i16[88]: 0 0 1 10922 0 0 69 0
    %remsi = arith.remsi %a, %d : i16
    affine.store %remsi, %out_i16[%i + 96] : memref<224xi16>
    // expect out_i16[96]: 0 1 -1 -2 1 7651 -310 1
    %remui = arith.remui %a, %d : i16
    affine.store %remui, %out_i16[%i + 104] : memref<224xi16>
    // expect out_i16[104]: 0 1 2 2 32767 23100 336 3
    %ceildivsi = arith.ceildivsi %a, %d : i16
    affine.store %ceildivsi, %out_i16[%i + 112] : memref<224xi16>
    // expect out_i16[112]: 0 1 1 -10922 -16383 -1 -21 -1
    %ceildivui = arith.ceildivui %a, %d : i16
    affine.store %ceildivui, %out_i16[%i + 120] : memref<224xi16>
    // expect out_i16[120]: 0 1 2 10923 1 1 70 1
    %floordivsi = arith.floordivsi %a, %d : i16
    affine.store %floordivsi, %out_i16[%i + 128] : memref<224xi16>
    // expect out_i16[128]: 0 0 0 -10923 -16384 -2 -22 -2
    %shli = arith.shli %a, %s : i16
    affine.store %shli, %out_i16[%i + 136] : memref<224xi16>
    // expect out_i16[136]: 0 -32768 -2 0 32767 0 -30902 12
    %shrsi = arith.shrsi %a, %s : i16
    affine.store %shrsi, %out_i16[%i + 144] : memref<224xi16>
    // expect out_i16[144]: 0 0 -1 -1 32767 0 -7726 0
    %shrui = arith.shrui %a, %s : i16
    affine.store %shrui, %out_i16[%i + 152] : memref<224xi16>
    // expect out_i16[152]: 0 0 32767 1 32767 0 25042 0
    %absi = math.absi %a : i16
    affine.store %absi, %out_i16[%i + 160] : memref<224xi16>
    // expect out_i16[160]: 0 1 1 -32768 32767 23100 15451 3
    %ctlz = math.ctlz %a : i16
    affine.store %ctlz, %out_i16[%i + 168] : memref<224xi16>
    // expect out_i16[168]: 16 15 0 0 1 1 0 14
    %cttz = math.cttz %a : i16
    affine.store %cttz, %out_i16[%i + 176] : memref<224xi16>
    // expect out_i16[176]: 16 0 0 15 0 2 0 0
    %ctpop = math.ctpop %a : i16
    affine.store %ctpop, %out_i16[%i + 184] : memref<224xi16>
    // expect out_i16[184]: 0 1 16 1 15 8 8 2
    %signed:2 = arith.mulsi_extended %a, %b : i16
    affine.store %signed#1, %out_i16[%i + 192] : memref<224xi16>
    // expect out_i16[192]: 0 -1 -1 0 0 -1 7725 1
    %unsigned:2 = arith.mului_extended %a, %b : i16
    affine.store %unsigned#1, %out_i16[%i + 200] : memref<224xi16>
    // expect out_i16[200]: 0 0 2 0 0 23099 25042 1
    %sum:2 = arith.addui_extended %a, %b : i16, i1
    affine.store %sum#1, %out_i1[%i] : memref<48xi1>
    // expect out_i1[0]: 0 0 1 0 0 1 1 0
    // The sum wraps, so a wider register has stray high bits when these read it.
    %divui_1 = arith.divui %sum#0, %d : i16
    affine.store %divui_1, %out_i16[%i + 208] : memref<224xi16>
    // expect out_i16[208]: 23100 25043 0 10922 0 0 24 0
    %shrsi_1 = arith.shrsi %sum#0, %s : i16
    affine.store %shrsi_1, %out_i16[%i + 216] : memref<224xi16>
    // expect out_i16[216]: 23100 -1 1 -1 -32768 0 8658 -8192
    %eq = arith.cmpi eq, %sum#0, %b : i16
    affine.store %eq, %out_i1[%i + 8] : memref<48xi1>
    // expect out_i1[8]: 1 0*7
    %slt = arith.cmpi slt, %sum#0, %b : i16
    affine.store %slt, %out_i1[%i + 16] : memref<48xi1>
    // expect out_i1[16]: 0 0 1 1 1 0 0 1
    %sge = arith.cmpi sge, %sum#0, %b : i16
    affine.store %sge, %out_i1[%i + 24] : memref<48xi1>
    // expect out_i1[24]: 1 1 0 0 0 1 1 0
    %ult = arith.cmpi ult, %sum#0, %b : i16
    affine.store %ult, %out_i1[%i + 32] : memref<48xi1>
    // expect out_i1[32]: 0 0 1 0 0 1 1 0
    %uge = arith.cmpi uge, %sum#0, %b : i16
    affine.store %uge, %out_i1[%i + 40] : memref<48xi1>
    // expect out_i1[40]: 1 1 0 1 1 0 0 1
    gpu.return
  }
}
