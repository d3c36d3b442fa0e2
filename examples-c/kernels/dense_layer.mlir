// A quantised layer: 4-bit weights times 8-bit inputs, scaled by a 32-bit multiplier in 64 bits, clamped to a byte.
gpu.module @layers {
  gpu.func @dense_layer(%weights: memref<?x?xi4>, %inputs: memref<?xi8>, %outputs: memref<?xi8>, %multiplier: i32)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rows = memref.dim %weights, %c0 : memref<?x?xi4>
    %columns = memref.dim %weights, %c1 : memref<?x?xi4>
    %row = gpu.global_id x
    %in_range = arith.cmpi ult, %row, %rows : index
    scf.if %in_range {
      %zero = arith.constant 0 : i32
      %dot = scf.for %column = %c0 to %columns step %c1 iter_args(%sum = %zero) -> i32 {
        %weight = memref.load %weights[%row, %column] : memref<?x?xi4>
        %input = memref.load %inputs[%column] : memref<?xi8>
        %left = arith.extsi %weight : i4 to i32
        %right = arith.extsi %input : i8 to i32
        %term = arith.muli %left, %right : i32
        %next = arith.addi %sum, %term : i32
        scf.yield %next : i32
      }
      %shift = arith.constant 35 : i64
      %least = arith.constant -128 : i64
      %most = arith.constant 127 : i64
      %wide = arith.extsi %dot : i32 to i64
      %scale = arith.extsi %multiplier : i32 to i64
      %product = arith.muli %wide, %scale : i64
      %scaled = arith.shrsi %product, %shift : i64
      %raised = arith.maxsi %scaled, %least : i64
      %clamped = arith.minsi %raised, %most : i64
      %output = arith.trunci %clamped : i64 to i8
      memref.store %output, %outputs[%row] : memref<?xi8>
    }
    gpu.return
  }
}
