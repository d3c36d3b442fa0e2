// Invocations that store to one element leave one of their values there, and no mixture of them.
//
// buffer halves f16: 1 2 1 2 1 2 1 2
// buffer bytes i8: 1 2 4 8 16 32 64 -128
// buffer half f16: 0 9
// buffer byte i8: 0 9
// buffer is_one_of_them i32: 0*8
// expect half: _ 9
// expect byte: _ 9
// expect is_one_of_them: 1*8
gpu.module @kernels {
  gpu.func @main(%halves: memref<8xf16>, %bytes: memref<8xi8>, %half: memref<2xf16>, %byte: memref<2xi8>,
                 %is_one_of_them: memref<8xi32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %own_half = memref.load %halves[%t] : memref<8xf16>
    %own_byte = memref.load %bytes[%t] : memref<8xi8>
    memref.store %own_half, %half[%c0] : memref<2xf16>
    memref.store %own_byte, %byte[%c0] : memref<2xi8>
    gpu.barrier
    %last_half = memref.load %half[%c0] : memref<2xf16>
    %last_byte = memref.load %byte[%c0] : memref<2xi8>
    %three = arith.constant 3.0 : f16
    %is_small = arith.cmpf olt, %last_half, %three : f16
    %ones = math.ctpop %last_byte : i8
    %count = arith.extui %ones : i8 to i32
    %none = arith.constant 0 : i32
    %verdict = arith.select %is_small, %count, %none : i32
    memref.store %verdict, %is_one_of_them[%t] : memref<8xi32>
    gpu.return
  }
}
