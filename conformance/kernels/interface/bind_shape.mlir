// Bound sizes leave the push constants, which close up.
gpu.module @kernels {
  gpu.func @main(%m: memref<?x?xi32>, %sums: memref<?xi32>, %scale: i32) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %row = gpu.global_id x
    %rows = memref.dim %m, %c0 : memref<?x?xi32>
    %columns = memref.dim %m, %c1 : memref<?x?xi32>
    %inside = arith.cmpi slt, %row, %rows : index
    scf.if %inside {
      %sum = scf.for %column = %c0 to %columns step %c1 iter_args(%partial = %zero) -> i32 {
        %value = memref.load %m[%row, %column] : memref<?x?xi32>
        %next = arith.addi %partial, %value : i32
        scf.yield %next : i32
      }
      %scaled = arith.muli %sum, %scale : i32
      memref.store %scaled, %sums[%row] : memref<?xi32>
    }
    gpu.return
  }
}

// buffer m i32: 1..9
// buffer sums i32: 0*4
// expect sums: 60 150

// case: dynamic
// push: index 2 3 4, i32 10

// case: columns
// flags: --bind 0=?x3
// push: index 2 4, i32 10

// case: rows
// flags: --bind 0=2x? --bind 1=4
// push: index 3, i32 10

// case: workgroup-size
// flags: --bind 0=2x3 --workgroup-size 1,1,1
// groups: 3
// push: index 4, i32 10
