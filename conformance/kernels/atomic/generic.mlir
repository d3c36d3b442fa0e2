// `generic_atomic_rmw` under contention, on a word, a byte and a float.
//
// groups: 2
// buffer words i32: 1
// buffer bytes i8: 0 100 9
// buffer floats f32: 0
// expect words: 64570081
// expect bytes: 40 120 9
// expect floats: 4
gpu.module @kernels {
  gpu.func @main(%words: memref<i32>, %bytes: memref<3xi8>, %floats: memref<1xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0.25_f32 = arith.constant 0.25 : f32
    %c1_i32 = arith.constant 1 : i32
    %c3_i32 = arith.constant 3 : i32
    %c5_i8 = arith.constant 5 : i8
    %c120_i8 = arith.constant 120 : i8
    %i = gpu.global_id x
    %word = memref.generic_atomic_rmw %words[] : memref<i32> {
  ^step(%current: i32):
      %tripled = arith.muli %current, %c3_i32 : i32
      %next = arith.addi %tripled, %c1_i32 : i32
      memref.atomic_yield %next : i32
    }
    %which = arith.andi %i, %c1 : index
    %byte = memref.generic_atomic_rmw %bytes[%which] : memref<3xi8> {
  ^step(%current: i8):
      %raised = arith.addi %current, %c5_i8 : i8
      %next = arith.minsi %raised, %c120_i8 : i8
      memref.atomic_yield %next : i8
    }
    %float = memref.generic_atomic_rmw %floats[%c0] : memref<1xf32> {
  ^step(%current: f32):
      %next = arith.addf %current, %c0.25_f32 : f32
      memref.atomic_yield %next : f32
    }
    gpu.return
  }
}
