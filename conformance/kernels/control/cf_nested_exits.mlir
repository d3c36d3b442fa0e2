// A search of a grid that leaves both loops at once, skips to the next row, or returns from the inner loop.
//
// buffer grid i32: 5 8 -1 9 2 7 4 6 3 11 0 12
// buffer wanted i32: 5 9 4 11 12 0
// buffer found index: 99*6
// expect found: 0 -1 6 9 99 10
gpu.module @kernels {
  gpu.func @main(%grid: memref<3x4xi32>, %wanted: memref<6xi32>, %found: memref<6xindex>)
      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %c-1 = arith.constant -1 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c0_i32 = arith.constant 0 : i32
    %c12_i32 = arith.constant 12 : i32
    %i = gpu.thread_id x
    %key = memref.load %wanted[%i] : memref<6xi32>
    cf.br ^row(%c0 : index)
  ^row(%r: index):
    %rows_left = arith.cmpi slt, %r, %c3 : index
    cf.cond_br %rows_left, ^column(%c0 : index), ^done(%c-1 : index)
  ^column(%c: index):
    %value = memref.load %grid[%r, %c] : memref<3x4xi32>
    %hit = arith.cmpi eq, %value, %key : i32
    cf.cond_br %hit, ^hit, ^miss
  ^miss:
    %skip = arith.cmpi slt, %value, %c0_i32 : i32
    cf.cond_br %skip, ^next_row, ^check_end
  ^check_end:
    %end = arith.cmpi eq, %value, %c0_i32 : i32
    cf.cond_br %end, ^maybe_quit, ^next_column
  ^maybe_quit:
    %quit = arith.cmpi eq, %key, %c12_i32 : i32
    cf.cond_br %quit, ^quit, ^next_column
  ^quit:
    gpu.return
  ^next_column:
    %right = arith.addi %c, %c1 : index
    %columns_left = arith.cmpi slt, %right, %c4 : index
    cf.cond_br %columns_left, ^column(%right : index), ^next_row
  ^next_row:
    %down = arith.addi %r, %c1 : index
    cf.br ^row(%down : index)
  ^hit:
    %place = affine.linearize_index [%r, %c] by (3, 4) : index
    cf.br ^done(%place : index)
  ^done(%answer: index):
    memref.store %answer, %found[%i] : memref<6xindex>
    gpu.return
  }
}
