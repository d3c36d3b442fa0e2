// Loops with bounds from maps, and conditions from integer sets.
//
// push: index 5
// buffer m i32: 0..24
// buffer out_i32 i32 at 2: 7 7
// expect m: 6 7 14 15 22 23 6..24
gpu.module @kernels {
  gpu.func @main(%m: memref<4x6xi32>, %n: index, %out_i32: memref<2xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0_i32 = arith.constant 0 : i32
    %c42_i32 = arith.constant 42 : i32
    %c100_i32 = arith.constant 100 : i32
    %sum = affine.for %row = 0 to 4 iter_args(%outer = %c0_i32) -> i32 {
      %partial = affine.for %col = max affine_map<(r) -> (r - 1, 0)>(%row)
          to min affine_map<(r)[n] -> (r + 4, n)>(%row)[%n] step 2 iter_args(%inner = %outer) -> i32 {
        %value = affine.load %m[3 - %row, symbol(%n) - %col] : memref<4x6xi32>
        %term = affine.if affine_set<(r, c)[n] : (r + c - 2 >= 0, (c + n) mod 2 == 0)>(%row, %col)[%n] -> i32 {
          %scaled = arith.muli %value, %c100_i32 : i32
          affine.yield %scaled : i32
        } else {
          affine.yield %value : i32
        }
        %next = arith.addi %inner, %term : i32
        affine.yield %next : i32
      }
      affine.yield %partial : i32
    }
    affine.store %sum, %out_i32[0] : memref<2xi32>
    // expect out_i32[0]: 1893
    affine.for %k = -2 to %n {
      affine.if affine_set<(k) : (k >= 0, 2 - k >= 0)>(%k) {
        %pair = affine.vector_load %m[%k + 1, %k * 2] : memref<4x6xi32>, vector<2xi32>
        affine.vector_store %pair, %m[0, %k * 2] : memref<4x6xi32>, vector<2xi32>
      }
    }
    %never = affine.for %k = %n to 3 iter_args(%kept = %c42_i32) -> i32 {
      affine.yield %c0_i32 : i32
    }
    affine.store %never, %out_i32[1] : memref<2xi32>
    // expect out_i32[1]: 42
    gpu.return
  }
}
