// A number that was extended to 64 bits, compared with a constant on either side. Mesa 22 gets that wrong if asked.
//
// buffer x i32: -2147483648 -4 -3 0 5 2147483647
// buffer below i1: 1*6
// buffer above i1: 1*6
// expect below: 1 1 0 0 0 0
// expect above: 0 0 0 1 1 1
gpu.module @kernels {
  gpu.func @main(%x: memref<6xi32>, %below: memref<6xi1>, %above: memref<6xi1>)
      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %bound = arith.constant -3 : i64
    %i = gpu.global_id x
    %word = memref.load %x[%i] : memref<6xi32>
    %wide = arith.extsi %word : i32 to i64
    %is_below = arith.cmpi slt, %wide, %bound : i64
    %is_above = arith.cmpi slt, %bound, %wide : i64
    memref.store %is_below, %below[%i] : memref<6xi1>
    memref.store %is_above, %above[%i] : memref<6xi1>
    gpu.return
  }
}
