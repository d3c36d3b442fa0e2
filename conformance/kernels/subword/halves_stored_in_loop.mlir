// Each trip reads the halves that the one before stored.
//
// buffer kept f16: 1 2
// buffer out f32: 0*3
// expect kept: 3.75 1.5
// expect out: 3 5.25 5.25
gpu.module @kernels {
  gpu.func @main(%kept: memref<2xf16>, %out: memref<3xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %three = arith.constant 3 : index
    %pair = arith.constant dense<[3.75, 1.5]> : vector<2xf16>
    scf.for %trip = %zero to %three step %one {
      %old = vector.load %kept[%zero] : memref<2xf16>, vector<2xf16>
      %wide = arith.extf %old : vector<2xf16> to vector<2xf32>
      %sum = vector.reduction <add>, %wide : vector<2xf32> into f32
      memref.store %sum, %out[%trip] : memref<3xf32>
      vector.store %pair, %kept[%zero] : memref<2xf16>, vector<2xf16>
    }
    gpu.return
  }
}

// case: by-fields

// case: by-instruction
// flags: --fastmath fast
