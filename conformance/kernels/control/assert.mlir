// An invocation that fails an assertion reports it and accesses nothing more. The others go on.
//
// case: holds
// buffer ids i32: 3 2 1 0
// buffer table i16: 10..14
// buffer out i16: -1*4
// buffer report i32: 0
// expect out: 13 12 11 10
// case: first
// buffer ids i32: 3 -1000000000 1 0
// buffer table i16: 10..14
// buffer out i16: -1*4
// buffer report i32: 0
// expect out: 13 -1 11 10
// expect report: 1
// case: second
// buffer ids i32: 3 2 1 1000000000
// buffer table i16: 10..14
// buffer out i16: -1*4
// buffer report i32: 0
// expect out: 13 12 11 -1
// expect report: 2
// case: dropped
// flags: --asserts drop
// buffer ids i32: 3 2 1 0
// buffer table i16: 10..14
// buffer out i16: -1*4
// expect out: 13 12 11 10
gpu.module @kernels {
  gpu.func @main(%ids: memref<4xi32>, %table: memref<4xi16>, %out: memref<4xi16>) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    %t = gpu.thread_id x
    %true = arith.constant true
    cf.assert %true, "folds, and takes no number"
    %id = memref.load %ids[%t] : memref<4xi32>
    %row = arith.index_cast %id : i32 to index
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %is_natural = arith.cmpi sge, %row, %c0 : index
    cf.assert %is_natural, "a negative row"
    %is_inside = arith.cmpi ult, %row, %c4 : index
    cf.assert %is_inside, "no such row"
    %value = memref.load %table[%row] : memref<4xi16>
    memref.store %value, %out[%t] : memref<4xi16>
    gpu.return
  }
}
