// Integer arithmetic on i3. The divisor `d` is never 0 or -1, and the shift `s` is below the width.
//
// buffer a_in i3: 0 1 -1 -4 3 2 -2 3
// buffer b_in i3: 2 -2 3 0 1 -1 -4 3
// buffer d_in i3: 1 2 -3 3 -2 -2 1 -2
// buffer s_in i3: 0 2 1 2 2 1 0 2
// buffer out_i3 i3: 1*224
// buffer out_i1 i1: 1*48
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi3>, %b_in: memref<8xi3>, %d_in: memref<8xi3>, %s_in: memref<8xi3>,
                 %out_i3: memref<224xi3>, %out_i1: memref<48xi1>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi3>
    %b = affine.load %b_in[%i] : memref<8xi3>
    %d = affine.load %d_in[%i] : memref<8xi3>
    %s = affine.load %s_in[%i] : memref<8xi3>
    %addi = arith.addi %a, %b : i3
    affine.store %addi, %out_i3[%i] : memref<224xi3>
    // expect out_i3[0]: 2 -1 2 -4 -4 1 2 -2
    %subi = arith.subi %a, %b : i3
    affine.store %subi, %out_i3[%i + 8] : memref<224xi3>
    // expect out_i3[8]: -2 3 -4 -4 2 3 2 0
    %muli = arith.muli %a, %b : i3
    affine.store %muli, %out_i3[%i + 16] : memref<224xi3>
    // expect out_i3[16]: 0 -2 -3 0 3 -2 0 1
    %andi = arith.andi %a, %b : i3
    affine.store %andi, %out_i3[%i + 24] : memref<224xi3>
    // expect out_i3[24]: 0 0 3 0 1 2 -4 3
    %ori = arith.ori %a, %b : i3
    affine.store %ori, %out_i3[%i + 32] : memref<224xi3>
    // expect out_i3[32]: 2 -1 -1 -4 3 -1 -2 3
    %xori = arith.xori %a, %b : i3
    affine.store %xori, %out_i3[%i + 40] : memref<224xi3>
    // expect out_i3[40]: 2 -1 -4 -4 2 -3 2 0
    %maxsi = arith.maxsi %a, %b : i3
    affine.store %maxsi, %out_i3[%i + 48] : memref<224xi3>
    // expect out_i3[48]: 2 1 3 0 3 2 -2 3
    %minsi = arith.minsi %a, %b : i3
    affine.store %minsi, %out_i3[%i + 56] : memref<224xi3>
    // expect out_i3[56]: 0 -2 -1 -4 1 -1 -4 3
    %maxui = arith.maxui %a, %b : i3
    affine.store %maxui, %out_i3[%i + 64] : memref<224xi3>
    // expect out_i3[64]: 2 -2 -1 -4 3 -1 -2 3
    %minui = arith.minui %a, %b : i3
    affine.store %minui, %out_i3[%i + 72] : memref<224xi3>
    // expect out_i3[72]: 0 1 3 0 1 2 -4 3
    %divsi = arith.divsi %a, %d : i3
    affine.store %divsi, %out_i3[%i + 80] : memref<224xi3>
    // expect out_i3[80]: 0 0 0 -1 -1 -1 -2 -1
    %divui = arith.divui %a, %d : i3
    affine.store %divui, %out_i3[%i + 88] : memref<224xi3>
    // expect out_i3[88]: 0 0 1 1 0 0 -2 0
    %remsi = arith.remsi %a, %d : i3
    affine.store %remsi, %out_i3[%i + 96] : memref<224xi3>
    // expect out_i3[96]: 0 1 -1 -1 1 0 0 1
    %remui = arith.remui %a, %d : i3
    affine.store %remui, %out_i3[%i + 104] : memref<224xi3>
    // expect out_i3[104]: 0 1 2 1 3 2 0 3
    %ceildivsi = arith.ceildivsi %a, %d : i3
    affine.store %ceildivsi, %out_i3[%i + 112] : memref<224xi3>
    // expect out_i3[112]: 0 1 1 -1 -1 -1 -2 -1
    %ceildivui = arith.ceildivui %a, %d : i3
    affine.store %ceildivui, %out_i3[%i + 120] : memref<224xi3>
    // expect out_i3[120]: 0 1 2 2 1 1 -2 1
    %floordivsi = arith.floordivsi %a, %d : i3
    affine.store %floordivsi, %out_i3[%i + 128] : memref<224xi3>
    // expect out_i3[128]: 0 0 0 -2 -2 -1 -2 -2
    %shli = arith.shli %a, %s : i3
    affine.store %shli, %out_i3[%i + 136] : memref<224xi3>
    // expect out_i3[136]: 0 -4 -2 0 -4 -4 -2 -4
    %shrsi = arith.shrsi %a, %s : i3
    affine.store %shrsi, %out_i3[%i + 144] : memref<224xi3>
    // expect out_i3[144]: 0 0 -1 -1 0 1 -2 0
    %shrui = arith.shrui %a, %s : i3
    affine.store %shrui, %out_i3[%i + 152] : memref<224xi3>
    // expect out_i3[152]: 0 0 3 1 0 1 -2 0
    %absi = math.absi %a : i3
    affine.store %absi, %out_i3[%i + 160] : memref<224xi3>
    // expect out_i3[160]: 0 1 1 -4 3 2 2 3
    %ctlz = math.ctlz %a : i3
    affine.store %ctlz, %out_i3[%i + 168] : memref<224xi3>
    // expect out_i3[168]: 3 2 0 0 1 1 0 1
    %cttz = math.cttz %a : i3
    affine.store %cttz, %out_i3[%i + 176] : memref<224xi3>
    // expect out_i3[176]: 3 0 0 2 0 1 1 0
    %ctpop = math.ctpop %a : i3
    affine.store %ctpop, %out_i3[%i + 184] : memref<224xi3>
    // expect out_i3[184]: 0 1 3 1 2 1 2 2
    %signed:2 = arith.mulsi_extended %a, %b : i3
    affine.store %signed#1, %out_i3[%i + 192] : memref<224xi3>
    // expect out_i3[192]: 0 -1 -1 0 0 -1 1 1
    %unsigned:2 = arith.mului_extended %a, %b : i3
    affine.store %unsigned#1, %out_i3[%i + 200] : memref<224xi3>
    // expect out_i3[200]: 0 0 2 0 0 1 3 1
    %sum:2 = arith.addui_extended %a, %b : i3, i1
    affine.store %sum#1, %out_i1[%i] : memref<48xi1>
    // expect out_i1[0]: 0 0 1 0 0 1 1 0
    // The sum wraps, so a wider register has stray high bits when these read it.
    %divui_1 = arith.divui %sum#0, %d : i3
    affine.store %divui_1, %out_i3[%i + 208] : memref<224xi3>
    // expect out_i3[208]: 2 3 0 1 0 0 2 1
    %shrsi_1 = arith.shrsi %sum#0, %s : i3
    affine.store %shrsi_1, %out_i3[%i + 216] : memref<224xi3>
    // expect out_i3[216]: 2 -1 1 -1 -1 0 2 -1
    %eq = arith.cmpi eq, %sum#0, %b : i3
    affine.store %eq, %out_i1[%i + 8] : memref<48xi1>
    // expect out_i1[8]: 1 0*7
    %slt = arith.cmpi slt, %sum#0, %b : i3
    affine.store %slt, %out_i1[%i + 16] : memref<48xi1>
    // expect out_i1[16]: 0 0 1 1 1 0 0 1
    %sge = arith.cmpi sge, %sum#0, %b : i3
    affine.store %sge, %out_i1[%i + 24] : memref<48xi1>
    // expect out_i1[24]: 1 1 0 0 0 1 1 0
    %ult = arith.cmpi ult, %sum#0, %b : i3
    affine.store %ult, %out_i1[%i + 32] : memref<48xi1>
    // expect out_i1[32]: 0 0 1 0 0 1 1 0
    %uge = arith.cmpi uge, %sum#0, %b : i3
    affine.store %uge, %out_i1[%i + 40] : memref<48xi1>
    // expect out_i1[40]: 1 1 0 1 1 0 0 1
    gpu.return
  }
}
