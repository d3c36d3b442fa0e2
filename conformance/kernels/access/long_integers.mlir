// Of the first integer only the low half is used. The second is needed whole, by one of its two users.
//
// buffer x i64: 0x100000005 0x200000007
// buffer y i64: 0*3
// expect y: 10 7 0x200000008
gpu.module @kernels {
  gpu.func @main(%x: memref<2xi64>, %y: memref<3xi64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %i = gpu.thread_id x
    %one = arith.constant 1 : i64
    %mask = arith.constant 0xffffffff : i64
    %a = affine.load %x[symbol(%i)] : memref<2xi64>
    %b = affine.load %x[symbol(%i) + 1] : memref<2xi64>
    %twice = arith.addi %a, %a : i64
    %low_a = arith.andi %twice, %mask : i64
    %low_b = arith.andi %b, %mask : i64
    %whole = arith.addi %b, %one : i64
    affine.store %low_a, %y[0] : memref<3xi64>
    affine.store %low_b, %y[1] : memref<3xi64>
    affine.store %whole, %y[2] : memref<3xi64>
    gpu.return
  }
}
