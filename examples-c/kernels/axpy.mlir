// total += factor * step, over a length that is given at dispatch.
gpu.module @blas {
  gpu.func @axpy(%factor: f32, %step: memref<?xf32>, %total: memref<?xf32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %first = arith.constant 0 : index
    %length = memref.dim %total, %first : memref<?xf32>
    %id = gpu.global_id x
    %in_range = arith.cmpi ult, %id, %length : index
    scf.if %in_range {
      %change = memref.load %step[%id] : memref<?xf32>
      %before = memref.load %total[%id] : memref<?xf32>
      %after = math.fma %factor, %change, %before : f32
      memref.store %after, %total[%id] : memref<?xf32>
    }
    gpu.return
  }
}
