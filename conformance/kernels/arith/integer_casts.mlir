// Casts between integer widths and `index`, and overflow flags on operations that keep their promise.
//
// buffer wide_in i64: 0 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175 3
// buffer out_i64 i64: 7*144
// buffer out_index index: 7*24
// buffer out_i8 i8: 7*48
// buffer out_i4 i4: 7*8
gpu.module @kernels {
  gpu.func @main(%wide_in: memref<8xi64>, %out_i64: memref<144xi64>, %out_index: memref<24xindex>,
                 %out_i8: memref<48xi8>, %out_i4: memref<8xi4>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c1_i8 = arith.constant 1 : i8
    %c2_i8 = arith.constant 2 : i8
    %c4_i8 = arith.constant 4 : i8
    %i = gpu.global_id x
    %wide = affine.load %wide_in[%i] : memref<8xi64>
    %low_i1 = arith.trunci %wide : i64 to i1
    %extsi = arith.extsi %low_i1 : i1 to i64
    affine.store %extsi, %out_i64[%i] : memref<144xi64>
    // expect out_i64[0]: 0 -1 -1 0 -1*4
    %extui = arith.extui %low_i1 : i1 to i64
    affine.store %extui, %out_i64[%i + 8] : memref<144xi64>
    // expect out_i64[8]: 0 1 1 0 1*4
    %low_i4 = arith.trunci %wide : i64 to i4
    %extsi_1 = arith.extsi %low_i4 : i4 to i64
    affine.store %extsi_1, %out_i64[%i + 16] : memref<144xi64>
    // expect out_i64[16]: 0 1 -1 0 -1 7 1 3
    %extui_1 = arith.extui %low_i4 : i4 to i64
    affine.store %extui_1, %out_i64[%i + 24] : memref<144xi64>
    // expect out_i64[24]: 0 1 15 0 15 7 1 3
    %low_i7 = arith.trunci %wide : i64 to i7
    %extsi_2 = arith.extsi %low_i7 : i7 to i64
    affine.store %extsi_2, %out_i64[%i + 32] : memref<144xi64>
    // expect out_i64[32]: 0 1 -1 0 -1 7 -15 3
    %extui_2 = arith.extui %low_i7 : i7 to i64
    affine.store %extui_2, %out_i64[%i + 40] : memref<144xi64>
    // expect out_i64[40]: 0 1 127 0 127 7 113 3
    %low_i8 = arith.trunci %wide : i64 to i8
    %extsi_3 = arith.extsi %low_i8 : i8 to i64
    affine.store %extsi_3, %out_i64[%i + 48] : memref<144xi64>
    // expect out_i64[48]: 0 1 -1 0 -1 -121 -15 3
    %extui_3 = arith.extui %low_i8 : i8 to i64
    affine.store %extui_3, %out_i64[%i + 56] : memref<144xi64>
    // expect out_i64[56]: 0 1 255 0 255 135 241 3
    %low_i16 = arith.trunci %wide : i64 to i16
    %extsi_4 = arith.extsi %low_i16 : i16 to i64
    affine.store %extsi_4, %out_i64[%i + 64] : memref<144xi64>
    // expect out_i64[64]: 0 1 -1 0 -1 -3961 27121 3
    %extui_4 = arith.extui %low_i16 : i16 to i64
    affine.store %extui_4, %out_i64[%i + 72] : memref<144xi64>
    // expect out_i64[72]: 0 1 65535 0 65535 61575 27121 3
    %low_i31 = arith.trunci %wide : i64 to i31
    %extsi_5 = arith.extsi %low_i31 : i31 to i64
    affine.store %extsi_5, %out_i64[%i + 80] : memref<144xi64>
    // expect out_i64[80]: 0 1 -1 0 -1 -759893881 759917041 3
    %extui_5 = arith.extui %low_i31 : i31 to i64
    affine.store %extui_5, %out_i64[%i + 88] : memref<144xi64>
    // expect out_i64[88]: 0 1 2147483647 0 2147483647 1387589767 759917041 3
    %low_i32 = arith.trunci %wide : i64 to i32
    %extsi_6 = arith.extsi %low_i32 : i32 to i64
    affine.store %extsi_6, %out_i64[%i + 96] : memref<144xi64>
    // expect out_i64[96]: 0 1 -1 0 -1 -759893881 759917041 3
    %extui_6 = arith.extui %low_i32 : i32 to i64
    affine.store %extui_6, %out_i64[%i + 104] : memref<144xi64>
    // expect out_i64[104]: 0 1 4294967295 0 4294967295 3535073415 759917041 3
    %low_i33 = arith.trunci %wide : i64 to i33
    %extsi_7 = arith.extsi %low_i33 : i33 to i64
    affine.store %extsi_7, %out_i64[%i + 112] : memref<144xi64>
    // expect out_i64[112]: 0 1 -1 0 -1 -759893881 759917041 3
    %extui_7 = arith.extui %low_i33 : i33 to i64
    affine.store %extui_7, %out_i64[%i + 120] : memref<144xi64>
    // expect out_i64[120]: 0 1 8589934591 0 8589934591 7830040711 759917041 3
    %signed = arith.index_cast %low_i8 : i8 to index
    affine.store %signed, %out_index[%i] : memref<24xindex>
    // expect out_index[0]: 0 1 -1 0 -1 -121 -15 3
    %unsigned = arith.index_castui %low_i16 : i16 to index
    affine.store %unsigned, %out_index[%i + 8] : memref<24xindex>
    // expect out_index[8]: 0 1 65535 0 65535 61575 27121 3
    %index_cast = arith.index_cast %wide : i64 to index
    affine.store %index_cast, %out_index[%i + 16] : memref<24xindex>
    // expect out_index[16]: 0 1 -1 0 -1 -759893881 759917041 3
    %index_cast_1 = arith.index_cast %signed : index to i64
    affine.store %index_cast_1, %out_i64[%i + 128] : memref<144xi64>
    // expect out_i64[128]: 0 1 -1 0 -1 -121 -15 3
    %index_castui = arith.index_castui %unsigned : index to i64
    affine.store %index_castui, %out_i64[%i + 136] : memref<144xi64>
    // expect out_i64[136]: 0 1 65535 0 65535 61575 27121 3
    %index_castui_1 = arith.index_castui %signed : index to i8
    affine.store %index_castui_1, %out_i8[%i] : memref<48xi8>
    // expect out_i8[0]: 0 1 -1 0 -1 -121 -15 3
    %small = arith.extui %low_i4 : i4 to i8
    %addi = arith.addi %small, %small overflow<nsw, nuw> : i8
    affine.store %addi, %out_i8[%i + 8] : memref<48xi8>
    // expect out_i8[8]: 0 2 30 0 30 14 2 6
    %muli = arith.muli %small, %small overflow<nuw> : i8
    affine.store %muli, %out_i8[%i + 16] : memref<48xi8>
    // expect out_i8[16]: 0 1 -31 0 -31 49 1 9
    %scaled = arith.shli %small, %c2_i8 overflow<nsw> : i8
    affine.store %scaled, %out_i8[%i + 24] : memref<48xi8>
    // expect out_i8[24]: 0 4 60 0 60 28 4 12
    %divsi = arith.divsi %scaled, %c4_i8 exact : i8
    affine.store %divsi, %out_i8[%i + 32] : memref<48xi8>
    // expect out_i8[32]: 0 1 15 0 15 7 1 3
    %shrui = arith.shrui %scaled, %c1_i8 exact : i8
    affine.store %shrui, %out_i8[%i + 40] : memref<48xi8>
    // expect out_i8[40]: 0 2 30 0 30 14 2 6
    %trunci = arith.trunci %small overflow<nuw> : i8 to i4
    affine.store %trunci, %out_i4[%i] : memref<8xi4>
    // expect out_i4[0]: 0 1 -1 0 -1 7 1 3
    gpu.return
  }
}
