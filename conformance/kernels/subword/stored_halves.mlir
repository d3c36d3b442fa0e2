// Halves that are read back from where the kernel stored a constant. Mesa 22 folds the load, and then the upper half to 0.
//
// buffer kept f16: 0 0
// buffer out f32: 0 0
// expect kept: 3.75 1.5
// expect out: 1.5 1.5
gpu.module @kernels {
  gpu.func @main(%kept: memref<2xf16>, %out: memref<2xf32>)
      workgroup(%shared: memref<2xf16, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %pair = arith.constant dense<[3.75, 1.5]> : vector<2xf16>
    vector.store %pair, %shared[%zero] : memref<2xf16, #gpu.address_space<workgroup>>, vector<2xf16>
    %a = memref.load %shared[%one] : memref<2xf16, #gpu.address_space<workgroup>>
    vector.store %pair, %kept[%zero] : memref<2xf16>, vector<2xf16>
    %b = memref.load %kept[%one] : memref<2xf16>
    %wide_a = arith.extf %a : f16 to f32
    %wide_b = arith.extf %b : f16 to f32
    memref.store %wide_a, %out[%zero] : memref<2xf32>
    memref.store %wide_b, %out[%one] : memref<2xf32>
    gpu.return
  }
}

// case: by-fields

// case: by-instruction
// flags: --fastmath fast
