// Integer arithmetic on i32. The divisor `d` is never 0 or -1, and the shift `s` is below the width.
//
// buffer a_in i32: 0 1 -1 -2147483648 2147483647 1513920225 -1012562146 3
// buffer b_in i32: 1513920225 -1012562146 3 0 1 -1 -2147483648 2147483647
// buffer d_in i32: 1 2 -3 3 -2 -1012562146 1478437 -2
// buffer s_in i32: 0 31 1 31 0 31 1 2
// buffer out_i32 i32: 7*224
// buffer out_i1 i1: 1*48
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi32>, %b_in: memref<8xi32>, %d_in: memref<8xi32>, %s_in: memref<8xi32>,
                 %out_i32: memref<224xi32>, %out_i1: memref<48xi1>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi32>
    %b = affine.load %b_in[%i] : memref<8xi32>
    %d = affine.load %d_in[%i] : memref<8xi32>
    %s = affine.load %s_in[%i] : memref<8xi32>
    %addi = arith.addi %a, %b : i32
    affine.store %addi, %out_i32[%i] : memref<224xi32>
    // expect out_i32[0]: 1513920225 -1012562145 2 -2147483648 -2147483648 1513920224 1134921502 -2147483646
    %subi = arith.subi %a, %b : i32
    affine.store %subi, %out_i32[%i + 8] : memref<224xi32>
    // expect out_i32[8]: -1513920225 1012562147 -4 -2147483648 2147483646 1513920226 1134921502 -2147483644
    %muli = arith.muli %a, %b : i32
    affine.store %muli, %out_i32[%i + 16] : memref<224xi32>
    // expect out_i32[16]: 0 -1012562146 -3 0 2147483647 -1513920225 0 2147483645
    %andi = arith.andi %a, %b : i32
    affine.store %andi, %out_i32[%i + 24] : memref<224xi32>
    // expect out_i32[24]: 0 0 3 0 1 1513920225 -2147483648 3
    %ori = arith.ori %a, %b : i32
    affine.store %ori, %out_i32[%i + 32] : memref<224xi32>
    // expect out_i32[32]: 1513920225 -1012562145 -1 -2147483648 2147483647 -1 -1012562146 2147483647
    %xori = arith.xori %a, %b : i32
    affine.store %xori, %out_i32[%i + 40] : memref<224xi32>
    // expect out_i32[40]: 1513920225 -1012562145 -4 -2147483648 2147483646 -1513920226 1134921502 2147483644
    %maxsi = arith.maxsi %a, %b : i32
    affine.store %maxsi, %out_i32[%i + 48] : memref<224xi32>
    // expect out_i32[48]: 1513920225 1 3 0 2147483647 1513920225 -1012562146 2147483647
    %minsi = arith.minsi %a, %b : i32
    affine.store %minsi, %out_i32[%i + 56] : memref<224xi32>
    // expect out_i32[56]: 0 -1012562146 -1 -2147483648 1 -1 -2147483648 3
    %maxui = arith.maxui %a, %b : i32
    affine.store %maxui, %out_i32[%i + 64] : memref<224xi32>
    // expect out_i32[64]: 1513920225 -1012562146 -1 -2147483648 2147483647 -1 -1012562146 2147483647
    %minui = arith.minui %a, %b : i32
    affine.store %minui, %out_i32[%i + 72] : memref<224xi32>
    // expect out_i32[72]: 0 1 3 0 1 1513920225 -2147483648 3
    %divsi = arith.divsi %a, %d : i32
    affine.store %divsi, %out_i32[%i + 80] : memref<224xi32>
    // expect out_i32[80]: 0 0 0 -715827882 -1073741823 -1 -684 -1
    %divui = arith.divui %a, %d : i32
    affine.store %divui, %out_i32[%i + 88] : memref<224xi32>
    // expect out_i32[88]: 0 0 1 715827882 0 0 2220 0
    %remsi = arith.remsi %a, %d : i32
    affine.store %remsi, %out_i32[%i + 96] : memref<224xi32>
    // expect out_i32[96]: 0 1 -1 -2 1 501358079 -1311238 1
    %remui = arith.remui %a, %d : i32
    affine.store %remui, %out_i32[%i + 104] : memref<224xi32>
    // expect out_i32[104]: 0 1 2 2 2147483647 1513920225 275010 3
    %ceildivsi = arith.ceildivsi %a, %d : i32
    affine.store %ceildivsi, %out_i32[%i + 112] : memref<224xi32>
    // expect out_i32[112]: 0 1 1 -715827882 -1073741823 -1 -684 -1
    %ceildivui = arith.ceildivui %a, %d : i32
    affine.store %ceildivui, %out_i32[%i + 120] : memref<224xi32>
    // expect out_i32[120]: 0 1 2 715827883 1 1 2221 1
    %floordivsi = arith.floordivsi %a, %d : i32
    affine.store %floordivsi, %out_i32[%i + 128] : memref<224xi32>
    // expect out_i32[128]: 0 0 0 -715827883 -1073741824 -2 -685 -2
    %shli = arith.shli %a, %s : i32
    affine.store %shli, %out_i32[%i + 136] : memref<224xi32>
    // expect out_i32[136]: 0 -2147483648 -2 0 2147483647 -2147483648 -2025124292 12
    %shrsi = arith.shrsi %a, %s : i32
    affine.store %shrsi, %out_i32[%i + 144] : memref<224xi32>
    // expect out_i32[144]: 0 0 -1 -1 2147483647 0 -506281073 0
    %shrui = arith.shrui %a, %s : i32
    affine.store %shrui, %out_i32[%i + 152] : memref<224xi32>
    // expect out_i32[152]: 0 0 2147483647 1 2147483647 0 1641202575 0
    %absi = math.absi %a : i32
    affine.store %absi, %out_i32[%i + 160] : memref<224xi32>
    // expect out_i32[160]: 0 1 1 -2147483648 2147483647 1513920225 1012562146 3
    %ctlz = math.ctlz %a : i32
    affine.store %ctlz, %out_i32[%i + 168] : memref<224xi32>
    // expect out_i32[168]: 32 31 0 0 1 1 0 30
    %cttz = math.cttz %a : i32
    affine.store %cttz, %out_i32[%i + 176] : memref<224xi32>
    // expect out_i32[176]: 32 0 0 31 0 0 1 0
    %ctpop = math.ctpop %a : i32
    affine.store %ctpop, %out_i32[%i + 184] : memref<224xi32>
    // expect out_i32[184]: 0 1 32 1 31 16 16 2
    %signed:2 = arith.mulsi_extended %a, %b : i32
    affine.store %signed#1, %out_i32[%i + 192] : memref<224xi32>
    // expect out_i32[192]: 0 -1 -1 0 0 -1 506281073 1
    %unsigned:2 = arith.mului_extended %a, %b : i32
    affine.store %unsigned#1, %out_i32[%i + 200] : memref<224xi32>
    // expect out_i32[200]: 0 0 2 0 0 1513920224 1641202575 1
    %sum:2 = arith.addui_extended %a, %b : i32, i1
    affine.store %sum#1, %out_i1[%i] : memref<48xi1>
    // expect out_i1[0]: 0 0 1 0 0 1 1 0
    // The sum wraps, so a wider register has stray high bits when these read it.
    %divui_1 = arith.divui %sum#0, %d : i32
    affine.store %divui_1, %out_i32[%i + 208] : memref<224xi32>
    // expect out_i32[208]: 1513920225 1641202575 0 715827882 0 0 767 0
    %shrsi_1 = arith.shrsi %sum#0, %s : i32
    affine.store %shrsi_1, %out_i32[%i + 216] : memref<224xi32>
    // expect out_i32[216]: 1513920225 -1 1 -1 -2147483648 0 567460751 -536870912
    %eq = arith.cmpi eq, %sum#0, %b : i32
    affine.store %eq, %out_i1[%i + 8] : memref<48xi1>
    // expect out_i1[8]: 1 0*7
    %slt = arith.cmpi slt, %sum#0, %b : i32
    affine.store %slt, %out_i1[%i + 16] : memref<48xi1>
    // expect out_i1[16]: 0 0 1 1 1 0 0 1
    %sge = arith.cmpi sge, %sum#0, %b : i32
    affine.store %sge, %out_i1[%i + 24] : memref<48xi1>
    // expect out_i1[24]: 1 1 0 0 0 1 1 0
    %ult = arith.cmpi ult, %sum#0, %b : i32
    affine.store %ult, %out_i1[%i + 32] : memref<48xi1>
    // expect out_i1[32]: 0 0 1 0 0 1 1 0
    %uge = arith.cmpi uge, %sum#0, %b : i32
    affine.store %uge, %out_i1[%i + 40] : memref<48xi1>
    // expect out_i1[40]: 1 1 0 1 1 0 0 1
    gpu.return
  }
}
