// A vector of many words goes through a loop, a branch and a call as one value.
//
// push: index 5
// buffer v_in i64: 1 -1 -9223372036854775808 9223372036854775807 6502237858663035015 -4348921301477660175
// buffer out_i64 i64 at 2: 7*6
gpu.module @kernels {
  func.func @twist(%v: vector<3x2xi64>, %by: i64) -> vector<3x2xi64> {
    %all = vector.broadcast %by : i64 to vector<3x2xi64>
    %product = arith.muli %v, %all : vector<3x2xi64>
    return %product : vector<3x2xi64>
  }

  gpu.func @main(%v_in: memref<6xi64>, %n: index, %out_i64: memref<6xi64>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c-3000000019_i64 = arith.constant -3000000019 : i64
    %v_flat = affine.vector_load %v_in[0] : memref<6xi64>, vector<6xi64>
    %v = vector.shape_cast %v_flat : vector<6xi64> to vector<3x2xi64>
    %result = scf.for %k = %c0 to %n step %c1 iter_args(%carried = %v) -> vector<3x2xi64> {
      %odd = arith.index_cast %k : index to i1
      %next = scf.if %odd -> vector<3x2xi64> {
        %twisted = func.call @twist(%carried, %c-3000000019_i64) : (vector<3x2xi64>, i64) -> vector<3x2xi64>
        scf.yield %twisted : vector<3x2xi64>
      } else {
        %sum = arith.addi %carried, %v : vector<3x2xi64>
        scf.yield %sum : vector<3x2xi64>
      }
      scf.yield %next : vector<3x2xi64>
    }
    %result_flat = vector.shape_cast %result : vector<3x2xi64> to vector<6xi64>
    affine.vector_store %result_flat, %out_i64[0] : memref<6xi64>, vector<6xi64>
    // expect out_i64[0]: -446743848709550912 446743848709550912 0 446743848709550912 1471140467386300736
    // expect +: 6040703704890491072
    gpu.return
  }
}
