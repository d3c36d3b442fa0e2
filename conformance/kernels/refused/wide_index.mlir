// Constants, bounds and sizes that an `index` of 32 bits cannot hold.
//
// error: --index-bits 64
// case: sum
// flags: --entry sum
// case: maximum
// flags: --entry maximum
// case: quotient
// flags: --entry quotient
// case: affine_bound
// flags: --entry affine_bound
// case: affine_step
// flags: --entry affine_step
// case: basis
// flags: --entry basis
// case: lane
// flags: --entry lane
// case: size
// flags: --entry size
// case: extent
// flags: --entry extent
// case: stride
// flags: --entry stride
gpu.module @kernels {
  gpu.func @sum(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c4294967296 = arith.constant 4294967296 : index
    %t = gpu.thread_id x
    %sum = arith.addi %t, %c4294967296 : index
    %r = arith.index_cast %sum : index to i32
    memref.store %r, %m[%t] : memref<?xi32>
    gpu.return
  }

  gpu.func @maximum(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c3000000000 = arith.constant 3000000000 : index
    %t = gpu.thread_id x
    %max = arith.maxsi %t, %c3000000000 : index
    %r = arith.index_cast %max : index to i32
    memref.store %r, %m[%t] : memref<?xi32>
    gpu.return
  }

  gpu.func @quotient(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c3000000000 = arith.constant 3000000000 : index
    %t = gpu.thread_id x
    %part = arith.divsi %c3000000000, %t : index
    %r = arith.index_cast %part : index to i32
    memref.store %r, %m[%t] : memref<?xi32>
    gpu.return
  }

  gpu.func @affine_bound(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    affine.for %i = 0 to 3000000000 step 1000000000 {
      %r = arith.index_cast %i : index to i32
      memref.store %r, %m[%t] : memref<?xi32>
    }
    gpu.return
  }

  gpu.func @affine_step(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    affine.for %i = 0 to 8 step 4294967297 {
      %r = arith.index_cast %i : index to i32
      memref.store %r, %m[%t] : memref<?xi32>
    }
    gpu.return
  }

  gpu.func @basis(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    %parts:2 = affine.delinearize_index %t into (2, 4294967298) : index, index
    %r = arith.index_cast %parts#1 : index to i32
    memref.store %r, %m[%t] : memref<?xi32>
    gpu.return
  }

  gpu.func @lane(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    %lanes = arith.constant dense<[1, 4294967296]> : vector<2xindex>
    %lane = vector.extract %lanes[%t] : index from vector<2xindex>
    %r = arith.index_cast %lane : index to i32
    memref.store %r, %m[%t] : memref<?xi32>
    gpu.return
  }

  gpu.func @size(%m: memref<?xi32>, %huge: memref<3000000000xi1>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %size = memref.dim %huge, %c0 : memref<3000000000xi1>
    %r = arith.index_cast %size : index to i32
    memref.store %r, %m[%t] : memref<?xi32>
    gpu.return
  }

  gpu.func @extent(%huge: memref<65536x65536x2xi1>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %on = arith.constant true
    memref.store %on, %huge[%t, %t, %c0] : memref<65536x65536x2xi1>
    gpu.return
  }

  gpu.func @stride(%m: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %far = memref.reinterpret_cast %m to offset: [0], sizes: [1], strides: [4294967296]
        : memref<?xi32> to memref<1xi32, strided<[?]>>
    gpu.return
  }
}
