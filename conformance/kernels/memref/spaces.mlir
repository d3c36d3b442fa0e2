// Spellings of memory spaces, a cast between them, and memory that a kernel allocates.
//
// buffer numbered i32: 1 2
// buffer global i32: 10 20
// buffer named i32: 100 200
// buffer out_i32 i32: 7*6
gpu.module @kernels {
  gpu.func @main(%numbered: memref<2xi32, 0>, %global: memref<2xi32, #gpu.address_space<global>>,
                 %named: memref<2xi32, #spirv.storage_class<StorageBuffer>>, %out_i32: memref<6xi32>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c1 = arith.constant 1 : index
    %i = gpu.global_id x
    %generic = memref.memory_space_cast %global : memref<2xi32, #gpu.address_space<global>> to memref<2xi32>
    %shared = memref.alloc() : memref<2xi32, #spirv.storage_class<Workgroup>>
    %own = memref.alloca() : memref<i32, #spirv.storage_class<Function>>
    %a = memref.load %numbered[%i] : memref<2xi32, 0>
    %b = memref.load %generic[%i] : memref<2xi32>
    %c = memref.load %named[%i] : memref<2xi32, #spirv.storage_class<StorageBuffer>>
    memref.store %b, %shared[%i] : memref<2xi32, #spirv.storage_class<Workgroup>>
    memref.store %c, %own[] : memref<i32, #spirv.storage_class<Function>>
    gpu.barrier
    %other = arith.xori %i, %c1 : index
    affine.store %a, %out_i32[%i] : memref<6xi32>
    // expect out_i32[0]: 1 2
    %load = memref.load %shared[%other] : memref<2xi32, #spirv.storage_class<Workgroup>>
    affine.store %load, %out_i32[%i + 2] : memref<6xi32>
    // expect out_i32[2]: 20 10
    %load_1 = memref.load %own[] : memref<i32, #spirv.storage_class<Function>>
    affine.store %load_1, %out_i32[%i + 4] : memref<6xi32>
    // expect out_i32[4]: 100 200
    memref.dealloc %shared : memref<2xi32, #spirv.storage_class<Workgroup>>
    gpu.return
  }
}
