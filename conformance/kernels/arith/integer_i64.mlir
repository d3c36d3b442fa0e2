// Integer arithmetic on i64. The divisor `d` is never 0 or -1, and the shift `s` is below the width.
//
// buffer a_in i64: 0 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
// buffer b_in i64: 6502237858663035015 -4348921301477660175 3 0 1 -1 -9223372036854775808 9223372036854775807
// buffer d_in i64: 1 2 -3 3 -2 -4348921301477660173 3100508622485 -2
// buffer s_in i64: 0 63 1 63 32 31 33 2
// buffer out_i64 i64: 7*224
// buffer out_i1 i1: 1*48
gpu.module @kernels {
  gpu.func @main(%a_in: memref<8xi64>, %b_in: memref<8xi64>, %d_in: memref<8xi64>, %s_in: memref<8xi64>,
                 %out_i64: memref<224xi64>, %out_i1: memref<48xi1>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<8xi64>
    %b = affine.load %b_in[%i] : memref<8xi64>
    %d = affine.load %d_in[%i] : memref<8xi64>
    %s = affine.load %s_in[%i] : memref<8xi64>
    %addi = arith.addi %a, %b : i64
    affine.store %addi, %out_i64[%i] : memref<224xi64>
    // expect out_i64[0]: 6502237858663035015 -4348921301477660174 2 -9223372036854775808 -9223372036854775808
    // expect +: 6502237858663035014 4874450735377115633 -9223372036854775806
    %subi = arith.subi %a, %b : i64
    affine.store %subi, %out_i64[%i + 8] : memref<224xi64>
    // expect out_i64[8]: -6502237858663035015 4348921301477660176 -4 -9223372036854775808 9223372036854775806
    // expect +: 6502237858663035016 4874450735377115633 -9223372036854775804
    %muli = arith.muli %a, %b : i64
    affine.store %muli, %out_i64[%i + 16] : memref<224xi64>
    // expect out_i64[16]: 0 -4348921301477660175 -3 0 9223372036854775807 -6502237858663035015 -9223372036854775808
    // expect +: 9223372036854775805
    %andi = arith.andi %a, %b : i64
    affine.store %andi, %out_i64[%i + 24] : memref<224xi64>
    // expect out_i64[24]: 0 1 3 0 1 6502237858663035015 -9223372036854775808 3
    %ori = arith.ori %a, %b : i64
    affine.store %ori, %out_i64[%i + 32] : memref<224xi64>
    // expect out_i64[32]: 6502237858663035015 -4348921301477660175 -1 -9223372036854775808 9223372036854775807 -1
    // expect +: -4348921301477660175 9223372036854775807
    %xori = arith.xori %a, %b : i64
    affine.store %xori, %out_i64[%i + 40] : memref<224xi64>
    // expect out_i64[40]: 6502237858663035015 -4348921301477660176 -4 -9223372036854775808 9223372036854775806
    // expect +: -6502237858663035016 4874450735377115633 9223372036854775804
    %maxsi = arith.maxsi %a, %b : i64
    affine.store %maxsi, %out_i64[%i + 48] : memref<224xi64>
    // expect out_i64[48]: 6502237858663035015 1 3 0 9223372036854775807 6502237858663035015 -4348921301477660175
    // expect +: 9223372036854775807
    %minsi = arith.minsi %a, %b : i64
    affine.store %minsi, %out_i64[%i + 56] : memref<224xi64>
    // expect out_i64[56]: 0 -4348921301477660175 -1 -9223372036854775808 1 -1 -9223372036854775808 3
    %maxui = arith.maxui %a, %b : i64
    affine.store %maxui, %out_i64[%i + 64] : memref<224xi64>
    // expect out_i64[64]: 6502237858663035015 -4348921301477660175 -1 -9223372036854775808 9223372036854775807 -1
    // expect +: -4348921301477660175 9223372036854775807
    %minui = arith.minui %a, %b : i64
    affine.store %minui, %out_i64[%i + 72] : memref<224xi64>
    // expect out_i64[72]: 0 1 3 0 1 6502237858663035015 -9223372036854775808 3
    %divsi = arith.divsi %a, %d : i64
    affine.store %divsi, %out_i64[%i + 80] : memref<224xi64>
    // expect out_i64[80]: 0 0 0 -3074457345618258602 -4611686018427387903 -1 -1402647 -1
    %divui = arith.divui %a, %d : i64
    affine.store %divui, %out_i64[%i + 88] : memref<224xi64>
    // expect out_i64[88]: 0 0 1 3074457345618258602 0 0 4546938 0
    %remsi = arith.remsi %a, %d : i64
    affine.store %remsi, %out_i64[%i + 96] : memref<224xi64>
    // expect out_i64[96]: 0 1 -1 -2 1 2153316557185374842 -2183674942380 1
    %remui = arith.remui %a, %d : i64
    affine.store %remui, %out_i64[%i + 104] : memref<224xi64>
    // expect out_i64[104]: 0 1 2 2 9223372036854775807 6502237858663035015 2297327190511 3
    %ceildivsi = arith.ceildivsi %a, %d : i64
    affine.store %ceildivsi, %out_i64[%i + 112] : memref<224xi64>
    // expect out_i64[112]: 0 1 1 -3074457345618258602 -4611686018427387903 -1 -1402647 -1
    %ceildivui = arith.ceildivui %a, %d : i64
    affine.store %ceildivui, %out_i64[%i + 120] : memref<224xi64>
    // expect out_i64[120]: 0 1 2 3074457345618258603 1 1 4546939 1
    %floordivsi = arith.floordivsi %a, %d : i64
    affine.store %floordivsi, %out_i64[%i + 128] : memref<224xi64>
    // expect out_i64[128]: 0 0 0 -3074457345618258603 -4611686018427387904 -2 -1402648 -2
    %shli = arith.shli %a, %s : i64
    affine.store %shli, %out_i64[%i + 136] : memref<224xi64>
    // expect out_i64[136]: 0 -9223372036854775808 -2 0 -4294967296 -1631859683662757888 6527637677536182272 12
    %shrsi = arith.shrsi %a, %s : i64
    affine.store %shrsi, %out_i64[%i + 144] : memref<224xi64>
    // expect out_i64[144]: 0 0 -1 -1 2147483647 3027840451 -506281073 0
    %shrui = arith.shrui %a, %s : i64
    affine.store %shrui, %out_i64[%i + 152] : memref<224xi64>
    // expect out_i64[152]: 0 0 9223372036854775807 1 2147483647 3027840451 1641202575 0
    %absi = math.absi %a : i64
    affine.store %absi, %out_i64[%i + 160] : memref<224xi64>
    // expect out_i64[160]: 0 1 1 -9223372036854775808 9223372036854775807 6502237858663035015 4348921301477660175 3
    %ctlz = math.ctlz %a : i64
    affine.store %ctlz, %out_i64[%i + 168] : memref<224xi64>
    // expect out_i64[168]: 64 63 0 0 1 1 0 62
    %cttz = math.cttz %a : i64
    affine.store %cttz, %out_i64[%i + 176] : memref<224xi64>
    // expect out_i64[176]: 64 0 0 63 0*4
    %ctpop = math.ctpop %a : i64
    affine.store %ctpop, %out_i64[%i + 184] : memref<224xi64>
    // expect out_i64[184]: 0 1 64 1 63 32 33 2
    %signed:2 = arith.mulsi_extended %a, %b : i64
    affine.store %signed#1, %out_i64[%i + 192] : memref<224xi64>
    // expect out_i64[192]: 0 -1 -1 0 0 -1 2174460650738830087 1
    %unsigned:2 = arith.mului_extended %a, %b : i64
    affine.store %unsigned#1, %out_i64[%i + 200] : memref<224xi64>
    // expect out_i64[200]: 0 0 2 0 0 6502237858663035014 7048911386115945720 1
    %sum:2 = arith.addui_extended %a, %b : i64, i1
    affine.store %sum#1, %out_i1[%i] : memref<48xi1>
    // expect out_i1[0]: 0 0 1 0 0 1 1 0
    // The sum wraps, so a wider register has stray high bits when these read it.
    %divui_1 = arith.divui %sum#0, %d : i64
    affine.store %divui_1, %out_i64[%i + 208] : memref<224xi64>
    // expect out_i64[208]: 6502237858663035015 7048911386115945721 0 3074457345618258602 0 0 1572145 0
    %shrsi_1 = arith.shrsi %sum#0, %s : i64
    affine.store %shrsi_1, %out_i64[%i + 216] : memref<224xi64>
    // expect out_i64[216]: 6502237858663035015 -1 1 -1 -2147483648 3027840451 567460751 -2305843009213693952
    %eq = arith.cmpi eq, %sum#0, %b : i64
    affine.store %eq, %out_i1[%i + 8] : memref<48xi1>
    // expect out_i1[8]: 1 0*7
    %slt = arith.cmpi slt, %sum#0, %b : i64
    affine.store %slt, %out_i1[%i + 16] : memref<48xi1>
    // expect out_i1[16]: 0 0 1 1 1 0 0 1
    %sge = arith.cmpi sge, %sum#0, %b : i64
    affine.store %sge, %out_i1[%i + 24] : memref<48xi1>
    // expect out_i1[24]: 1 1 0 0 0 1 1 0
    %ult = arith.cmpi ult, %sum#0, %b : i64
    affine.store %ult, %out_i1[%i + 32] : memref<48xi1>
    // expect out_i1[32]: 0 0 1 0 0 1 1 0
    %uge = arith.cmpi uge, %sum#0, %b : i64
    affine.store %uge, %out_i1[%i + 40] : memref<48xi1>
    // expect out_i1[40]: 1 1 0 1 1 0 0 1
    gpu.return
  }
}
