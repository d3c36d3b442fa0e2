// classes: bare modern
// error: needs PhysicalStorageBufferAddresses
gpu.module @kernels {
  gpu.func @main(%x: memref<4xf32, #spirv.storage_class<PhysicalStorageBuffer>>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}
