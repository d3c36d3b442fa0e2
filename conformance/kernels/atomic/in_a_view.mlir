// An atomic needs to know that its view is aligned.
//
// case: unknown
// flags: --entry unknown
// error: memref.assume_alignment
// case: promised
// flags: --entry promised
// push: index 4
// buffer bytes i8: 0*8
// expect bytes[4]: 4
gpu.module @kernels {
  gpu.func @unknown(%bytes: memref<8xi8>, %shift: index) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %view = memref.view %bytes[%shift][] : memref<8xi8> to memref<i32>
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %view[] : (i32, memref<i32>) -> i32
    gpu.return
  }

  gpu.func @promised(%bytes: memref<8xi8>, %shift: index) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %view = memref.view %bytes[%shift][] : memref<8xi8> to memref<i32>
    %one = arith.constant 1 : i32
    %aligned = memref.assume_alignment %view, 4 : memref<i32>
    %old = memref.atomic_rmw addi %one, %aligned[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}
