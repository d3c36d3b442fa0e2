// A reduction of the workgroup is refused unless all invocations are known, or promised, to reach it.
//
// case: in_a_branch
// flags: --entry in_a_branch
// error: mark it `uniform`
// case: in_a_loop
// flags: --entry in_a_loop
// error: mark it `uniform`
// case: from_the_second_turn
// flags: --entry from_the_second_turn
// error: mark it `uniform`
// case: uniform_loop
// flags: --entry uniform_loop
// buffer m i32: 2*32
// expect m: 496*32
// case: promised
// flags: --entry promised
// buffer m i32: 2*32
// expect m: 496*32
gpu.module @kernels {
  gpu.func @in_a_branch(%m: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c3 = arith.constant 3 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %some = arith.cmpi uge, %t, %c3 : index
    scf.if %some {
      %sum = gpu.all_reduce add %x {} : (i32) -> i32
      memref.store %sum, %m[%t] : memref<32xi32>
    }
    gpu.return
  }

  gpu.func @in_a_loop(%m: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %word = memref.load %m[%t] : memref<32xi32>
    %n = arith.index_cast %word : i32 to index
    scf.for %i = %c0 to %n step %c1 {
      %sum = gpu.all_reduce add %x {} : (i32) -> i32
      memref.store %sum, %m[%t] : memref<32xi32>
    }
    gpu.return
  }

  gpu.func @from_the_second_turn(%m: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%n = %c0) -> index {
      %some = arith.cmpi eq, %n, %c0 : index
      scf.if %some {
        %sum = gpu.all_reduce add %x {} : (i32) -> i32
        memref.store %sum, %m[%t] : memref<32xi32>
      }
      scf.yield %t : index
    }
    gpu.return
  }

  gpu.func @uniform_loop(%m: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %word = memref.load %m[%c0] : memref<32xi32>
    %n = arith.index_cast %word : i32 to index
    scf.for %i = %c0 to %n step %c1 {
      %sum = gpu.all_reduce add %x {} : (i32) -> i32
      memref.store %sum, %m[%t] : memref<32xi32>
    }
    gpu.return
  }

  gpu.func @promised(%m: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %word = memref.load %m[%t] : memref<32xi32>
    %n = arith.index_cast %word : i32 to index
    scf.for %i = %c0 to %n step %c1 {
      %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
      memref.store %sum, %m[%t] : memref<32xi32>
    }
    gpu.return
  }
}
