// Reductions count only the lanes that take part, or are refused where they would need a barrier.
//
// case: stated
// classes: full-8 extended-8
// buffer m i32: -1*24
// expect m: -1*3 25*5 -1*3 3 22*4 -1*3 15 10 15 10 15
// case: promised
// classes: full extended
// flags: --subgroup-size 8
// buffer m i32: -1*24
// expect m: -1*3 25*5 -1*3 3 22*4 -1*3 15 10 15 10 15
// case: unknown
// classes: full
// error: promise wide enough subgroups
// case: lacking
// classes: bare
// error: some invocations may not reach its barriers
gpu.module @kernels {
  gpu.func @main(%m: memref<3x8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %t = gpu.thread_id x
    %x = arith.index_cast %t : index to i32
    %takes_part = arith.cmpi uge, %t, %c3 : index
    scf.if %takes_part {
      %long = arith.extsi %x : i32 to i64
      %long_sum = gpu.subgroup_reduce add %long : (i64) -> i64
      %sum = arith.trunci %long_sum : i64 to i32
      %fours = gpu.subgroup_reduce add %x cluster(size = 4) : (i32) -> i32
      %strided = gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (i32) -> i32
      memref.store %sum, %m[%c0, %t] : memref<3x8xi32>
      memref.store %fours, %m[%c1, %t] : memref<3x8xi32>
      memref.store %strided, %m[%c2, %t] : memref<3x8xi32>
    }
    gpu.return
  }
}
