// Like vkCmdFillBuffer, but for a range that starts and ends at any byte.
gpu.module @driver {
  gpu.func @fill_bytes(%bytes: memref<?xi8>, %start: index, %count: index, %value: i8)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %id = gpu.global_id x
    %in_range = arith.cmpi ult, %id, %count : index
    scf.if %in_range {
      %at = arith.addi %start, %id : index
      memref.store %value, %bytes[%at] : memref<?xi8>
    }
    gpu.return
  }
}
