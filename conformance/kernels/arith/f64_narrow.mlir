// A narrowed f64 is rounded to nearest even when it is loaded, and keeps its 8 bytes in memory.
//
// classes: bare storage arithmetic
// flags: --f64 narrow
// buffer x i64: 0x0000000000000000 0x8000000000000000 0x3ff0000000000000 0x3fb999999999999a 0xbfd5555555555555 0x3ff0000010000000 0x3ff0000010000001 0x3ff0000030000000 0x3ffffffff8000000 0x47efffffe54daff8 0x47effffff0000000 0x7e37e43c8800759c 0xfff0000000000000 0x3810000000000000 0x3808000000000000 0x36a0000000000000 0x3690000000000000 0x3690000000000001 0x36a8000000000000 0x3680000000000000 0x0000000000000001 0x380fffffff800000 0x7ff0000000000001
// buffer single i32: 0*23
// buffer double i64: 0*23
// buffer computed f64: 0*2
// push: f64 2.5
// expect single: 0x00000000 0x80000000 0x3f800000 0x3dcccccd 0xbeaaaaab 0x3f800000 0x3f800001 0x3f800002
// expect +: 0x40000000 0x7f7fffff 0x7f800000 0x7f800000 0xff800000 0x00800000 0x00600000 0x00000001
// expect +: 0x00000000 0x00000001 0x00000002 0x00000000 0x00000000 0x00800000 0x7fc00000
// expect double: 0x0000000000000000 0x8000000000000000 0x3ff0000000000000 0x3fb99999a0000000 0xbfd5555560000000
// expect +: 0x3ff0000000000000 0x3ff0000020000000 0x3ff0000040000000 0x4000000000000000 0x47efffffe0000000
// expect +: 0x7ff0000000000000 0x7ff0000000000000 0xfff0000000000000 0x3810000000000000 0x3808000000000000
// expect +: 0x36a0000000000000 0x0000000000000000 0x36a0000000000000 0x36b0000000000000 0x0000000000000000
// expect +: 0x0000000000000000 0x3810000000000000 0x7ff8000000000000
// expect computed: 6.25 5
gpu.module @kernels {
  gpu.func @main(%x: memref<23xf64>, %single: memref<23xf32>, %double: memref<23xi64>, %computed: memref<2xf64>, %scalar: f64)
      kernel attributes {known_block_size = array<i32: 23, 1, 1>} {
    %t = gpu.thread_id x
    %value = memref.load %x[%t] : memref<23xf64>
    %narrow = arith.truncf %value : f64 to f32
    memref.store %narrow, %single[%t] : memref<23xf32>
    %bits = arith.bitcast %value : f64 to i64
    memref.store %bits, %double[%t] : memref<23xi64>
    %c0 = arith.constant 0 : index
    %is_first = arith.cmpi eq, %t, %c0 : index
    scf.if %is_first {
      %both = vector.broadcast %scalar : f64 to vector<2xf64>
      %factors = arith.constant dense<[2.5, 2.0]> : vector<2xf64>
      %products = arith.mulf %both, %factors : vector<2xf64>
      vector.store %products, %computed[%c0] : memref<2xf64>, vector<2xf64>
    }
    gpu.return
  }
}
