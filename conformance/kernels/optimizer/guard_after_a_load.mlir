// Every invocation loads, some of them past the end of the memref, and only the store is guarded. The guard must stay.
// Both buffers are longer than their memrefs.
//
// buffer x i32: 1..9
// buffer y i32: 0*8
// expect y: 1 2 3 4 5 0 0 0
gpu.module @kernels {
  gpu.func @main(%x: memref<5xi32>, %y: memref<5xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.global_id x
    %c5 = arith.constant 5 : index
    %v = memref.load %x[%id] : memref<5xi32>
    %is_inside = arith.cmpi ult, %id, %c5 : index
    scf.if %is_inside {
      memref.store %v, %y[%id] : memref<5xi32>
    }
    gpu.return
  }
}
