// A prefix sum in workgroup memory, with barriers in a loop and a private accumulator.
//
// buffer x_in i32: -9 2 -8 2 -5 6 6 2 -6 5 -1 7 -4 -1 1 0
// buffer out_i32 i32: 7*16
gpu.module @kernels {
  gpu.func @main(%x_in: memref<16xi32>, %out_i32: memref<16xi32>)
      workgroup(%tile: memref<16xi32, #gpu.address_space<workgroup>>) private(%own: memref<1xi32, 5>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<16xi32>
    memref.store %x, %own[%c0] : memref<1xi32, 5>
    scf.for %round = %c0 to %c4 step %c1 {
      %mine = memref.load %own[%c0] : memref<1xi32, 5>
      memref.store %mine, %tile[%i] : memref<16xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %distance = arith.shli %c1, %round : index
      %reaches = arith.cmpi uge, %i, %distance : index
      scf.if %reaches {
        %left = arith.subi %i, %distance : index
        %theirs = memref.load %tile[%left] : memref<16xi32, #gpu.address_space<workgroup>>
        %sum = arith.addi %mine, %theirs : i32
        memref.store %sum, %own[%c0] : memref<1xi32, 5>
      }
      gpu.barrier
    }
    %load = memref.load %own[%c0] : memref<1xi32, 5>
    affine.store %load, %out_i32[%i] : memref<16xi32>
    // expect out_i32[0]: -9 -7 -15 -13 -18 -12 -6 -4 -10 -5 -6 1 -3 -4 -3 -3
    gpu.return
  }
}
