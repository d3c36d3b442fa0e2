// The trips read neighbours, and exchange what they carry.
gpu.func @in_full(%x: memref<?x2xf32>, %i: index, %a: f32, %b: f32) kernel {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %p, %q = scf.for %j = %c0 to %c2 step %c1 iter_args(%s = %a, %t = %b) -> (f32, f32) {
    %v = memref.load %x[%i, %j] : memref<?x2xf32>
    %u = arith.addf %t, %v : f32
    scf.yield %u, %s : f32, f32
  }
  %r = arith.subf %p, %q : f32
  memref.store %r, %x[%i, %c0] : memref<?x2xf32>
  gpu.return
}

// Two trips fill a word.
gpu.func @in_part(%y: memref<100xi16>, %v: i16) kernel {
  affine.for %j = 2 to 100 {
    affine.store %v, %y[%j] : memref<100xi16>
  }
  gpu.return
}

// Nothing could be merged along a column, and a copy of an assertion would be another one.
gpu.func @unchanged(%y: memref<4x4xf32>, %i: index, %v: f32, %holds: i1) kernel {
  affine.for %j = 0 to 4 {
    memref.store %v, %y[%j, %i] : memref<4x4xf32>
  }
  affine.for %j = 0 to 4 {
    cf.assert %holds, "fails"
    memref.store %v, %y[%i, %j] : memref<4x4xf32>
  }
  gpu.return
}

// Three is the most copies that divide the trips. The second loop could be merged, but asks to stay.
gpu.func @on_request(%y: memref<4xf32>, %v: f32) kernel {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = affine.for %j = 0 to 9 iter_args(%s = %v) -> f32 {
    %t = arith.mulf %s, %s : f32
    affine.yield %t : f32
  } {llvm.loop_annotation = #llvm.loop_annotation<unroll = <count = 4 : i32>>}
  scf.for %j = %c0 to %c4 step %c1 {
    memref.store %r, %y[%j] : memref<4xf32>
  } {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
  gpu.return
}
