// Sizes, offsets and strides come from the push constants, in that order for each argument.
//
// push: index 3 2 20 -7 2 3 5
// buffer from i16: 100..140
// buffer to i16: 0*12
// buffer facts index: 0*7
// expect to: 0 120 113 106 0 0 122 115 108 0 0 0
// expect facts: 20 3 2 -7 2 3 2
gpu.module @kernels {
  gpu.func @main(%from: memref<?x?xi16, strided<[?, ?], offset: ?>>, %to: memref<2x?xi16, strided<[?, 1], offset: 1>>,
                 %facts: memref<7xindex>)
      kernel attributes {known_block_size = array<i32: 3, 2, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %value = memref.load %from[%x, %y] : memref<?x?xi16, strided<[?, ?], offset: ?>>
    memref.store %value, %to[%y, %x] : memref<2x?xi16, strided<[?, 1], offset: 1>>
    %sum = arith.addi %x, %y : index
    %first = arith.cmpi eq, %sum, %c0 : index
    scf.if %first {
      %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %from
          : memref<?x?xi16, strided<[?, ?], offset: ?>> -> memref<i16>, index, index, index, index, index
      %width = memref.dim %to, %c1 : memref<2x?xi16, strided<[?, 1], offset: 1>>
      %axis = arith.subi %sizes#0, %c3 : index
      %height = memref.dim %to, %axis : memref<2x?xi16, strided<[?, 1], offset: 1>>
      %all = vector.from_elements %offset, %sizes#0, %sizes#1, %strides#0, %strides#1, %width, %height : vector<7xindex>
      vector.store %all, %facts[%c0] : memref<7xindex>, vector<7xindex>
    }
    gpu.return
  }
}
