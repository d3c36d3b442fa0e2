// The `index` dialect, whose values wrap at 32 bits.
//
// buffer a_in index: 7 -7 2147483647 -2147483648
// buffer b_in index: 2 3 -5 31
// buffer out_index index: 7*92
// buffer out_i1 i1: 1*16
// buffer out_i64 i64: 7*8
// buffer out_i8 i8: 7*4
gpu.module @kernels {
  gpu.func @main(%a_in: memref<4xindex>, %b_in: memref<4xindex>, %out_index: memref<92xindex>, %out_i1: memref<16xi1>,
                 %out_i64: memref<8xi64>, %out_i8: memref<4xi8>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<4xindex>
    %b = affine.load %b_in[%i] : memref<4xindex>
    %three = index.constant 3
    %add = index.add %a, %b
    affine.store %add, %out_index[%i] : memref<92xindex>
    // expect out_index[0]: 9 -4 2147483642 -2147483617
    %sub = index.sub %a, %b
    affine.store %sub, %out_index[%i + 4] : memref<92xindex>
    // expect out_index[4]: 5 -10 -2147483644 2147483617
    %mul = index.mul %a, %b
    affine.store %mul, %out_index[%i + 8] : memref<92xindex>
    // expect out_index[8]: 14 -21 -2147483643 -2147483648
    %divs = index.divs %a, %b
    affine.store %divs, %out_index[%i + 12] : memref<92xindex>
    // expect out_index[12]: 3 -2 -429496729 -69273666
    %divu = index.divu %a, %b
    affine.store %divu, %out_index[%i + 16] : memref<92xindex>
    // expect out_index[16]: 3 1431655763 0 69273666
    %ceildivs = index.ceildivs %a, %b
    affine.store %ceildivs, %out_index[%i + 20] : memref<92xindex>
    // expect out_index[20]: 4 -2 -429496729 -69273666
    %ceildivu = index.ceildivu %a, %b
    affine.store %ceildivu, %out_index[%i + 24] : memref<92xindex>
    // expect out_index[24]: 4 1431655763 1 69273667
    %floordivs = index.floordivs %a, %b
    affine.store %floordivs, %out_index[%i + 28] : memref<92xindex>
    // expect out_index[28]: 3 -3 -429496730 -69273667
    %rems = index.rems %a, %b
    affine.store %rems, %out_index[%i + 32] : memref<92xindex>
    // expect out_index[32]: 1 -1 2 -2
    %remu = index.remu %a, %b
    affine.store %remu, %out_index[%i + 36] : memref<92xindex>
    // expect out_index[36]: 1 0 2147483647 2
    %maxs = index.maxs %a, %b
    affine.store %maxs, %out_index[%i + 40] : memref<92xindex>
    // expect out_index[40]: 7 3 2147483647 31
    %maxu = index.maxu %a, %b
    affine.store %maxu, %out_index[%i + 44] : memref<92xindex>
    // expect out_index[44]: 7 -7 -5 -2147483648
    %mins = index.mins %a, %b
    affine.store %mins, %out_index[%i + 48] : memref<92xindex>
    // expect out_index[48]: 2 -7 -5 -2147483648
    %minu = index.minu %a, %b
    affine.store %minu, %out_index[%i + 52] : memref<92xindex>
    // expect out_index[52]: 2 3 2147483647 31
    %shl = index.shl %a, %three
    affine.store %shl, %out_index[%i + 56] : memref<92xindex>
    // expect out_index[56]: 56 -56 -8 0
    %shrs = index.shrs %a, %three
    affine.store %shrs, %out_index[%i + 60] : memref<92xindex>
    // expect out_index[60]: 0 -1 268435455 -268435456
    %shru = index.shru %a, %three
    affine.store %shru, %out_index[%i + 64] : memref<92xindex>
    // expect out_index[64]: 0 536870911 268435455 268435456
    %and = index.and %a, %b
    affine.store %and, %out_index[%i + 68] : memref<92xindex>
    // expect out_index[68]: 2 1 2147483643 0
    %or = index.or %a, %b
    affine.store %or, %out_index[%i + 72] : memref<92xindex>
    // expect out_index[72]: 7 -5 -1 -2147483617
    %xor = index.xor %a, %b
    affine.store %xor, %out_index[%i + 76] : memref<92xindex>
    // expect out_index[76]: 5 -6 -2147483644 -2147483617
    %sizeof = index.sizeof
    affine.store %sizeof, %out_index[%i + 80] : memref<92xindex>
    // expect out_index[80]: 32*4
    %slt = index.cmp slt(%a, %b)
    affine.store %slt, %out_i1[%i] : memref<16xi1>
    // expect out_i1[0]: 0 1 0 1
    %ult = index.cmp ult(%a, %b)
    affine.store %ult, %out_i1[%i + 4] : memref<16xi1>
    // expect out_i1[4]: 0 0 1 0
    %ne = index.cmp ne(%a, %a)
    affine.store %ne, %out_i1[%i + 8] : memref<16xi1>
    // expect out_i1[8]: 0*4
    %bool = index.bool.constant true
    affine.store %bool, %out_i1[%i + 12] : memref<16xi1>
    // expect out_i1[12]: 1*4
    %casts = index.casts %a : index to i64
    affine.store %casts, %out_i64[%i] : memref<8xi64>
    // expect out_i64[0]: 7 -7 2147483647 -2147483648
    %castu = index.castu %a : index to i64
    affine.store %castu, %out_i64[%i + 4] : memref<8xi64>
    // expect out_i64[4]: 7 4294967289 2147483647 2147483648
    %byte = index.casts %a : index to i8
    affine.store %byte, %out_i8[%i] : memref<4xi8>
    // expect out_i8[0]: 7 -7 -1 0
    %casts_1 = index.casts %byte : i8 to index
    affine.store %casts_1, %out_index[%i + 84] : memref<92xindex>
    // expect out_index[84]: 7 -7 -1 0
    %castu_1 = index.castu %byte : i8 to index
    affine.store %castu_1, %out_index[%i + 88] : memref<92xindex>
    // expect out_index[88]: 7 249 255 0
    gpu.return
  }
}
