// Each iteration of a mapped loop runs once, however many blocks and threads there are.
//
// buffer m i32: 0..15
// case: threads
// flags: --entry threads
// expect m: 1..16
// case: one_block
// flags: --entry blocks_and_threads
// expect m: 1..16
// case: two_blocks
// flags: --entry blocks_and_threads
// groups: 2 1 1
// expect m: 1..16
// case: spare_blocks
// flags: --entry blocks_and_threads
// groups: 7 2 2
// expect m: 1..16
// case: linear
// flags: --entry linear
// expect m: 1..16
// case: same_axis
// flags: --entry same_axis
// expect m: 1..16
// case: steps
// flags: --entry steps
// groups: 2 1 1
// expect m: 0..5 5 7 7 9 9 10 12 12 14 14
// case: in_turn
// flags: --entry in_turn
// expect m: 1 2 3 4 5 5 4 3 2 1 10..15
// case: twice
// flags: --entry twice
// error: cannot wait for one another in between
// case: with_results
// flags: --entry with_results
// error: has results
// case: with_barrier
// flags: --entry with_barrier
// error: keep barriers out of its body
gpu.module @kernels {
  func.func private @increment(%m: memref<3x5xi32>, %row: index, %column: index) {
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %m[%row, %column] : (i32, memref<3x5xi32>) -> i32
    return
  }

  gpu.func @threads(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 4, 2, 2>} {
    scf.forall (%i, %j) in (3, 5) {
      func.call @increment(%m, %i, %j) : (memref<3x5xi32>, index, index) -> ()
    } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
    gpu.return
  }

  gpu.func @blocks_and_threads(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 4, 2, 1>} {
    scf.forall (%i) in (3) {
      scf.forall (%j) in (5) {
        func.call @increment(%m, %i, %j) : (memref<3x5xi32>, index, index) -> ()
      } {mapping = [#gpu.thread<x>]}
    } {mapping = [#gpu.block<x>]}
    gpu.return
  }

  gpu.func @linear(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 4, 2, 1>} {
    scf.forall (%i, %j) in (3, 5) {
      func.call @increment(%m, %i, %j) : (memref<3x5xi32>, index, index) -> ()
    } {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
    gpu.return
  }

  gpu.func @same_axis(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 4, 2, 1>} {
    scf.forall (%i) in (3) {
      scf.forall (%j) in (5) {
        func.call @increment(%m, %i, %j) : (memref<3x5xi32>, index, index) -> ()
      } {mapping = [#gpu.thread<x>]}
    } {mapping = [#gpu.thread<x>]}
    gpu.return
  }

  gpu.func @steps(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c5 = arith.constant 5 : index
    scf.parallel (%i, %j) = (%c1, %c1) to (%c3, %c5) step (%c1, %c2) {
      func.call @increment(%m, %i, %j) : (memref<3x5xi32>, index, index) -> ()
      scf.reduce
    } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>,
                  #gpu.loop_dim_map<processor = sequential, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
    gpu.return
  }

  gpu.func @in_turn(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.forall (%j) in (5) {
      func.call @increment(%m, %c0, %j) : (memref<3x5xi32>, index, index) -> ()
    } {mapping = [#gpu.thread<x>]}
    scf.forall (%j) in (5) {
      %mirrored = affine.apply affine_map<(j) -> (4 - j)>(%j)
      %value = memref.load %m[%c0, %mirrored] : memref<3x5xi32>
      memref.store %value, %m[%c1, %j] : memref<3x5xi32>
    } {mapping = [#gpu.thread<x>]}
    gpu.return
  }

  gpu.func @twice(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 4, 2, 1>} {
    scf.forall (%i) in (3) {
      func.call @increment(%m, %i, %i) : (memref<3x5xi32>, index, index) -> ()
    } {mapping = [#gpu.block<x>]}
    scf.forall (%i) in (3) {
      func.call @increment(%m, %i, %i) : (memref<3x5xi32>, index, index) -> ()
    } {mapping = [#gpu.block<x>]}
    gpu.return
  }

  gpu.func @with_results(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 4, 2, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %sum = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%c0) -> index {
      scf.reduce(%i : index) {
      ^bb0(%x: index, %y: index):
        %z = arith.addi %x, %y : index
        scf.reduce.return %z : index
      }
    } {mapping = [#gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
    gpu.return
  }

  gpu.func @with_barrier(%m: memref<3x5xi32>) kernel attributes {known_block_size = array<i32: 4, 2, 1>} {
    scf.forall (%i) in (3) {
      gpu.barrier
    } {mapping = [#gpu.thread<x>]}
    gpu.return
  }
}
