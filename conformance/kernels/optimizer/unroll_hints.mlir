// A loop gives the same values whether its request is met here, passed on to the driver, or means nothing.
//
// push: index 5
// buffer out i32: 0*4
// expect out: 908 908 301 301
#unroll = #llvm.loop_unroll<disable = false, count = 4 : i32>
#in_part = #llvm.loop_annotation<disableNonforced = true, vectorize = <disable = true>, unroll = #unroll>
gpu.module @kernels {
  func.func private @step(%sum: i32, %i: index) -> i32 {
    %c3 = arith.constant 3 : i32
    %term = arith.index_cast %i : index to i32
    %scaled = arith.muli %sum, %c3 : i32
    %next = arith.addi %scaled, %term : i32
    return %next : i32
  }
  gpu.func @main(%out: memref<4xi32>, %n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %c3 = arith.constant 3 : i32
    %by_three = affine.for %i = 0 to 6 iter_args(%sum = %one) -> i32 {
      %term = arith.index_cast %i : index to i32
      %scaled = arith.muli %sum, %c3 : i32
      %next = arith.addi %scaled, %term : i32
      affine.yield %next : i32
    } {loop_annotation = #in_part}
    %with_a_call = affine.for %i = 0 to 6 iter_args(%sum = %one) -> i32 {
      %next = func.call @step(%sum, %i) : (i32, index) -> i32
      affine.yield %next : i32
    } {llvm.loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
    %never = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %one) -> i32 {
      %next = func.call @step(%sum, %i) : (i32, index) -> i32
      scf.yield %next : i32
    } {spirv.loop_control = #spirv.loop_control<DontUnroll>}
    %plain = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %one) -> i32 {
      %next = func.call @step(%sum, %i) : (i32, index) -> i32
      scf.yield %next : i32
    } {loop_annotation = "another tool's"}
    %all = vector.from_elements %by_three, %with_a_call, %never, %plain : vector<4xi32>
    vector.store %all, %out[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}
