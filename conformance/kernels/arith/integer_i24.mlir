// Integer arithmetic on i24. The divisor `d` is never 0 or -1, and the shift `s` is below the width.
//
// buffer a_in i24: 0 1 -1 -8388608 8388607 5913750 -3955321 3
// buffer b_in i24: 5913750 -3955321 3 0 1 -1 -8388608 8388607
// buffer d_in i24: 1 2 -3 3 -2 -3955321 23101 -2
// buffer s_in i24: 0 23 1 23 8 7 9 2
// buffer out_i24 i24: 7*224
// buffer out_i1 i1: 1*48
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi24>, %b_in: memref<8xi24>, %d_in: memref<8xi24>, %s_in: memref<8xi24>,
                 %out_i24: memref<224xi24>, %out_i1: memref<48xi1>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi24>
    %b = affine.load %b_in[%i] : memref<8xi24>
    %d = affine.load %d_in[%i] : memref<8xi24>
    %s = affine.load %s_in[%i] : memref<8xi24>
    %addi = arith.addi %a, %b : i24
    affine.store %addi, %out_i24[%i] : memref<224xi24>
    // expect out_i24[0]: 5913750 -3955320 2 -8388608 -8388608 5913749 4433287 -8388606
    %subi = arith.subi %a, %b : i24
    affine.store %subi, %out_i24[%i + 8] : memref<224xi24>
    // expect out_i24[8]: -5913750 3955322 -4 -8388608 8388606 5913751 4433287 -8388604
    %muli = arith.muli %a, %b : i24
    affine.store %muli, %out_i24[%i + 16] : memref<224xi24>
    // expect out_i24[16]: 0 -3955321 -3 0 8388607 -5913750 -8388608 8388605
    %andi = arith.andi %a, %b : i24
    affine.store %andi, %out_i24[%i + 24] : memref<224xi24>
    // expect out_i24[24]: 0 1 3 0 1 5913750 -8388608 3
    %ori = arith.ori %a, %b : i24
    affine.store %ori, %out_i24[%i + 32] : memref<224xi24>
    // expect out_i24[32]: 5913750 -3955321 -1 -8388608 8388607 -1 -3955321 8388607
    %xori = arith.xori %a, %b : i24
    affine.store %xori, %out_i24[%i + 40] : memref<224xi24>
    // expect out_i24[40]: 5913750 -3955322 -4 -8388608 8388606 -5913751 4433287 8388604
    %maxsi = arith.maxsi %a, %b : i24
    affine.store %maxsi, %out_i24[%i + 48] : memref<224xi24>
    // expect out_i24[48]: 5913750 1 3 0 8388607 5913750 -3955321 8388607
    %minsi = arith.minsi %a, %b : i24
    affine.store %minsi, %out_i24[%i + 56] : memref<224xi24>
    // expect out_i24[56]: 0 -3955321 -1 -8388608 1 -1 -8388608 3
    %maxui = arith.maxui %a, %b : i24
    affine.store %maxui, %out_i24[%i + 64] : memref<224xi24>
    // expect out_i24[64]: 5913750 -3955321 -1 -8388608 8388607 -1 -3955321 8388607
    %minui = arith.minui %a, %b : i24
    affine.store %minui, %out_i24[%i + 72] : memref<224xi24>
    // expect out_i24[72]: 0 1 3 0 1 5913750 -8388608 3
    %divsi = arith.divsi %a, %d : i24
    affine.store %divsi, %out_i24[%i + 80] : memref<224xi24>
    // expect out_i24[80]: 0 0 0 -2796202 -4194303 -1 -171 -1
    %divui = arith.divui %a, %d : i24
    affine.store %divui, %out_i24[%i + 88] : memref<224xi24>
    // expect out_i24[88]: 0 0 1 2796202 0 0 555 0
    %remsi = arith.remsi %a, %d : i24
    affine.store %remsi, %out_i24[%i + 96] : memref<224xi24>
    // expect out_i24[96]: 0 1 -1 -2 1 1958429 -5050 1
    %remui = arith.remui %a, %d : i24
    affine.store %remui, %out_i24[%i + 104] : memref<224xi24>
    // expect out_i24[104]: 0 1 2 2 8388607 5913750 840 3
    %ceildivsi = arith.ceildivsi %a, %d : i24
    affine.store %ceildivsi, %out_i24[%i + 112] : memref<224xi24>
    // expect out_i24[112]: 0 1 1 -2796202 -4194303 -1 -171 -1
    %ceildivui = arith.ceildivui %a, %d : i24
    affine.store %ceildivui, %out_i24[%i + 120] : memref<224xi24>
    // expect out_i24[120]: 0 1 2 2796203 1 1 556 1
    %floordivsi = arith.floordivsi %a, %d : i24
    affine.store %floordivsi, %out_i24[%i + 128] : memref<224xi24>
    // expect out_i24[128]: 0 0 0 -2796203 -4194304 -2 -172 -2
    %shli = arith.shli %a, %s : i24
    affine.store %shli, %out_i24[%i + 136] : memref<224xi24>
    // expect out_i24[136]: 0 -8388608 -2 0 -256 1985280 4918784 12
    %shrsi = arith.shrsi %a, %s : i24
    affine.store %shrsi, %out_i24[%i + 144] : memref<224xi24>
    // expect out_i24[144]: 0 0 -1 -1 32767 46201 -7726 0
    %shrui = arith.shrui %a, %s : i24
    affine.store %shrui, %out_i24[%i + 152] : memref<224xi24>
    // expect out_i24[152]: 0 0 8388607 1 32767 46201 25042 0
    %absi = math.absi %a : i24
    affine.store %absi, %out_i24[%i + 160] : memref<224xi24>
    // expect out_i24[160]: 0 1 1 -8388608 8388607 5913750 3955321 3
    %ctlz = math.ctlz %a : i24
    affine.store %ctlz, %out_i24[%i + 168] : memref<224xi24>
    // expect out_i24[168]: 24 23 0 0 1 1 0 22
    %cttz = math.cttz %a : i24
    affine.store %cttz, %out_i24[%i + 176] : memref<224xi24>
    // expect out_i24[176]: 24 0 0 23 0 1 0 0
    %ctpop = math.ctpop %a : i24
    affine.store %ctpop, %out_i24[%i + 184] : memref<224xi24>
    // expect out_i24[184]: 0 1 24 1 23 12 12 2
    %signed:2 = arith.mulsi_extended %a, %b : i24
    affine.store %signed#1, %out_i24[%i + 192] : memref<224xi24>
    // expect out_i24[192]: 0 -1 -1 0 0 -1 1977660 1
    %unsigned:2 = arith.mului_extended %a, %b : i24
    affine.store %unsigned#1, %out_i24[%i + 200] : memref<224xi24>
    // expect out_i24[200]: 0 0 2 0 0 5913749 6410947 1
    %sum:2 = arith.addui_extended %a, %b : i24, i1
    affine.store %sum#1, %out_i1[%i] : memref<48xi1>
    // expect out_i1[0]: 0 0 1 0 0 1 1 0
    // The sum wraps, so a wider register has stray high bits when these read it.
    %divui_1 = arith.divui %sum#0, %d : i24
    affine.store %divui_1, %out_i24[%i + 208] : memref<224xi24>
    // expect out_i24[208]: 5913750 6410948 0 2796202 0 0 191 0
    %shrsi_1 = arith.shrsi %sum#0, %s : i24
    affine.store %shrsi_1, %out_i24[%i + 216] : memref<224xi24>
    // expect out_i24[216]: 5913750 -1 1 -1 -32768 46201 8658 -2097152
    %eq = arith.cmpi eq, %sum#0, %b : i24
    affine.store %eq, %out_i1[%i + 8] : memref<48xi1>
    // expect out_i1[8]: 1 0*7
    %slt = arith.cmpi slt, %sum#0, %b : i24
    affine.store %slt, %out_i1[%i + 16] : memref<48xi1>
    // expect out_i1[16]: 0 0 1 1 1 0 0 1
    %sge = arith.cmpi sge, %sum#0, %b : i24
    affine.store %sge, %out_i1[%i + 24] : memref<48xi1>
    // expect out_i1[24]: 1 1 0 0 0 1 1 0
    %ult = arith.cmpi ult, %sum#0, %b : i24
    affine.store %ult, %out_i1[%i + 32] : memref<48xi1>
    // expect out_i1[32]: 0 0 1 0 0 1 1 0
    %uge = arith.cmpi uge, %sum#0, %b : i24
    affine.store %uge, %out_i1[%i + 40] : memref<48xi1>
    // expect out_i1[40]: 1 1 0 1 1 0 0 1
    gpu.return
  }
}
