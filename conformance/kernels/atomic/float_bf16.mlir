// Each kind of atomic on bf16, with values whose sums and products are exact in any order.
//
// classes: + extended bfloat
// buffer m bf16: 0.5 1 -9 9 nan nan 0 0 0 3
// buffer x_in bf16: 2 -0.5 4 1 -2 0.25 -1 2
// buffer y_in bf16: 1 2 nan 3 -4 5 nan 0
// expect m: 6.25 -4 4 -2 5 -4 nan nan 1.5 3
gpu.module @kernels {
  gpu.func @main(%m: memref<10xbf16>, %x_in: memref<8xbf16>, %y_in: memref<8xbf16>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c8 = arith.constant 8 : index
    %c1.5_bf16 = arith.constant 1.5 : bf16
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<8xbf16>
    %y = affine.load %y_in[%i] : memref<8xbf16>
    %added = memref.atomic_rmw addf %x, %m[%c0] : (bf16, memref<10xbf16>) -> bf16
    %multiplied = memref.atomic_rmw mulf %x, %m[%c1] : (bf16, memref<10xbf16>) -> bf16
    %maximum = memref.atomic_rmw maximumf %x, %m[%c2] : (bf16, memref<10xbf16>) -> bf16
    %minimum = memref.atomic_rmw minimumf %x, %m[%c3] : (bf16, memref<10xbf16>) -> bf16
    %maxnum = memref.atomic_rmw maxnumf %y, %m[%c4] : (bf16, memref<10xbf16>) -> bf16
    %minnum = memref.atomic_rmw minnumf %y, %m[%c5] : (bf16, memref<10xbf16>) -> bf16
    %spreads_up = memref.atomic_rmw maximumf %y, %m[%c6] : (bf16, memref<10xbf16>) -> bf16
    %spreads_down = memref.atomic_rmw minimumf %y, %m[%c7] : (bf16, memref<10xbf16>) -> bf16
    %assigned = memref.atomic_rmw assign %c1.5_bf16, %m[%c8] : (bf16, memref<10xbf16>) -> bf16
    gpu.return
  }
}
