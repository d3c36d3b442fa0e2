// Lanes of a uniform buffer whose size is a multiple of 16 bytes, and of one whose last vector is cut short.
//
// uniform whole i16: 10..26
// uniform short i32: 100 200 300 400 500
// buffer y i32: 0*6
// expect y: 310 513 716 919 1122
gpu.module @kernels {
  gpu.func @main(%whole: memref<16xi16, 4>, %short: memref<5xi32, 4>, %y: memref<6xi32>)
      kernel attributes {known_block_size = array<i32: 5, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %third = affine.apply affine_map<(i) -> (3 * i)>(%i)
    %narrow = memref.load %whole[%third] : memref<16xi16, 4>
    %a = arith.extsi %narrow : i16 to i32
    %b = memref.load %short[%i] : memref<5xi32, 4>
    %first = memref.load %short[%c0] : memref<5xi32, 4>
    %ab = arith.addi %a, %b : i32
    %abb = arith.addi %ab, %b : i32
    %sum = arith.addi %abb, %first : i32
    memref.store %sum, %y[%i] : memref<6xi32>
    gpu.return
  }
}
