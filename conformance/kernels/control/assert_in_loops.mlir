// A failed invocation leaves its loops, even one that waits for a load, but still reaches each barrier.
//
// case: search
// flags: --entry search
// buffer next i32: 2 900000000 3 7
// buffer visits i32: 0*2
// buffer report i32: 0
// expect visits: 3 1
// expect report: 1
// case: rounds
// flags: --entry rounds
// buffer limit i32: 9 1 9 9
// buffer total i32: 0*4
// buffer report i32: 0
// expect total: 3 1 6 6
// expect report: 1
// case: doubtful
// flags: --entry doubtful
// error: has failed an assertion may not reach this barrier
gpu.module @kernels {
  func.func private @check(%value: i32, %limit: i32) {
    %holds = arith.cmpi ult, %value, %limit : i32
    cf.assert %holds, "past the limit"
    return
  }

  gpu.func @search(%next: memref<4xi32>, %visits: memref<2xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    %one = arith.constant 1 : i32
    %end = arith.constant 7 : i32
    %limit = arith.constant 4 : i32
    scf.while (%at = %t) : (index) -> i32 {
      %old = memref.generic_atomic_rmw %visits[%t] : memref<2xi32> {
      ^bb0(%count: i32):
        %more = arith.addi %count, %one : i32
        memref.atomic_yield %more : i32
      }
      %link = memref.load %next[%at] : memref<4xi32>
      %goes_on = arith.cmpi ne, %link, %end : i32
      scf.condition(%goes_on) %link : i32
    } do {
    ^bb0(%link: i32):
      func.call @check(%link, %limit) : (i32, i32) -> ()
      %at = arith.index_cast %link : i32 to index
      scf.yield %at : index
    }
    gpu.return
  }

  // In each of three rounds, an invocation writes the round's number and adds its neighbour's to its total.
  gpu.func @rounds(%limits: memref<4xi32>, %totals: memref<4xi32>)
      workgroup(%posted: memref<4xi32, #gpu.address_space<workgroup>>) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    %t = gpu.thread_id x
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %neighbour = arith.xori %t, %c1 : index
    %limit = memref.load %limits[%t] : memref<4xi32>
    scf.for %i = %c1 to %c4 step %c1 {
      %round = arith.index_cast %i : index to i32
      memref.store %round, %posted[%t] : memref<4xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %seen = memref.load %posted[%neighbour] : memref<4xi32, #gpu.address_space<workgroup>>
      %old = memref.atomic_rmw addi %seen, %totals[%t] : (i32, memref<4xi32>) -> i32
      func.call @check(%round, %limit) : (i32, i32) -> ()
      gpu.barrier
    }
    gpu.return
  }

  gpu.func @doubtful(%counts: memref<4xi32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %own = memref.load %counts[%t] : memref<4xi32>
    func.call @check(%own, %one) : (i32, i32) -> ()
    %count = memref.load %counts[%c0] : memref<4xi32>
    scf.for %i = %zero to %count step %one : i32 {
      gpu.barrier
    }
    gpu.return
  }
}
