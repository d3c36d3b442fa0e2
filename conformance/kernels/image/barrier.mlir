// Each invocation doubles its texel, and after a barrier takes its neighbour's. Reads come before the first write.
//
// classes: + extended
// image x i32 R32_SINT 32: 0..32
// buffer y i32: 0*32
// expect x: 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32 34 36 38 40 42 44 46 48 50 52 54 56 58 60 62
// expect y: 62 60 58 56 54 52 50 48 46 44 42 40 38 36 34 32 30 28 26 24 22 20 18 16 14 12 10 8 6 4 2 0
!x = memref<32xi32, #spirv.storage_class<Image>>
gpu.module @kernels {
  gpu.func @main(%x: !x, %y: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %i = gpu.thread_id x
    %old = memref.load %x[%i] : !x
    %new = arith.addi %old, %old : i32
    memref.store %new, %x[%i] : !x
    gpu.barrier
    %other = affine.load %x[31 - symbol(%i)] : !x
    memref.store %other, %y[%i] : memref<32xi32>
    gpu.return
  }
}
