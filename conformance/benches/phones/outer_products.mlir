// A tile of 4 by 4 of a product whose left factor is stored transposed.
gpu.module @kernels {
  gpu.func @main(%a: memref<128x16xf32>, %b: memref<128x256xf32>, %c: memref<16x256xf32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %x = gpu.thread_id x
    %y = gpu.block_id x
    %column = affine.apply affine_map<(x) -> (x * 4)>(%x)
    %row = affine.apply affine_map<(y) -> (y * 4)>(%y)
    %zero = arith.constant dense<0.0> : vector<4x4xf32>
    %tile = affine.for %k = 0 to 128 iter_args(%sum = %zero) -> vector<4x4xf32> {
      %left = vector.load %a[%k, %row] : memref<128x16xf32>, vector<4xf32>
      %right = vector.load %b[%k, %column] : memref<128x256xf32>, vector<4xf32>
      %next = vector.outerproduct %left, %right, %sum : vector<4xf32>, vector<4xf32>
      affine.yield %next : vector<4x4xf32>
    }
    vector.store %tile, %c[%row, %column] : memref<16x256xf32>, vector<4x4xf32>
    gpu.return
  }
}
