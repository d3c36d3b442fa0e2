// What leaves a loop must not change any value: with or without a trip, past barriers, and where arguments overlap.
//
// case: no-trip
// push: index 0, index 100000000
// buffer x i32: 1 2 3 4
// buffer y i32: 10 20 30 40
// expect x: 1 2 3 4
// expect y: 10 20 30 40
//
// case: apart
// push: index 3, index 1
// buffer x i32: 1 2 3 4
// buffer y i32: 10 20 30 40
// expect x: 2 1 3 4
// expect y: 10 26 30 320
//
// case: overlapping
// push: index 3, index 1
// buffer x i32 at 0,1: 1 2 3 4
// expect x: 16 1 3 32
gpu.module @kernels {
  gpu.func @main(%x: memref<4xi32>, %y: memref<4xi32>, %n: index, %at: index)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %id = gpu.thread_id x
    %is_first = arith.cmpi eq, %id, %c0 : index
    scf.if %is_first {
      scf.for %i = %c0 to %n step %c1 {
        %term = memref.load %x[%at] : memref<4xi32>
        %old = memref.load %y[%at] : memref<4xi32>
        %new = arith.addi %old, %term : i32
        memref.store %new, %y[%at] : memref<4xi32>
      }
      scf.for %i = %c0 to %n step %c1 {
        %last = arith.muli %at, %c3 : index
        %old = memref.load %y[%last] : memref<4xi32>
        %new = arith.addi %old, %old : i32
        memref.store %new, %y[%last] : memref<4xi32>
      }
    }
    // The two invocations exchange their elements in each trip.
    %other = arith.xori %id, %c1 : index
    scf.for %i = %c0 to %n step %c1 {
      gpu.barrier
      %theirs = memref.load %x[%other] : memref<4xi32>
      gpu.barrier
      memref.store %theirs, %x[%id] : memref<4xi32>
    }
    gpu.return
  }
}
