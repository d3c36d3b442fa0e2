// An allocation takes the memory of its bounds, and keeps its real sizes and strides.

// case: tiles
// flags: --entry tiles
// push: index 7
// groups: 3
// buffer x i8: 1..8
// expect x: 3 2 1 6 5 4 7

// case: strides
// flags: --entry strides
// buffer out i32: 0*12
// expect out: 1 2 2 1  2 3 3 12  3 4 4 23

// case: calls
// flags: --entry calls
// push: index 5
// buffer out i32: 0*2
// expect out: 3 10

// case: bound
// flags: --entry bound --bind 0=6
// buffer out i32: 0*6
// expect out: 15 10 6

// case: guarded
// flags: --entry guarded
// push: index 6
// buffer out i32: 0
// expect out: 15
gpu.module @kernels {
  // Reverses each run of three.
  gpu.func @tiles(%x: memref<?xi8>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %n = memref.dim %x, %c0 : memref<?xi8>
    %block = gpu.block_id x
    %start = affine.apply affine_map<()[b] -> (b * 3)>()[%block]
    %length = affine.min affine_map<()[n, start] -> (n - start, 3)>()[%n, %start]
    %tile = memref.subview %x[%start] [%length] [1] : memref<?xi8> to memref<?xi8, strided<[1], offset: ?>>
    %size = memref.dim %tile, %c0 : memref<?xi8, strided<[1], offset: ?>>
    %saved = memref.alloc(%size) : memref<?xi8, 3>
    memref.copy %tile, %saved : memref<?xi8, strided<[1], offset: ?>> to memref<?xi8, 3>
    affine.for %i = 0 to %length {
      %value = affine.load %saved[symbol(%length) - 1 - %i] : memref<?xi8, 3>
      affine.store %value, %tile[%i] : memref<?xi8, strided<[1], offset: ?>>
    }
    gpu.return
  }

  // Gives the sizes, the outer stride, and the last element as a flat view finds it.
  gpu.func @strides(%out: memref<3xvector<4xi32>>) kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %thread = gpu.thread_id x
    %rows = affine.apply affine_map<()[t] -> (t + 1)>()[%thread]
    %columns = affine.apply affine_map<()[t] -> (t + 2)>()[%thread]
    %grid = memref.alloca(%rows, %columns) : memref<?x?xindex>
    affine.for %i = 0 to %rows {
      affine.for %j = 0 to %columns {
        %value = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
        memref.store %value, %grid[%i, %j] : memref<?x?xindex>
      }
    }
    %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %grid
      : memref<?x?xindex> -> memref<index>, index, index, index, index, index
    %flat = memref.collapse_shape %grid [[0, 1]] : memref<?x?xindex> into memref<?xindex>
    %last = affine.load %flat[symbol(%rows) * symbol(%columns) - 1] : memref<?xindex>
    %all = vector.from_elements %sizes#0, %sizes#1, %strides#0, %last : vector<4xindex>
    %words = arith.index_cast %all : vector<4xindex> to vector<4xi32>
    memref.store %words, %out[%thread] : memref<3xvector<4xi32>>
    gpu.return
  }

  // Adds the numbers below %n, by way of memory.
  func.func @triangle(%n: index) -> i32 {
    %zero = arith.constant 0 : i32
    %numbers = memref.alloca(%n) : memref<?xi32>
    affine.for %i = 0 to %n {
      %number = arith.index_cast %i : index to i32
      memref.store %number, %numbers[%i] : memref<?xi32>
    }
    %total = affine.for %i = 0 to %n iter_args(%sum = %zero) -> i32 {
      %number = memref.load %numbers[%i] : memref<?xi32>
      %more = arith.addi %sum, %number : i32
      affine.yield %more : i32
    }
    return %total : i32
  }

  gpu.func @calls(%out: memref<2xi32>, %n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c3 = arith.constant 3 : index
    %c8 = arith.constant 8 : index
    %few = arith.minui %n, %c3 : index
    %more = arith.remui %n, %c8 : index
    %first = func.call @triangle(%few) : (index) -> i32
    %second = func.call @triangle(%more) : (index) -> i32
    affine.store %first, %out[0] : memref<2xi32>
    affine.store %second, %out[1] : memref<2xi32>
    gpu.return
  }

  gpu.func @bound(%out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %c0 = arith.constant 0 : index
    %thread = gpu.thread_id x
    %n = memref.dim %out, %c0 : memref<?xi32>
    %left = arith.subi %n, %thread : index
    %sum = func.call @triangle(%left) : (index) -> i32
    memref.store %sum, %out[%thread] : memref<?xi32>
    gpu.return
  }

  gpu.func @guarded(%out: memref<i32>, %n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c6 = arith.constant 6 : index
    %fits = index.cmp sle(%n, %c6)
    scf.if %fits {
      %sum = func.call @triangle(%n) : (index) -> i32
      memref.store %sum, %out[] : memref<i32>
    }
    gpu.return
  }
}
