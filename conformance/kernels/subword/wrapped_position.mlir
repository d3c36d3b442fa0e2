// The source's own arithmetic wraps on the way to a position that is in bounds.
//
// buffer table i4: 0 1 2 3 4 5 6 7 5 -7 0*6
// buffer m i32: 536870913 -2147483648 0 0
// expect m[2]: 5 3
gpu.module @kernels {
  gpu.func @main(%table: memref<16xi4>, %m: memref<4xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %eight = arith.constant 8 : i32
    %x = affine.load %m[0] : memref<4xi32>
    %product = arith.muli %x, %eight : i32
    %i = arith.index_cast %product : i32 to index
    %first = memref.load %table[%i] : memref<16xi4>
    %wide = arith.extui %first : i4 to i32
    affine.store %wide, %m[2] : memref<4xi32>
    %far = arith.constant -2147483645 : i32
    %y = affine.load %m[1] : memref<4xi32>
    %aligned = arith.muli %y, %eight : i32
    %base = arith.ori %aligned, %y : i32
    %sum = arith.addi %base, %far : i32
    %j = arith.index_cast %sum : i32 to index
    %second = memref.load %table[%j] : memref<16xi4>
    %other = arith.extui %second : i4 to i32
    affine.store %other, %m[3] : memref<4xi32>
    gpu.return
  }
}
