// A compiler's pool of workgroup memory, carved into a tile of f32 and a tile of f16.
//
// buffer x_in f32: 1 2 3 4
// buffer out_f32 f32: 7*4
// buffer out_f16 f16: 7*4
gpu.module @kernels {
  gpu.func @main(%x_in: memref<4xf32>, %out_f32: memref<4xf32>, %out_f16: memref<4xf16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c16 = arith.constant 16 : index
    %i = gpu.global_id x
    %x = affine.load %x_in[%i] : memref<4xf32>
    %pool = memref.alloc() : memref<24xi8, #gpu.address_space<workgroup>>
    %singles = memref.view %pool[%c0][]
        : memref<24xi8, #gpu.address_space<workgroup>> to memref<4xf32, #gpu.address_space<workgroup>>
    %halves = memref.view %pool[%c16][]
        : memref<24xi8, #gpu.address_space<workgroup>> to memref<4xf16, #gpu.address_space<workgroup>>
    %half = arith.truncf %x : f32 to f16
    memref.store %x, %singles[%i] : memref<4xf32, #gpu.address_space<workgroup>>
    memref.store %half, %halves[%i] : memref<4xf16, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c3, %i : index
    %load = memref.load %singles[%mirror] : memref<4xf32, #gpu.address_space<workgroup>>
    affine.store %load, %out_f32[%i] : memref<4xf32>
    // expect out_f32[0]: 4 3 2 1
    %load_1 = memref.load %halves[%mirror] : memref<4xf16, #gpu.address_space<workgroup>>
    affine.store %load_1, %out_f16[%i] : memref<4xf16>
    // expect out_f16[0]: 4 3 2 1
    gpu.return
  }
}
