// Fibonacci numbers in vectors: one variable takes over another's value, and invocations leave the loop at different
// times. Mesa 22 goes on moving the value for those that have left.
//
// buffer turns i32: 1 0 2 3 1 5
// buffer counted i32: 0*6
// buffer tested i32: 0*6
// expect counted: 22 11 33 55 22 143
// expect tested: 22 11 33 55 22 143
gpu.module @kernels {
  gpu.func @main(%turns: memref<6xi32>, %counted: memref<6xi32>, %tested: memref<6xi32>)
      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %first = arith.constant dense<[1, 10]> : vector<2xi32>
    %second = arith.constant dense<[2, 20]> : vector<2xi32>
    %i = gpu.thread_id x
    %n = memref.load %turns[%i] : memref<6xi32>
    %by_for:2 = scf.for %k = %zero to %n step %one iter_args(%a = %first, %b = %second)
        -> (vector<2xi32>, vector<2xi32>) : i32 {
      %sum = arith.addi %a, %b : vector<2xi32>
      scf.yield %b, %sum : vector<2xi32>, vector<2xi32>
    }
    %by_for_sum = vector.reduction <add>, %by_for#0 : vector<2xi32> into i32
    memref.store %by_for_sum, %counted[%i] : memref<6xi32>
    %by_while:3 = scf.while (%k = %zero, %a = %first, %b = %second)
        : (i32, vector<2xi32>, vector<2xi32>) -> (i32, vector<2xi32>, vector<2xi32>) {
      %again = arith.cmpi slt, %k, %n : i32
      scf.condition(%again) %k, %a, %b : i32, vector<2xi32>, vector<2xi32>
    } do {
    ^bb0(%k: i32, %a: vector<2xi32>, %b: vector<2xi32>):
      %next = arith.addi %k, %one : i32
      %sum = arith.addi %a, %b : vector<2xi32>
      scf.yield %next, %b, %sum : i32, vector<2xi32>, vector<2xi32>
    }
    %by_while_sum = vector.reduction <add>, %by_while#1 : vector<2xi32> into i32
    memref.store %by_while_sum, %tested[%i] : memref<6xi32>
    gpu.return
  }
}
