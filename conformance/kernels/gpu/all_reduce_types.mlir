// Reductions of emulated types, over a workgroup of two dimensions, inside a loop.
//
// buffer bytes i8: 100 -128 7 90 -3 55 127 1 -77 20 30 40
// buffer longs i64: 0*24
// buffer halves f16: 1 2 nan -3 0.5 8 7 -6 4 4 0 1
// buffer flags i1: 0*12
// buffer peaks i8: 0*12
// expect longs: 262000001834*12 8053551485376379336*12
// expect halves: -6*12
// expect flags: 1*12
// expect peaks: 110*12
gpu.module @kernels {
  gpu.func @main(%bytes: memref<12xi8>, %longs: memref<2x12xi64>, %halves: memref<12xf16>, %flags: memref<12xi1>,
                 %peaks: memref<12xi8>)
      kernel attributes {known_block_size = array<i32: 4, 3, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c1000000007_i64 = arith.constant 1000000007 : i64
    %c7_i8 = arith.constant 7 : i8
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %i = affine.linearize_index [%y, %x] by (3, 4) : index
    %byte = memref.load %bytes[%i] : memref<12xi8>
    %doubled = arith.addi %byte, %byte : i8
    %greatest = gpu.all_reduce maxsi %doubled uniform {} : (i8) -> i8
    memref.store %greatest, %peaks[%i] : memref<12xi8>
    %long = arith.extsi %byte : i8 to i64
    %last = scf.for %round = %c0 to %c2 step %c1 iter_args(%term = %long) -> i64 {
      %scaled = arith.muli %term, %c1000000007_i64 : i64
      %sum = gpu.all_reduce add %scaled uniform {} : (i64) -> i64
      memref.store %sum, %longs[%round, %i] : memref<2x12xi64>
      scf.yield %sum : i64
    }
    %half = memref.load %halves[%i] : memref<12xf16>
    %least = gpu.all_reduce minnumf %half uniform {} : (f16) -> f16
    memref.store %least, %halves[%i] : memref<12xf16>
    %is_seven = arith.cmpi eq, %byte, %c7_i8 : i8
    %any = gpu.all_reduce or %is_seven uniform {} : (i1) -> i1
    memref.store %any, %flags[%i] : memref<12xi1>
    gpu.return
  }
}
