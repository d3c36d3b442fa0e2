// Narrow and wide elements, and atomics, work at an address as they do in a bound buffer.
//
// classes: addresses latest extended
// address bytes i8: 120..128
// address halves f16: 0..8
// address longs i64: 4294967295*8
// address total i32: 1 0
// address most f32: 2.5
// expect bytes: -16 -14 -12 -10 -8 -6 -4 -2
// expect halves: 0 1 4 9 16 25 36 49
// expect longs: 4294967295..4294967303
// expect total: 29
// expect most: 7
#address = #spirv.storage_class<PhysicalStorageBuffer>
gpu.module @kernels {
  gpu.func @main(%bytes: memref<8xi8, #address>, %halves: memref<8xf16, #address>, %longs: memref<8xi64, #address>,
                 %total: memref<2xi32, #address>, %most: memref<f32, #address>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %byte = memref.load %bytes[%i] : memref<8xi8, #address>
    %twice = arith.addi %byte, %byte : i8
    memref.store %twice, %bytes[%i] : memref<8xi8, #address>
    %half = memref.load %halves[%i] : memref<8xf16, #address>
    %square = arith.mulf %half, %half : f16
    memref.store %square, %halves[%i] : memref<8xf16, #address>
    %long = memref.load %longs[%i] : memref<8xi64, #address>
    %wide = arith.index_cast %i : index to i64
    %sum = arith.addi %long, %wide : i64
    memref.store %sum, %longs[%i] : memref<8xi64, #address>
    %word = arith.index_cast %i : index to i32
    %a = memref.atomic_rmw addi %word, %total[%c0] : (i32, memref<2xi32, #address>) -> i32
    %real = arith.extf %half : f16 to f32
    %b = memref.atomic_rmw maximumf %real, %most[] : (f32, memref<f32, #address>) -> f32
    gpu.return
  }
}
