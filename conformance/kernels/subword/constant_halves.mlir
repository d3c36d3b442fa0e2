// Halves in a word that the driver can see is constant.
//
// buffer out f32: 0*5
// expect out: 1.5 -2 0.25 8 -2
gpu.module @kernels {
  memref.global "private" constant @table : memref<4xf16> = dense<[1.5, -2.0, 0.25, 8.0]>
  gpu.func @main(%out: memref<5xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %table = memref.get_global @table : memref<4xf16>
    %all = affine.vector_load %table[0] : memref<4xf16>, vector<4xf16>
    %wide = arith.extf %all : vector<4xf16> to vector<4xf32>
    affine.vector_store %wide, %out[0] : memref<5xf32>, vector<4xf32>
    %second = affine.load %table[1] : memref<4xf16>
    %single = arith.extf %second : f16 to f32
    affine.store %single, %out[4] : memref<5xf32>
    gpu.return
  }
}

// case: by-fields

// case: by-instruction
// flags: --fastmath fast
