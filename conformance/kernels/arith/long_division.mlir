// Operands that take each correction in the division of two-word integers.
//
// buffer a_in i64: 0xffff0001abe10000 0xa06c6fa8fffe7fff 0xfffe7ffffffeffff 0x7b8b7fff7fff0001 0x10000ff73
// buffer +: 0xffff24ba7fff 0xfffeffff0000 0x8000669fffff 0xffff7fff74c47fff 0xffffffff0001
// buffer +: 0xffff0001fffe6070 0xfffeffff00017093 0x80008000ffff0001 0xdc75074d14a90000 0xfffe0001fffffffe
// buffer +: 0xffffffffffffffff 5
// buffer b_in i64: 19743 0x7fff8000ffff 0x7fff7fff7fffffff 0xfffefffe 0x8000b2f3 65537 0x7fff7ffffffe 0x8000fffe
// buffer +: 0x800080008000 0x8000ffff 0x8000ffff 0x9b4bffff7fff8000 0x8000c678 0x8000fffe 0x10001ffff
// buffer +: 0xffffffffffffffff 0x8000000000000000
// buffer out_i64 i64: 1*51
gpu.module @kernels {
  gpu.func @main(%a_in: memref<17xi64>, %b_in: memref<17xi64>, %out_i64: memref<51xi64>)
      kernel attributes {known_block_size = array<i32: 17, 1, 1>} {
    %i = gpu.global_id x
    %a = affine.load %a_in[%i] : memref<17xi64>
    %b = affine.load %b_in[%i] : memref<17xi64>
    %quotient = arith.divui %a, %b : i64
    affine.store %quotient, %out_i64[%i] : memref<51xi64>
    // expect out_i64[0]: 0x351c47bb92618 82138 1 0x7b8bfb8c 1 0xfffe24bc 1 65534 131068 131068 0x1fffa0013 1
    // expect +: 0xffff7312 0x1b8e69cd3 0xfffc000a 1 0
    %remainder = arith.remui %a, %b : i64
    affine.store %remainder, %out_i64[%i + 17] : memref<51xi64>
    // expect out_i64[17]: 11032 0x1014bf25c0d9 0x7fff00007fff0000 0x72a2f719 0x80004c80 23363 0x7fff7fff0002
    // expect +: 0x66a3fffb 0x800074c67fff 327677 0x7fe56083 0x64b2ffff8001f093 0x6d412391 0x69a339a6
    // expect +: 0xffe80008 0 5
    %huge = arith.constant 0x8000000000000003 : i64
    %by_huge = arith.remui %a, %huge : i64
    affine.store %by_huge, %out_i64[%i + 34] : memref<51xi64>
    // expect out_i64[34]: 0x7fff0001abe0fffd 0x206c6fa8fffe7ffc 0x7ffe7ffffffefffc 0x7b8b7fff7fff0001 0x10000ff73
    // expect +: 0xffff24ba7fff 0xfffeffff0000 0x8000669fffff 0x7fff7fff74c47ffc 0xffffffff0001
    // expect +: 0x7fff0001fffe606d 0x7ffeffff00017090 0x8000fffefffe 0x5c75074d14a8fffd
    // expect +: 0x7ffe0001fffffffb 0x7ffffffffffffffc 5
    gpu.return
  }
}
