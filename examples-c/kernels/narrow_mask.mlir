// Clears each flag whose score is below a threshold, and zeroes the scores that are no longer flagged.
gpu.module @masks {
  gpu.func @narrow_mask(%flags: memref<?xi1>, %scores: memref<?xf32>, %threshold: f32)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %first = arith.constant 0 : index
    %count = memref.dim %flags, %first : memref<?xi1>
    %id = gpu.global_id x
    %in_range = arith.cmpi ult, %id, %count : index
    scf.if %in_range {
      %flagged = memref.load %flags[%id] : memref<?xi1>
      %score = memref.load %scores[%id] : memref<?xf32>
      %passes = arith.cmpf oge, %score, %threshold : f32
      %stays = arith.andi %flagged, %passes : i1
      %weight = arith.uitofp %stays : i1 to f32
      %masked = arith.mulf %score, %weight : f32
      memref.store %stays, %flags[%id] : memref<?xi1>
      memref.store %masked, %scores[%id] : memref<?xf32>
    }
    gpu.return
  }
}
