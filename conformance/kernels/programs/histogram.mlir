// Counts the high nibbles of bytes in workgroup memory, then adds each workgroup's counts to 16-bit bins.
//
// groups: 3
// buffer pixels i8: 40 -45 -28 85 -57 66 -86 33 -53 123 -64 19 -125 -34 121 -35 -22 -41 73 -48 2 59 62 15 -31 -51 -44
// buffer +: -95 91 -112 65 64 67 34 53 27 -65 47 -103 11 126 -125 60 -75 -118 -94 -116 -74
// buffer bins i16: 0*16
// expect bins: 3 2 4 4 5 2 0 3 4 2 3 3 4 6 3 0
gpu.module @kernels {
  gpu.func @main(%pixels: memref<48xi8>, %bins: memref<16xi16>)
      workgroup(%local: memref<16xi32, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c4_i8 = arith.constant 4 : i8
    %i = gpu.global_id x
    %lane = gpu.thread_id x
    memref.store %c0_i32, %local[%lane] : memref<16xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %pixel = memref.load %pixels[%i] : memref<48xi8>
    %nibble = arith.shrui %pixel, %c4_i8 : i8
    %bin = arith.index_castui %nibble : i8 to index
    %seen = memref.atomic_rmw addi %c1_i32, %local[%bin] : (i32, memref<16xi32, #gpu.address_space<workgroup>>) -> i32
    gpu.barrier
    %count = memref.load %local[%lane] : memref<16xi32, #gpu.address_space<workgroup>>
    %short = arith.trunci %count : i32 to i16
    %before = memref.atomic_rmw addi %short, %bins[%lane] : (i16, memref<16xi16>) -> i16
    gpu.return
  }
}
