// case: argument
// flags: --entry argument
// error: no bound is known for the size of dimension 1 of memref<2x?xf32>

// The minimum may be the least integer, from which the subtraction wraps to the greatest.
// case: wraps
// flags: --entry wraps
// error: no bound is known

// case: carried
// flags: --entry carried
// error: no bound is known

// case: private
// flags: --entry private
// error: have 65535 elements, which passes the limit of 65536 bytes of private memory

// case: workgroup
// flags: --entry workgroup
// error: bytes of workgroup memory
gpu.module @kernels {
  gpu.func @argument(%n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %memory = memref.alloca(%n) : memref<2x?xf32>
    gpu.return
  }

  gpu.func @wraps(%n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c4 = arith.constant 4 : index
    %least = arith.minsi %n, %c4 : index
    %size = arith.subi %least, %c4 : index
    %memory = memref.alloca(%size) : memref<?xf32>
    gpu.return
  }

  gpu.func @carried(%n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %last = affine.for %i = 0 to %n iter_args(%size = %c1) -> index {
      %memory = memref.alloca(%size) : memref<?xf32>
      %more = arith.addi %size, %c1 : index
      affine.yield %more : index
    }
    gpu.return
  }

  gpu.func @private(%n: i16) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %size = arith.index_castui %n : i16 to index
    %memory = memref.alloca(%size) : memref<?xf32>
    gpu.return
  }

  gpu.func @workgroup(%n: i16) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %size = arith.index_castui %n : i16 to index
    %memory = memref.alloc(%size, %size) : memref<?x?xf32, 3>
    gpu.return
  }
}
