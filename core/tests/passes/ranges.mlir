// A condition, `nsw` and a mask show that nothing is negative, and that the clamp and the second check change nothing.
func.func @signs_and_checks(%x: i32, %y: i32) -> i32 attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant 7 : i32
  %is_natural = arith.cmpi sge, %x, %c0 : i32
  %r = scf.if %is_natural -> i32 {
    %scaled = arith.muli %x, %c7 overflow<nsw> : i32
    %unsigned = arith.remsi %scaled, %c7 : i32
    %clamped = arith.minsi %unsigned, %c7 : i32
    %masked = arith.andi %clamped, %c7 : i32
    %holds = arith.cmpi slt, %masked, %c7 : i32
    %chosen = arith.select %holds, %masked, %y : i32
    scf.yield %chosen : i32
  } else {
    %wraps = arith.muli %x, %x : i32
    %signed = arith.divsi %wraps, %c7 : i32
    scf.yield %signed : i32
  }
  return %r : i32
}

// The id has a bound, so its product fits. The quotient of the unknown argument stays wide.
gpu.func @in_32_bits(%y: memref<1000xi64>, %small: i16, %any: i64) kernel {
  %c1 = arith.constant 1 : i64
  %c48 = arith.constant 48 : i64
  %id = gpu.global_id x upper_bound 1000
  %i = arith.index_cast %id : index to i64
  %start = arith.muli %i, %c48 : i64
  %n = arith.extsi %small : i16 to i64
  %sum = scf.for %j = %n to %start step %c1 iter_args(%s = %any) -> i64 : i64 {
    %row = arith.floordivsi %j, %c48 : i64
    %wide = arith.divsi %s, %row : i64
    scf.yield %wide : i64
  }
  memref.store %sum, %y[%id] : memref<1000xi64>
  gpu.return
}

// The columns of the read are in bounds and its rows may not be. The mask is full.
gpu.func @bounds(%x: memref<?x66xf32>, %i: index, %pad: f32) kernel attributes {known_block_size = array<i32: 63, 1, 1>} {
  %j = gpu.thread_id x
  %v = vector.transfer_read %x[%i, %j], %pad : memref<?x66xf32>, vector<2x4xf32>
  %c66 = arith.constant 66 : index
  %left = arith.subi %c66, %j : index
  %mask = vector.create_mask %left, %left : vector<2x4xi1>
  %c1 = arith.constant 1 : index
  %next = arith.addi %j, %c1 : index
  vector.transfer_write %v, %x[%i, %next], %mask : vector<2x4xf32>, memref<?x66xf32>
  gpu.return
}

// The load says nothing about the id, so the guard stays.
gpu.func @reads_past_the_end(%x: memref<100xf32>, %y: memref<100xf32>) kernel {
  %id = gpu.global_id x
  %c100 = arith.constant 100 : index
  %v = memref.load %x[%id] : memref<100xf32>
  %is_inside = arith.cmpi ult, %id, %c100 : index
  scf.if %is_inside {
    memref.store %v, %y[%id] : memref<100xf32>
  }
  gpu.return
}
