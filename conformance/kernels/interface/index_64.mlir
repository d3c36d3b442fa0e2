// With 64-bit `index`, arithmetic does not wrap at 32 bits, and sizes and buffers of `index` take 8 bytes.
//
// flags: --index-bits 64
// push: i64 2 3 -2
// buffer m i64: 0 5000000000 0 -7 0
// expect m: 0 1009364135430149525 0 -10021590293 0
gpu.module @kernels {
  gpu.func @main(%m: memref<?xi64, strided<[?], offset: ?>>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.global_id x
    %loaded = memref.load %m[%i] : memref<?xi64, strided<[?], offset: ?>>
    %n = arith.index_cast %loaded : i64 to index
    %third = affine.apply affine_map<(n) -> ((n * 4294967296 + 1) floordiv 3)>(%n)
    %bits = index.sizeof
    %sum = index.add %third, %bits
    %result = arith.index_cast %sum : index to i64
    memref.store %result, %m[%i] : memref<?xi64, strided<[?], offset: ?>>
    gpu.return
  }
}
