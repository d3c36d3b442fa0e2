// An interpreter's loop: a switch on a narrow value whose cases fall through, continue and leave.
//
// buffer code i8: 1 2 1 9 0 3 3 -1 1 0 2 1 2 3 0
// buffer results i32: 0 0 0
// expect results: 8 -41 41
gpu.module @kernels {
  gpu.func @main(%code: memref<3x5xi8>, %results: memref<3xi32>)
      kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c3_i32 = arith.constant 3 : i32
    %c40_i32 = arith.constant 40 : i32
    %i = gpu.thread_id x
    cf.br ^fetch(%c0, %c1_i32 : index, i32)
  ^fetch(%at: index, %value: i32):
    %opcode = memref.load %code[%i, %at] : memref<3x5xi8>
    %next = arith.addi %at, %c1 : index
    cf.switch %opcode : i8, [
      default: ^fetch(%next, %value : index, i32),
      0: ^halt(%value : i32),
      1: ^increment(%value : i32),
      2: ^triple,
      3: ^increment(%c40_i32 : i32),
      -1: ^negate
    ]
  ^triple:
    %tripled = arith.muli %value, %c3_i32 : i32
    cf.br ^increment(%tripled : i32)
  ^increment(%operand: i32):
    %incremented = arith.addi %operand, %c1_i32 : i32
    cf.br ^fetch(%next, %incremented : index, i32)
  ^negate:
    %negated = arith.subi %c0_i32, %value : i32
    cf.br ^halt(%negated : i32)
  ^halt(%result: i32):
    memref.store %result, %results[%i] : memref<3xi32>
    gpu.return
  }
}
