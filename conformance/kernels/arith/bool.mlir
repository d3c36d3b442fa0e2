// `i1` is an integer of one bit: true is 1 unsigned and -1 signed.
//
// buffer a_in i1: 0 0 1 1
// buffer b_in i1: 0 1 0 1
// buffer out_i1 i1: 1*84
// buffer out_f32 f32: 7*8
// buffer out_f16 f16: 7*4
// buffer out_i32 i32: 7*4
// buffer out_index index: 7*4
gpu.module @kernels {
  gpu.func @main(%a_in: memref<4xi1>, %b_in: memref<4xi1>, %out_i1: memref<84xi1>, %out_f32: memref<8xf32>,
                 %out_f16: memref<4xf16>, %out_i32: memref<4xi32>, %out_index: memref<4xindex>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %true = arith.constant true
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<4xi1>
    %b = affine.load %b_in[%i] : memref<4xi1>
    %addi = arith.addi %a, %b : i1
    affine.store %addi, %out_i1[%i] : memref<84xi1>
    // expect out_i1[0]: 0 1 1 0
    %subi = arith.subi %a, %b : i1
    affine.store %subi, %out_i1[%i + 4] : memref<84xi1>
    // expect out_i1[4]: 0 1 1 0
    %muli = arith.muli %a, %b : i1
    affine.store %muli, %out_i1[%i + 8] : memref<84xi1>
    // expect out_i1[8]: 0 0 0 1
    %andi = arith.andi %a, %b : i1
    affine.store %andi, %out_i1[%i + 12] : memref<84xi1>
    // expect out_i1[12]: 0 0 0 1
    %ori = arith.ori %a, %b : i1
    affine.store %ori, %out_i1[%i + 16] : memref<84xi1>
    // expect out_i1[16]: 0 1 1 1
    %xori = arith.xori %a, %b : i1
    affine.store %xori, %out_i1[%i + 20] : memref<84xi1>
    // expect out_i1[20]: 0 1 1 0
    %maxsi = arith.maxsi %a, %b : i1
    affine.store %maxsi, %out_i1[%i + 24] : memref<84xi1>
    // expect out_i1[24]: 0 0 0 1
    %minsi = arith.minsi %a, %b : i1
    affine.store %minsi, %out_i1[%i + 28] : memref<84xi1>
    // expect out_i1[28]: 0 1 1 1
    %maxui = arith.maxui %a, %b : i1
    affine.store %maxui, %out_i1[%i + 32] : memref<84xi1>
    // expect out_i1[32]: 0 1 1 1
    %minui = arith.minui %a, %b : i1
    affine.store %minui, %out_i1[%i + 36] : memref<84xi1>
    // expect out_i1[36]: 0 0 0 1
    %eq = arith.cmpi eq, %a, %b : i1
    affine.store %eq, %out_i1[%i + 40] : memref<84xi1>
    // expect out_i1[40]: 1 0 0 1
    %ne = arith.cmpi ne, %a, %b : i1
    affine.store %ne, %out_i1[%i + 44] : memref<84xi1>
    // expect out_i1[44]: 0 1 1 0
    %slt = arith.cmpi slt, %a, %b : i1
    affine.store %slt, %out_i1[%i + 48] : memref<84xi1>
    // expect out_i1[48]: 0 0 1 0
    %sle = arith.cmpi sle, %a, %b : i1
    affine.store %sle, %out_i1[%i + 52] : memref<84xi1>
    // expect out_i1[52]: 1 0 1 1
    %sgt = arith.cmpi sgt, %a, %b : i1
    affine.store %sgt, %out_i1[%i + 56] : memref<84xi1>
    // expect out_i1[56]: 0 1 0 0
    %sge = arith.cmpi sge, %a, %b : i1
    affine.store %sge, %out_i1[%i + 60] : memref<84xi1>
    // expect out_i1[60]: 1 1 0 1
    %ult = arith.cmpi ult, %a, %b : i1
    affine.store %ult, %out_i1[%i + 64] : memref<84xi1>
    // expect out_i1[64]: 0 1 0 0
    %ule = arith.cmpi ule, %a, %b : i1
    affine.store %ule, %out_i1[%i + 68] : memref<84xi1>
    // expect out_i1[68]: 1 1 0 1
    %ugt = arith.cmpi ugt, %a, %b : i1
    affine.store %ugt, %out_i1[%i + 72] : memref<84xi1>
    // expect out_i1[72]: 0 0 1 0
    %uge = arith.cmpi uge, %a, %b : i1
    affine.store %uge, %out_i1[%i + 76] : memref<84xi1>
    // expect out_i1[76]: 1 0 1 1
    %select = arith.select %a, %b, %true : i1
    affine.store %select, %out_i1[%i + 80] : memref<84xi1>
    // expect out_i1[80]: 1 1 0 1
    %uitofp = arith.uitofp %a : i1 to f32
    affine.store %uitofp, %out_f32[%i] : memref<8xf32>
    // expect out_f32[0]: 0 0 1 1
    %sitofp = arith.sitofp %a : i1 to f32
    affine.store %sitofp, %out_f32[%i + 4] : memref<8xf32>
    // expect out_f32[4]: 0 0 -1 -1
    %uitofp_1 = arith.uitofp %b : i1 to f16
    affine.store %uitofp_1, %out_f16[%i] : memref<4xf16>
    // expect out_f16[0]: 0 1 0 1
    %extsi = arith.extsi %a : i1 to i32
    affine.store %extsi, %out_i32[%i] : memref<4xi32>
    // expect out_i32[0]: 0 0 -1 -1
    %index_cast = arith.index_cast %a : i1 to index
    affine.store %index_cast, %out_index[%i] : memref<4xindex>
    // expect out_index[0]: 0 0 -1 -1
    gpu.return
  }
}
