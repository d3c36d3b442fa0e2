// Each invocation writes its element through a view, and after a barrier reads another's.
//
// classes: addresses latest extended
// address x i32: -1*17
// push: index 68
// buffer y i32: 0*16
// expect x: -1 0..16
// expect y: 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
#address = #spirv.storage_class<PhysicalStorageBuffer>
gpu.module @kernels {
  gpu.func @main(%x: memref<?xi8, #address>, %y: memref<16xi32>)
      kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %i = gpu.thread_id x
    %c4 = arith.constant 4 : index
    %words = memref.view %x[%c4][] : memref<?xi8, #address> to memref<16xi32, #address>
    %own = arith.index_cast %i : index to i32
    memref.store %own, %words[%i] : memref<16xi32, #address>
    gpu.barrier
    %other = affine.load %words[15 - symbol(%i)] : memref<16xi32, #address>
    memref.store %other, %y[%i] : memref<16xi32>
    gpu.return
  }
}
