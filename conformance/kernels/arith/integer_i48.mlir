// Integer arithmetic on i48. The divisor `d` is never 0 or -1, and the shift `s` is below the width.
//
// buffer a_in i48: 0 1 -1 -140737488355328 140737488355327 99216275919540 -66359272788661 3
// buffer b_in i48: 99216275919540 -66359272788661 3 0 1 -1 -140737488355328 140737488355327
// buffer d_in i48: 1 2 -3 3 -2 -66359272788661 1513920225 -2
// buffer s_in i48: 0 47 1 47 32 31 33 2
// buffer out_i48 i48: 7*224
// buffer out_i1 i1: 1*48
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi48>, %b_in: memref<8xi48>, %d_in: memref<8xi48>, %s_in: memref<8xi48>,
                 %out_i48: memref<224xi48>, %out_i1: memref<48xi1>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi48>
    %b = affine.load %b_in[%i] : memref<8xi48>
    %d = affine.load %d_in[%i] : memref<8xi48>
    %s = affine.load %s_in[%i] : memref<8xi48>
    %addi = arith.addi %a, %b : i48
    affine.store %addi, %out_i48[%i] : memref<224xi48>
    // expect out_i48[0]: 99216275919540 -66359272788660 2 -140737488355328 -140737488355328 99216275919539
    // expect +: 74378215566667 -140737488355326
    %subi = arith.subi %a, %b : i48
    affine.store %subi, %out_i48[%i + 8] : memref<224xi48>
    // expect out_i48[8]: -99216275919540 66359272788662 -4 -140737488355328 140737488355326 99216275919541
    // expect +: 74378215566667 -140737488355324
    %muli = arith.muli %a, %b : i48
    affine.store %muli, %out_i48[%i + 16] : memref<224xi48>
    // expect out_i48[16]: 0 -66359272788661 -3 0 140737488355327 -99216275919540 -140737488355328 140737488355325
    %andi = arith.andi %a, %b : i48
    affine.store %andi, %out_i48[%i + 24] : memref<224xi48>
    // expect out_i48[24]: 0 1 3 0 1 99216275919540 -140737488355328 3
    %ori = arith.ori %a, %b : i48
    affine.store %ori, %out_i48[%i + 32] : memref<224xi48>
    // expect out_i48[32]: 99216275919540 -66359272788661 -1 -140737488355328 140737488355327 -1 -66359272788661
    // expect +: 140737488355327
    %xori = arith.xori %a, %b : i48
    affine.store %xori, %out_i48[%i + 40] : memref<224xi48>
    // expect out_i48[40]: 99216275919540 -66359272788662 -4 -140737488355328 140737488355326 -99216275919541
    // expect +: 74378215566667 140737488355324
    %maxsi = arith.maxsi %a, %b : i48
    affine.store %maxsi, %out_i48[%i + 48] : memref<224xi48>
    // expect out_i48[48]: 99216275919540 1 3 0 140737488355327 99216275919540 -66359272788661 140737488355327
    %minsi = arith.minsi %a, %b : i48
    affine.store %minsi, %out_i48[%i + 56] : memref<224xi48>
    // expect out_i48[56]: 0 -66359272788661 -1 -140737488355328 1 -1 -140737488355328 3
    %maxui = arith.maxui %a, %b : i48
    affine.store %maxui, %out_i48[%i + 64] : memref<224xi48>
    // expect out_i48[64]: 99216275919540 -66359272788661 -1 -140737488355328 140737488355327 -1 -66359272788661
    // expect +: 140737488355327
    %minui = arith.minui %a, %b : i48
    affine.store %minui, %out_i48[%i + 72] : memref<224xi48>
    // expect out_i48[72]: 0 1 3 0 1 99216275919540 -140737488355328 3
    %divsi = arith.divsi %a, %d : i48
    affine.store %divsi, %out_i48[%i + 80] : memref<224xi48>
    // expect out_i48[80]: 0 0 0 -46912496118442 -70368744177663 -1 -43832 -1
    %divui = arith.divui %a, %d : i48
    affine.store %divui, %out_i48[%i + 88] : memref<224xi48>
    // expect out_i48[88]: 0 0 1 46912496118442 0 0 142091 0
    %remsi = arith.remsi %a, %d : i48
    affine.store %remsi, %out_i48[%i + 96] : memref<224xi48>
    // expect out_i48[96]: 0 1 -1 -2 1 32857003130879 -1121486461 1
    %remui = arith.remui %a, %d : i48
    affine.store %remui, %out_i48[%i + 104] : memref<224xi48>
    // expect out_i48[104]: 0 1 2 2 140737488355327 99216275919540 1265231520 3
    %ceildivsi = arith.ceildivsi %a, %d : i48
    affine.store %ceildivsi, %out_i48[%i + 112] : memref<224xi48>
    // expect out_i48[112]: 0 1 1 -46912496118442 -70368744177663 -1 -43832 -1
    %ceildivui = arith.ceildivui %a, %d : i48
    affine.store %ceildivui, %out_i48[%i + 120] : memref<224xi48>
    // expect out_i48[120]: 0 1 2 46912496118443 1 1 142092 1
    %floordivsi = arith.floordivsi %a, %d : i48
    affine.store %floordivsi, %out_i48[%i + 128] : memref<224xi48>
    // expect out_i48[128]: 0 0 0 -46912496118443 -70368744177664 -2 -43833 -2
    %shli = arith.shli %a, %s : i48
    affine.store %shli, %out_i48[%i + 136] : memref<224xi48>
    // expect out_i48[136]: 0 -140737488355328 -2 0 -4294967296 -24902220382208 99600291594240 12
    %shrsi = arith.shrsi %a, %s : i48
    affine.store %shrsi, %out_i48[%i + 144] : memref<224xi48>
    // expect out_i48[144]: 0 0 -1 -1 32767 46201 -7726 0
    %shrui = arith.shrui %a, %s : i48
    affine.store %shrui, %out_i48[%i + 152] : memref<224xi48>
    // expect out_i48[152]: 0 0 140737488355327 1 32767 46201 25042 0
    %absi = math.absi %a : i48
    affine.store %absi, %out_i48[%i + 160] : memref<224xi48>
    // expect out_i48[160]: 0 1 1 -140737488355328 140737488355327 99216275919540 66359272788661 3
    %ctlz = math.ctlz %a : i48
    affine.store %ctlz, %out_i48[%i + 168] : memref<224xi48>
    // expect out_i48[168]: 48 47 0 0 1 1 0 46
    %cttz = math.cttz %a : i48
    affine.store %cttz, %out_i48[%i + 176] : memref<224xi48>
    // expect out_i48[176]: 48 0 0 47 0 2 0 0
    %ctpop = math.ctpop %a : i48
    affine.store %ctpop, %out_i48[%i + 184] : memref<224xi48>
    // expect out_i48[184]: 0 1 48 1 47 24 24 2
    %signed:2 = arith.mulsi_extended %a, %b : i48
    affine.store %signed#1, %out_i48[%i + 192] : memref<224xi48>
    // expect out_i48[192]: 0 -1 -1 0 0 -1 33179636394330 1
    %unsigned:2 = arith.mului_extended %a, %b : i48
    affine.store %unsigned#1, %out_i48[%i + 200] : memref<224xi48>
    // expect out_i48[200]: 0 0 2 0 0 99216275919539 107557851960997 1
    %sum:2 = arith.addui_extended %a, %b : i48, i1
    affine.store %sum#1, %out_i1[%i] : memref<48xi1>
    // expect out_i1[0]: 0 0 1 0 0 1 1 0
    // The sum wraps, so a wider register has stray high bits when these read it.
    %divui_1 = arith.divui %sum#0, %d : i48
    affine.store %divui_1, %out_i48[%i + 208] : memref<224xi48>
    // expect out_i48[208]: 99216275919540 107557851960998 0 46912496118442 0 0 49129 0
    %shrsi_1 = arith.shrsi %sum#0, %s : i48
    affine.store %shrsi_1, %out_i48[%i + 216] : memref<224xi48>
    // expect out_i48[216]: 99216275919540 -1 1 -1 -32768 46201 8658 -35184372088832
    %eq = arith.cmpi eq, %sum#0, %b : i48
    affine.store %eq, %out_i1[%i + 8] : memref<48xi1>
    // expect out_i1[8]: 1 0*7
    %slt = arith.cmpi slt, %sum#0, %b : i48
    affine.store %slt, %out_i1[%i + 16] : memref<48xi1>
    // expect out_i1[16]: 0 0 1 1 1 0 0 1
    %sge = arith.cmpi sge, %sum#0, %b : i48
    affine.store %sge, %out_i1[%i + 24] : memref<48xi1>
    // expect out_i1[24]: 1 1 0 0 0 1 1 0
    %ult = arith.cmpi ult, %sum#0, %b : i48
    affine.store %ult, %out_i1[%i + 32] : memref<48xi1>
    // expect out_i1[32]: 0 0 1 0 0 1 1 0
    %uge = arith.cmpi uge, %sum#0, %b : i48
    affine.store %uge, %out_i1[%i + 40] : memref<48xi1>
    // expect out_i1[40]: 1 1 0 1 1 0 0 1
    gpu.return
  }
}
