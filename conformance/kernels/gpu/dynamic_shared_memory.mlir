// Every `gpu.dynamic_shared_memory` of a kernel is the same memory, with the size of the launch or of the option.
//
// buffer m i32: 1..5
// case: launch
// flags: --entry launched
// expect m: 36 35 34 33
// case: option
// flags: --entry launched --dynamic-shared-memory 64
// expect m: 68 67 66 65
// case: unknown
// flags: --entry unlaunched
// error: --dynamic-shared-memory BYTES
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!words = memref<4xi32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @launched(%m: memref<4xi32>) kernel {
      %t = gpu.thread_id x
      %c0 = arith.constant 0 : index
      %c16 = arith.constant 16 : index
      %first = gpu.dynamic_shared_memory : !bytes
      %written = memref.view %first[%c16][] : !bytes to !words
      %own = memref.load %m[%t] : memref<4xi32>
      memref.store %own, %written[%t] : !words
      gpu.barrier
      %second = gpu.dynamic_shared_memory : !bytes
      %read = memref.view %second[%c16][] : !bytes to !words
      %mirrored = affine.apply affine_map<(t) -> (3 - t)>(%t)
      %other = memref.load %read[%mirrored] : !words
      %size = memref.dim %second, %c0 : !bytes
      %bytes = arith.index_cast %size : index to i32
      %sum = arith.addi %other, %bytes : i32
      memref.store %sum, %m[%t] : memref<4xi32>
      gpu.return
    }
    gpu.func @unlaunched(%m: memref<4xi32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
      %memory = gpu.dynamic_shared_memory : !bytes
      gpu.return
    }
  }
  func.func @host(%m: memref<4xi32>) {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %bytes = arith.constant 32 : i32
    gpu.launch_func @kernels::@launched blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
        dynamic_shared_memory_size %bytes args(%m : memref<4xi32>)
    return
  }
}
